//! The sources of one clip, each with its place in a [`Moment`](super::Moment).

use std::{ops::Range, sync::Arc};

use rustc_hash::FxHashMap;

use super::{CellId, Control, ControlError, Cues, Machine, Memory, Sources, sources::Source};
use crate::suggest;

/// It never changes, so all instances of a clip share one.
#[derive(Default)]
pub(crate) struct Program {
    pub(super) controls: Vec<Arc<Control>>,
    pub(super) machines: Vec<WiredMachine>,
    /// Each after those that it reads, and with its range of a moment's numbers.
    pub(super) memories: Vec<(Arc<Memory>, Range<usize>)>,
    /// Of the clip itself.
    pub(super) cues: Cues,
    control_places: FxHashMap<u64, usize>,
    cell_places: FxHashMap<CellId, Place>,
}

pub(super) struct WiredMachine {
    pub(super) machine: Arc<Machine>,
    /// The place of each control that it names.
    pub(super) controls: Vec<usize>,
    /// Empty if a script made it.
    pub(super) node: Arc<str>,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Machine(usize),
    Memory(usize),
}

impl Program {
    pub(crate) fn new(sources: &Sources, cues: Cues) -> Self {
        let mut program = Self { cues, ..Self::default() };
        for source in sources.listed() {
            match source {
                Source::Control(control) => drop(program.add_control(&control)),
                Source::Machine(machine) => {
                    let controls =
                        machine.controls.iter().map(|control| program.add_control(control)).collect();
                    program.cell_places.insert(machine.id, Place::Machine(program.machines.len()));
                    program.machines.push(WiredMachine { machine, controls, node: "".into() });
                }
                Source::Memory(memory) => {
                    let start = program.memory_len();
                    program.cell_places.insert(memory.id, Place::Memory(program.memories.len()));
                    program.memories.push((memory.clone(), start..start + memory.law.memory_len()));
                }
            }
        }
        program
    }

    /// With a project's other controls, which a game may set to no effect, and the ids of its machines' nodes.
    pub(crate) fn in_project<'a>(
        mut self,
        controls: &[Arc<Control>],
        machines: impl Iterator<Item = (&'a str, CellId)>,
    ) -> Self {
        for control in controls {
            self.add_control(control);
        }
        for (node, id) in machines {
            if let Some(Place::Machine(place)) = self.cell(id) {
                self.machines[place].node = node.into();
            }
        }
        self
    }

    fn add_control(&mut self, control: &Arc<Control>) -> usize {
        *self.control_places.entry(Control::key(&control.name)).or_insert_with(|| {
            self.controls.push(control.clone());
            self.controls.len() - 1
        })
    }

    pub(super) fn memory_len(&self) -> usize {
        self.memories.last().map_or(0, |(_, range)| range.end)
    }

    #[inline]
    pub(super) fn cell(&self, id: CellId) -> Option<Place> {
        self.cell_places.get(&id).copied()
    }

    /// The place of the control whose name has this [key](Control::key).
    #[inline]
    pub(super) fn control(&self, key: u64) -> Option<usize> {
        self.control_places.get(&key).copied()
    }

    #[inline]
    pub(super) fn control_named(&self, name: &str) -> Result<usize, ControlError> {
        self.control(Control::key(name)).ok_or_else(|| self.unknown(name))
    }

    #[cold]
    fn unknown(&self, name: &str) -> ControlError {
        let advice = suggest(name, self.controls.iter().map(|control| &*control.name));
        ControlError::Unknown { name: name.to_owned(), advice }
    }
}
