//! Chooses a layer's resolution, and the part of it that is drawn.

use flipwire_graph::{
    DrawList, Filter, Paint,
    kurbo::{Affine, Rect, Size},
};
use rustc_hash::FxHashMap;

use super::{filter, place::Placed};
use crate::View;

pub(super) const MAX_SIDE: u32 = 4096;
/// The most texels along a side of the whole layer, of which only a part may be drawn.
const MAX_WHOLE_SIDE: f64 = 1e6;
/// A layer may be enlarged this much before it is drawn at twice the resolution.
const STRETCH: f64 = 1.15;
/// A layer of up to this many texels is drawn whole, so that it stays cached as it slides in and out of view.
const SMALL_TEXELS: f64 = 512.0 * 512.0;

/// How the quads of one pass use a layer.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    /// The largest size, in pixels, at which any quad shows it.
    extent: [f64; 2],
    /// The UVs that can be seen.
    seen: Option<Rect>,
}

/// The texels of a layer.
#[derive(Clone, Copy)]
pub(super) struct Window {
    /// Of its whole frame.
    pub(super) whole: [u32; 2],
    /// Of the part that is drawn.
    pub(super) origin: [u32; 2],
    pub(super) size: [u32; 2],
    /// How many texels its filter leaves for each of those.
    pub(super) density: [f32; 2],
}

pub(super) fn demands(list: &DrawList, view: &View) -> FxHashMap<*const Paint, Demand> {
    let mut demands = FxHashMap::<_, Demand>::default();
    for quad in list.quads().iter().filter(|quad| matches!(quad.texture.paint(), Paint::Layer { .. })) {
        let Some(placed) = Placed::new(quad, view) else { continue };
        let [across, down] = placed.texture_extent();
        let seen = placed.seen_uvs(view);
        let demand = demands.entry(std::ptr::from_ref(quad.texture.paint())).or_default();
        demand.extent = [demand.extent[0].max(across), demand.extent[1].max(down)];
        demand.seen = Some(demand.seen.map_or(seen, |other| other.union(seen)));
    }
    demands
}

impl Window {
    pub(super) fn whole(size: [u32; 2]) -> Self {
        Self { whole: size, origin: [0, 0], size, density: [1.0; 2] }
    }

    pub(super) fn of_layer(
        frame: Rect,
        filter: Option<&Filter>,
        demand: Demand,
        pixel_art: bool,
        max_side: u32,
    ) -> Self {
        let shown = (demand.extent[0] / frame.width()).max(demand.extent[1] / frame.height());
        // Powers of two keep the size, and so the cached image, the same while a layer moves about.
        let needed = shown / STRETCH;
        let wanted = match filter {
            _ if !pixel_art => libm::exp2(libm::log2(needed).ceil()),
            // Like a shape, it has no pixels of its own.
            Some(Filter::Kernel(link)) if link.is_source() => (shown * 1024.0).round() / 1024.0,
            _ => 1.0,
        };
        let most =
            filter.map_or(f64::INFINITY, filter::max_scale).min(MAX_WHOLE_SIDE / frame.size().max_side());
        let mut scale = wanted.min(libm::exp2(libm::log2(most).floor()));
        loop {
            let whole = [frame.width(), frame.height()].map(|side| ((side * scale).ceil() as u32).max(1));
            let all = Size::new(whole[0].into(), whole[1].into()).to_rect();
            let margin = filter.map_or(0.0, Filter::reach) * scale + 2.0;
            let part = demand.seen.filter(|_| all.area() > SMALL_TEXELS).map_or(all, |seen| {
                let seen = Affine::scale_non_uniform(all.x1, all.y1).transform_rect_bbox(seen);
                seen.inflate(margin, margin).expand().intersect(all)
            });
            let size = [part.width(), part.height()].map(|side| (side as u32).max(1));
            if size[0].max(size[1]) <= MAX_SIDE.min(max_side) || !scale.is_normal() {
                return Self {
                    whole,
                    origin: [part.x0 as u32, part.y0 as u32],
                    size: size.map(|side| side.min(max_side)),
                    density: [1.0; 2],
                };
            }
            scale /= 2.0;
        }
    }

    /// Texels for each unit of `frame`.
    pub(super) fn scale(&self, frame: Rect) -> [f64; 2] {
        [f64::from(self.whole[0]) / frame.width(), f64::from(self.whole[1]) / frame.height()]
    }

    /// From the units of `frame` to the texels that are drawn.
    pub(super) fn transform(&self, frame: Rect) -> Affine {
        let [across, down] = self.scale(frame);
        let [x, y] = self.origin.map(f64::from);
        Affine::scale_non_uniform(across, down)
            .pre_translate(-frame.origin().to_vec2())
            .then_translate((-x, -y).into())
    }
}
