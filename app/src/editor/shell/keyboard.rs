//! Turns key presses into commands.

use eframe::egui::{self, Event, Key, Modifiers};

use crate::editor::{
    panels::{
        commands::{Command, entries},
        widgets::delete_key,
    },
    project::session::Session,
};

/// Keys that other programs have taught people.
const OTHER_KEYS: [(Command, (Modifiers, Key)); 3] = [
    (Command::Redo, (Modifiers::COMMAND, Key::Y)),
    (Command::Delete, (Modifiers::NONE, Key::Backspace)),
    (Command::Palette, (Modifiers::NONE, Key::F3)),
];

/// The command whose key was pressed. While text is being typed, the keys that edit it are left to it.
pub(super) fn pressed(context: &egui::Context, session: &Session, was_typing: bool) -> Option<Command> {
    let is_typing = was_typing || context.egui_wants_keyboard_input();
    let listed = entries().filter_map(|(command, _, keys)| Some((command.clone(), (*keys)?)));
    let mut keys: Vec<_> = listed.chain(OTHER_KEYS).collect();
    let is_function_key = |key: &Key| [Key::F1, Key::F3, Key::F5].contains(key);
    keys.retain(|(command, (modifiers, key))| {
        !is_typing || is_function_key(key) || (modifiers.command && !edits_text(command))
    });
    if delete_key::is_claimed(context) {
        keys.retain(|(command, _)| *command != Command::Delete);
    }
    // Ctrl+Z also matches Ctrl+Shift+Z, so the longer chord is tried first.
    keys.sort_by_key(|(_, (modifiers, _))| !(modifiers.shift || modifiers.alt));
    let of_clipboard = |event: &Event| match event {
        Event::Cut => Some(Command::Cut),
        Event::Copy => Some(Command::Copy),
        Event::Paste(text) => Some(Command::Paste(Some(text.clone()))),
        _ => None,
    };
    let command = context.input_mut(|input| {
        let clipboard = input.events.iter().filter(|_| !is_typing).find_map(of_clipboard);
        let command = clipboard.or_else(|| {
            let found = keys.into_iter().find(|(_, (modifiers, key))| input.consume_key(*modifiers, *key));
            found.map(|(command, _)| command)
        })?;
        if !is_typing {
            // Or the key's letter would be typed into whatever the command opens.
            input.events.retain(|event| !matches!(event, Event::Text(_)));
        }
        Some(command)
    });
    command.filter(|command| command.is_enabled(session))
}

/// Whether a text field has its own use for the command's key.
fn edits_text(command: &Command) -> bool {
    use Command::*;
    matches!(command, Undo | Redo | Cut | Copy | Paste(_) | SelectAll)
}
