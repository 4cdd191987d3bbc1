//! A small map of the whole graph, shown while some of it is out of sight.

use eframe::egui::{self, Align2, Sense, StrokeKind, Ui, Vec2, vec2};

use super::NodeView;
use crate::editor::panels::{theme, widgets::camera::Camera};

const LARGEST: Vec2 = vec2(150.0, 90.0);
const PADDING: f32 = 6.0;

impl NodeView {
    /// A click or a drag on the map brings that place to the middle of the view.
    pub(super) fn show_overview(&mut self, ui: &Ui, camera: Camera) {
        let in_view = camera.rect_to_content(self.area);
        if self.board.areas.iter().all(|area| in_view.intersects(*area)) {
            return;
        }
        let graph = self.board.extent();
        let zoom = (LARGEST / graph.size()).min_elem();
        let inner = Align2::RIGHT_BOTTOM.align_size_within_rect(graph.size() * zoom, self.area.shrink(14.0));
        let map = Camera { origin: inner.min - graph.min.to_vec2() * zoom, zoom };
        let outer = inner.expand(PADDING);
        let painter = ui.painter_at(outer);
        painter.rect(outer, 4.0, theme::SEPARATOR, (1.0, theme::OUTLINE), StrokeKind::Inside);
        painter.add(egui::Shape::Mesh(self.board.map(&self.cards, map)));
        let seen = map.rect_to_screen(in_view).intersect(outer.shrink(2.0));
        painter.rect_stroke(seen, 1.0, (1.0, theme::TEXT), StrokeKind::Inside);

        let response = ui.interact(outer, egui::Id::new("overview"), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Overview"));
        if let Some(at) = response.interact_pointer_pos() {
            let origin = self.area.center() - map.to_content(inner.clamp(at)).to_vec2() * camera.zoom;
            self.camera = Some(Camera { origin, ..camera });
            self.is_moved_by_user = true;
            ui.ctx().request_repaint();
        }
    }
}
