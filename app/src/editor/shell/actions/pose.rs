//! Carries out the commands that act on a character's poses and limbs.

use std::sync::Arc;

use flipwire_graph::{Pose, Value};

use crate::{
    editor::{
        panels::commands::pose::PoseCommand,
        project::{
            edits::{
                EditResult, Refusal,
                keys::{Now, limbs::HalfLoop, pose, retime::Keys},
                wiring,
            },
            key_selection::KeySet,
            rig::{
                Rig,
                copied_pose::CopiedPose,
                tracks::{self, Channel},
                twins::{Twins, View},
            },
            scene::ClipEdit,
            sheet::{Sheet, Track},
        },
        shell::Editor,
    },
    job::counted,
};

impl Editor {
    pub(super) fn perform_pose_command(&mut self, command: PoseCommand, sheet: &Sheet) {
        let done = match self.player.rig(&self.session) {
            None => Err(Refusal::NoCharacter),
            Some(rig) if rig.is_mixed() => Err(Refusal::MixedPose),
            Some(rig) => match command {
                PoseCommand::Copy => {
                    self.copy_pose(&rig, sheet);
                    Ok(())
                }
                PoseCommand::Paste => self.paste_pose(&rig, sheet, false),
                PoseCommand::PasteMirrored => self.paste_pose(&rig, sheet, true),
                PoseCommand::ShiftHalf => self.shift_half(&rig, sheet),
                PoseCommand::CopyToTwin => self.copy_to_twin(&rig, sheet),
            },
        };
        done.unwrap_or_else(|refusal| self.session.fail(refusal));
    }

    /// The character that Set key is meant for: no keys are selected, and no node but the one that takes its keys.
    pub(super) fn rig_to_key(&self) -> Option<Arc<Rig>> {
        let rig = self.player.rig(&self.session).filter(|_| self.session.keys.ids.is_empty())?;
        self.session.selection().iter().all(|id| Some(id) == rig.animate.as_ref()).then_some(rig)
    }

    /// Keys the rotation of the selected bones, and each track that they have. With none, it keys all there is.
    pub(super) fn key_bones(&mut self, rig: &Rig, sheet: &Sheet, now: &Now) {
        let Some(rest) = self.rest_pose(rig) else { return self.session.fail(Refusal::NoCharacter) };
        let is_whole = !self.session.rig.bones.iter().any(|bone| rest.find(bone).is_some());
        let names = rest.bones().iter().map(|bone| bone.name.to_string());
        let bones: Vec<String> = names.filter(|bone| is_whole || self.session.rig.has_bone(bone)).collect();
        let keyed: Vec<&Track> = match &rig.animate {
            _ if is_whole && self.session.selection().is_empty() => sheet.tracks.iter().collect(),
            Some(animate) => sheet.tracks_of_bones(animate, &bones).collect(),
            None => Vec::new(),
        };
        let registry = wiring::registry(self.player.compiled.as_deref());
        ClipEdit::new(&self.session, self.player.output.as_deref(), registry).edit(
            &mut self.session,
            |document| {
                keyed.iter().try_for_each(|track| pose::key_now(document, track, now))?;
                if rig.is_mixed() && !keyed.is_empty() {
                    return Ok(Vec::new());
                }
                let animate = rig.animate_or_new(document, registry)?;
                for bone in &bones {
                    let node = document.node(&animate).ok_or(Refusal::NodeGone)?;
                    if tracks::keys_of(node, bone, Channel::Rotation).is_empty() {
                        let neutral = Channel::Rotation.neutral();
                        tracks::set_key(
                            document,
                            registry,
                            &animate,
                            (bone, Channel::Rotation),
                            neutral,
                            now,
                        )?;
                    }
                }
                Ok(Vec::new())
            },
        );
    }

    fn rest_pose(&self, rig: &Rig) -> Option<Pose> {
        let skeleton = self.player.compiled.as_ref()?.value(&rig.skeleton.node).ok()?;
        if let Value::Pose(clip) = skeleton { clip.at(0.0).ok() } else { None }
    }

    fn copy_pose(&mut self, rig: &Rig, sheet: &Sheet) {
        let now = self.pause_here();
        let copied = rig.animate.as_ref().map(|animate| CopiedPose::of(sheet, animate, &now));
        self.session.copied_pose = Some(copied.unwrap_or_default());
        self.session.announce("Copied the pose. It pastes at the playhead, as it is or mirrored.");
    }

    fn paste_pose(&mut self, rig: &Rig, sheet: &Sheet, is_mirrored: bool) -> EditResult {
        let Some(copied) = self.session.copied_pose.clone() else { return Ok(()) };
        let rest = self.rest_pose(rig).ok_or(Refusal::NoCharacter)?;
        let twins = is_mirrored.then(|| Twins::of(&rest));
        let now = self.pause_here();
        let registry = wiring::registry(self.player.compiled.as_deref());
        let pasted = self.session.edit(|document| {
            let animate = rig.animate_or_new(document, registry)?;
            copied.paste(document, &animate, &rest, twins.as_ref(), &now)
        });
        if pasted.is_some() {
            let how = twins.map(|twins| match (twins.view, counted(twins.pairs().count(), "pair")) {
                (View::Front, pairs) => {
                    format!(" mirrored, as seen from the front, with {pairs} of bones swapped")
                }
                (View::Side, pairs) => format!(" as seen from the side, with {pairs} of bones swapped"),
            });
            self.session.announce(format!(
                "Pasted the pose{}.{}",
                how.unwrap_or_default(),
                about_pins(&sheet.tracks)
            ));
        }
        Ok(())
    }

    fn half_loop<'a>(&self, rig: &Rig, sheet: &'a Sheet) -> EditResult<HalfLoop<'a>> {
        let animate = rig.animate.as_ref().and_then(|id| sheet.animate(id));
        HalfLoop::of(animate.ok_or(Refusal::NoBoneKeys)?, self.player.fps())
    }

    fn shift_half(&mut self, rig: &Rig, sheet: &Sheet) -> EditResult {
        let half = self.half_loop(rig, sheet)?;
        let mut ids: KeySet = self.session.keys.ids.clone();
        if let Some(animate) = rig.animate.as_ref().filter(|_| ids.is_empty()) {
            let limbs = half.limbs(&self.session.rig.bones);
            ids.extend(sheet.tracks_of_bones(animate, &limbs).flat_map(Track::key_ids));
        }
        self.change_keys(|document| half.shift(document, Keys { sheet, ids: &ids }));
        Ok(())
    }

    fn copy_to_twin(&mut self, rig: &Rig, sheet: &Sheet) -> EditResult {
        let half = self.half_loop(rig, sheet)?;
        let limbs = half.limbs(&self.session.rig.bones);
        let registry = wiring::registry(self.player.compiled.as_deref());
        if let Some(twins) =
            self.session.edit(|document| half.copy_to_twins(document, (rig, registry), sheet, &limbs))
        {
            self.session.announce(format!("Copied the keys to {}, half a loop later.", twins.join(", ")));
        }
        Ok(())
    }
}

fn about_pins(tracks: &[Track]) -> &'static str {
    let has_pins = tracks.iter().any(|track| track.bone.is_some() && track.channel().is_none());
    if has_pins { " Pinned limbs stay with their pins." } else { "" }
}
