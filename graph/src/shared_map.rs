//! An ordered map whose copies share all that they have in common, so that changing one value of thousands, and
//! finding out later which it was, both cost little.

use std::{fmt, sync::Arc};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// Changing a value copies this many.
const PAGE: usize = 64;

pub(crate) struct SharedMap<V> {
    keys: Arc<IndexSet<String, FxBuildHasher>>,
    /// All but the last are full.
    pages: Vec<Arc<Vec<V>>>,
}

impl<V> SharedMap<V> {
    pub(crate) fn len(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn index_of(&self, key: &str) -> Option<usize> {
        self.keys.get_index_of(key)
    }

    pub(crate) fn contains_key(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&V> {
        Some(self.value_at(self.index_of(key)?))
    }

    pub(crate) fn get_key_value(&self, key: &str) -> Option<(&String, &V)> {
        let (index, key) = self.keys.get_full(key)?;
        Some((key, self.value_at(index)))
    }

    pub(crate) fn entry_at(&self, index: usize) -> Option<(&String, &V)> {
        Some((self.keys.get_index(index)?, self.value_at(index)))
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &V> {
        self.pages.iter().flat_map(|page| page.iter())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &V)> {
        self.keys.iter().zip(self.values())
    }

    /// The same keys, each with the default value.
    pub(crate) fn blank<W: Clone + Default>(&self) -> SharedMap<W> {
        let pages = self.pages.iter().map(|page| Arc::new(vec![W::default(); page.len()]));
        SharedMap { keys: self.keys.clone(), pages: pages.collect() }
    }

    /// The indices of the values that differ. `None` unless the keys are the same, and in the same order.
    pub(crate) fn differences(&self, other: &Self) -> Option<Vec<usize>>
    where
        V: PartialEq,
    {
        if !Arc::ptr_eq(&self.keys, &other.keys) && !self.keys.iter().eq(other.keys.iter()) {
            return None;
        }
        let pages = self.pages.iter().zip(&other.pages).enumerate();
        let changed =
            pages.filter(|(_, (own, other))| !Arc::ptr_eq(own, other)).flat_map(|(page, (own, other))| {
                (0..own.len())
                    .filter(move |index| own[*index] != other[*index])
                    .map(move |index| page * PAGE + index)
            });
        Some(changed.collect())
    }

    fn value_at(&self, index: usize) -> &V {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<V: Clone> SharedMap<V> {
    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        let index = self.index_of(key)?;
        Some(self.value_at_mut(index))
    }

    /// The index must be that of a key.
    pub(crate) fn value_at_mut(&mut self, index: usize) -> &mut V {
        &mut Arc::make_mut(&mut self.pages[index / PAGE])[index % PAGE]
    }

    pub(crate) fn values_mut(&mut self) -> impl Iterator<Item = &mut V> {
        self.pages.iter_mut().flat_map(|page| Arc::make_mut(page).iter_mut())
    }

    /// A new key goes last.
    pub(crate) fn insert(&mut self, key: &str, value: V) {
        if let Some(own) = self.get_mut(key) {
            *own = value;
            return;
        }
        Arc::make_mut(&mut self.keys).insert(key.to_owned());
        match self.pages.last_mut().filter(|page| page.len() < PAGE) {
            Some(page) => Arc::make_mut(page).push(value),
            None => self.pages.push(Arc::new(vec![value])),
        }
    }

    /// The other keys keep their order.
    pub(crate) fn remove(&mut self, key: &str) {
        let Some(index) = self.index_of(key) else { return };
        Arc::make_mut(&mut self.keys).shift_remove_index(index);
        // Each later page hands its first value to the page before.
        let mut handed = None;
        for (number, page) in self.pages.iter_mut().enumerate().skip(index / PAGE).rev() {
            let page = Arc::make_mut(page);
            let removed = page.remove(if number == index / PAGE { index % PAGE } else { 0 });
            page.extend(handed.replace(removed));
        }
        self.pages.pop_if(|page| page.is_empty());
    }
}

impl<K: AsRef<str>, V: Clone> FromIterator<(K, V)> for SharedMap<V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        entries.into_iter().for_each(|(key, value)| map.insert(key.as_ref(), value));
        map
    }
}

impl<V> Default for SharedMap<V> {
    fn default() -> Self {
        Self { keys: Arc::default(), pages: Vec::new() }
    }
}

impl<V> Clone for SharedMap<V> {
    fn clone(&self) -> Self {
        Self { keys: self.keys.clone(), pages: self.pages.clone() }
    }
}

/// The order does not count.
impl<V: Eq> PartialEq for SharedMap<V> {
    fn eq(&self, other: &Self) -> bool {
        if Arc::ptr_eq(&self.keys, &other.keys) {
            return self.pages == other.pages;
        }
        self.len() == other.len() && self.iter().all(|(key, value)| other.get(key) == Some(value))
    }
}

impl<V: Eq> Eq for SharedMap<V> {}

impl<V: fmt::Debug> fmt::Debug for SharedMap<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
