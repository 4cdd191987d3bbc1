//! The picture, and what can be done to it directly.

mod canvas;
mod draft;
mod editing;
mod gizmo;
mod handle;
mod node_handles;
mod tools;

use eframe::{
    egui::{self, Color32, Rect, Sense, Ui, vec2},
    egui_wgpu::RenderState,
};
use flipwire_gpu::RenderError;
use flipwire_graph::Value;
use serde::{Deserialize, Serialize};

use self::{canvas::Canvas, tools::Toolbox};
use super::{
    commands::{self, Command, PendingCommand},
    theme,
    widgets::{
        self,
        thumbnail::{self, Thumbnails},
    },
};
use crate::editor::{preview::player::Player, project::session::Session};

/// What is drawn under and over the picture.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Overlays {
    pub(crate) checkerboard: bool,
    pub(crate) pixel_grid: bool,
    pub(crate) onion_skin: bool,
    pub(crate) trail: bool,
    pub(crate) wireframe: bool,
}

pub(crate) struct Viewport {
    canvas: Canvas,
    tools: Toolbox,
    pub(crate) area: Rect,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { checkerboard: true, pixel_grid: false, onion_skin: false, trail: false, wireframe: false }
    }
}

impl Viewport {
    pub(crate) fn new(gpu: RenderState) -> Result<Self, RenderError> {
        Ok(Self { canvas: Canvas::new(gpu)?, tools: Toolbox::default(), area: Rect::NOTHING })
    }

    #[cfg(test)]
    pub(crate) fn device(&self) -> &eframe::wgpu::Device {
        &self.canvas.gpu.device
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
        egui::Panel::top("viewport tools")
            .frame(theme::bar())
            .show(ui, |ui| self.toolbar(ui, session, overlays));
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
            self.show_tools(ui, &background, projection, session, player, pending);
        }
        self.show_error(ui, player);
    }

    fn toolbar(&mut self, ui: &mut Ui, session: &mut Session, overlays: &mut Overlays) {
        ui.horizontal(|ui| {
            let hint =
                |ui: &Ui, text: &str, command| format!("{text} ({})", commands::shortcut(ui.ctx(), &command));
            self.tool_buttons(ui);
            let keeps_open = egui::containers::menu::MenuConfig::new()
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            egui::containers::menu::MenuButton::new("Show").config(keeps_open).ui(ui, |ui| {
                ui.checkbox(&mut overlays.checkerboard, "Checkerboard");
                ui.checkbox(&mut overlays.pixel_grid, "Pixel grid").on_hover_text("From a zoom of 400% on");
                ui.checkbox(&mut overlays.onion_skin, "Onion skin");
                ui.checkbox(&mut overlays.trail, "Motion trail").on_hover_text("Of the selected node");
                ui.checkbox(&mut overlays.wireframe, "Wireframe");
            });
            let zoom = ui.button(format!("{:.0}%", self.canvas.zoom * ui.pixels_per_point() * 100.0));
            widgets::name(&zoom, "Fit the canvas");
            if zoom.on_hover_text(hint(ui, "Fit the canvas", Command::Fit)).clicked() {
                self.fit();
            }
            if let Some(solo) = session.solo.clone() {
                let chip = egui::Button::new(format!("Only {solo}  🗙")).fill(theme::OUTPUT_FILL).truncate();
                if ui.add(chip).on_hover_text("Show the output again").clicked() {
                    session.solo = None;
                }
            }
            if self.canvas.shows_draft() {
                ui.weak("Draft")
                    .on_hover_text("With no GPU, this is too slow to play sharp. Pause to see it in full.");
            }
        });
    }

    /// A banner along the bottom, if the picture is not what the document says.
    fn show_error(&self, ui: &Ui, player: &Player) {
        let error = player
            .clip_error
            .as_ref()
            .map(ToString::to_string)
            .or(player.sample_error.as_ref().map(ToString::to_string))
            .or(self.canvas.error.as_ref().map(ToString::to_string));
        let Some(error) = error else { return };
        let line = widgets::first_line(&error).to_owned();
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
