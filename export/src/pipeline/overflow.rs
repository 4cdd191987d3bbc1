//! Notices a picture that leaves its canvas.

use flipwire_gpu::{Frame, View};
use flipwire_graph::{
    DrawList, Time,
    kurbo::{Affine, Rect},
};

/// In pixels.
const SLACK: f64 = 0.01;

/// The first instant at which something is cut off, and the sides where anything ever is.
#[derive(Default)]
pub(crate) struct Overflow {
    first: Option<Time>,
    sides: [bool; 4],
}

/// A quad that sticks out of the canvas.
pub(super) struct Overhang {
    /// Left, top, right or bottom.
    side: usize,
    is_wholly_outside: bool,
}

impl Overflow {
    /// A quad that sticks out counts only if it is wholly outside or that edge of the frame is drawn on, as
    /// sprites often have clear margins.
    pub(crate) fn watch(&mut self, at: Time, list: &DrawList, view: &View, frame: &Frame) {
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
        for Overhang { side, is_wholly_outside } in overhangs(list, view) {
            if drawn_on[side] || is_wholly_outside {
                self.first = Some(self.first.map_or(at, |first| first.min(at)));
                self.sides[side] = true;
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

pub(super) fn overhangs(list: &DrawList, view: &View) -> impl Iterator<Item = Overhang> {
    let [right, bottom] = view.size.map(f64::from);
    visible_areas(list, view.transform, view.pixel_art).flat_map(move |area| {
        let beyond = [-area.x0, -area.y0, area.x1 - right, area.y1 - bottom];
        // A backdrop is meant to run off every side.
        let is_backdrop = beyond.iter().all(|beyond| *beyond > -SLACK);
        (0..4).filter(move |side| !is_backdrop && beyond[*side] > SLACK).map(move |side| Overhang {
            side,
            is_wholly_outside: beyond[side] >= [area.width(), area.height()][side % 2],
        })
    })
}

/// The pixels that hold each quad which can be seen.
pub(super) fn visible_areas(
    list: &DrawList,
    to_pixels: Affine,
    pixel_art: bool,
) -> impl Iterator<Item = Rect> {
    let quads = list.quads().iter().filter(|quad| quad.colors.iter().any(|color| color.0[3] > 0.0));
    let areas = quads.map(move |quad| {
        let [a, b, c, d] =
            if pixel_art { quad.snapped(to_pixels) } else { quad.corners.map(|corner| to_pixels * corner) };
        Rect::from_points(a, b).union_pt(c).union_pt(d)
    });
    areas.filter(|area| area.area() != 0.0)
}
