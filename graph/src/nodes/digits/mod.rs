//! A counter whose digits are equally wide.

#[cfg(feature = "text")]
mod font;
mod sheet;

use kurbo::{Affine, Rect};

use super::{
    COLOR, Category, NUMBER, NodeSpec, PICTURE, Port, VEC2,
    text::{
        ALIGNMENTS,
        wording::{MAX_DECIMALS, MAX_DIGITS},
    },
};
use crate::{
    Anim, Color, Diagnostic, Picture, Type,
    anim::{Code, Operation},
    diagnostic::OnPort,
    feature::with_feature,
    limits,
    spec::Build,
    value::NumberFormat,
};

pub(super) fn digits() -> NodeSpec {
    let font = "A TTF, OTF, TTC or WOFF file, or a BMFont bitmap font. Unset, it is DejaVu Sans Bold.";
    let source = "A sheet of 0 to 9, to use instead of a font. Three more cells may hold a minus, a point and a comma.";
    let cell = "The size of one cell of the sheet, which is cut row by row. Unset, the file's own frames, or else a row \
                of ten.";
    let ports = [
        Port::animated("value", NUMBER, "The number that it shows.").default(0),
        Port::integer("decimals", "The digits after the point.").default(0).range(0.0, MAX_DECIMALS),
        Port::integer("width", "Zeros fill it up to this many digits before the point.")
            .default(0)
            .range(0.0, MAX_DIGITS),
        Port::setting("separator", &[Type::Text], "What goes between thousands, such as a comma.")
            .suggesting(","),
        Port::setting("font", &[Type::File], font),
        Port::setting("size", NUMBER, "The font's size. A sheet keeps its own.")
            .default(32)
            .at_least(0.0)
            .unit("px"),
        Port::animated("color", COLOR, "The fill, which multiplies a sheet's colours.").default("white"),
        Port::choice_of("align", &ALIGNMENTS, "Which part of it stays at (0, 0) as it grows."),
        Port::setting("source", &[Type::File], source),
        Port::setting("cell", VEC2, cell).at_least(1.0).unit("px").suggesting([8, 8]),
        Port::setting("spacing", NUMBER, "Added between digits.").default(0).unit("px"),
        Port::setting("point", &[Type::Text], "What goes before the decimals.").default("."),
        Port::setting(
            "face",
            &[Type::Text],
            "One of a collection's fonts, or a variable font's named style.",
        ),
        Port::setting("weight", NUMBER, "How bold a variable font or a collection is.")
            .range(1.0, 1000.0)
            .suggesting(400),
    ];
    let doc = "A counter, in a font or from a sheet. Its digits are equally wide, so it does not jitter.";
    NodeSpec::new("digits", Category::Pictures, doc, ports, ("picture", PICTURE), build)
        .with_keywords(&["counter", "score", "number", "timer", "damage", "ammo", "hud"])
}

/// One sign of a number, which starts at x = 0 and whose line's middle is y = 0.
#[derive(Clone, Default)]
struct Glyph {
    picture: Picture,
    advance: f64,
}

/// All that a number can be written with.
struct Glyphs {
    /// From 0 to 9, all with one advance.
    digits: Vec<Glyph>,
    minus: Glyph,
    point: Glyph,
    separator: Glyph,
    height: f64,
    /// Whether they would blur between pixels.
    are_pixels: bool,
}

/// The texts of the `point` and `separator` ports.
struct Marks {
    point: String,
    separator: String,
}

fn build(node: &mut Build) -> Result<Anim<Picture>, Diagnostic> {
    let marks = Marks { point: mark(node, "point")?, separator: mark(node, "separator")? };
    let file = |port| Ok::<_, Diagnostic>(node.optional::<String>(port)?.filter(|path| !path.is_empty()));
    let font = file("font")?;
    let glyphs: Result<Glyphs, Diagnostic> = match file("source")? {
        Some(source) => {
            if font.is_some() {
                node.warn("font", "is ignored, as `source` gives the digits");
            }
            sheet::glyphs(node, &source, &marks)
        }
        None => with_feature!("text", font::glyphs(node, font.as_deref(), &marks)),
    };
    let glyphs = glyphs?;
    let format = NumberFormat {
        decimals: Some(node.get::<u32>("decimals")? as usize),
        digits: node.get::<u32>("width")? as usize,
        separator: if marks.separator.is_empty() { String::new() } else { ",".to_owned() },
    };
    let align = node.chosen("align", &ALIGNMENTS)?;
    let spacing: f64 = node.get("spacing")?;
    let value: Anim<f64> = node.get("value")?;
    let counting = value.is_live().then(|| glyphs.counting(&value, &format, align, spacing));
    let number = value.map(move |value| glyphs.set(&format.write(value), align, spacing)).counted();
    let color: Anim<Color> = node.get("color")?;
    let tinted = number.zip(&color, Picture::tinted);
    Ok(tinted.played_as(|| counting.unwrap_or_else(|| (&number).into()).tinted(&color)))
}

fn mark(node: &Build, port: &str) -> Result<String, Diagnostic> {
    let text: String = node.optional(port)?.unwrap_or_default();
    limits::COUNTER_MARK.check(text.chars().count()).on(port)?;
    Ok(text)
}

impl Glyphs {
    /// What [`set`](Self::set) does, for a game's player.
    fn counting(&self, value: &Anim<f64>, format: &NumberFormat, align: f64, spacing: f64) -> Operation {
        let all = || self.digits.iter().chain([&self.minus, &self.point, &self.separator]);
        let pictures = all().map(|glyph| (&Anim::still(glyph.picture.clone())).into());
        let settings = [
            format.decimals.unwrap_or_default() as f64,
            format.digits as f64,
            (!format.separator.is_empty()).into(),
            align,
            spacing,
            self.are_pixels.into(),
        ];
        let numbers = settings.into_iter().chain(all().map(|glyph| glyph.advance));
        Operation::new(Code::Digits, [value.into()].into_iter().chain(pictures), numbers)
    }

    /// `number` has a comma for each separator, and a full stop for the point.
    fn set(&self, number: &str, align: f64, spacing: f64) -> Picture {
        let glyphs = || {
            number.bytes().filter_map(|sign| match sign {
                b'-' => Some(&self.minus),
                b'.' => Some(&self.point),
                b',' => Some(&self.separator),
                digit => self.digits.get(usize::from(digit.wrapping_sub(b'0'))),
            })
        };
        let width = glyphs().map(|glyph| glyph.advance + spacing).sum::<f64>() - spacing;
        let left = if self.are_pixels { (-width * align).round() } else { -width * align };
        let mut pictures = Picture::list(number.len());
        let mut x = left;
        for glyph in glyphs() {
            pictures.push(glyph.picture.clone().transformed(Affine::translate((x, 0.0))));
            x += glyph.advance + spacing;
        }
        Picture::framed(pictures, Rect::new(left, -self.height / 2.0, left + width, self.height / 2.0).abs())
    }
}

impl Glyph {
    fn shifted(self, x: f64, advance: f64) -> Self {
        Self { picture: self.picture.transformed(Affine::translate((x, 0.0))), advance }
    }
}
