//! State machines: making one, its diagram, and its pages in the inspector.

use super::*;

impl User {
    /// The middle of a state's box, whatever its label goes on to say.
    #[track_caller]
    fn state_box(&self, state: &str) -> Pos2 {
        self.named(&format!("State {state}"))
    }

    #[track_caller]
    pub(super) fn named(&self, name: &str) -> Pos2 {
        let is_it = |label: String| label == name || label.starts_with(&format!("{name} ("));
        self.0.get_by(|node| node.label().is_some_and(is_it)).rect().center()
    }

    #[track_caller]
    fn picks(&mut self, name: &str) {
        self.clicks_at(self.named(name), PointerButton::Primary);
    }

    #[track_caller]
    pub(super) fn draws_arrow(&mut self, from: &str, to: &str) {
        self.drags(self.place(&format!("Arrow from {from}")), self.state_box(to));
    }

    pub(super) fn double_clicks_at(&mut self, pos: Pos2) {
        self.0.run_steps(20);
        self.0.event(Event::PointerMoved(pos));
        for pressed in [true, false, true, false] {
            let button = PointerButton::Primary;
            self.0.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
        }
        self.0.run_steps(4);
        self.settles();
    }

    fn clip_names(&self) -> Vec<String> {
        self.0.state().session.document().outputs().map(|(name, _)| name.to_owned()).collect()
    }

    fn playing(&self) -> &str {
        self.0.state().player.output.as_deref().unwrap()
    }

    pub(super) fn diagnostics(&self) -> Vec<String> {
        let compiled = self.0.state().player.whole.as_ref().unwrap();
        compiled.diagnostics().iter().map(|found| found.message.clone()).collect()
    }

    fn transition(&self, index: usize) -> Json {
        self.input("machine", "transitions")[index].clone()
    }
}

/// A machine of three states, with these transitions.
fn hero(transitions: Json) -> Project {
    let ports = json!({
        "clips": ["@box", "@disc", "@hop"],
        "names": ["idle", "run", "jump"],
        "transitions": transitions,
        "speeds": { "run": "speed" },
    });
    let nodes = json!({
        "box": ["rect", { "size": [20, 20] }],
        "disc": ["ellipse", { "size": [40, 40] }],
        "rise": ["tween", { "from": [0, 0], "to": [0, -30], "duration": 0.5 }],
        "hop": ["transform", { "clip": "@box", "position": "@rise" }],
        "speed": ["control", { "name": "speed" }],
        "leap": ["control", { "name": "leap", "type": "trigger" }],
        "machine": ["states", ports],
    });
    project(nodes, "machine")
}

fn usual_transitions() -> Json {
    json!([
        { "from": "idle", "to": "run", "when": "speed > 0.1" },
        { "from": "*", "to": "jump", "when": "leap" },
        { "from": "jump", "to": "idle", "at_end": true },
    ])
}

fn at_the_diagram(project: Project) -> User {
    let mut user = User::in_a_small_window(project);
    user.clicks("States tab");
    user
}

#[test]
fn a_button_is_built_from_an_empty_project() {
    let mut user = User::in_a_small_window(Project::blank());
    user.runs("Add rect");
    user.runs("Make a state machine");
    for (state, port, value) in
        [("hover", "scale", "1.5"), ("pressed", "scale", "0.5"), ("disabled", "opacity", "0.4")]
    {
        user.clicks("Add state");
        user.clicks("A copy of idle");
        user.enters(state);
        user.double_clicks_at(user.state_box(state));
        assert_eq!(user.playing(), state);
        user.fills(&format!("Edit {port}"), value);
        user.taps(Key::Enter);
    }
    user.clicks("Play the whole machine");
    user.waits_to_read("State hover (it can never be reached");
    for (from, to) in [
        ("idle", "hover"),
        ("hover", "idle"),
        ("hover", "pressed"),
        ("pressed", "hover"),
        ("any", "disabled"),
        ("disabled", "idle"),
    ] {
        user.draws_arrow(from, to);
        user.waits_to_read("State idle (current)");
    }
    assert_eq!(user.clip_names(), ["main", "idle", "hover", "pressed", "disabled"]);
    assert_eq!(user.input("machine", "clips")[1], wire("hover_pose"));
    assert_eq!(user.diagnostics(), [""; 0]);
    assert_eq!([user.input("hover", "preview"), user.input("pressed", "preview")], ["hover", "press"]);

    user.clicks("Interact");
    user.points_at(user.place("Canvas view"));
    user.waits_to_read("State hover (current)");

    let compiled = user.0.state().player.whole.clone().unwrap();
    let mut button = compiled.instance(None).unwrap();
    let mut after = |control: &str, is_on: bool| {
        button.set(control, is_on).unwrap();
        button.advance(1.0).unwrap();
        let mut list = DrawList::default();
        list.fill(&button.picture().unwrap()).unwrap();
        (button.state("machine").unwrap().unwrap().to_owned(), list.quads()[0].bounds().width())
    };
    let (_, width) = after("hover", false);
    for (control, is_on, state, scale) in [
        ("hover", true, "hover", 1.5),
        ("pressed", true, "pressed", 0.5),
        ("pressed", false, "hover", 1.5),
        ("disabled", true, "disabled", 1.0),
        ("hover", false, "disabled", 1.0),
        ("disabled", false, "idle", 1.0),
    ] {
        let (now, now_wide) = after(control, is_on);
        assert!(
            now == state && (now_wide - width * scale).abs() < 0.01,
            "{control} {is_on}: {now}, {now_wide}"
        );
    }
}

