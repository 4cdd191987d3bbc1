//! Typesetting: from a text and a font to placed glyphs.

mod font;
mod layout;

pub(crate) use self::{
    font::Font,
    layout::{Block, Setting},
};
