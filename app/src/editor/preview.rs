//! The picture and its transport controls.

use eframe::{
    egui::{self, Color32, Rect, Sense, TextureId, Ui, pos2, vec2},
    egui_wgpu::RenderState,
    wgpu::FilterMode,
};
use flipwire_gpu::{GpuRenderer, RenderError, View};
use flipwire_graph::Document;

use super::{player::Player, theme};

const CHECKER_POINTS: f32 = 10.0;

pub(super) struct Preview {
    gpu: RenderState,
    renderer: GpuRenderer,
    shown: Option<(TextureId, View)>,
    render_error: Option<String>,
}

impl Preview {
    pub(super) fn new(gpu: RenderState) -> Result<Self, RenderError> {
        Ok(Self {
            renderer: GpuRenderer::new(&gpu.device, &gpu.queue)?,
            gpu,
            shown: None,
            render_error: None,
        })
    }

    pub(super) fn show(&mut self, ui: &mut Ui, player: &mut Player, document: &Document) {
        self.render_fresh_frame(player);
        egui::Panel::bottom("transport").frame(theme::bar()).show(ui, |ui| transport(ui, player, document));
        let (area, response) = ui.allocate_exact_size(ui.available_size(), Sense::hover());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Image, true, "Preview"));
        let painter = ui.painter_at(area);
        painter.rect_filled(area, 0.0, theme::WELL);
        match self.shown.filter(|_| player.reel.is_some()) {
            Some((texture, view)) => {
                let canvas = fitted(&view, area.shrink(4.0), ui.pixels_per_point());
                checkerboard(&painter, canvas);
                painter.image(
                    texture,
                    canvas,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
            None if player.output.is_none() => {
                theme::hint(&painter, area, "Wire a picture into Output to see it here.")
            }
            None => {}
        }
        let sample_error = player.sample_error.as_ref().map(ToString::to_string);
        if let Some(problem) = player.trouble.clone().or(sample_error).or(self.render_error.clone()) {
            let problem = problem.lines().next().unwrap_or_default().to_owned();
            let text = painter.layout(
                problem,
                egui::FontId::proportional(12.5),
                Color32::WHITE,
                area.width() - 16.0,
            );
            let banner = area.with_min_y(area.bottom() - text.size().y - 12.0);
            painter.rect_filled(banner, 0.0, theme::ERROR_FILL);
            painter.galley(banner.min + vec2(8.0, 6.0), text, Color32::WHITE);
        }
    }

    fn render_fresh_frame(&mut self, player: &mut Player) {
        let Some((reel, list)) = player.fresh_frame.take() else { return };
        let drawn = self.renderer.draw(&list, &reel.view);
        self.render_error = drawn.as_ref().err().map(ToString::to_string);
        let Ok(texture) = drawn else { return };
        let filter = if reel.view.pixel_art { FilterMode::Nearest } else { FilterMode::Linear };
        let mut textures = self.gpu.renderer.write();
        let id = self.shown.map_or_else(
            || textures.register_native_texture(&self.gpu.device, &texture, filter),
            |(id, _)| id,
        );
        textures.update_egui_texture_from_wgpu_texture(&self.gpu.device, &texture, filter, id);
        self.shown = Some((id, reel.view));
    }
}

/// Pixel art is enlarged only by whole numbers, so that its pixels stay equal; nothing else is enlarged.
fn fitted(view: &View, area: Rect, pixels_per_point: f32) -> Rect {
    let size = vec2(view.size[0] as f32, view.size[1] as f32) / pixels_per_point;
    let room = (area.size() / size).min_elem().max(0.0);
    let zoom = if view.pixel_art && room >= 1.0 { room.floor() } else { room.min(pixels_per_point) };
    let corner = ((area.center() - size * zoom / 2.0) * pixels_per_point).round() / pixels_per_point;
    Rect::from_min_size(corner, size * zoom)
}

pub(super) fn checkerboard(painter: &egui::Painter, area: Rect) {
    let painter = painter.with_clip_rect(area);
    painter.rect_filled(area, 0.0, Color32::from_gray(58));
    let [columns, rows] = [area.width(), area.height()].map(|side| (side / CHECKER_POINTS).ceil() as u32);
    for (column, row) in
        (0..rows).flat_map(|row| (row % 2..columns).step_by(2).map(move |column| (column, row)))
    {
        let corner = area.min + vec2(column as f32, row as f32) * CHECKER_POINTS;
        painter.rect_filled(
            Rect::from_min_size(corner, egui::Vec2::splat(CHECKER_POINTS)),
            0.0,
            Color32::from_gray(72),
        );
    }
}

fn transport(ui: &mut Ui, player: &mut Player, document: &Document) {
    ui.horizontal(|ui| {
        let (icon, action) = if player.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
        let button =
            ui.add_sized([28.0, 20.0], egui::Button::new(icon)).on_hover_text(format!("{action} (Space)"));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, action));
        player.is_playing ^= button.clicked();
        if document.outputs().nth(1).is_some() {
            let current = player.output.clone().unwrap_or_default();
            egui::ComboBox::from_id_salt("output").width(64.0).selected_text(current).show_ui(ui, |ui| {
                for (name, _) in document.outputs() {
                    ui.selectable_value(&mut player.output, Some(name.to_owned()), name);
                }
            });
        }
        let Some(reel) = player.reel.clone() else { return };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let (mut frame, count) = (player.frame(), reel.frames.len());
            let (seconds, digits) = (reel.frames[frame].seconds(), count.to_string().len());
            ui.monospace(format!("{seconds:5.2} s {:>digits$}/{count}", frame + 1));
            ui.spacing_mut().slider_width = ui.available_width();
            let slider = egui::Slider::new(&mut frame, 0..=count - 1)
                .show_value(false)
                .smart_aim(false)
                .trailing_fill(true);
            let scrubber = ui.add(slider);
            scrubber.widget_info(|| egui::WidgetInfo::slider(true, frame as f64, "Frame"));
            if scrubber.changed() || scrubber.dragged() {
                player.seek(frame as isize);
            }
        });
    });
}