#[test]
fn a_loop_that_a_trigger_leads_to_is_left_at_its_end_and_the_background_adds_states() {
    let mut project = hero(json!([{ "from": "*", "to": "jump", "when": "leap" }]));
    let document = Arc::make_mut(&mut project.document);
    document.set_entry("nodes", "hops", Some(json!({ "type": "loop", "in": { "clip": wire("hop") } })));
    document.set_input("machine", "clips", Some(json!(["box", "disc", "hops"].map(wire)))).unwrap();
    let mut user = at_the_diagram(project);
    user.draws_arrow("jump", "idle");
    assert_eq!((&user.transition(1)["at_end"], &user.transition(1)["when"]), (&json!(true), &Json::Null));

    let corner = user.0.get_by_label("State diagram").rect().right_top() + vec2(-6.0, 6.0);
    user.clicks_at(corner, PointerButton::Secondary);
    user.clicks("An empty state");
    assert_eq!(user.input("machine", "names").as_array().unwrap().len(), 4);
}

#[test]
fn a_transition_is_edited_from_lists() {
    let mut user = at_the_diagram(hero(usual_transitions()));
    user.draws_arrow("run", "idle");
    assert_eq!(user.transition(3), json!({ "from": "run", "to": "idle", "when": "speed <= 0.1" }));
    user.taps(Key::Home);
    user.clicks("Test of condition 1");
    assert!(user.0.query_by_label("is on").is_none());
    user.clicks("<");
    user.drags_by("Edit Number of condition 1", vec2(30.0, 0.0));
    let when: flipwire_graph::Condition = user.transition(3)["when"].as_str().unwrap().parse().unwrap();
    assert!(when.terms[0].comparison == flipwire_graph::Comparison::Below && when.terms[0].number > 0.1);
    user.clicks("Add a condition");
    user.clicks("New toggle: pointer over it");
    user.clicks("Test of condition 2");
    user.clicks("is off");
    user.clicks("Remove condition 1");
    user.clicks("At the end of the clip");
    user.clicks("Edit restart");
    user.fills("Edit fade", "0.25");
    user.taps(Key::Enter);
    user.clicks("Choose curve");
    user.clicks("sine_out");
    user.clicks("Try it earlier");
    let edited = json!({
        "from": "run", "to": "idle", "when": "not hover", "at_end": true, "restart": true, "fade": 0.25, "curve": "sine_out",
    });
    assert_eq!((user.transition(1), user.input("hover", "preview")), (edited, json!("hover")));
    user.clicks("At the end of the clip");
    assert!(user.transition(1)["restart"].is_null() && user.diagnostics().is_empty());

    // A loop gets a trigger of its own, which goes when another is chosen.
    let jump = user.state_box("jump");
    let knob = user.place("Arrow from jump");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let way = [knob + vec2(0.0, 15.0), knob + vec2(0.0, 40.0), jump].map(Event::PointerMoved);
    for event in
        [Event::PointerMoved(knob), button(knob, true)].into_iter().chain(way).chain([button(jump, false)])
    {
        user.0.event(event);
        user.0.run_steps(2);
    }
    user.settles();
    assert_eq!(user.transition(4), json!({ "from": "jump", "to": "jump", "when": "jump", "restart": true }));
    user.clicks("Control of condition 1");
    user.clicks("Use leap");
    assert!(user.transition(4)["when"] == "leap" && !user.ids().contains(&"jump".to_owned()));
    user.taps(Key::Delete);
    assert!(user.transition(4).is_null() && user.ids().contains(&"machine".to_owned()));
}

