//! The values that nodes give during one sample, for the loop check to compare.

use std::any::Any;

use kurbo::Vec2;
use rustc_hash::FxHashMap;

use super::CopyId;
use crate::{Color, label::Label};

/// The values that each node gave, by its content's hash and the path of copies.
#[derive(Default)]
pub(crate) struct Readings(FxHashMap<(u64, u64), Reading>);

struct Reading {
    label: Label,
    first: Vec2,
    /// A node may be sampled at several instants.
    later: Vec<Vec2>,
}

impl Readings {
    /// A number is noted as x, and a colour by its alpha.
    pub(super) fn note(&mut self, label: &Label, copy: CopyId, value: &dyn Any) {
        let number = value.downcast_ref::<f64>().copied();
        let number = number.or_else(|| Some(value.downcast_ref::<Color>()?.0[3].into()));
        if let Some(value) = number.map(|x| Vec2::new(x, 0.0)).or(value.downcast_ref().copied()) {
            self.0
                .entry((label.content_hash(), copy.path))
                .and_modify(|reading| reading.later.push(value))
                .or_insert_with(|| Reading { label: label.clone(), first: value, later: Vec::new() });
        }
    }

    /// For each node whose value changes from these readings to `later` ones, the greatest change.
    pub(crate) fn changes(&self, later: &Self) -> FxHashMap<String, f64> {
        let mut changes = FxHashMap::<String, f64>::default();
        for (key, before) in &self.0 {
            let Some(after) = later.0.get(key) else { continue };
            let greatest =
                before.values().zip(after.values()).map(|(a, b)| (b - a).length()).fold(0.0, f64::max);
            if greatest > 0.0 {
                let change = changes.entry(before.label.name()).or_default();
                *change = change.max(greatest);
            }
        }
        changes
    }
}

impl Reading {
    fn values(&self) -> impl Iterator<Item = Vec2> {
        std::iter::once(self.first).chain(self.later.iter().copied())
    }
}
