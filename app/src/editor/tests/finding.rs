//! Searching by intent, the ready-made groups, and the examples.

use eframe::egui::{Rect, Shape};
use flipwire_graph::{Document, Folder, ReadyMade, Value};

use super::*;
use crate::{
    editor::project::edits::{adding, comments, nodes},
    project::Example,
    search::{self, Terms},
};

impl User {
    /// Each text that was painted whole, and where.
    pub(super) fn reads_whole(&self) -> Vec<(String, Rect)> {
        let text = |shape: &Shape| match shape {
            Shape::Text(text) if !text.galley.elided => {
                Some((text.galley.text().to_owned(), text.visual_bounding_rect()))
            }
            _ => None,
        };
        self.0.output().shapes.iter().filter_map(|clipped| text(&clipped.shape)).collect()
    }

    fn finds(&mut self, key: Key, words: &str) {
        self.points_at(Pos2::new(5.0, 5.0));
        self.taps(key);
        self.enters(words);
    }

    fn output(&self, name: &str) -> String {
        let document = self.0.state().session.document();
        document.outputs().find(|(own, _)| *own == name).unwrap().1.unwrap().to_string()
    }
}

#[test]
fn a_search_by_intent_puts_the_right_thing_first() {
    let session = crate::editor::project::session::Session::new(Project::blank());
    let offers = adding::offers(&session, None);
    let terms: Vec<Terms> = offers.iter().map(|offer| Terms::of(offer.spec)).collect();
    let found = |words| search::ranked(words, &terms).into_iter().map(|index| offers[index].spec.id.as_str());
    for (words, first) in [
        ("hop", "groups/hop"),
        ("jump", "groups/hop"),
        ("Bouncing", "groups/hop"),
        ("hopping", "groups/hop"),
        ("fire", "groups/fire"),
        ("explosion", "groups/explosion"),
        ("expl", "groups/explosion"),
        ("parent", "transform"),
        ("fade", "groups/fade_in"),
        ("fade out", "groups/fade_out"),
        ("spin", "groups/spin"),
        ("wiggle", "groups/wiggle"),
        ("pop", "groups/pop_in"),
        ("shake", "groups/shake"),
        ("loop", "loop"),
        ("afterimage", "trail"),
        ("rain", "particles"),
        ("keys", "keyframes"),
    ] {
        assert_eq!(found(words).next(), Some(first), "{words}");
    }
    // A description still finds a node, but only by whole words or their starts.
    assert!(found("jump").any(|id| id == "crossfade") && found("ump").next().is_none());
    assert!(offers.iter().all(|offer| !offer.spec.keywords.is_empty()));
}

#[test]
fn a_sprite_hops_in_step_with_its_loop_and_only_in_the_clip_that_plays() {
    let nodes = json!({
        "sprite": { "type": "rect", "in": { "size": [16, 32] } },
        "idle": { "type": "hold", "in": { "clip": wire("sprite"), "by": 0.7 } },
        "idle_loop": { "type": "loop", "in": { "clip": wire("idle") } },
    });
    let mut user = User::with_nodes(nodes, json!({ "main": "idle_loop", "other": "idle_loop" }));
    let before = user.text();
    user.selects(&["idle"]);
    user.clicks_at(
        user.0.get_by_label("Canvas view").rect().lerp_inside(vec2(0.1, 0.1)),
        PointerButton::Secondary,
    );
    user.0.get_by_label_contains("Add a motion").click();
    user.0.run_steps(5);
    user.types("jump");
    user.0.get_by_label("Goes after idle_loop.");
    user.taps(Key::Enter);
    let ports = ["clip", "height", "feet", "period"].map(|port| user.input("hop", port));
    assert_eq!(ports, [wire("idle_loop"), json!(16), json!([0, 16]), json!(0.7)]);
    assert_eq!(
        [user.output("main"), user.output("other"), user.length_of("main")],
        ["hop", "idle_loop", "0.7 s loop"]
    );
    assert!(user.0.state().player.findings.seams.is_empty());

    user.taps(Key::Enter);
    user.waits_to_read("Node hopping");
    user.presses(Modifiers::SHIFT, Key::Enter);
    user.taps(Key::Delete);
    assert!(user.0.state().session.document().group("hop").is_none());
    (0..2).for_each(|_| user.presses(Modifiers::COMMAND, Key::Z));
    assert_eq!(user.text(), before);
}