#[test]
fn states_are_moved_renamed_and_deleted_in_the_diagram() {
    let mut user = User::opens(hero(usual_transitions()));
    user.taps(Key::Home);
    user.double_clicks_at(user.place("Node machine"));
    let before = user.text();
    let [idle, run] = ["idle", "run"].map(|state| user.state_box(state));
    user.drags(run, run + vec2(30.0, -40.0));
    assert!(user.state_box("run").distance(run + vec2(30.0, -40.0)) < 2.0 && user.state_box("idle") == idle);
    user.presses(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.text(), before);

    user.picks("State run");
    user.clicks("Set as start");
    user.taps(Key::F2);
    user.enters("idle");
    user.waits_to_read("is empty or taken");
    user.taps(Key::F2);
    user.enters("dash");
    assert_eq!([user.input("machine", "start"), user.transition(0)["to"].clone()], ["dash", "dash"]);
    assert_eq!(user.input("machine", "speeds"), json!({ "dash": "speed" }));
    user.taps(Key::Delete);
    assert_eq!(user.input("machine", "names"), json!(["idle", "jump"]));
    assert!(user.transition(2).is_null() && user.diagnostics().is_empty());

    user.clicks("Add state");
    user.0.get_by_label_contains("From a node").click();
    user.0.run_steps(4);
    user.clicks("disc");
    user.taps(Key::Enter);
    user.clicks("Speed control");
    assert!(user.0.query_by_label("Use leap").is_none());
    user.clicks("Use speed");
    assert_eq!(user.input("machine", "speeds"), json!({ "disc": "speed" }));
    // A box that is let go on another makes an arrow.
    user.drags(user.state_box("idle"), user.state_box("disc"));
    assert_eq!([&user.transition(2)["to"], &user.transition(2)["when"]], ["disc", "disc"]);
}

#[test]
fn a_state_is_posed_and_looped_apart_from_one_that_shares_its_art() {
    let mut user = User::in_a_small_window(hero(usual_transitions()));
    user.clicks("Scene tab");
    user.clicks("Pose jump");
    assert_eq!(
        (user.playing(), user.clip_names()),
        ("jump", ["main", "idle", "run", "jump"].map(String::from).into())
    );
    user.clicks("Loop jump");
    assert_eq!(user.input("machine", "clips")[2], wire("jump_loop"));
    user.clicks("Loop jump");
    assert_eq!(user.input("machine", "clips")[2], wire("hop"));

    user.clicks("Pose idle");
    let middle = user.place("Canvas view");
    user.drags(middle, middle + vec2(40.0, 0.0));
    let moved = user.sees();
    assert!(moved[0][0] > -5.0, "{moved:?}");
    user.clicks("Back to the whole machine");
    assert_eq!((user.playing(), user.sees()), ("main", moved));
    assert_eq!((user.input("hop", "clip"), user.diagnostics()), (wire("box"), Vec::new()));
}

#[test]
fn the_current_state_and_the_transition_taken_light_up() {
    let transitions = json!([{ "from": "jump", "to": "run", "at_end": true }]);
    let mut project = hero(transitions);
    Arc::make_mut(&mut project.document).set_input("machine", "start", Some("jump".into())).unwrap();
    let mut user = at_the_diagram(project);
    user.waits_to_read("State jump (current)");
    user.0.state_mut().player.seek(0.6);
    user.waits_to_read("State run (current)");
    user.waits_to_read("Transition jump to run (taken)");
    user.0.state_mut().player.seek(2.0);
    user.settles();
    assert!(user.0.query_by_label("Transition jump to run").is_some());
}

#[test]
fn a_broken_machine_shows_each_fault_at_its_arrow_and_can_be_mended_there() {
    let mut user = at_the_diagram(hero(json!([
        { "from": "idle", "to": "run", "when": "leap > 1" },
        { "from": "run", "to": "idle", "when": "speed >> 3", "note": "mine" },
        { "from": "run", "to": "jmup", "when": "leap" },
    ])));
    user.waits_to_read("Transition idle to run (in `leap > 1`, a trigger can only stand by itself");
    user.waits_to_read("Transition run to idle (`speed >> 3` is not a condition");
    user.picks("Transition run to idle");
    user.clicks("At the end of the clip");
    assert_eq!([&user.transition(1)["when"], &user.transition(1)["note"]], ["speed >> 3", "mine"]);
    user.clicks("Remove the condition");
    user.picks("Transition run to jmup");
    user.clicks("Leads to");
    user.0.get_all_by_label("jump").last().unwrap().click();
    user.0.run_steps(4);
    user.picks("Transition idle to run");
    user.clicks("Test of condition 1");
    user.clicks("fires");
    assert_eq!(user.diagnostics(), [""; 0]);
}

