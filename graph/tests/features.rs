//! What holds whichever Cargo features are on. `tools/check-features` runs it with none.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

use std::{fs, path::Path};

use flipwire_graph::{
    Category, Compiled, Compiler, Document, DocumentError, DrawList, Folder, Registry, Survey, Value,
};
use serde_json::{Value as Json, json};

/// The start of a file of each kind, and the feature that reads it.
const FILES: [(&str, &[u8]); 18] = [
    ("png", b"\x89PNG\r\n\x1a\n"),
    ("jpeg", b"\xFF\xD8\xFF\xE0"),
    ("gif", b"GIF89a"),
    ("webp", b"RIFF\x20\0\0\0WEBP"),
    ("raster", b"BM\x20\0\0\0"),
    ("raster", b"\0\0\x02\0\0\0\0\0\0\0\0\0\x01\0\x01\0\x20\0"),
    ("aseprite", b"\x80\0\0\0\xE0\xA5"),
    ("psd", b"8BPS"),
    ("openraster", b"PK\x03\x04stack.xml"),
    ("krita", b"PK\x03\x04maindoc.xml"),
    ("pixelorama", b"PK\x03\x04data.json"),
    ("svg", b"<svg"),
    ("svg", b"\x1f\x8b"),
    ("atlas", b"{ \"frames\": {} }"),
    ("atlas", b"<TextureAtlas"),
    ("atlas", b"<plist"),
    ("atlas", b"page.png\nsize: 8, 8\nrun\n  bounds: 0, 0, 4, 4\n"),
    ("utf16", b"\xFF\xFEa\0"),
];

