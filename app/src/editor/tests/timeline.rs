//! The timeline, keys and curves.

use flipwire_graph::{Category, NodeSpec, Registry, Type, Value};

use super::*;
use crate::editor::project::clock::{Clocks, LocalTime};

impl User {
    /// Where an instant is on the ruler, given the seconds that it spans.
    pub(super) fn on_ruler(&self, seconds: f32, span: f32) -> Pos2 {
        let ruler = self.0.get_by_label("Playhead").rect().shrink2(vec2(10.0, 0.0));
        ruler.lerp_inside(vec2(seconds / span, 0.3))
    }

    pub(super) fn drags_in_time(&mut self, label: &str, seconds: f32, span: f32) {
        self.drags(self.place(label), Pos2::new(self.on_ruler(seconds, span).x, self.place(label).y));
    }
}

/// Four seconds: `first`, then `second` and a loop of `beat` together.
fn sequence() -> User {
    let nodes = json!({
        "grow": ["tween", { "to": 20, "duration": 2 }],
        "first": ["rect", { "size": "@grow" }],
        "dot": ["ellipse", {}],
        "second": ["hold", { "clip": "@dot", "by": 2 }],
        "beat": ["hold", { "clip": "@dot", "by": 0.5 }],
        "thump": ["marker", { "clip": "@beat", "name": "thump", "at": 0.25 }],
        "beats": ["loop", { "clip": "@thump", "times": 2 }],
        "both": ["stack", { "clips": ["@second", "@beats"] }],
        "all": ["concat", { "clips": ["@first", "@both"] }],
    });
    User::edits(nodes, "all")
}

#[test]
fn the_timeline_follows_the_graph_and_an_edge_moves_all_that_follows() {
    let mut user = sequence();
    let bar = |user: &User, id: &str| user.0.get_by_label(&format!("Clip {id}")).rect();
    let [first, both, second, beats] = ["first", "both", "second", "beats"].map(|id| bar(&user, id));
    assert_eq!((first.right_top(), second.left()), (both.left_top(), beats.left()));
    assert!(
        beats.top() > second.top() && user.0.get_by_label("Repeat of thump").rect().right() == beats.right()
    );
    assert_eq!(user.0.get_all_by_label("Marker thump").count(), 2);

    user.drags_in_time("End of grow", 1.2, 5.0);
    assert_eq!(user.input("grow", "duration"), 1.2);
    assert_eq!(user.0.state().player.clip.as_ref().unwrap().markers[0].at.seconds(), 1.45);
    user.drags_in_time("End of beats", 2.7, 4.0);
    user.drags_in_time("End of second", 2.2, 4.0);
    assert_eq!([user.input("beats", "times"), user.input("second", "by")], [3, 1]);
    user.drags_in_time("End of first", 0.6, 2.7 * 1.25);
    assert_eq!(
        [user.input("first_stretch", "factor"), user.input("all", "clips")[0].clone()],
        [json!(0.5), wire("first_stretch")]
    );
}

#[test]
fn the_playhead_is_stepped_scrubbed_kept_in_a_range_and_slowed() {
    let mut user = sequence();
    let before = user.text();
    user.clicks("On a frame");
    user.taps(Key::ArrowRight);
    assert_eq!(user.0.state().player.frame(), 2);
    user.drags(user.on_ruler(1.0, 5.0), user.on_ruler(3.0, 5.0));
    assert_eq!(user.0.state().player.frame(), 30);

    let strip = |user: &User, seconds| Pos2::new(user.on_ruler(seconds, 5.0).x, user.place("Loop range").y);
    user.drags(strip(&user, 1.0), strip(&user, 1.5));
    user.clicks("Speed");
    user.clicks("0.5×");
    user.clicks("Play");
    let frames: Vec<usize> = (0..41).map(|_| (user.0.step(), user.0.state().player.frame()).1).collect();
    assert!(frames.iter().all(|frame| (10..15).contains(frame)), "{frames:?}");
    assert!((9..=11).contains(&frames.windows(2).filter(|pair| pair[0] != pair[1]).count()));
    assert_eq!(user.text(), before);
}

fn keyed() -> User {
    let nodes = json!({ "box": ["rect", {}], "moved": ["transform", { "clip": "@box" }], "late": ["delay", { "clip": "@moved", "by": 0.4 }] });
    let mut user = User::edits(nodes, "late");
    user.selects(&["moved"]);
    user.clicks("Animate position");
    (0..14).for_each(|_| user.taps(Key::ArrowRight));
    user.drags(user.on_canvas(8.0, 8.0), user.on_canvas(48.0, 28.0));
    user
}

