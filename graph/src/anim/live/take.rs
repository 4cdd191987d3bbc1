//! A stored history of controls.

use std::sync::Arc;

use super::ControlValue;
use crate::Time;

/// What was done to the controls, and when. [`Compiled::take`](crate::Compiled::take) reads one from a project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    pub(crate) duration: Time,
    /// In order. Of two at one instant, the later wins.
    pub(crate) events: Arc<[Event]>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub(crate) seconds: f64,
    pub(crate) control: Arc<str>,
    pub(crate) change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Set(ControlValue),
    Fire,
}

impl Take {
    /// How long a clip lasts under it.
    pub fn duration(&self) -> Time {
        self.duration
    }
}
