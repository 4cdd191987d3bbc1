//! Renames and deletes bones, and makes all that names them follow.

use flipwire_graph::{Document, Meaning, Node, Registry, limits};
use serde_json::Value as Json;

use super::{Puppet, Rig, armature::Armature, pose_sources};
use crate::editor::project::{
    edits::{EditResult, Refusal, nodes},
    meanings::Meanings,
};

/// What becomes of a bone.
#[derive(Clone, Copy)]
enum Fate<'a> {
    Renamed(&'a str),
    /// With its parent, which its parts follow if they have no other bone.
    Deleted(Option<&'a str>),
}

impl Rig {
    pub(crate) fn rename_bone(
        &self,
        document: &mut Document,
        registry: &Registry,
        old: &str,
        new: &str,
    ) -> EditResult {
        let mut armature = Armature::read(document, registry, &self.skeleton)?;
        let bone = armature.named(old)?;
        if new.is_empty() || armature.find(new).is_some_and(|other| other != bone) {
            return Err(Refusal::NameTaken(new.to_owned()));
        }
        new.clone_into(&mut armature.bones[bone].name);
        armature.write(document)?;
        self.follow(document, registry, old, Fate::Renamed(new))
    }

    /// Its keys go too, and so does each node that works on it alone, such as its pin.
    pub(crate) fn delete_bone(&self, document: &mut Document, registry: &Registry, name: &str) -> EditResult {
        let mut armature = Armature::read(document, registry, &self.skeleton)?;
        let bone = armature.named(name)?;
        let parent = armature.bones[bone].parent.map(|parent| armature.bones[parent].name.clone());
        armature.remove(bone);
        armature.write(document)?;
        self.follow(document, registry, name, Fate::Deleted(parent.as_deref()))
    }

    fn follow(&self, document: &mut Document, registry: &Registry, bone: &str, fate: Fate<'_>) -> EditResult {
        let is_skeleton = |node: Node<'_>| node.id() == self.skeleton.node;
        let mut groups = follow_in(document, registry, bone, fate, is_skeleton)?;
        // A group that is given this skeleton's pose is taken to be for it alone.
        let mut done = 0;
        while let Some(name) = groups.get(done).cloned().filter(|_| limits::NODES.check(done).is_ok()) {
            done += 1;
            let Some(mut group) = document.group(&name) else { continue };
            let mut inner = follow_in(&mut group, registry, bone, fate, |node| node.is_input())?;
            inner.retain(|name| !groups.contains(name));
            groups.append(&mut inner);
            document.set_group(&name, group);
        }
        Ok(())
    }
}

/// Changes each node whose pose comes from one that `is_origin`. Returns the names of the groups among them, each once.
fn follow_in(
    graph: &mut Document,
    registry: &Registry,
    bone: &str,
    fate: Fate<'_>,
    is_origin: impl Fn(Node<'_>) -> bool,
) -> EditResult<Vec<String>> {
    let before = graph.clone();
    let may_name_bones = |node: &Node<'_>| {
        let meanings = [Meaning::Bone, Meaning::Tracks, Meaning::Parts];
        node.group().is_some() || meanings.iter().any(|meaning| registry.has_port_that_means(*node, *meaning))
    };
    let is_posed = |node: &Node<'_>| pose_sources(&before, registry, *node).into_iter().any(&is_origin);
    let mut groups = Vec::new();
    for node in before.nodes().filter(may_name_bones).filter(is_posed) {
        groups.extend(node.group().map(str::to_owned).filter(|name| !groups.contains(name)));
        for port in registry.spec_of(node).into_iter().flat_map(|spec| &spec.ports) {
            let Some(input) = node.input(&port.name) else { continue };
            match (port.meaning, fate) {
                (Meaning::Bone, Fate::Renamed(new)) if input == bone => {
                    graph.set_input(node.id(), &port.name, Some(new.into()))?;
                }
                // One that hands no pose on, as a `joint`, stays to say what it has lost.
                (Meaning::Bone, Fate::Deleted(_))
                    if input == bone && registry.has_port_that_means(node, Meaning::Passes) =>
                {
                    nodes::delete(graph, &[node.id().to_owned()], registry);
                    break;
                }
                (Meaning::Tracks, _) if input.get(bone).is_some() => {
                    graph.set_input(node.id(), &port.name, Some(followed_tracks(input, bone, fate)))?;
                }
                (Meaning::Parts, _) if let Some(puppet) = Puppet::of(registry, node) => {
                    follow_in_parts(graph, &puppet, bone, fate)?;
                }
                _ => {}
            }
        }
    }
    Ok(groups)
}

fn followed_tracks(tracks: &Json, bone: &str, fate: Fate<'_>) -> Json {
    let follow = |(name, channels): (&String, &Json)| match fate {
        _ if name != bone => Some((name.clone(), channels.clone())),
        Fate::Renamed(new) => Some((new.to_owned(), channels.clone())),
        Fate::Deleted(_) => None,
    };
    tracks.as_object().into_iter().flatten().filter_map(follow).collect()
}

fn follow_in_parts(graph: &mut Document, puppet: &Puppet, bone: &str, fate: Fate<'_>) -> EditResult {
    puppet.edit_parts(graph, |parts| {
        for part in parts.iter_mut().filter(|part| part.view().bones().contains(&bone)) {
            let before = part.clone();
            let mut bones = before.view().bones();
            match fate {
                Fate::Renamed(new) => {
                    let renamed = bones.into_iter().map(|own| if own == bone { new } else { own });
                    part.set("bones", Some(renamed.collect()));
                }
                Fate::Deleted(parent) => {
                    bones.retain(|own| *own != bone);
                    bones.extend(parent.filter(|_| bones.is_empty()));
                    part.set_bones(&bones);
                }
            }
        }
        Ok(())
    })
}
