//! The commands that have to do with controls and takes.

use eframe::egui::Key;
use flipwire_graph::ControlKind;

use super::{Command, Entry, PLAIN, SHIFT};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LiveCommand {
    Add(ControlKind),
    Interact,
    Record,
    Reset,
}

pub(crate) const MENU: &[Entry] = &[
    (Command::Live(LiveCommand::Add(ControlKind::Number)), "Add a number control", None),
    (Command::Live(LiveCommand::Add(ControlKind::Toggle)), "Add a toggle control", None),
    (Command::Live(LiveCommand::Add(ControlKind::Trigger)), "Add a trigger control", None),
    (Command::Live(LiveCommand::Add(ControlKind::Vec2)), "Add a point control", None),
    (Command::Live(LiveCommand::Add(ControlKind::Color)), "Add a colour control", None),
    (Command::Live(LiveCommand::Interact), "-Interact with the picture", Some((PLAIN, Key::I))),
    (Command::Live(LiveCommand::Record), "Record a take, or stop", Some((SHIFT, Key::R))),
    (Command::Live(LiveCommand::Reset), "Reset the controls", None),
];
