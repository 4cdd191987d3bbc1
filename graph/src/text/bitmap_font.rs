//! A font whose letters are cut from images.

use kurbo::{Rect, Vec2};
use rustc_hash::FxHashMap;

use super::{BmFont, FontError, bmfont::Letter, font::Glyph};
use crate::{Bitmap, Picture, Texture};

/// How wide a letter is that the font lacks, in ems, if it has no space to go by either.
const GAP: f64 = 0.5;

pub(crate) struct BitmapFont {
    file: BmFont,
    pages: FxHashMap<u32, Page>,
}

struct Page {
    bitmap: Bitmap,
    source: String,
    /// Whether it is white on black, and so its brightness stands for alpha.
    is_mask: bool,
}

impl BitmapFont {
    /// `images` has each of the file's pages in turn, with its path.
    pub(crate) fn new(file: BmFont, images: Vec<(Bitmap, String)>) -> Result<Self, FontError> {
        let page = |(bitmap, source): (Bitmap, String)| {
            let is_mask = bitmap.pixels().iter().all(|&[r, g, b, a]| a == u8::MAX && r == g && g == b);
            Page { bitmap, source, is_mask }
        };
        let pages: FxHashMap<u32, Page> =
            file.pages.keys().copied().zip(images.into_iter().map(page)).collect();
        for (&code, letter) in file.letters.iter().filter(|(code, letter)| is_drawn(**code, letter)) {
            let page = pages.get(&letter.page).ok_or(FontError::MissingPage { page: letter.page, code })?;
            // A letter's clear rim often hangs over the edge, which does no harm.
            let size = page.bitmap.size();
            if letter.cell.inside(size).origin != letter.cell.origin {
                return Err(FontError::OutsidePage { code, file: page.source.clone(), size });
            }
        }
        Ok(Self { file, pages })
    }

    pub(super) fn size(&self) -> f64 {
        self.file.size
    }

    /// Whether every pixel is either opaque or clear.
    pub(super) fn has_hard_edges(&self) -> bool {
        self.pages.values().all(|page| {
            let coverage = if page.is_mask { 0 } else { 3 };
            page.bitmap.pixels().iter().all(|pixel| [0, u8::MAX].contains(&pixel[coverage]))
        })
    }

    pub(super) fn baseline(&self) -> f64 {
        (self.file.base - self.file.line_height / 2.0) / self.file.size
    }

    /// A glyph's id is its character's code.
    pub(super) fn shape(&self, run: &str, is_right_to_left: bool) -> Vec<Glyph> {
        let BmFont { letters, kerning, size, .. } = &self.file;
        let mut characters: Vec<(usize, char)> = run.char_indices().collect();
        if is_right_to_left {
            characters.reverse();
        }
        let glyph = |(index, &(cluster, character)): (usize, &(usize, char))| {
            let code = u32::from(character);
            let id = match character {
                _ if letters.contains_key(&code) => code,
                _ if character.is_whitespace() => ' '.into(),
                _ => 0,
            };
            let letter = letters.get(&id).or(letters.get(&' '.into()));
            let kern = characters.get(index + 1).and_then(|&(_, next)| kerning.get(&[code, next.into()]));
            let advance = letter.map_or(GAP, |letter| (letter.advance + kern.unwrap_or(&0.0)) / size);
            Glyph { id, cluster, offset: Vec2::ZERO, advance }
        };
        characters.iter().enumerate().map(glyph).collect()
    }

    pub(super) fn draw(&self, id: u32, size: f64) -> Option<Picture> {
        let letter = self.file.letters.get(&id).filter(|letter| is_drawn(id, letter))?;
        let page = self.pages.get(&letter.page)?;
        let cell = letter.cell.inside(page.bitmap.size());
        let texture = if page.is_mask {
            let white = page.bitmap.rows(cell).flatten().map(|&[brightness, ..]| [brightness; 4]);
            Texture::image(Bitmap::from_premultiplied(cell.size, white.collect()))
        } else {
            Texture::from_file(page.bitmap.clone(), cell, Some(page.source.clone()))
        };
        let corner = (letter.offset.x, letter.offset.y - self.file.base);
        Some(Picture::sprite(
            texture,
            Rect::from_origin_size(corner, cell.extent()).scale_from_origin(size / self.file.size),
        ))
    }
}

/// Some writers give a space or a control code a rectangle, which may lie anywhere.
fn is_drawn(code: u32, letter: &Letter) -> bool {
    let is_blank = char::from_u32(code)
        .is_some_and(|letter| letter.is_whitespace() || (letter.is_control() && code > 0));
    !is_blank && !letter.cell.size.contains(&0)
}
