//! A path, measured so that it can be travelled.

use kurbo::{BezPath, CubicBez, ParamCurve, ParamCurveArclen, ParamCurveDeriv, Point, Vec2};

use super::{cubic, unit};

/// Arc lengths are right to this share of a segment's size.
const ACCURACY: f64 = 1e-7;
const PICO8_MEASURING_STEPS: u32 = 16;

/// How time is shared out along a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pacing {
    /// Constant speed.
    Even,
    /// As PICO-8's reader: each segment gets time for its rough length, and runs its parameter evenly.
    Segment,
}

pub(crate) struct Track {
    /// The segments that have a length, each with the distance at its end.
    segments: Vec<(CubicBez, f64)>,
    start: Point,
    pacing: Pacing,
}

impl Track {
    pub(crate) fn new(path: &BezPath, pacing: Pacing) -> Self {
        let mut distance = 0.0;
        let measure = |curve: CubicBez| {
            let length = if pacing == Pacing::Even { arc_length(curve) } else { stepped_length(curve) };
            distance += length;
            (length > 0.0).then_some((curve, distance))
        };
        let segments = path.segments().map(cubic).filter_map(measure).collect();
        Self {
            segments,
            start: path.elements().first().and_then(|first| first.end_point()).unwrap_or_default(),
            pacing,
        }
    }

    /// The point and the unit direction of travel. Outside 0..1 it carries straight on.
    pub(crate) fn at(&self, progress: f64) -> (Point, Vec2) {
        let Some(&(_, total)) = self.segments.last() else { return (self.start, Vec2::new(1.0, 0.0)) };
        let distance = progress.clamp(0.0, 1.0) * total;
        let index = self.segments.partition_point(|(_, end)| *end <= distance).min(self.segments.len() - 1);
        let (curve, end) = self.segments[index];
        let start = index.checked_sub(1).map_or(0.0, |before| self.segments[before].1);
        let t = match self.pacing {
            _ if distance >= end => 1.0,
            Pacing::Even => curve.inv_arclen(distance - start, ACCURACY * (end - start)),
            Pacing::Segment => (distance - start) / (end - start),
        };
        let direction = heading(curve, t);
        (curve.eval(t) + direction * (progress * total - distance), direction)
    }
}

pub(crate) fn arc_length(curve: CubicBez) -> f64 {
    let size = curve.p0.distance(curve.p1) + curve.p1.distance(curve.p2) + curve.p2.distance(curve.p3);
    // Next to nothing, kurbo divides 0 by 0 and subdivides for a long time.
    if size < 1e-9 { 0.0 } else { curve.arclen(ACCURACY * size) }
}

fn stepped_length(curve: CubicBez) -> f64 {
    let point = |step: u32| curve.eval(f64::from(step) / f64::from(PICO8_MEASURING_STEPS)) - curve.p0;
    let length: f64 = (0..PICO8_MEASURING_STEPS).map(|step| (point(step + 1) - point(step)).length()).sum();
    if length < 1e-9 { 0.0 } else { length }
}

/// Where a handle lies on its anchor the curve stands still, and heads the way that it does just inside.
fn heading(curve: CubicBez, t: f64) -> Vec2 {
    let velocity = |t: f64| unit(curve.deriv().eval(t).to_vec2());
    velocity(t).or_else(|| velocity(t + if t < 0.5 { 1e-5 } else { -1e-5 })).unwrap_or(Vec2::new(1.0, 0.0))
}
