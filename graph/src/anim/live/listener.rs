//! Finds the markers that a live clip passes.

use std::sync::Arc;

use super::{Cues, MARGIN_SECONDS, SAME_SECONDS, moment::State, program::Place};
use crate::{Mix, SampleError, stack};

/// A marker that a live clip has passed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HeardMarker {
    /// What the game knows it by.
    pub name: Arc<str>,
    /// When, on the instance's clock.
    pub seconds: f64,
}

/// What is listened for.
#[derive(Clone, Copy)]
pub(super) enum Stretch {
    /// From the first instant, which is left out, to the second.
    Between(f64, f64),
    /// The markers at the start of what has just begun.
    Beginnings { is_first: bool },
}

/// Puts the new markers in order, with a name only once at any instant.
pub(super) fn tidy(heard: &mut Vec<HeardMarker>, first_new: usize) {
    heard[first_new..].sort_by(|a, b| a.seconds.total_cmp(&b.seconds).then_with(|| a.name.cmp(&b.name)));
    let mut kept = first_new;
    for index in first_new..heard.len() {
        let (earlier, [marker, ..]) = heard.split_at(index) else { continue };
        let mut at_once =
            earlier[..kept].iter().rev().take_while(|other| marker.seconds - other.seconds <= SAME_SECONDS);
        if !at_once.any(|other| other.name == marker.name) {
            heard.swap(kept, index);
            kept += 1;
        }
    }
    heard.truncate(kept);
}

/// Goes down from a clip through the current states and the playheads, and gathers their markers.
pub(super) struct MarkerListener<'a> {
    pub(super) state: &'a State,
    pub(super) stretch: Stretch,
    pub(super) has_entered: &'a [bool],
    pub(super) visited: &'a mut [bool],
    pub(super) heard: &'a mut Vec<HeardMarker>,
    /// Nothing more can be heard before this instant, unless a machine looks.
    pub(super) quiet_until: f64,
}

impl MarkerListener<'_> {
    #[inline]
    pub(super) fn hear_clip(&mut self, cues: &Cues) -> Result<(), SampleError> {
        let is_new = matches!(self.stretch, Stretch::Beginnings { is_first: true });
        self.hear_forwards(cues, is_new, |seconds| seconds, |reading| reading)
    }

    /// `clock` gives the clip's own time at an instant, and `when` is its inverse.
    #[inline]
    fn hear_forwards(
        &mut self,
        cues: &Cues,
        is_new: bool,
        clock: impl Fn(f64) -> f64,
        when: impl Fn(f64) -> f64,
    ) -> Result<(), SampleError> {
        let mut hear =
            |at, name: &Arc<str>| self.heard.push(HeardMarker { name: name.clone(), seconds: when(at) });
        match self.stretch {
            Stretch::Between(from, to) => {
                cues.ahead(clock(from) + SAME_SECONDS, clock(to) + SAME_SECONDS, &mut hear)?
            }
            Stretch::Beginnings { .. } if is_new => cues.ahead(-SAME_SECONDS, SAME_SECONDS, &mut hear)?,
            Stretch::Beginnings { .. } => {}
        }
        let next = cues.next_after(clock(self.state.seconds) + SAME_SECONDS);
        self.quiet_until = self.quiet_until.min(when(next - MARGIN_SECONDS));
        if cues.senders.exist() { self.hear_senders(cues) } else { Ok(()) }
    }

    fn hear_senders(&mut self, cues: &Cues) -> Result<(), SampleError> {
        let state = self.state;
        for place in cues.senders.cells().iter().filter_map(|id| state.program.cell(*id)) {
            let (Place::Machine(index) | Place::Memory(index)) = place;
            let mark = if matches!(place, Place::Memory(_)) { state.machines.len() + index } else { index };
            if !std::mem::replace(&mut self.visited[mark], true) {
                stack::with_room(|| match place {
                    Place::Machine(_) => self.hear_machine(index),
                    Place::Memory(_) => self.hear_memory(index),
                })?;
            }
        }
        Ok(())
    }

    fn hear_machine(&mut self, place: usize) -> Result<(), SampleError> {
        let layer = &self.state.machines[place].current;
        let cues = &self.state.program.machines[place].machine.states[layer.state].cues;
        self.hear_forwards(
            cues,
            self.has_entered[place],
            |seconds| layer.clock(seconds),
            |reading| layer.when(reading),
        )
    }

    fn hear_memory(&mut self, place: usize) -> Result<(), SampleError> {
        let state = self.state;
        let playhead = |seconds| state.program.memories[place].0.law.playhead(state.between(place, seconds));
        self.quiet_until = f64::NEG_INFINITY;
        let Some((cues, now)) = playhead(state.seconds) else { return Ok(()) };
        match self.stretch {
            Stretch::Between(from, to) => {
                let was = playhead(from).map_or(now, |(_, was)| was);
                let mut hear = |at: f64, name: &Arc<str>| {
                    let seconds = from.mix(to, ((at - was) / (now - was)).clamp(0.0, 1.0));
                    self.heard.push(HeardMarker { name: name.clone(), seconds });
                };
                // A marker is heard on arriving at it, from either side, and not on leaving.
                let lead = SAME_SECONDS.copysign(now - was);
                cues.crossed(was.min(now) + lead, was.max(now) + lead, &mut hear)?;
            }
            Stretch::Beginnings { is_first: true } => {
                let mut hear =
                    |_, name: &Arc<str>| self.heard.push(HeardMarker { name: name.clone(), seconds: 0.0 });
                cues.ahead(now - SAME_SECONDS, now + SAME_SECONDS, &mut hear)?;
            }
            Stretch::Beginnings { .. } => {}
        }
        self.hear_senders(cues)
    }
}
