//! Carries out the commands that have to do with controls and takes.

use crate::{
    editor::{
        panels::{
            Tab,
            commands::{Command, live::LiveCommand},
        },
        project::edits::{controls, takes},
        shell::Editor,
    },
    project::Home,
};

impl Editor {
    pub(super) fn perform_live_command(&mut self, command: LiveCommand) {
        match command {
            LiveCommand::Add(kind) => {
                let project = self.session.project().document.clone();
                let Some(name) = self.session.edit(|graph| Ok(controls::add(&project, graph, kind))) else { return };
                self.controls.rename(&name);
                self.session.select([name]);
                self.dock.reveal(Tab::Controls);
                self.pending.request(Command::Reveal);
            }
            LiveCommand::Interact if !self.player.live.can_interact() => self.session.fail(
                "No control follows the pointer or keys yet. Select one, and choose its preview in the inspector.",
            ),
            LiveCommand::Interact => {
                self.viewport.put_tool_down();
                self.player.set_interacting(!self.player.live.is_interacting());
            }
            LiveCommand::Record => {
                self.player.record_or_stop(&mut self.session);
                if self.player.live.is_recording() {
                    self.viewport.put_tool_down();
                    self.dock.reveal(Tab::Controls);
                }
                self.dock.reveal(Tab::Takes);
            }
            LiveCommand::Reset => self.player.reset_controls(),
        }
    }

    /// Whether an Edit command is meant for the events of the take that the timeline shows.
    pub(super) fn is_for_events(&self, command: &Command) -> bool {
        let keys = &self.session.keys;
        self.player.live.take().is_some()
            && match command {
                Command::Delete | Command::Deselect => !keys.events.is_empty(),
                Command::SelectAll => self.session.is_pointing_at_keys && self.dock.shows(Tab::Timeline),
                _ => false,
            }
    }

    pub(super) fn edit_events(&mut self, command: &Command) {
        let Some(take) = self.player.live.take() else { return };
        let selected = std::mem::take(&mut self.session.keys.events);
        match command {
            Command::Delete => drop(
                self.session.edit_project(|project| takes::remove_events(project, &take.name, &selected)),
            ),
            Command::SelectAll => self
                .session
                .keys
                .select_events(take.history.events().iter().map(|event| event.id()).collect()),
            _ => {}
        }
    }

    pub(super) fn nudge_events(&mut self, seconds: f64) {
        let Some(take) = self.player.live.take_name() else { return };
        let selected = self.session.keys.events.clone();
        if let Some(moved) =
            self.session.edit_project(|project| takes::move_events(project, take, &selected, seconds))
        {
            self.session.keys.select_events(moved);
        }
    }

    /// Once a project has first compiled, brings out its controls. An example is there to be played with.
    pub(in crate::editor::shell) fn present_controls(&mut self) {
        let project = self.session.project();
        let has_controls = !self.player.live.controls().is_empty();
        let has_takes = takes::all(&project.document).next().is_some();
        self.dock.swap_in(if has_controls {
            [Tab::Controls, Tab::Scene]
        } else {
            [Tab::Scene, Tab::Controls]
        });
        self.dock.swap_in(if has_takes { [Tab::Takes, Tab::Clips] } else { [Tab::Clips, Tab::Takes] });
        if matches!(project.home, Home::Example(_)) && self.player.live.can_interact() {
            self.player.set_interacting(true);
        }
    }
}
