//! A pen on paper: its strokes, their timing, and the byte codes that store them.

pub(crate) mod code;
pub(crate) mod font;
mod stamps;
mod strokes;

use kurbo::Rect;

pub(crate) use self::{
    stamps::{Stamp, Stamps},
    strokes::{Hand, Strokes},
};
use crate::{Anim, Color, Picture, Quad, Texture};

/// What a pen node wrote, kept so that it can be encoded.
pub(crate) enum Ink {
    Strokes { strokes: std::sync::Arc<Strokes>, width: Anim<f64> },
    Stamps(std::sync::Arc<Stamps>),
}

/// White marks, flattened before they are coloured so that overlaps do not darken, even if they fade later.
fn inked(marks: Vec<Quad>, bounds: Rect, color: Color) -> Picture {
    // Whole pixels keep the layer's grid on the canvas's.
    let frame = bounds.expand();
    if marks.is_empty() {
        return Picture::mesh(marks, frame);
    }
    Picture::colored_sprite(Texture::layer(Picture::mesh(marks, frame), frame), frame, color)
}
