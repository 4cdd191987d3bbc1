//! Notices a picture that leaves its canvas.

use flipwire_gpu::{Frame, View};
use flipwire_graph::{DrawList, Time, kurbo::Rect};

/// The first instant at which something is cut off, and the sides where anything ever is.
#[derive(Default)]
pub(crate) struct Overflow {
    first: Option<Time>,
    sides: [bool; 4],
}

impl Overflow {
    /// A quad that sticks out counts only if it is wholly outside or that edge of the frame is drawn on, as
    /// sprites often have clear margins.
    pub(crate) fn watch(&mut self, at: Time, list: &DrawList, view: &View, frame: &Frame) {
        const SLACK: f64 = 0.01;
        let [width, height] = frame.size().map(|side| side as usize);
        let behind = view.background.to_bytes();
        let is_drawn_on = |side: usize| {
            let (start, step, count) = [
                (0, width, height),
                (0, 1, width),
                (width - 1, width, height),
                ((height - 1) * width, 1, width),
            ][side];
            let differs =
                |pixel: &[u8; 4]| if behind[3] == u8::MAX { *pixel != behind } else { pixel[3] != behind[3] };
            frame.pixels()[start..].iter().step_by(step).take(count).any(differs)
        };
        let drawn_on = [0, 1, 2, 3].map(is_drawn_on);
        let right = width as f64;
        let bottom = height as f64;
        for quad in list.quads().iter().filter(|quad| quad.colors.iter().any(|color| color.0[3] > 0.0)) {
            let [a, b, c, d] = if view.pixel_art {
                quad.snapped(view.transform)
            } else {
                quad.corners.map(|corner| view.transform * corner)
            };
            let area = Rect::from_points(a, b).union_pt(c).union_pt(d);
            let beyond = [-area.x0, -area.y0, area.x1 - right, area.y1 - bottom];
            // A backdrop is meant to run off every side.
            if area.area() == 0.0 || beyond.iter().all(|beyond| *beyond > -SLACK) {
                continue;
            }
            for side in 0..4 {
                let extent = [area.width(), area.height()][side % 2];
                if beyond[side] > SLACK && (drawn_on[side] || beyond[side] >= extent) {
                    self.first = Some(self.first.map_or(at, |first| first.min(at)));
                    self.sides[side] = true;
                }
            }
        }
    }

    pub(crate) fn note(&self) -> Option<String> {
        let sides =
            ["left", "top", "right", "bottom"].into_iter().zip(self.sides).filter(|(_, spills)| *spills);
        let sides: Vec<&str> = sides.map(|(name, _)| name).collect();
        let seconds = (self.first?.seconds() * 1000.0).round() / 1000.0;
        Some(format!(
            "the picture leaves the canvas ({}), first at {seconds} s; a canvas size of \"auto\" would fit it",
            sides.join(", ")
        ))
    }
}
