//! The pivot and the anchors, as slices.

use std::collections::BTreeSet;

use aseprite::{Slice, SliceKey};
use flipwire_graph::kurbo::Point;
use indexmap::IndexMap;

use super::Stage;
use crate::sheet::Flipbook;

/// The pivot's comes first, which is where readers look for it.
pub(super) fn all(book: &Flipbook, stage: &Stage) -> Vec<Slice> {
    let mut anchors = IndexMap::<&str, Vec<SliceKey>>::new();
    let mut shown = BTreeSet::<&str>::new();
    let frames = book.clips.iter().flat_map(|clip| clip.frames.iter().map(move |frame| (clip, frame)));
    for (index, (clip, frame)) in (0..).zip(frames) {
        let pivot = clip.pivot + stage.corner_of(clip);
        let now: BTreeSet<&str> = frame.anchors.iter().map(|anchor| &*anchor.name).collect();
        for gone in shown.difference(&now) {
            anchors.entry(gone).or_default().push(hidden(index));
        }
        for anchor in &frame.anchors {
            // Some readers show a slice's first key on the frames before it too.
            let keys =
                anchors.entry(&anchor.name).or_insert_with(|| Vec::from_iter((index > 0).then(|| hidden(0))));
            let key = point(index, pivot + anchor.position.to_vec2());
            if keys.last().is_none_or(|last| SliceKey { frame: index, ..last.clone() } != key) {
                keys.push(key);
            }
        }
        shown = now;
    }
    let mut pivot_name = "pivot".to_owned();
    while anchors.contains_key(pivot_name.as_str()) {
        pivot_name.push('_');
    }
    let [width, height] = stage.size;
    let pivot = SliceKey { width, height, pivot: Some(whole(stage.pivot)), ..hidden(0) };
    let anchors = anchors.into_iter().map(|(name, keys)| slice(name.to_owned(), keys));
    std::iter::once(slice(pivot_name, vec![pivot])).chain(anchors).collect()
}

fn slice(name: String, keys: Vec<SliceKey>) -> Slice {
    Slice { name, keys, has_nine_patch: false, has_pivot: true, user_data: None }
}

/// A key with no size hides its slice.
fn hidden(frame: u32) -> SliceKey {
    SliceKey { frame, x: 0, y: 0, width: 0, height: 0, nine_patch: None, pivot: Some((0, 0)) }
}

fn point(frame: u32, at: Point) -> SliceKey {
    let (x, y) = whole(at);
    SliceKey { x, y, width: 1, height: 1, ..hidden(frame) }
}

fn whole(point: Point) -> (i32, i32) {
    (point.x.round() as i32, point.y.round() as i32)
}
