//! Fuzz targets. Each takes any bytes, and panics only if Flipwire does or breaks a promise.
#![expect(clippy::unwrap_used, reason = "a panic is how a target reports a finding")]

use std::{io, io::Write, path::Path};

use flipwire_export::MeshData;
use flipwire_graph::{Bitmap, Compiler, Document, DrawList, Files, Length, Value};
use serde_json::{Value as Json, json};

/// A target's name, which is also its folder in `inputs/`, and its function.
pub type Target = (&'static str, fn(&[u8]));

/// Every target.
pub const TARGETS: [Target; 11] = [
    ("project", project),
    ("spline", spline),
    ("pen_code", pen_code),
    ("atlas", art),
    ("art", art),
    ("layers", layers),
    ("archive", archive),
    ("font", font),
    ("mesh", mesh),
    ("rig", rig),
    ("palette", palette),
];

/// What opens is saved, and opens again as the same. Its takes are read, and its machines are played under them.
fn project(bytes: &[u8]) {
    if let Ok(document) = Document::from_bytes(bytes) {
        let saved = document.to_string();
        assert_eq!(saved.parse::<Document>().unwrap().to_string(), saved);
        play_takes(document);
    }
}

/// Returns how many values were sampled.
fn play_takes(mut document: Document) -> usize {
    /// Other nodes are left out: some may rightly work for longer than a fuzzer waits.
    const QUICK: [&str; 10] = [
        "control",
        "states",
        "smooth",
        "play",
        "blend_space",
        "map_range",
        "tween",
        "loop",
        "marker",
        "param",
    ];
    let others =
        document.nodes().filter(|node| !QUICK.contains(&node.kind())).map(|node| node.id().to_owned());
    others.collect::<Vec<_>>().iter().for_each(|id| document.remove_node(id));
    if document.entries("takes").next().is_none() {
        return 0;
    }
    let compiled = Compiler::new(Input(Vec::new())).compile(&document);
    let mut sampled = 0;
    for take in document.entries("takes").filter_map(|(name, _)| compiled.take(name).ok()) {
        let seconds = take.duration().seconds().min(5.0);
        for node in document.nodes() {
            let Ok(Value::Number(clip)) = compiled.value(node.id()) else { continue };
            let Ok([forwards, backwards]) =
                clip.under(&take).and_then(|first| Ok([first, clip.under(&take)?]))
            else {
                continue;
            };
            let instants = [0.0, 0.37, 1.0].map(|share| share * seconds);
            let mut values: Vec<_> = instants.iter().map(|at| forwards.at(*at).ok()).collect();
            assert!(values.iter().flatten().all(|value| value.is_finite()));
            sampled += values.iter().flatten().count();
            for at in instants.iter().rev() {
                assert_eq!(Some(backwards.at(*at).ok()), values.pop(), "it hangs on the order of sampling");
            }
        }
    }
    sampled
}

fn spline(bytes: &[u8]) {
    let speed = if bytes.len().is_multiple_of(2) { "even" } else { "segment" };
    play("spline", json!({ "points": String::from_utf8_lossy(bytes), "speed": speed }), &[]);
}

/// The first byte chooses the code.
fn pen_code(bytes: &[u8]) {
    let Some((&form, code)) = bytes.split_first() else { return };
    let encoding = ["isidore", "roxana"];
    let variant = ["konstantinos", "metavlitos"];
    let encoding = encoding[usize::from(form & 1)];
    let variant = variant[usize::from(form >> 1 & 1)];
    play("pen_code", json!({ "source": "input", "encoding": encoding, "variant": variant }), code);
}

/// A file is known by its content, so only the seeds make this a target for atlases or for images.
fn art(bytes: &[u8]) {
    play("frames", json!({ "source": "input.json" }), bytes);
}

/// The whole file, and then the first few of its layers, each by the text that is said to name it.
fn layers(bytes: &[u8]) {
    if !play("frames", json!({ "source": "input.json" }), bytes) {
        return;
    }
    let Ok(listed) = Compiler::new(Input(bytes.to_vec())).layers("input.json") else { return };
    for layer in listed.layers.iter().take(4) {
        assert!(layer.bounds.is_none_or(|bounds| listed.size.to_rect().contains_rect(bounds)));
        let is_built = play("frames", json!({ "source": "input.json", "layer": layer.path }), bytes);
        assert!(is_built, "`{}` names no layer", layer.path);
    }
}

fn archive(bytes: &[u8]) {
    layers(&zipped(bytes));
}

/// Checksums would stop nearly every change, so the input is an archive's files: each is a line with its name, its
/// content, and a line of dashes.
fn zipped(mut bytes: &[u8]) -> Vec<u8> {
    const END: &[u8] = b"\n----\n";
    let mut zipped = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut zipped);
    while let Some(length) = bytes.windows(END.len()).position(|next| next == END) {
        let mut parts = bytes[..length].splitn(2, |byte| *byte == b'\n');
        bytes = &bytes[length + END.len()..];
        let name = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let Ok((mut entry, config)) = archive.new_file(&*name).start() else { continue };
        let mut writer = config.wrap(&mut entry);
        writer.write_all(parts.next().unwrap_or_default()).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    zipped
}

fn font(bytes: &[u8]) {
    play("text", json!({ "font": "input.fnt", "text": "AB A?", "weight": 700 }), bytes);
}

/// A file is known by its content.
fn palette(bytes: &[u8]) {
    play("gradient", json!({ "source": "input.pal" }), bytes);
}

/// A checksum would stop nearly every change, so the input is the file with its body not yet compressed.
fn mesh(bytes: &[u8]) {
    let Some((header, body)) = bytes.split_at_checked(28) else { return };
    let mut file = flate2::write::ZlibEncoder::new(header.to_vec(), flate2::Compression::none());
    file.write_all(body).unwrap();
    let atlas = Bitmap::from_fn([4, 4], |_, _| [255; 4]);
    for data in [bytes, &file.finish().unwrap()].into_iter().flat_map(MeshData::from_bytes) {
        for picture in [0.0, 0.3, 1.0].into_iter().filter_map(|seconds| data.picture("main", seconds, &atlas))
        {
            let mut list = DrawList::default();
            assert!(list.fill(&picture).is_err() || list.bounds().is_none_or(|bounds| bounds.is_finite()));
        }
    }
}

fn rig(bytes: &[u8]) {
    draw_puppet(bytes);
}

/// The input holds the `bones`, `tracks` and `parts` of a puppet. Returns how many quads were drawn.
fn draw_puppet(bytes: &[u8]) -> usize {
    let Ok(Json::Object(rig)) = serde_json::from_slice(bytes) else { return 0 };
    let art = json!([{ "wire": "image" }, { "wire": "image" }, { "wire": "spin" }]);
    let nodes = json!({
        "rest": { "type": "skeleton", "in": { "bones": rig.get("bones") } },
        "keyed": { "type": "animate", "in": { "pose": { "wire": "rest" }, "tracks": rig.get("tracks"), "loop": true } },
        "reach": { "type": "ik", "in": { "pose": { "wire": "keyed" }, "bone": "b", "target": [5, 9], "amount": 0.5 } },
        "image": { "type": "image", "in": { "source": "part.png" } },
        "turn": { "type": "tween", "in": { "to": 90 } },
        "spin": { "type": "transform", "in": { "clip": { "wire": "image" }, "rotation": { "wire": "turn" } } },
        "it": { "type": "puppet", "in": { "pose": { "wire": "reach" }, "clips": art, "parts": rig.get("parts") } },
    });
    let Ok(document) = json!({ "format": 1, "nodes": nodes }).to_string().parse() else { return 0 };
    let compiled = Compiler::new(Input(Vec::new())).compile(&document);
    let Ok(Value::Picture(clip)) = compiled.value("it") else { return 0 };
    let mut drawn = 0;
    for picture in [0.0, 0.37, 1.0].into_iter().flat_map(|seconds| clip.at(seconds)) {
        let mut list = DrawList::default();
        if list.fill(&picture).is_ok() {
            assert!(list.bounds().is_none_or(|bounds| bounds.is_finite()));
            drawn += list.quads().len();
        }
    }
    drawn
}

/// Every `.png` is one small image, and every other file the input.
struct Input(Vec<u8>);

impl Files for Input {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let is_image = path.extension().is_some_and(|extension| extension == "png");
        Ok(if is_image { include_bytes!("../page.png").into() } else { self.0.clone() })
    }

    fn list(&self, _: &Path) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn version(&self, _: &Path) -> Option<u64> {
        Some(0)
    }
}

