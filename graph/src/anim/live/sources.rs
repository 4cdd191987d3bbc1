//! What makes a clip live.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::{CellId, Control, Cues, Machine, Memory, Playback, Program, Take};
use crate::{
    anim::{Kind, Operation},
    stack,
};

/// The controls, machines and memories upstream of a clip. One that is not live has none.
#[derive(Clone, Default)]
pub(crate) struct Sources(Option<Arc<Branch>>);

#[derive(Clone)]
pub(super) enum Source {
    Control(Arc<Control>),
    Machine(Arc<Machine>),
    Memory(Arc<Memory>),
}

struct Branch {
    own: Option<Source>,
    upstream: Vec<Sources>,
    at_rest: OnceLock<Playback>,
}

impl Sources {
    pub(super) fn new(own: Source, upstream: impl IntoIterator<Item = Self>) -> Self {
        Self::branch(Some(own), upstream.into_iter().collect())
    }

    pub(crate) fn all(mut parts: Vec<Self>) -> Self {
        parts.retain(Self::exist);
        parts.dedup_by(|a, b| a.is(b));
        if parts.len() > 1 { Self::branch(None, parts) } else { parts.pop().unwrap_or_default() }
    }

    fn branch(own: Option<Source>, upstream: Vec<Self>) -> Self {
        Self(Some(Arc::new(Branch { own, upstream, at_rest: OnceLock::new() })))
    }

    #[inline]
    pub(crate) fn exist(&self) -> bool {
        self.0.is_some()
    }

    /// Whether they are the very same, as those of a clip and of one that only changes its values are.
    pub(crate) fn is(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    /// Each once, and after those that it reads.
    pub(super) fn listed(&self) -> Vec<Source> {
        let mut found = Vec::new();
        self.list(&mut FxHashSet::default(), &mut found);
        found
    }

    fn list(&self, seen: &mut FxHashSet<*const Branch>, found: &mut Vec<Source>) {
        let Some(branch) = self.0.as_ref().filter(|branch| seen.insert(Arc::as_ptr(branch))) else { return };
        stack::with_room(|| branch.upstream.iter().for_each(|upstream| upstream.list(seen, found)));
        found.extend(branch.own.clone());
    }

    pub(crate) fn controls(&self) -> impl Iterator<Item = Arc<Control>> + use<> {
        let control = |source| if let Source::Control(control) = source { Some(control) } else { None };
        self.listed().into_iter().filter_map(control)
    }

    pub(crate) fn machines(&self) -> impl Iterator<Item = Arc<Machine>> + use<> {
        let machine = |source| if let Source::Machine(machine) = source { Some(machine) } else { None };
        self.listed().into_iter().filter_map(machine)
    }

    /// How a game's player hears the markers of each machine, and of each memory that has any.
    pub(crate) fn marker_senders(&self) -> impl Iterator<Item = (CellId, Operation)> + use<> {
        self.listed().into_iter().filter_map(|source| match source {
            Source::Control(_) => None,
            Source::Machine(machine) => Some((machine.id, Kind::Machine(machine).into())),
            Source::Memory(memory) => Some((memory.id, memory.law.marker_sender()?)),
        })
    }

    /// How they run while no control changes.
    pub(crate) fn at_rest(&self) -> Option<&Playback> {
        let make = || Playback::new(Program::new(self, Cues::default()), &Take::default());
        Some(self.0.as_ref()?.at_rest.get_or_init(make))
    }
}

impl Drop for Sources {
    fn drop(&mut self) {
        if let Some(branch) = self.0.take() {
            stack::with_room(|| drop(branch));
        }
    }
}
