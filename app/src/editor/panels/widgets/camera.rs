//! Pan and zoom, for the node view, the states diagram and the viewport.

use eframe::egui::{Pos2, Rect, Ui, Vec2};

use super::wheel::is_wheel;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Camera {
    /// Where the content's origin lies on screen.
    pub(crate) origin: Pos2,
    pub(crate) zoom: f32,
}

impl Camera {
    /// Shows all of `content` in `screen`, at the zoom that `choose` makes of the largest that would.
    pub(crate) fn fitting(content: Rect, screen: Rect, choose: impl Fn(f32) -> f32) -> Self {
        let zoom =
            choose((screen.shrink(12.0).size() / content.size().max(Vec2::splat(1.0))).min_elem().max(1e-3));
        Self { origin: screen.center() - content.center().to_vec2() * zoom, zoom }
    }

    pub(crate) fn to_screen(self, point: Pos2) -> Pos2 {
        self.origin + point.to_vec2() * self.zoom
    }

    pub(crate) fn to_content(self, point: Pos2) -> Pos2 {
        ((point - self.origin) / self.zoom).to_pos2()
    }

    pub(crate) fn rect_to_screen(self, area: Rect) -> Rect {
        Rect::from_min_max(self.to_screen(area.min), self.to_screen(area.max))
    }

    pub(crate) fn rect_to_content(self, area: Rect) -> Rect {
        Rect::from_min_max(self.to_content(area.min), self.to_content(area.max))
    }

    /// Pans no further than it must to show `content`, or at least its top left.
    pub(crate) fn revealing(mut self, content: Rect, screen: Rect) -> Self {
        let screen = screen.shrink(12.0);
        self.origin += (screen.max - self.to_screen(content.max)).min(Vec2::ZERO);
        self.origin += (screen.min - self.to_screen(content.min)).max(Vec2::ZERO);
        self
    }

    /// A middle or right drag pans, and so does a trackpad's scroll. A wheel, a pinch or Ctrl and scroll zooms
    /// about the pointer.
    pub(crate) fn pan_and_zoom(&mut self, ui: &Ui, area: Rect, [least, most]: [f32; 2]) {
        let is_ours = |at: Pos2| {
            area.contains(at) && ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        };
        let pointer = ui.input(|input| input.pointer.clone());
        let scroll = ui.input(|input| input.smooth_scroll_delta());
        let pinch = ui.input(|input| input.zoom_delta());
        if (pointer.middle_down() || pointer.secondary_down())
            && pointer.press_origin().is_some_and(is_ours)
            && !pointer.any_pressed()
        {
            self.origin += pointer.delta();
        }
        let Some(at) = pointer.hover_pos().filter(|at| is_ours(*at)) else { return };
        let is_wheel = is_wheel(ui);
        let pan = if is_wheel { Vec2::ZERO } else { scroll };
        let factor = if is_wheel { (scroll.y / 250.0).exp() } else { 1.0 };
        let anchor = self.to_content(at);
        let zoom = self.zoom * pinch * factor;
        if zoom != self.zoom {
            self.zoom = zoom.clamp(least, most);
            self.origin = at - anchor.to_vec2() * self.zoom;
        }
        self.origin += pan;
    }
}
