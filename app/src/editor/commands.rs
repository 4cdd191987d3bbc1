//! Everything that a menu or a key can ask for, declared once.

use eframe::egui::{self, Key, KeyboardShortcut, Modifiers, Ui};

use super::session::Session;
use crate::project::Example;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Command {
    New,
    Open,
    OpenExample(&'static str),
    Save,
    SaveAs,
    Export,
    ExportAgain,
    ExportAll,
    Quit,
    Undo,
    Redo,
    AddNode,
    NewScript,
    /// Gives the selected node a copy of its script that can be edited.
    CopyScript,
    DeleteNode,
    Fit,
    PlayOrPause,
    Step(isize),
}

const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(Modifiers::SHIFT);
const PLAIN: Modifiers = Modifiers::NONE;

type Entry = (Command, &'static str, Modifiers, Key);

const MENUS: [(&str, &[Entry]); 3] = [
    (
        "File",
        &[
            (Command::New, "New", CTRL, Key::N),
            (Command::Open, "Open…", CTRL, Key::O),
            (Command::Save, "Save", CTRL, Key::S),
            (Command::SaveAs, "Save as…", CTRL_SHIFT, Key::S),
            (Command::Export, "Export…", CTRL, Key::E),
            (Command::ExportAgain, "Export again", PLAIN, Key::F5),
            (Command::ExportAll, "Export all presets", Modifiers::SHIFT, Key::F5),
            (Command::Quit, "Quit", CTRL, Key::Q),
        ],
    ),
    (
        "Edit",
        &[
            (Command::Undo, "Undo", CTRL, Key::Z),
            (Command::Redo, "Redo", CTRL_SHIFT, Key::Z),
            (Command::AddNode, "Add node…", PLAIN, Key::A),
            (Command::NewScript, "New script node", CTRL_SHIFT, Key::N),
            (Command::DeleteNode, "Delete node", PLAIN, Key::Delete),
        ],
    ),
    (
        "View",
        &[
            (Command::Fit, "Fit all nodes", PLAIN, Key::F),
            (Command::PlayOrPause, "Play or pause", PLAIN, Key::Space),
            (Command::Step(-1), "Previous frame", PLAIN, Key::ArrowLeft),
            (Command::Step(1), "Next frame", PLAIN, Key::ArrowRight),
        ],
    ),
];

/// Keys that other programs have taught people.
const OTHER_KEYS: [(Command, Modifiers, Key); 2] =
    [(Command::Redo, CTRL, Key::Y), (Command::DeleteNode, PLAIN, Key::Backspace)];

pub(super) fn menu_bar(ui: &mut Ui, session: &Session) -> Option<Command> {
    let mut chosen = None;
    egui::MenuBar::new().ui(ui, |ui| {
        for (title, entries) in MENUS {
            ui.menu_button(title, |ui| {
                for &(command, label, modifiers, key) in entries {
                    let is_enabled = match command {
                        Command::Undo => session.can_undo(),
                        Command::Redo => session.can_redo(),
                        Command::DeleteNode => session.selected.is_some(),
                        _ => true,
                    };
                    let shortcut = ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key));
                    if ui.add_enabled(is_enabled, egui::Button::new(label).shortcut_text(shortcut)).clicked()
                    {
                        chosen = Some(command);
                    }
                }
            });
        }
        ui.menu_button("Examples", |ui| {
            for name in Example::all().map(Example::name) {
                chosen = chosen.or(ui.button(name).clicked().then_some(Command::OpenExample(name)));
            }
        });
    });
    chosen
}

/// The command whose key was pressed. While text is being typed, the keys that edit it are left to it.
pub(super) fn pressed(context: &egui::Context) -> Option<Command> {
    let is_typing = context.egui_wants_keyboard_input();
    let listed = MENUS
        .iter()
        .flat_map(|(_, entries)| *entries)
        .map(|&(command, _, modifiers, key)| (command, modifiers, key));
    let mut keys: Vec<_> = listed.chain(OTHER_KEYS).collect();
    keys.retain(|(command, modifiers, _)| {
        !is_typing || (modifiers.command && !matches!(command, Command::Undo | Command::Redo))
    });
    // Ctrl+Z also matches Ctrl+Shift+Z, so the longer chord is tried first.
    keys.sort_by_key(|(_, modifiers, _)| !modifiers.shift);
    context.input_mut(|input| {
        let (command, ..) =
            keys.into_iter().find(|&(_, modifiers, key)| input.consume_key(modifiers, key))?;
        if !is_typing {
            // Or the key's letter would be typed into whatever the command opens.
            input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
        }
        Some(command)
    })
}
