//! Finds a palette's nearest colour without trying them all.
//!
//! The colour cube is cut into cells. When a cell is first asked about, it lists the few entries that are nearest to
//! some colour in it, so the answer is exact.

use std::ops::Range;

use super::palette::{CLEAR_INDEX, Rgb};

/// A cell is chosen by this many high bits of each channel.
const CELL_BITS: u32 = 5;
const CELL_SIDE: u8 = 1 << (8 - CELL_BITS);

/// An entry's squared distance above its index, so that the least is the nearest and it is small to remember.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Match(u32);

impl Match {
    pub(super) const CLEAR: Self = Self(CLEAR_INDEX as u32);

    pub(super) fn index(self) -> u8 {
        self.0 as u8
    }

    pub(super) fn squared_distance(self) -> u64 {
        (self.0 >> 8).into()
    }
}

pub(super) struct Search {
    /// The palette as a list for each channel, which the compiler goes through with SIMD.
    channels: [Vec<f32>; 3],
    /// Each cell's part of `candidates`, which is empty until it has been asked about.
    cells: Vec<Range<u32>>,
    candidates: Vec<(Rgb, u8)>,
}

impl Search {
    /// The first of `colors` has the index 1.
    pub(super) fn new(colors: &[Rgb]) -> Self {
        let channels = [0, 1, 2].map(|channel| colors.iter().map(|color| color[channel].into()).collect());
        Self { channels, cells: vec![0..0; 1 << (3 * CELL_BITS)], candidates: Vec::new() }
    }

    pub(super) fn nearest(&mut self, color: Rgb) -> Match {
        let cell = color.iter().fold(0, |cell, level| cell << CELL_BITS | usize::from(level / CELL_SIDE));
        if self.cells[cell].is_empty() {
            self.cells[cell] = self.list_candidates(color.map(|level| level / CELL_SIDE * CELL_SIDE));
        }
        let score = |&(entry, index): &(Rgb, u8)| {
            let square = |channel: usize| u32::from(entry[channel].abs_diff(color[channel])).pow(2);
            Match((square(0) + square(1) + square(2)) << 8 | u32::from(index))
        };
        let Range { start, end } = self.cells[cell];
        self.candidates[start as usize..end as usize].iter().map(score).min().unwrap_or(Match::CLEAR)
    }

    /// An entry is left out if all of the cell is nearer to the entry that is nearest to its centre.
    #[cold]
    fn list_candidates(&mut self, corner: Rgb) -> Range<u32> {
        const REACH: f32 = (CELL_SIDE - 1) as f32;
        let [r, g, b] = corner.map(|level| f32::from(level) + REACH / 2.0);
        let [reds, greens, blues] = &self.channels;
        let entries = || reds.iter().zip(greens).zip(blues).map(|((red, green), blue)| [*red, *green, *blue]);
        let from_centre = |[red, green, blue]: [f32; 3]| {
            (red - r) * (red - r) + (green - g) * (green - g) + (blue - b) * (blue - b)
        };
        let mut distances = [0.0; 256];
        distances.iter_mut().zip(entries()).for_each(|(distance, entry)| *distance = from_centre(entry));
        let distances = &mut distances[..reds.len()];
        // Floats that are not negative are in the order of their bits.
        let least = distances.iter().map(|distance| distance.to_bits().cast_signed()).min();
        let best = distances.iter().position(|distance| Some(distance.to_bits().cast_signed()) == least);
        let start = self.candidates.len() as u32;
        if let Some(best) = best {
            let least = distances[best];
            // Going from the centre to a corner makes up at most this much of a squared distance.
            for (distance, [red, green, blue]) in distances.iter_mut().zip(entries()) {
                let apart =
                    (red - reds[best]).abs() + (green - greens[best]).abs() + (blue - blues[best]).abs();
                *distance -= REACH * apart;
            }
            for (place, _) in distances.iter().enumerate().filter(|(_, distance)| **distance <= least) {
                let color = [reds[place], greens[place], blues[place]].map(|level| level as u8);
                self.candidates.push((color, place as u8 + 1));
            }
        }
        start..self.candidates.len() as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_answer_is_that_of_trying_every_entry() {
        let mut state = 1_u32;
        let mut color = |range: u8| -> Rgb {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let [_, r, g, b] = state.to_le_bytes();
            [r, g, b].map(|level| level & range)
        };
        for (count, range) in [(1, 255), (7, 255), (255, 255), (255, 31), (255, 0xc0)] {
            let colors: Vec<Rgb> = (0..count).map(|_| color(range)).collect();
            let mut search = Search::new(&colors);
            for wanted in (0..5000).map(|index| color(if index % 2 == 0 { 255 } else { 63 })) {
                let distance =
                    |entry: &Rgb| (0..3).map(|at| u64::from(entry[at].abs_diff(wanted[at])).pow(2)).sum();
                let expected = colors.iter().map(distance).zip(1..=255).min();
                let found = search.nearest(wanted);
                assert_eq!(Some((found.squared_distance(), found.index())), expected, "{wanted:?}");
            }
        }
    }
}
