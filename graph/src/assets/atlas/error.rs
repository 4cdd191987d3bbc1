//! What can be wrong with an atlas.

use crate::{
    assets::ReadError,
    limits::{self, LimitError},
};

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum AtlasError {
    #[error("is JSON, but not an atlas: it has no `frames`")]
    OtherJson,
    #[error("is a property list, but not an atlas: it has no `frames`")]
    OtherPropertyList,
    #[error("is an atlas with no frames")]
    NoFrames,
    #[error("names no image before its first frame")]
    NoImage,
    #[error("lacks a page")]
    MissingPage,
    /// In serde's words.
    #[error("has a damaged `meta`: {0}")]
    Meta(String),
    #[error("has a damaged frame `{name}`: {cause}")]
    Frame { name: String, cause: FrameError },
    #[error("puts the frame `{name}` outside `{file}`, which is {} × {}", .size[0], .size[1])]
    OutsidePage { name: String, file: String, size: [u32; 2] },
}

/// What is wrong with one frame.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum FrameError {
    #[error("it has no `{0}`")]
    Missing(&'static str),
    #[error("its `{key}` cannot be `{value}`")]
    BadValue { key: &'static str, value: String },
    #[error("its `{0}` is not a number")]
    NotANumber(&'static str),
    #[error("its `{0}` are not numbers")]
    NotNumbers(&'static str),
    /// In serde's words.
    #[error("{0}")]
    Json(String),
    #[error("it is past the limit of {} pixels", limits::COORDINATE.max())]
    TooFar,
    #[error("its polygon is {0}")]
    PolygonTooLarge(LimitError),
    #[error("its polygon has no corner {0} on the page")]
    NoCorner(f64),
}

impl FrameError {
    pub(super) fn bad_value(key: &'static str, value: &str) -> Self {
        Self::BadValue { key, value: value.to_owned() }
    }

    pub(super) fn in_frame(self, name: &str) -> ReadError {
        AtlasError::Frame { name: name.to_owned(), cause: self }.into()
    }
}
