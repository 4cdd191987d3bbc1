//! Why a font cannot be used.

use crate::{Diagnostic, assets::ReadError, limits::LimitError};

/// The message reads on from the file's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FontError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("is {0}")]
    Limit(#[from] LimitError),
    #[error("is not a TTF, OTF, TTC, WOFF or BMFont font, or is damaged")]
    NotAFont,
    #[error("is damaged")]
    Damaged,
    #[error("is a damaged web font")]
    DamagedWebFont,
    #[error("has no outlines; it is damaged, or holds only pictures")]
    NoOutlines,
    #[error("has no face `{wanted}`{suggestion}")]
    NoSuchFace { wanted: String, suggestion: String },
    #[error("is a bitmap font with no letters, or of no size")]
    NoLetters,
    #[error("has a `{record}` with no number for `{key}`")]
    MissingNumber { record: String, key: &'static str },
    #[error("packs its letters into colour channels; export it without packing")]
    Packed,
    #[error("is a distance field; export it as a plain bitmap font")]
    DistanceField,
    #[error("is a binary BMFont of an old version; export it as text")]
    OldVersion,
    #[error("has no page {page} for U+{code:04X}")]
    MissingPage { page: u32, code: u32 },
    #[error("puts U+{code:04X} outside `{file}`, which is {} × {}", .size[0], .size[1])]
    OutsidePage { code: u32, file: String, size: [u32; 2] },
}

impl FontError {
    pub(crate) fn in_file(self, written: &str) -> Diagnostic {
        Diagnostic::error(format!("`{written}` {self}"))
    }
}
