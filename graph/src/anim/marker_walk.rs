//! Follows rules, to list the markers in a span of time.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashMap;

use super::{
    Anim, CopyId, Length, Marker, MarkerError, Sampler, Time,
    crossings::Trace,
    instant::TOLERANCE_SECONDS,
    marks::{MarkerRule, MarkerRules},
};
use crate::{
    limits::{self, LimitError},
    stack,
};

/// A rule, a span of time, and the path of copies.
type Key = (*const MarkerRule, Time, Time, u64);

pub(super) struct Walk {
    /// A part that many wires share is listed once.
    known: FxHashMap<Key, Rc<[Marker]>>,
    steps: u64,
    sampler: Sampler,
    copy: CopyId,
    /// Of the particles of an emitter, and of its copies, one in this many is followed.
    stride: u32,
}

impl Walk {
    pub(super) fn new(stride: u32) -> Self {
        Self {
            known: FxHashMap::default(),
            steps: 0,
            sampler: Sampler::default(),
            copy: CopyId::OUTERMOST,
            stride,
        }
    }

    /// The markers from `start` to `end`, both included, in order.
    pub(super) fn list(
        &mut self,
        rules: &MarkerRules,
        start: Time,
        end: Time,
    ) -> Result<Rc<[Marker]>, MarkerError> {
        let start = start.max(Time::ZERO);
        let Some(rule) = rules.0.as_ref().filter(|_| start <= end) else { return Ok(Rc::default()) };
        let key = (Arc::as_ptr(rule), start, end, self.copy.path);
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        let mut found = stack::with_room(|| self.follow(rule, start, end))?;
        self.spend(found.len() + 1)?;
        found.retain(|marker| (start..=end).contains(&marker.at));
        Ok(self.known.entry(key).or_insert(Self::tidied(found)?.into()).clone())
    }

    /// As [`list`](Self::list), for markers that are the same in every copy.
    pub(super) fn list_own(
        &mut self,
        rules: &MarkerRules,
        start: Time,
        end: Time,
    ) -> Result<Rc<[Marker]>, MarkerError> {
        let outer = std::mem::replace(&mut self.copy, CopyId::OUTERMOST);
        let found = self.list(rules, start, end);
        self.copy = outer;
        found
    }

    /// In order, and with a name only once at any time.
    pub(super) fn tidied(mut markers: Vec<Marker>) -> Result<Vec<Marker>, LimitError> {
        markers.sort_by(|a, b| (a.at, &a.name, a.is_closing).cmp(&(b.at, &b.name, b.is_closing)));
        markers.dedup_by(|a, b| (a.at, &a.name) == (b.at, &b.name));
        limits::MARKERS.check(markers.len()).map(|()| markers)
    }

    pub(super) fn chosen_copies(&self, count: u32) -> impl Iterator<Item = u32> + use<> {
        (0..count).step_by(self.stride as usize)
    }

    pub(super) fn in_copy<R>(
        &mut self,
        index: u32,
        count: u32,
        work: impl FnOnce(&mut Self, CopyId) -> Result<R, MarkerError>,
    ) -> Result<R, MarkerError> {
        self.spend(1)?;
        let outer = self.copy;
        self.copy = outer.inner(index, count);
        let result = work(self, self.copy);
        self.copy = outer;
        result
    }

    pub(super) fn spend(&mut self, steps: usize) -> Result<(), LimitError> {
        self.steps += steps as u64;
        limits::MARKER_STEPS.check(self.steps)
    }

    /// At least the markers from `start` to `end`, in any order.
    fn follow(&mut self, rule: &MarkerRule, start: Time, end: Time) -> Result<Vec<Marker>, MarkerError> {
        match rule {
            MarkerRule::One(marker) => Ok(vec![marker.clone()]),
            MarkerRule::Heard { playback, length } => {
                let mut found = playback.markers(start, length.finite().map_or(end, |last| end.min(last)))?;
                for marker in &mut found {
                    marker.is_closing = Some(marker.at) == length.finite() && !marker.at.is_zero();
                }
                Ok(found)
            }
            MarkerRule::Particles(particles) => particles.follow(self),
            MarkerRule::Copies(copies) => copies.follow(self, start, end),
            MarkerRule::All(parts) => {
                let mut found = Vec::new();
                for part in parts {
                    found.extend_from_slice(&self.list(part, start, end)?);
                    limits::MARKER_STEPS.check(found.len())?;
                }
                Ok(found)
            }
            MarkerRule::Warp { part, offset, rate, length } => {
                self.follow_warp(part, *offset, *rate, *length, [start, end])
            }
            MarkerRule::Loop { part, period, length } => {
                self.follow_loop(part, *period, *length, [start, end])
            }
            MarkerRule::Driven { part, duration, dial, is_first_only } => {
                self.follow_driven(part, *duration, dial, *is_first_only, [start, end])
            }
        }
    }

