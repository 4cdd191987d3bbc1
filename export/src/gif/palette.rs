//! Chooses a frame's 255 colours.

use quantette::{PaletteSize, Pipeline, QuantizeMethod, deps::palette::Srgb};
use rustc_hash::FxHashSet;

use super::{CLEAR, Pixel};

pub(super) const CLEAR_INDEX: u8 = 0;
const MAX_COLORS: usize = 255;
/// A palette is kept, so that colours do not shimmer, until it fits this many times worse than at first.
const MAX_ERROR_GROWTH: f64 = 1.5;
/// A palette is chosen from about this many of a frame's pixels.
const SAMPLED_PIXELS: usize = 1 << 15;
/// How many bits of a hash choose where an answer is remembered, for an exact palette and for any other.
const EXACT_HASH_BITS: u32 = 13;
const REDUCED_HASH_BITS: u32 = 17;

type Rgb = [u8; 3];

pub(super) struct Indexed {
    pub(super) palette: Vec<u8>,
    pub(super) indices: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Quantizer {
    /// The last palette that had to approximate, and its error on the frame that it was made for.
    reduced: Option<(Palette, f64)>,
}

struct Palette {
    colors: Vec<Rgb>,
    /// The same, a list for each channel, which the compiler searches with SIMD.
    channels: [Vec<f32>; 3],
    /// Colours that have been looked up, each in the place of its hash.
    remembered: Vec<(Pixel, Match)>,
}

/// An entry's squared distance above its index, so that the least is the nearest and it is small to remember.
#[derive(Clone, Copy)]
struct Match(u32);

impl Match {
    const CLEAR: Self = Self(CLEAR_INDEX as u32);

    fn index(self) -> u8 {
        self.0 as u8
    }

    fn squared_distance(self) -> u64 {
        (self.0 >> 8).into()
    }
}

impl Quantizer {
    /// A frame with few enough colours, as pixel art has, keeps them exactly.
    pub(super) fn index(&mut self, pixels: &[Pixel]) -> Indexed {
        if let Some(mut exact) = Palette::exact(pixels) {
            return exact.apply(pixels).0;
        }
        if let Some((palette, first_error)) = &mut self.reduced {
            let (indexed, error) = palette.apply(pixels);
            if error <= *first_error * MAX_ERROR_GROWTH {
                return indexed;
            }
        }
        let mut palette = Palette::reduced(pixels);
        let (indexed, error) = palette.apply(pixels);
        self.reduced = Some((palette, error));
        indexed
    }
}

impl Palette {
    fn new(colors: Vec<Rgb>, hash_bits: u32) -> Self {
        let channels = [0, 1, 2].map(|channel| colors.iter().map(|color| color[channel].into()).collect());
        Self { colors, channels, remembered: vec![(CLEAR, Match::CLEAR); 1 << hash_bits] }
    }

    fn exact(pixels: &[Pixel]) -> Option<Self> {
        let mut found = FxHashSet::default();
        for run in pixels.chunk_by(Pixel::eq).filter(|run| run[0] != CLEAR) {
            found.insert(rgb(run[0]));
            (found.len() <= MAX_COLORS).then_some(())?;
        }
        let mut colors: Vec<Rgb> = found.into_iter().collect();
        colors.sort_unstable();
        Some(Self::new(colors, EXACT_HASH_BITS))
    }

    fn reduced(pixels: &[Pixel]) -> Self {
        let shown: Vec<Pixel> = pixels.iter().copied().filter(|pixel| *pixel != CLEAR).collect();
        // An even step would keep to the same columns, and miss a thin line between them.
        let pick = |(run, index): (&[Pixel], u32)| rgb(run[(hash(index) >> 16) as usize % run.len()]).into();
        let colors: Vec<Srgb<u8>> =
            shown.chunks((shown.len() / SAMPLED_PIXELS).max(1)).zip(0..).map(pick).collect();
        let pipeline = Pipeline::new()
            .palette_size(PaletteSize::from_u8_clamped(MAX_COLORS as u8))
            .quantize_method(QuantizeMethod::kmeans());
        // The only failure is for more pixels than any canvas has.
        let colors = match pipeline.input_slice(&colors) {
            Ok(input) => input.output_srgb8_palette().iter().map(|&color| color.into()).collect(),
            Err(_) => vec![[0; 3]],
        };
        Self::new(colors, REDUCED_HASH_BITS)
    }

    /// Also gives the mean squared error.
    fn apply(&mut self, pixels: &[Pixel]) -> (Indexed, f64) {
        let (mut error, mut shown, spare_bits) = (0, 0_u32, 32 - self.remembered.len().ilog2());
        let index = |&pixel: &Pixel| {
            let place = (hash(pixel) >> spare_bits) as usize;
            if self.remembered[place].0 != pixel {
                self.remembered[place] = (pixel, self.nearest(pixel));
            }
            let found = self.remembered[place].1;
            (error, shown) = (error + found.squared_distance(), shown + u32::from(pixel != CLEAR));
            found.index()
        };
        let indices = pixels.iter().map(index).collect();
        let palette = [[0; 3]].iter().chain(&self.colors).flatten().copied().collect();
        (Indexed { palette, indices }, error as f64 / f64::from(shown.max(1)))
    }

    fn nearest(&self, pixel: Pixel) -> Match {
        /// Added to a whole number below it, this leaves that number in the float's low bits.
        const SHIFT: f32 = (1 << 23) as f32;
        let ([red, green, blue], [r, g, b]) = (&self.channels, rgb(pixel).map(f32::from));
        let score = |(((red, green), blue), index): (((&f32, &f32), &f32), i32)| {
            let distance = (red - r) * (red - r) + (green - g) * (green - g) + (blue - b) * (blue - b);
            (((distance + SHIFT).to_bits() & 0x3_ffff) << 8) as i32 | index
        };
        let best = red.iter().zip(green).zip(blue).zip(1..256).map(score).min();
        best.filter(|_| pixel != CLEAR).map_or(Match::CLEAR, |best| Match(best.unsigned_abs()))
    }
}

fn rgb(pixel: Pixel) -> Rgb {
    let [r, g, b, _] = pixel.to_le_bytes();
    [r, g, b]
}

/// Its high bits are the best mixed.
fn hash(number: u32) -> u32 {
    number.wrapping_mul(0x9e37_79b1)
}
