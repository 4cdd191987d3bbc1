//! A seeded monkey at the whole editor. `MONKEY_ACTIONS` and `MONKEY_SEED` choose the run.

use egui_kittest::kittest::NodeT;
use flipwire_graph::{Document, ReadyMade, Registry};
use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

use super::*;
use crate::editor::{
    panels::commands::{Command, MENUS, machine::MachineCommand},
    project::background::BUG,
    shell::files::Dialog,
};

/// After this many it starts again on another example, so that graphs stay of a usual size.
const ACTIONS_PER_PROJECT: u64 = 400;
const EXAMPLES: [&str; 10] =
    ["butterfly", "hero", "coin", "book", "lantern", "shmup", "hit", "slingshot", "ranger", "flame"];
const TEXTS: [&str; 16] = [
    "0",
    "-1",
    "1",
    "0.5",
    "3",
    "40",
    "1e9",
    "1e-9",
    "nan",
    "1/3",
    "1/0",
    "",
    "red",
    "a.b",
    "日本 \"é\"",
    "M0 0 L9 9",
];
const PLAIN_KEYS: &str = "A B C D E F G H I K K L M N O P R T U V W F1 F2 F3 Delete Enter Escape Escape Space Home Left Right Up \
                          Down Tab Comma Period PageUp PageDown";
const COMMAND_KEYS: &str = "A D G K S Z Z Y P 1 1 2 3 4 5 6 7 8 9 Space Up Down";
/// Most of their commands have no key, or need a selection that chance seldom makes first.
const KEYING_MENUS: [&str; 4] = ["Scene", "Clip", "Keys", "Live"];
/// Parts of the labels of widgets that are small or few, among the hundreds that show.
const RARE_WIDGETS: [&str; 24] = [
    "Key ",
    "Key ",
    "Layer ",
    "Layer ",
    " › ",
    "Playhead",
    "Part ",
    "Slide ",
    "End of ",
    "Canvas view",
    "Animate ",
    "Pick ",
    "Ramp of",
    "Curve of",
    "Loop ",
    "Length of",
    "Fit canvas",
    "Control ",
    "Go to control ",
    "Let the game set ",
    "Play take ",
    " take",
    "Event ",
    "Keyed ",
];

/// Parts of the labels of widgets of a state machine, each of which leads to the next.
const MACHINE_CLICKS: [&[&str]; 9] = [
    &["Add state", "A copy of"],
    &["Add state", "An empty state"],
    &["State ", " state"],
    &["State ", "Speed control", "New number"],
    &["Transition ", "Add a condition", "New "],
    &["Transition ", " condition", "Use "],
    &["Transition ", "Try it "],
    &["Pose "],
    &["whole machine"],
];

const RIG_MENUS: [&str; 3] = ["Rig", "Keys", "Clip"];
const RIG_WIDGETS: [&str; 16] = [
    "Bone ",
    "Bone ",
    "Part ",
    "Tip of ",
    "Reach with ",
    "Move ",
    "Pin ",
    " bone ",
    "Follow ",
    "Canvas view",
    "Canvas view",
    "Canvas view",
    "Key ",
    "Playhead",
    "Add a ",
    "Edit ",
];

const COLOR_WIDGETS: [&str; 10] = [
    "Stop ",
    "Stop ",
    "Ramp of",
    "Colour ",
    "colour ",
    "Presets of",
    "Reverse ",
    "Take the ",
    "Node ",
    "Node ",
];

struct Monkey {
    user: User,
    /// The widgets and the menus that it seeks out.
    widgets: &'static [&'static str],
    menus: &'static [&'static str],
    dice: SmallRng,
    clipboard: String,
}

