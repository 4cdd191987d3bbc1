//! Paints and smooths the weights of a bent part.

use flipwire_graph::{
    Skin,
    kurbo::{Line, ParamCurveNearest, Point},
    limits,
};

use super::mesh::sides;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Add,
    Subtract,
    /// Evens out all of a point's weights with its neighbours'.
    Smooth,
}

/// One stroke of the brush. What it does follows from where it has been, and not from how long it stayed.
pub(crate) struct Stroke {
    before: Skin,
    /// Where each point shows, in the pose that is being painted.
    places: Vec<Point>,
    /// How fully the brush has covered each, from 0 to 1.
    covered: Vec<f64>,
    last: Option<Point>,
}

impl Stroke {
    pub(crate) fn new(before: Skin, places: Vec<Point>) -> Self {
        Self { covered: vec![0.0; places.len()], before, places, last: None }
    }

    /// The brush is strongest in its middle.
    pub(crate) fn extend_to(&mut self, to: Point, radius: f64) {
        let way = Line::new(self.last.replace(to).unwrap_or(to), to);
        for (covered, place) in self.covered.iter_mut().zip(&self.places) {
            *covered = covered.max(1.0 - way.nearest(*place, 0.0).distance_sq / (radius * radius));
        }
    }

    /// `bone` is a place among the part's own. `strength` runs from 0 to 1.
    pub(crate) fn painted(&self, bone: usize, effect: Effect, strength: f64) -> Skin {
        let mut skin = self.before.clone();
        let mut neighbours = vec![Vec::new(); skin.points.len()];
        for [from, to] in sides(&skin.triangles).filter(|_| effect == Effect::Smooth) {
            neighbours[from as usize].push(to);
            neighbours[to as usize].push(from);
        }
        let touched = skin
            .weights
            .iter_mut()
            .zip(&self.covered)
            .zip(neighbours)
            .filter(|((_, covered), _)| **covered > 0.0);
        for ((row, covered), neighbours) in touched {
            let goal = match effect {
                Effect::Smooth if neighbours.is_empty() => continue,
                Effect::Smooth => mean_of(&self.before, &neighbours),
                Effect::Add => (0..row.len()).map(|own| f64::from(own == bone)).collect(),
                Effect::Subtract => without(row, bone),
            };
            row.iter_mut()
                .zip(goal)
                .for_each(|(weight, goal)| *weight += (goal - *weight) * covered * strength);
            *row = strongest(std::mem::take(row));
        }
        skin
    }
}

/// The weights of a point that a bone has let go of. If it had all of it, the bone before it takes that.
fn without(row: &[f64], bone: usize) -> Vec<f64> {
    let mut rest: Vec<f64> =
        row.iter().enumerate().map(|(own, weight)| if own == bone { 0.0 } else { *weight }).collect();
    if rest.iter().all(|weight| *weight == 0.0) {
        let heir = bone.checked_sub(1).unwrap_or(1).min(rest.len().saturating_sub(1));
        rest.get_mut(heir).into_iter().for_each(|weight| *weight = 1.0);
    }
    strongest(rest)
}

pub(super) fn mean_of(skin: &Skin, points: &[u32]) -> Vec<f64> {
    let bones = skin.weights.first().map_or(0, Vec::len);
    strongest(
        (0..bones).map(|bone| points.iter().map(|point| skin.weights[*point as usize][bone]).sum()).collect(),
    )
}

/// Keeps as many weights as a point may have, and scales them to sum to 1.
fn strongest(mut row: Vec<f64>) -> Vec<f64> {
    while limits::POINT_BONES.check(row.iter().filter(|weight| **weight > 0.0).count()).is_err() {
        let weakest = row.iter_mut().filter(|weight| **weight > 0.0).min_by(|a, b| a.total_cmp(b));
        weakest.into_iter().for_each(|weight| *weight = 0.0);
    }
    let sum: f64 = row.iter().sum();
    row.into_iter().map(|weight| weight / sum).collect()
}
