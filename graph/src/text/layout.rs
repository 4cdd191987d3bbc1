//! Breaks a text into lines, and places its glyphs.

use std::{collections::BTreeSet, ops::Range};

use kurbo::{Affine, Rect, Vec2};
use rustc_hash::FxHashMap;
use unicode_bidi::ParagraphBidiInfo;
use unicode_script::{Script, UnicodeScript};

use super::font::{Font, Glyph};
use crate::{Picture, picture::frame_around};

/// How a text is set. Distances are in pixels.
pub(crate) struct LayoutOptions {
    pub(crate) size: f64,
    /// Lines wrap at this width.
    pub(crate) width: Option<f64>,
    /// 0 is left, and 1 is right.
    pub(crate) align: f64,
    pub(crate) line_height: f64,
    pub(crate) spacing: f64,
    pub(crate) pivot: Vec2,
}

/// A typeset text.
pub(crate) struct Block {
    /// In reading order, without spaces.
    pub(crate) glyphs: Vec<PlacedGlyph>,
    pub(crate) frame: Rect,
    pub(crate) missing: BTreeSet<char>,
}

pub(crate) struct PlacedGlyph {
    /// White, unless it is a bitmap font's.
    pub(crate) picture: Picture,
    /// Its advance, by the height of its line.
    pub(crate) cell: Rect,
    /// Numbers that the glyphs of one letter, one word and one line share.
    pub(crate) units: [usize; 3],
}

impl Block {
    pub(crate) fn set(text: &str, font: &Font, options: &LayoutOptions) -> Self {
        let text =
            text.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n").replace('\t', "    ");
        let lines: Vec<Line<'_>> =
            text.lines().flat_map(|paragraph| wrapped(paragraph, font, options)).collect();
        let widest = lines.iter().map(|line| line.width).fold(0.0, f64::max);
        let size = Vec2::new(options.width.unwrap_or(widest), lines.len() as f64 * options.line_height);
        let mut block =
            Self { glyphs: Vec::new(), frame: frame_around(size, options.pivot), missing: BTreeSet::new() };
        let mut drawn = FxHashMap::default();
        let mut bytes_before = 0;
        for (row, line) in lines.iter().enumerate() {
            let top = block.frame.y0 + row as f64 * options.line_height;
            // On a whole pixel, so that the feet of the letters are sharp.
            let baseline = (top + options.line_height / 2.0 + font.baseline() * options.size).round();
            let mut x = block.frame.x0 + (size.x - line.width) * options.align;
            if font.own_size().is_some() {
                // A bitmap would blur between pixels.
                x = x.round();
            }
            for glyph in &line.glyphs {
                let (before, letter) = line.text.split_at_checked(glyph.cluster).unwrap_or_default();
                block.missing.extend(letter.chars().next().filter(|_| glyph.id == 0));
                let picture = drawn.entry(glyph.id).or_insert_with(|| font.draw(glyph.id, options.size));
                let word = before.rfind(char::is_whitespace).map_or(0, |space| space + 1);
                block.glyphs.extend(picture.clone().map(|picture| PlacedGlyph {
                    picture:
                        picture.transformed(Affine::translate(
                            Vec2::new(x, baseline) + glyph.offset * options.size,
                        )),
                    cell: Rect::new(x, top, x + glyph.advance * options.size, top + options.line_height),
                    units: [bytes_before + glyph.cluster, bytes_before + word, row],
                }));
                x += advance(glyph, options);
            }
            bytes_before += line.text.len();
        }
        block.glyphs.sort_by_key(|glyph| glyph.units[0]);
        block
    }
}

/// A mark that sits on another glyph takes no spacing.
fn advance(glyph: &Glyph, options: &LayoutOptions) -> f64 {
    glyph.advance * options.size + if glyph.advance == 0.0 { 0.0 } else { options.spacing }
}

struct Line<'a> {
    text: &'a str,
    /// From left to right.
    glyphs: Vec<Glyph>,
    width: f64,
}

impl<'a> Line<'a> {
    fn shaped(
        text: &'a str,
        level: Option<unicode_bidi::Level>,
        font: &Font,
        options: &LayoutOptions,
    ) -> Self {
        let mut glyphs = Vec::new();
        if !text.is_empty() {
            let (levels, runs) = ParagraphBidiInfo::new(text, level).visual_runs(0..text.len());
            for run in runs {
                let is_right_to_left = levels[run.start].is_rtl();
                let mut pieces = by_script(text, run);
                if is_right_to_left {
                    pieces.reverse();
                }
                for piece in pieces {
                    let shaped = font.shape(&text[piece.clone()], is_right_to_left);
                    glyphs.extend(
                        shaped
                            .into_iter()
                            .map(|glyph| Glyph { cluster: glyph.cluster + piece.start, ..glyph }),
                    );
                }
            }
        }
        let width = glyphs.iter().map(|glyph| advance(glyph, options)).sum::<f64>() - options.spacing;
        Self { text, glyphs, width: width.max(0.0) }
    }
}

/// A word wider than the block keeps a line to itself, and sticks out.
fn wrapped<'a>(paragraph: &'a str, font: &Font, options: &LayoutOptions) -> Vec<Line<'a>> {
    let level = Some(ParagraphBidiInfo::new(paragraph, None).paragraph_level);
    let shaped = |text: &'a str| Line::shaped(text, level, font, options);
    let mut lines = Vec::new();
    let mut start = 0;
    let mut end = 0;
    let mut used = 0.0;
    if let Some(width) = options.width {
        for (next, _) in unicode_linebreak::linebreaks(paragraph) {
            let word = &paragraph[end..next];
            if end > start && used + shaped(word.trim_end()).width > width {
                lines.push(shaped(paragraph[start..end].trim_end()));
                start = end;
                used = 0.0;
            }
            end = next;
            used = used + shaped(word).width + options.spacing;
        }
    }
    lines.push(shaped(paragraph[start..].trim_end()));
    lines
}

/// Cuts a run wherever the script changes. Spaces, digits and marks join their neighbours.
fn by_script(text: &str, run: Range<usize>) -> Vec<Range<usize>> {
    let mut cuts = vec![run.start];
    let mut current = None;
    for (at, character) in text[run.clone()].char_indices() {
        let script = character.script();
        if ![Script::Common, Script::Inherited, Script::Unknown].contains(&script)
            && current.replace(script).is_some_and(|earlier| earlier != script)
        {
            cuts.push(run.start + at);
        }
    }
    cuts.push(run.end);
    cuts.array_windows().map(|[start, end]| *start..*end).collect()
}
