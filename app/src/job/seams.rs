//! The loop check, with the renderer as its witness.

use std::collections::BTreeSet;

use flipwire_gpu::{Backend, Frame, Renderer, View};
use flipwire_graph::{Cancel, Compiled, DrawList, Instant, Output, Picture, Seam};

/// Pixels that differ by no more than this look the same.
const TOLERANCE: u32 = 12;

/// Each node's first seam that can be seen. A pattern that slides by one tile jumps, but looks as it did.
/// `view` is asked for only if there is a seam, as fitting a canvas samples every frame.
pub(crate) fn visible_seams(
    compiled: &Compiled,
    output: &Output,
    view: impl FnOnce() -> Option<View>,
    cancel: &Cancel,
) -> Vec<Seam> {
    let mut seams = compiled.seams(output, cancel);
    if seams.is_empty() {
        return seams;
    }

    let (Some(view), Ok(mut renderer)) = (view(), Renderer::new(Backend::Cpu)) else { return seams };
    let mut draw = |picture: &Picture| {
        let mut list = DrawList::default();
        list.fill(picture).ok()?;
        renderer.render(&list, &view).ok()
    };
    let mut shows = |before: &Picture, after: &Picture, slack: u32| {
        draw(before).zip(draw(after)).is_none_or(|(a, b)| strays(&a, &b, slack) || strays(&b, &a, slack))
    };
    let mut named = BTreeSet::new();
    seams.retain(|Seam { at, warning, sides: [before, after], is_turn, .. }| {
        // Turning resamples edges, so a star that lands on itself is the same only to within a pixel.
        let slack = u32::from(*is_turn);
        let whole = || {
            [Instant::just_before(at.seconds()), (*at).into()]
                .map(|side| output.clip.at(side).unwrap_or_default())
        };
        // Alone, the things escape any mask; in the whole frame, a flipbook may turn at the same instant.
        !named.contains(&warning.node)
            && !cancel.is_cancelled()
            && shows(before, after, slack)
            && {
                let [before, after] = whole();
                shows(&before, &after, slack)
            }
            && named.insert(warning.node.clone())
    });
    seams
}

/// Whether any pixel lies outside the range of those within `slack` of it in the other frame.
fn strays(frame: &Frame, other: &Frame, slack: u32) -> bool {
    let [width, height] = frame.size();
    let weighted = |frame: &Frame, x: u32, y: u32| {
        let [r, g, b, a] = frame.pixels()[(y * width + x) as usize];
        [r, g, b, u8::MAX].map(|channel| u32::from(channel) * u32::from(a) / 255)
    };
    let near = |at: u32, side: u32| at.saturating_sub(slack)..(at + slack + 1).min(side);
    (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).any(|(x, y)| {
        let around = || near(y, height).flat_map(|y| near(x, width).map(move |x| weighted(other, x, y)));
        weighted(frame, x, y).into_iter().enumerate().any(|(channel, own)| {
            around().all(|pixel| pixel[channel] + TOLERANCE < own)
                || around().all(|pixel| pixel[channel] > own + TOLERANCE)
        })
    })
}
