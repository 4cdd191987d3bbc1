//! What quads are painted with.

use std::sync::{Arc, LazyLock};

use kurbo::Rect;

use super::{Bitmap, Cell, Drawing, Filter, NinePatch, Picture};

/// The paint of a quad, named by its source or its shape and never by a place in an atlas.
///
/// A quad's UVs run from 0 to 1 across its texture, with v = 0 at the top. Cheap to clone.
#[derive(Clone, Debug)]
pub struct Texture(Arc<Named>);

#[derive(Clone, Debug)]
struct Named {
    paint: Paint,
    slot: Option<Arc<str>>,
    /// In UVs.
    nine_patches: Vec<NinePatch>,
}

/// What a [`Texture`] is made from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Paint {
    /// A cell of an image. Pixels outside the cell never bleed in.
    #[non_exhaustive]
    Image {
        /// The whole image.
        bitmap: Bitmap,
        /// The part that shows, which lies inside the image and is not empty.
        cell: Cell,
        /// The file, as the project wrote it.
        source: Option<String>,
    },
    /// Plain white, for the quad's colours to tint.
    Solid,
    /// A white ellipse that touches all four sides, rasterised at the size it is seen.
    Ellipse,
    /// Vector art, rasterised at the size it is seen.
    Drawing(Drawing),
    /// A picture, drawn into a texture of its own first.
    #[non_exhaustive]
    Layer {
        /// What is drawn.
        content: Picture,
        /// The part of it that the texture covers.
        frame: Rect,
        /// What is then done to it.
        filter: Option<Filter>,
    },
}

impl Paint {
    /// Whether a kernel fills it, so that it is one thing, whatever it reads.
    pub(super) fn is_filled(&self) -> bool {
        matches!(self, Self::Layer { filter: Some(Filter::Kernel(link)), .. } if !link.is_in_place)
    }

    /// A layer's content and frame, if it shows that where it lies, and not only its silhouette.
    pub(super) fn shown_layer(&self) -> Option<(&Picture, Rect)> {
        match self {
            Self::Layer { filter: Some(Filter::Silhouette { .. }), .. } => None,
            _ if self.is_filled() => None,
            Self::Layer { content, frame, .. } => Some((content, *frame)),
            _ => None,
        }
    }
}

impl Texture {
    /// A whole bitmap.
    pub fn image(bitmap: Bitmap) -> Self {
        let cell = Cell { origin: [0, 0], size: bitmap.size() };
        Self::cell(bitmap, cell)
    }

    /// One cell of a sprite sheet, cut down to what lies inside it.
    pub fn cell(bitmap: Bitmap, cell: Cell) -> Self {
        Self::from_file(bitmap, cell, None)
    }

    /// Plain white.
    pub fn solid() -> Self {
        static SOLID: LazyLock<Texture> = LazyLock::new(|| Texture::of(Paint::Solid));
        SOLID.clone()
    }

    /// A white ellipse.
    pub fn ellipse() -> Self {
        static ELLIPSE: LazyLock<Texture> = LazyLock::new(|| Texture::of(Paint::Ellipse));
        ELLIPSE.clone()
    }

    /// The part of `content` inside `frame`, flattened.
    pub fn layer(content: Picture, frame: Rect) -> Self {
        Self::filtered_layer(content, frame, None)
    }

    pub(crate) fn filtered_layer(content: Picture, frame: Rect, filter: Option<Filter>) -> Self {
        Self::of(Paint::Layer { content, frame: frame.abs(), filter })
    }

    /// What the texture is made from.
    pub fn paint(&self) -> &Paint {
        &self.0.paint
    }

    /// The name by which a game can replace it.
    pub fn slot(&self) -> Option<&str> {
        self.0.slot.as_deref()
    }

    pub(super) fn in_slot(&self, name: Arc<str>) -> Self {
        Self(Arc::new(Named { slot: Some(name), ..Named::clone(&self.0) }))
    }

    pub(super) fn nine_patches(&self) -> &[NinePatch] {
        &self.0.nine_patches
    }

    pub(super) fn with_nine_patches(&self, nine_patches: Vec<NinePatch>) -> Self {
        Self(Arc::new(Named { nine_patches, ..Named::clone(&self.0) }))
    }

    fn of(paint: Paint) -> Self {
        Self(Arc::new(Named { paint, slot: None, nine_patches: Vec::new() }))
    }

    pub(crate) fn drawing(drawing: Drawing) -> Self {
        Self::of(Paint::Drawing(drawing))
    }

    pub(crate) fn from_file(bitmap: Bitmap, cell: Cell, source: Option<String>) -> Self {
        Self::of(Paint::Image { cell: cell.inside(bitmap.size()), bitmap, source })
    }
}
