//! Ordered dithering.

use super::{NodeSpec, Port, color_filter, palettes};
use crate::{
    diagnostic::OnPort,
    kernel::{Real, Rgba, TINY, pixel},
};

/// With a palette of up to this many colours, four of them are mixed to reach one, and with a larger palette two.
const MAX_RICH_PALETTE: usize = 64;
/// What a mix's graininess counts for beside its error. It makes near colours mix where far ones would do as well.
const GRAIN_COST: f64 = 0.02;

/// A colour that joins a mix, and what that then is.
#[derive(Clone)]
struct Addition {
    color: Rgba,
    /// Of the new mix's pixels.
    share: Real,
    cost: Real,
}

pub(in crate::nodes) fn dither() -> NodeSpec {
    let ports = [
        Port::integer("matrix", "The side of its pattern: 2, 4, 8 or 16.")
            .default(4)
            .range(2.0, 16.0)
            .unit("px"),
        palettes::port("colors", "The palette. Empty, it dithers alpha to clear and opaque."),
        palettes::file_port("source", "colors"),
    ];
    let doc = "Replaces fades by a regular pattern of dots that keeps their average.";
    color_filter("dither", doc, ports, |node, shader, own| {
        let side: u32 = node.get("matrix")?;
        if !side.is_power_of_two() {
            return Err(format!("must be 2, 4, 8 or 16, but is {side}")).on("matrix");
        }
        let rank = bayer(side.ilog2());
        let palette: Vec<Rgba> = palettes::colors(node, ["colors", "source"], &[])?
            .iter()
            .map(|color| shader.color(color))
            .collect();
        Ok(match palette.is_empty() {
            true => own.with_alpha(own.alpha().is_above(rank.max(TINY))),
            false => picked(&own, &palette, rank).with_alpha(own.alpha()),
        })
    })
    .with_keywords(&["bayer", "ordered", "screen door", "retro", "1-bit", "halftone"])
}

/// The pixel's rank in a matrix of 2 to the power of `bits` a side, between 0 and 1.
fn bayer(bits: u32) -> Real {
    // A centre may lie just on a whole number.
    let whole = pixel::position().map(|along| (along + 1.0 / 256.0).floor());
    let rank = (0..bits).fold(Real::from(0.0), |rank, bit| {
        let set = whole.map(|along| (along * libm::exp2(-f64::from(bit + 1))).fract().is_at_least(0.5));
        rank * 4.0 + (set.x() - set.y()).abs() * 2.0 + set.y()
    });
    (rank + 0.5) / f64::from(1 << (2 * bits))
}

/// Starts from the nearest colour, and keeps adding the one that brings the mix closest to `wanted`.
fn picked(wanted: &Rgba, palette: &[Rgba], mut rank: Real) -> Rgba {
    let nearest = wanted.nearest_of(palette);
    let mut mix = nearest.clone();
    let mut additions = Vec::new();
    for _ in 0..if palette.len() <= MAX_RICH_PALETTE { 3 } else { 1 } {
        let candidates = palette.iter().map(|color| Addition::new(color, &mix, wanted));
        let Some(best) = candidates.reduce(Addition::cheaper) else { break };
        let is_lighter = best.color.brightness().is_at_least(mix.brightness());
        mix = mix.tinged(&best.color, &best.share);
        additions.push((best, is_lighter));
    }
    // A lighter colour takes the low ranks and a darker the high, so that the pattern runs on where two swap roles.
    let mut choices = Vec::new();
    for (Addition { color, share, .. }, is_lighter) in additions.into_iter().rev() {
        let from_its_end = is_lighter.select(&rank, rank.complement());
        choices.push((from_its_end.is_below(&share), color));
        rank = (&rank - is_lighter * &share) / share.complement().max(TINY);
    }
    choices.iter().rev().fold(nearest, |rest, (is_chosen, color)| Rgba::select(is_chosen, color, &rest))
}

impl Addition {
    fn new(color: &Rgba, mix: &Rgba, wanted: &Rgba) -> Self {
        let way = color.zip(mix, |color, mix| color - mix);
        let gain = way.dot(&wanted.zip(mix, |wanted, mix| wanted - mix));
        let length = way.dot(&way);
        let share = (&gain / length.max(TINY)).saturated();
        // How the squared error changes, and the variance that the new colour brings.
        let cost = (length * (&share * (1.0 - GRAIN_COST) + GRAIN_COST) + gain * -2.0) * &share;
        Self { color: color.clone(), share, cost }
    }

    fn cheaper(self, other: Self) -> Self {
        let is_other = other.cost.is_below(&self.cost);
        Self {
            color: Rgba::select(&is_other, &other.color, &self.color),
            share: is_other.select(other.share, self.share),
            cost: self.cost.min(other.cost),
        }
    }
}
