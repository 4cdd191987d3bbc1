//! The picture, and what can be done to it directly.

mod canvas;
mod editing;
mod gizmo;
mod handle;
mod interact;
mod node_handles;
mod picture;
mod rig_bar;
mod tools;

use eframe::egui::{self, Color32, Rect, RichText, Sense, Ui, vec2};
use flipwire_graph::{Severity, Type, Value};
use serde::{Deserialize, Serialize};

use self::{canvas::Canvas, interact::Interaction, picture::Picture, tools::Toolbox};
use super::{
    commands::{self, Command, PendingCommand},
    theme,
    widgets::{
        self,
        thumbnail::{self, Thumbnails},
    },
};
use crate::editor::{
    preview::{cut_off::CutOffWatch, drawer::DeviceSource, player::Player},
    project::{background::Waker, session::Session},
};

/// What is drawn under and over the picture, and whether drags snap to it.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Overlays {
    pub(crate) checkerboard: bool,
    pub(crate) pixel_grid: bool,
    pub(crate) onion_skin: bool,
    pub(crate) trail: bool,
    pub(crate) wireframe: bool,
    pub(crate) bones: bool,
    pub(crate) snaps: bool,
}

pub(crate) struct Viewport {
    canvas: Canvas,
    tools: Toolbox,
    interaction: Interaction,
    cut_off: CutOffWatch,
    waker: Waker,
    pub(crate) area: Rect,
}

impl Default for Overlays {
    fn default() -> Self {
        Self {
            checkerboard: true,
            pixel_grid: false,
            onion_skin: false,
            trail: false,
            wireframe: false,
            bones: true,
            snaps: true,
        }
    }
}

impl Viewport {
    pub(crate) fn new(devices: DeviceSource, waker: Waker) -> Self {
        Self {
            canvas: Canvas::new(Picture::new(devices, waker.clone())),
            tools: Toolbox::default(),
            interaction: Interaction::default(),
            cut_off: CutOffWatch::default(),
            waker,
            area: Rect::NOTHING,
        }
    }

    /// Called every frame, as a picture may be finished while the viewport is hidden.
    pub(crate) fn receive(&mut self) {
        self.canvas.picture.drawer.receive();
    }

    #[cfg(test)]
    pub(crate) fn is_drawing(&self) -> bool {
        self.canvas.picture.drawer.is_drawing()
    }

    #[cfg(test)]
    pub(crate) fn zoom(&self) -> f32 {
        self.canvas.zoom
    }

    /// A texture belongs to its window, so a new window needs the picture drawn again.
    pub(crate) fn forget_picture(&mut self) {
        self.canvas.picture.clear();
    }

    pub(crate) fn fit(&mut self) {
        self.canvas.camera = None;
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        overlays: &mut Overlays,
        thumbnails: &Thumbnails,
        pending: &mut PendingCommand,
    ) {
        self.check_cut_off(ui, session, player);
        egui::Panel::top("viewport tools")
            .frame(theme::bar())
            .show(ui, |ui| self.toolbar(ui, session, overlays, pending));
        if player.rig(session).is_some() {
            egui::Panel::top("rig tools")
                .frame(theme::bar())
                .show(ui, |ui| self.rig_bar(ui, session, pending));
        }
        rig_bar::show_offer(ui, session, pending);
        let (area, background) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        background.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Canvas view"));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        ui.set_clip_rect(area);
        self.area = area;
        let value = player.sampled.as_ref().zip(player.compiled.as_ref()).and_then(|(sampled, compiled)| {
            Some(&sampled.request.clip.node)
                .filter(|node| compiled.value(node).is_ok_and(|value| !matches!(value, Value::Picture(_))))
        });
        if let Some(node) = value {
            thumbnail::paint(ui.painter(), area, node, thumbnails, player);
        } else {
            let projection = self.canvas.show(ui, area, player, *overlays);
            widgets::color_picker::offer_picture(ui, area, |at| projection.to_scene(at));
            if player.sampled.is_none() && player.clip_error.is_none() && !self.has_tool() {
                widgets::hint(ui.painter(), area, "Nothing is wired to Output yet.");
            }
            self.tools.snaps = overlays.snaps;
            self.tools.shows_bones = overlays.bones;
            if self.has_tool() {
                player.set_interacting(false);
            }
            if player.live.is_interacting() {
                self.interaction.follow_pointer(&background, projection, player);
            } else {
                self.show_tools(ui, &background, projection, session, player, pending);
            }
            rig_bar::show_mode(ui, area, session, player);
            self.show_notes(ui, player);
            interact::show_switch(ui, area, player, pending);
        }
        self.show_error(ui, player);
    }

    /// Called every frame, before the shortcuts are read.
    pub(crate) fn read_control_keys(
        &mut self,
        context: &egui::Context,
        player: &mut Player,
        has_keyboard: bool,
    ) {
        self.interaction.read_keys(context, player, has_keyboard);
    }

