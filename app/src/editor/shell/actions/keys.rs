//! Carries out the commands that act on keys.

use eframe::egui;
use flipwire_graph::Document;

use crate::{
    editor::{
        panels::{
            Tab,
            commands::{Command, keys::KeyCommand},
        },
        project::{
            clock::Clocks,
            edits::{
                EditResult, duration,
                keys::{
                    self, Now,
                    clipboard::{CopiedKeys, Destination},
                    pose,
                    retime::Keys,
                    shape,
                },
                wiring,
            },
            key_selection::KeySet,
            scene::{ClipEdit, Mount, Tree},
            sheet::{self, SAME_SECONDS, Sheet, Track},
        },
        shell::Editor,
    },
    job::counted,
};

impl Editor {
    pub(super) fn perform_key_command(&mut self, command: KeyCommand) {
        let sheet = self.timeline.sheet(&self.session, &self.player);
        let ids = self.session.keys.ids.clone();
        let selected = Keys { sheet: &sheet, ids: &ids };
        let frame = self.player.fps().recip();
        match command {
            KeyCommand::Set => self.set_keys(&sheet),
            KeyCommand::ToggleAuto => {
                self.player.is_auto_keying ^= true;
                self.player.seek(self.player.seconds());
            }
            KeyCommand::CloseLoop => self.close_loop(&sheet),
            KeyCommand::Nudge(by) if !self.session.keys.events.is_empty() => {
                self.nudge_events(f64::from(by) * frame)
            }
            KeyCommand::Previous => self.go_to_key(&sheet, -1.0),
            KeyCommand::Next => self.go_to_key(&sheet, 1.0),
            KeyCommand::Nudge(by) => {
                self.change_keys(|document| selected.shift(document, f64::from(by) * frame, |_, _| {}))
            }
            KeyCommand::Pose(command) => self.perform_pose_command(command, &sheet),
            KeyCommand::Reverse => self.change_keys(|document| selected.reverse(document)),
            KeyCommand::Shape(new) => drop(self.session.edit(|document| shape::set(document, &ids, &new))),
        }
    }

    /// A command of the Edit menu, for the selected keys.
    pub(super) fn edit_keys(&mut self, command: Command, context: &egui::Context) {
        let sheet = self.timeline.sheet(&self.session, &self.player);
        let ids = self.session.keys.ids.clone();
        let selected = Keys { sheet: &sheet, ids: &ids };
        match command {
            Command::SelectAll => self.session.keys.set(sheet.tracks.iter().flat_map(Track::key_ids)),
            Command::Deselect => self.session.keys.set([]),
            Command::Paste(text) => {
                if let Some(copied) = text.as_deref().and_then(CopiedKeys::read) {
                    self.paste_keys(&copied, &sheet);
                }
            }
            _ if ids.is_empty() => self.session.fail("No keys are selected. To edit a node, click it first."),
            Command::Duplicate => self.duplicate_keys(selected),
            _ => {
                if command != Command::Delete {
                    context.copy_text(CopiedKeys::of(selected).to_text());
                    self.session.announce(format!(
                        "Copied {}. They paste at the playhead.",
                        counted(ids.len(), "key")
                    ));
                }
                if command != Command::Copy {
                    self.session.edit(|document| keys::delete(document, &ids));
                }
            }
        }
    }

    /// Makes an edit, and selects the keys that it returns.
    pub(super) fn change_keys(&mut self, edit: impl FnOnce(&mut Document) -> EditResult<KeySet>) {
        if let Some(ids) = self.session.edit(edit) {
            self.session.keys.set(ids);
        }
    }

    /// Pauses, and reads the clocks. The preview's own reading may be a frame behind.
    pub(super) fn pause_here(&mut self) -> Now {
        let player = &mut self.player;
        player.seek(player.seconds());
        match player.compiled.as_ref().zip(player.clip.as_ref()) {
            Some((compiled, clip)) => Now::new(
                &mut Clocks::new(&self.session.document(), compiled),
                &clip.node,
                player.seconds(),
                clip.fps,
            ),
            None => player.now(),
        }
    }

    /// Keys the tracks of the selected keys, or else of the selected nodes, or else all. A selected picture that has
    /// none gets them for its place, and a bone for its rotation.
    fn set_keys(&mut self, sheet: &Sheet) {
        let now = self.pause_here();
        if let Some(rig) = self.rig_to_key() {
            return self.key_bones(&rig, sheet, &now);
        }
        let before = self.session.document();
        let compiled = self.player.compiled.as_deref();
        let registry = wiring::registry(compiled);
        let ids = self.session.keys.ids.clone();
        let output = self.player.output.as_deref();
        let tree = Tree::of(&before, registry, output);
        let selection = self.session.selection().to_vec();
        let is_picture = |id: &str| wiring::carries_picture(id, &before, compiled);
        let mount_of = |id: &String| is_picture(id).then(|| Mount::of(&tree, &before, registry, id));
        let mounts: Vec<Option<Mount>> = selection.iter().map(mount_of).collect();
        let mut tracks: Vec<&Track> = sheet.tracks_of(&ids).collect();
        let mut unkeyed = Vec::new();
        for (id, mount) in selection.iter().zip(&mounts).filter(|_| ids.is_empty()) {
            let placed = mount.iter().flat_map(|mount| pose::tracks_of(sheet, mount.node()));
            let own: Vec<&Track> = pose::tracks_of(sheet, id).chain(placed).collect();
            unkeyed.extend(mount.as_ref().filter(|mount| own.is_empty() && !unkeyed.contains(mount)));
            tracks.extend(own);
        }
        if ids.is_empty() && selection.is_empty() {
            tracks.extend(&sheet.tracks);
        }
        if tracks.is_empty() && unkeyed.is_empty() {
            return self.session.fail("Select a picture or a track to key.");
        }
        ClipEdit::new(&self.session, output, registry).edit(&mut self.session, |document| {
            tracks.iter().try_for_each(|track| pose::key_now(document, track, &now))?;
            let mut selection = selection.clone();
            for mount in unkeyed {
                let placer = mount.placer(document, registry)?;
                pose::key_placement(document, registry, &placer, &now)?;
                if let Some(place) = mounts.iter().position(|own| own.as_ref() == Some(mount)) {
                    selection[place].clone_from(&placer);
                }
            }
            Ok(selection)
        });
    }

