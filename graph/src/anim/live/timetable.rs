//! Things that happen at fixed times of a clip, laid out to be looked up quickly as it plays.

use crate::{
    Length, Time, TimeError,
    limits::{self, LimitError},
};

pub(crate) struct Timetable<T> {
    /// Up to the clip's end, or to that of its first round.
    first: Vec<(f64, T)>,
    rounds: Option<Rounds<T>>,
}

struct Rounds<T> {
    /// Where the second round begins.
    start: f64,
    period: f64,
    /// From that start, which is left out, to the round's end.
    entries: Vec<(f64, T)>,
    /// Whether there is no intro, so that the rounds also go on before 0.
    run_both_ways: bool,
}

impl<T> Timetable<T> {
    /// `up_to` lists the entries from 0 to a time, in order. `None` for a clip that neither ends nor repeats.
    pub(super) fn new<E: From<TimeError>>(
        length: Length,
        up_to: impl FnOnce(Time) -> Result<Vec<(f64, T)>, E>,
    ) -> Result<Option<Self>, E> {
        Ok(match length {
            Length::Finite(end) => Some(Self { first: up_to(end)?, rounds: None }),
            Length::Endless(None) => None,
            Length::Endless(Some(cycle)) => {
                // The first round's ends may differ from those of the others.
                let start = cycle.intro.plus(cycle.period)?;
                let mut first = up_to(start.plus(cycle.period)?)?;
                let start = start.seconds();
                let second = first.split_off(first.partition_point(|(at, _)| *at <= start));
                let entries = second.into_iter().map(|(at, entry)| (at - start, entry)).collect();
                let rounds = Rounds {
                    start,
                    period: cycle.period.seconds(),
                    entries,
                    run_both_ways: cycle.intro.is_zero(),
                };
                Some(Self { first, rounds: Some(rounds) })
            }
        })
    }

    /// Those that a clip passes as it plays on from `from`, which is left out, to `to`.
    pub(super) fn ahead(
        &self,
        from: f64,
        to: f64,
        visit: &mut impl FnMut(f64, &T),
    ) -> Result<(), LimitError> {
        within(&self.first, from, to).iter().for_each(|(at, entry)| visit(*at, entry));
        self.rounds.as_ref().map_or(Ok(()), |rounds| rounds.visit(from.max(rounds.start), to, visit))
    }

    /// As [`ahead`](Self::ahead), for a playhead that may also go round a loop the other way.
    pub(super) fn crossed(
        &self,
        from: f64,
        to: f64,
        visit: &mut impl FnMut(f64, &T),
    ) -> Result<(), LimitError> {
        match &self.rounds {
            Some(rounds) if rounds.run_both_ways => rounds.visit(from, to, visit),
            _ => self.ahead(from, to, visit),
        }
    }

    /// As a player takes it. The rounds go on before 0 only if they could, and it `may_wrap`.
    pub(super) fn numbers(&self, may_wrap: bool, mut number: impl FnMut(&T) -> f64) -> Vec<f64> {
        let rounds = self.rounds.as_ref();
        let head =
            |rounds: &Rounds<T>| [rounds.start, rounds.period, (may_wrap && rounds.run_both_ways).into()];
        let entries = self.first.iter().chain(rounds.into_iter().flat_map(|rounds| &rounds.entries));
        let head = rounds.map_or([0.0; 3], head).into_iter().chain([self.first.len() as f64]);
        head.chain(entries.flat_map(|(at, entry)| [*at, number(entry)])).collect()
    }

    /// The time of the first that comes later, or infinity.
    pub(super) fn next_after(&self, seconds: f64) -> f64 {
        let next = |entries: &[(f64, T)], seconds| {
            within(entries, seconds, f64::INFINITY).first().map(|(at, _)| *at)
        };
        let in_rounds = || {
            let Rounds { start, period, entries, .. } = self.rounds.as_ref()?;
            let begin = start + ((seconds - start) / period).floor().max(0.0) * period;
            Some(begin + next(entries, seconds - begin).or(entries.first().map(|(at, _)| period + at))?)
        };
        next(&self.first, seconds).or_else(in_rounds).unwrap_or(f64::INFINITY)
    }
}

impl<T> Rounds<T> {
    fn visit(&self, from: f64, to: f64, visit: &mut impl FnMut(f64, &T)) -> Result<(), LimitError> {
        if from >= to || self.entries.is_empty() {
            return Ok(());
        }
        let [first, last] = [from, to].map(|at| ((at - self.start) / self.period).floor() as i64);
        let whole_rounds = last.saturating_sub(first).saturating_sub(1).max(0);
        limits::MARKERS.check(whole_rounds.saturating_mul(self.entries.len() as i64))?;
        for round in first..=last {
            let begin = self.start + round as f64 * self.period;
            within(&self.entries, from - begin, to - begin)
                .iter()
                .for_each(|(at, entry)| visit(begin + at, entry));
        }
        Ok(())
    }
}

fn within<T>(entries: &[(f64, T)], from: f64, to: f64) -> &[(f64, T)] {
    let rest = &entries[entries.partition_point(|(at, _)| *at <= from)..];
    &rest[..rest.partition_point(|(at, _)| *at <= to)]
}
