//! What part of a picture to draw, and how.

use flipwire_graph::{Color, kurbo::Affine};

/// A rectangle of pixels to draw into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct View {
    /// The width and height in pixels.
    pub size: [u32; 2],
    /// Maps the picture's coordinates to pixels.
    pub transform: Affine,
    /// What lies behind everything.
    pub background: Color,
    /// Whether to snap sprites to whole pixels and leave textures and edges unsmoothed.
    pub pixel_art: bool,
    /// Whether to smooth the edges of quads, which can halve the speed. Pixel art never is, and in a pass of
    /// the caller's its [`Target`](crate::Target) decides for all but layers.
    pub smooth_edges: bool,
    /// Whether pixel art is turned and scaled with unbroken outlines, which takes layers for each such sprite.
    pub clean_rotation: bool,
}

impl View {
    /// A smooth, clear view with (0, 0) at its top left corner.
    pub fn new(size: [u32; 2]) -> Self {
        Self {
            size,
            transform: Affine::IDENTITY,
            background: Color::CLEAR,
            pixel_art: false,
            smooth_edges: true,
            clean_rotation: false,
        }
    }
}
