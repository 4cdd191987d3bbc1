//! What the pointer does in the viewport.

pub(super) mod pen;
pub(super) mod spline;
