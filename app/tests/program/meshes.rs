//! Meshes of whole projects.

use std::fs;

use flipwire_export::{Export, MeshData};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Bitmap, Compiler, Document, DrawList, Folder, Time};
use serde_json::{Value as Json, json};

use crate::{expect, flipwire, project_text, repository};

fn example(name: &str) -> Export {
    let folder = repository().join("projects").join(name);
    let document = Document::open(&folder.join(format!("{name}.flipwire"))).unwrap();
    Export::new(Compiler::new(Folder::new(&folder)).compile(&document).output(None).unwrap())
}

#[test]
fn a_page_turn_needs_under_a_twentieth_of_its_sheets_texture_memory() {
    let mut export = example("book");
    let mut renderer = Renderer::new(Backend::Cpu).unwrap();
    export.output.clip = export.output.clip.trim(Time::ONE, "2.2".parse().unwrap()).unwrap();
    export.output.canvas.size = Some([600, 600]);
    export.scale = 1024.0 / 600.0;
    let texels = |[width, height]: [u32; 2]| width * height;
    let sheet: u32 =
        export.pack(&mut renderer, |_, _| {}).unwrap().pages().iter().map(|page| texels(page.size())).sum();
    let mesh = export.record(&mut renderer, |_, _| {}).unwrap();
    assert!(20 * texels(mesh.atlas().size()) <= sheet && mesh.notes().is_empty());
}

#[test]
fn baked_layers_shapes_text_and_particles_look_as_they_do_in_our_own_render() {
    let mut renderer = Renderer::new(Backend::Cpu).unwrap();
    for name in ["coin", "hit", "lantern", "shmup", "slingshot"] {
        let export = example(name);
        let mesh = export.record(&mut renderer, |_, _| {}).unwrap();
        let view = export.view().unwrap();
        let shots = export.schedule().unwrap().shots;
        let size = mesh.atlas().size();
        let atlas = Bitmap::from_fn(size, |x, y| mesh.atlas().pixels()[(y * size[0] + x) as usize]);
        for shot in shots.iter().step_by(shots.len() / 6 + 1) {
            let mut list = DrawList::default();
            let mut clear = view;
            clear.background = flipwire_graph::Color::CLEAR;
            list.fill(&mesh.data().picture(&export.output.name, shot.at.seconds(), &atlas).unwrap()).unwrap();
            let played = renderer.render(&list, &clear).unwrap();
            let ours = export.draw(shot.at, &mut renderer).unwrap();
            let weighted = |[r, g, b, a]: [u8; 4]| {
                [r, g, b, 255].map(|channel| f64::from(channel) * f64::from(a) / 255.0)
            };
            let difference = |(a, b): (&[u8; 4], &[u8; 4])| {
                (0..4).map(|at| (weighted(*a)[at] - weighted(*b)[at]).abs()).fold(0.0, f64::max)
            };
            let mean = played.pixels().iter().zip(ours.pixels()).map(difference).sum::<f64>()
                / ours.pixels().len() as f64;
            assert!(mean < 0.5, "{name} differs by {mean} at {}", shot.at);
        }
    }
}

#[test]
fn the_export_reports_what_it_baked_and_writes_only_the_chosen_player() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = json!({ "face": ["rect", {}], "it": ["blur", { "clip": "@face" }] });
    let mut project: Json = project_text(json!({}), &nodes).parse().unwrap();
    project["nodes"]["face"]["slot"] = "portrait".into();
    fs::write(folder.path().join("p.flipwire"), project.to_string()).unwrap();
    let arguments =
        ["export", ".", "--format", "mesh", "-o", "out/p.bin", "--player", "love", "--tolerance", "1"];
    let output = flipwire(folder.path()).args(arguments).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    for part in [
        "1 KiB of data, within 0.089 px",
        "`it` is baked into the atlas as 1 image",
        "while `it` is baked, it shows the slot `portrait` as it was",
    ] {
        assert!(said.contains(part), "{said}");
    }
    let mut files: Vec<_> =
        fs::read_dir(folder.path().join("out")).unwrap().map(|file| file.unwrap().file_name()).collect();
    files.sort();
    assert_eq!(files, ["flipwire_mesh.lua", "p.bin", "p.png"]);
    assert_eq!(
        MeshData::from_bytes(&fs::read(folder.path().join("out/p.bin")).unwrap()).unwrap().key_count(),
        1
    );
    let refusal =
        expect(flipwire(folder.path()).args(["export", ".", "-o", "p.flipmesh", "--max-size", "8"]), 1);
    assert!(refusal.contains("raise the maximum size"), "{refusal}");
}

#[test]
fn a_group_that_fades_is_not_baked_if_it_holds_a_slot() {
    let nodes = json!({ "face": ["rect", {}], "both": ["stack", { "clips": ["@face", "@face"] }], "it": ["layer", { "clip": "@both", "opacity": 0.5 }] });
    let notes = [Json::Null, "portrait".into()].map(|slot| {
        let mut project: Json = project_text(json!({}), &nodes).parse().unwrap();
        project["nodes"]["face"]["slot"] = slot;
        let output = Compiler::new(Folder::new("."))
            .compile(&project.to_string().parse().unwrap())
            .output(None)
            .unwrap();
        Export::new(output)
            .record(&mut Renderer::new(Backend::Cpu).unwrap(), |_, _| {})
            .unwrap()
            .notes()
            .len()
    });
    assert_eq!(notes, [1, 0]);
}

#[test]
fn the_export_names_its_slots_and_what_a_game_cannot_change() {
    let folder = tempfile::tempdir().unwrap();
    let said = |page: Json| {
        let nodes = json!({
            "front": ["rect", {}], "last": ["rect", { "color": "red" }], "number": ["param", {}], "turns": ["tween", {}],
            "it": ["book", { "pages": ["@front", "@front", "@last"], "page": page }],
        });
        let mut project: Json = project_text(json!({ "size": [64, 64] }), &nodes).parse().unwrap();
        project["nodes"]["last"]["slot"] = "spell".into();
        fs::write(folder.path().join("p.flipwire"), project.to_string()).unwrap();
        let output = flipwire(folder.path()).args(["export", ".", "-o", "p.flipmesh"]).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        ["slots: spell", "the slot `spell` never shows", "cannot set a `param`"]
            .map(|part| said.contains(part))
    };
    assert_eq!(said("@turns".into()), [true, false, false]);
    assert_eq!(said("@number".into()), [false, true, true]);
}

#[test]
fn a_mesh_is_refused_if_its_numbers_would_not_fit_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let export = |canvas: Json, position: f64, tolerance: &str, code| {
        let nodes =
            json!({ "dot": ["rect", {}], "it": ["anchor", { "clip": "@dot", "position": [position, 0] }] });
        fs::write(folder.path().join("p.flipwire"), project_text(canvas, &nodes)).unwrap();
        expect(
            flipwire(folder.path()).args(["export", ".", "-o", "p.flipmesh", "--tolerance", tolerance]),
            code,
        )
    };
    assert!(export(json!({}), 1e300, "1", 1).contains("limit"));
    assert!(export(json!({ "origin": [1e15, 0] }), 0.0, "1", 1).contains("limit"));
    export(json!({}), 9e6, "0.000000001", 0);
    assert!(MeshData::from_bytes(&fs::read(folder.path().join("p.flipmesh")).unwrap()).is_ok());
}
