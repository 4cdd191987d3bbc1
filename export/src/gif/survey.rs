//! Chooses the colours for pixels that last from one frame to the next, over a whole clip.

use std::iter::repeat_n;

use rustc_hash::FxHashSet;

use super::{
    CLEAR, Pixel, Settings,
    palette::{self, MAX_COLORS, Rgb, SAMPLED_PIXELS},
};

/// Pixels that last get at least this many colours, and leave as many to those that change.
const LEAST_COLORS: usize = 64;
/// Colours are counted by this many bits of each channel.
const CELL_BITS: u32 = 6;

pub(super) struct Survey {
    settings: Settings,
    first: Option<Vec<Pixel>>,
    last: Option<Vec<Pixel>>,
    /// For each cell of the colour cube, the last colour that lasted there and how many pixels did.
    cells: Vec<(Pixel, u64)>,
    /// The colours that lasted, until there are more than a palette holds.
    distinct: FxHashSet<Pixel>,
    changed: u64,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) lasting_colors: Vec<Rgb>,
    /// The frame that comes before the first, in a loop.
    pub(super) last_frame: Option<Vec<Pixel>>,
}

impl Survey {
    pub(super) fn new(settings: Settings) -> Self {
        let cells = vec![(CLEAR, 0); 1 << (3 * CELL_BITS)];
        Self { settings, first: None, last: None, cells, distinct: FxHashSet::default(), changed: 0 }
    }

    pub(super) fn add(&mut self, pixels: Vec<Pixel>) {
        match self.last.take() {
            None => self.first = self.settings.loops.then(|| pixels.clone()),
            Some(last) if self.settings.merges_equal_frames && last == pixels => {}
            Some(last) => self.compare(&last, &pixels),
        }
        self.last = Some(pixels);
    }

    pub(super) fn finish(mut self) -> Findings {
        let last_frame = self.last.take().filter(|_| self.settings.loops);
        if let Some((last, first)) = last_frame.as_ref().zip(self.first.take()) {
            self.compare(last, &first);
        }
        Findings { lasting_colors: self.colors(), last_frame }
    }

    fn compare(&mut self, earlier: &[Pixel], later: &[Pixel]) {
        for (&old, &new) in earlier.iter().zip(later) {
            if old != new {
                self.changed += 1;
            } else if new != CLEAR {
                let (color, count) = &mut self.cells[cell_of(new)];
                if *color != new && self.distinct.len() <= MAX_COLORS {
                    self.distinct.insert(new);
                }
                *color = new;
                *count += 1;
            }
        }
    }

    fn colors(&self) -> Vec<Rgb> {
        let most = if self.changed == 0 { MAX_COLORS } else { MAX_COLORS - LEAST_COLORS };
        if self.distinct.len() <= most {
            let mut colors: Vec<Rgb> = self.distinct.iter().copied().map(palette::rgb).collect();
            colors.sort_unstable();
            return colors;
        }
        let lasted: u64 = self.cells.iter().map(|(_, count)| count).sum();
        let fair_count = MAX_COLORS as u64 * lasted / (lasted + self.changed);
        // Rounding up gives a say even to what is small and brief.
        let weighted = |&(color, count): &(Pixel, u64)| {
            repeat_n(palette::rgb(color), (count * SAMPLED_PIXELS as u64).div_ceil(lasted) as usize)
        };
        palette::quantized(
            self.cells.iter().flat_map(weighted),
            (fair_count as usize).clamp(LEAST_COLORS, most),
        )
    }
}

fn cell_of(pixel: Pixel) -> usize {
    let [red, green, blue] = palette::rgb(pixel);
    let coarse = |channel: u8| usize::from(channel >> (8 - CELL_BITS));
    (coarse(red) << CELL_BITS | coarse(green)) << CELL_BITS | coarse(blue)
}
