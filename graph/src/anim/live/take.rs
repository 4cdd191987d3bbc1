//! A stored history of controls.

use std::sync::Arc;

use super::{Control, ControlError, ControlKind, ControlValue};
use crate::Time;

/// What was done to the controls, and when. [`Compiled::take`](crate::Compiled::take) reads one from a project.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Take {
    pub(crate) duration: Time,
    /// In order. Of two at one instant, the later wins.
    pub(crate) events: Arc<Vec<Event>>,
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

    /// Sets a control from an instant on, as a recording does. The take grows to reach that instant.
    pub fn set(&mut self, at: Time, control: &Control, value: ControlValue) -> Result<(), ControlError> {
        self.add(at, control, Change::Set(control.admit(value)?));
        Ok(())
    }

    /// As [`set`](Self::set), for a trigger.
    pub fn fire(&mut self, at: Time, control: &Control) -> Result<(), ControlError> {
        if control.kind != ControlKind::Trigger {
            return Err(ControlError::IsNoTrigger(control.name.clone()));
        }
        self.add(at, control, Change::Fire);
        Ok(())
    }

    fn add(&mut self, at: Time, control: &Control, change: Change) {
        self.duration = self.duration.max(at);
        let seconds = at.seconds().max(0.0);
        let place = self.events.partition_point(|event| event.seconds <= seconds);
        Arc::make_mut(&mut self.events)
            .insert(place, Event { seconds, control: control.name.clone(), change });
    }
}
