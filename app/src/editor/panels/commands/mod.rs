//! Everything that a menu, a key or the palette can ask for, declared once.

pub(crate) mod clips;
pub(crate) mod keys;
pub(crate) mod live;
pub(crate) mod machine;
pub(crate) mod pose;
pub(crate) mod rig;
pub(crate) mod scene;

use std::path::PathBuf;

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, Ui};

use self::{
    clips::ClipCommand, keys::KeyCommand, live::LiveCommand, machine::MachineCommand, rig::RigCommand,
    scene::SceneCommand,
};
use super::Tab;
use crate::editor::project::session::Session;

#[derive(Clone, PartialEq)]
pub(crate) enum Command {
    New,
    Open,
    OpenFile(PathBuf),
    OpenExample(&'static str),
    Import,
    Save,
    SaveAs,
    Export,
    ExportAgain,
    ExportAll,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    /// `None` asks the system for the clipboard's text.
    Paste(Option<String>),
    Duplicate,
    Delete,
    SelectAll,
    Deselect,
    AddNode,
    NewScript,
    /// Gives the selected node a copy of its script that can be edited.
    CopyScript,
    Rename,
    Bypass,
    Solo,
    Comment,
    Arrange,
    Group,
    Ungroup,
    StepIn,
    StepOut,
    ShareGroup,
    /// Asks for the missing file that a port of the selected node names.
    Relink(String),
    Fit,
    FitSelection,
    /// Brings the selection into the node view's sight.
    Reveal,
    GoTo(String),
    Clip(ClipCommand),
    Keys(KeyCommand),
    Live(LiveCommand),
    Machine(MachineCommand),
    Rig(RigCommand),
    Scene(SceneCommand),
    /// Sizes the canvas to hold all that the clip draws.
    FitCanvas,
    OnionSkin,
    Show(Tab),
    Maximize,
    ResetPanels,
    Palette,
    StartScreen,
    PlayOrPause,
    Step(isize),
    Rewind,
}

/// Where panels and menus leave a command for the shell. It waits a frame, so that a field being typed in can hand
/// over its text first.
#[derive(Default)]
pub(crate) struct PendingCommand(Option<Command>);

impl PendingCommand {
    /// `None` leaves any other waiting.
    pub(crate) fn request(&mut self, command: impl Into<Option<Command>>) {
        self.0 = command.into().or(self.0.take());
    }

    pub(crate) fn is_waiting(&self) -> bool {
        self.0.is_some()
    }

    pub(crate) fn take(&mut self) -> Option<Command> {
        self.0.take()
    }
}

const CTRL: Modifiers = Modifiers::COMMAND;
/// On macOS, Cmd+Space is the system's.
const REAL_CTRL: Modifiers = if cfg!(target_os = "macos") { Modifiers::CTRL } else { CTRL };
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);
const PLAIN: Modifiers = Modifiers::NONE;

