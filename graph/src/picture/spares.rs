//! The memory of dropped pictures, which each thread keeps for its next ones. Once a clip has been sampled,
//! placing and stacking at later instants allocate nothing.

use std::{cell::RefCell, sync::Arc};

use super::{Content, Part, Picture};
use crate::stack;

/// The most parts, and the most room in lists, that a thread keeps: about 70 MB in all.
const MOST: usize = 1 << 18;

#[derive(Default)]
struct Spares {
    parts: Vec<Arc<Part>>,
    /// By the logarithm of their capacity.
    lists: [Vec<Vec<Picture>>; MOST.ilog2() as usize + 1],
    list_room: usize,
}

thread_local! {
    static SPARES: RefCell<Spares> = RefCell::default();
}

/// Does nothing while the thread is ending.
fn with_spares<T>(work: impl FnOnce(&mut Spares) -> Option<T>) -> Option<T> {
    SPARES.try_with(|spares| work(&mut spares.borrow_mut())).ok().flatten()
}

impl Picture {
    #[inline]
    pub(super) fn of(part: Part) -> Self {
        let mut spare = with_spares(|spares| spares.parts.pop());
        match spare.as_mut().and_then(Arc::get_mut) {
            Some(room) => *room = part,
            None => spare = Some(Arc::new(part)),
        }
        Self { part: spare, made_by: None }
    }

    /// An empty list with room for `count` pictures, to become a stack.
    pub(crate) fn list(count: usize) -> Vec<Self> {
        let capacity = count.next_power_of_two();
        let spare = with_spares(|spares| {
            spares
                .lists
                .get_mut(capacity.ilog2() as usize)?
                .pop()
                .inspect(|list| spares.list_room -= list.capacity())
        });
        spare.unwrap_or_else(|| Vec::with_capacity(capacity))
    }
}

pub(super) fn keep_list(mut list: Vec<Picture>) {
    list.clear();
    with_spares(|spares| {
        let size = list.capacity().checked_ilog2().filter(|_| spares.list_room + list.capacity() <= MOST)?;
        spares.list_room += list.capacity();
        spares.lists[size as usize].push(list);
        Some(())
    });
}

impl Drop for Picture {
    #[inline]
    fn drop(&mut self) {
        if let Some(part) = self.part.take_if(|part| Arc::strong_count(part) == 1) {
            keep_part(part);
        }
    }
}

fn keep_part(mut part: Arc<Part>) {
    let Some(own) = Arc::get_mut(&mut part) else { return };
    stack::with_room(|| {
        if let Content::Stack(list) = std::mem::replace(&mut own.content, Content::Stack(Vec::new())) {
            keep_list(list);
        }
    });
    with_spares(|spares| (spares.parts.len() < MOST).then(|| spares.parts.push(part)));
}
