//! The scene tree, and the viewport's tools for several things, pivots and snapping.

use super::*;
use crate::editor::project::scene::{Layer, Tree};

impl User {
    /// The rows of the tree, each indented by its depth. A parent's own art is in brackets.
    fn layers(&self) -> Vec<String> {
        let Editor { session, player, .. } = self.0.state();
        let registry = player.compiled.as_ref().unwrap().registry();
        let tree = Tree::of(&session.document(), registry, player.output.as_deref());
        let row = |layer: &Layer| {
            let name = if layer.is_own_art { format!("({})", layer.name) } else { layer.name.clone() };
            format!("{}{name}", " ".repeat(layer.depth))
        };
        tree.layers.iter().map(row).collect()
    }

    /// `down` is from the middle of the row, in rows.
    fn drops_layer(&mut self, layer: &str, row: &str, down: f32) {
        let target = self.0.get_by_label(row).rect();
        self.drags(
            self.place(&format!("Layer {layer}")),
            target.center() + vec2(0.0, down * target.height()),
        );
    }

    fn holding(&mut self, modifiers: Modifiers, act: impl FnOnce(&mut Self)) {
        self.0.event(Event::ModifiersChanged(modifiers));
        act(self);
        self.0.event(Event::ModifiersChanged(Modifiers::NONE));
        self.0.run_steps(2);
    }

    fn clicks_canvas(&mut self, x: f32, y: f32) {
        self.clicks_at(self.on_canvas(x, y), PointerButton::Primary);
    }

    fn drags_canvas(&mut self, [x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) {
        self.drags(self.on_canvas(x, y), self.on_canvas(to_x, to_y));
    }

    fn selection(&self) -> Vec<String> {
        self.0.state().session.selection().to_vec()
    }

    /// The corners of the quads that a fresh compile gives an output, as the command line would, in order of place.
    pub(super) fn exported(&self, output: &str, seconds: f64) -> Vec<[[i64; 2]; 4]> {
        let project = self.0.state().session.project();
        let compiled = Compiler::new(project.files()).compile(&project.document);
        assert!(compiled.diagnostics().is_empty(), "{:?}", compiled.diagnostics());
        let mut list = DrawList::default();
        list.fill(&compiled.output(Some(output)).unwrap().clip.at(seconds).unwrap()).unwrap();
        let tenths =
            |at: flipwire_graph::kurbo::Point| [at.x, at.y].map(|side| (side * 10.0 + 0.01).round() as i64);
        let mut quads: Vec<_> = list.quads().iter().map(|quad| quad.corners.map(tenths)).collect();
        quads.sort_unstable();
        quads
    }

    fn motion(&self) -> [Vec<[[i64; 2]; 4]>; 3] {
        [0.0, 0.5, 1.0].map(|seconds| self.exported("main", seconds))
    }
}

/// Three squares of 20, at x = -60, 0 and 60. `c` is in front, and `b` has no transform.
fn three_squares() -> Json {
    json!({
        "a": ["rect", { "size": 20 }], "a_transform": ["transform", { "clip": "@a", "position": [-60, 30] }],
        "b": ["rect", { "size": 20, "color": "red" }],
        "c": ["rect", { "size": 20 }], "c_transform": ["transform", { "clip": "@c", "position": [60, -30] }],
        "all": ["stack", { "clips": ["@a_transform", "@b", "@c_transform"] }],
    })
}

#[test]
fn the_tree_looks_through_a_clips_ending_and_reorders_renames_copies_and_deletes_its_layers() {
    let mut nodes = three_squares();
    nodes["lit"] = json!(["glow", { "clip": "@c_transform" }]);
    nodes["all"][1]["clips"][2] = json!("@lit");
    nodes["cut"] = json!(["trim", { "clip": "@all", "end": 1 }]);
    nodes["ever"] = json!(["loop", { "clip": "@cut" }]);
    let mut user = User::edits(nodes, "ever");
    assert_eq!(user.layers(), ["c", "b", "a"]);
    assert!(user.place("Layer c").y < user.place("Layer a").y);

    user.drops_layer("a", "Layer c", -0.4);
    assert_eq!(user.input("all", "clips"), json!([wire("b"), wire("lit"), wire("a_transform")]));
    user.presses(Modifiers::COMMAND, Key::ArrowDown);
    assert_eq!(
        (user.layers(), user.selection()),
        (vec!["c".into(), "a".into(), "b".into()], vec!["a_transform".into()])
    );

    user.taps(Key::F2);
    user.enters("leg");
    assert_eq!(user.input("leg_transform", "clip"), wire("leg"));
    user.presses(Modifiers::COMMAND, Key::D);
    assert_eq!(user.layers(), ["c", "leg_2", "leg", "b"]);
    let pos = user.place("Layer leg_2");
    user.points_at(pos);
    for pressed in [true, false, true, false] {
        user.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    user.0.run_steps(3);
    user.enters("foot");

    let before = user.text();
    user.clicks_at(user.place("Layer c"), PointerButton::Secondary);
    user.clicks_at(user.0.get_by_label_contains("Delete layer").rect().center(), PointerButton::Primary);
    assert!(["c", "c_transform", "lit"].iter().all(|id| !user.ids().contains(&id.to_string())));
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), before);
    user.clicks_canvas(0.0, 0.0);
    user.taps(Key::Delete);
    assert_eq!(user.layers(), ["c", "foot", "leg"]);
}

