//! A counter's signs, from a sheet. Those that the sheet lacks are drawn to match it.

use std::collections::BTreeMap;

use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::{Glyph, Glyphs, Marks};
use crate::{
    Cancel, Cell, Color, Diagnostic, Picture, Texture,
    assets::{Cel, CelImage, FileError},
    diagnostic::OnPort,
    nodes::frames::sprite,
    spec::Build,
};

const DIGITS: usize = 10;
/// What the cells after the digits hold.
const SIGNS: [char; 3] = ['-', '.', ','];
/// How many strokes high a digit is taken to be.
const STROKES: f64 = 6.0;
/// A drawing is looked at in this many pixels, to find its colour.
const PROBE_SIZE: [u32; 2] = [32, 32];

pub(super) fn glyphs(node: &mut Build, file: &str, marks: &Marks) -> Result<Glyphs, Diagnostic> {
    let cels = cels(node, file)?;
    let size = cels[..DIGITS].iter().fold(Size::ZERO, |size, cel| size.max(cel.size));
    let glyph = |cel: &Cel| {
        let pivot = Point::new(
            ((cel.size.width - size.width) / 2.0).round(),
            cel.size.height - (size.height / 2.0).floor(),
        );
        Ok::<_, FileError>(Glyph { picture: sprite(cel, pivot, &node.cancel)?, advance: size.width })
    };
    let mut digits = cels.iter().map(glyph).collect::<Result<Vec<_>, _>>().on("source")?;
    let own = digits.split_off(DIGITS);
    let ink = digits.iter().filter_map(ink_of).reduce(|a, b| a.union(b));
    let signs = Signs {
        own,
        ink: ink.ok_or_else(|| format!("the first ten cells of `{file}` are blank")).on("source")?,
        cell_width: size.width,
        color: main_color(&cels[0], &node.cancel).on("source")?,
    };
    Ok(Glyphs {
        digits,
        minus: signs.spell(node, "source", "-"),
        point: signs.spell(node, "point", &marks.point),
        separator: signs.spell(node, "separator", &marks.separator),
        height: size.height,
        are_pixels: true,
    })
}

/// The digits, and as many of the signs as follow them.
fn cels(node: &mut Build, file: &str) -> Result<Vec<Cel>, Diagnostic> {
    let most = DIGITS + SIGNS.len();
    let mut frames = Vec::new();
    let mut is_cut = false;
    for file in node.numbered_files("source", file)?.iter().take(most) {
        let (flipbook, is_atlas) = node.flipbook("source", file)?;
        frames.extend(flipbook.cels.into_iter().take(most));
        is_cut |= is_atlas;
    }
    frames.truncate(most);
    let cell: Option<Vec2> = node.optional("cell")?;
    if frames.len() >= DIGITS && (is_cut || cell.is_none()) {
        return Ok(frames);
    }
    let sheet = frames
        .first()
        .filter(|_| !is_cut)
        .ok_or_else(|| format!("`{file}` has {} frames, but needs one for each of 0 to 9", frames.len()))
        .on("source")?;
    let Size { width, height } = sheet.size;
    let named = format!("`{file}`, which is {width} × {height}");
    let Vec2 { x: across, y: down } = cell.unwrap_or(Vec2::new(width / DIGITS as f64, height));
    if across.fract() != 0.0 || down.fract() != 0.0 {
        let message = match cell {
            Some(_) => format!("expects whole pixels, not [{across}, {down}]"),
            None => format!("is needed, as {named}, is not a row of ten equal cells"),
        };
        return Err(Diagnostic::error(message).on("cell"));
    }
    let columns = (width / across) as u32;
    let count = u64::from(columns) * (height / down) as u64;
    if count < DIGITS as u64 {
        let message = format!("{across} × {down} fits {count} times in {named}, but 0 to 9 need ten cells");
        return Err(Diagnostic::error(message).on("cell"));
    }
    let size = [across as u32, down as u32];
    let cut =
        |index: u32| sheet.cut(Cell { origin: [index % columns * size[0], index / columns * size[1]], size });
    Ok((0..count.min(most as u64) as u32).map(cut).collect())
}

