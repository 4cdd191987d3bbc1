//! Tells pixel art from smooth art by its pixels.

use flipwire_graph::Bitmap;
use rustc_hash::FxHashSet;

/// Pixel art may have a flat shadow or a ghost. A smoothed edge has many more levels of opacity.
const MAX_SOFT_LEVELS: usize = 3;
/// This few colours are a palette, however they are used.
const FEW_COLORS: usize = 24;
const MAX_COLORS: usize = 256;
/// A painter uses each colour of a palette at least this often, on average.
const MIN_USES: usize = 8;
/// Neighbours that differ by no more than this in every channel are steps of a gradient.
const GRADIENT_STEP: u8 = 6;

/// Whether it has hard edges and a palette, as pixel art does.
pub(super) fn is_crisp(bitmap: &Bitmap) -> bool {
    let mut colors = FxHashSet::<[u8; 4]>::default();
    let mut drawn = 0;
    for pixel in bitmap.pixels().iter().filter(|pixel| pixel[3] > 0) {
        drawn += 1;
        if colors.insert(*pixel) && colors.len() > MAX_COLORS {
            return false;
        }
    }
    let soft_levels: FxHashSet<u8> =
        colors.iter().map(|color| color[3]).filter(|alpha| *alpha < u8::MAX).collect();
    let has_palette =
        colors.len() <= FEW_COLORS || (drawn >= MIN_USES * colors.len() && !is_mostly_gradients(bitmap));
    soft_levels.len() <= MAX_SOFT_LEVELS && has_palette
}

fn is_mostly_gradients(bitmap: &Bitmap) -> bool {
    let pixels = bitmap.pixels();
    let width = bitmap.size()[0] as usize;
    let across = pixels.chunks(width).flat_map(|row| row.iter().zip(&row[1..]));
    let down = pixels.iter().zip(&pixels[width..]);
    let mut changes = 0;
    let mut slight = 0;
    for (one, other) in across.chain(down).filter(|(one, other)| one != other) {
        changes += 1;
        slight += usize::from(one.iter().zip(other).all(|(a, b)| a.abs_diff(*b) <= GRADIENT_STEP));
    }
    2 * slight > changes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn soft_edges_and_gradients_are_smooth_but_a_flat_shadow_is_not() {
        let is_crisp = |paint: fn(u32, u32) -> [u32; 4]| {
            super::is_crisp(&Bitmap::from_fn([32, 32], |x, y| paint(x, y).map(|level| level as u8)))
        };
        assert!(is_crisp(|x, y| [x % 3 * 90, y % 2 * 200, 0, if y > 27 { 100 } else { 255 }]));
        assert!(is_crisp(|x, y| [x % 8 * 30, y % 8 * 30, 0, 255]));
        assert!(!is_crisp(|x, _| [200, 0, 0, (x * 40).min(255)]));
        assert!(!is_crisp(|_, y| [y * 4, 90, 200, 255]));
        assert!(!is_crisp(|x, y| [x * 8, y * 8, 0, 255]));
    }
}