#[test]
fn a_child_keeps_its_place_and_its_motion_and_then_follows_its_parent() {
    let mut nodes = three_squares();
    nodes["way"] =
        json!(["keyframes", { "keys": [{ "at": 0, "value": [-60, 30] }, { "at": 1, "value": [-20, 60] }] }]);
    nodes["a_transform"][1]["position"] = json!("@way");
    nodes["c_transform"][1]["rotation"] = json!(30);
    nodes["c_transform"][1]["scale"] = json!([-2, 2]);
    let mut user = User::edits(nodes, "all");
    let motion = user.motion();

    user.drops_layer("a", "Layer c", 0.0);
    assert_eq!(user.layers(), ["c", " (c)", " a", "b"]);
    assert_eq!((user.motion(), user.ids().len()), (motion.clone(), 8));
    user.drops_layer("b", "Art of c", -0.3);
    assert_eq!(user.layers(), ["c", " b", " (c)", " a"]);
    assert_eq!(user.motion(), motion);

    let before = user.sees();
    user.drags_canvas([60.0, -30.0], [73.0, -3.0]);
    for (old, new) in before.iter().zip(user.sees()) {
        assert!(
            (new[0] - old[0] - 13.0).abs() < 2.0 && (new[1] - old[1] - 27.0).abs() < 2.0,
            "{old:?} {new:?}"
        );
    }
    user.presses(Modifiers::COMMAND, Key::Z);

    user.clicks("Layer c");
    user.clicks("Fold layer c");
    assert!(user.0.query_by_label("Layer b").is_none());
    user.clicks_canvas(0.0, 0.0);
    user.presses(Modifiers::SHIFT, Key::U);
    user.drops_layer("a", "Layer a", 3.0);
    assert_eq!(user.layers(), ["b", "c", "a"]);
    assert_eq!((user.motion(), user.input("c_transform", "clip")), (motion, wire("c")));
}

#[test]
fn a_child_that_a_wave_moves_keeps_its_place_in_a_parent_that_is_stretched_and_turned() {
    let mut nodes = three_squares();
    nodes["bob"] = json!(["wave", { "amplitude": [5, 20], "period": 2 }]);
    nodes["a_transform"][1]["position"] = json!("@bob");
    nodes["c_transform"][1]["rotation"] = json!(30);
    nodes["c_transform"][1]["scale"] = json!([1, 2]);
    let mut user = User::edits(nodes, "all");
    let motion = user.motion();
    user.clicks("Layer a");
    user.holding(Modifiers::COMMAND, |user| user.clicks_at(user.place("Layer c"), PointerButton::Primary));
    user.presses(Modifiers::SHIFT, Key::P);
    assert_eq!((user.layers(), user.motion()), (["c", " (c)", " a", "b"].map(String::from).into(), motion));

    let before = user.text();
    user.drops_layer("c", "Layer a", 0.0);
    assert_eq!(user.text(), before);
}

