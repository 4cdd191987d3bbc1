//! What can be wrong with a painting program's file.

use crate::assets::ReadError;

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum PaintingError {
    #[error("is a damaged {0} file: {1}")]
    Damaged(&'static str, Damage),
    #[error("has {0} colours, which are not supported; convert it to RGB, in 8 or 16 bits")]
    ColorSpace(String),
}

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Damage {
    #[error("it is cut short")]
    CutShort,
    #[error("it lacks `{0}`")]
    Lacks(String),
    #[error("{0} makes no sense")]
    Senseless(&'static str),
    #[error("the attribute `{0}` is not a number")]
    NotANumber(&'static str),
    /// In a decoder's words.
    #[error("{0}")]
    Undecodable(String),
}

impl Damage {
    pub(crate) fn undecodable(error: impl std::fmt::Display) -> Self {
        Self::Undecodable(error.to_string())
    }

    pub(crate) fn in_format(self, format: &'static str) -> ReadError {
        PaintingError::Damaged(format, self).into()
    }
}
