//! Turns a value into a control, and edits a control's node together with all else that names it.

use eframe::egui::{self, Align2, FontId, Rect, Sense, Ui, vec2};
use flipwire_graph::Wire;
use serde_json::Value as Json;

use super::{
    Page,
    port::Change,
    target::{Action, Target},
};
use crate::editor::{
    panels::{Tab, commands::Command, theme, widgets},
    preview::live::binding,
    project::edits::{controls, wiring},
};

const BUTTON_SIZE: egui::Vec2 = vec2(15.0, 18.0);

/// The button that makes a control. It lies before the field, and shows while the pointer is on the row.
pub(super) fn button(ui: &Ui, target: &Target<'_>) -> Option<Change> {
    if !target.is_keyable() || target.node.is_control() {
        return None;
    }
    let area = Rect::from_min_size(ui.max_rect().min + vec2(-BUTTON_SIZE.x, 1.0), BUTTON_SIZE);
    let response = ui.interact(area, ui.id().with("make a control"), Sense::CLICK);
    let label = format!("Let the game set {}", target.port.name);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
    if ui.rect_contains_pointer(Rect::from_x_y_ranges(ui.clip_rect().x_range(), area.y_range())) {
        let color = if response.hovered() { theme::LIVE } else { theme::DIM_TEXT };
        ui.painter().rect_filled(area, 0.0, theme::PANEL);
        ui.painter().text(area.center(), Align2::CENTER_CENTER, "🎮", FontId::proportional(12.0), color);
    }
    response
        .on_hover_text("Make this a control, which the game sets")
        .clicked()
        .then_some(Change::MakeControl)
}

/// The usual things that may drive a control. Any keys can be typed beside it.
pub(super) fn preview_menu(ui: &mut Ui, target: &Target<'_>) -> Option<Change> {
    if !target.node.is_control() || target.port.name != "preview" {
        return None;
    }
    let choices = binding::choices(target.node.input("type").and_then(Json::as_str).unwrap_or_default());
    let mut chosen = None;
    let menu = ui.menu_button("⏷", |ui| {
        if ui.button("Only its own field").clicked() {
            chosen = Some(Action::Reset);
        }
        for (preview, meaning) in choices {
            let row = ui.add(egui::Button::new(*meaning).shortcut_text(*preview));
            widgets::name(&row, meaning);
            if row.clicked() {
                chosen = Some(Action::Set((*preview).into()));
            }
        }
    });
    widgets::name(&menu.response.on_hover_text("What drives it over the viewport"), "Choose what drives it");
    chosen.map(Change::Do)
}

/// Whether it is an unset port that this type of control has no use for.
pub(super) fn is_idle(target: &Target<'_>) -> bool {
    let kind = word(target.node.input("type"));
    let applies = match target.port.name.as_str() {
        "min" | "max" => kind == "number",
        "buffer" => kind == "trigger",
        "value" => kind != "trigger",
        "preview" => kind != "color",
        _ => true,
    };
    target.node.is_control() && !applies && target.input().is_none()
}

/// A control's `value` is first set to one of its own type.
pub(super) fn suited(target: &Target<'_>, action: Action) -> Action {
    let is_first = target.node.is_control() && target.port.name == "value" && target.input().is_none();
    let start = controls::usual_start(word(target.node.input("type")));
    start.filter(|_| is_first && matches!(action, Action::Set(_))).map_or(action, Action::Set)
}

impl Page<'_> {
    pub(super) fn make_control(&mut self, target: &Target<'_>) {
        let compiled = self.player.compiled.clone();
        let registry = wiring::registry(compiled.as_deref());
        let value = target.value_now(compiled.as_deref(), &self.player.now()).unwrap_or(0.into());
        let project = self.session.project().document.clone();
        let id = target.node.id();
        let made =
            self.session.edit(|graph| controls::make_from(&project, graph, registry, id, target.port, value));
        if let Some(name) = made {
            self.session.announce(format!("The control “{name}” now sets {}.", target.port.name));
            self.pending.request(Command::Show(Tab::Controls));
        }
    }

    /// Returns whether the action was one that renames a control. Given another's name, a node joins that instead.
    pub(super) fn rename_control(&mut self, targets: &[Target<'_>], action: &Action) -> bool {
        let ([target], Action::Set(Json::String(new_name))) = (targets, action) else { return false };
        let Some(name) = controls::name_of(target.node).filter(|_| target.port.name == "name") else {
            return false;
        };
        let is_new = !controls::exists(&self.session.project().document, new_name.trim());
        if is_new {
            controls::rename(
                self.session,
                wiring::registry(self.player.whole.as_deref()),
                name,
                new_name.trim(),
            );
        }
        is_new
    }

    /// After an edit, makes the other nodes of each control agree.
    pub(super) fn update_twins(&mut self, targets: &[Target<'_>]) {
        let graph = self.session.document();
        for target in targets.iter().filter(|target| target.port.name != "name") {
            let port = target.port.name.as_str();
            let Some((name, node)) = controls::name_of(target.node).zip(graph.node(target.node.id())) else {
                continue;
            };
            let value = node.input(port);
            if value == target.input() || value.and_then(Wire::from_json).is_some() {
                continue;
            }
            self.session.edit_project(|project| {
                controls::set_port(project, name, port, value)?;
                let is_retyped = port == "type" && word(value) != word(target.input());
                if is_retyped { controls::follow_new_type(project, name, word(value)) } else { Ok(()) }
            });
        }
    }
}

/// The type that a control's port of that name stands for.
fn word(literal: Option<&Json>) -> &str {
    literal.and_then(Json::as_str).unwrap_or("number")
}
