//! Carries out commands.

mod canvas;
mod clips;
mod keys;
mod live;
mod machine;
mod nodes;
mod pose;
mod rig;
mod scene;

use eframe::egui::{self, ViewportCommand};

use super::{Editor, dock::Dock, files::Dialog};
use crate::editor::{
    panels::{
        Tab,
        commands::{Command, keys::acts_on_keys, machine::acts_on_machine, rig::for_rig},
        export::ExportDialog,
        widgets::search::Search,
    },
    project::edits::takes,
};

const PALETTE_WIDTH: f32 = 380.0;

impl Editor {
    pub(super) fn perform(&mut self, command: Command, context: &egui::Context) {
        use Command::*;
        let leaves = matches!(command, New | Open | OpenFile(_) | OpenExample(_) | Quit);
        if !self.script_pane.flush() && (leaves || command == SaveAs) {
            return self.session.fail("The script has edits that are not saved. Save or drop them first.");
        }
        if leaves && self.exporter.is_busy() {
            return self.session.fail("An export is running. Wait for it, or cancel it first.");
        }
        let pointer = context.pointer_hover_pos();
        let under_pointer = pointer.and_then(|at| self.dock.tab_at(at));
        match command {
            Deselect if self.viewport.has_tool() => self.viewport.back_out_of_tool(),
            Deselect if self.player.live.is_interacting() => self.player.set_interacting(false),
            _ if self.is_for_events(&command) => self.edit_events(&command),
            _ if acts_on_keys(&command, &self.session) => self.edit_keys(command, context),
            _ if let Some(command) = for_rig(&command, &self.session) => self.perform_rig_command(command),
            Deselect if !self.session.rig.is_empty() => self.session.rig.clear(),
            _ if acts_on_machine(&command, &self.session) => self.edit_machine(&command),
            _ if let Some(command) = self.for_layers(&command, under_pointer) => {
                self.perform_scene_command(command)
            }
            New | Open | OpenFile(_) | OpenExample(_) | Quit => self.leave(command, context),
            NewScript | CopyScript if self.session.project().path().is_none() => {
                self.session.announce("A script lives in the project's folder, so save the project first.");
                self.ask_where_to_save(Some(command), context);
            }
            NewScript | CopyScript => self.add_script(&command),
            Save => self.save(None, context),
            SaveAs => self.ask_where_to_save(None, context),
            Import | ShareGroup | Relink(_) => self.ask_for_file(command, context),
            Export | ExportAgain | ExportAll => self.export(&command),
            Undo => self.session.undo(),
            Redo => self.session.redo(),
            Copy => self.copy(context, under_pointer == Some(Tab::Viewport)),
            Cut => {
                self.copy(context, false);
                self.edit_nodes(&Cut, pointer);
            }
            GoTo(id) => {
                self.session.go_to(&[self.session.scope(), &[id]].concat().join("/"));
                self.pending.request(Reveal);
            }
            Paste(None) => context.send_viewport_cmd(ViewportCommand::RequestPaste),
            Clip(command) => self.perform_clip_command(command),
            Keys(command) => self.perform_key_command(command),
            Live(command) => self.perform_live_command(command),
            Machine(command) => self.perform_machine_command(command),
            Rig(command) => self.perform_rig_command(command),
            Scene(command) => self.perform_scene_command(command),
            FitCanvas => self.fit_canvas(),
            OnionSkin => self.preferences.overlays.onion_skin ^= true,
            Fit if under_pointer == Some(Tab::Viewport) => self.viewport.fit(),
            Fit if matches!(under_pointer, Some(Tab::Timeline | Tab::Curves)) => self.timeline.fit(),
            Fit if under_pointer == Some(Tab::States) => self.states.fit(),
            Fit => self.node_view.fit(&[]),
            FitSelection => self.node_view.fit(self.session.selection()),
            Reveal => self.node_view.reveal(&self.session, &self.player),
            Show(tab) => self.dock.reveal(tab),
            Maximize => self.dock.toggle_maximized(under_pointer.unwrap_or(Tab::Nodes)),
            ResetPanels => self.dock = Dock::default(),
            Palette => {
                let at = context.content_rect().center_top() + egui::vec2(-PALETTE_WIDTH / 2.0, 60.0);
                self.palette = Some(Search::new(at, PALETTE_WIDTH, "Search commands and nodes"));
            }
            StartScreen => self.shows_start = true,
            PlayOrPause => self.player.play_or_pause(),
            Step(by) => self.player.step(by),
            Rewind => self.player.rewind(),
            other => self.edit_nodes(&other, pointer),
        }
    }

    /// With nothing to repeat, each of the commands opens the dialog.
    fn export(&mut self, command: &Command) {
        let project = self.session.project();
        match command {
            Command::ExportAgain if let Some(last) = self.exporter.last_request(project) => {
                self.exporter.add(last)
            }
            Command::ExportAll if project.document.exports().next().is_some() => {
                self.exporter.add_presets(&mut self.session)
            }
            _ => {
                let clip = self.player.output.clone().filter(|_| self.session.scope().is_empty());
                let is_first = self.exporter.last_request(project).is_none();
                let usual =
                    takes::all(&project.document).next().filter(|_| is_first && self.player.is_live());
                let take = self.player.live.take_name().or(usual.map(|(name, _)| name));
                let dialog = ExportDialog::new(project, &self.exporter, clip).with_take(take);
                self.dialog = Some(Dialog::Export(dialog.into()));
            }
        }
    }
}
