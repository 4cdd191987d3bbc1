//! Effects in sheets and meshes.

use flipwire_export::MeshData;
use flipwire_graph::{Bitmap, DrawList};

use super::*;
use crate::{expect, flipwire};

impl Studio {
    fn export(&self, arguments: &[&str]) -> String {
        let mut command = flipwire(self.path());
        let output = command
            .args(["export", "p.flipwire", "--renderer", "cpu", "-o"])
            .args(arguments)
            .output()
            .unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.success(), "{said}");
        said
    }

    fn open(&self, name: &str) -> RgbaImage {
        image::open(self.path().join(name)).unwrap().into_rgba8()
    }

    /// The normal at a share of each frame of the sheet `s.json`.
    fn normals_at(&self, [u, v]: [f64; 2]) -> Vec<[u8; 4]> {
        let sheet: Json = fs::read_to_string(self.path().join("s.json")).unwrap().parse().unwrap();
        assert_eq!(sheet["animations"].as_object().unwrap().len(), 1);
        let normals = self.open(sheet["meta"]["normalMap"].as_str().unwrap());
        let normal = |name: &Json| {
            let [x, y, w, h] = ["x", "y", "w", "h"]
                .map(|key| sheet["frames"][name.as_str().unwrap()]["frame"][key].as_f64().unwrap());
            normals[((x + u * w) as u32, (y + v * h) as u32)].0
        };
        sheet["animations"]["main"].as_array().unwrap().iter().map(normal).collect()
    }
}

#[test]
fn a_mesh_bakes_an_effect_into_frames_and_says_what_that_costs() {
    let mut studio = Studio::new(&speckles());
    studio.canvas["fps"] = 4.into();
    let nodes = json!({
        "noise": ["clouds", { "size": SIZE, "pivot": [0, 0], "cell": 8, "period": 1 }],
        "it": ["gradient_map", { "clip": "@noise", "colors": ["navy", "gold"] }],
    });
    let expected = studio.draw_at(&nodes, 0.5);
    let said = studio.export(&["m.flipmesh"]);
    assert!(said.contains("`it` is baked into the atlas as 4 images") && said.contains("12 KiB"), "{said}");

    let atlas = studio.open("m.png");
    let atlas = Bitmap::from_fn(atlas.dimensions().into(), |x, y| atlas[(x, y)].0);
    let mesh = MeshData::from_bytes(&fs::read(studio.path().join("m.flipmesh")).unwrap()).unwrap();
    let mut list = DrawList::default();
    list.fill(&mesh.picture("main", 0.6, &atlas).unwrap()).unwrap();
    let frame = studio.renderers[1].render(&list, &flipwire_gpu::View::new(SIZE)).unwrap();
    assert_eq!(
        share_unlike(&RgbaImage::from_vec(SIZE[0], SIZE[1], frame.pixels().concat()).unwrap(), &expected),
        0.0
    );
}

#[test]
fn a_sheets_normals_lie_where_its_trimmed_frames_do() {
    let mut studio = Studio::new(&speckles());
    studio.canvas = json!({ "size": "auto", "fps": 3 });
    studio
        .compile(json!({ "grow": ["tween", { "from": 14, "to": 30 }], "it": ["rect", { "size": "@grow" }] }));
    studio.export(&["s.json", "--normal-map"]);
    assert_eq!(studio.open("s_n.png").dimensions(), studio.open("s.png").dimensions());
    assert_eq!(studio.normals_at([0.5, 0.5]), [[128, 128, 255, 255]; 4]);
    assert!(studio.normals_at([0.5, 0.08]).iter().all(|normal| normal[1] > 150), "green is up");
    assert!(studio.normals_at([0.08, 0.5]).iter().all(|normal| normal[0] < 106), "red is right");

    let said =
        expect(flipwire(studio.path()).args(["export", "p.flipwire", "-o", "s.gif", "--normal-map"]), 1);
    assert!(said.contains("only a sprite sheet"), "{said}");
}

#[test]
fn an_output_gives_a_clip_its_normals_even_where_its_frames_look_alike() {
    let studio = Studio::new(&speckles());
    let nodes = json!({
        "same": ["tween", { "from": 8, "to": 8 }],
        "box": ["rect", { "size": "@same" }],
        "it": ["loop", { "clip": "@box" }],
        "lean": ["tween", { "from": "#0080ff", "to": "#fe80ff" }],
        "slope": ["rect", { "size": 8, "color": "@lean" }],
    });
    let mut project: Json = project_text(json!({ "size": [8, 8], "fps": 2 }), &nodes).parse().unwrap();
    project["outputs"]["main_normal"] = "slope".into();
    fs::write(studio.path().join("p.flipwire"), project.to_string()).unwrap();
    for clip in [&[][..], &["--clip", "main"]] {
        studio.export(&[&["s.json", "--normal-map"], clip].concat());
        assert_eq!(studio.normals_at([0.5, 0.5]), [[0, 128, 255, 255], [127, 128, 255, 255]]);
    }
}
