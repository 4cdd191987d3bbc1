//! The loop check, with the renderer as its witness.

use std::collections::BTreeSet;

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Cancel, Compiled, DrawList, Instant, Output, Picture, Seam};

/// Pixels that differ by no more than this look the same.
const TOLERANCE: u32 = 12;

/// Each node's first seam that can be seen. A pattern that slides by one tile jumps, but looks as it did.
pub(crate) fn visible_seams(compiled: &Compiled, output: &Output, cancel: &Cancel) -> Vec<Seam> {
    let mut seams = compiled.seams(output, cancel);
    if seams.is_empty() {
        return seams;
    }
    let mut export = Export::new(output.clone());
    export.cancel = cancel.clone();
    let (Ok(view), Ok(mut renderer)) = (export.view(), Renderer::new(Backend::Cpu)) else { return seams };
    let mut draw = |picture: &Picture| {
        let mut list = DrawList::default();
        list.fill(picture).ok()?;
        renderer.render(&list, &view).ok()
    };
    let weighted =
        |&[r, g, b, a]: &[u8; 4]| [r, g, b, u8::MAX].map(|channel| u32::from(channel) * u32::from(a) / 255);
    let differ = |(a, b): (&[u8; 4], &[u8; 4])| {
        weighted(a).into_iter().zip(weighted(b)).any(|(a, b)| a.abs_diff(b) > TOLERANCE)
    };
    let mut shows = |before: &Picture, after: &Picture| {
        let frames = draw(before).zip(draw(after));
        frames.is_none_or(|(before, after)| before.pixels().iter().zip(after.pixels()).any(differ))
    };
    let mut named = BTreeSet::new();
    seams.retain(|Seam { at, warning, sides: [before, after], .. }| {
        let whole = || {
            [Instant::just_before(at.seconds()), (*at).into()]
                .map(|side| output.clip.at(side).unwrap_or_default())
        };
        // Alone, the things escape any mask; in the whole frame, a flipbook may turn at the same instant.
        !named.contains(&warning.node)
            && !cancel.is_cancelled()
            && shows(before, after)
            && {
                let [before, after] = whole();
                shows(&before, &after)
            }
            && named.insert(warning.node.clone())
    });
    seams
}
