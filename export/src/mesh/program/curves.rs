//! Fits cubic pieces to the numbers of a fixed clip.
//!
//! The clip is sampled on both sides of every tick. Each piece is then made as long as it can be, and only a tick that no
//! piece fits, as one with a jump in it, gets a closer look.

use flipwire_graph::{Anim, Cancel, Instant, Sampler, limits, players};

use super::stream::Writer;
use crate::ExportError;

/// The usual frame rates, hundredths of a second and a memory's steps all fall on ticks.
const TICKS_A_SECOND: f64 = 600.0;
/// A piece with fewer ticks than this in it is checked at instants of its own.
const FEWEST_CHECKS: usize = 4;
/// Enough to find a jump to a fraction of a nanosecond.
const HALVINGS: u32 = 24;
/// An instant this near to a jump has passed it.
const SAME_TICKS: f64 = 1e-9 * TICKS_A_SECOND;
/// What needs more in one tick never settles, and is not followed.
const MAX_PIECES_IN_A_TICK: u32 = 6;

/// One channel, as it is written.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Curve {
    numbers: Writer,
    piece_count: usize,
}

impl Curve {
    pub(super) fn write(&self, out: &mut Writer) {
        out.append(self.numbers.clone());
    }

    pub(super) fn piece_count(&self) -> usize {
        self.piece_count
    }
}

/// A clip that ends or repeats, and its samples.
pub(super) struct Recording {
    clip: Anim<Vec<f64>>,
    sampler: Sampler,
    /// Of the clip, or of its intro and one period, in ticks.
    end: f64,
    first: Vec<f64>,
    /// For each channel, its values just before and at each tick. There are none while it has not moved.
    channels: Vec<Vec<[f64; 2]>>,
    sampled_numbers: usize,
    is_erratic: bool,
}

/// It runs from `from` to `to` along a line, and two bulges that are 0 at its ends. All but `end` are whole steps.
#[derive(Clone, Copy)]
struct Piece {
    end: f64,
    from: f64,
    to: f64,
    bulges: [f64; 2],
}

/// One channel being fitted. Its values are counted in steps, of which the tolerance is two.
struct Fit<'a> {
    recording: &'a mut Recording,
    channel: usize,
    steps_in_one: f64,
}

impl Recording {
    pub(super) fn new(clip: Anim<Vec<f64>>, cancel: &Cancel) -> Result<Self, ExportError> {
        let ticks = players::intro_and_period(clip.length()).iter().sum::<f64>() * TICKS_A_SECOND;
        let end = if (ticks - ticks.round()).abs() < SAME_TICKS / 100.0 { ticks.round() } else { ticks };
        limits::BAKED_NUMBERS.check(2 * end as u64)?;
        let mut sampler = Sampler::with_cancel(cancel.clone());
        let first = sampler.sample(&clip, 0.0)?;
        let mut channels = vec![Vec::new(); first.len()];
        let mut sampled_numbers = 0;
        for tick in 1..=end.ceil() as usize {
            let seconds = (tick as f64).min(end) / TICKS_A_SECOND;
            let before = sampler.sample(&clip, Instant::just_before(seconds))?;
            let at = sampler.sample(&clip, seconds)?;
            for ((samples, first), (before, at)) in
                channels.iter_mut().zip(&first).zip(before.into_iter().zip(at))
            {
                if !samples.is_empty() || [before, at] != [*first; 2] {
                    sampled_numbers += 2 * (tick + 1 - samples.len());
                    samples.resize(tick, [*first; 2]);
                    samples.push([before, at]);
                }
            }
            limits::BAKED_NUMBERS.check(sampled_numbers)?;
        }
        Ok(Self { clip, sampler, end, first, channels, sampled_numbers, is_erratic: false })
    }

    pub(super) fn first(&self) -> &[f64] {
        &self.first
    }

