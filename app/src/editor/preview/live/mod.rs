//! What drives the controls in the preview: the user, or a stored take.

pub(crate) mod binding;
pub(crate) mod frame;
pub(crate) mod history;
mod playing;

use std::sync::Arc;

use flipwire_graph::{Compiled, Control, Document};

use self::history::History;
use crate::editor::project::edits::takes;

#[derive(Default)]
pub(crate) struct Live {
    controls: Arc<[Control]>,
    /// What the user has done since the clip last started.
    scratch: History,
    /// The playhead at the last change to that.
    changed_at: f64,
    chosen: Option<ChosenTake>,
    is_recording: bool,
    /// Whether the pointer and the keys over the viewport drive the controls, and edit nothing.
    is_interacting: bool,
}

/// The stored take that plays.
pub(crate) struct ChosenTake {
    pub(crate) name: String,
    pub(crate) seconds: f64,
    pub(crate) history: History,
    /// The project that it was read from, and its place among the takes there.
    project: Arc<Document>,
    place: usize,
}

impl ChosenTake {
    fn read(project: &Arc<Document>, name: &str, controls: &[Control]) -> Option<Self> {
        let (place, (_, take)) = takes::all(project).enumerate().find(|(_, (own, _))| *own == name)?;
        Some(Self {
            name: name.to_owned(),
            seconds: takes::duration(take),
            history: History::of_take(take, controls),
            project: project.clone(),
            place,
        })
    }

    /// As a newer project has it, where it may have another name.
    fn reread(&self, project: &Arc<Document>, controls: &[Control]) -> Option<Self> {
        let renamed = || {
            let (name, _) = takes::all(project).nth(self.place)?;
            Self::read(project, name, controls).filter(|_| takes::find(&self.project, name).is_none())
        };
        Self::read(project, &self.name, controls).or_else(renamed)
    }
}

impl Live {
    /// Those of the whole project.
    pub(crate) fn controls(&self) -> Arc<[Control]> {
        self.controls.clone()
    }

    pub(crate) fn take(&self) -> Option<&ChosenTake> {
        self.chosen.as_ref()
    }

    pub(crate) fn take_name(&self) -> Option<&str> {
        self.take().map(|take| take.name.as_str())
    }

    pub(crate) fn is_recording(&self) -> bool {
        self.is_recording
    }

    /// Whether any control follows the pointer or keys.
    pub(crate) fn can_interact(&self) -> bool {
        self.controls.iter().any(|control| !control.preview.is_empty())
    }

    pub(crate) fn is_interacting(&self) -> bool {
        self.is_interacting && self.can_interact()
    }

    pub(crate) fn history(&self) -> &History {
        self.chosen.as_ref().map_or(&self.scratch, |take| &take.history)
    }

    pub(super) fn follow_project(&mut self, project: &Arc<Document>) {
        if let Some(old) = self.chosen.take_if(|take| !Arc::ptr_eq(&take.project, project)) {
            self.chosen = old.reread(project, &self.controls);
        }
    }

    /// A control keeps its value, even under a new name, unless it is given another to start from.
    pub(super) fn follow_controls(&mut self, compiled: &Compiled) {
        if compiled.controls().eq(self.controls.iter()) {
            return;
        }
        let before = std::mem::replace(&mut self.controls, compiled.controls().cloned().collect());
        let named = |among: &[Control], name: &str| among.iter().position(|control| *control.name == *name);
        for (place, new) in self.controls.iter().enumerate() {
            let renamed = || before.get(place).filter(|old| named(&self.controls, &old.name).is_none());
            match named(&before, &new.name).map(|place| &before[place]).or_else(renamed) {
                Some(old) if (old.kind, old.start) != (new.kind, new.start) => self.scratch.forget(&old.name),
                Some(old) if old.name != new.name => self.scratch.rename(&old.name, &new.name),
                _ => {}
            }
        }
        self.chosen = self.chosen.take().and_then(|old| old.reread(&old.project, &self.controls));
    }
}
