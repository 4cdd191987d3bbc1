//! What typesetting needs of a font of either kind.

use kurbo::Vec2;

use super::{BitmapFont, OutlineFont};
use crate::Picture;

/// Distances are in ems, with y down.
pub(crate) enum Font {
    Outline(OutlineFont),
    Bitmap(BitmapFont),
}

/// One glyph of a shaped run.
pub(super) struct Glyph {
    /// 0 if the font lacks the character.
    pub(super) id: u32,
    /// The byte at which its letter starts.
    pub(super) cluster: usize,
    pub(super) offset: Vec2,
    pub(super) advance: f64,
}

impl Font {
    /// The size that a bitmap font was drawn at, in pixels.
    pub(crate) fn own_size(&self) -> Option<f64> {
        match self {
            Self::Outline(_) => None,
            Self::Bitmap(font) => Some(font.size()),
        }
    }

    /// Its own size, if it is pixel art that would come out uneven at `size`.
    pub(crate) fn own_size_if_uneven_at(&self, size: f64) -> Option<f64> {
        match self {
            Self::Bitmap(font) if size % font.size() != 0.0 && font.has_hard_edges() => Some(font.size()),
            _ => None,
        }
    }

    /// How far the baseline lies below the middle of a line.
    pub(super) fn baseline(&self) -> f64 {
        match self {
            Self::Outline(font) => font.baseline(),
            Self::Bitmap(font) => font.baseline(),
        }
    }

    /// The glyphs of a run in one script and direction, from left to right.
    pub(super) fn shape(&self, run: &str, is_right_to_left: bool) -> Vec<Glyph> {
        match self {
            Self::Outline(font) => font.shape(run, is_right_to_left),
            Self::Bitmap(font) => font.shape(run, is_right_to_left),
        }
    }

    /// A glyph at `size` pixels, standing on (0, 0). A space has no picture.
    pub(super) fn draw(&self, id: u32, size: f64) -> Option<Picture> {
        match self {
            Self::Outline(font) => font.draw(id, size),
            Self::Bitmap(font) => font.draw(id, size),
        }
    }
}
