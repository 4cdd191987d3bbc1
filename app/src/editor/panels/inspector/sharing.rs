//! Says that a value is shared, with whom, and offers to end that.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::{Node, Type};

use super::{
    Page,
    pages::listed,
    target::{Action, Target},
};
use crate::editor::{
    panels::{theme, widgets},
    project::{
        edits::{
            values::{self, Use},
            wiring,
        },
        meanings::Meanings,
    },
};

/// The most sharers that a port's row names, and that a value's own page lists.
const MAX_NAMED: usize = 2;
const MAX_LISTED: usize = 12;

impl Page<'_> {
    /// The other ports that read a target's value.
    pub(super) fn sharers(&self, target: &Target<'_>) -> Vec<Use> {
        let mut uses = target.driver.map(|driver| self.uses(driver)).unwrap_or_default();
        let is_own = |own: &Use| own.node == target.node.id() && own.port == target.port.name;
        // A node that only retimes the value is not one of its users, and so shares it with nobody.
        let Some(own) = uses.iter().position(is_own) else { return Vec::new() };
        uses.remove(own);
        uses
    }

    /// Goes under a port's row.
    pub(super) fn sharing_note(&mut self, ui: &mut Ui, target: &Target<'_>) {
        let sharers = self.sharers(target);
        if sharers.is_empty() {
            return;
        }
        let name =
            |user: &Use| if user.port == target.port.name { user.node.clone() } else { described(user) };
        let names = listed(sharers.iter().map(name).collect(), MAX_NAMED);
        let is_clicked = note(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(format!("Shared with {names}")).color(theme::SHARED));
                own_button(ui, &target.port.name)
            })
            .inner
        });
        if is_clicked {
            self.apply(std::slice::from_ref(target), &Action::MakeOwn);
        }
    }

    /// Goes on a value's own page, if several ports read it.
    pub(super) fn uses_of(&mut self, ui: &mut Ui, node: Node<'_>) {
        let uses = self.uses(node);
        if uses.len() < 2 {
            return;
        }
        note(ui, |ui| {
            ui.label(RichText::new("Shared: a change here changes each of these.").color(theme::SHARED));
            for user in uses.iter().take(MAX_LISTED) {
                ui.horizontal(|ui| self.use_line(ui, user));
            }
            if uses.len() > MAX_LISTED {
                ui.weak(format!("and {} more", uses.len() - MAX_LISTED));
            }
        });
    }

    fn use_line(&mut self, ui: &mut Ui, user: &Use) {
        let name = described(user);
        let is_in_list = self
            .session
            .document()
            .node(&user.node)
            .is_some_and(|node| node.input(&user.port).is_some_and(serde_json::Value::is_array));
        if ui.add_enabled_ui(!is_in_list, |ui| own_button(ui, &name)).inner {
            let registry = wiring::registry(self.player.compiled.as_deref());
            self.session.edit(|document| values::make_own(document, registry, &user.node, &user.port));
        }
        let link = egui::Button::new(RichText::new(name).color(theme::HANDLE_LINE)).frame(false);
        if ui.add(link.wrap()).clicked() {
            self.go_to(&user.node);
        }
    }

    /// The ports that read a node, if it is a value that one could have a copy of. A picture is meant to be reused,
    /// and so is a group's port.
    fn uses(&self, node: Node<'_>) -> Vec<Use> {
        let compiled = self.player.compiled.as_deref();
        let registry = wiring::registry(compiled);
        let has_one_output = registry.spec_of(node).is_some_and(|spec| spec.outputs.len() == 1);
        let carried = wiring::carried(node.id(), &self.session.document(), compiled);
        let is_value =
            has_one_output && !node.is_input() && carried.iter().all(|(ty, _)| *ty != Type::Picture);
        if is_value { values::uses(self.session, registry, node.id()) } else { Vec::new() }
    }
}

fn described(user: &Use) -> String {
    format!("{} ({})", user.node, user.port)
}

fn note<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = egui::Frame::new().fill(theme::SHARED.gamma_multiply(0.1)).corner_radius(3).inner_margin(5);
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    shown.inner
}

fn own_button(ui: &mut Ui, what: &str) -> bool {
    let button = ui.add(
        egui::Button::new("Make its own")
            .small()
            .stroke((1.0, theme::SHARED.gamma_multiply(0.6)))
            .wrap_mode(egui::TextWrapMode::Extend),
    );
    widgets::name(&button, &format!("Make {what} its own"));
    button.on_hover_text("Gives it a copy, so that it can change alone").clicked()
}
