//! The smooth curve through a rope's joints.

use std::sync::Arc;

use kurbo::{BezPath, CubicBez, ParamCurve, ParamCurveDeriv, Point, Vec2};

use crate::path::unit;

/// A Catmull-Rom curve from one tip to the other, through at least two joints.
#[derive(Clone)]
pub(crate) struct Spine(Arc<[Vec2]>);

impl Spine {
    pub(crate) fn new(joints: Arc<[Vec2]>) -> Self {
        Self(joints)
    }

    /// The point and the unit direction at a share of the way along the bones.
    pub(crate) fn at(&self, along: f64) -> (Point, Vec2) {
        let position = along * (self.0.len() - 1) as f64;
        let bone = (position as usize).min(self.0.len() - 2);
        let curve = self.curve(bone);
        let t = position - bone as f64;
        let direction = unit(curve.deriv().eval(t).to_vec2()).or(unit(curve.p3 - curve.p0));
        (curve.eval(t), direction.unwrap_or(Vec2::new(1.0, 0.0)))
    }

    pub(crate) fn path(&self) -> BezPath {
        BezPath::from_path_segments((0..self.0.len() - 1).map(|bone| self.curve(bone).into()))
    }

    fn curve(&self, bone: usize) -> CubicBez {
        let tangent = |joint: usize| {
            let before = joint.saturating_sub(1);
            let after = (joint + 1).min(self.0.len() - 1);
            (self.0[after] - self.0[before]) / (after - before) as f64
        };
        let from = self.0[bone].to_point();
        let to = self.0[bone + 1].to_point();
        CubicBez::new(from, from + tangent(bone) / 3.0, to - tangent(bone + 1) / 3.0, to)
    }
}
