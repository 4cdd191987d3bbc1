//! Finds the colours that a clip is painted in, for a palette to start from.

use std::{cmp::Reverse, num::NonZeroUsize};

use flipwire_gpu::{Frame, Renderer, View};
use flipwire_graph::{Anim, Color, DrawList, Picture, kurbo::Affine};
use rustc_hash::FxHashMap;

/// More are hard to pair with others by hand.
pub(crate) const MAX_COLORS: usize = 32;
/// The interface waits for these frames, so they are few and small.
const FRAMES: u32 = 12;
const MAX_SIDE: f64 = 256.0;

/// The commonest opaque colours, from dark to light, and how many there are in all.
pub(crate) fn of(clip: &Anim<Picture>) -> (Vec<Color>, usize) {
    let length = clip.length();
    let seconds =
        length.finite().or(length.cycle().map(|cycle| cycle.period)).map_or(1.0, |end| end.seconds());
    let mut renderer = Renderer::on_threads(NonZeroUsize::MIN);
    let instants = (0..FRAMES).map(|index| seconds * f64::from(index) / f64::from(FRAMES));
    let mut counts = FxHashMap::<[u8; 4], usize>::default();
    for frame in instants.filter_map(|at| drawn(&clip.at(at).ok()?, &mut renderer)) {
        for pixel in frame.pixels().iter().filter(|pixel| pixel[3] == u8::MAX) {
            *counts.entry(*pixel).or_default() += 1;
        }
    }
    let mut colors: Vec<[u8; 4]> = counts.keys().copied().collect();
    colors.sort_unstable_by_key(|color| (Reverse(counts[color]), *color));
    colors.truncate(MAX_COLORS);
    colors.sort_by_key(|&[r, g, b, _]| 3 * u32::from(r) + 6 * u32::from(g) + u32::from(b));
    (colors.into_iter().map(Color::from_bytes).collect(), counts.len())
}

/// As pixel art, so that no colours are mixed.
fn drawn(picture: &Picture, renderer: &mut Renderer) -> Option<Frame> {
    let mut list = DrawList::default();
    list.fill(picture).ok()?;
    let bounds = list.bounds()?.expand();
    let scale = (MAX_SIDE / bounds.size().max_side()).min(1.0);
    let mut view = View::new([bounds.width(), bounds.height()].map(|side| (side * scale).ceil() as u32));
    view.transform = Affine::scale(scale).pre_translate(-bounds.origin().to_vec2());
    view.pixel_art = true;
    renderer.render(&list, &view).ok()
}
