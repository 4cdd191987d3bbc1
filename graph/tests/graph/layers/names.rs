//! Naming a layer, and what a named layer is in any format.

use std::{
    io,
    path::Path,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use flipwire_graph::{Compiler, Files, Value, kurbo::Rect};
use serde_json::{Value as Json, json};

use super::{
    BLUE, CLEAR, GREEN, RED, assert_shows, open,
    photoshop_file::{PLAIN, group, layer},
    row,
};
use crate::{
    art::{frames, project_with},
    project::{Project, assert_reports, document, quads},
};

fn hero() -> Vec<u8> {
    let left = group(layer("left", 0, &[]), &[layer("hand", 0, &[RED, CLEAR])]);
    let right = group(layer("right", 0, &[]).changed(|it| it.is_hidden = true), &[layer("hand", 3, &[BLUE])]);
    let shade = layer("shade", 0, &[CLEAR]).changed(|it| it.mode = *b"mul ");
    PLAIN.file(4, &[left, right, vec![layer("body", 1, &[GREEN, GREEN]), shade]].concat())
}

#[test]
fn a_file_lists_its_layers() {
    let project = project_with(&[("art", &hero())]).with_image("flat.png", 3, 2);
    let listed = project.compiler.layers("art").unwrap();
    let facts = listed.layers.iter().map(|it| {
        let span = it.bounds.map(|bounds| [bounds.x0, bounds.x1]);
        (it.path.as_str(), it.depth, [it.is_group, it.is_visible, it.is_plain], span)
    });
    let expected = [
        ("left", 0, [true, true, true], Some([0.0, 1.0])),
        ("left/hand", 1, [false, true, true], Some([0.0, 1.0])),
        ("right", 0, [true, false, true], Some([3.0, 4.0])),
        ("right/hand", 1, [false, false, true], Some([3.0, 4.0])),
        ("body", 0, [false, true, true], Some([1.0, 3.0])),
        ("shade", 0, [false, true, false], None),
    ];
    assert_eq!(facts.collect::<Vec<_>>(), expected);
    let flat = project.compiler.layers("flat.png").unwrap();
    assert_eq!((flat.size.width, flat.layers.len()), (3.0, 0));
    assert!(project.compiler.layers("lost.psd").is_err());
}

#[test]
fn every_layer_has_a_name_however_names_clash() {
    let names = ["a", "a", "a#2", "g/a", "", "é 手", "/a", "g"];
    let dot = |index: usize, name: &str| layer(name, index as i32, &[RED]);
    let mut layers: Vec<_> = names.iter().enumerate().map(|(index, name)| dot(index, name)).collect();
    layers.extend(group(layer("g", 0, &[]), &[dot(8, "a"), dot(9, "é 手")]));
    let file = PLAIN.file(10, &layers);
    let listed = project_with(&[("art", &file)]).compiler.layers("art").unwrap().layers;
    let leaves: Vec<&str> = listed.iter().filter(|it| !it.is_group).map(|it| it.path.as_str()).collect();
    assert_eq!(leaves, ["a#1", "a#02", "a#2", "g/a#1", "#1", "/é 手", "//a", "g#1", "g/a#2", "g/é 手"]);
    for (index, path) in leaves.into_iter().enumerate().chain([(9, "g/e\u{301} 手")]) {
        assert_eq!(
            row(&open(&file, path), 0.0, 10).iter().position(|pixel| *pixel == RED),
            Some(index),
            "{path}"
        );
    }
}

#[test]
fn a_name_that_fits_none_or_several_is_an_error_and_the_layers_are_offered() {
    assert_reports(
        &open(&hero(), "hand"),
        &["port `layer`", "2 layers called `hand`", "`left/hand`, `right/hand`"],
    );
    let compiled = open(&hero(), "Bodi");
    assert_reports(&compiled, &["port `layer`", "no layer `Bodi`", "did you mean `body`?"]);
    assert_eq!(
        compiled.offers("clip", "layer"),
        ["shade", "body", "right/hand", "right", "left/hand", "left"]
    );
    let flat = frames(&mut Project::new().with_image("a.png", 1, 1), "a.png", json!({ "layer": "hand" }));
    assert_reports(&flat, &["port `layer`", "has no layers", "`hand`"]);
}

#[test]
fn a_layer_is_trimmed_but_keeps_the_frame_and_pivot_of_the_canvas() {
    let image = |layer| json!(["image", { "source": "art", "layer": layer }]);
    let compiled =
        project_with(&[("art", &hero())]).compile(json!({ "hand": image("right"), "none": image("shade") }));
    assert_eq!(quads(&compiled, "hand", 0.0)[0].bounds(), Rect::new(1.0, -0.5, 2.0, 0.5));
    assert!(quads(&compiled, "none", 0.0).is_empty());
    for id in ["hand", "none"] {
        let Ok(Value::Picture(clip)) = compiled.value(id) else { panic!("{id} is no picture") };
        assert_eq!(clip.at(0.0).unwrap().frame(), Some(Rect::new(-2.0, -0.5, 2.0, 0.5)));
    }
}

#[test]
fn a_layer_can_be_a_sheet() {
    let file = PLAIN.file(8, &[layer("run", 3, &[RED, GREEN])]);
    let ports = json!({ "layer": "run", "cell": [2, 1], "blank_end": "skip", "fps": 1, "pivot": [0, 0] });
    let compiled = frames(&mut project_with(&[("art", &file)]), "art", ports);
    assert_eq!(
        [0.0, 1.0, 2.0, 3.0].map(|at| row(&compiled, at, 2)),
        [[CLEAR; 2], [CLEAR, RED], [GREEN, CLEAR], [GREEN, CLEAR]]
    );
    assert_shows(&file, "run", &[CLEAR, CLEAR, CLEAR, RED, GREEN]);
}

/// One file, whose layers are red until it is saved again.
#[derive(Default)]
struct Disk {
    reads: AtomicU32,
    saves: AtomicU32,
}

impl Files for Disk {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        self.reads.fetch_add(1, Relaxed);
        let color = if self.saves.load(Relaxed) == 0 { RED } else { BLUE };
        Ok(PLAIN.file(40, &(0..40).map(|at| layer(&at.to_string(), at, &[color])).collect::<Vec<_>>()))
    }

    fn list(&self, _: &Path) -> io::Result<Vec<String>> {
        Ok(Vec::new())
    }

    fn version(&self, _: &Path) -> Option<u64> {
        Some(self.saves.load(Relaxed).into())
    }
}

#[test]
fn a_file_is_read_once_for_all_its_layers_and_again_when_it_is_saved() {
    let image = |at: i32| json!(["image", { "source": "art", "layer": at.to_string(), "pivot": [0, 0] }]);
    let mut nodes: Json = (0..40).map(|at| (format!("part{at}"), image(at))).collect();
    nodes["clip"] = json!(["stack", { "clips": (0..40).map(|at| format!("@part{at}")).collect::<Vec<_>>() }]);
    let document = document(nodes);
    let disk = Arc::new(Disk::default());
    let mut compiler = Compiler::new(disk.clone());
    assert_eq!(row(&compiler.compile(&document), 0.0, 40), [RED; 40]);
    assert_eq!(disk.reads.load(Relaxed), 1);
    disk.saves.store(1, Relaxed);
    assert!(compiler.files_changed());
    assert_eq!(row(&compiler.compile(&document), 0.0, 40), [BLUE; 40]);
    assert_eq!(disk.reads.load(Relaxed), 2);
}
