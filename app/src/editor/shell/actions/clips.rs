//! Carries out the commands that act on the clip that plays.

use std::sync::Arc;

use crate::editor::{
    panels::{Tab, commands::clips::ClipCommand},
    project::{
        edits::{
            clips::{
                self,
                copy::{self, Keys},
                ending, looping,
            },
            wiring,
        },
        playback::Playback,
    },
    shell::Editor,
};

impl Editor {
    pub(super) fn perform_clip_command(&mut self, command: ClipCommand) {
        let clip = self.player.output.clone().filter(|_| self.session.scope().is_empty());
        match (command, clip) {
            (ClipCommand::New, clip) => self.add_clip(clip.as_deref(), Keys::LeftOut),
            (ClipCommand::Step(by), clip) => self.step_through_clips(clip.as_deref(), by),
            (_, None) => {}
            (ClipCommand::Duplicate, clip) => self.add_clip(clip.as_deref(), Keys::Copied),
            (ClipCommand::Rename, Some(clip)) => {
                self.dock.reveal(Tab::Clips);
                self.clips.rename(&clip);
            }
            (ClipCommand::Delete, Some(clip)) => {
                self.session.change(|project| clips::delete(project, &clip));
                self.session.announce(format!("Deleted the clip {clip}, and what only it used."));
            }
            (ClipCommand::ToggleLoop | ClipCommand::PlayIntroOnce | ClipCommand::FreeLength, Some(clip)) => {
                self.change_ending(&clip, command)
            }
        }
    }

    /// Switches Loop on for the clip that plays, and returns whether it had played only once.
    pub(super) fn start_looping(&mut self) -> bool {
        let clip = self.player.output.as_deref().filter(|_| self.session.scope().is_empty());
        let Some((clip, compiled)) = clip.zip(self.player.whole.as_ref()) else { return false };
        compiled.output(Some(clip)).is_ok_and(|output| output.clip.length().finite().is_some())
            && self.session.edit_project(|project| ending::loop_whole(project, compiled, clip)).is_some()
    }

    /// Makes all edits since the last call one undo step, and first lets new keys loop with their clip.
    pub(in crate::editor::shell) fn end_gesture(&mut self) {
        let before = self.session.before_gesture();
        let is_edited = !Arc::ptr_eq(&before, &self.session.project().document);
        if let Some(compiled) = self.player.whole.as_ref().filter(|_| is_edited) {
            let notice = self.session.notice.take();
            self.session.edit_project(|project| looping::take_in_new_keys(project, &before, compiled));
            self.session.notice = self.session.notice.take().or(notice);
        }
        self.session.end_gesture();
    }

    fn add_clip(&mut self, model: Option<&str>, keys: Keys) {
        let registry = wiring::registry(self.player.whole.as_deref());
        let added = self.session.edit_project(|project| match model {
            Some(model) => copy::copy(project, registry, model, keys),
            None => Ok(copy::blank(project)),
        });
        let Some(name) = added else { return };
        self.player.choose(&name, &mut self.session);
        self.dock.reveal(Tab::Clips);
        self.clips.rename(&name);
        if self.player.rig(&self.session).is_some() {
            self.session.announce("The new clip shares the character, and has keys and pins of its own.");
        } else if model.is_some() {
            self.session
                .announce("The new clip shares the art, and has poses, pivots and layers of its own.");
        }
    }

    fn step_through_clips(&mut self, current: Option<&str>, by: isize) {
        let project = self.session.project().document.clone();
        let names: Vec<&str> = project.outputs().map(|(name, _)| name).collect();
        let place = names.iter().position(|name| Some(*name) == current).unwrap_or_default();
        let next = (place as isize + by).checked_rem_euclid(names.len() as isize);
        if let Some(name) = next.and_then(|next| names.get(next as usize)) {
            self.player.choose(name, &mut self.session);
        }
    }

    fn change_ending(&mut self, clip: &str, command: ClipCommand) {
        let Some(compiled) = self.player.whole.clone() else { return };
        let project = &self.session.project().document;
        if command == ClipCommand::PlayIntroOnce && !ending::repeats_intro(project, &compiled, clip) {
            return self.session.announce("This clip has no intro that repeats.");
        }
        let is_looping = Playback::of(project, &compiled, clip).is_some_and(|playback| playback.is_looping());
        self.session.edit_project(|project| match command {
            ClipCommand::PlayIntroOnce => ending::play_intro_once(project, compiled.registry(), clip),
            ClipCommand::FreeLength => ending::free_length(project, &compiled, clip),
            _ if is_looping => ending::play_once(project, &compiled, clip),
            _ => ending::loop_whole(project, &compiled, clip),
        });
    }
}
