//! What can be wrong with a rig.

use crate::{Diagnostic, MissingFeature, SampleError, limits::LimitError, value::FieldError};

/// A fault that names its bone.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RigError {
    #[error("there is no bone `{name}`{advice}")]
    NoBone { name: String, advice: String },
    #[error("two bones are called `{0}`")]
    Repeated(String),
    #[error("the parent of `{bone}` is `{parent}`, but there is no such bone{advice}")]
    NoParent { bone: String, parent: String, advice: String },
    #[error("`{0}` is among its own parents")]
    Cycle(String),
    #[error("poses of different skeletons do not mix, and only one of these has `{0}`")]
    OnlyInOne(String),
    #[error("poses of different skeletons do not mix, and these differ in the {what} of `{bone}`")]
    Unlike { bone: String, what: &'static str },
    #[error("`{0}` has a scale of 0 at rest, so no art can follow it")]
    Flat(String),
    #[error("the skeleton is {0}")]
    Limit(#[from] LimitError),
}

/// Why a part cannot be bent. The message reads on from the part's name.
#[derive(Debug, thiserror::Error)]
pub(crate) enum SkinError {
    #[error("its mesh needs `{field}`, a list like {example}")]
    Shape { field: &'static str, example: &'static str },
    #[error("in its mesh, {0}")]
    Field(#[from] FieldError),
    #[error("triangle {triangle} of its mesh names point {point}, but they run from 0 to below {count}")]
    NoPoint { triangle: usize, point: u32, count: usize },
    #[error("its mesh has {points} points, but weights for {rows}")]
    Rows { points: usize, rows: usize },
    #[error("point {point} of its mesh needs a weight for each of the {bones} bones, but has {given}")]
    RowLength { point: usize, bones: usize, given: usize },
    #[error("point {0} of its mesh needs weights of 0 or more, and one above 0")]
    Weightless(usize),
    #[error("point {point} of its mesh is {limit}")]
    Point { point: usize, limit: LimitError },
    #[error("it is {0}")]
    Limit(#[from] LimitError),
    #[error("fitting a mesh to it {0}")]
    Feature(#[from] MissingFeature),
}

impl From<RigError> for Diagnostic {
    fn from(error: RigError) -> Self {
        Self::error(error)
    }
}

impl From<RigError> for SampleError {
    fn from(error: RigError) -> Self {
        Self::new(error)
    }
}
