//! Small projects in a scratch folder.

use flipwire_graph::{Compiled, Compiler, Document, DrawList, Folder, Quad, Time, Value, kurbo::Vec2};
use serde_json::{Value as Json, json};

pub(crate) fn time(text: &str) -> Time {
    text.parse().unwrap()
}

/// Nodes are written `"id": ["type", {ports}]`, and wires `"@id"`.
pub(crate) fn document(nodes: Json) -> Document {
    fn wired(input: &Json) -> Json {
        match input {
            Json::String(text) if text.starts_with('@') => json!({ "wire": text[1..] }),
            Json::Array(items) => items.iter().map(wired).collect(),
            Json::Object(ports) => ports.iter().map(|(port, input)| (port, wired(input))).collect(),
            literal => literal.clone(),
        }
    }
    let expand =
        |(id, node): (&String, &Json)| (id.clone(), json!({ "type": node[0], "in": wired(&node[1]) }));
    let nodes: Json = nodes.as_object().unwrap().iter().map(expand).collect();
    json!({ "format": 1, "nodes": nodes }).to_string().parse().unwrap()
}

pub(crate) fn bypass(document: &mut Document, id: &str) {
    let node = merged(document.node(id).unwrap().json().clone(), json!({ "bypass": true }));
    document.set_entry("nodes", id, Some(node));
}

pub(crate) struct Project {
    pub(crate) folder: tempfile::TempDir,
    pub(crate) compiler: Compiler,
}

impl Project {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { compiler: Compiler::new(Folder::new(folder.path())), folder }
    }

    pub(crate) fn with_image(self, name: &str, width: u32, height: u32) -> Self {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        image::RgbaImage::from_pixel(width, height, image::Rgba([255, 0, 0, 255])).save(path).unwrap();
        self
    }

    pub(crate) fn compile(&mut self, nodes: Json) -> Compiled {
        self.compiler.compile(&document(nodes))
    }
}

pub(crate) fn compile(nodes: Json) -> Compiled {
    Project::new().compile(nodes)
}

#[track_caller]
pub(crate) fn assert_numbers(compiled: &Compiled, wire: &str, expected: &[(f64, f64)]) {
    let Value::Number(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a number") };
    for &(seconds, value) in expected {
        let actual = clip.at(seconds).unwrap();
        assert!((actual - value).abs() < 1e-6, "{wire} at {seconds} is {actual}, not {value}");
    }
}

pub(crate) fn point(compiled: &Compiled, wire: &str, seconds: f64) -> Vec2 {
    let Value::Vec2(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a vec2") };
    clip.at(seconds).unwrap()
}

/// The entries of both objects; the second wins.
pub(crate) fn merged(first: Json, second: Json) -> Json {
    [first, second].iter().flat_map(|object| object.as_object().unwrap().clone()).collect()
}

pub(crate) fn quads(compiled: &Compiled, wire: &str, seconds: f64) -> Vec<Quad> {
    let Value::Picture(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a picture") };
    let mut list = DrawList::default();
    list.fill(&clip.at(seconds).unwrap()).unwrap();
    list.quads().to_vec()
}

/// There is exactly one diagnostic, and it holds all the words.
#[track_caller]
pub(crate) fn assert_reports(compiled: &Compiled, words: &[&str]) {
    let [diagnostic] = compiled.diagnostics() else {
        panic!("expected one of {:#?}", compiled.diagnostics())
    };
    let text = format!("{}: {diagnostic}", diagnostic.severity);
    assert!(words.iter().all(|word| text.contains(word)), "{text:?} lacks one of {words:?}");
}