#[test]
fn one_click_animates_a_value_and_dragging_then_sets_keys_on_its_own_clock() {
    let mut user = keyed();
    assert_eq!(
        user.input("moved_position", "keys"),
        json!([{ "at": 0, "value": [0, 0] }, { "at": 1, "value": [40, 20] }])
    );
    (0..5).for_each(|_| user.taps(Key::ArrowLeft));
    user.fills("Edit position y", "-7");
    user.taps(Key::Enter);
    assert_eq!(user.input("moved_position", "keys")[1], json!({ "at": 0.5, "value": [20, -7] }));

    user.drags_in_time("Key 2 of moved_position", 1.6, 1.75);
    assert_eq!(user.input("moved_position", "keys")[2], json!({ "at": 1.2, "value": [20, -7] }));
    user.taps(Key::Delete);
    user.clicks("Key 2 of moved_position");
    user.selects(&["moved"]);
    user.clicks("Remove the key of position");
    user.taps(Key::Home);
    user.clicks("Remove the key of position");
    assert_eq!((user.input("moved", "position"), user.ids().len()), (json!([0, 0]), 3));
}

#[test]
fn the_curve_editor_moves_a_keys_value_and_bends_its_curve() {
    let mut user = keyed();
    user.clicks("Curves tab");
    let key = |user: &User, label: &str| user.0.get_all_by_label(label).next().unwrap().rect().center();
    let [start, end] = ["Key 1 of moved_position", "Key 2 of moved_position"].map(|label| key(&user, label));
    user.drags(end, Pos2::new(end.x, start.lerp(end, 0.75).y));
    assert_eq!(user.input("moved_position", "keys")[1], json!({ "at": 1, "value": [30, 20] }));
    user.clicks_at(key(&user, "Key 1 of moved_position"), PointerButton::Primary);
    let [start, end] = ["Key 1 of moved_position", "Key 2 of moved_position"].map(|label| key(&user, label));
    user.drags(user.place("Ease out handle"), Pos2::new(start.lerp(end, 0.5).x, start.y));
    assert_eq!(user.input("moved_position", "keys")[0]["curve"], "cubic-bezier(0.5, 0, 0.67, 0.67)");
}

#[test]
fn a_key_dragged_onto_another_replaces_it() {
    let keys = json!([{ "at": 0, "value": 1 }, { "at": 1, "value": 2 }, { "at": 2, "value": 3 }]);
    let mut user = User::edits(
        json!({ "size": ["keyframes", { "keys": keys }], "box": ["rect", { "size": "@size" }] }),
        "box",
    );
    user.drags(user.place("Key 3 of size"), user.place("Key 1 of size"));
    assert_eq!(user.input("size", "keys"), json!([{ "at": 0, "value": 3 }, { "at": 1, "value": 2 }]));
}

#[test]
fn a_jump_at_a_seam_shows_on_the_ruler_and_leads_to_its_node() {
    let nodes = json!({
        "slide": ["tween", { "from": [0, 0], "to": [20, 0] }],
        "dot": ["ellipse", {}],
        "moved": ["transform", { "clip": "@dot", "position": "@slide" }],
        "ever": ["loop", { "clip": "@moved" }],
    });
    let mut user = User::edits(nodes, "ever");
    user.clicks("Jump in slide");
    assert_eq!(user.0.state().session.selected(), Some("slide"));
}

#[test]
fn a_key_added_on_a_curve_leaves_the_motion_as_it_was() {
    let keys = json!([{ "at": 0, "value": 0, "curve": "back_out" }, { "at": 1, "value": 100 }]);
    let project = project(json!({ "size": ["keyframes", { "keys": keys }] }), "size");
    let value = |document: &flipwire_graph::Document, seconds: f64| {
        let compiled = flipwire_graph::Compiler::new(project.files()).compile(document);
        crate::editor::project::edits::keys::value_at(&compiled, "size", seconds).unwrap()
    };
    let mut after = flipwire_graph::Document::clone(&project.document);
    crate::editor::project::edits::keys::split(&mut after, "size", 0.5, value(&project.document, 0.5))
        .unwrap();
    for seconds in [0.1, 0.3, 0.6, 0.8] {
        let [old, new] =
            [&*project.document, &after].map(|document| value(document, seconds).as_f64().unwrap());
        assert!((old - new).abs() < 0.2, "{old} became {new} at {seconds} s");
    }
}

#[test]
fn the_edge_of_a_trimmed_clip_moves_the_trim_and_an_eased_part_lies_where_it_plays() {
    let nodes = json!({
        "dot": ["ellipse", {}],
        "first": ["hold", { "clip": "@dot", "by": 1 }],
        "second": ["hold", { "clip": "@dot", "by": 3 }],
        "both": ["concat", { "clips": ["@first", "@second"] }],
        "eased": ["ease", { "clip": "@both", "curve": "quad_in" }],
        "cut": ["trim", { "clip": "@eased", "end": 3.2 }],
    });
    let mut user = User::edits(nodes, "cut");
    assert!((user.0.get_by_label("Clip second").rect().left() - user.on_ruler(2.0, 4.0).x).abs() < 1.0);
    user.drags_in_time("Cut of second", 2.5, 4.0);
    assert_eq!([user.input("cut", "end"), user.input("second", "by")], [2.5, 3.0]);
}

