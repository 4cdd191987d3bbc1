//! The steps of a kernel that no one instruction does alike on every processor. All of it must be inlined.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2};

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use flipwire_graph::kernel::{HASH_FACTORS, MAX_EXPONENT, MAX_HASHED};

const FRACTION_BITS: u32 = 23;
const EXPONENT_BIAS: i32 = 127;

/// Unlike `min`, it gives `b` for a NaN on every processor.
#[inline(always)]
pub(super) fn least<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.simd_lt(b).select(a, b)
}

#[inline(always)]
pub(super) fn greatest<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub(super) fn held<S: Simd>(number: f32x16<S>, low: f32, high: f32) -> f32x16<S> {
    least(greatest(number, f32x16::splat(number.simd, low)), f32x16::splat(number.simd, high))
}

/// Held to a range, and then without its fraction.
#[inline(always)]
pub(super) fn whole<S: Simd>(number: f32x16<S>, low: f32, high: f32) -> i32x16<S> {
    held(number, low, high).to_int()
}

#[inline(always)]
pub(super) fn one_if<S: Simd>(simd: S, test: mask32x16<S>) -> f32x16<S> {
    test.select(f32x16::splat(simd, 1.0), f32x16::splat(simd, 0.0))
}

#[inline(always)]
pub(super) fn byte<S: Simd>(word: u32x16<S>, index: u8) -> f32x16<S> {
    ((word >> (8 * u32::from(index))) & 255).bitcast::<i32x16<S>>().to_float()
}

#[inline(always)]
pub(super) fn hash<S: Simd>(word: u32x16<S>, number: f32x16<S>) -> u32x16<S> {
    let mut hash = word ^ whole(number, -MAX_HASHED, MAX_HASHED).bitcast::<u32x16<S>>();
    for factor in HASH_FACTORS {
        hash *= factor;
        hash ^= hash >> 16;
    }
    hash
}

/// Right to about 3 parts in a million.
#[inline(always)]
pub(super) fn exp2<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    let power = held(power, -MAX_EXPONENT, MAX_EXPONENT);
    let nearest = (power + 0.5).floor();
    let rest = (power - nearest) * LN_2;
    let series =
        ((((rest * (1.0 / 120.0) + 1.0 / 24.0) * rest + 1.0 / 6.0) * rest + 0.5) * rest + 1.0) * rest + 1.0;
    series * ((nearest.to_int::<i32x16<S>>() + EXPONENT_BIAS) << FRACTION_BITS).bitcast::<f32x16<S>>()
}

/// Right to about 2 millionths.
#[inline(always)]
pub(super) fn log2<S: Simd>(number: f32x16<S>) -> f32x16<S> {
    let bits: i32x16<S> = held(number, f32::MIN_POSITIVE, f32::MAX).bitcast();
    // The power of two that leaves a rest from √½ to √2, where the series is quick.
    let exponent = (bits - FRAC_1_SQRT_2.to_bits().cast_signed()) >> FRACTION_BITS;
    let rest: f32x16<S> = (bits - (exponent << FRACTION_BITS)).bitcast();
    let ratio = (rest - 1.0) / (rest + 1.0);
    let square = ratio * ratio;
    ((square * (0.4 / LN_2) + 2.0 / 3.0 / LN_2) * square + 2.0 / LN_2) * ratio
        + exponent.to_float::<f32x16<S>>()
}