impl Monkey {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        *options.choose(&mut self.dice).unwrap()
    }

    /// Mostly on a widget, as anywhere else there is little to find: one whose label has `wanted`, if there is one.
    fn place(&mut self, wanted: &str) -> Pos2 {
        let screen = self.user.0.ctx.content_rect();
        let areas_of = |wanted: &str| -> Vec<_> {
            let is_wanted = |label: String| label.contains(wanted) && !label.starts_with("Quit");
            let widgets = self.user.0.query_all_by(|node| node.raw_bounds().is_some());
            widgets
                .filter(|widget| widget.accesskit_node().label().is_some_and(is_wanted))
                .map(|widget| widget.rect().intersect(screen))
                .filter(|area| area.is_positive())
                .collect()
        };
        let areas = Some(areas_of(wanted)).filter(|areas| !areas.is_empty()).unwrap_or_else(|| areas_of(""));
        let area = areas.choose(&mut self.dice).copied().unwrap_or(screen);
        // Pins lie beside their rows.
        let across =
            if self.dice.random_ratio(1, 5) { self.pick(&[-0.11, 1.11]) } else { self.dice.random() };
        area.lerp_inside(vec2(across, self.dice.random()))
    }

    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.user.0.event(event));
        self.user.0.step();
    }

    fn press(&mut self, modifiers: Modifiers, keys: &str) {
        let key = Key::from_name(self.pick(&keys.split(' ').collect::<Vec<_>>())).unwrap();
        self.user.0.input_mut().events.extend([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
        self.send([]);
    }

    /// Where an arrow starts and where it ends, if a state diagram shows.
    fn two_boxes(&mut self) -> Option<[Pos2; 2]> {
        self.user.0.query_by_label("State diagram")?;
        Some([self.place("Arrow from "), self.place("State ")])
    }

    /// Makes a machine or opens it, and then clicks something that belongs to it.
    fn work_on_machine(&mut self) {
        if self.user.0.query_by_label("State diagram").is_none() {
            self.user.0.state_mut().pending.request(Command::Machine(MachineCommand::Make));
            self.send([]);
        }
        for wanted in self.pick(&MACHINE_CLICKS) {
            let pos = self.place(wanted);
            let button = PointerButton::Primary;
            let click = [true, false].map(|pressed| Event::PointerButton {
                pos,
                button,
                pressed,
                modifiers: Modifiers::NONE,
            });
            self.send([Event::PointerMoved(pos)].into_iter().chain(click));
            self.user.0.run_steps(2);
        }
    }

    fn act(&mut self) {
        let wanted = if self.dice.random_ratio(2, 5) { self.pick(self.widgets) } else { "" };
        let at = self.place(wanted);
        let to = self.place(wanted);
        let text = self.pick(&TEXTS);
        let modifiers = self.pick(
            &[
                [Modifiers::NONE; 5].as_slice(),
                &[Modifiers::SHIFT, Modifiers::SHIFT, Modifiers::ALT, Modifiers::COMMAND],
            ]
            .concat(),
        );
        self.user.0.event(Event::ModifiersChanged(modifiers));
        let button = self.pick(
            &[[PointerButton::Primary; 6].as_slice(), &[PointerButton::Secondary, PointerButton::Middle]]
                .concat(),
        );
        let change = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        // Typing in a dialog could lead a file out of the test's folder.
        let in_dialog = self.user.0.state().dialog.is_some();
        match self.dice.random_range(0..if in_dialog { 7 } else { 27 }) {
            0..5 => self.send([Event::PointerMoved(at), change(at, true), change(at, false)]),
            5..7 if in_dialog => self.press(Modifiers::NONE, "Escape"),
            5..10 => {
                let way = [0.1, 0.5, 1.0].map(|share| Event::PointerMoved(at.lerp(to, share)));
                self.send(
                    [Event::PointerMoved(at), change(at, true)]
                        .into_iter()
                        .chain(way)
                        .chain([change(to, false)]),
                );
            }
            10..13 => self.press(if modifiers.command { Modifiers::NONE } else { modifiers }, PLAIN_KEYS),
            13..15 => self.press(
                Modifiers::COMMAND | if modifiers.shift { modifiers } else { Modifiers::NONE },
                COMMAND_KEYS,
            ),
            15..17 => {
                self.send([Event::Text(text.to_owned())]);
                self.press(Modifiers::NONE, "Enter");
            }
            25 if let Some([from, to]) = self.two_boxes() => {
                let way = [0.5, 1.0]
                    .map(|share| Event::PointerMoved(from.lerp(to, share) + vec2(0.0, 80.0 * (1.0 - share))));
                self.send(
                    [Event::PointerMoved(from), change(from, true)]
                        .into_iter()
                        .chain(way)
                        .chain([change(to, false)]),
                );
            }
            25..27 => self.work_on_machine(),
            17 => {
                let nodes = Registry::built_in().iter().map(|spec| spec.id.as_str());
                let kind =
                    self.pick(&nodes.chain(ReadyMade::all().map(|group| group.name())).collect::<Vec<_>>());
                self.user.0.state_mut().pending.request(Command::AddNode);
                self.send([Event::PointerMoved(at), Event::PointerMoved(at), Event::Text(kind.to_owned())]);
                self.press(Modifiers::NONE, "Enter");
            }
            18 => {
                let factor = self.pick(&[0.3, 0.8, 1.25, 3.0]);
                self.send([Event::PointerMoved(at), Event::Zoom(factor)]);
            }
            19 => {
                let clicks = [true, false, true, false].map(|pressed| change(at, pressed));
                self.send([Event::PointerMoved(at)].into_iter().chain(clicks));
            }
            20..23 => {
                let menus = MENUS.iter().filter(|(title, _)| self.menus.contains(title));
                let editor = self.user.0.state_mut();
                let commands = menus.flat_map(|(_, entries)| *entries).map(|(command, ..)| command);
                let enabled: Vec<_> =
                    commands.filter(|command| command.is_enabled(&editor.session)).collect();
                editor.pending.request(enabled.choose(&mut self.dice).copied().cloned());
                self.send([]);
            }
            _ => {
                let events = [Event::Copy, Event::Cut, Event::Paste(self.clipboard.clone())];
                let event = events.choose(&mut self.dice).cloned();
                self.send(event);
                self.send([]);
            }
        }
        if let Some(OutputCommand::CopyText(text)) = self.user.0.output().platform_output.commands.first() {
            self.clipboard.clone_from(text);
        }
    }

    /// Every project gets a file in `folder` at once, so that nothing is ever written anywhere else.
    fn check(&mut self, folder: &Path) {
        let editor = self.user.0.state_mut();
        let clip_error = editor.player.clip_error.as_ref().map(ToString::to_string);
        let said = [clip_error.as_deref(), editor.session.notice.as_ref().map(|notice| notice.text.as_str())];
        assert!(!said.into_iter().flatten().any(|text| text.contains(BUG)), "{said:?}");
        assert!(editor.device.failure().is_none(), "{:?}", editor.device.failure());
        let mut quads = editor.player.sampled.iter().flat_map(|sampled| sampled.list.quads());
        assert!(quads.all(|quad| quad.corners.iter().all(|corner| !corner.is_nan())));
        if editor.session.project().path().is_none() {
            editor.dialog.take_if(|dialog| !matches!(dialog, Dialog::Unsaved { .. }));
            editor.session.save_as(&folder.join("new.flipwire")).unwrap();
            editor.player.follow_move(editor.session.project());
        }
        editor.may_close = false;
    }

    fn play(mut self, folder: &Path) {
        let mut slowest = (Duration::ZERO, 0);
        for action in 0..ACTIONS_PER_PROJECT {
            let start = Instant::now();
            self.act();
            slowest = slowest.max((start.elapsed(), action));
            self.check(folder);
        }
        println!("its slowest action, number {}, took {:.2?}", slowest.1, slowest.0);
        self.user.waits_for(|editor| editor.player.is_current(&editor.session));
        self.check(folder);
        let document = &self.user.0.state().session.project().document;
        assert_eq!(document.to_string().parse::<Document>().unwrap(), **document);
    }
}

/// One for each project.
fn seeds() -> impl Iterator<Item = u64> {
    let setting =
        |name: &str, default: u64| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = setting("MONKEY_SEED", 0);
    let actions = setting("MONKEY_ACTIONS", 2 * ACTIONS_PER_PROJECT);
    (first..first + actions.div_ceil(ACTIONS_PER_PROJECT)).inspect(|seed| println!("seed {seed}"))
}

fn opens_in(folder: &Path, project: Project) -> User {
    let project = project.saved_as(&folder.join("p.flipwire")).unwrap();
    User::at_size(project, Arc::new(tempfile::tempdir().unwrap()), [1280.0, 720.0])
}

#[test]
fn random_actions_never_panic_hang_or_spoil_the_document() {
    for seed in seeds() {
        let folder = tempfile::tempdir().unwrap();
        let user =
            opens_in(folder.path(), Project::example(EXAMPLES[seed as usize % EXAMPLES.len()]).unwrap());
        let dice = SmallRng::seed_from_u64(seed);
        Monkey { user, widgets: &RARE_WIDGETS, menus: &KEYING_MENUS, dice, clipboard: String::new() }
            .play(folder.path());
    }
}

#[test]
fn nor_do_random_actions_on_a_character() {
    for seed in seeds() {
        let folder = tempfile::tempdir().unwrap();
        let user = match seed % 2 {
            0 => User::rigs_a_figure(folder.path()),
            _ => opens_in(folder.path(), character_keys::walker()),
        };
        let dice = SmallRng::seed_from_u64(seed);
        Monkey { user, widgets: &RIG_WIDGETS, menus: &RIG_MENUS, dice, clipboard: String::new() }
            .play(folder.path());
    }
}

#[test]
fn nor_do_random_actions_on_ramps_and_palettes() {
    let nodes = json!({
        "sky": ["gradient", { "colors": ["navy", "red", "gold"], "stops": [0, 0.4, 1], "size": 32 }],
        "swap": ["recolor", { "clip": "@sky", "from": ["navy", "gold"] }],
        "bands": ["gradient_map", { "clip": "@swap", "hard": true }],
        "dots": ["dither", { "clip": "@bands", "colors": ["black", "white"] }],
    });
    for seed in seeds() {
        let folder = tempfile::tempdir().unwrap();
        let mut user = opens_in(folder.path(), project(nodes.clone(), "dots"));
        user.0.state_mut().session.select([["sky", "swap", "bands", "dots"][seed as usize % 4].to_owned()]);
        let dice = SmallRng::seed_from_u64(seed);
        Monkey { user, widgets: &COLOR_WIDGETS, menus: &[], dice, clipboard: String::new() }
            .play(folder.path());
    }
}
