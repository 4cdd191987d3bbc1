//! Pictures that a kernel draws.

use kurbo::Rect;

use super::{Content, Filter, Paint, Picture, Quad, Texture};
use crate::kernel::Link;

/// Vector art is drawn with a clear rim of up to this, which is no part of the picture.
const RIM_PX: f64 = 2.0;

impl Picture {
    /// The picture through a kernel, which may draw `reach` past it. Its frame stays.
    pub(crate) fn shaded(self, link: Link, reach: f64) -> Self {
        let (Some(frame), Some(bounds)) = (self.frame(), self.drawn_bounds()) else { return self };
        let area = if link.kernel.keeps_clear {
            bounds
        } else if self.as_filtered_layer().is_none() && frame.inflate(RIM_PX, RIM_PX).contains_rect(bounds) {
            frame
        } else {
            frame.union(bounds)
        };
        // A lone quad keeps its own grid, so that it is not resampled and can fuse.
        let area =
            if self.lone_quad().is_some_and(|quad| quad.bounds() == area) { area } else { area.expand() };
        self.through(link.in_frame(frame), area.inflate(reach.ceil(), reach.ceil()), frame)
    }

    /// A kernel's drawing of `frame`, for which it may read this picture anywhere.
    pub(crate) fn filling(self, link: Link, frame: Rect) -> Self {
        let link = Link { is_in_place: false, ..link.in_frame(self.frame().unwrap_or(frame)) };
        self.through(link, frame, frame)
    }

    /// A kernel's drawing of all that its other pictures cover. This one gives it only its frame and its anchors.
    pub(crate) fn standing_for(self, link: Link) -> Self {
        let bounds = link.pictures.iter().filter_map(Self::drawn_bounds).reduce(|a, b| a.union(b));
        let Some(area) = bounds.map(|bounds| bounds.expand()) else { return self };
        let frame = self.frame().unwrap_or(area);
        self.through(link, area, frame)
    }

    fn through(self, link: Link, area: Rect, frame: Rect) -> Self {
        Self::showing(Texture::filtered_layer(self, area, Some(Filter::Kernel(link))), area, frame)
    }

    /// The content, frame and filter of its layer, if it shows just that, where it lies and as it is.
    pub(crate) fn as_filtered_layer(&self) -> Option<(&Self, Rect, &Filter)> {
        let quad = self.lone_quad()?;
        let Paint::Layer { content, frame, filter: Some(filter) } = quad.texture.paint() else { return None };
        quad.is_upright_over(*frame).then_some((content, *frame, filter))
    }

    fn lone_quad(&self) -> Option<&Quad> {
        match &self.part.as_ref()?.content {
            Content::Quads(quads) if quads.len() == 1 => quads.first(),
            _ => None,
        }
    }
}