#[test]
fn a_hidden_layer_is_not_exported_but_keeps_the_length_and_a_locked_one_is_not_picked() {
    let mut nodes = three_squares();
    nodes["grow"] = json!(["tween", { "from": 20, "to": 40, "duration": 3 }]);
    nodes["b"][1]["size"] = json!("@grow");
    nodes["c_transform"][1]["position"] = json!([-60, 30]);
    let mut user = User::edits(nodes, "all");
    let motion = user.motion();
    let length = |user: &User| user.0.state().player.clip.as_ref().unwrap().anim.length();
    let before = length(&user);
    user.clicks("Hide layer b");
    assert_eq!((user.sees().len(), user.exported("main", 0.5).len(), length(&user)), (2, 2, before));
    user.clicks("Show layer b");
    assert_eq!(user.motion(), motion);

    user.clicks("Lock layer c");
    user.drags_canvas([-60.0, 30.0], [-40.0, 70.0]);
    assert_eq!(
        [user.input("a_transform", "position"), user.input("c_transform", "position")],
        [json!([-40, 70]), json!([-60, 30])]
    );
    user.clicks("Layer c");
    assert!(user.0.query_by_label("Move").is_none());
    user.clicks("Unlock layer c");
    user.finds_at("Move", -60.0, 30.0);
}

#[test]
fn an_edit_changes_only_the_clip_that_plays_whatever_it_shares() {
    let mut shared = project(three_squares(), "all");
    let document = Arc::make_mut(&mut shared.document);
    document.set_output("twin", Some(flipwire_graph::Wire::new("all")));
    document.set_output("art", Some(flipwire_graph::Wire::new("b")));
    let mut user = User::opens(shared);
    let others = |user: &User| [user.exported("twin", 0.0), user.exported("art", 0.0)];
    let before = others(&user);

    user.drags_canvas([0.0, 0.0], [30.0, 70.0]);
    user.drags_to("Resize bottom right", 45.0, 85.0);
    user.drags_canvas([60.0, -30.0], [80.0, -70.0]);
    assert_eq!(user.sees()[1..], [[15.0, 55.0, 45.0, 85.0], [70.0, -80.0, 90.0, -60.0]]);
    user.drops_layer("a", "Layer c", 0.0);
    user.clicks("Hide layer a");
    user.clicks("Layer c");
    user.taps(Key::Delete);
    assert_eq!((user.sees().len(), others(&user)), (1, before));
}

#[test]
fn the_parts_of_a_cut_out_get_their_pivots_in_a_gesture_each_and_turn_in_one() {
    let folder = tempfile::tempdir().unwrap();
    // Each fills the canvas, and is clear but for one bar.
    let bars =
        [("a_leg", [95, 110, 105, 170]), ("b_body", [80, 50, 120, 120]), ("c_arm", [110, 60, 170, 70])];
    let files = bars.map(|(name, [x0, y0, x1, y1])| {
        let file = folder.path().join(format!("{name}.png"));
        let pixel = |x, y| image::Rgba([255 * u8::from((x0..x1).contains(&x) && (y0..y1).contains(&y)); 4]);
        image::RgbaImage::from_fn(200, 200, pixel).save(&file).unwrap();
        file
    });
    let mut user = User::opens(Project::blank());
    user.drops(&files.each_ref().map(|file| file.as_path()));
    user.0
        .state_mut()
        .session
        .change(|document| document.set_canvas_setting("size", Some(json!([200, 200]))));
    user.clicks("Layer c_arm");
    user.holding(Modifiers::SHIFT, |user| user.clicks_at(user.place("Layer a_leg"), PointerButton::Primary));
    user.drops_layer("c_arm", "Layer b_body", 0.0);
    user.taps(Key::Escape);
    assert_eq!(user.layers(), ["b_body", " c_arm", " (b_body)", " a_leg"]);
    let rest = user.exported("main", 0.0);

    user.clicks("Pivot");
    user.clicks_canvas(15.0, -35.0);
    user.clicks_canvas(-8.0, -25.0);
    user.drags_canvas([0.0, 50.0], [0.0, 14.0]);
    let pivots = ["c_arm", "b_body", "a_leg"].map(|part| user.input(&format!("{part}_transform"), "pivot"));
    assert_eq!(
        (pivots, user.exported("main", 0.0)),
        ([json!([15, -35]), json!([-8, -25]), json!([0, 14])], rest)
    );

    user.clicks("Turn");
    user.drags_canvas([60.0, -35.0], [15.0, 10.0]);
    assert_eq!(user.input("c_arm_transform", "rotation"), 90);
    user.taps(Key::Escape);
    user.clicks_canvas(0.0, 50.0);
    user.finds_at("Scale bottom right", 5.0, 70.0);
    user.drags_to("Rotate", -60.0, 14.0);
    assert_eq!(user.input("a_leg_transform", "rotation"), 90);
}

