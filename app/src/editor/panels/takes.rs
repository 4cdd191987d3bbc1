//! The project's takes: recording one, and choosing which drives the controls.

use eframe::egui::{self, Align, Button, Color32, DragValue, Layout, RichText, Ui, vec2};
use flipwire_graph::limits;

use super::{
    commands::{self, Command, PendingCommand, live::LiveCommand},
    theme,
    widgets::{self, name_field::NameField},
};
use crate::editor::{
    preview::player::Player,
    project::{edits::takes, session::Session},
};

const ROW_HEIGHT: f32 = 20.0;

#[derive(Default)]
pub(crate) struct TakeList {
    renaming: Option<NameField>,
}

#[derive(Clone, Copy)]
enum Action {
    Duplicate,
    Rename,
    Delete,
}

const ACTIONS: [(Action, &str, &str); 3] = [
    (Action::Duplicate, "Copy", "Duplicate take"),
    (Action::Rename, "✏", "Rename take"),
    (Action::Delete, "🗑", "Delete take"),
];

impl TakeList {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let project = session.content().clone();
        self.renaming.take_if(|field| takes::find(&project, &field.old).is_none());
        egui::Panel::top("take buttons").frame(theme::bar()).show(ui, |ui| {
            ui.horizontal(|ui| self.buttons(ui, session, player, pending));
        });
        ui.spacing_mut().item_spacing.y = 1.0;
        egui::ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
            line(ui, |ui| {
                let is_live = player.live.take().is_none();
                let row = name_button(ui, "No take: play it yourself", is_live);
                if row.clicked() && !is_live {
                    player.choose_take(session, None);
                    player.set_interacting(player.live.can_interact());
                }
            });
            for (name, take) in takes::all(&project) {
                ui.push_id(name, |ui| {
                    line(ui, |ui| self.row(ui, name, takes::duration(take), session, player))
                });
            }
        });
    }

    fn buttons(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        ui.spacing_mut().item_spacing.x = 3.0;
        let record = Command::Live(LiveCommand::Record);
        let (button, name) = match player.live.is_recording() {
            true => (
                Button::new(RichText::new("⏹ Stop").color(Color32::WHITE)).fill(theme::RECORDING),
                "Stop recording",
            ),
            false => (Button::new((RichText::new("⏺").color(theme::RECORDING), "Record")), "Record a take"),
        };
        let button = ui.add(button.min_size(vec2(68.0, 0.0)));
        widgets::name(&button, name);
        let hint = format!(
            "Keep what you do with the controls as a take ({})",
            commands::shortcut(ui.ctx(), &record)
        );
        if button.on_hover_text(hint).clicked() {
            pending.request(record);
        }
        let chosen = player.live.take_name().map(str::to_owned);
        for (action, text, label) in ACTIONS {
            let button = ui.add_enabled(chosen.is_some(), Button::new(text));
            widgets::name(&button, label);
            if let Some(take) = chosen.as_ref().filter(|_| button.on_hover_text(label).clicked()) {
                self.perform(action, take, session, player);
            }
        }
    }

    fn row(&mut self, ui: &mut Ui, take: &str, seconds: f64, session: &mut Session, player: &mut Player) {
        duration_field(ui, take, seconds, session);
        if self.renaming.as_ref().is_some_and(|field| field.old == take) {
            if let Some(name) = NameField::show(&mut self.renaming, ui, "Take name") {
                session.edit_project(|project| takes::rename(project, take, &name));
            }
            return;
        }
        let is_chosen = player.live.take_name() == Some(take);
        let button = name_button(ui, take, is_chosen);
        widgets::name(&button, &format!("Play take {take}"));
        if button.clicked() && !is_chosen {
            player.choose_take(session, Some(take));
        }
        if button.double_clicked() {
            self.renaming = Some(NameField::new(take));
        }
        button.context_menu(|ui| {
            for (action, _, label) in ACTIONS {
                if ui.button(label).clicked() {
                    self.perform(action, take, session, player);
                }
            }
        });
    }

    fn perform(&mut self, action: Action, take: &str, session: &mut Session, player: &mut Player) {
        match action {
            Action::Rename => self.renaming = Some(NameField::new(take)),
            Action::Duplicate => {
                let copy = session.edit_project(|project| Ok(takes::duplicate(project, take)));
                player.choose_take(session, copy.as_deref());
            }
            Action::Delete => {
                let presets =
                    session.edit_project(|project| Ok(takes::remove(project, take))).unwrap_or_default();
                if !presets.is_empty() {
                    session.announce(format!(
                        "The presets that exported it went with it: {}.",
                        presets.join(", ")
                    ));
                }
                if player.live.take_name() == Some(take) {
                    player.choose_take(session, None);
                }
            }
        }
    }
}

/// It is filled from the right.
fn line(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.add_space(6.0);
        contents(ui);
    });
}

fn name_button(ui: &mut Ui, name: &str, is_chosen: bool) -> egui::Response {
    let button = ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(4.0);
        let button = Button::selectable(is_chosen, name).right_text("").truncate();
        ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT)))
    });
    button.inner
}

fn duration_field(ui: &mut Ui, take: &str, before: f64, session: &mut Session) {
    let mut seconds = before;
    let field = DragValue::new(&mut seconds)
        .range(0.01..=limits::TAKE_SECONDS.max() as f64)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .speed(0.02)
        .max_decimals(2)
        .suffix(" s");
    let field = ui.add(field).on_hover_text("How long the take lasts");
    widgets::name(&field, &format!("Duration of {take}"));
    if field.changed() && seconds != before && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
        session.edit_project(|project| {
            takes::set_duration(project, take, seconds);
            Ok(())
        });
    }
}
