//! Chooses a frame's 255 colours.

use quantette::{PaletteSize, Pipeline, QuantizeMethod, deps::palette::Srgb};
use rustc_hash::FxHashMap;

use super::Pixel;

pub(super) const CLEAR_INDEX: u8 = 0;
const MAX_COLORS: usize = 255;
/// A palette is kept, so that colours do not shimmer, until it fits this many times worse than at first.
const MAX_ERROR_GROWTH: f64 = 1.5;

type Rgb = [u8; 3];

pub(super) struct Indexed {
    pub(super) palette: Vec<u8>,
    pub(super) indices: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Quantizer {
    /// The last palette that had to approximate, and its error on the frame that it was made for.
    reduced: Option<(Vec<Rgb>, f64)>,
}

impl Quantizer {
    /// A frame with few enough colours, as pixel art has, keeps them exactly.
    pub(super) fn index(&mut self, pixels: &[Pixel]) -> Indexed {
        let mut counts = FxHashMap::<Rgb, u32>::default();
        pixels.iter().flatten().for_each(|color| *counts.entry(*color).or_default() += 1);
        let mut colors: Vec<Rgb> = counts.keys().copied().collect();
        colors.sort_unstable();
        let palette = if colors.len() <= MAX_COLORS { colors.clone() } else { self.reduce(pixels, &counts) };

        let index_of: FxHashMap<Rgb, u8> =
            colors.iter().map(|color| (*color, nearest(&palette, *color).1 + 1)).collect();
        Indexed {
            palette: std::iter::once([0; 3]).chain(palette).flatten().collect(),
            indices: pixels.iter().map(|pixel| pixel.map_or(CLEAR_INDEX, |color| index_of[&color])).collect(),
        }
    }

    fn reduce(&mut self, pixels: &[Pixel], counts: &FxHashMap<Rgb, u32>) -> Vec<Rgb> {
        let error = |palette: &[Rgb]| {
            let sum: u64 = counts
                .iter()
                .map(|(color, count)| u64::from(nearest(palette, *color).0) * u64::from(*count))
                .sum();
            sum as f64 / f64::from(counts.values().sum::<u32>())
        };
        let kept = self.reduced.take().filter(|(palette, first)| error(palette) <= first * MAX_ERROR_GROWTH);
        let chosen = kept.unwrap_or_else(|| {
            let colors: Vec<Srgb<u8>> = pixels.iter().flatten().map(|&color| color.into()).collect();
            let pipeline = Pipeline::new()
                .palette_size(PaletteSize::from_u8_clamped(MAX_COLORS as u8))
                .quantize_method(QuantizeMethod::kmeans());
            // The only failure is for more pixels than any canvas has.
            let palette: Vec<Rgb> = match pipeline.input_slice(&colors) {
                Ok(input) => input.output_srgb8_palette().iter().map(|&color| color.into()).collect(),
                Err(_) => vec![[0; 3]],
            };
            let error = error(&palette);
            (palette, error)
        });
        self.reduced.insert(chosen).0.clone()
    }
}

/// The squared distance to the nearest entry, and its index.
fn nearest(palette: &[Rgb], color: Rgb) -> (u32, u8) {
    let distance =
        |entry: &Rgb| (0..3).map(|channel| u32::from(entry[channel].abs_diff(color[channel])).pow(2)).sum();
    palette.iter().map(distance).zip(0..=u8::MAX).min().unwrap_or_default()
}
