//! Carries out the commands that work on a character.

use flipwire_graph::{BonePose, Registry};

use crate::editor::{
    panels::{
        Tab,
        commands::{Command, rig::RigCommand, scene::ViewportTool},
    },
    project::{
        edits::{Refusal, wiring},
        rig::{Rig, armature::Armature, binding::Shapes, limbs::Limb, tracks::Channel},
    },
    shell::Editor,
};

const NO_RIG: &str = "This clip has no puppet. Drop a layered file on the window, and import it as one.";

impl Editor {
    pub(super) fn perform_rig_command(&mut self, command: RigCommand) {
        if command == RigCommand::AcceptPuppet {
            return self.accept_puppet();
        }
        let Some(rig) = self.player.rig(&self.session) else { return self.session.fail(NO_RIG) };
        let registry = &wiring::registry(self.player.compiled.as_deref()).clone();
        match command {
            RigCommand::AcceptPuppet => {}
            RigCommand::Rest(is_resting) => self.set_resting(is_resting),
            RigCommand::ToggleRest => self.set_resting(!self.session.rig.is_resting),
            RigCommand::Pin => self.toggle_pin(&rig, registry),
            RigCommand::Sway => self.toggle_sway(&rig, registry),
            RigCommand::ResetBones => self.key_bones_at_rest(),
            RigCommand::Hide => self.toggle_hidden(&rig, registry),
            RigCommand::Rename => {
                self.dock.reveal(Tab::Rig);
                self.rig_tree.start_renaming(&self.session, &rig);
            }
            RigCommand::Delete => self.delete_from_rig(&rig, registry),
        }
    }

    /// A tool for characters needs one, and may need its rest pose.
    pub(super) fn toggle_tool(&mut self, tool: ViewportTool) {
        let is_for_rigs = matches!(tool, ViewportTool::Bones | ViewportTool::Mesh | ViewportTool::Weights);
        if is_for_rigs && self.player.rig(&self.session).is_none() {
            return self.session.fail(NO_RIG);
        }
        self.viewport.toggle_tool(tool);
        self.session.notice.take_if(|_| is_for_rigs);
        if self.viewport.needs_rest_pose() {
            self.set_resting(true);
        }
    }

    /// Playing leaves the rest pose, in which nothing would be seen to move.
    pub(in crate::editor::shell) fn follow_rig(&mut self) {
        let has_rig = self.player.rig(&self.session).is_some();
        if self.session.rig.is_resting
            && (self.player.is_playing || (!has_rig && self.player.is_current(&self.session)))
        {
            self.set_resting(false);
        }
        if !has_rig && self.player.is_current(&self.session) {
            self.session.rig.clear();
            self.viewport.put_rig_tool_down();
        }
    }

    /// A part that has just been added can be bound only once it has been compiled.
    pub(in crate::editor::shell) fn bind_new_part(&mut self) {
        if !self.player.is_current(&self.session) || !std::mem::take(&mut self.session.rig.has_new_part) {
            return;
        }
        let Some((rig, compiled)) = self.player.rig(&self.session).zip(self.player.compiled.clone()) else {
            return;
        };
        let shapes = compiled.puppet_parts(&rig.compiled_puppet()).map(Shapes::of);
        self.session.edit(|document| {
            rig.write_and_bind(
                document,
                Armature::read(document, compiled.registry(), &rig.skeleton)?,
                shapes.as_ref(),
            )
        });
    }

    fn set_resting(&mut self, is_resting: bool) {
        self.session.rig.is_resting = is_resting;
        if is_resting {
            self.player.set_interacting(false);
            self.player.is_playing = false;
            self.dock.raise(Tab::Rig);
        } else if self.viewport.needs_rest_pose() {
            self.viewport.put_tool_down();
        }
    }

    fn accept_puppet(&mut self) {
        let Some(offer) = self.session.puppet_offer.take().filter(|offer| offer.stands(&self.session)) else {
            return self.pending.request(Command::Import);
        };
        let Some(shown) = offer.accept(&mut self.session, self.player.output.as_deref()) else { return };
        self.session.select([]);
        self.session.rig.shown = Some(shown);
        self.player.seek(0.0);
        self.viewport.put_tool_down();
        self.viewport.toggle_tool(ViewportTool::Bones);
        self.viewport.fit();
        self.set_resting(true);
    }

    fn toggle_pin(&mut self, rig: &Rig, registry: &Registry) {
        let Some(pose) = self.player.rig_frame().map(|frame| frame.pose.clone()) else { return };
        let Some(limb) = self.session.rig.bone().and_then(|name| Limb::of(&pose, pose.find(name)?)) else {
            return self
                .session
                .fail("Only a limb can be pinned: two bones, of which one begins at the other's tip.");
        };
        if self.session.edit(|document| rig.toggle_pin(document, registry, &pose, limb)) == Some(true) {
            let name = &pose.bones()[limb.lower].name;
            self.session.announce(format!(
                "The tip of {name} stays there while the body moves. Drag it on other frames to key a step."
            ));
        }
    }

    fn toggle_sway(&mut self, rig: &Rig, registry: &Registry) {
        let Some(bone) = self.session.rig.bone().map(str::to_owned) else { return };
        if self.session.edit(|document| rig.toggle_sway(document, registry, &bone)) == Some(true) {
            self.session.announce(format!("{bone} and the bones below it now swing as the character moves."));
        }
    }

    fn key_bones_at_rest(&mut self) {
        let Some((keyer, _)) = self.player.keyer(&self.session) else { return };
        let bones: Vec<usize> =
            self.session.rig.bones.iter().filter_map(|name| keyer.keyed.find(name)).collect();
        let keys_of = |bone: usize| {
            let unchanged = |channel: Channel| {
                (bone, channel, channel.between(&BonePose::default(), &BonePose::default()))
            };
            let keys = [Channel::Position, Channel::Rotation, Channel::Scale].map(unchanged);
            keys.into_iter().filter(|(bone, channel, value)| keyer.value(*bone, *channel) != *value)
        };
        self.session.edit(|document| keyer.set(document, bones.into_iter().flat_map(keys_of)));
    }

    fn toggle_hidden(&mut self, rig: &Rig, registry: &Registry) {
        let selection = self.session.rig.clone();
        self.session.edit(|document| match selection.part {
            Some(part) => rig.puppet.edit_part(document, part, |part| part.toggle_hidden()),
            None => {
                let mut armature = Armature::read(document, registry, &rig.skeleton)?;
                selection.bones.iter().try_for_each(|name| armature.toggle_hidden(name))?;
                armature.write(document)
            }
        });
    }

    /// Delete is also what removes keys, so it must not take a bone from every clip by a slip.
    fn delete_from_rig(&mut self, rig: &Rig, registry: &Registry) {
        if !self.session.rig.is_resting {
            return self
                .session
                .fail("That would change every clip. Switch to the rest pose to delete a bone or a part.");
        }
        let selection = self.session.rig.clone();
        self.session.rig.clear();
        self.session.edit(|document| match selection.part {
            Some(part) => rig.puppet.edit_parts(document, |parts| {
                (part < parts.len()).then(|| drop(parts.remove(part))).ok_or(Refusal::PartGone)
            }),
            None => selection.bones.iter().try_for_each(|name| rig.delete_bone(document, registry, name)),
        });
    }
}
