//! The memory of dropped pictures, which each thread keeps for its next ones. Once a clip has been sampled,
//! placing and stacking at later instants allocate nothing.

use std::{cell::RefCell, sync::Arc};

use super::{Content, Layers, Part, Picture};
use crate::{anim::Placing, stack};

/// The most parts, and the most room in lists, that a thread keeps: about 90 MB in all.
const MOST: usize = 1 << 18;

#[derive(Default)]
struct Pool {
    parts: Vec<Arc<Part>>,
    /// By the logarithm of their capacity.
    lists: [Vec<Vec<Picture>>; MOST.ilog2() as usize + 1],
    list_room: usize,
    placings: Vec<Vec<Placing>>,
    placing_room: usize,
}

thread_local! {
    static POOL: RefCell<Pool> = RefCell::default();
}

/// Does nothing while the thread is ending.
fn with_pool<T>(work: impl FnOnce(&mut Pool) -> Option<T>) -> Option<T> {
    POOL.try_with(|pool| work(&mut pool.borrow_mut())).ok().flatten()
}

impl Picture {
    #[inline]
    pub(super) fn of(part: Part) -> Self {
        let mut spare = with_pool(|pool| pool.parts.pop());
        match spare.as_mut().and_then(Arc::get_mut) {
            Some(room) => *room = part,
            None => spare = Some(Arc::new(part)),
        }
        Self { part: spare, made_by: None }
    }

    /// An empty list with room for `count` pictures, to become a stack.
    pub(crate) fn list(count: usize) -> Vec<Self> {
        let capacity = count.next_power_of_two();
        let spare = with_pool(|pool| {
            pool.lists
                .get_mut(capacity.ilog2() as usize)?
                .pop()
                .inspect(|list| pool.list_room -= list.capacity())
        });
        spare.unwrap_or_else(|| Vec::with_capacity(capacity))
    }
}

pub(super) fn keep_list(mut list: Vec<Picture>) {
    list.clear();
    with_pool(|pool| {
        let size = list.capacity().checked_ilog2().filter(|_| pool.list_room + list.capacity() <= MOST)?;
        pool.list_room += list.capacity();
        pool.lists[size as usize].push(list);
        Some(())
    });
}

pub(super) fn take_placings() -> Vec<Placing> {
    with_pool(|pool| pool.placings.pop().inspect(|list| pool.placing_room -= list.capacity()))
        .unwrap_or_default()
}

pub(super) fn keep_placings(mut list: Vec<Placing>) {
    list.clear();
    with_pool(|pool| {
        let room = pool.placing_room + list.capacity();
        (list.capacity() > 0 && room <= MOST).then(|| {
            pool.placing_room = room;
            pool.placings.push(list);
        })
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
    stack::with_room(|| match std::mem::replace(&mut own.content, Content::Quads(Vec::new())) {
        Content::Stack(Layers::Listed(list)) => keep_list(list),
        Content::Stack(Layers::Copies(copies)) => keep_placings(copies.placings),
        _ => {}
    });
    with_pool(|pool| (pool.parts.len() < MOST).then(|| pool.parts.push(part)));
}
