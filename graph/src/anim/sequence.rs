//! Combinators that play clips one after another.

use super::{
    Anim, Animatable, Depends, Form, Instant, Length, Marks, Operation, Outline, Part, Parts, Retiming,
    Routed, Sampler, Time, TimeError, Timing,
};

impl<T: Animatable> Anim<T> {
    /// Plays the parts in order; their lengths add.
    ///
    /// Stills are skipped, unless every part is one: then the last shows. Nothing follows an endless part.
    ///
    /// ```
    /// # use flipwire_graph::{Anim, Time};
    /// let tenth = Time::new(1, 10)?;
    /// let letters = Anim::concat([Anim::still('a').hold(tenth)?, Anim::still('b').hold(tenth)?])?;
    /// assert_eq!(letters.at(0.1)?, 'b'); // A boundary belongs to the later part.
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Result<Self, TimeError>
    where
        T: Default,
    {
        Self::sequence(Self::empty(), parts)
    }

    /// As [`concat`](Self::concat), for frames among which a puppet's bone [may choose](Self::picking_frames_from).
    pub(crate) fn flipbook(frames: impl IntoIterator<Item = Self>) -> Result<Self, TimeError>
    where
        T: Default,
    {
        Self::sequence_or_flipbook(Self::empty(), frames, true)
    }

    /// Plays `self` and then `next`: a [concat](Self::concat) of two.
    pub fn then(&self, next: &Self) -> Result<Self, TimeError> {
        Self::sequence(self.clone(), [self.clone(), next.clone()])
    }

    /// Shows each value for one frame at `fps` frames a second.
    pub fn frames(values: impl IntoIterator<Item = T>, fps: Time) -> Result<Self, TimeError>
    where
        T: Default,
    {
        let frame = Time::ONE.over(fps)?;
        Self::concat(
            values.into_iter().map(|value| Self::still(value).hold(frame)).collect::<Result<Vec<_>, _>>()?,
        )
    }

    /// Repeats for ever, with the clip's length as its period. A still or an endless clip stays as it is.
    pub fn looped(&self) -> Self {
        match self.period_when_looped() {
            Some(period) => self.repeated(period, Length::repeating(period)),
            None => self.clone(),
        }
    }

    /// Plays `times` times, and ends on its last value. A still or an endless clip stays as it is.
    pub fn looped_times(&self, times: u32) -> Result<Self, TimeError> {
        let times = Time::from(times).positive()?;
        match self.period_when_looped() {
            Some(period) => Ok(self.repeated(period, Length::Finite(period.times(times)?))),
            None => Ok(self.clone()),
        }
    }

    /// Plays forwards and then backwards, once. Twice as long.
    pub fn ping_pong(&self) -> Result<Self, TimeError> {
        self.then(&self.reverse()?)
    }

    fn period_when_looped(&self) -> Option<Time> {
        self.length().finite().filter(|duration| !duration.is_zero())
    }

    pub(super) fn repeated(&self, period: Time, length: Length) -> Self {
        let period_seconds = period.seconds();
        let last_round =
            length.finite().map_or(f64::INFINITY, |end| (end.seconds() / period_seconds).round() - 1.0);
        let mut parts = Parts::default();
        let part =
            parts.add_timed(self, &[Timing::Repeat { period: period_seconds, rounds: last_round + 1.0 }]);
        let form = Form::Loop { part: self.outline(), closes: Some(self.closing_test(period)) };
        let outline = Outline::new(length, form);
        Self::retimed(outline.with_marks(self.marks().looped(period, length)), parts, part, move |at| {
            let round = (at.sided_seconds() / period_seconds).floor().clamp(0.0, last_round);
            at.warped(-round * period_seconds, 1.0)
        })
        .played_as(|| Operation::from(self).retimed(Retiming::Loop { period, length }))
    }

    pub(super) fn sequence(
        last_still: Self,
        clips: impl IntoIterator<Item = Self>,
    ) -> Result<Self, TimeError> {
        Self::sequence_or_flipbook(last_still, clips, false)
    }