/// Input that a node accepts must give finite values throughout. Returns whether it was accepted.
fn play(kind: &str, ports: Json, file: &[u8]) -> bool {
    let document = json!({ "format": 1, "nodes": { "it": { "type": kind, "in": ports } } });
    let compiled = Compiler::new(Input(file.to_vec())).compile(&document.to_string().parse().unwrap());
    let Ok(value) = compiled.value("it") else { return false };
    let Length::Finite(duration) = value.length() else { return true };
    for seconds in [0.0, 0.37, 1.0].map(|share| share * duration.seconds()) {
        match value {
            Value::Vec2(clip) => assert!(clip.at(seconds).unwrap().is_finite()),
            Value::Picture(clip) => {
                // Damage in footage shows only when a frame is decoded.
                let Ok(picture) =
                    clip.at(seconds).inspect_err(|error| assert!(error.message().contains("input")))
                else {
                    break;
                };
                let mut list = DrawList::default();
                list.fill(&picture).unwrap();
                assert!(list.bounds().is_none_or(|bounds| bounds.is_finite()));
            }
            _ => {}
        }
    }
    true
}

#[test]
fn every_seed_and_every_finding_passes_its_target() {
    for (name, target) in TARGETS {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name);
        let inputs =
            std::fs::read_dir(folder).unwrap().map(|file| std::fs::read(file.unwrap().path()).unwrap());
        assert!(inputs.map(|bytes| target(&bytes)).count() > 0, "{name} has no inputs");
    }
}

#[test]
fn the_layered_seeds_get_as_far_as_their_pixels() {
    for name in [
        "layers/psd",
        "layers/psb",
        "layers/svg",
        "archive/krita",
        "archive/openraster",
        "archive/pixelorama",
    ] {
        let seed = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs").join(name)).unwrap();
        let file = if name.starts_with("archive") { zipped(&seed) } else { seed };
        let listed = Compiler::new(Input(file)).layers("input").unwrap();
        assert!(listed.layers.iter().any(|layer| layer.bounds.is_some()), "{name}");
    }
}

#[test]
fn the_live_seed_gets_as_far_as_playing() {
    let seed = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs/project/live")).unwrap();
    let document = Document::from_bytes(&seed).unwrap();
    let numbers = document.nodes().count() - 2;
    assert_eq!(play_takes(document), 3 * numbers, "all but the vec2 and the colour are sampled three times");
}

#[test]
fn the_rig_seed_gets_as_far_as_drawing() {
    let seed = std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs/rig/arm")).unwrap();
    assert!(draw_puppet(&seed) > 9);
}

#[test]
fn the_palette_seeds_are_palettes() {
    for name in ["gimp", "hex", "jasc", "riff"] {
        let seed =
            std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("inputs/palette").join(name)).unwrap();
        assert!(play("gradient", json!({ "source": "input.pal" }), &seed), "{name}");
    }
}