    fn follow_warp(
        &mut self,
        part: &MarkerRules,
        offset: Time,
        rate: Time,
        length: Length,
        [start, end]: [Time; 2],
    ) -> Result<Vec<Marker>, MarkerError> {
        let cut = length.finite();
        let is_reversed = rate < Time::ZERO;
        let [a, b] = [start, cut.map_or(end, |cut| end.min(cut))]
            .map(|time| time.times(rate).and_then(|time| time.plus(offset)));
        let [from, to] = if is_reversed { [b?, a?] } else { [a?, b?] };
        let mut found = Vec::new();
        for marker in self.list(part, from, to)?.iter() {
            let past = marker.at.minus(offset)?;
            let at = if is_reversed { past.negated().over(rate.negated()) } else { past.over(rate) }?;
            let is_at_cut = Some(at) == cut && !at.is_zero();
            let is_closing = if is_reversed { is_at_cut } else { marker.is_closing };
            let is_cut_off = if is_closing { at.is_zero() } else { is_at_cut };
            if !is_cut_off {
                found.push(Marker { at, is_closing, ..marker.clone() });
            }
        }
        Ok(found)
    }

    fn follow_loop(
        &mut self,
        part: &MarkerRules,
        period: Time,
        length: Length,
        [start, end]: [Time; 2],
    ) -> Result<Vec<Marker>, MarkerError> {
        let once = self.list(part, Time::ZERO, period)?;
        let rounds = length.finite().map_or(Ok(i64::MAX), |end| end.over(period).map(Time::floor))?;
        let rounds = (start.over(period)?.floor() - 1).max(0)..rounds.min(end.over(period)?.floor() + 1);
        limits::MARKERS.check((rounds.end - rounds.start - 2).max(0).saturating_mul(once.len() as i64))?;
        let mut found = Vec::new();
        for round in rounds.take_while(|_| !once.is_empty()) {
            let begin = period.times(Time::new(round, 1)?)?;
            for marker in once.iter() {
                found.push(Marker { at: begin.plus(marker.at)?, ..marker.clone() });
            }
        }
        Ok(found)
    }

    fn follow_driven(
        &mut self,
        part: &MarkerRules,
        duration: Time,
        dial: &Anim<f64>,
        is_first_only: bool,
        [start, end]: [Time; 2],
    ) -> Result<Vec<Marker>, MarkerError> {
        let last = dial.length().finite();
        let span = if is_first_only { [Time::ZERO, duration] } else { [start, end.min(last.unwrap_or(end))] };
        let markers = self.list(part, Time::ZERO, duration)?;
        self.spend(Trace::steps(span) * (1 + markers.len() / 16))?;
        let mut read = |seconds: f64| self.sampler.sample(dial, seconds);
        let trace = Trace::new(span, &mut read)?;
        let most = if is_first_only { 1 } else { usize::MAX };
        let mut found = Vec::new();
        for marker in markers.iter() {
            let level = marker.at.over(duration).map_or(0.0, Time::seconds);
            for seconds in trace.crossings(level, most, &mut read)? {
                let at = Time::nearest_nanosecond(seconds)?;
                // Rounding must not push a marker off the end of a clip such as 2/3 s.
                let at = last.filter(|last| seconds > last.seconds() - TOLERANCE_SECONDS).unwrap_or(at);
                found.push(Marker { at, is_closing: Some(at) == last && !at.is_zero(), ..marker.clone() });
            }
            limits::MARKERS.check(found.len())?;
        }
        Ok(found)
    }
}
