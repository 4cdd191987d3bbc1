//! The band under the ruler: what plays once, what loops, and the part that the preview is kept to.

use eframe::egui::{self, Align2, Color32, CursorIcon, PointerButton, Rect, Sense, StrokeKind, Ui, vec2};

use super::{View, ruler};
use crate::editor::panels::{theme, widgets};

const ONCE: Color32 = Color32::from_rgb(0x6b, 0x52, 0x22);
const LOOPS: Color32 = Color32::from_rgb(0x27, 0x63, 0x4c);
const TEXT_SIZE: f32 = 10.0;

impl View<'_> {
    pub(super) fn show_band(&mut self, ui: &Ui, band: Rect) {
        self.paint_playback(ui, band);
        let response = ui.interact(band, ui.id().with("range"), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, "Loop range"));
        let player = &mut *self.player;
        let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
        if let Some((from, to)) = ends.filter(|_| response.dragged_by(PointerButton::Primary)) {
            let [a, b] = [from, to].map(|at| self.axis.frame_at(at.x));
            player.range = (a != b).then_some([a.min(b), a.max(b)]);
        }
        player.range.take_if(|_| response.clicked());
        if response.double_clicked() {
            let clip = player.clip.as_ref().filter(|_| player.live.take().is_none());
            player.range = clip.map(|clip| [clip.loop_start_seconds, clip.end_seconds]);
        }
        if let Some([start, end]) = player.range {
            let range = Rect::from_x_y_ranges(self.axis.x(start)..=self.axis.x(end), band.y_range());
            let fill = theme::MARKER.gamma_multiply(0.25);
            ui.painter().rect(range, 2.0, fill, (1.5, theme::MARKER), StrokeKind::Inside);
        }
        response
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text("Drag to preview a part over and over, or click to play it all");
        self.show_end_of_poses(ui, band);
    }

    fn paint_playback(&self, ui: &Ui, band: Rect) {
        let part = |[start, end]: [f64; 2], fill: Color32, text: &str| {
            let area = Rect::from_x_y_ranges(self.axis.x(start)..=self.axis.x(end), band.y_range());
            ui.painter().rect_filled(area.shrink(0.5), 2.0, fill);
            let room = area.intersect(band).shrink2(vec2(6.0, 0.0));
            widgets::text(ui, room, Align2::LEFT_CENTER, text, TEXT_SIZE, theme::TEXT);
            ui.interact(area.intersect(band), ui.id().with(text), Sense::hover()).widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("Band: {text}"))
            });
        };
        if let Some(take) = self.player.live.take() {
            return part([0.0, take.seconds], theme::LIVE_FILL, &format!("take “{}”", take.name));
        } else if self.player.live.is_recording() {
            return part([0.0, self.player.seconds()], theme::RECORDING, "recording");
        }
        let end =
            ruler::clip_end(self.player).filter(|end| !self.player.runs_on() || *end > self.axis.seconds[0]);
        if self.player.runs_on() {
            part(
                [end.unwrap_or_default().max(self.axis.seconds[0]), self.axis.seconds[1]],
                theme::LIVE_FILL,
                "live: it runs on",
            );
        }
        let Some((clip, end)) = self.player.clip.as_ref().zip(end) else { return };
        let length = clip.anim.length();
        let after = if length.cycle().is_some() {
            if clip.loop_start_seconds > 0.0 {
                part([0.0, clip.loop_start_seconds], ONCE, "intro, once");
            }
            part([clip.loop_start_seconds, end], LOOPS, "loop");
            "⟲ repeats"
        } else if length.finite().is_some() {
            part([0.0, end], ONCE, "plays once");
            "end"
        } else {
            part([0.0, end], theme::OUTLINE, "never repeats");
            "goes on"
        };
        let x = self.axis.x(end);
        ui.painter().vline(x, band.y_range(), (2.0, theme::TEXT));
        if !self.player.runs_on() {
            widgets::text(
                ui,
                band.with_min_x(x + 5.0),
                Align2::LEFT_CENTER,
                after,
                TEXT_SIZE,
                theme::DIM_TEXT,
            );
        }
    }
}