#[test]
fn effects_shapes_and_filters_are_added_with_no_wiring_and_inside_the_clips_ending() {
    let mut user = User::edits(
        json!({
            "box": ["rect", { "size": 40 }],
            "moved": ["transform", { "clip": "@box", "position": [30, 0] }],
            "cut": ["trim", { "clip": "@moved", "end": 1.5 }],
            "again": ["loop", { "clip": "@cut" }],
        }),
        "again",
    );
    user.selects(&["box"]);
    user.finds(Key::A, "flame");
    assert_eq!(
        [user.input("fire", "position"), user.input("fire", "period")],
        [json!([30, 16]), json!(0.75)]
    );
    user.selects(&["moved"]);
    user.finds(Key::A, "glow");
    user.finds(Key::F3, "star");
    user.finds(Key::A, "particles");
    assert_eq!(user.input("cut", "clip"), wire("scene"));
    assert_eq!(user.input("scene", "clips"), json!(["glow", "fire", "star", "particles"].map(wire)));
    assert_eq!(
        [user.input("glow", "clip"), user.input("particles", "clip")],
        [wire("moved"), wire("particle")]
    );
    assert_eq!([user.output("main"), user.length_of("main")], ["again", "1.5 s loop"]);
    assert!(user.0.state().player.whole.as_ref().unwrap().diagnostics().is_empty());
}

#[test]
fn a_new_layer_goes_inside_a_lone_loop_only_if_that_then_still_works() {
    let reader_of_new = |looped: Json, new: Json| {
        let nodes = json!({
            "box": ["rect", {}], "timed": ["hold", { "clip": "@box" }], "content": looped,
            "again": ["loop", { "clip": "@content" }], "new": new,
        });
        let mut document = Document::clone(&project(nodes, "again").document);
        nodes::add_to_scene(&mut document, "new", None).unwrap();
        document.depends_on("again", "new")
    };
    let stack = || json!(["stack", { "clips": ["@timed"] }]);
    let star = || json!(["star", {}]);
    assert!(reader_of_new(star(), star()) && reader_of_new(stack(), star()));
    assert!(!reader_of_new(json!(["transform", { "clip": "@timed" }]), star()));
    assert!(!reader_of_new(stack(), json!(["loop", { "clip": "@timed" }])));
}

#[test]
fn a_group_of_the_users_own_keeps_its_name_and_is_found_by_its_keywords() {
    let own = json!({ "keywords": ["kangaroo"], "nodes": { "dot": { "type": "ellipse" } }, "outputs": { "picture": "dot" } });
    let document = json!({ "format": 1, "groups": { "hop": own } }).to_string().parse().unwrap();
    let mut user = User::opens(Project { document: Arc::new(document), home: Home::Nowhere });
    for words in ["hop", "jump", "kangaroo"] {
        user.finds(Key::A, words);
    }
    let document = user.0.state().session.document();
    let kinds: Vec<&str> = document.nodes().filter_map(|node| node.group()).collect();
    assert_eq!(kinds, ["hop", "hop_2", "hop"]);
    assert_eq!(document.entries("groups").next().unwrap().1, &own);
}

