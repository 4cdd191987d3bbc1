//! What the viewport wants drawn, and the pixels that this comes to.

use std::{borrow::Cow, sync::Arc};

use flipwire_gpu::{RenderError, View};
use flipwire_graph::{
    Color, DrawList, Picture, Quad, Texture,
    kurbo::{Rect, Size},
    limits,
};

use crate::editor::preview::sampled_frame::SampledFrame;

#[derive(Clone)]
pub(crate) struct DrawRequest {
    pub(crate) sampled: Arc<SampledFrame>,
    /// What the viewport has in sight, in the picture's coordinates.
    pub(crate) seen: Rect,
    /// The screen's pixels for each of the picture's.
    pub(crate) zoom: f64,
    /// Of the largest texture that the window can show.
    pub(crate) max_side: usize,
}

impl PartialEq for DrawRequest {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.sampled, &other.sampled)
            && (self.seen, self.zoom, self.max_side) == (other.seen, other.zoom, other.max_side)
    }
}

impl DrawRequest {
    /// Pixel art has no resolution to spare.
    pub(super) fn can_be_drafted(&self) -> bool {
        !self.sampled.request.clip.view.pixel_art
    }

    /// The quads and the view that show all that is in sight, on the canvas and beside it, at a `share` of the
    /// screen's resolution. Pixel art that is enlarged is drawn on its own grid.
    pub(super) fn plan(&self, share: f32) -> Result<(Cow<'_, DrawList>, View), RenderError> {
        let list = &self.sampled.list;
        let mut view = self.sampled.request.clip.view;
        let canvas = Size::new(view.size[0].into(), view.size[1].into()).to_rect();
        let drawn =
            list.bounds().map_or(canvas, |bounds| view.transform.transform_rect_bbox(bounds).union(canvas));
        let wanted = drawn.intersect(view.transform.transform_rect_bbox(self.seen));

        let scale = if view.pixel_art { self.zoom.min(1.0) } else { self.zoom * f64::from(share) };
        // Rounding outwards adds up to a pixel at each end.
        let longest = (self.max_side as f64).min(limits::CANVAS_SIDE.max() as f64) - 2.0;
        let scale = scale.min(longest / wanted.size().max_side());
        let pixels = wanted.scale_from_origin(scale).expand();
        let corner = pixels.origin().to_vec2();
        view.size = [pixels.width(), pixels.height()].map(|side| (side as u32).max(1));
        view.transform = view.transform.then_scale(scale).then_translate(-corner);

        if view.background == Color::CLEAR || canvas.contains_rect(wanted) {
            return Ok((Cow::Borrowed(list), view));
        }
        // The background must end with the canvas, and yet lie under quads that blend with it.
        let area =
            view.transform.inverse().transform_rect_bbox(canvas.scale_from_origin(scale).round() - corner);
        let mut background = Quad::upright(Texture::solid(), area);
        background.colors = [std::mem::replace(&mut view.background, Color::CLEAR); 4];
        let quads = std::iter::once(background).chain(list.quads().iter().cloned()).collect();
        let mut backed = DrawList::default();
        backed.fill(&Picture::mesh(quads, area))?;
        Ok((Cow::Owned(backed), view))
    }
}
