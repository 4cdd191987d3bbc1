//! The commands that make and open state machines, and the buttons for them that several panels have.

use eframe::egui::{self, Ui};

use super::{Command, PendingCommand, shortcut};
use crate::editor::{
    panels::{theme, widgets},
    project::{
        machine::{self, Machine, Part, clips::NewState},
        session::Session,
    },
};

/// A text is the id of a machine, and a number the place of one of its states.
#[derive(Clone, PartialEq)]
pub(crate) enum MachineCommand {
    /// From what is selected.
    Make,
    /// Brings the inspector to the front, for what was selected in a diagram.
    Inspect,
    /// Plays the whole of it, and shows its diagram.
    Play(String),
    /// Plays one state's clip alone, to be posed and keyed.
    Pose(String, usize),
    Add(String, NewState),
    Name(String, usize, String),
    SetStart(String, usize),
}

/// Whether a command would act on what is selected in a diagram, or on a machine, and not as it does on nodes.
pub(crate) fn acts_on_machine(command: &Command, session: &Session) -> bool {
    let part = session.part().map(|(_, part)| part);
    let is_state = matches!(part, Some(Part::State(_)));
    let is_machine = |id: &str| session.document().node(id).is_some_and(machine::is_machine);
    match command {
        Command::Delete => part.is_some_and(|part| part != Part::Any),
        Command::Rename | Command::Duplicate => is_state,
        Command::StepIn => is_state || session.selected().is_some_and(is_machine),
        _ => false,
    }
}

/// A button for each thing that can be done to the selected state.
pub(crate) fn state_actions(ui: &mut Ui, machine: &Machine, index: usize, pending: &mut PendingCommand) {
    let id = || machine.id.clone();
    let is_start = machine.start().and_then(|start| machine.index_of(start)) == Some(index);
    for (label, hint, command) in [
        ("Pose and key it", "Play its clip alone, to be edited", Command::StepIn),
        ("Set as start", "The machine begins here", Command::Machine(MachineCommand::SetStart(id(), index))),
        ("Rename state", "Its transitions follow", Command::Rename),
        ("Duplicate state", "Add a copy that can be posed apart", Command::Duplicate),
        ("Delete state", "Its transitions go with it, and its clip stays", Command::Delete),
    ] {
        let keys = shortcut(ui.ctx(), &command);
        let hint = if keys.is_empty() { hint.to_owned() } else { format!("{hint} ({keys})") };
        let is_enabled = !(is_start && matches!(command, Command::Machine(_)));
        if ui.add_enabled(is_enabled, egui::Button::new(label)).on_hover_text(hint).clicked() {
            pending.request(command);
        }
    }
}

/// Leads from a state's own clip back to its machine. `name` is for screen readers.
pub(crate) fn back_button(ui: &mut Ui, machine: &Machine, name: &str, pending: &mut PendingCommand) {
    let button = ui.add(egui::Button::new("⬅ Whole machine").fill(theme::OUTPUT_FILL).truncate());
    widgets::name(&button, name);
    if button.on_hover_text(format!("Play {} again", machine.id)).clicked() {
        pending.request(Command::Machine(MachineCommand::Play(machine.id.clone())));
    }
}
