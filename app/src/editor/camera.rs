//! Pan and zoom.

use eframe::egui::{Pos2, Rect, Response, Ui, Vec2};

const ZOOM_RANGE: [f32; 2] = [0.2, 2.0];

#[derive(Clone, Copy)]
pub(super) struct Camera {
    /// Where the graph's origin lies on screen.
    origin: Pos2,
    pub(super) zoom: f32,
}

impl Camera {
    /// Shows all of `content` in `screen`, without enlarging it.
    pub(super) fn fitting(content: Rect, screen: Rect) -> Self {
        let zoom = (screen.shrink(16.0).size() / content.size()).min_elem().clamp(ZOOM_RANGE[0], 1.0);
        Self { origin: screen.center() - content.center().to_vec2() * zoom, zoom }
    }

    pub(super) fn to_screen(self, point: Pos2) -> Pos2 {
        self.origin + point.to_vec2() * self.zoom
    }

    pub(super) fn to_graph(self, point: Pos2) -> Pos2 {
        ((point - self.origin) / self.zoom).to_pos2()
    }

    /// Pans no further than it must to show `content`, or at least its top left.
    pub(super) fn revealing(mut self, content: Rect, screen: Rect) -> Self {
        let screen = screen.shrink(16.0);
        self.pan((screen.max - self.to_screen(content.max)).min(Vec2::ZERO));
        self.pan((screen.min - self.to_screen(content.min)).max(Vec2::ZERO));
        self
    }

    pub(super) fn pan(&mut self, by: Vec2) {
        self.origin += by;
    }

    /// Dragging the background or scrolling pans; pinching, or scrolling with Ctrl, zooms about the pointer.
    pub(super) fn steer(&mut self, ui: &Ui, background: &Response) {
        self.pan(background.drag_delta());
        let Some(pointer) =
            ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(background.rect))
        else {
            return;
        };
        let (scroll, pinch): (Vec2, f32) =
            ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        let anchor = self.to_graph(pointer);
        self.zoom = (self.zoom * pinch).clamp(ZOOM_RANGE[0], ZOOM_RANGE[1]);
        self.origin = pointer - anchor.to_vec2() * self.zoom + scroll;
    }
}
