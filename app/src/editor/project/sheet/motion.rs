//! The values that a track's keys give.

use flipwire_graph::{Key, Time, Value, kurbo::Vec2};
use serde_json::{Value as Json, json};

use super::SAME_SECONDS;

/// A track's keys as the graph reads them, and the clip that they make.
pub(crate) struct Motion {
    /// In a loop, with those that lie nearest in the rounds before and after.
    keys: Vec<Key>,
    /// How many of those come before the track's own.
    lead: usize,
    period: Option<f64>,
    /// Read it at an [`instant`](Self::instant).
    pub(crate) value: Value,
}

impl Motion {
    /// `None` while a key is wrong. If it `steps`, each value lasts until the next. With a `period`, the last key
    /// leads round to the first.
    pub(super) fn new<'a>(
        written: impl Iterator<Item = &'a Json>,
        steps: bool,
        period: Option<f64>,
    ) -> Option<Self> {
        let read = |key: &Json| match steps {
            true => Key::from_json(&json!({ "at": key["at"], "value": key["value"], "tangent": "held" })),
            false => Key::from_json(key),
        };
        let mut keys = Vec::new();
        let mut unplayed = Vec::new();
        for key in written {
            let seconds = Key::time_in(key)?.seconds();
            let plays = period.is_none_or(|period| seconds < period + SAME_SECONDS);
            if plays { &mut keys } else { &mut unplayed }.push(read(key).ok()?);
        }
        let Some(period) = period.filter(|_| !keys.is_empty()) else {
            keys.append(&mut unplayed);
            return Some(Self { value: Key::through(keys.clone()).ok()?, keys, lead: 0, period: None });
        };
        let rounds = Key::between_rounds(&keys, Time::from_seconds(period).ok()?).ok()?;
        let lead = (rounds.len() - keys.len()) / 2;
        Some(Self { value: Key::through(rounds.clone()).ok()?, keys: rounds, lead, period: Some(period) })
    }

    /// When its value is what the track gives at one of the track's own instants.
    pub(crate) fn instant(&self, seconds: f64) -> f64 {
        self.period.map_or(seconds, |period| period + seconds.rem_euclid(period))
    }

    /// Those of one of the track's keys, as [`Key::slopes`] gives them. One that never plays has none.
    pub(crate) fn slopes(&self, index: usize) -> [Option<Vec2>; 2] {
        let plays = index + 2 * self.lead < self.keys.len();
        if plays { Key::slopes(&self.keys, self.lead + index) } else { [None; 2] }
    }
}
