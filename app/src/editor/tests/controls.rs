//! The live preview, the Controls panel, and interacting with the picture.

use super::*;

/// A box that `place` moves. It is 20 wide while idle, 40 while running and 60 in a jump.
pub(super) fn runner() -> Json {
    json!({
        "speed": ["control", { "name": "speed", "min": -1, "max": 1, "preview": "left right" }],
        "jump": ["control", { "name": "jump", "type": "trigger", "preview": "space" }],
        "place": ["control", { "name": "place", "type": "vec2" }],
        "idle": ["rect", { "size": [20, 20] }],
        "run": ["rect", { "size": [40, 20] }],
        "leap": ["rect", { "size": [60, 20] }],
        "machine": ["states", {
            "clips": ["@idle", "@run", "@leap"],
            "names": ["idle", "run", "leap"],
            "transitions": [
                { "from": "*", "to": "leap", "when": "jump" },
                { "from": "idle", "to": "run", "when": "speed > 0.1" },
                { "from": "run", "to": "idle", "when": "speed <= 0.1" },
            ],
        }],
        "moved": ["transform", { "clip": "@machine", "position": "@place" }],
    })
}

/// The project, with more sections.
pub(super) fn with(mut project: Project, sections: &Json) -> Project {
    let mut json: Json = project.document.to_string().parse().unwrap();
    sections.as_object().unwrap().iter().for_each(|(key, section)| json[key] = section.clone());
    project.document = Arc::new(json.to_string().parse().unwrap());
    project
}

impl User {
    pub(super) fn width_shown(&self) -> f64 {
        let [left, _, right, _] = self.sees()[0];
        right - left
    }

    pub(super) fn whole_project(&self) -> Json {
        self.0.state().session.project().document.to_string().parse().unwrap()
    }

    pub(super) fn holds(&mut self, key: Key, pressed: bool) {
        self.0.event(Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        });
        self.0.run_steps(5);
        self.settles();
    }

    fn state(&self) -> &str {
        self.0.state().player.state_of("machine").unwrap()
    }
}

#[test]
fn a_control_shows_at_once_and_edits_nothing_until_it_is_made_the_start() {
    let mut user = User::edits(runner(), "moved");
    let compiled = user.0.state().player.whole.clone().unwrap();
    user.drags_by("Control speed", vec2(20.0, 0.0));
    assert_eq!(user.state(), "run");
    user.drags_by("Control speed", vec2(-20.0, 0.0));
    assert_eq!(user.state(), "idle");
    user.sets("Control speed value", "7");
    assert_eq!((user.state(), user.width_shown()), ("run", 40.0));
    user.clicks_at(user.place("Pad of place") + vec2(40.0, 0.0), PointerButton::Primary);
    assert!(user.sees()[0][0] > 0.0, "{:?}", user.sees());
    user.clicks("Control jump");
    assert_eq!(user.state(), "leap");
    assert!(Arc::ptr_eq(&compiled, user.0.state().player.whole.as_ref().unwrap()));
    assert!(!user.0.state().session.can_undo());

    user.clicks("Start speed here");
    assert_eq!(user.input("speed", "value"), 1);
    user.clicks("Reset all controls");
    assert_eq!(user.sees(), [[-20.0, -10.0, 20.0, 10.0]]);
    user.clicks("Go to control jump");
    assert_eq!(user.0.state().session.selection(), ["jump"]);
}

#[test]
fn a_live_clock_runs_on_through_edits_and_home_starts_it_again_with_the_controls_as_they_are() {
    let mut user = User::opens(project(runner(), "moved"));
    user.sets("Control speed value", "1");
    user.clicks("Control jump");
    user.0.state_mut().player.speed = 40.0;
    user.waits_for(|editor| editor.player.live_seconds() > 25.0);
    user.0.state_mut().player.speed = 1.0;
    user.selects(&["leap"]);
    user.sets("Edit size x", "70");
    assert_eq!(user.width_shown(), 70.0);
    let entered: Vec<&str> =
        user.0.state().player.state_changes().iter().map(|change| &*change.state).collect();
    assert_eq!(entered, ["idle", "run", "leap"]);

    user.taps(Key::Home);
    assert_eq!((user.0.state().player.live_seconds(), user.state()), (0.0, "run"));

    // Past the longest take, it begins again.
    user.0.state_mut().player.seek(5_000.0);
    user.settles();
    assert_eq!((user.0.state().player.seconds(), user.state()), (0.0, "run"));
}

