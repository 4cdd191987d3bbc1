//! A counter's signs, from a font.

use kurbo::Vec2;

use super::{Glyph, Glyphs, Marks};
use crate::{
    Diagnostic, Picture,
    diagnostic::OnPort,
    limits,
    nodes::text::typeset::{warn_of_missing_glyphs, warn_of_uneven_size},
    spec::Build,
    text::{Block, LayoutOptions},
};

/// In sizes, as in a `text`.
const LINE_HEIGHT: f64 = 1.2;
/// The width of a separator that is a space, in sizes.
const GAP: f64 = 0.25;

pub(super) fn glyphs(node: &mut Build, file: Option<&str>, marks: &Marks) -> Result<Glyphs, Diagnostic> {
    let font = node.font(file)?;
    let size: f64 = node.get("size")?;
    limits::FONT_SIZE.check(size as u64).on("size")?;
    warn_of_uneven_size(node, &font, size);
    let height = size * LINE_HEIGHT;
    let options = LayoutOptions {
        size,
        width: None,
        align: 0.0,
        line_height: height,
        spacing: 0.0,
        pivot: Vec2::new(0.0, 0.5),
    };
    let point = if node.get::<u32>("decimals")? > 0 { marks.point.as_str() } else { "" };
    let needed = Block::set(&format!("0{point}1{}23456789", marks.separator), &font, &options);
    warn_of_missing_glyphs(node, "font", &needed);

    let are_pixels = font.own_size().is_some();
    let whole = |distance: f64| if are_pixels { distance.round() } else { distance };
    let glyph = |text: &str| {
        let Block { glyphs, frame, .. } = Block::set(text, &font, &options);
        let is_space = !text.is_empty() && text.trim().is_empty();
        Glyph {
            picture: Picture::stack(glyphs.into_iter().map(|glyph| glyph.picture).collect()),
            advance: if is_space { whole(size * GAP) } else { frame.width() },
        }
    };
    let digits: Vec<Glyph> = (0..10).map(|digit| glyph(&digit.to_string())).collect();
    let widest = digits.iter().map(|digit| digit.advance).fold(0.0, f64::max);
    let centered = |digit: Glyph| {
        let margin = whole((widest - digit.advance) / 2.0);
        digit.shifted(margin, widest)
    };
    Ok(Glyphs {
        digits: digits.into_iter().map(centered).collect(),
        minus: glyph("-"),
        point: glyph(&marks.point),
        separator: glyph(&marks.separator),
        height,
        are_pixels,
    })
}
