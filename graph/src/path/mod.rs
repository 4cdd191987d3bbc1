//! Bézier paths: reading, writing and travelling along them.

mod error;
mod text;
mod track;

use std::sync::Arc;

use kurbo::{BezPath, CubicBez, PathSeg, Vec2};

pub use self::text::to_pico8;
pub(crate) use self::{
    error::PathError,
    text::{checked, from_numbers, from_text},
    track::{Pacing, Track, arc_length},
};

/// A Bézier path, cheap to clone.
pub type Path = Arc<BezPath>;

/// The same curve at the same pace. kurbo's own conversion makes a line ease in and out.
pub(crate) fn cubic(segment: PathSeg) -> CubicBez {
    match segment {
        PathSeg::Line(line) => CubicBez::new(
            line.p0,
            line.p0.lerp(line.p1, 1.0 / 3.0),
            line.p1.lerp(line.p0, 1.0 / 3.0),
            line.p1,
        ),
        curve => curve.to_cubic(),
    }
}

/// Clockwise from the x axis, from -180 to 180.
pub(crate) fn degrees(direction: Vec2) -> f64 {
    libm::atan2(direction.y, direction.x).to_degrees()
}

/// `None` if the vector is too short to have a direction.
pub(crate) fn unit(vector: Vec2) -> Option<Vec2> {
    let length = vector.hypot2().sqrt();
    (length > 1e-12).then(|| vector / length)
}