#[test]
fn a_new_pivot_leaves_a_keyed_picture_in_place_at_every_instant() {
    let nodes = json!({
        "box": ["rect", { "size": 60 }],
        "way": ["keyframes", { "keys": [{ "at": 0, "value": [0, 0] }, { "at": 1, "value": [40, 10] }] }],
        "moved": ["transform", { "clip": "@box", "position": "@way", "rotation": 90, "scale": 2 }],
    });
    let mut user = User::edits(nodes, "moved");
    let motion = user.motion();
    user.taps(Key::P);
    user.clicks_canvas(20.0, 40.0);
    user.drags_to("Pivot of box", -20.0, 40.0);
    assert_eq!((user.input("moved", "pivot"), user.motion()), (json!([20, 10]), motion));
    assert_eq!(user.input("way", "keys")[1]["value"], json!([20, 50]));
}

#[test]
fn several_things_move_turn_and_scale_together_and_a_child_moves_once() {
    let mut user = User::edits(three_squares(), "all");
    user.drops_layer("b", "Layer c", 0.0);
    user.drags_canvas([-90.0, -90.0], [90.0, 90.0]);
    assert_eq!(user.selection().len(), 3);
    let before = user.text();
    user.drags_canvas([0.0, 0.0], [15.0, 25.0]);
    assert_eq!(user.sees(), [[-55.0, 45.0, -35.0, 65.0], [5.0, 15.0, 25.0, 35.0], [65.0, -15.0, 85.0, 5.0]]);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), before);

    user.clicks_canvas(-90.0, -90.0);
    user.clicks_canvas(-60.0, 30.0);
    user.holding(Modifiers::SHIFT, |user| user.clicks_canvas(60.0, -30.0));
    user.drags_to("Scale bottom right", 35.0, 20.0);
    user.drags_to("Rotate", 60.0, 0.0);
    let pose = |id: &str| ["position", "rotation", "scale"].map(|port| user.input(id, port));
    assert_eq!(pose("a_transform"), [json!([-15, -30]), json!(90), json!(0.5)]);
    assert_eq!(pose("c_transform"), [json!([15, 30]), json!(90), json!(0.5)]);
}

#[test]
fn a_drag_snaps_to_other_things_and_the_canvas_unless_that_is_held_or_switched_off() {
    let mut user = User::edits(three_squares(), "all");
    let place = |user: &User| user.input("a_transform", "position");
    user.drags_canvas([-60.0, 30.0], [-20.9, 89.1]);
    assert_eq!(place(&user), json!([-20, 90]));
    user.drags_canvas([-20.0, 90.0], [-45.3, 55.3]);
    assert_eq!(place(&user), json!([-45, 55]));
    user.holding(Modifiers::COMMAND, |user| user.drags_canvas([-45.0, 55.0], [-20.9, 89.1]));
    assert_eq!(place(&user), json!([-20.9, 89.1]));
    user.clicks("Snap");
    user.drags_canvas([-20.0, 90.0], [-20.0, -9.0]);
    assert_eq!(place(&user), json!([-20.9, -9.9]));
}

#[test]
fn a_shapes_corner_sets_its_size_and_with_alt_its_scale() {
    let nodes = json!({ "star": ["star", { "size": 40, "outline": 4 }], "moved": ["transform", { "clip": "@star", "scale": 2 }] });
    let mut user = User::edits(nodes, "moved");
    user.clicks("Layer star");
    user.drags_to("Resize top left", -64.0, -24.0);
    assert_eq!([user.input("star", "size"), user.input("moved", "scale")], [json!([60, 20]), json!(2)]);
    user.holding(Modifiers::ALT, |user| user.drags_to("Resize top left", -32.0, -12.0));
    assert_eq!([user.input("star", "size"), user.input("moved", "scale")], [json!([60, 20]), json!(1)]);
}

