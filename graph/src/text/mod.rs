//! Typesetting: from a text and a font to placed glyphs.

mod bitmap_font;
mod bmfont;
mod error;
mod faces;
mod font;
mod layout;
mod outline_font;

pub(crate) use self::{
    bitmap_font::BitmapFont,
    bmfont::BmFont,
    error::FontError,
    faces::Faces,
    font::Font,
    layout::{Block, LayoutOptions},
    outline_font::OutlineFont,
};
