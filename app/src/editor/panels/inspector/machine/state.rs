//! The page of one state.

use eframe::egui::{self, Ui};

use super::{control_menu::Purpose, link, section};
use crate::editor::{
    panels::{
        commands::{
            Command,
            machine::{MachineCommand, state_actions},
        },
        inspector::{Page, fields::Field, row},
        widgets,
    },
    project::{
        clock,
        machine::{Machine, Part, new_transition},
    },
};

impl Page<'_> {
    pub(super) fn state(&mut self, ui: &mut Ui, machine: &Machine, index: usize) {
        let state = &machine.states[index];
        let renamed = ui.horizontal(|ui| {
            ui.heading("state");
            Field::plain("Name of the state").text(ui, &state.name.as_str().into(), 0.0)
        });
        self.part_problem(ui, machine, Part::State(index));
        ui.horizontal_wrapped(|ui| state_actions(ui, machine, index, self.pending));
        if let Some(name) = renamed.inner.as_ref().and_then(|name| name.as_str()) {
            let command = MachineCommand::Name(machine.id.clone(), index, name.trim().to_owned());
            self.pending.request(Command::Machine(command));
        }
        ui.separator();

        if let Some(wire) = state.wire() {
            let length = state.length(self.player.compiled.as_deref()).map(clock::described);
            let source = |ui: &mut Ui| {
                let is_clicked = link(ui, &format!("⬅ {wire}"), "Go to the state's node");
                ui.weak(length.unwrap_or_default());
                is_clicked
            };
            if row(ui, "clip", "The node that it shows.", false, source).0 {
                self.go_to(wire.node);
            }
        }
        let speed = machine.speed(&state.name);
        let doc = "A number control that sets how fast its clip plays.";
        let (button, is_reset) = row(ui, "speed", doc, speed.is_some(), |ui| {
            ui.add(egui::Button::new(format!("{} ⏷", speed.unwrap_or("always 1"))).truncate())
        });
        widgets::name(&button, "Speed control");
        let chosen = self.control_menu(&button, Purpose::Speed, &format!("{} speed", state.name));
        if chosen.is_some() || is_reset {
            let control = chosen.as_ref().map(|term| term.control.as_str());
            Machine::change(self.session, &machine.id, |machine| machine.set_speed(&state.name, control));
        }
        self.ways_out(ui, machine, &state.name);
    }

    /// The transitions that a state looks at, and a way to add one with no drag.
    pub(super) fn ways_out(&mut self, ui: &mut Ui, machine: &Machine, from: &str) {
        section(ui, "Transitions, in the order that they are tried");
        self.transition_list(ui, machine, machine.leaving(from));
        ui.menu_button("Add a transition", |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| {
                for state in &machine.states {
                    if ui.button(format!("To {}", state.name)).clicked() {
                        let compiled = self.player.compiled.as_deref();
                        new_transition::add(self.session, compiled, &machine.id, from, &state.name);
                    }
                }
            });
        });
    }
}