    /// `way` is 1 for the next key, and -1 for the previous.
    fn go_to_key(&mut self, sheet: &Sheet, way: f64) {
        let now = self.player.seconds();
        let half_frame = 0.5 / self.player.fps();
        let times: Vec<f64> = match self.player.live.take().filter(|_| self.dock.shows(Tab::Timeline)) {
            Some(take) => take
                .history
                .events()
                .iter()
                .map(|event| self.player.first_frame_from(event.seconds))
                .collect(),
            None => sheet.keys().map(|key| key.seconds).collect(),
        };
        let distances =
            times.iter().filter(|seconds| **seconds > -half_frame).map(|seconds| way * (seconds - now));
        match distances.filter(|distance| *distance > half_frame).reduce(f64::min) {
            Some(distance) => self.player.seek(now + way * distance),
            None => self
                .session
                .announce(format!("There is no {} key.", if way > 0.0 { "later" } else { "earlier" })),
        }
    }

    /// Closes the tracks whose keys are all selected or, if there are none, all that the clip has.
    fn close_loop(&mut self, sheet: &Sheet) {
        let is_chosen = |track: &&Track| {
            track.keys.len() > 1 && track.key_ids().all(|id| self.session.keys.ids.contains(&id))
        };
        let mut open: Vec<&Track> = sheet.tracks.iter().filter(is_chosen).collect();
        let closes_all = open.is_empty();
        if closes_all {
            open.extend(sheet.tracks.iter().filter(|track| track.is_in_clip));
        }
        // Whoever closes a whole clip wants it to come round.
        let switched_on =
            if closes_all && !open.is_empty() && self.start_looping() { " The clip now loops." } else { "" };
        open.retain(|track| pose::is_open(track));
        let Some(clip) = self.player.clip.as_ref().filter(|_| !open.is_empty()) else {
            return self.session.announce(format!("Every track already ends as it begins.{switched_on}"));
        };
        let end = duration::span(clip.anim.length()).unwrap_or_default();
        // The playhead can ask for a later end.
        let asked = if open.iter().any(|track| track.is_cut) { end } else { end.max(self.player.seconds()) };
        let is_firm = asked > end || sheet.last_seconds().is_some_and(|last| last > end - SAME_SECONDS);
        let seconds = pose::closing_time(&open, asked, is_firm);
        self.change_keys(|document| pose::close(document, &open, seconds));
        let frame = (seconds * self.player.fps()).round();
        self.session.announce(format!(
            "Copied the first key of {} to frame {frame}.{switched_on}",
            counted(open.len(), "track")
        ));
    }

    fn duplicate_keys(&mut self, selected: Keys<'_>) {
        let [first, _] = selected.sheet.extent(selected.ids).unwrap_or_default();
        let by = self.pause_here().seconds - first;
        if by.abs() * self.player.fps() < 0.5 {
            return self.session.fail("Move the playhead to where the copies go, or drag the keys with Alt.");
        }
        self.change_keys(|document| selected.shift_copies(document, by));
    }

    fn paste_keys(&mut self, copied: &CopiedKeys, sheet: &Sheet) {
        let now = self.pause_here();
        let document = self.session.document();
        let compiled = self.player.compiled.clone();
        let selection = self.session.selection().to_vec();
        let registry = wiring::registry(compiled.as_deref());
        let shown = compiled.as_deref().zip(self.player.clip.as_ref());
        let pictures = &shown
            .map(|(compiled, clip)| sheet::pictures(&document, compiled, &clip.node))
            .unwrap_or_default();
        let animate = self.player.rig(&self.session).and_then(|rig| sheet.animate(rig.animate.as_ref()?));
        let channels = &animate.map(|animate| animate.all_channels(&document)).unwrap_or_default();
        let bones = &self.session.rig.bones.clone();
        match copied.plan(Destination {
            document: &document,
            registry,
            sheet,
            pictures,
            selection: &selection,
            channels,
            bones,
        }) {
            Ok(paste) => {
                self.change_keys(|document| paste.apply(document, &now));
                if !paste.left_out.is_empty() {
                    self.session.fail(format!(
                        "This clip has no {}, so those keys were left out.",
                        paste.left_out.join(", ")
                    ));
                }
            }
            Err(error) => self.session.fail(error),
        }
    }
}
