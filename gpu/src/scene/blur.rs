//! A Gaussian blur whose cost does not grow with its width.
//!
//! A wide blur leaves no fine detail, so it is worked out on a smaller image. Shrinking the layer and enlarging
//! it again each blur a little too, and the Gaussian is narrower by just that much.

use super::filter::{Kind, Step, Steps};

/// An image is shrunk as long as the blur keeps this standard deviation, in its texels. Interpolating between
/// them is then right to about 2/255.
const LEAST_DEVIATION: f64 = 2.0;
/// Down first, as whole rows are quicker to add up.
const AXES: [usize; 2] = [1, 0];
const WHOLE_WEIGHT: i32 = 65536;

impl Steps {
    /// Takes the standard deviation along each axis, in texels. A result that is drawn smoothly stays small, and
    /// one that `is_crisp` is enlarged again.
    pub(super) fn blur(&mut self, deviations: [f64; 2], is_crisp: bool) {
        let whole = self.size;
        let factors = deviations.map(|deviation| ((deviation / LEAST_DEVIATION) as u32).max(1));
        for axis in AXES.into_iter().filter(|axis| factors[*axis] > 1) {
            self.size[axis] = whole[axis].div_ceil(factors[axis]);
            self.push_along(axis, Kind::Sum, factors[axis], &tent(factors[axis]));
        }
        for axis in AXES.into_iter().filter(|axis| deviations[*axis] > 0.1) {
            self.push_along(axis, Kind::Sum, 1, &gaussian(narrowed(deviations[axis], factors[axis])));
        }
        if !is_crisp {
            self.shrinkage = factors;
            return;
        }
        for axis in AXES.into_iter().rev().filter(|axis| factors[*axis] > 1) {
            self.size[axis] = whole[axis];
            self.push_along(axis, Kind::Between, factors[axis], &interpolation(factors[axis]));
        }
    }

    /// Each tap is an offset and a weight.
    fn push_along(&mut self, axis: usize, kind: Kind, factor: u32, taps: &[(i32, i32)]) {
        let mut stride = [1, 1];
        stride[axis] = factor;
        let row = |&(offset, weight): &(i32, i32)| {
            let mut row = [0, 0, weight, 0];
            row[axis] = offset;
            row
        };
        self.list.push(Step { kind, rows: taps.iter().map(row).collect(), stride, size: self.size });
    }
}

/// The deviation that is left for an image that is `factor` times smaller.
fn narrowed(deviation: f64, factor: u32) -> f64 {
    /// The variance of two tents that each reach one small texel.
    const RESAMPLING: f64 = 1.0 / 3.0;
    let small = deviation / f64::from(factor);
    if factor == 1 { deviation } else { (small * small - RESAMPLING).sqrt() }
}

fn gaussian(deviation: f64) -> Vec<(i32, i32)> {
    let reach = (3.0 * deviation).ceil() as i32;
    let height = |offset: i32| libm::exp(-f64::from(offset * offset) / (2.0 * deviation * deviation));
    normalised((-reach..=reach).map(|offset| (offset, height(offset))).collect())
}

/// Round the middle of `factor` texels. A plain average of them would turn fine stripes into bands.
fn tent(factor: u32) -> Vec<(i32, i32)> {
    let width = f64::from(factor);
    let height = |offset: i32| width - (f64::from(offset) + 0.5 - width / 2.0).abs();
    let offsets = -(factor as i32)..2 * factor as i32;
    normalised(offsets.map(|offset| (offset, height(offset))).filter(|(_, height)| *height > 0.0).collect())
}

/// Two taps for each of the `factor` texels that a small one becomes.
fn interpolation(factor: u32) -> Vec<(i32, i32)> {
    let pair = |phase: u32| {
        let place = (f64::from(phase) + 0.5) / f64::from(factor) - 0.5;
        let before = place.floor();
        normalised(vec![(before as i32, before + 1.0 - place), (before as i32 + 1, place - before)])
    };
    (0..factor).flat_map(pair).collect()
}

/// Weights of exactly 1 in all, so that a flat colour stays as it is.
fn normalised(heights: Vec<(i32, f64)>) -> Vec<(i32, i32)> {
    let total: f64 = heights.iter().map(|(_, height)| height).sum();
    let weight = |height: f64| (height / total * f64::from(WHOLE_WEIGHT)).round() as i32;
    let mut taps: Vec<(i32, i32)> =
        heights.into_iter().map(|(offset, height)| (offset, weight(height))).collect();
    let missing = WHOLE_WEIGHT - taps.iter().map(|(_, weight)| weight).sum::<i32>();
    let middle = taps.len() / 2;
    taps[middle].1 += missing;
    taps
}

#[test]
fn no_blur_reads_many_texels_for_each_of_its_layer() {
    let reads = |deviation: f64| {
        let mut steps = Steps { list: Vec::new(), size: [1000; 2], shrinkage: [1; 2] };
        steps.blur([deviation; 2], false);
        steps.list.iter().map(|step| step.size[0] * step.size[1] * step.rows.len() as u32).sum::<u32>()
            / 1_000_000
    };
    assert!((1..40).all(|tenths| reads(f64::from(tenths) / 10.0) <= 50));
    assert!((40..=320).all(|tenths| reads(f64::from(tenths) / 10.0) <= 13));
}
