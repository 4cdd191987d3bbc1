//! Chooses a frame's 255 colours.

use quantette::{PaletteSize, Pipeline, QuantizeMethod, deps::palette::Srgb};
use rustc_hash::FxHashSet;

use super::{
    CLEAR, Pixel,
    nearest::{Match, Search},
};

pub(super) const CLEAR_INDEX: u8 = 0;
pub(super) const MAX_COLORS: usize = 255;
/// A palette is kept, so that colours do not shimmer, until it fits this many times worse than at first.
const MAX_ERROR_GROWTH: f64 = 1.5;
/// A palette is chosen from about this many of a frame's pixels.
pub(super) const SAMPLED_PIXELS: usize = 1 << 15;
/// How many bits of a hash choose where an answer is remembered, for an exact palette and for any other.
const EXACT_HASH_BITS: u32 = 13;
const REDUCED_HASH_BITS: u32 = 17;

/// A pixel that is not clear lacks this bit of its alpha if it is [`lasting`].
const PASSING_BIT: Pixel = 1 << 24;

pub(super) type Rgb = [u8; 3];

pub(super) struct Indexed {
    pub(super) palette: Vec<u8>,
    pub(super) indices: Vec<u8>,
}

pub(super) struct Quantizer {
    /// Every palette starts with these colours, and [`lasting`] pixels take no others.
    lasting: Palette,
    /// The last palette that had to approximate, and its error on the frame that it was made for.
    reduced: Option<(Palette, f64)>,
}

struct Palette {
    colors: Vec<Rgb>,
    search: Search,
    /// Colours that have been looked up, each in the place of its hash.
    remembered: Vec<(Pixel, Match)>,
}

impl Quantizer {
    pub(super) fn new(lasting_colors: Vec<Rgb>) -> Self {
        Self { lasting: Palette::new(lasting_colors, REDUCED_HASH_BITS), reduced: None }
    }

    pub(super) fn has_approximated(&self) -> bool {
        self.reduced.is_some()
    }

    /// A frame with few enough colours, as pixel art has, keeps them exactly.
    pub(super) fn index(&mut self, pixels: &[Pixel]) -> Indexed {
        if let Some(mut exact) = Palette::exact(pixels, &self.lasting.colors) {
            return exact.apply(pixels, &mut self.lasting).0;
        }
        if let Some((palette, first_error)) = &mut self.reduced {
            let (indexed, error) = palette.apply(pixels, &mut self.lasting);
            if error <= *first_error * MAX_ERROR_GROWTH {
                return indexed;
            }
        }
        let mut palette = Palette::reduced(pixels, &self.lasting.colors);
        let (indexed, error) = palette.apply(pixels, &mut self.lasting);
        self.reduced = Some((palette, error));
        indexed
    }
}

impl Palette {
    fn new(colors: Vec<Rgb>, hash_bits: u32) -> Self {
        Self { search: Search::new(&colors), colors, remembered: vec![(CLEAR, Match::CLEAR); 1 << hash_bits] }
    }

    fn exact(pixels: &[Pixel], lasting: &[Rgb]) -> Option<Self> {
        let mut found: FxHashSet<Rgb> = lasting.iter().copied().collect();
        let mut own = Vec::new();
        for run in pixels.chunk_by(Pixel::eq).filter(|run| is_passing(run[0])) {
            if found.insert(rgb(run[0])) {
                own.push(rgb(run[0]));
                (lasting.len() + own.len() <= MAX_COLORS).then_some(())?;
            }
        }
        own.sort_unstable();
        Some(Self::new([lasting, &own].concat(), EXACT_HASH_BITS))
    }

    fn reduced(pixels: &[Pixel], lasting: &[Rgb]) -> Self {
        let passing: Vec<Pixel> = pixels.iter().copied().filter(|pixel| is_passing(*pixel)).collect();
        // An even step would keep to the same columns, and miss a thin line between them.
        let pick = |(run, index): (&[Pixel], u32)| rgb(run[(hash(index) >> 16) as usize % run.len()]);
        let sample = passing.chunks((passing.len() / SAMPLED_PIXELS).max(1)).zip(0..).map(pick);
        Self::new([lasting, &quantized(sample, MAX_COLORS - lasting.len())].concat(), REDUCED_HASH_BITS)
    }

    /// Also gives the mean squared error of the pixels that took its colours, and not those of `lasting`.
    fn apply(&mut self, pixels: &[Pixel], lasting: &mut Self) -> (Indexed, f64) {
        let mut error = 0;
        let mut passing = 0_u32;
        let index = |&pixel: &Pixel| {
            if pixel == CLEAR {
                return CLEAR_INDEX;
            }
            if !is_passing(pixel) {
                return lasting.find(pixel).index();
            }
            let found = self.find(pixel);
            error += found.squared_distance();
            passing += 1;
            found.index()
        };
        let indices = pixels.iter().map(index).collect();
        let palette = [[0; 3]].iter().chain(&self.colors).flatten().copied().collect();
        (Indexed { palette, indices }, error as f64 / f64::from(passing.max(1)))
    }

    #[inline]
    fn find(&mut self, pixel: Pixel) -> Match {
        let place = ((u64::from(hash(pixel)) * self.remembered.len() as u64) >> 32) as usize;
        if self.remembered[place].0 != pixel {
            self.remembered[place] = (pixel, self.search.nearest(rgb(pixel)));
        }
        self.remembered[place].1
    }
}

/// Marks a pixel that the frame before or after has too.
pub(super) fn lasting(pixel: Pixel) -> Pixel {
    pixel & !PASSING_BIT
}

fn is_passing(pixel: Pixel) -> bool {
    pixel & PASSING_BIT != 0
}

/// At most `count` colours that stand for a sample.
pub(super) fn quantized(sample: impl Iterator<Item = Rgb>, count: usize) -> Vec<Rgb> {
    let sample: Vec<Srgb<u8>> = sample.map(Srgb::from).collect();
    let pipeline = Pipeline::new()
        .palette_size(PaletteSize::from_u8_clamped(count as u8))
        .quantize_method(QuantizeMethod::kmeans());
    // The only failure is for more pixels than any canvas has.
    match pipeline.input_slice(&sample) {
        Ok(input) => input.output_srgb8_palette().iter().take(count).map(|&color| color.into()).collect(),
        Err(_) => vec![[0; 3]],
    }
}

pub(super) fn rgb(pixel: Pixel) -> Rgb {
    let [r, g, b, _] = pixel.to_le_bytes();
    [r, g, b]
}

/// Its high bits are the best mixed.
fn hash(number: u32) -> u32 {
    number.wrapping_mul(0x9e37_79b1)
}