#[test]
fn keys_drive_controls_only_while_interacting_over_the_viewport() {
    let mut user = User::edits(runner(), "moved");
    user.points_at(user.on_canvas(50.0, 50.0));
    user.taps(Key::ArrowRight);
    assert_eq!((user.0.state().player.frame(), user.state()), (1, "idle"));

    user.taps(Key::I);
    user.holds(Key::ArrowRight, true);
    assert_eq!(user.state(), "run");
    user.holds(Key::ArrowRight, false);
    assert_eq!(user.state(), "idle");
    user.taps(Key::Space);
    assert_eq!((user.state(), user.0.state().player.is_playing), ("leap", true));

    user.taps(Key::Escape);
    user.taps(Key::Space);
    assert!(!user.0.state().player.is_playing);
}

#[test]
fn the_pointer_hovers_presses_and_drags_without_editing() {
    let nodes = json!({
        "over": ["control", { "name": "over", "type": "toggle", "preview": "hover" }],
        "down": ["control", { "name": "down", "type": "toggle", "preview": "press" }],
        "aim": ["control", { "name": "aim", "type": "vec2" }],
        "box": ["rect", { "size": [40, 40] }],
        "faded": ["transform", { "clip": "@box", "rotation": "@down" }],
    });
    let mut user = User::edits(nodes, "faded");
    user.clicks("Go to control aim");
    user.clicks("Choose what drives it");
    user.clicks("Follows the pointer");
    assert_eq!(user.input("aim", "preview"), "pointer");
    let before = user.text();
    user.clicks("Interact");
    let values = |user: &mut User| {
        user.0.run_steps(6);
        user.settles();
        let moment = &user.0.state().player.live_frame().unwrap().moment;
        Json::from_iter(["over", "down", "aim"].map(|name| moment.value(name).unwrap().to_json()))
    };
    user.points_at(user.on_canvas(60.0, -30.0));
    assert_eq!(values(&mut user), json!([false, false, [60.0, -30.0]]));
    let pos = user.on_canvas(10.0, 0.0);
    user.points_at(pos);
    assert_eq!(values(&mut user), json!([true, false, [10.0, 0.0]]));
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    user.0.event(button(true));
    user.points_at(user.on_canvas(70.0, 0.0));
    assert_eq!(values(&mut user), json!([false, true, [70.0, 0.0]]));
    user.0.event(button(false));
    assert_eq!(values(&mut user)[1], false);
    assert_eq!(user.text(), before);
}

#[test]
fn an_example_with_such_controls_opens_ready_to_be_played() {
    let user = User::opens(Project::example("hero").unwrap());
    assert!(user.0.state().player.live.is_interacting());
    user.0.get_by_label("Record a take");
    user.0.get_by_label("Clips tab");
}

