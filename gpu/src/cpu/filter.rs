//! A layer's filter steps, as `filter.wgsl` does them.

use fearless_simd::Level;

use super::{spread, sum};
use crate::scene::{Kind, Step};

pub(super) fn apply(
    level: Level,
    steps: &[Step],
    mut pixels: Vec<[u8; 4]>,
    mut size: [u32; 2],
) -> Vec<[u8; 4]> {
    for run in steps.chunk_by(Step::joins) {
        let step = &run[0];
        pixels = match step.kind {
            Kind::Sum | Kind::Between => sum::apply(level, step, &pixels, size),
            Kind::Greatest => spread::apply(level, run, pixels, size),
        };
        size = step.size;
    }
    pixels
}