/// One whose label starts with `-` begins a new part of its menu.
pub(crate) type Entry = (Command, &'static str, Option<(Modifiers, Key)>);

pub(crate) const MENUS: [(&str, &[Entry]); 10] = [
    (
        "File",
        &[
            (Command::New, "New", Some((CTRL, Key::N))),
            (Command::Open, "Open…", Some((CTRL, Key::O))),
            (Command::StartScreen, "Examples and recent…", Some((CTRL_SHIFT, Key::O))),
            (Command::Import, "Import…", Some((CTRL, Key::I))),
            (Command::Save, "-Save", Some((CTRL, Key::S))),
            (Command::SaveAs, "Save as…", Some((CTRL_SHIFT, Key::S))),
            (Command::Export, "-Export…", Some((CTRL, Key::E))),
            (Command::ExportAgain, "Export again", Some((PLAIN, Key::F5))),
            (Command::ExportAll, "Export all presets", Some((SHIFT, Key::F5))),
            (Command::Quit, "-Quit", Some((CTRL, Key::Q))),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", Some((CTRL, Key::Z))),
            (Command::Redo, "Redo", Some((CTRL_SHIFT, Key::Z))),
            (Command::Cut, "-Cut", Some((CTRL, Key::X))),
            (Command::Copy, "Copy", Some((CTRL, Key::C))),
            (Command::Paste(None), "Paste", Some((CTRL, Key::V))),
            (Command::Duplicate, "Duplicate", Some((CTRL, Key::D))),
            (Command::Delete, "Delete", Some((PLAIN, Key::Delete))),
            (Command::SelectAll, "-Select all", Some((CTRL, Key::A))),
            (Command::Deselect, "Select nothing", Some((PLAIN, Key::Escape))),
            (Command::Palette, "-Search commands…", Some((CTRL, Key::P))),
        ],
    ),
    (
        "Node",
        &[
            (Command::AddNode, "Add node…", Some((PLAIN, Key::A))),
            (Command::NewScript, "New script node", Some((CTRL_SHIFT, Key::N))),
            (Command::Comment, "Add comment frame", Some((PLAIN, Key::C))),
            (Command::Rename, "-Rename", Some((PLAIN, Key::F2))),
            (Command::Bypass, "Bypass", Some((PLAIN, Key::M))),
            (Command::Solo, "Preview alone", Some((PLAIN, Key::V))),
            (Command::Group, "-Group", Some((CTRL, Key::G))),
            (Command::Ungroup, "Ungroup", Some((CTRL_SHIFT, Key::G))),
            (Command::StepIn, "Step into group or machine", Some((PLAIN, Key::Enter))),
            (Command::StepOut, "Step out of group", Some((SHIFT, Key::Enter))),
            (Command::ShareGroup, "Save group as a file…", None),
            (Command::Arrange, "-Arrange all nodes", Some((PLAIN, Key::L))),
        ],
    ),
    ("Scene", scene::MENU),
    ("Rig", rig::MENU),
    ("Clip", clips::MENU),
    ("Keys", keys::MENU),
    ("Live", live::MENU),
    (
        "View",
        &[
            (Command::Fit, "Zoom to fit", Some((PLAIN, Key::F))),
            (Command::FitSelection, "Zoom to the selection", Some((SHIFT, Key::F))),
            (Command::FitCanvas, "Fit the canvas to the clip", None),
            (Command::OnionSkin, "Toggle onion skin", Some((PLAIN, Key::O))),
            (Command::PlayOrPause, "-Play or pause", Some((PLAIN, Key::Space))),
            (Command::Step(-1), "Previous frame", Some((PLAIN, Key::ArrowLeft))),
            (Command::Step(1), "Next frame", Some((PLAIN, Key::ArrowRight))),
            (Command::Rewind, "First frame", Some((PLAIN, Key::Home))),
        ],
    ),
    (
        "Panels",
        &[
            (Command::Show(Tab::Timeline), "Show the timeline", Some((CTRL, Key::Num1))),
            (Command::Show(Tab::Curves), "Show curves", Some((CTRL, Key::Num2))),
            (Command::Show(Tab::Problems), "Show problems", Some((CTRL, Key::Num3))),
            (Command::Show(Tab::Scene), "Show the scene", Some((CTRL, Key::Num4))),
            (Command::Show(Tab::Clips), "Show clips", Some((CTRL, Key::Num5))),
            (Command::Show(Tab::Controls), "Show controls", Some((CTRL, Key::Num6))),
            (Command::Show(Tab::Takes), "Show takes", Some((CTRL, Key::Num7))),
            (Command::Show(Tab::States), "Show the state diagram", Some((CTRL, Key::Num8))),
            (Command::Show(Tab::Rig), "Show the rig", Some((CTRL, Key::Num9))),
            (Command::Show(Tab::Help), "Show help", Some((PLAIN, Key::F1))),
            (Command::Maximize, "-Enlarge or restore a panel", Some((REAL_CTRL, Key::Space))),
            (Command::ResetPanels, "Reset the panels", None),
        ],
    ),
];

pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    const ALL: &[(&str, &[Entry])] = &MENUS;
    ALL.iter().flat_map(|(_, entries)| *entries)
}

impl Command {
    pub(crate) fn is_enabled(&self, session: &Session) -> bool {
        let is_group = || {
            session
                .selected()
                .is_some_and(|id| session.document().node(id).is_some_and(|node| node.group().is_some()))
        };
        match self {
            Self::Clip(command) => command.is_enabled(session),
            Self::Keys(command) => command.is_enabled(session),
            Self::Rig(command) => command.is_enabled(session),
            _ if rig::for_rig(self, session).is_some() => true,
            Self::Scene(command) => command.is_enabled(session),
            _ if keys::acts_on_keys(self, session) || machine::acts_on_machine(self, session) => true,
            Self::Undo => session.can_undo(),
            Self::Redo => session.can_redo(),
            Self::Cut
            | Self::Copy
            | Self::Duplicate
            | Self::Delete
            | Self::Rename
            | Self::Bypass
            | Self::Group => session.selected().is_some(),
            Self::Solo => session.selected().is_some() || session.solo.is_some(),
            Self::Ungroup | Self::StepIn | Self::ShareGroup => is_group(),
            Self::StepOut => !session.scope().is_empty(),
            _ => true,
        }
    }
}

pub(crate) fn shortcut(context: &egui::Context, command: &Command) -> String {
    let keys = entries().find(|(own, ..)| own == command).and_then(|(.., keys)| *keys);
    keys.map(|(modifiers, key)| context.format_shortcut(&KeyboardShortcut::new(modifiers, key)))
        .unwrap_or_default()
}

/// A menu's rows, with a line between its parts.
pub(crate) fn rows<'a>(
    ui: &mut Ui,
    entries: impl IntoIterator<Item = &'a Entry>,
    session: &Session,
    pending: &mut PendingCommand,
) {
    for entry in entries {
        if entry.1.starts_with('-') {
            ui.separator();
        }
        button(ui, entry, session, pending);
    }
}

/// A menu's row for a command.
pub(crate) fn button(
    ui: &mut Ui,
    (command, label, _): &Entry,
    session: &Session,
    pending: &mut PendingCommand,
) {
    let label = label.trim_start_matches('-');
    let button = egui::Button::new(label).shortcut_text(shortcut(ui.ctx(), command));
    if ui.add_enabled(command.is_enabled(session), button).clicked() {
        pending.request(command.clone());
    }
}