    /// Its duration and the start of its loop, or -1, in seconds.
    pub(super) fn timing(&self) -> [f64; 2] {
        let [intro, period] = players::intro_and_period(self.clip.length());
        [intro + period, if period > 0.0 { intro } else { -1.0 }]
    }

    /// The farthest that a channel gets from its first value.
    pub(super) fn swing(&self, channel: usize) -> f64 {
        self.channels[channel]
            .as_flattened()
            .iter()
            .map(|value| (value - self.first[channel]).abs())
            .fold(0.0, f64::max)
    }

    pub(super) fn is_erratic(&self) -> bool {
        self.is_erratic
    }

    pub(super) fn curve(&mut self, channel: usize, tolerance: f64) -> Result<Curve, ExportError> {
        let size = self.first[channel].abs() + self.swing(channel);
        let steps_in_one = round_number_from(2.0 / tolerance.max(size * 1e-10));
        let pieces = Fit { recording: self, channel, steps_in_one }.pieces()?;
        let mut numbers = Writer::default();
        let mut last = Piece::holding(0.0, 0.0);
        numbers.number(steps_in_one);
        numbers.list(&pieces, |out, piece| {
            out.numbers([piece.end - last.end, piece.from - last.to, piece.to - piece.from]);
            out.numbers(piece.bulges);
            last = *piece;
        });
        Ok(Curve { numbers, piece_count: pieces.len() })
    }
}

impl Piece {
    fn holding(value: f64, end: f64) -> Self {
        Self { end, from: value, to: value, bulges: [0.0; 2] }
    }

    /// The best one through `checks`, which are shares of its time and values, if that is within two steps of them all.
    fn through(end: f64, [from, to]: [f64; 2], checks: &[[f64; 2]]) -> Option<Self> {
        let line = Self { end, from: from.round(), to: to.round(), bulges: [0.0; 2] };
        let fits = |piece: &Self| checks.iter().all(|[share, value]| (piece.at(*share) - value).abs() <= 2.0);
        if fits(&line) {
            return Some(line);
        }
        // The least squares of what the line misses by.
        let [mut aa, mut ab, mut bb, mut a_miss, mut b_miss] = [0.0; 5];
        for &[share, value] in checks {
            let [a, b] = [1.0 - share, share].map(|weight| weight * share * (1.0 - share));
            let miss = value - line.at(share);
            aa += a * a;
            ab += a * b;
            bb += b * b;
            a_miss += a * miss;
            b_miss += b * miss;
        }
        let bulges =
            [a_miss * bb - b_miss * ab, b_miss * aa - a_miss * ab].map(|part| part / (aa * bb - ab * ab));
        Some(Self { bulges: bulges.map(f64::round), ..line }).filter(fits)
    }

    fn at(&self, share: f64) -> f64 {
        let bulge = (1.0 - share) * self.bulges[0] + share * self.bulges[1];
        self.from + share * (self.to - self.from + (1.0 - share) * bulge)
    }
}

