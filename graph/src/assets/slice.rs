//! Aseprite's slices, of which only the pivots matter here.

use std::sync::Arc;

use kurbo::Point;

/// A slice that has a pivot, and is shown in some frame.
#[derive(Clone)]
pub(super) struct Slice {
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
    pub(super) fn new(name: &str, mut keys: Vec<SliceKey>) -> Option<Self> {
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
    pub(super) fn at(&self, frame: usize) -> Option<SlicePivot> {
        let key = self.keys[..self.keys.partition_point(|key| key.frame <= frame)].last()?;
        Some(SlicePivot { name: self.name.clone(), position: key.pivot, is_shown: key.is_shown })
    }
}