#[test]
fn a_value_becomes_a_control_in_one_click_and_one_of_any_type_can_be_added() {
    let nodes = json!({ "box": ["rect", {}], "ghost": ["transform", { "clip": "@box", "opacity": 0.5 }] });
    let mut user = User::edits(nodes, "ghost");
    user.selects(&["ghost"]);
    user.clicks("Let the game set opacity");
    assert_eq!(user.input("ghost", "opacity"), wire("ghost_opacity"));
    let ports = json!({ "name": "ghost_opacity", "type": "number", "value": 0.5, "min": 0, "max": 1 });
    assert_eq!(user.whole_project()["nodes"]["ghost_opacity"]["in"], ports);
    user.0.get_by_label("ghost is live");
    user.0.get_by_label("Clip main is live");
    assert!(user.0.query_by_label("box is live").is_none());

    for kind in ["number", "number", "toggle", "trigger", "point", "colour"] {
        user.clicks("Add a control");
        user.0.get_by_label_contains(&format!("Add a {kind} control")).click();
        user.0.run_steps(4);
        user.settles();
        user.taps(Key::Enter);
    }
    let player = &user.0.state().player;
    let made: Vec<String> =
        player.live.controls().iter().map(|own| format!("{} {}", own.kind, own.name)).collect();
    assert_eq!(
        made[1..],
        ["number amount", "number amount_2", "toggle active", "trigger action", "vec2 point", "color colour"]
    );
    assert_eq!(player.whole.as_ref().unwrap().diagnostics(), []);

    user.clicks_at(user.place("Go to control ghost_opacity"), PointerButton::Secondary);
    user.clicks("Delete the control");
    assert_eq!(user.input("ghost", "opacity"), 0.5);
}

#[test]
fn a_new_name_reaches_conditions_speeds_takes_presets_and_twins_in_one_step() {
    let mut nodes = runner();
    nodes["machine"][1]["speeds"] = json!({ "run": "speed" });
    nodes["inner"] = json!(["groups/twin", {}]);
    let twin = json!({ "type": "control", "in": { "name": "speed", "min": -1, "max": 1 } });
    let sections = json!({
        "groups": { "twin": { "nodes": { "same": twin }, "outputs": { "value": "same" } } },
        "takes": { "demo": { "duration": 1, "events": [{ "at": 0.5, "set": { "speed": 1 }, "fire": ["jump"] }] } },
        "exports": { "gif": { "output": "a.gif", "take": "demo", "set": { "speed": 0.5 } } },
    });
    let mut user = User::opens(with(project(nodes, "moved"), &sections));
    let before = user.whole_project();
    user.sets("Control speed value", "1");
    user.clicks("Go to control speed");
    user.sets("Edit name", "a < b");
    user.waits_to_read("A condition cannot name");
    user.sets("Edit name", "pace");
    let mut after = user.whole_project();
    after.as_object_mut().unwrap().shift_remove("layout");
    assert_eq!(
        after,
        before
            .to_string()
            .replace("speeds", "RATES")
            .replace("speed", "pace")
            .replace("RATES", "speeds")
            .parse::<Json>()
            .unwrap()
    );
    assert_eq!(user.state(), "run");

    user.sets("Edit max", "2");
    assert_eq!(user.whole_project()["groups"]["twin"]["nodes"]["same"]["in"]["max"], 2);
    user.presses(Modifiers::COMMAND, Key::Z);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.whole_project(), before);
}

#[test]
fn a_live_wire_is_refused_by_a_setting_with_the_reason() {
    let nodes = json!({
        "count": ["control", { "name": "count", "value": 2 }],
        "box": ["rect", {}],
        "many": ["repeat", { "clip": "@box", "count": 3 }],
    });
    let mut user = User::edits(nodes, "many");
    user.wires("count output value", "many input count");
    assert_eq!(user.input("many", "count"), 3);
    let notice = &user.0.state().session.notice.as_ref().unwrap().text;
    assert!(notice.contains("`count`") && notice.contains("live"), "{notice}");
}

#[test]
fn a_card_says_when_its_node_cannot_be_live_in_a_games_player() {
    let nodes = json!({
        "dial": ["control", { "name": "dial" }],
        "box": ["rect", {}],
        "haze": ["blur", { "clip": "@box", "radius": "@dial" }],
        "faded": ["transform", { "clip": "@haze", "opacity": "@dial" }],
    });
    let user = User::edits(nodes, "faded");
    user.0.get_by_label_contains("“haze” cannot be live in a game's player");
    assert!(user.0.query_by_label_contains("“faded” cannot be live").is_none());
}
