//! Works a memory out ahead of time, where nothing live feeds it.

use std::sync::Arc;

use super::{Cues, Program, Runner, STEP_SECONDS};
use crate::{Anim, Animatable, Cancel, Cycle, Diagnostic, Length, SampleError, Time};

/// With inputs that last longer, it is worked out as it is sampled, and has no end or period.
const MAX_RECORDED_SECONDS: f64 = 600.0;
/// It gets this long to come to rest, or to settle into its loop.
const MAX_SETTLING_SECONDS: f64 = 60.0;
/// The same after an intro, which that time then lengthens.
const MAX_SETTLING_AFTER_INTRO_SECONDS: f64 = 10.0;
/// It is at rest once it has kept still for this many steps.
const STILL_STEPS: usize = 120;

/// How to tell that a value has settled.
pub(crate) struct Settling<T> {
    pub(crate) mix: fn(&T, &T, f64) -> T,
    pub(crate) distance: fn(&T, &T) -> f64,
    /// The share of its widest swing that counts as no motion.
    pub(crate) tolerance: f64,
    /// What it comes to exactly, if that is known.
    pub(crate) rest: Option<T>,
}

struct Recorder<'a, T> {
    clip: &'a Anim<T>,
    runner: Runner,
    settling: &'a Settling<T>,
    first: T,
    widest_swing: f64,
}

impl<T: Animatable> Settling<T> {
    /// An ordinary clip of a memory whose inputs are not live. If they end, it ends at rest. If they loop, so does it.
    pub(crate) fn record(
        &self,
        clip: &Anim<T>,
        inputs: Length,
        cancel: &Cancel,
    ) -> Result<Anim<T>, Diagnostic> {
        let mut runner =
            Runner::new(Program::new(clip.sources(), Cues::default()).into()).with_cancel(cancel);
        let first = runner.sample(clip)?;
        let mut recorder = Recorder { clip, runner, settling: self, first, widest_swing: 0.0 };
        match inputs {
            Length::Finite(end) if end.seconds() <= MAX_RECORDED_SECONDS => recorder.until_at_rest(end),
            Length::Endless(Some(cycle))
                if cycle.intro.seconds() + cycle.period.seconds() <= MAX_RECORDED_SECONDS =>
            {
                recorder.until_it_repeats(cycle)
            }
            _ => clip.played_alone().map_err(Diagnostic::error),
        }
    }

    /// Runs straight from each of the values to the next. There are two or more.
    fn table(&self, values: Vec<T>, duration: Time) -> Result<Anim<T>, Diagnostic> {
        let values: Arc<[T]> = values.into();
        let mix = self.mix;
        let steps = values.len() - 1;
        let rate = steps as f64 / duration.seconds().max(f64::MIN_POSITIVE);
        Ok(Anim::from_fn(duration, move |seconds| {
            let place = (seconds * rate).min(steps as f64);
            let index = (place as usize).min(steps - 1);
            mix(&values[index], &values[index + 1], place - index as f64)
        })?)
    }
}

impl<T: Animatable> Recorder<'_, T> {
    fn value_at(&mut self, seconds: f64) -> Result<T, SampleError> {
        self.runner.run_to(seconds)?;
        let value = self.runner.sample(self.clip)?;
        self.widest_swing = self.widest_swing.max((self.settling.distance)(&self.first, &value));
        Ok(value)
    }

    fn are_alike(&self, one: &T, other: &T) -> bool {
        (self.settling.distance)(one, other) <= self.settling.tolerance * self.widest_swing
    }

    /// Both ends, and instants between them that are at most a step apart.
    fn stretch(&mut self, start: f64, seconds: f64) -> Result<Vec<T>, SampleError> {
        let steps = (seconds / STEP_SECONDS - 1e-6).ceil().max(1.0);
        (0..=steps as u32).map(|step| self.value_at(start + seconds * f64::from(step) / steps)).collect()
    }

    fn until_at_rest(&mut self, end: Time) -> Result<Anim<T>, Diagnostic> {
        let steps_a_second = STEP_SECONDS.recip().round();
        let driven = (end.seconds() * steps_a_second - 1e-6).ceil() as usize;
        let most = driven + (MAX_SETTLING_SECONDS * steps_a_second) as usize;
        let mut values = Vec::new();
        let mut last_moved = driven;
        while values.len() <= (last_moved + STILL_STEPS).min(most) {
            values.push(self.value_at(values.len() as f64 / steps_a_second)?);
            if let [since, .., now] = values.get(last_moved..).unwrap_or_default()
                && !self.are_alike(since, now)
            {
                last_moved = values.len() - 1;
            }
        }
        values.truncate(last_moved + 1);
        if let Some((last, rest)) =
            values.last_mut().zip(self.settling.rest.as_ref()).filter(|_| last_moved < most)
        {
            last.clone_from(rest);
        }
        match values.as_slice() {
            [only] => Ok(Anim::still(only.clone())),
            _ => self.settling.table(values, Time::new(last_moved as i64, steps_a_second as i64)?),
        }
    }

    fn until_it_repeats(&mut self, Cycle { intro, period }: Cycle) -> Result<Anim<T>, Diagnostic> {
        let mut opening = Vec::new();
        let mut patience = MAX_SETTLING_SECONDS;
        if !intro.is_zero() {
            let values = self.stretch(0.0, intro.seconds())?;
            opening.push(self.settling.table(values, intro)?);
            patience = MAX_SETTLING_AFTER_INTRO_SECONDS;
        }
        // A period of less than a step still takes a step's time to record.
        let most_rounds = (patience / period.seconds().max(STEP_SECONDS)) as u32;
        let mut earlier = self.stretch(intro.seconds(), period.seconds())?;
        for round in 1.. {
            let later =
                self.stretch(intro.seconds() + f64::from(round) * period.seconds(), period.seconds())?;
            if !intro.is_zero() {
                opening.push(self.settling.table(earlier.clone(), period)?);
            }
            if round >= most_rounds
                || earlier.iter().zip(&later).all(|(earlier, later)| self.are_alike(earlier, later))
            {
                // The earlier round ends where the later begins, so a blend from one to the other closes exactly.
                let steps = (later.len() - 1) as f64;
                let blend =
                    |(step, (later, earlier))| (self.settling.mix)(later, earlier, step as f64 / steps);
                earlier = later.iter().zip(&earlier).enumerate().map(blend).collect();
                break;
            }
            earlier = later;
        }
        let rounds = self.settling.table(earlier, period)?.looped();
        Ok(Anim::sequence(rounds.clone(), opening.into_iter().chain([rounds]))?)
    }
}
