//! The pages of a state machine, of one of its states and of one of its transitions.

mod condition;
mod control_menu;
mod state;
mod transition;

use eframe::egui::{self, RichText, Ui};

use super::{
    Page,
    fields::Field,
    port::{earlier_button, icon_button},
    row,
};
use crate::editor::{
    panels::{
        commands::{Command, machine::MachineCommand},
        theme, widgets,
    },
    project::machine::{ANY, Machine, Part, Transition, problems},
};

/// The most transitions that a page lists.
const MAX_LISTED: usize = 100;

impl Page<'_> {
    /// For what is selected in a diagram.
    pub(super) fn machine_part(&mut self, ui: &mut Ui, machine: &Machine, part: Part) {
        match part {
            Part::State(index) => self.state(ui, machine, index),
            Part::Transition(index) => self.transition(ui, machine, index),
            Part::Any => {
                ui.heading("any state");
                ui.weak("A transition from here is looked at in every state.");
                self.ways_out(ui, machine, ANY);
            }
        }
    }

    /// Stands for all the node's ports.
    pub(super) fn machine(&mut self, ui: &mut Ui, machine: &Machine) {
        if ui.button("Open its diagram").clicked() {
            self.pending.request(Command::Machine(MachineCommand::Play(machine.id.clone())));
        }
        let start = machine.start().map(Into::into).unwrap_or_default();
        let field = |ui: &mut Ui| Field::plain("start").choice(ui, &start, &names(machine));
        if let Some(chosen) = row(ui, "start", "The state that it begins in.", false, field).0 {
            Machine::change(self.session, &machine.id, |machine| {
                machine.set_start(chosen.as_str().unwrap_or_default())
            });
        }
        section(ui, "States");
        if machine.states.is_empty() {
            ui.weak("Wire a clip in, or add a state in the diagram.");
        }
        for index in 0..machine.states.len() {
            ui.horizontal(|ui| self.state_line(ui, machine, index));
        }
        section(ui, "Transitions");
        self.transition_list(ui, machine, machine.transitions.iter().enumerate());
    }

    fn state_line(&mut self, ui: &mut Ui, machine: &Machine, index: usize) {
        let state = &machine.states[index];
        if icon_button(ui, "🗙", &format!("Remove state {}", state.name)) {
            Machine::change(self.session, &machine.id, |machine| machine.remove_state(index));
        }
        if earlier_button(ui, index, &state.name) {
            let mut states = machine.states.clone();
            states.swap(index - 1, index);
            Machine::change(self.session, &machine.id, |machine| machine.set_states(states));
        }
        if link(ui, &state.name, &format!("Inspect state {}", state.name)) {
            self.session.select_part(&machine.id, Part::State(index));
        }
        let source = state.wire().map(|wire| format!("⬅ {wire}")).unwrap_or_default();
        ui.add(egui::Label::new(RichText::new(source).weak()).truncate());
    }

    fn transition_list<'a>(
        &mut self,
        ui: &mut Ui,
        machine: &Machine,
        transitions: impl Iterator<Item = (usize, &'a Transition)>,
    ) {
        let transitions: Vec<_> = transitions.collect();
        for (index, transition) in transitions.iter().take(MAX_LISTED) {
            ui.horizontal(|ui| {
                if link(ui, &transition.title(), &format!("Inspect transition {}", transition.title())) {
                    self.session.select_part(&machine.id, Part::Transition(*index));
                }
                ui.add(egui::Label::new(RichText::new(transition.phrases().join(" and ")).weak()).truncate());
            });
        }
        if transitions.is_empty() {
            ui.weak("None yet.");
        }
        widgets::left_out(ui, transitions.len(), MAX_LISTED);
    }

    fn part_problem(&self, ui: &mut Ui, machine: &Machine, part: Part) {
        let problems = problems::of(machine, self.player.compiled.as_deref());
        // The widgets below keep their ids as it comes and goes.
        ui.scope(|ui| {
            for problem in problems.iter().filter(|problem| problem.part == Some(part)) {
                ui.colored_label(
                    theme::severity_color(problem.severity),
                    widgets::first_line(&problem.message),
                );
            }
        });
    }
}

fn names(machine: &Machine) -> Vec<String> {
    machine.states.iter().map(|state| state.name.clone()).collect()
}

fn section(ui: &mut Ui, title: &str) {
    ui.separator();
    ui.strong(title);
}

/// Returns whether it was clicked. `name` is for screen readers.
fn link(ui: &mut Ui, text: &str, name: &str) -> bool {
    let link =
        ui.add(egui::Button::new(RichText::new(text).color(theme::HANDLE_LINE)).frame(false).truncate());
    widgets::name(&link, name);
    link.clicked()
}