fn is_on(feature: &str) -> bool {
    macro_rules! is_any {
        ($($name:tt),*) => { [$(($name, cfg!(feature = $name))),*].contains(&(feature, true)) };
    }
    is_any!(
        "aseprite",
        "atlas",
        "fitting",
        "gif",
        "jpeg",
        "krita",
        "openraster",
        "physics",
        "pixelorama",
        "png",
        "psd",
        "raster",
        "scripts",
        "svg",
        "text",
        "utf16",
        "webp"
    )
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Compiles a node `it`, beside a sound one, in a folder that has these files.
fn compile(kind: &str, ports: Json, files: &[(&str, &[u8])]) -> Compiled {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let nodes = json!({ "it": { "type": kind, "in": ports }, "other": { "type": "tween" } });
    let document = json!({ "format": 1, "nodes": nodes }).to_string().parse().unwrap();
    let compiled = Compiler::new(Folder::new(folder.path())).compile(&document);
    assert!(compiled.value("other").is_ok());
    compiled
}

/// The message names the feature if, and only if, it is off.
#[track_caller]
fn assert_needs(feature: &str, error: Option<impl ToString>) {
    let message = error.map(|error| error.to_string()).unwrap_or_default();
    let names_it = message.contains(&format!("needs the `{feature}` feature of flipwire-graph"));
    assert_eq!(names_it, !is_on(feature), "{feature}: {message:?}");
}

#[track_caller]
fn assert_node_needs(feature: &str, compiled: &Compiled) {
    let diagnostic = compiled.diagnostics().iter().find(|found| found.node.as_deref() == Some("it"));
    assert_needs(feature, diagnostic);
    assert!(is_on(feature) || compiled.value("it").is_err());
}

#[test]
fn the_registry_has_the_nodes_and_ports_that_the_manual_lists() {
    let manual = fs::read_to_string(repository().join("docs/nodes.md")).unwrap();
    let first_name = |line: &str| line.split('`').nth(1).unwrap().to_owned();
    let mut listed = Vec::new();
    let is_node = |section: &&str| section.starts_with('`') && !section.starts_with("`groups/");
    for section in manual.split("\n### ").skip(1).filter(is_node) {
        let rows = section.lines().filter(|line| line.starts_with("| `") || line.starts_with("| ~`"));
        listed.push((first_name(section), rows.map(first_name).collect::<Vec<_>>()));
    }
    let registry = Registry::built_in();
    assert!(registry.iter().map(|spec| &spec.id).eq(listed.iter().map(|(id, _)| id)));
    for (spec, (id, ports)) in registry.iter().zip(&listed) {
        // Only a script can say what its ports are.
        let is_known = is_on("scripts") || (spec.category != Category::Scripts && spec.id != "expr");
        assert_eq!(spec.ports.iter().map(|port| &port.name).eq(ports), is_known, "{id}");
    }
}

#[test]
fn a_project_with_every_node_is_saved_whole() {
    let original = repository().join("docs/nodes/nodes.flipwire");
    let document = Document::open(&original).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let copy = folder.path().join("copy.flipwire");
    document.save(&copy).unwrap();
    let json = |path: &Path| fs::read_to_string(path).unwrap().parse::<Json>().unwrap();
    assert_eq!(json(&copy), json(&original));
}

#[test]
fn a_node_names_the_feature_that_it_lacks() {
    for (feature, kind) in [
        ("physics", "rope"),
        ("text", "text"),
        ("text", "digits"),
        ("scripts", "expr"),
        ("scripts", "hit_burst"),
    ] {
        assert_node_needs(feature, &compile(kind, json!({}), &[]));
    }
    assert_node_needs("scripts", &compile("hit_burst", json!({ "sparks": 3 }), &[]));
    assert_node_needs("scripts", &compile("own.rhai", json!({}), &[("own.rhai", b"fn build(p) { rect() }")]));
}

#[test]
fn a_file_names_the_feature_that_it_lacks() {
    for (feature, bytes) in FILES {
        assert_node_needs(feature, &compile("image", json!({ "source": "art" }), &[("art", bytes)]));
    }
    assert_node_needs("svg", &compile("handwriting", json!({ "path": "a.svg" }), &[("a.svg", b"<svg")]));
    assert_needs("text", Survey::font_size(Folder::new(repository()), "graph/tests/fonts/bars.ttf").err());
}

#[test]
fn digits_from_a_sheet_need_only_its_reader() {
    let sheet =
        br#"<svg xmlns="http://www.w3.org/2000/svg" width="40" height="6"><path d="M0 0h40v6H0z"/></svg>"#;
    let compiled = compile("digits", json!({ "source": "digits.svg" }), &[("digits.svg", sheet)]);
    assert_node_needs("svg", &compiled);
    assert_eq!(compiled.value("it").is_ok(), is_on("svg"));
}

#[test]
fn only_a_part_that_is_fitted_needs_a_feature_to_bend() {
    let puppet = |part: Json| {
        let bones =
            json!([{ "name": "upper", "length": 9 }, { "name": "lower", "position": [9, 0], "length": 9 }]);
        let nodes = json!({
            "rest": { "type": "skeleton", "in": { "bones": bones } },
            "art": { "type": "rect", "in": { "size": 20 } },
            "it": { "type": "puppet", "in": { "pose": { "wire": "rest" }, "clips": [{ "wire": "art" }], "parts": [part] } },
        });
        let document = json!({ "format": 1, "nodes": nodes }).to_string().parse().unwrap();
        Compiler::new(Folder::new(repository())).compile(&document)
    };
    assert_node_needs("fitting", &puppet(json!({ "bones": ["upper", "lower"] })));
    let mesh = json!({ "points": [[0, 0], [9, 0], [0, 9]], "triangles": [[0, 1, 2]], "weights": [[1, 0], [0, 1], [1, 1]] });
    for part in [json!({ "bones": ["upper"] }), json!({ "bones": ["upper", "lower"], "mesh": mesh })] {
        assert_eq!(puppet(part).diagnostics(), []);
    }
}

#[test]
fn only_a_project_in_utf16_needs_a_feature_to_open() {
    let text = "\u{feff}{ \"format\": 1 }";
    assert!(Document::from_bytes(text.as_bytes()).is_ok());
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let error = Document::from_bytes(&wide).err();
    assert!(matches!(&error, None | Some(DocumentError::Feature(_))));
    assert_needs("utf16", error);
}

#[test]
fn shapes_and_named_colours_need_no_feature() {
    let compiled = compile("star", json!({ "color": "tomato" }), &[]);
    assert_eq!(compiled.diagnostics(), []);
    let Ok(Value::Picture(clip)) = compiled.value("it") else { unreachable!() };
    let mut list = DrawList::default();
    list.fill(&clip.at(0.0).unwrap()).unwrap();
    assert_eq!(list.quads().len(), 1);
}