#[test]
fn wires_keep_a_machine_and_a_blend_space_in_step() {
    let mut user = User::opens(hero(usual_transitions()));
    user.wires("machine input clips 1", "machine input clips 3");
    assert_eq!(user.input("machine", "names"), json!(["jump", "run", "idle"]));
    assert_eq!(user.input("machine", "start"), "idle");
    user.wires("disc output picture", "machine input +");
    assert_eq!(user.input("machine", "names"), json!(["jump", "run", "idle", "disc"]));
    user.selects(&["machine"]);
    user.selects(&["disc"]);
    user.taps(Key::Delete);
    assert_eq!(user.input("machine", "names"), json!(["jump", "idle"]));
    assert!(user.input("machine", "speeds").is_null() && user.diagnostics().is_empty());

    let blend = json!({ "clips": ["@a", "@b"], "at": [0, 10] });
    let mut user = User::edits(
        json!({ "a": ["rect", {}], "b": ["star", {}], "c": ["ellipse", {}], "mix": ["blend_space", blend] }),
        "mix",
    );
    user.wires("c output picture", "mix input +");
    assert_eq!(user.input("mix", "at"), json!([0, 10, 20]));
    user.selects(&["mix"]);
    user.clicks("Remove b");
    user.fills("Edit Amount of c", "5");
    user.taps(Key::Enter);
    assert_eq!(user.input("mix", "at"), json!([0, 5]));
}

#[test]
fn a_machine_is_made_of_layers_of_clips_of_tags_or_of_nothing() {
    let layers = json!({ "clips": ["@sky", "@sit", "@stand"] });
    let mut user = User::edits(
        json!({ "sky": ["rect", {}], "sit": ["star", {}], "stand": ["ellipse", {}], "scene": ["stack", layers] }),
        "scene",
    );
    user.selects(&["sit", "stand"]);
    user.runs("Make a state machine");
    assert_eq!(user.input("scene", "clips"), json!([wire("sky"), wire("machine")]));
    user.waits_to_read("State sit (current)");

    let shape = |kind| json!({ "type": kind });
    let mut user = User::with_nodes(
        json!({ "a": shape("rect"), "b": shape("star"), "c": shape("ellipse") }),
        json!({ "walk": "a", "swim": "b", "fly": "c" }),
    );
    user.0.get_by_label("Play clip fly").click_modifiers(Modifiers::COMMAND);
    user.clicks_at(user.place("Play clip fly"), PointerButton::Secondary);
    user.0.get_by_label_contains("Make a state machine").click();
    user.0.run_steps(4);
    assert_eq!((user.input("machine", "names"), user.playing()), (json!(["walk", "fly"]), "main"));

    let mut user = User::with_nodes(
        json!({ "a": shape("rect"), "b": shape("star") }),
        json!({ "main": "a", "idle": "b" }),
    );
    user.0.get_by_label("Play clip idle").click_modifiers(Modifiers::COMMAND);
    user.clicks_at(user.place("Play clip idle"), PointerButton::Secondary);
    user.0.get_by_label_contains("Make a state machine").click();
    user.waits_to_read("State idle (current)");
    assert_eq!(user.input("machine", "names"), json!(["old_main", "idle"]));

    let folder = tempfile::tempdir().unwrap();
    let cat = files::cat(folder.path());
    let mut user = User::opens(Project::blank());
    user.drops(&[&cat]);
    user.runs("Make a state machine");
    assert_eq!(user.input("machine", "clips"), json!([wire("sit_loop"), wire("run")]));
    assert_eq!(user.clip_names(), ["sit", "run", "main"]);

    let nodes = json!({ "cat": ["frames", { "source": cat }], "moved": ["transform", { "clip": "@cat" }] });
    let mut user = User::edits(nodes, "moved");
    user.selects(&["cat"]);
    user.clicks("Make a state machine of its tags");
    assert_eq!(
        (user.input("moved", "clip"), user.input("run", "repeats")),
        (wire("machine"), json!("as_tagged"))
    );
    assert_eq!(user.input("machine", "clips"), json!([wire("sit_loop"), wire("run")]));

    let mut user = User::opens(Project::blank());
    user.runs("Make a state machine");
    user.runs("Add star");
    user.clicks("Play the whole machine");
    assert_eq!((user.playing(), user.sees().len()), ("main", 1));
}