#[test]
fn a_drag_inside_a_selected_stack_or_group_moves_all_of_it() {
    let mut user = User::edits(three_squares(), "all");
    let moved_by = |user: &User, from: &[[f64; 4]]| -> Vec<[f64; 2]> {
        from.iter().zip(user.sees()).map(|(old, new)| [new[0] - old[0], new[1] - old[1]]).collect()
    };
    let before = user.sees();
    user.selects(&["all"]);
    user.drags_canvas([60.0, -30.0], [75.0, -5.0]);
    assert_eq!(moved_by(&user, &before), [[15.0, 25.0]; 3]);
    user.presses(Modifiers::COMMAND, Key::Z);

    user.presses(Modifiers::COMMAND, Key::A);
    user.presses(Modifiers::COMMAND, Key::G);
    user.drags_canvas([40.0, 20.0], [55.0, 45.0]);
    assert_eq!(moved_by(&user, &before), [[15.0, 25.0]; 3]);
}

#[test]
fn a_layer_shows_the_handles_of_its_art_even_while_that_draws_nothing() {
    let script = "fn inputs() { [point(\"emitter\", 10, 0).means(\"position\")] }\nfn build(p) { stack([]) }";
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("own.rhai"), script).unwrap();
    let nodes = json!({ "puff": ["own.rhai", {}], "moved": ["transform", { "clip": "@puff", "position": [0, 40], "scale": 2 }] });
    let file = folder.path().join("p.flipwire");
    project(nodes, "moved").document.save(&file).unwrap();
    let mut user = User::opens(Project::open(&file).unwrap());
    user.clicks("Layer puff");
    user.finds_at("Emitter", 20.0, 40.0);
    user.drags_to("Emitter", -40.0, 60.0);
    assert_eq!(user.input("puff", "emitter"), json!([-20, 10]));
}

#[test]
fn escape_cancels_a_drag_of_a_row_or_of_a_thing() {
    let mut user = User::edits(three_squares(), "all");
    let before = user.text();
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let rows = [user.place("Layer b"), user.place("Layer c")];
    for [from, to] in [rows, [user.on_canvas(5.0, 5.0), user.on_canvas(40.0, 60.0)]] {
        user.points_at(from);
        user.0.event(button(from, true));
        [0.5, 1.0].into_iter().for_each(|share| user.points_at(from.lerp(to, share)));
        user.taps(Key::Escape);
        user.0.event(button(to, false));
        user.0.run_steps(3);
        assert_eq!((user.text(), user.selection()), (before.clone(), vec!["b".to_owned()]));
    }
}

#[test]
fn the_only_layer_of_a_clip_gets_its_transform_inside_the_ending_and_can_be_deleted() {
    let nodes = json!({
        "box": ["rect", {}], "cut": ["trim", { "clip": "@box", "end": 1 }], "ever": ["loop", { "clip": "@cut" }],
    });
    let mut user = User::edits(nodes, "ever");
    user.drags_canvas([5.0, 5.0], [45.0, 35.0]);
    assert_eq!(user.input("cut", "clip"), wire("box_transform"));
    user.taps(Key::Delete);
    assert_eq!(user.ids(), ["cut", "ever", "scene"]);
    assert!(user.exported("main", 0.0).is_empty());
}

#[test]
fn layers_that_show_the_same_nodes_are_selected_hidden_and_parented_one_by_one() {
    let mut nodes = three_squares();
    nodes["mirror"] = json!(["transform", { "clip": "@a_transform", "scale": [-1, 1] }]);
    nodes["all"][1]["clips"] = json!(["@a_transform", "@mirror", "@c_transform"]);
    let mut user = User::edits(nodes, "all");
    let motion = user.motion();
    for id in ["mirror", "a_transform"] {
        user.clicks(&format!("Layer a ({id})"));
        assert_eq!(user.selection(), [id]);
    }
    user.drags(user.place("Layer a (a_transform)"), user.place("Layer c"));
    assert_eq!((user.layers(), user.motion()), (["c", " (c)", " a", "a"].map(String::from).into(), motion));
    user.presses(Modifiers::COMMAND, Key::Z);
    user.clicks("Hide layer a (a_transform)");
    assert_eq!(user.sees(), [[50.0, 20.0, 70.0, 40.0], [50.0, -40.0, 70.0, -20.0]]);
}
