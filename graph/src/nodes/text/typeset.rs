//! Sets a `text` node's text as its ports ask.

use kurbo::Vec2;

use super::{
    ALIGNMENTS, Typeset, UNITS, Units,
    wording::{Template, Wording},
};
use crate::{
    Anim, Diagnostic, Picture, SampleError,
    anim::Depends,
    diagnostic::OnPort,
    limits::{self, LimitError},
    spec::Build,
    text::{Block, Font, LayoutOptions},
};

const MAX_MISSING_NAMED: usize = 12;
/// A counter is read at this many steps through its length, to see how long its text gets.
const COUNTER_READINGS: u32 = 32;
/// What setting one of a counter's characters counts as, of the steps to sample an instant.
const STEPS_PER_LETTER: u64 = 100;

/// All that it takes to set any text.
struct Typesetter {
    font: Font,
    options: LayoutOptions,
    /// The width to shrink to.
    fit: Option<f64>,
    /// Which of [`UNITS`] moves.
    level: usize,
}

pub(super) fn typeset(node: &mut Build) -> Result<Typeset, Diagnostic> {
    let wording = Wording::read(node)?;
    let typesetter = Typesetter::read(node)?;
    match wording {
        Wording::Fixed(text) => {
            let block = typesetter.set(&text).on("text")?;
            warn_of_missing_glyphs(node, "text", &block);
            Ok(Typeset::Fixed(typesetter.units(&block)))
        }
        Wording::Counter(number, template) => counter(node, &number, template, typesetter),
    }
}

/// Sets the number afresh at each instant.
fn counter(
    node: &mut Build,
    number: &Anim<f64>,
    template: Template,
    typesetter: Typesetter,
) -> Result<Typeset, Diagnostic> {
    let longest = longest_text(node, number, &template).on("text")?;
    let count = typesetter.units(&typesetter.set(&longest).on("text")?).pictures.len();
    let every_letter = Block::set(&format!("{longest}0123456789"), &typesetter.font, &typesetter.options);
    warn_of_missing_glyphs(node, "text", &every_letter);
    let units = number.map_sampling(Depends::NOTHING, move |number, sampler| {
        let text = template.with_number(number);
        sampler.count_steps(text.chars().count() as u64 * STEPS_PER_LETTER)?;
        Ok(typesetter.units(&typesetter.set(&text).map_err(SampleError::new)?))
    });
    Ok(Typeset::Counter(units, count))
}

fn longest_text(node: &Build, number: &Anim<f64>, template: &Template) -> Result<String, SampleError> {
    let seconds = number.length().round_seconds().unwrap_or_default();
    let instants = (0..=COUNTER_READINGS).map(|step| seconds * f64::from(step) / f64::from(COUNTER_READINGS));
    let texts = instants.map(|at| Ok(template.with_number(node.context.tolerating_live().read(number, at)?)));
    let texts = texts.collect::<Result<Vec<_>, SampleError>>()?;
    Ok(texts.into_iter().max_by_key(String::len).unwrap_or_default())
}

impl Typesetter {
    fn read(node: &mut Build) -> Result<Self, Diagnostic> {
        let written = node.optional::<String>("font")?.filter(|written| !written.is_empty());
        let font = node.font(written.as_deref())?;
        let mut options = options(node)?;
        warn_of_uneven_size(node, &font, options.size);
        let fits: bool = node.get("fit")?;
        let fit = options.width.take_if(|_| fits);
        let by: String = node.get("by")?;
        let level = UNITS.iter().position(|unit| *unit == by).unwrap_or_default();
        Ok(Self { font, options, fit, level })
    }

    fn set(&self, text: &str) -> Result<Block, LimitError> {
        limits::LETTERS.check(text.chars().count())?;
        let block = Block::set(text, &self.font, &self.options);
        let Some(width) = self.fit else { return Ok(block) };
        let shrink = (width / block.frame.width()).min(1.0);
        let options = LayoutOptions {
            size: self.options.size * shrink,
            line_height: self.options.line_height * shrink,
            spacing: self.options.spacing * shrink,
            ..self.options
        };
        Ok(Block::set(text, &self.font, &options))
    }

    fn units(&self, block: &Block) -> Units {
        let level = self.level;
        let pictures = block.glyphs.chunk_by(|a, b| a.units[level] == b.units[level]).map(|glyphs| {
            let cell = glyphs.iter().map(|glyph| glyph.cell).reduce(|a, b| a.union(b)).unwrap_or_default();
            let picture = Picture::stack(glyphs.iter().map(|glyph| glyph.picture.clone()).collect());
            (picture, cell.center().to_vec2())
        });
        Units { pictures: pictures.collect(), frame: block.frame }
    }
}

fn options(node: &Build) -> Result<LayoutOptions, Diagnostic> {
    let size: f64 = node.get("size")?;
    limits::FONT_SIZE.check(size as u64).on("size")?;
    let align = node.chosen("align", &ALIGNMENTS)?;
    Ok(LayoutOptions {
        size,
        align,
        width: node.optional::<f64>("width")?.filter(|width| *width > 0.0),
        line_height: size * node.get::<f64>("line_height")?,
        spacing: node.get("spacing")?,
        pivot: node.optional("pivot")?.unwrap_or(Vec2::new(align, 0.5)),
    })
}

pub(in crate::nodes) fn warn_of_uneven_size(node: &mut Build, font: &Font, size: f64) {
    let Some(own) = font.own_size_if_uneven_at(size) else { return };
    let sizes = format!("{own}, {} or {}", 2.0 * own, 3.0 * own);
    node.warn(
        "size",
        format!("the font is drawn in whole pixels, which only a size like {sizes} keeps even"),
    );
}

pub(in crate::nodes) fn warn_of_missing_glyphs(node: &mut Build, port: &str, block: &Block) {
    if block.missing.is_empty() {
        return;
    }
    let name = |letter: &char| format!("`{}` (U+{:04X})", letter.escape_debug(), u32::from(*letter));
    let names: Vec<String> = block.missing.iter().take(MAX_MISSING_NAMED).map(name).collect();
    let more = if block.missing.len() > names.len() { " and more" } else { "" };
    node.warn(
        port,
        format!("the font has no glyph for {}{more}; choose a `font` that has", names.join(", ")),
    );
}
