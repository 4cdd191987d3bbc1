//! A pen on paper: its strokes, their timing, and the byte codes that store them.

pub(crate) mod code;
pub(crate) mod font;
mod stamps;
mod strokes;
mod trail;

use kurbo::Rect;

pub(crate) use self::{
    stamps::{Stamp, Stamps},
    strokes::{PenSettings, Strokes},
};
use crate::{Anim, Color, Picture, Texture};

/// What a pen node wrote, kept so that it can be encoded.
pub(crate) enum Ink {
    Strokes { strokes: std::sync::Arc<Strokes>, width: Anim<f64> },
    Stamps(std::sync::Arc<Stamps>),
}

/// White marks, flattened before they are coloured so that overlaps do not darken, even if they fade later.
fn inked(marks: Picture, frame: Rect, color: Color) -> Picture {
    Picture::colored_sprite(Texture::layer(marks, frame), frame, color)
}

/// Whole pixels keep the layer's grid on the canvas's.
fn frame_of(bounds: Rect) -> Rect {
    bounds.expand()
}
