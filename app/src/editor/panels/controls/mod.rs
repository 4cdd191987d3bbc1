//! The project's controls, to be worked as a game would work them.

mod pad;

use eframe::egui::{self, Button, RichText, Sense, Ui, vec2};
use flipwire_graph::{Control, ControlKind, ControlValue};

use super::{
    commands::{
        self, Command, PendingCommand,
        live::{LiveCommand, MENU},
    },
    theme,
    widgets::{self, name_field::NameField},
};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::{controls, takes, wiring},
        session::Session,
    },
};

const ROW_HEIGHT: f32 = 20.0;
const NAME_SHARE: f32 = 0.36;
const MAX_NAME_WIDTH: f32 = 140.0;
const PIN_WIDTH: f32 = 16.0;
const EMPTY: &str =
    "A control is a value that the game sets. Add one, or right-click a value in the inspector.";

#[derive(Default)]
pub(crate) struct ControlList {
    renaming: Option<NameField>,
}

/// What a row works with, for one frame.
struct Row<'a> {
    control: &'a Control,
    session: &'a mut Session,
    player: &'a mut Player,
    pending: &'a mut PendingCommand,
    renaming: &'a mut Option<NameField>,
}

impl ControlList {
    /// Lets the user type a control's name.
    pub(crate) fn rename(&mut self, control: &str) {
        self.renaming = Some(NameField::new(control));
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let controls = player.live.controls();
        if player.is_current(session) {
            self.renaming.take_if(|field| controls.iter().all(|control| *control.name != *field.old));
        }
        egui::Panel::top("control buttons")
            .frame(theme::bar())
            .show(ui, |ui| buttons(ui, session, player, pending));
        if controls.is_empty() {
            return widgets::hint(ui.painter(), ui.available_rect_before_wrap(), EMPTY);
        }
        if let Some(note) = note(player) {
            let note = RichText::new(note).size(11.5).color(theme::DIM_TEXT);
            egui::Panel::bottom("control note")
                .frame(theme::bar())
                .resizable(false)
                .show(ui, |ui| ui.label(note));
        }
        widgets::page(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
            for control in &*controls {
                let mut row = Row { control, session, player, pending, renaming: &mut self.renaming };
                ui.scope_builder(
                    egui::UiBuilder::new().id(egui::Id::new(("control", &control.name))),
                    |ui| row.show(ui),
                );
            }
        });
    }
}

fn buttons(ui: &mut Ui, session: &Session, player: &Player, pending: &mut PendingCommand) {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let add = ui.menu_button("Add…", |ui| {
            let adding =
                MENU.iter().filter(|(command, ..)| matches!(command, Command::Live(LiveCommand::Add(_))));
            adding.for_each(|entry| commands::button(ui, entry, session, pending));
        });
        widgets::name(&add.response, "Add a control");
        let reset = ui.add_enabled(!player.live.controls().is_empty(), Button::new("Reset"));
        widgets::name(&reset, "Reset all controls");
        if reset.on_hover_text("Start again, with each control at its starting value").clicked() {
            pending.request(Command::Live(LiveCommand::Reset));
        }
    });
}

/// What a change will do, if that is not plain.
fn note(player: &Player) -> Option<String> {
    match player.live.take_name() {
        Some(take) if player.is_playing => {
            Some(format!("“{take}” is playing. Change a control to take over."))
        }
        Some(take) => Some(format!("A change sets a key in “{take}”.")),
        None if player.clip.is_none() => None,
        None if !player.is_live() => Some("No control reaches this clip yet. Wire one in.".to_owned()),
        None if !player.is_playing => Some("Paused. Springs and fades move once it plays.".to_owned()),
        None => None,
    }
}