fn ink_of(glyph: &Glyph) -> Option<Rect> {
    glyph.picture.visible_bounds(Affine::IDENTITY).map(|ink| ink.round())
}

/// The colour that there is most of, with a lead for light ones, so that a fill wins over its dark outline.
fn main_color(cel: &Cel, cancel: &Cancel) -> Result<Color, FileError> {
    let pixels = match &cel.image {
        CelImage::Pixels { cell, .. } => {
            let bitmap = cel.bitmap(cancel).transpose()?;
            bitmap.iter().flat_map(|bitmap| bitmap.rows(*cell)).flatten().copied().collect()
        }
        CelImage::Drawing(drawing) => drawing.rasterize(PROBE_SIZE),
    };
    let mut scores = BTreeMap::<[u8; 4], u64>::new();
    for pixel @ [red, green, blue, _] in pixels.into_iter().filter(|pixel| pixel[3] == u8::MAX) {
        *scores.entry(pixel).or_default() += 32 + u64::from(red.max(green).max(blue));
    }
    Ok(scores
        .into_iter()
        .max_by_key(|(_, score)| *score)
        .map_or(Color::WHITE, |(pixel, _)| Color::from_bytes(pixel)))
}

/// Makes all that is not a digit.
struct Signs {
    /// As many of [`SIGNS`] as the sheet has cells for.
    own: Vec<Glyph>,
    /// The part of a cell that the digits fill.
    ink: Rect,
    cell_width: f64,
    color: Color,
}

impl Signs {
    fn spell(&self, node: &mut Build, port: &str, text: &str) -> Glyph {
        let mut pictures = Vec::new();
        let mut advance = 0.0;
        for sign in text.chars() {
            let glyph = self.of_sheet(sign).or_else(|| self.drawn(sign)).unwrap_or_else(|| {
                if !sign.is_whitespace() {
                    node.warn(
                        port,
                        format!("a sheet has no `{sign}`, so it is a gap; use one of . , ' : - or a space"),
                    );
                }
                Glyph { advance: (self.cell_width / 2.0).ceil(), ..Glyph::default() }
            });
            pictures.push(glyph.picture.transformed(Affine::translate((advance, 0.0))));
            advance += glyph.advance;
        }
        Glyph { picture: Picture::stack(pictures), advance }
    }

    /// It is only as wide as what is drawn in its cell.
    fn of_sheet(&self, sign: char) -> Option<Glyph> {
        let glyph = self.own.get(SIGNS.iter().position(|own| *own == sign)?)?;
        let ink = ink_of(glyph)?;
        Some(glyph.clone().shifted(self.ink.x0 - ink.x0, ink.width() + self.cell_width - self.ink.width()))
    }

    fn drawn(&self, sign: char) -> Option<Glyph> {
        let Rect { x0: left, y0: top, y1: foot, .. } = self.ink;
        let stroke = (self.ink.height() / STROKES).round().max(1.0);
        let middle = top + ((self.ink.height() - stroke) / 2.0).floor();
        let mark = |y: f64, width: f64, height: f64| Rect::from_origin_size((0.0, y), (width, height));
        let marks = match sign {
            '-' => vec![mark(middle, (self.ink.width() * 0.75).ceil(), stroke)],
            '.' => vec![mark(foot - stroke, stroke, stroke)],
            ',' => vec![mark(foot - stroke, stroke, 2.0 * stroke)],
            '\'' => vec![mark(top, stroke, 2.0 * stroke)],
            ':' => vec![mark(middle - stroke, stroke, stroke), mark(middle + stroke, stroke, stroke)],
            _ => return None,
        };
        // Digits that touch, as outlined ones do, leave no gap to go by.
        let gap = self.cell_width - self.ink.width();
        let margin = if gap > 0.0 { 0.0 } else { (stroke / 2.0).ceil() };
        let advance = marks[0].width() + gap + 2.0 * margin;
        let marks = marks.into_iter().map(|mark| Picture::colored_sprite(Texture::solid(), mark, self.color));
        Some(Glyph { picture: Picture::stack(marks.collect()), advance }.shifted(left + margin, advance))
    }
}