#[test]
fn a_rows_name_keeps_clear_of_its_keys_and_an_unwired_node_has_a_row_while_selected() {
    let keys: Vec<Json> = [0.0, 0.02, 0.05, 0.1].map(|at| json!({ "at": at, "value": at })).into();
    let nodes = json!({ "dot": ["ellipse", {}], "held": ["hold", { "clip": "@dot", "by": 4 }], "flicker": ["keyframes", { "keys": keys }] });
    let mut user = User::edits(nodes, "held");
    assert!(user.0.query_by_label("Track flicker › value").is_none());
    user.selects(&["flicker"]);
    let name = user.0.get_by_label("flicker › value").rect();
    assert!(name.width() > 25.0 && name.right() < user.0.get_by_label("Key 1 of flicker").rect().left());
}

#[test]
fn escape_puts_a_dragged_key_back() {
    let mut user = keyed();
    let before = user.text();
    let from = user.place("Key 2 of moved_position");
    user.points_at(from);
    user.0.event(Event::PointerButton {
        pos: from,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    });
    [40.0, 80.0].into_iter().for_each(|by| user.points_at(from - vec2(by, 0.0)));
    assert_ne!(user.text(), before);
    user.taps(Key::Escape);
    user.points_at(from - vec2(120.0, 0.0));
    assert_eq!(user.text(), before);
}

#[test]
fn a_clip_that_plays_once_repeats_once_the_strip_is_double_clicked() {
    let nodes = json!({ "size": ["tween", { "to": 20 }], "box": ["rect", { "size": "@size" }] });
    let mut user = User::edits(nodes, "box");
    user.clicks("Play");
    let earliest =
        |user: &mut User| (0..70).map(|_| (user.0.step(), user.0.state().player.frame()).1).skip(20).min();
    assert_eq!(earliest(&mut user), Some(10));
    let pos = user.place("Loop range");
    user.points_at(pos);
    for pressed in [true, false, true, false] {
        user.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    assert_eq!(earliest(&mut user), Some(0));
}

#[test]
fn stills_that_double_at_every_level_do_not_freeze_it() {
    let mut nodes = json!({ "n0": ["param", { "value": 1e-9 }], "box": ["rect", { "size": "@n35" }] });
    for level in 0..35 {
        nodes[format!("n{}", level + 1)] =
            json!(["add", { "a": format!("@n{level}"), "b": format!("@n{level}") }]);
    }
    assert_eq!(User::edits(nodes, "box").sees().len(), 1);
}

/// A key is set at a node's own time, so the editor must work that out as each time node does.
#[test]
fn the_editor_reads_each_clock_as_the_time_nodes_do() {
    let settings = json!({
        "by": 0.3, "start": 0.2, "factor": "3/2", "over": 0.2, "fps": 100, "name": "m", "curve": "@curve",
        "progress": "@dial", "clip": "@ramp", "clips": ["@ramp"],
    });
    let takes_numbers = |spec: &&NodeSpec| spec.ports[0].accepts(Type::Number);
    let in_time = Registry::built_in().iter().filter(|spec| spec.category == Category::Time);
    let mut compared = Vec::new();
    for spec in in_time.filter(takes_numbers) {
        let given = settings.as_object().unwrap().iter().filter(|(port, _)| spec.port(port).is_some());
        // The ramp's value is its own time.
        let nodes = json!({
            "ramp": ["tween", { "to": 2, "duration": 2 }],
            "dial": ["tween", { "from": 1, "to": 0.2, "duration": 3 }],
            "curve": ["param", { "value": "quad_in" }],
            "it": [spec.id, given.map(|(port, value)| (port, value.clone())).collect::<Json>()],
        });
        let project = project(nodes, "it");
        let compiled = std::sync::Arc::new(Compiler::new(project.files()).compile(&project.document));
        let Value::Number(clip) = compiled.value("it").unwrap() else { panic!("{}", spec.id) };
        for now in [0.4, 1.3, 2.5, 5.7]
            .into_iter()
            .filter(|now| clip.length().finite().is_none_or(|end| *now < end.seconds()))
        {
            let own = Clocks::new(&project.document, &compiled).local_times("it", LocalTime::at(now))["ramp"]
                .seconds
                .max(0.0);
            assert!(
                (own.min(2.0) - clip.at(now).unwrap()).abs() < 1e-6,
                "`{}` at {now} s reads {own}",
                spec.id
            );
            compared.push(&spec.id);
        }
    }
    compared.dedup();
    assert!(compared.len() >= 15, "{compared:?}");
}

#[test]
fn a_node_that_is_read_twice_has_one_row_unless_its_timing_differs() {
    let rows = |turn: Json| {
        let nodes = json!({
            "way": ["spline", {}],
            "dot": ["rect", {}],
            "turn": turn,
            "moved": ["transform", { "clip": "@dot", "position": "@way", "rotation": "@turn" }],
        });
        User::edits(nodes, "moved").0.get_all_by_label("Clip way").count()
    };
    let delayed = |by: f64| json!(["delay", { "clip": "@way.angle", "by": by }]);
    assert_eq!([delayed(0.0), delayed(0.5), json!(["ease", { "clip": "@way.angle" }])].map(rows), [1, 2, 2]);
}