#[test]
fn every_ready_made_group_moves_closes_its_loop_and_is_the_same_in_a_script() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(ReadyMade::all().count(), 12);
    for (group, spec) in crate::project::ready_made::all() {
        let name = group.name();
        let is_move = spec.port("clip").is_some();
        let ports = if is_move { "clip: rect(100)" } else { "" };
        let script =
            format!("//! Keywords: one, two\nfn build(p) {{ ready_made(\"{name}\", #{{ {ports} }}) }}");
        std::fs::write(folder.path().join("use.rhai"), script).unwrap();
        let inputs = if is_move { json!({ "clip": "@box" }) } else { json!({}) };
        let nodes = json!({ "box": ["rect", { "size": 100 }], "used": [spec.id, inputs], "scripted": ["use.rhai", {}] });
        let mut document = Document::clone(&project(nodes, "used").document);
        assert_eq!(group.copy_into(&mut document), spec.id);
        let compiled = Compiler::new(Folder::new(folder.path())).compile(&document);
        assert!(compiled.diagnostics().is_empty(), "{name}: {:?}", compiled.diagnostics());
        assert_eq!(compiled.registry().get("use.rhai").unwrap().keywords, ["one", "two"]);

        let quads = |id: &str, seconds: f64| {
            let Value::Picture(clip) = compiled.value(id).unwrap() else { panic!("{name} gives no picture") };
            let mut list = DrawList::default();
            list.fill(&clip.at(seconds).unwrap()).unwrap();
            list.quads()
                .iter()
                .map(|quad| format!("{:.3?} {:.3?}", quad.corners, quad.colors))
                .collect::<Vec<_>>()
        };
        assert_ne!(quads("used", 0.1), quads("used", 0.25), "{name}");
        assert_eq!(quads("used", 0.25), quads("scripted", 0.25), "{name}");
        let output = compiled.output(None).unwrap();
        let repeats = output.clip.length().cycle().is_some_and(|cycle| cycle.intro.seconds() == 0.0);
        assert_eq!(repeats, spec.port("period").is_some(), "{name}");
        let loops = crate::job::check_loops(&compiled, &output, u64::MAX, || None, &Default::default());
        assert!(loops.seams.is_empty() && loops.gave_up.is_none(), "{name}");
    }
}

#[test]
fn the_start_screen_plays_and_describes_every_example_and_imports_into_a_new_project() {
    // In a lower window, the last row is reached by scrolling.
    let window = Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 900.0));
    let storage = Arc::new(tempfile::tempdir().unwrap());
    let mut user = User::at_size(Project::example("fish").unwrap(), storage, window.size().into());
    user.runs("examples and recent");
    user.waits_to_read("Film of banner");
    let texts = user.reads_whole();
    for name in Example::all().map(Example::name) {
        let tile = user.0.get_by_label(&format!("Examples: {name}")).rect();
        let project = Project::example(name).unwrap();
        let is_line = |(text, area): &(String, Rect)| {
            Some(text.as_str()) == project.document.note() && tile.contains_rect(*area)
        };
        assert!(window.contains_rect(tile) && texts.iter().any(is_line), "{name}");
    }

    user.clicks("Start: Import art…");
    user.enters(Path::new(env!("CARGO_MANIFEST_DIR")).join("../projects/fish/dock.png").to_str().unwrap());
    assert_eq!(user.ids(), ["dock"]);
    assert!(user.0.state().gallery.is_none());
}

#[test]
fn every_example_opens_on_comments_that_can_be_read_and_that_hold_its_cards_apart() {
    let mut user = User::in_a_small_window(Project::blank());
    for name in Example::all().map(Example::name) {
        user.0.state_mut().open(Project::example(name).unwrap());
        user.taps(Key::Home);
        let Editor { node_view, session, .. } = user.0.state();
        let document = session.document();
        let comments = comments::all(&document);
        let texts = user.reads_whole();
        for (index, comment) in comments.iter().enumerate() {
            let note = comment.text.split_once('\n').unwrap().1.replace('`', "");
            let (_, area) =
                texts.iter().find(|(text, _)| *text == note).unwrap_or_else(|| panic!("{name}: {note}"));
            assert!(index > 0 || user.0.get_by_label("Node view").rect().contains_rect(*area), "{name}");
        }
        for id in user.ids() {
            let card = node_view.extent(std::slice::from_ref(&id));
            let holds = |comment: &&comments::Comment| {
                [card.min, card.max]
                    .iter()
                    .all(|at| comment.area.contains((f64::from(at.x), f64::from(at.y))))
            };
            // A card that another covered would show lower than the file says.
            assert_eq!(Some(node_view.position(&id)), document.position(&id), "{name}: {id}");
            assert_eq!(comments.iter().filter(holds).count(), 1, "{name}: {id}");
        }
    }
}
