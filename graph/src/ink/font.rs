//! Sets text in the built-in single-stroke font.

use std::{collections::BTreeSet, sync::LazyLock};

use kurbo::{Affine, BezPath, Rect, Shape};
use rustc_hash::FxHashMap;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// A character, a space and its strokes on each line, in the order that a hand writes them. The baseline is
/// y = 0; small letters reach -10, capitals -15, and accents are drawn for a small letter centred on x = 0.
const GLYPHS: &str = include_str!("font.txt");
const LINE_HEIGHT: f64 = 28.0;
const ASCENT: f64 = 21.0;
const X_HEIGHT: f64 = 10.0;
const LETTER_GAP: f64 = 2.6;
const SPACE: f64 = 6.0;
const MISSING: char = '□';

static FONT: LazyLock<FxHashMap<char, BezPath>> = LazyLock::new(|| {
    let glyph = |line: &str| {
        let (name, strokes) = line.split_once(' ')?;
        // An accent is listed on a dotted circle.
        Some((name.chars().last()?, BezPath::from_svg(strokes).ok()?))
    };
    GLYPHS.lines().filter_map(glyph).collect()
});

/// The strokes, with (0, 0) at the top left of the first line, and the characters that the font lacks.
pub(crate) fn set(text: &str, line_height: f64, slant_degrees: f64) -> (BezPath, BTreeSet<char>) {
    let mut path = BezPath::new();
    let mut missing = BTreeSet::new();
    for (row, line) in text.lines().enumerate() {
        let lean = Affine::skew(-libm::tan(slant_degrees.to_radians()), 0.0);
        let to_page = Affine::scale(line_height / LINE_HEIGHT)
            * Affine::translate((0.0, ASCENT + row as f64 * LINE_HEIGHT))
            * lean;
        let mut x = LETTER_GAP;
        let mut base = Rect::ZERO;
        for written in line.nfc().filter(|c| !c.is_control() || c.is_whitespace()) {
            let parts: Vec<char> =
                if FONT.contains_key(&written) { vec![written] } else { written.nfkd().collect() };
            let is_known = parts.iter().all(|part| part.is_whitespace() || FONT.contains_key(part));
            missing.extend((!is_known).then_some(written));
            let has_accent = parts.iter().copied().any(is_combining_mark);
            for part in if is_known { parts } else { vec![MISSING] } {
                let Some(glyph) = FONT.get(&if part == 'i' && has_accent { 'ı' } else { part }) else {
                    x += SPACE;
                    continue;
                };
                let bounds = glyph.bounding_box();
                let shift = if is_combining_mark(part) {
                    (base.center().x, if bounds.y0 < -1.0 { (base.y0 + X_HEIGHT).min(0.0) } else { 0.0 })
                } else {
                    base = bounds + kurbo::Vec2::new(x - bounds.x0, 0.0);
                    x = base.x1 + LETTER_GAP;
                    (base.x0 - bounds.x0, 0.0)
                };
                path.extend(to_page * Affine::translate(shift) * glyph);
            }
        }
    }
    (path, missing)
}
