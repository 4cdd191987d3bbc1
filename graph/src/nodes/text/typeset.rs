//! Sets a `text` node's text as its ports ask.

use kurbo::Vec2;

use super::{ALIGNMENTS, UNITS, Units};
use crate::{
    Diagnostic, Picture,
    diagnostic::OnPort,
    limits,
    spec::Build,
    text::{Block, Font, LayoutOptions},
};

const MAX_MISSING_NAMED: usize = 12;

pub(super) fn units(node: &mut Build) -> Result<Units, Diagnostic> {
    let block = typeset(node)?;
    let by: String = node.get("by")?;
    let level = UNITS.iter().position(|unit| *unit == by).unwrap_or_default();
    let pictures = block.glyphs.chunk_by(|a, b| a.units[level] == b.units[level]).map(|glyphs| {
        let cell = glyphs.iter().map(|glyph| glyph.cell).reduce(|a, b| a.union(b)).unwrap_or_default();
        let picture = Picture::stack(glyphs.iter().map(|glyph| glyph.picture.clone()).collect());
        (picture, cell.center().to_vec2())
    });
    Ok(Units { pictures: pictures.collect(), frame: block.frame })
}

fn typeset(node: &mut Build) -> Result<Block, Diagnostic> {
    let text: String = node.get("text")?;
    limits::LETTERS.check(text.chars().count()).on("text")?;
    let written = node.optional::<String>("font")?.filter(|written| !written.is_empty());
    let font = node.font(written.as_deref())?;
    let mut options = options(node)?;
    warn_of_uneven_size(node, &font, options.size);
    let fits: bool = node.get("fit")?;
    if let Some(width) = options.width.take_if(|_| fits) {
        let shrink = (width / Block::set(&text, &font, &options).frame.width()).min(1.0);
        for distance in [&mut options.size, &mut options.line_height, &mut options.spacing] {
            *distance *= shrink;
        }
    }
    let block = Block::set(&text, &font, &options);
    warn_of_missing_glyphs(node, &block);
    Ok(block)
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

fn warn_of_uneven_size(node: &mut Build, font: &Font, size: f64) {
    let Some(own) = font.own_size_if_uneven_at(size) else { return };
    let sizes = format!("{own}, {} or {}", 2.0 * own, 3.0 * own);
    node.warn(
        "size",
        format!("the font is drawn in whole pixels, which only a size like {sizes} keeps even"),
    );
}

fn warn_of_missing_glyphs(node: &mut Build, block: &Block) {
    if block.missing.is_empty() {
        return;
    }
    let name = |letter: &char| format!("`{}` (U+{:04X})", letter.escape_debug(), u32::from(*letter));
    let names: Vec<String> = block.missing.iter().take(MAX_MISSING_NAMED).map(name).collect();
    let more = if block.missing.len() > names.len() { " and more" } else { "" };
    node.warn(
        "text",
        format!("the font has no glyph for {}{more}; choose a `font` that has", names.join(", ")),
    );
}
