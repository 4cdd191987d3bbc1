//! Runs the simulation and keeps every step.

use kurbo::Vec2;

#[cfg(feature = "physics")]
use super::world::{Forces, World};
use super::{Rope, Spine};
use crate::{Diagnostic, DrawList, Sampler, diagnostic::OnPort, limits};

/// Accuracy comes from the solver's substeps, which cost far less than whole steps.
const STEPS_PER_SECOND: f64 = 120.0;
/// A loop runs for up to this long before the period that is kept.
const SETTLING_SECONDS: f64 = 24.0;
/// A loop that closes within this many pixels has settled.
const SETTLED_PIXELS: f64 = 0.1;

pub(crate) struct Recording {
    /// The joints of each step in turn, from time 0 to the duration.
    joints: Vec<Vec2>,
    joints_per_step: usize,
    step_seconds: f64,
    /// The furthest that any joint was moved to close the loop, in pixels.
    pub(crate) closing_error: f64,
}

#[cfg(not(feature = "physics"))]
impl Recording {
    pub(crate) fn simulate(_: &Rope, _: Sampler) -> Result<Self, Diagnostic> {
        Err(crate::MissingFeature("physics").into())
    }
}

impl Recording {
    #[cfg(feature = "physics")]
    pub(crate) fn simulate(rope: &Rope, sampler: Sampler) -> Result<Self, Diagnostic> {
        let steps = rope.step_count()?;
        let step_seconds = rope.duration.max(1e-6) / steps as f64;
        let mut inputs = Inputs { rope, sampler, colliders: DrawList::default() };
        let first = inputs.at(0.0)?;
        let mut world = World::new(rope, step_seconds, &first);
        let mut recording = Self {
            joints: Vec::new(),
            joints_per_step: rope.thickness.len() + 1,
            step_seconds,
            closing_error: 0.0,
        };
        world.joints(first.ends, &mut recording.joints);

        for _ in 0..rope.round_count() {
            recording.joints.drain(..recording.joints.len() - recording.joints_per_step);
            for step in 1..=steps {
                let seconds = step as f64 * step_seconds;
                if rope.release.is_some_and(|release| seconds > release) {
                    world.release_end();
                }
                let forces = inputs.at(seconds)?;
                world.step(&forces);
                world.joints(forces.ends, &mut recording.joints);
            }
            if !recording.joints.iter().all(|joint| joint.is_finite() && joint.length() < 1e9) {
                return Err(Diagnostic::error("the rope flew apart; try gentler forces, or fewer bones"));
            }
            if !rope.loops || recording.largest_correction() < SETTLED_PIXELS {
                break;
            }
        }
        if rope.loops {
            recording.close();
        }
        Ok(recording)
    }

    pub(crate) fn at(&self, seconds: f64) -> Spine {
        let position = seconds / self.step_seconds;
        let step = (position as usize).min(self.last_step() - 1);
        let share = (position - step as f64).min(1.0);
        Spine::new(self.step(step).iter().zip(self.step(step + 1)).map(|(a, b)| a.lerp(*b, share)).collect())
    }

    fn step(&self, index: usize) -> &[Vec2] {
        &self.joints[index * self.joints_per_step..][..self.joints_per_step]
    }

    fn last_step(&self) -> usize {
        self.joints.len() / self.joints_per_step - 1
    }

    /// How far each joint ends from where it began, and how much faster, in pixels a period.
    fn mismatch(&self) -> Vec<(Vec2, Vec2)> {
        let last = self.last_step();
        let of_joint = |joint: usize| {
            let at = |step: usize| self.step(step)[joint];
            // One-sided differences of the second order, so that acceleration is not taken for error.
            let leaving = (at(1) - at(0)) * 2.0 - (at(2) - at(0)) * 0.5;
            let arriving = (at(last) - at(last - 1)) * 2.0 - (at(last) - at(last - 2)) * 0.5;
            (at(last) - at(0), (arriving - leaving) * last as f64)
        };
        (0..self.joints_per_step).map(of_joint).collect()
    }

    fn largest_correction(&self) -> f64 {
        let sizes = self
            .mismatch()
            .into_iter()
            .flat_map(|mismatch| [0.0, 0.2, 0.8, 1.0].map(|share| correction(mismatch, share).length()));
        sizes.fold(0.0, f64::max)
    }

    fn close(&mut self) {
        let mismatch = self.mismatch();
        let last = self.last_step() as f64;
        self.closing_error = self.largest_correction();
        for (step, joints) in self.joints.chunks_mut(self.joints_per_step).enumerate() {
            for (joint, &mismatch) in joints.iter_mut().zip(&mismatch) {
                *joint -= correction(mismatch, step as f64 / last);
            }
        }
    }
}

/// The smoothest curve that starts at nothing and ends with the whole mismatch: a cubic Hermite.
fn correction((position, velocity): (Vec2, Vec2), share: f64) -> Vec2 {
    (position * (3.0 - 2.0 * share) + velocity * (share - 1.0)) * share * share
}

impl Rope {
    fn step_count(&self) -> Result<usize, Diagnostic> {
        limits::SIMULATED_SECONDS.check(self.duration.ceil() as u64).on("duration")?;
        let steps = ((self.duration * STEPS_PER_SECOND).ceil() as usize).max(2);
        limits::BONE_STEPS.check(steps * self.round_count() * self.thickness.len()).on("duration")?;
        Ok(steps)
    }

    fn round_count(&self) -> usize {
        if self.loops { 1 + (SETTLING_SECONDS / self.duration.max(0.1)).ceil() as usize } else { 1 }
    }

    /// The furthest apart that both pins hold the tips, in pixels.
    pub(crate) fn widest_span(&self, mut sampler: Sampler) -> Result<f64, Diagnostic> {
        let steps = self.step_count()?;
        let span = self.ends[0].zip(&self.ends[1], |start, end| (end - start).length());
        let held = self.release.map_or(self.duration, |release| release.min(self.duration));
        (0..=steps).try_fold(0.0, |widest: f64, step| {
            Ok(widest.max(sampler.sample(&span, held * step as f64 / steps as f64)?))
        })
    }
}

struct Inputs<'a> {
    rope: &'a Rope,
    sampler: Sampler,
    colliders: DrawList,
}

#[cfg(feature = "physics")]
impl Inputs<'_> {
    fn at(&mut self, seconds: f64) -> Result<Forces<'_>, Diagnostic> {
        let Self { rope, sampler, colliders } = self;
        colliders.fill(&sampler.sample(&rope.colliders, seconds)?).on("colliders")?;
        limits::COLLIDERS.check(colliders.quads().len()).on("colliders")?;
        let ends = [sampler.sample(&rope.ends[0], seconds)?, sampler.sample(&rope.ends[1], seconds)?];
        let wind = sampler.sample(&rope.wind, seconds)?;
        let corners = colliders
            .quads()
            .iter()
            .flat_map(|quad| quad.corners)
            .map(|corner| (corner.to_vec2(), "colliders"));
        for (vector, port) in
            [(ends[0], "start"), (ends[1], "end"), (wind, "wind")].into_iter().chain(corners)
        {
            limits::COORDINATE.check(vector.x.abs().max(vector.y.abs()) as u64).on(port)?;
        }
        Ok(Forces {
            ends,
            wind,
            bend_degrees: sampler.sample(&rope.bend, seconds)?,
            colliders: colliders.quads(),
        })
    }
}
