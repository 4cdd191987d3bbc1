//! Values that need not be worked out again, such as those of shared clips while one instant is sampled.

use std::any::{Any, TypeId};

use rustc_hash::FxHashMap;

use super::{Animatable, Instant};

#[derive(Default)]
pub(super) struct Memo {
    /// Where each value, or column of values, starts in the list of its type, and the steps that it stands for.
    places: FxHashMap<Key, (usize, u64)>,
    /// A `Vec` for each type, so that no value needs a box of its own.
    lists: FxHashMap<TypeId, Box<dyn List>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    clip: u64,
    seconds: u64,
    overshoot: u64,
    before: bool,
    has_ended: bool,
    copy: u64,
    moment: u64,
    frame: Option<u32>,
}

trait List: Any + Send {
    fn clear(&mut self);
}

impl<T: Animatable> List for Vec<T> {
    fn clear(&mut self) {
        Vec::clear(self);
    }
}

impl Key {
    pub(super) fn new(clip: u64, at: Instant, copy: u64, moment: u64, frame: Option<u32>) -> Self {
        let overshoot = (at.overshoot_seconds + 0.0).to_bits(); // Adding 0 turns -0 into 0.
        Self {
            clip,
            seconds: at.seconds.to_bits(),
            overshoot,
            before: at.before,
            has_ended: at.has_ended,
            copy,
            moment,
            frame,
        }
    }
}

impl Memo {
    pub(super) fn clear(&mut self) {
        if self.places.is_empty() {
            return;
        }
        self.places.clear();
        self.lists.values_mut().for_each(|list| list.clear());
    }

    pub(super) fn get<T: Animatable>(&self, key: Key) -> Option<&T> {
        self.get_all(key, 1)?.0.first()
    }

    /// The values, and the steps that were noted with them.
    pub(super) fn get_all<T: Animatable>(&self, key: Key, count: usize) -> Option<(&[T], u64)> {
        let &(start, steps) = self.places.get(&key)?;
        let list: &dyn Any = self.lists.get(&TypeId::of::<T>())?.as_ref();
        Some((list.downcast_ref::<Vec<T>>()?.get(start..start + count)?, steps))
    }

    pub(super) fn insert_all<T: Animatable>(&mut self, key: Key, values: &[T], steps: u64) {
        let list: &mut dyn Any =
            self.lists.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(Vec::<T>::new())).as_mut();
        if let Some(list) = list.downcast_mut::<Vec<T>>() {
            self.places.insert(key, (list.len(), steps));
            list.extend_from_slice(values);
        }
    }
}
