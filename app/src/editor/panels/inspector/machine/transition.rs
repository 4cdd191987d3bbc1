//! The page of one transition.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::{ControlKind, Term};
use serde_json::Value as Json;

use super::section;
use crate::editor::{
    panels::{
        commands::Command,
        inspector::{Page, fields::Field, row},
        widgets,
    },
    project::machine::{ANY, Machine, Part, Transition, controls, shown_name},
};

impl Page<'_> {
    pub(super) fn transition(&mut self, ui: &mut Ui, machine: &Machine, index: usize) {
        let old = &machine.transitions[index];
        let mut new = old.clone();
        ui.add(egui::Label::new(RichText::new(old.title()).heading()).truncate());
        self.part_problem(ui, machine, Part::Transition(index));
        ends(ui, machine, &mut new);

        section(ui, "When all of these hold");
        self.condition(ui, &mut new);
        let mut waits = new.waits_for_end();
        let hint = "Wait until the clip has ended, or until a loop comes round";
        if ui.checkbox(&mut waits, "At the end of the clip").on_hover_text(hint).changed() {
            new.set("at_end", waits);
        }
        if new.is_immediate() {
            ui.weak("With no condition, it is taken at once.");
        }

        ui.separator();
        row::steady(ui, ui.id().with("manner"), |ui| {
            fade(ui, &mut new);
            self.restart(ui, old, &mut new);
            self.priority(ui, machine, index);
        });
        ui.separator();
        self.pending.request(ui.button("Delete transition").clicked().then_some(Command::Delete));
        if new != *old {
            Machine::change(self.session, &machine.id, |machine| {
                if let Some(own) = machine.transitions.get_mut(index) {
                    *own = new;
                }
            });
        }
    }

    /// It is switched off along with the trigger or the end that it needs.
    fn restart(&self, ui: &mut Ui, old: &Transition, new: &mut Transition) {
        let may_be_trigger = |term: &Term| {
            let control = controls::find(self.player.compiled.as_deref(), &term.control);
            control.is_none_or(|control| control.kind == ControlKind::Trigger)
        };
        let can_restart = new.waits_for_end()
            || new.condition().ok().is_none_or(|when| when.terms.iter().any(may_be_trigger));
        if !can_restart && new != old {
            new.set("restart", false);
        }
        let doc = "Whether it may lead to the state that the machine is already in, whose clip then starts again. \
                   That needs a trigger, or the end of the clip.";
        let field = |ui: &mut Ui| {
            let toggle = |ui: &mut Ui| Field::plain("restart").toggle(ui, &new.restarts().into());
            ui.add_enabled_ui(can_restart || new.restarts(), toggle).inner
        };
        if let Some(is_on) = row(ui, "restart", doc, false, field).0 {
            new.set("restart", is_on);
        }
    }

    /// Moves it past the nearest transition that could be taken in its stead.
    fn priority(&mut self, ui: &mut Ui, machine: &Machine, index: usize) {
        let rivals = machine.rivals(index);
        let rank = rivals.iter().position(|rival| *rival == index).unwrap_or_default();
        let moves = [("⏶", "Try it earlier", rank.checked_sub(1)), ("⏷", "Try it later", Some(rank + 1))];
        let field = |ui: &mut Ui| {
            let mut place = None;
            for (icon, name, rank) in moves {
                let rival = rank.and_then(|rank| rivals.get(rank).copied());
                let button = ui.add_enabled(rival.is_some(), egui::Button::new(icon));
                widgets::name(&button, name);
                place = place.or(rival.filter(|_| button.on_hover_text(name).clicked()));
            }
            ui.label(format!("{} of {}", rank + 1, rivals.len()));
            place
        };
        let doc = "Of the transitions that leave a state, the first that holds is taken.";
        if let Some(place) = row(ui, "priority", doc, false, field).0 {
            Machine::change(self.session, &machine.id, |machine| {
                let moved = machine.transitions.remove(index);
                machine.transitions.insert(place, moved);
            });
            self.session.select_part(&machine.id, Part::Transition(place));
        }
    }
}

fn ends(ui: &mut Ui, machine: &Machine, transition: &mut Transition) {
    for (end, doc, any) in
        [("from", "The state that it leaves.", Some(ANY)), ("to", "The state that it enters.", None)]
    {
        let current = if any.is_some() { transition.from() } else { transition.to() }.to_owned();
        let list = |ui: &mut Ui| {
            for name in machine.states.iter().map(|state| state.name.as_str()).chain(any) {
                if ui.selectable_label(name == current, shown_name(name)).clicked() {
                    transition.set(end, name);
                }
            }
        };
        row(ui, end, doc, false, |ui| {
            let menu = egui::ComboBox::from_id_salt(end).selected_text(shown_name(&current)).truncate();
            widgets::name(
                &menu.width(ui.available_width()).show_ui(ui, list).response,
                &format!("Leads {end}"),
            );
        });
    }
}

fn fade(ui: &mut Ui, transition: &mut Transition) {
    let seconds = transition.fade();
    let field = Field { unit: "s", range: Some([0.0, f64::INFINITY]), ..Field::plain("fade") };
    let doc = "How long the old state takes to give way. At 0 it is a cut.";
    let (changed, is_reset) = row(ui, "fade", doc, seconds != 0, |ui| field.time(ui, &seconds));
    if let Some(seconds) = changed.or(is_reset.then(|| 0.into())) {
        transition.set("fade", seconds);
    }
    let curve = Json::from(transition.curve());
    let field = |ui: &mut Ui| Field::plain("curve").curve(ui, &curve);
    let (changed, is_reset) = row(ui, "curve", "How the fade is eased.", curve != "linear", field);
    if let Some(curve) = changed.or(is_reset.then(|| "linear".into())) {
        transition.set("curve", curve);
    }
}