    /// Not during a drag, whose edits come faster than the answers would.
    fn check_cut_off(&mut self, ui: &Ui, session: &Session, player: &Player) {
        if !ui.input(|input| input.pointer.any_down()) {
            let clip =
                player.output.as_deref().filter(|_| session.scope().is_empty() && session.solo.is_none());
            self.cut_off.follow(player.whole.as_ref(), clip, player.live.take_name(), &self.waker);
        }
    }

    fn toolbar(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        overlays: &mut Overlays,
        pending: &mut PendingCommand,
    ) {
        ui.horizontal(|ui| {
            let hint =
                |ui: &Ui, text: &str, command| format!("{text} ({})", commands::shortcut(ui.ctx(), &command));
            self.tool_buttons(ui, &mut overlays.snaps);
            let keeps_open = egui::containers::menu::MenuConfig::new()
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            egui::containers::menu::MenuButton::new("Show").config(keeps_open).ui(ui, |ui| {
                ui.checkbox(&mut overlays.checkerboard, "Checkerboard");
                ui.checkbox(&mut overlays.pixel_grid, "Pixel grid").on_hover_text("From a zoom of 400% on");
                ui.checkbox(&mut overlays.onion_skin, "Onion skin");
                ui.checkbox(&mut overlays.trail, "Motion trail").on_hover_text("Of the selected node");
                ui.checkbox(&mut overlays.wireframe, "Wireframe");
                ui.checkbox(&mut overlays.bones, "Bones");
            });
            let zoom = ui.button(format!("{:.0}%", self.canvas.zoom * ui.pixels_per_point() * 100.0));
            widgets::name(&zoom, "Zoom to fit");
            if zoom.on_hover_text(hint(ui, "Zoom to fit", Command::Fit)).clicked() {
                self.fit();
            }
            self.fit_canvas_button(ui, pending);
            if let Some(solo) = session.solo.clone() {
                let chip = egui::Button::new(format!("Only {solo}  🗙")).fill(theme::OUTPUT_FILL).truncate();
                if ui.add(chip).on_hover_text("Show the output again").clicked() {
                    session.solo = None;
                }
            }
        });
    }

    fn fit_canvas_button(&self, ui: &mut Ui, pending: &mut PendingCommand) {
        let label = RichText::new("Fit canvas");
        let button = if self.cut_off.is_cut_off() {
            egui::Button::new(label.color(theme::BACKGROUND)).fill(theme::severity_color(Severity::Warning))
        } else {
            egui::Button::new(label)
        };
        if ui.add(button).on_hover_text("Resize the canvas so that it holds every frame").clicked() {
            pending.request(Command::FitCanvas);
        }
    }

    /// A line in the top corner, on how the picture falls short.
    fn show_notes(&self, ui: &mut Ui, player: &Player) {
        let drawer = &self.canvas.picture.drawer;
        let warning = theme::severity_color(Severity::Warning);
        let notes = [
            (self.cut_off.is_cut_off(), "This clip is cut off by the canvas", warning),
            // An effect ends on an empty frame, which would look like a fault.
            (player.is_playing && !player.is_running(), "Ended: Space plays it again", theme::DIM_TEXT),
            (drawer.is_draft(), "Draft: sharp once it rests", theme::DIM_TEXT),
            (drawer.is_late() && !drawer.is_draft(), "Drawing…", theme::DIM_TEXT),
        ];
        let line = egui::UiBuilder::new()
            .max_rect(self.area.shrink(4.0))
            .layout(egui::Layout::left_to_right(egui::Align::Min));
        let ui = &mut ui.new_child(line);
        for (_, text, color) in notes.into_iter().filter(|(applies, ..)| *applies) {
            let backing = egui::Frame::new().fill(theme::PANEL).corner_radius(3).inner_margin(vec2(5.0, 1.0));
            backing.show(ui, |ui| ui.label(RichText::new(text).size(11.5).color(color)));
        }
    }

    /// A banner along the bottom, if the picture is not what the document says.
    fn show_error(&self, ui: &Ui, player: &Player) {
        let error = player
            .clip_error
            .as_ref()
            .map(ToString::to_string)
            .or(player.sample_error.as_ref().map(ToString::to_string))
            .or(self.canvas.picture.error.as_ref().map(ToString::to_string));
        let Some(error) = error else { return };
        let line = Type::relabel(widgets::first_line(&error));
        let text = ui.painter().layout(
            line,
            egui::FontId::proportional(12.5),
            Color32::WHITE,
            self.area.width() - 16.0,
        );
        let banner = self.area.with_min_y(self.area.bottom() - text.size().y - 12.0);
        ui.painter().rect_filled(banner, 0.0, theme::ERROR_FILL);
        ui.painter().galley(banner.min + vec2(8.0, 6.0), text, Color32::WHITE);
    }
}
