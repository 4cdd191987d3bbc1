//! How long the node that takes a character's keys lasts, and whether it repeats.

use flipwire_graph::{Document, Node, Wire};

use super::tracks;
use crate::editor::project::{
    edits::{EditResult, keys, seconds_of},
    sheet::SAME_SECONDS,
};

/// The ports of every node that [means tracks](flipwire_graph::Meaning::Tracks).
const DURATION: &str = "duration";
const LOOP: &str = "loop";

/// One playing of its keys.
#[derive(Clone, Copy)]
pub(crate) struct Round {
    pub(crate) seconds: f64,
    /// Whether the length was set, and does not follow the last key.
    pub(crate) is_set: bool,
    pub(crate) repeats: bool,
}

impl Round {
    /// `None` if that comes by wire.
    pub(crate) fn of(animate: Node<'_>) -> Option<Self> {
        if [DURATION, LOOP].iter().any(|port| animate.input(port).and_then(Wire::from_json).is_some()) {
            return None;
        }
        let set = animate.input(DURATION).and_then(seconds_of);
        Some(Self {
            seconds: set.unwrap_or_else(|| tracks::key_times(animate).fold(0.0, f64::max)),
            is_set: set.is_some(),
            repeats: animate.input(LOOP).is_some_and(|repeats| repeats == true),
        })
    }

    /// Its length, if it repeats.
    pub(crate) fn period(self) -> Option<f64> {
        Some(self.seconds).filter(|seconds| self.repeats && *seconds > SAME_SECONDS)
    }
}

/// `None` lets it follow the last key.
pub(crate) fn set_seconds(document: &mut Document, animate: &str, seconds: Option<f64>) -> EditResult {
    Ok(document.set_input(animate, DURATION, seconds.map(keys::time_literal))?)
}

pub(crate) fn set_repeats(document: &mut Document, animate: &str, repeats: bool) -> EditResult {
    Ok(document.set_input(animate, LOOP, repeats.then_some(true.into()))?)
}

/// The same instant in the first round of a loop, whose end is its start.
pub(crate) fn wrapped(seconds: f64, period: f64) -> f64 {
    let within = seconds.rem_euclid(period);
    if within < SAME_SECONDS || period - within < SAME_SECONDS { 0.0 } else { within }
}