    fn sequence_or_flipbook(
        mut last_still: Self,
        clips: impl IntoIterator<Item = Self>,
        is_flipbook: bool,
    ) -> Result<Self, TimeError> {
        let mut moving: Vec<(Time, Self)> = Vec::new();
        let mut length = Length::STILL;
        let mut marks = Vec::new();
        let mut parts = Parts::reading(Depends::TIME);
        for clip in clips {
            let start = length;
            if let Length::Finite(start) = start {
                marks.push(clip.marks().delayed(start));
                length =
                    if clip.length() == Length::STILL { length } else { clip.length().shifted(start)? };
            }
            parts.note(&clip, &Self::timings_of_part(start, length));
            match start {
                Length::Finite(start) if clip.length() != Length::STILL => moving.push((start, clip)),
                Length::Finite(_) if !clip.is_empty() => last_still = clip,
                // The caller's clips may go on for ever, but a node's wires do not.
                Length::Endless(_) if clip.lineage.is_empty() => break,
                _ => {}
            }
        }
        let marks = Marks::all(marks);
        if moving.len() < 2 {
            let only = moving.pop().map_or(last_still, |(_, only)| only);
            return Ok(only.with_marks(marks).with_lineage(parts.lineage()));
        }
        let form = Form::Sequence(moving.iter().map(|(start, clip)| (*start, clip.outline())).collect());
        let starts: Vec<f64> = moving.iter().map(|(start, _)| start.seconds()).collect();
        let played: Vec<Part<T>> = moving.iter().map(|(_, clip)| parts.add_untimed(clip)).collect();
        let route = move |at: Instant, sampler: &Sampler| {
            let playing = || starts.partition_point(|start| at.has_reached(*start)).saturating_sub(1);
            let index = sampler.chosen_frame(starts.len()).filter(|_| is_flipbook).unwrap_or_else(playing);
            (index, at.warped(-starts[index], 1.0))
        };
        let joined = Self::of(
            Outline::new(length, form).with_marks(marks),
            parts,
            Box::new(Routed { parts: played, route }),
        );
        Ok(joined.played_as(|| {
            let delayed =
                |(start, clip): &(Time, Self)| Operation::from(clip).retimed(Retiming::delay(*start));
            Operation::counting(moving[1..].iter().map(|(start, _)| *start))
                .choosing(moving.iter().map(delayed))
        }))
    }

    /// For a part that takes a sequence from one length to the next.
    fn timings_of_part(before: Length, after: Length) -> [Timing; 2] {
        let [start, end] = [before, after].map(|length| length.finite().map_or(f64::INFINITY, Time::seconds));
        [Timing::Window { start, end, is_part: true }, Timing::Linear { offset: -start, rate: 1.0 }]
    }
}

impl Anim<usize> {
    /// How many of `times`, which are in order, have come. At its end that is all of them.
    pub(crate) fn counter(times: &[Time], duration: Time) -> Self {
        let still = Self::still(0).outline();
        let form = Form::Sequence(times.iter().map(|time| (*time, still.clone())).collect());
        let seconds: Vec<f64> = times.iter().map(|time| time.seconds()).collect();
        let end = duration.seconds();
        Self::new(
            Outline::new(Length::Finite(duration), form),
            Parts::reading(Depends::TIME),
            move |at, _| {
                Ok(seconds.partition_point(|time| at.has_ended || end == 0.0 || at.has_reached(*time)))
            },
        )
    }
}

impl Operation {
    /// How many of `times`, which are in order, have come.
    pub(crate) fn counting(times: impl Iterator<Item = Time>) -> Self {
        let times: Vec<Time> = times.collect();
        // It lasts a little longer, so that it does not end on a jump.
        let last = times.last().copied().unwrap_or_default();
        let count = Anim::counter(&times, last.plus(Time::ONE).unwrap_or(last));
        (&count.map(|count| count as f64)).into()
    }
}
