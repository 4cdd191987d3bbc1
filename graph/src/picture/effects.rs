//! Effects on a picture as a whole, made of layers and blend modes.

use std::sync::Arc;

use kurbo::{Affine, Point, Rect};

use super::{Color, Picture, Quad, Texture};
use crate::kernel::Link;

/// How a quad's colour combines with what lies behind it. Over nothing, `Normal`, `Add`, `Multiply` and
/// `Screen` all leave the quad as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// It covers what is behind.
    #[default]
    Normal,
    /// Colours and alphas add up.
    Add,
    /// It darkens.
    Multiply,
    /// It lightens, and never past white.
    Screen,
    /// What is behind stays only as far as the quad is opaque. Found only inside layers.
    Keep,
    /// What is behind goes as far as the quad is opaque. Found only inside layers.
    Erase,
}

/// What is done to a layer once it is drawn. Distances are in the units of the layer's frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Filter {
    /// A Gaussian blur with this standard deviation.
    Blur(f64),
    /// A white shape with the layer's alpha, grown and then blurred.
    Silhouette {
        /// How far it grows.
        spread: f64,
        /// The blur's standard deviation.
        blur: f64,
    },
    /// Moves colours towards this one, as far as its alpha says. Alpha stays.
    Flash(Color),
    /// Replaces each colour by the nearest of these. Alpha stays.
    Palette(Arc<[Color]>),
    /// Fills squares of this side, from the frame's top left, with the colour at their centre.
    Pixelate(f64),
    /// Gives each pixel the colour that a kernel works out.
    #[doc(hidden)]
    Kernel(Link),
}

impl Filter {
    /// How far from a pixel its influence reaches.
    pub fn reach(&self) -> f64 {
        match *self {
            Self::Blur(deviation) => 3.0 * deviation,
            Self::Silhouette { spread, blur } => spread + 3.0 * blur,
            Self::Pixelate(side) => side,
            Self::Flash(_) | Self::Palette(_) | Self::Kernel(_) => 0.0,
        }
    }
}

impl Picture {
    /// The picture with each quad drawn in this mode, but for those that have been given one already.
    pub(crate) fn blended(self, blend: Blend) -> Self {
        self.placed_and_blended(Affine::IDENTITY, Color::WHITE, Some(blend))
    }

    /// The picture drawn into a layer, so that it fades and blends as one thing.
    pub(crate) fn flattened(self) -> Self {
        self.layered(None)
    }

    pub(crate) fn filtered(self, filter: Filter) -> Self {
        self.layered(Some(filter))
    }

    /// The picture where `mask` is opaque, or if `is_inverted` where it is clear.
    pub(crate) fn masked(self, mask: Self, is_inverted: bool) -> Self {
        let Some(area) = self.layer_area(0.0) else { return self };
        // The mask's quad must reach past every pixel of the layer that it cuts.
        let cover = area.inflate(2.0, 2.0);
        let blend = if is_inverted { Blend::Erase } else { Blend::Keep };
        let cut = Self::sprite(Texture::layer(mask, cover), cover).blended(blend);
        let frame = self.frame().unwrap_or(area);
        Self::showing(Texture::layer(Self::stack(vec![self, cut]), area), area, frame)
    }

    /// A true dissolve: where both pictures are opaque, so is the result.
    pub(crate) fn dissolved(self, other: Self, amount: f64) -> Self {
        let share = |picture: Self, share: f64| picture.flattened().tinted(Color::WHITE.faded(share));
        Self::stack(vec![share(self, 1.0 - amount), share(other, amount).blended(Blend::Add)]).flattened()
    }

    fn layered(self, filter: Option<Filter>) -> Self {
        let reach = filter.as_ref().map_or(0.0, Filter::reach);
        let Some(mut area) = self.layer_area(reach) else { return self };
        let mut frame = self.frame().unwrap_or(area);
        match filter {
            // The grid is fixed to (0, 0), so that it does not crawl as the picture changes.
            Some(Filter::Pixelate(side)) => {
                area = area.scale_from_origin(1.0 / side).expand().scale_from_origin(side)
            }
            // On the same pixels as a kernel before it, it is drawn in that one's pass.
            Some(Filter::Flash(_) | Filter::Palette(_))
                if let Some((_, own, Filter::Kernel(_) | Filter::Flash(_) | Filter::Palette(_))) =
                    self.as_filtered_layer() =>
            {
                area = own
            }
            _ => frame = frame.inflate(reach, reach),
        }
        Self::showing(Texture::filtered_layer(self, area, filter), area, frame)
    }

    /// Whole pixels, with a clear rim for smooth edges and for snapping.
    fn layer_area(&self, reach: f64) -> Option<Rect> {
        Some(self.drawn_bounds()?.inflate(reach + 1.0, reach + 1.0).expand())
    }

    /// A sprite that draws `area`, and is said to fill `frame`.
    pub(super) fn showing(texture: Texture, area: Rect, frame: Rect) -> Self {
        Self::mesh(vec![Quad { position: Some(Point::ZERO), ..Quad::upright(texture, area) }], frame)
    }
}
