//! Aseprite's slices, of which the pivots and the nine-patch centres matter here.

use std::sync::Arc;

use kurbo::{Point, Rect};

use super::Cel;
use crate::picture::NinePatch;

/// A slice that has a pivot, and is shown in some frame.
#[derive(Clone)]
struct Slice {
    name: Arc<str>,
    /// In order of frames.
    keys: Vec<SliceKey>,
}

/// What a slice is like from one frame on.
#[derive(Clone, Copy)]
pub(super) struct SliceKey {
    pub(super) frame: usize,
    pub(super) pivot: Point,
    /// A key of no size hides the slice.
    pub(super) is_shown: bool,
}

/// A slice's pivot in one frame.
#[derive(Clone)]
pub(crate) struct SlicePivot {
    pub(crate) name: Arc<str>,
    /// While it is hidden, this is where it was last shown.
    pub(crate) position: Point,
    pub(crate) is_shown: bool,
}

impl Slice {
    fn new(name: &str, mut keys: Vec<SliceKey>) -> Option<Self> {
        keys.sort_by_key(|key| key.frame);
        let mut last_shown = keys.iter().find(|key| key.is_shown)?.pivot;
        for key in &mut keys {
            if key.is_shown {
                last_shown = key.pivot;
            }
            key.pivot = last_shown;
        }
        Some(Self { name: name.into(), keys })
    }

    /// `None` before its first key.
    fn at(&self, frame: usize) -> Option<SlicePivot> {
        let key = self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last()?;
        Some(SlicePivot { name: self.name.clone(), position: key.pivot, is_shown: key.is_shown })
    }
}

/// All the slices of a file. One with both a pivot and a centre is in both lists.
#[derive(Clone, Default)]
pub(super) struct Slices {
    pivots: Vec<Slice>,
    patches: Vec<(Arc<str>, Vec<PatchKey>)>,
}

/// Where a slice and its centre lie from one frame on.
#[derive(Clone, Copy)]
pub(super) struct PatchKey {
    pub(super) frame: usize,
    pub(super) bounds: Rect,
    /// From the corner of the bounds.
    pub(super) center: Rect,
}

impl Slices {
    pub(super) fn add(&mut self, name: &str, pivots: Vec<SliceKey>, mut patches: Vec<PatchKey>) {
        self.pivots.extend(Slice::new(name, pivots));
        patches.retain(|key| key.bounds.width() > 0.0 && key.bounds.height() > 0.0);
        patches.sort_by_key(|key| key.frame);
        self.patches.extend((!patches.is_empty()).then(|| (name.into(), patches)));
    }

    pub(super) fn len(&self) -> usize {
        self.pivots.len() + self.patches.len()
    }

    /// The cel, with what the slices say of it.
    pub(super) fn mark(&self, cel: Cel, frame: usize) -> Cel {
        let patch = |(name, keys): &(Arc<str>, Vec<PatchKey>)| {
            // Before its first key, and while it is hidden, a panel must still be cut somewhere.
            let PatchKey { bounds, center, .. } =
                keys[keys.partition_point(|key| key.frame <= frame).max(1) - 1];
            let center = center.abs() + bounds.origin().to_vec2();
            let inside = |point: Point| {
                Point::new(point.x.max(bounds.x0).min(bounds.x1), point.y.max(bounds.y0).min(bounds.y1))
            };
            NinePatch {
                name: name.clone(),
                bounds,
                center: Rect::from_points(inside(center.origin()), inside(Point::new(center.x1, center.y1))),
                is_whole: bounds.contains_rect(cel.size.to_rect()),
            }
        };
        let slices = self.pivots.iter().filter_map(|slice| slice.at(frame)).collect();
        let nine_patches = self.patches.iter().map(patch).collect();
        Cel { slices, nine_patches, ..cel }
    }
}