impl Row<'_> {
    fn show(&mut self, ui: &mut Ui) {
        let control = self.control;
        if self.renaming.as_ref().is_some_and(|field| *field.old == *control.name) {
            if let Some(name) = NameField::show(self.renaming, ui, "Control name") {
                let registry = wiring::registry(self.player.whole.as_deref());
                controls::rename(self.session, registry, &control.name, &name);
            }
            return;
        }
        let width = ui.available_width();
        let name_width = (width * NAME_SHARE).min(MAX_NAME_WIDTH);
        let field_width = (width - name_width - PIN_WIDTH - 4.0).max(0.0);
        // A long name gets a line of its own, so that it can be read.
        let font = egui::TextStyle::Body.resolve(ui.style());
        let is_long =
            ui.painter().layout_no_wrap(control.name.to_string(), font, theme::TEXT).size().x > name_width;
        if is_long {
            cell(ui, width, |ui| self.name(ui));
            ui.add_space(-6.0);
        }
        ui.horizontal(|ui| {
            if !is_long {
                cell(ui, name_width, |ui| self.name(ui));
            }
            let label = format!("Control {}", control.name);
            let room = if is_long { field_width + name_width + 2.0 } else { field_width };
            cell(ui, room, |ui| widgets::control::field(ui, &label, control, self.session, self.player));
            self.pin(ui);
        });
        if let ControlValue::Vec2(point) = self.player.control_value(control)
            && let Some(point) = pad::show(ui, control, point, self.player)
        {
            self.player.change_control(self.session, control, Some(point.into()));
        }
    }

    fn name(&mut self, ui: &mut Ui) {
        let name = &*self.control.name;
        let label =
            ui.add(egui::Label::new(RichText::new(name).color(theme::TEXT)).truncate().sense(Sense::click()));
        label.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Go to control {name}"))
        });
        if label.clicked() {
            self.go_to_node();
        }
        if label.double_clicked() {
            *self.renaming = Some(NameField::new(name));
        }
        label.context_menu(|ui| self.menu(ui));
        label
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .on_hover_text("Click to go to its node, double-click to rename it, or right-click for more");
    }

    fn menu(&mut self, ui: &mut Ui) {
        let control = self.control;
        if ui.button("Go to its node").clicked() {
            self.go_to_node();
        }
        if ui.button("Rename the control").clicked() {
            *self.renaming = Some(NameField::new(&control.name));
        }
        if ui.add_enabled(self.has_moved(), Button::new("Start at this value")).clicked() {
            self.start_here();
        }
        if ui.add_enabled(self.has_moved(), Button::new("Back to its starting value")).clicked() {
            self.player.change_control(self.session, control, Some(control.start));
        }
        ui.separator();
        if ui.button("Delete the control").clicked() {
            let start = match control.start {
                ControlValue::Toggle(is_on) => u8::from(is_on).into(),
                other => takes::literal(other),
            };
            self.session.edit_project(|project| controls::remove(project, &control.name, &start));
        }
    }

    /// Shows once the control has left its starting value.
    fn pin(&mut self, ui: &mut Ui) {
        if !self.has_moved() {
            return;
        }
        ui.spacing_mut().button_padding.x = 1.0;
        let pin = ui.add(Button::new("📌").small().frame_when_inactive(false));
        widgets::name(&pin, &format!("Start {} here", self.control.name));
        if pin.on_hover_text("Make this the value that it starts at").clicked() {
            self.start_here();
        }
    }

    fn has_moved(&self) -> bool {
        self.control.kind != ControlKind::Trigger
            && self.player.control_value(self.control) != self.control.start
    }

    fn start_here(&mut self) {
        let value = takes::literal(self.player.control_value(self.control));
        self.session
            .edit_project(|project| controls::set_port(project, &self.control.name, "value", Some(&value)));
    }

    fn go_to_node(&mut self) {
        match self.player.whole.as_ref().and_then(|whole| controls::node_of(whole, &self.control.name)) {
            Some(path) => {
                self.session.go_to(path);
                self.pending.request(Command::Reveal);
            }
            None => self.session.announce("A script makes this control, so it has no node."),
        }
    }
}

fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    widgets::cell(ui, vec2(width, ROW_HEIGHT), contents);
}