impl Fit<'_> {
    fn pieces(&mut self) -> Result<Vec<Piece>, ExportError> {
        let end = self.recording.end;
        if self.recording.channels[self.channel].is_empty() {
            return Ok(vec![Piece::holding(
                (self.recording.first[self.channel] * self.steps_in_one).round(),
                end,
            )]);
        }
        let mut pieces = Vec::new();
        let mut start = 0.0;
        let mut in_this_tick = 0;
        while start < end {
            let piece = match self.longest_to_a_tick(start)? {
                Some(piece) => piece,
                None if in_this_tick < MAX_PIECES_IN_A_TICK => self.longest_within_a_tick(start)?,
                None => {
                    self.recording.is_erratic = true;
                    Piece::holding(self.value_at(start)?.round(), self.time_of(start as usize + 1))
                }
            };
            in_this_tick = if piece.end.floor() > start.floor() { 0 } else { in_this_tick + 1 };
            start = piece.end;
            pieces.push(piece);
        }
        // A clip may jump at its very end.
        let last = self.sampled(end.ceil() as usize)[1].round();
        if self.recording.clip.length().finite().is_some()
            && pieces.last().is_none_or(|piece| piece.to != last)
        {
            pieces.push(Piece::holding(last, end));
        }
        Ok(pieces)
    }

    /// Doubles its length until it no longer fits, and then closes in.
    fn longest_to_a_tick(&mut self, start: f64) -> Result<Option<Piece>, ExportError> {
        let first = start as usize + 1;
        let from = self.value_at(start)?;
        let mut best = None;
        let mut untried = first..self.recording.end.ceil() as usize + 1;
        let mut has_failed = false;
        while !untried.is_empty() {
            let doubled = (2 * untried.start - first + FEWEST_CHECKS).min(untried.end - 1);
            let tick = if has_failed { untried.start.midpoint(untried.end - 1) } else { doubled };
            let end = self.time_of(tick);
            let inside = (first..tick).flat_map(|tick| {
                self.sampled(tick).map(|value| [(tick as f64 - start) / (end - start), value])
            });
            let mut checks: Vec<[f64; 2]> = inside.collect();
            if tick - first < FEWEST_CHECKS {
                checks.extend(self.fresh_checks(start, end)?);
            }
            match Piece::through(end, [from, self.sampled(tick)[0]], &checks) {
                Some(piece) => {
                    best = Some(piece);
                    untried.start = tick + 1;
                }
                None => {
                    has_failed = true;
                    untried.end = tick;
                }
            }
        }
        Ok(best)
    }

    /// It ends just past where it stops fitting, so that the next piece starts after a jump.
    fn longest_within_a_tick(&mut self, start: f64) -> Result<Piece, ExportError> {
        let next_tick = self.time_of(start as usize + 1);
        let from = self.value_at(start)?;
        let mut best = Piece::holding(from.round(), start);
        let mut too_far = next_tick;
        for _ in 0..HALVINGS {
            let end = best.end.midpoint(too_far);
            match Piece::through(end, [from, self.value_at(end)?], &self.fresh_checks(start, end)?) {
                Some(piece) => best = piece,
                None => too_far = end,
            }
        }
        Ok(Piece { end: (too_far + SAME_TICKS).min(next_tick), ..best })
    }

    fn fresh_checks(&mut self, start: f64, end: f64) -> Result<Vec<[f64; 2]>, ExportError> {
        let shares = (1..=FEWEST_CHECKS).map(|check| check as f64 / (FEWEST_CHECKS + 1) as f64);
        shares.map(|share| Ok([share, self.value_at(start + (end - start) * share)?])).collect()
    }

    fn time_of(&self, tick: usize) -> f64 {
        (tick as f64).min(self.recording.end)
    }

    fn sampled(&self, tick: usize) -> [f64; 2] {
        self.recording.channels[self.channel][tick].map(|value| value * self.steps_in_one)
    }

    fn value_at(&mut self, ticks: f64) -> Result<f64, ExportError> {
        if ticks.fract() == 0.0 {
            return Ok(self.sampled(ticks as usize)[1]);
        }
        let Recording { clip, sampler, sampled_numbers, .. } = &mut *self.recording;
        *sampled_numbers += 1;
        limits::BAKED_NUMBERS.check(*sampled_numbers)?;
        let numbers = sampler.sample(clip, ticks / TICKS_A_SECOND)?;
        Ok(numbers.get(self.channel).copied().unwrap_or_default() * self.steps_in_one)
    }
}

/// The least of 1, 2, 5, 10 and so on that is at least this. With so many steps in 1, what a user has typed stays exact.
fn round_number_from(least: f64) -> f64 {
    let tens = std::iter::successors(Some(1.0), |ten| Some(ten * 10.0)).take(16);
    tens.flat_map(|ten| [ten, 2.0 * ten, 5.0 * ten]).find(|number| *number >= least).unwrap_or(1e16)
}
