//! What has been done to the controls, and when.

use std::{collections::HashMap, sync::Arc};

use flipwire_graph::{Control, ControlKind, ControlValue, Take, Time};
use serde_json::Value as Json;

use crate::editor::project::edits::takes::{self, Action, Entry, EventId, SAME_SECONDS};

/// A stored take keeps no more than this many of a point's or a colour's values in a second.
const STORED_RATE: f64 = 30.0;

/// A take that can change. Its clones are equal until one does.
#[derive(Clone, Default)]
pub(crate) struct History(Arc<Vec<Event>>);

#[derive(Clone)]
pub(crate) struct Event {
    pub(crate) seconds: f64,
    pub(crate) control: Arc<str>,
    /// `None` fires.
    pub(crate) value: Option<ControlValue>,
}

impl Event {
    pub(crate) fn id(&self) -> EventId {
        EventId::new(&self.control, self.seconds)
    }
}

impl PartialEq for History {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.0.is_empty() && other.0.is_empty())
    }
}

impl History {
    /// Without the events that fit no control, which the compiler reports.
    pub(super) fn of_take(take: &Json, controls: &[Control]) -> Self {
        let controls = by_name(controls);
        let event = |entry: Entry| {
            let control = controls.get(entry.control.as_str())?;
            let value = match &entry.action {
                Action::Set(json) => Some(control.read(json).ok()?),
                Action::Fire if control.kind == ControlKind::Trigger => None,
                _ => return None,
            };
            Some(Event { seconds: entry.seconds, control: control.name.clone(), value })
        };
        Self(Arc::new(takes::entries(take).into_iter().flatten().filter_map(event).collect()))
    }

    /// In order.
    pub(crate) fn events(&self) -> &[Event] {
        &self.0
    }

    /// Those after `start`, up to `end`.
    pub(crate) fn between(&self, start: f64, end: f64) -> &[Event] {
        &self.0[self.count_by(start.min(end))..self.count_by(end)]
    }

    /// How many of the events have happened by an instant.
    fn count_by(&self, seconds: f64) -> usize {
        self.0.partition_point(|event| event.seconds < seconds + SAME_SECONDS)
    }

    /// For a trigger, how often it has been fired.
    pub(super) fn value(&self, control: &Control, seconds: f64) -> ControlValue {
        let mut own = self.0[..self.count_by(seconds)].iter().filter(|event| event.control == control.name);
        match control.kind {
            ControlKind::Trigger => (own.count() as f64).into(),
            _ => own.next_back().and_then(|event| control.admit(event.value?).ok()).unwrap_or(control.start),
        }
    }

    pub(super) fn last_seconds(&self, control: &str) -> Option<f64> {
        self.0.iter().rfind(|event| *event.control == *control).map(|event| event.seconds)
    }

    /// A value replaces the one that its control was given at the same instant.
    pub(super) fn add(&mut self, new: Event) {
        let now = self.count_by(new.seconds - 2.0 * SAME_SECONDS)..self.count_by(new.seconds);
        let events = Arc::make_mut(&mut self.0);
        match events[now.clone()].iter_mut().find(|old| old.control == new.control && old.value.is_some()) {
            Some(old) => old.value = new.value,
            None => events.insert(now.end, new),
        }
    }

    pub(super) fn forget_after(&mut self, seconds: f64) {
        let count = self.count_by(seconds);
        if count < self.0.len() {
            Arc::make_mut(&mut self.0).truncate(count);
        }
    }

    pub(super) fn forget(&mut self, control: &str) {
        Arc::make_mut(&mut self.0).retain(|event| *event.control != *control);
    }

    pub(super) fn rename(&mut self, control: &str, new_name: &Arc<str>) {
        let own = Arc::make_mut(&mut self.0).iter_mut().filter(|event| *event.control == *control);
        own.for_each(|event| event.control = new_name.clone());
    }

    /// One that begins with the values which this has at an instant.
    pub(super) fn restarted(&self, controls: &[Control], seconds: f64) -> Self {
        let held = |control: &Control| {
            let value = self.value(control, seconds);
            let is_news = control.kind != ControlKind::Trigger && value != control.start;
            is_news.then(|| Event { seconds: 0.0, control: control.name.clone(), value: Some(value) })
        };
        Self(Arc::new(controls.iter().filter_map(held).collect()))
    }

    pub(super) fn added_to<'a>(
        &self,
        mut take: Take,
        controls: impl IntoIterator<Item = &'a Control>,
    ) -> Take {
        let controls = by_name(controls);
        let mut add = |event: &Event| {
            let control = controls.get(&*event.control)?;
            // No later than the frame that it was meant for, or it would show a frame late.
            let at = Time::new((event.seconds * 1e10).floor() as i64, 10_000_000_000).ok()?;
            match event.value {
                Some(value) => take.set(at, control, value).ok(),
                None => take.fire(at, control).ok(),
            }
        };
        for event in self.events() {
            add(event);
        }
        take
    }

    /// What is worth storing. No condition reads a point or a colour, so thinning those changes no state.
    pub(super) fn to_entries(&self, controls: &[Control]) -> Vec<Entry> {
        let slot = |event: &Event| (event.seconds * STORED_RATE - 1e-3).ceil() as i64;
        let mut later = HashMap::new();
        let mut kept: Vec<&Event> = self.0.iter().rev().collect();
        kept.retain(|event| match event.value {
            Some(ControlValue::Vec2(_) | ControlValue::Color(_)) => {
                later.insert(&event.control, slot(event)) != Some(slot(event))
            }
            _ => true,
        });
        let mut held: HashMap<_, _> = controls.iter().map(|control| (&control.name, control.start)).collect();
        let is_news = |event: &&Event| match held.get_mut(&event.control) {
            Some(old) => event.value.is_none_or(|value| std::mem::replace(old, value) != value),
            None => false,
        };
        let entry = |event: &Event| Entry::new(event.seconds, &event.control, event.value);
        kept.into_iter().rev().filter(is_news).map(entry).collect()
    }
}

fn by_name<'a>(controls: impl IntoIterator<Item = &'a Control>) -> HashMap<&'a str, &'a Control> {
    controls.into_iter().map(|control| (&*control.name, control)).collect()
}
