//! Combinators that change when a clip shows what.

use super::{
    Anim, Animatable, Cues, Curve, Cycle, Depends, Form, Instant, Length, Lineage, Marks, Operation, Outline,
    Parts, Retiming, Sum, Time, TimeError, Timing,
};

impl<T: Animatable> Anim<T> {
    /// `factor` times as long.
    pub fn stretch(&self, factor: Time) -> Result<Self, TimeError> {
        let rate = Time::ONE.over(factor)?;
        Ok(self.warp(self.length().stretched(factor)?, Time::ZERO, rate))
    }

    /// Plays backwards, each frame for as long as before. The clip must end.
    ///
    /// ```
    /// # use flipwire_graph::{Anim, Time};
    /// let backwards = Anim::frames([0, 1, 2, 3], Time::ONE)?.reverse()?;
    /// assert_eq!([0.0, 1.0, 2.0, 3.0].map(|t| backwards.at(t)), [Ok(3), Ok(2), Ok(1), Ok(0)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reverse(&self) -> Result<Self, TimeError> {
        if self.length() == Length::STILL {
            return Ok(self.clone());
        }
        Ok(self.warp(self.length(), self.end()?, Time::ONE.negated()))
    }

    /// Holds the first value for `by`, then plays. Longer by `by`.
    pub fn delay(&self, by: Time) -> Result<Self, TimeError> {
        Ok(self.warp(self.length().shifted(by.not_negative()?)?, by.negated(), Time::ONE))
    }

    /// Plays, then holds the last value for `by`. Longer by `by`, which gives a still a length.
    pub fn hold(&self, by: Time) -> Result<Self, TimeError> {
        let by = by.not_negative()?;
        match self.length() {
            Length::Finite(duration) => {
                Ok(self.warp(Length::Finite(duration.plus(by)?), Time::ZERO, Time::ONE))
            }
            Length::Endless(_) => Ok(self.clone()),
        }
    }

    /// The part from `start` to `end`. It ends on the value just before `end`.
    pub fn trim(&self, start: Time, end: Time) -> Result<Self, TimeError> {
        if end < start.not_negative()? {
            return Err(TimeError::Backwards { start, end });
        }
        let duration = end.minus(start)?;
        let trimmed = self.warp(Length::Finite(duration), start, Time::ONE);
        Ok(trimmed.timed(Timing::Window { start: 0.0, end: duration.seconds(), is_part: false }))
    }

    /// Shows time `t + by` at time `t`. A loop keeps its period; any other clip gets shorter by `by`.
    pub fn offset(&self, by: Time) -> Result<Self, TimeError> {
        let by = match self.length().cycle() {
            Some(Cycle { intro, period }) if intro.is_zero() => by.wrapped(period)?,
            _ => by,
        };
        Ok(self.warp(self.length().shifted(by.negated())?, by, Time::ONE))
    }

    /// Bends time by `curve`. As long as `self`, which must end.
    ///
    /// Where the curve leaves 0..1, tweens that touch that end of the clip carry on past it, and all else
    /// holds.
    ///
    /// ```
    /// # use flipwire_graph::{Anim, Curve, Time};
    /// let slide = Anim::tween(0.0, 100.0, Time::ONE, Curve::LINEAR)?.ease("back_out".parse()?)?;
    /// assert!(slide.at(0.5)? > 108.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ease(&self, curve: Curve) -> Result<Self, TimeError> {
        let end = self.end()?;
        let duration = end.seconds();
        if duration == 0.0 || curve == Curve::LINEAR {
            return Ok(self.clone());
        }
        let marks = self.marks().driven(end, &Anim::progress(end, curve)?, true);
        let timing = Timing::bent(self.length(), move |seconds| duration * curve.at(seconds / duration));
        if self.constant().is_some() {
            return Ok(self.with_marks(marks).timed(timing));
        }
        let mut parts = Parts::default();
        let part = parts.add_timed(self, &[timing]);
        let form = curve.step_count().map_or(Form::Eased(self.outline(), curve), Form::Steps);
        let retiming = Retiming::Ease { duration: end, curve };
        let eased =
            Self::retimed(Outline::new(self.length(), form).with_marks(marks), parts, part, move |at| {
                let eased = curve.over(at, duration) * duration;
                let seconds = eased.clamp(0.0, duration);
                // A step rests on its instant, and does not come up to it from one side.
                let before = at.before && curve.step_count().is_none();
                Instant { seconds, before, overshoot_seconds: eased - seconds, ..at }
            });
        Ok(eased.played_as(|| Operation::from(self).retimed(retiming)))
    }

    /// Shows the clip, which must end, at `progress` × its length. As long as `progress`.
    pub fn remap(&self, progress: &Anim<f64>) -> Result<Self, TimeError> {
        const LOOK_BACK_SECONDS: f64 = 1e-6;
        let end = self.end()?;
        let duration = end.seconds();
        let shares = progress.with_lineage(Lineage::default());
        let timing = Timing::bent(progress.length(), move |at| {
            duration * shares.at(at).unwrap_or(0.0).clamp(0.0, 1.0)
        });
        let mut parts = Parts::default();
        let part = parts.add_timed(self, (duration > 0.0).then_some(timing).as_slice());
        let dial = parts.add(progress);
        let outline = Outline::together([progress.outline(), Anim::still(()).outline()]);
        let share = progress.map(|share| share.clamp(0.0, 1.0));
        let seconds = || Operation::from(progress).clamped(0.0, 1.0).with(Sum::Multiply, duration);
        let mut passed = self.marks().driven(end, &share, false);
        if progress.is_live()
            && self.marks().has_fixed()
            && let Ok(cues) = Cues::of(self)
        {
            let sources;
            (passed, sources) = share.map(move |share| share * duration).played_as(seconds).passing(cues);
            parts.draw_on(&sources);
        }
        let remapped = Self::new(
            outline.with_marks(Marks::all([progress.marks().clone(), passed])),
            parts,
            move |at, sampler| {
                let now = dial.evaluate(at, sampler)?;
                // The moment just before a boundary maps to one just before only while the dial is rising.
                let before =
                    at.before && dial.evaluate(Instant::at(at.seconds - LOOK_BACK_SECONDS), sampler)? < now;
                part.evaluate(
                    Instant {
                        before,
                        has_ended: at.has_ended,
                        ..Instant::at(now.clamp(0.0, 1.0) * duration)
                    },
                    sampler,
                )
            },
        );
        let retiming = Retiming::Remap { duration: end, progress: progress.clone() };
        Ok(remapped.played_as(|| match progress.is_live() {
            true => seconds().seeking(self, None),
            false => Operation::from(self).retimed(retiming),
        }))
    }

    /// Holds the value at each multiple of `step` until the next. As long as `self`; a loop's period grows
    /// to a whole number of steps.
    pub(crate) fn stepped(&self, step: Time) -> Result<Self, TimeError> {
        if self.constant().is_some() || self.length() == Length::STILL {
            return Ok(self.clone());
        }
        let length = match self.length().beside(Length::repeating(step)) {
            _ if self.length().finite().is_some() => self.length(),
            Length::Endless(Some(Cycle { intro, period })) => {
                let intro = step.times(Time::new(intro.over(step)?.ceil(), 1)?)?;
                Length::Endless(Some(Cycle { intro, period }))
            }
            unknown => unknown,
        };
        let one_step = Outline::new(Length::Finite(step), Form::Constant);
        let steps = Outline::new(length, Form::Loop { part: one_step, closes: None });
        let form = Form::Held { part: self.outline(), steps };
        let retiming = Retiming::Stepped { length, step };
        let step = step.seconds();
        let mut parts = Parts::default();
        // Keys belong to the motion, and so go by the even time that the steps follow.
        let part = parts.add(self);
        let held = Self::new(
            Outline::new(length, form).with_marks(self.marks().clone()),
            parts,
            move |at, sampler| {
                let held = Instant::at((at.sided_seconds() / step).floor() * step);
                // The loop check must see the motion itself, or every step would be a jump.
                part.evaluate(if at.has_ended || sampler.takes_readings() { at } else { held }, sampler)
            },
        );
        Ok(held.played_as(|| Operation::from(self).retimed(retiming)))
    }

    fn end(&self) -> Result<Time, TimeError> {
        self.length().finite().ok_or(TimeError::Endless)
    }

    /// The same clip, said to read its wires through one more step.
    pub(crate) fn timed(&self, timing: Timing) -> Self {
        self.with_lineage(self.lineage.under(&[timing]))
    }

    /// Shows time `offset + rate × t` at time `t`.
    pub(super) fn warp(&self, length: Length, offset: Time, rate: Time) -> Self {
        let timing = Timing::Linear { offset: offset.seconds(), rate: rate.seconds() };
        if length == Length::STILL && self.length() == Length::STILL {
            return self.timed(timing);
        }
        let marks = self.marks().warped(offset, rate, length);
        let mut parts = Parts::default();
        let part = parts.add_timed(self, &[timing]);
        if let Some(value) = self.constant() {
            return Self::folded(
                Outline::new(length, Form::Constant).with_marks(marks),
                parts.lineage(),
                value.clone(),
            );
        }
        let form = if length == Length::STILL {
            Form::Constant
        } else {
            Form::Warp { part: self.outline(), offset, rate }
        };
        let retiming = Retiming::Linear { before: self.length(), length, offset, rate };
        let offset = offset.seconds();
        let rate = rate.seconds();
        Self::retimed(Outline::new(length, form).with_marks(marks), parts, part, move |at| {
            at.warped(offset, rate)
        })
        .played_as(|| Operation::from(self).retimed(retiming))
    }
}

impl Anim<f64> {
    /// Runs from 0 to 1 along `curve`, and on past them under an overshooting [ease](Anim::ease).
    /// With no duration it is 1.
    pub fn progress(duration: Time, curve: Curve) -> Result<Self, TimeError> {
        if duration.not_negative()?.is_zero() {
            return Ok(Self::still(1.0));
        }
        let outline =
            Outline::new(Length::Finite(duration), curve.step_count().map_or(Form::Smooth, Form::Steps));
        let seconds = duration.seconds();
        Ok(Self::new(outline, Parts::reading(Depends::TIME), move |at, _| Ok(curve.over(at, seconds))))
    }
}
