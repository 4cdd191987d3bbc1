//! The short cut for a pass that only shows one image as it is, as that of a screen-filling effect does.

use rayon::prelude::*;

use super::blank;
use crate::scene::{Operator, Pass, Source};

/// A texel this near to a pixel is read with no blending.
const SLACK_TEXELS: f32 = 1.0 / 1024.0;

/// The pixels of a pass with a clear background, if they are just some of its one source's.
pub(super) fn copied<'a>(
    pass: &Pass,
    image: impl Fn(Source) -> (&'a [[u8; 4]], [u32; 2]),
) -> Option<Vec<[u8; 4]>> {
    let [quad] = &pass.quads[..] else { return None };
    let [width, height] = pass.size.map(|side| side as f32);
    let corners = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    let [left, top] = quad.uvs[0].map(f32::round);
    let is_in_step =
        |([x, y], [u, v]): ([f32; 2], [f32; 2])| (u - x - left).abs().max((v - y - top).abs()) < SLACK_TEXELS;
    let is_plain =
        quad.corners == corners && quad.colors == [[u8::MAX; 4]; 4] && quad.operator == Operator::Over;
    let (source, [stride, rows]) = image(quad.source);
    let is_inside = left.min(top) >= 0.0 && left + width <= stride as f32 && top + height <= rows as f32;
    if !is_plain || !is_inside || !corners.into_iter().zip(quad.uvs).all(is_in_step) {
        return None;
    }
    let [width, height] = pass.size.map(|side| side as usize);
    let mut pixels = blank(width * height);
    let source_rows = source.par_chunks(stride as usize).skip(top as usize);
    pixels
        .par_chunks_mut(width)
        .zip(source_rows)
        .for_each(|(row, from)| row.copy_from_slice(&from[left as usize..][..width]));
    Some(pixels)
}
