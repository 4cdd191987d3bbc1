//! The character that is being worked on, and its pose at the playhead.

use std::{cell::RefCell, sync::Arc};

use flipwire_graph::{Compiled, Document, Meaning, Pose, PuppetPart, Sampler, Value, Wire};

use super::player::Player;
use crate::editor::project::{
    clock::{self, Now},
    edits::wiring,
    rig::{NodePort, Rig, keying::Keyer, parts::Part},
    session::Session,
};

/// A character at one instant.
#[derive(Clone)]
pub(crate) struct RigFrame {
    pub(crate) rig: Arc<Rig>,
    /// As it is drawn.
    pub(crate) pose: Pose,
    /// What goes into the node that takes keys, and what comes out. With no such node, both are the rest pose.
    pub(crate) unkeyed: Pose,
    pub(crate) keyed: Pose,
    /// `None` while the puppet is broken.
    pub(crate) parts: Option<Arc<[PuppetPart]>>,
}

/// Finds the characters again only when what they come from has changed.
#[derive(Default)]
pub(super) struct RigCache(RefCell<Option<(Found, Vec<Arc<Rig>>)>>);

struct Found {
    content: Arc<Document>,
    compiled: Option<Arc<Compiled>>,
    scope: Vec<String>,
    root: String,
    selected: Option<String>,
}

impl Player {
    /// The characters in the clip that plays.
    pub(crate) fn rigs(&self, session: &Session) -> Vec<Arc<Rig>> {
        let document = session.document();
        let playing = document.outputs().find(|(name, _)| Some(*name) == self.output.as_deref());
        let Some(root) = session.solo.as_deref().or(playing.and_then(|(_, wire)| Some(wire?.node))) else {
            return Vec::new();
        };
        let mut cache = self.rigs.0.borrow_mut();
        cache.take_if(|(found, _)| {
            !Arc::ptr_eq(&found.content, session.content())
                || found.compiled.as_ref().map(Arc::as_ptr) != self.compiled.as_ref().map(Arc::as_ptr)
                || (found.scope.as_slice(), found.root.as_str()) != (session.scope(), root)
                || found.selected.as_deref() != session.selected()
        });
        let find = || {
            let rigs =
                Rig::all(&document, wiring::registry(self.compiled.as_deref()), root, session.selected());
            let found = Found {
                content: session.content().clone(),
                compiled: self.compiled.clone(),
                scope: session.scope().to_vec(),
                root: root.to_owned(),
                selected: session.selected().map(str::to_owned),
            };
            (found, rigs.into_iter().map(Arc::new).collect())
        };
        cache.get_or_insert_with(find).1.clone()
    }

    /// Of those, the one that is selected, or else the one that was last worked on.
    pub(crate) fn rig(&self, session: &Session) -> Option<Arc<Rig>> {
        let is_selected = |rig: &Rig| {
            let own = rig.chain.iter().chain([&rig.shown.node]).chain(&rig.animate);
            own.filter(|id| **id != rig.skeleton.node).any(|id| Some(id.as_str()) == session.selected())
        };
        let preference =
            |rig: &Arc<Rig>| (!is_selected(rig), session.rig.shown.as_ref() != Some(&rig.shown.node));
        self.rigs(session).into_iter().min_by_key(preference)
    }

    /// The layers of a puppet's file, from the top.
    pub(crate) fn layers_of(&self, rig: &Rig) -> &[String] {
        self.compiled
            .as_ref()
            .map_or(&[], |compiled| compiled.offers(&rig.compiled_puppet(), &rig.puppet.parts.port))
    }

    /// The layers of a part that keep its puppet from working, as the file no longer has them.
    pub(crate) fn lost_layers<'a>(&self, rig: &Rig, part: &Part<'a>) -> Vec<&'a str> {
        let is_broken = self
            .compiled
            .as_ref()
            .is_some_and(|compiled| compiled.puppet_parts(&rig.compiled_puppet()).is_none());
        let offers = self.layers_of(rig);
        // A part may name a layer by a longer path than it needs.
        let is_there =
            |layer: &str| offers.iter().any(|path| layer == path || layer.ends_with(&format!("/{path}")));
        part.layers()
            .into_iter()
            .filter(|layer| is_broken && !offers.is_empty() && !is_there(layer))
            .collect()
    }

    /// That character in the last frame that was sampled.
    pub(crate) fn rig_frame(&self) -> Option<&RigFrame> {
        self.sampled.as_ref()?.rig.as_ref()
    }

    /// What sets that character's keys at the playhead, and that frame of it.
    pub(crate) fn keyer(&self, session: &Session) -> Option<(Keyer, &RigFrame)> {
        let rig = self.rig(session)?;
        let frame = self.rig_frame().filter(|frame| frame.rig.shown == rig.shown)?;
        let registry = wiring::registry(self.compiled.as_deref()).clone();
        Some((
            Keyer {
                rig,
                registry,
                now: self.now(),
                unkeyed: frame.unkeyed.clone(),
                keyed: frame.keyed.clone(),
            },
            frame,
        ))
    }
}

impl RigFrame {
    /// `None` while its skeleton is broken.
    pub(super) fn sample(
        rig: &Arc<Rig>,
        document: &Document,
        compiled: &Compiled,
        now: &Now,
        is_resting: bool,
        sampler: &mut Sampler,
    ) -> Option<Self> {
        let mut pose_of = |wire: &str, seconds: f64| match compiled.value(wire) {
            Ok(Value::Pose(clip)) if now.is_past_round => {
                sampler.sample(clip, clock::shown_instant(clip.length(), seconds)).ok()
            }
            Ok(Value::Pose(clip)) => sampler.sample(clip, seconds).ok(),
            _ => None,
        };
        let rest = pose_of(&rig.skeleton.node, 0.0)?;
        let puppet = rig.compiled_puppet();
        let last_change = NodePort { node: puppet.clone(), port: rig.puppet.pose_port.clone() };
        let last_change = last_change.source(compiled.document()).or(rig.shown.source(document));
        let drawn = last_change.and_then(|wire| pose_of(&wire.to_string(), now.at(&rig.shown.node)));
        let mut own_pose = |wire: Wire<'_>| pose_of(&wire.to_string(), now.at(wire.node));
        let animate = rig.animate.as_deref().and_then(|id| document.node(id));
        let input = animate.and_then(|node| NodePort::meaning(compiled.registry(), node, Meaning::Passes));
        let or_rest =
            |pose: Option<Pose>| pose.filter(|pose| pose.bones() == rest.bones()).unwrap_or(rest.clone());
        Some(Self {
            rig: rig.clone(),
            pose: or_rest(drawn.filter(|_| !is_resting)),
            unkeyed: or_rest(input.and_then(|input| own_pose(input.source(document)?))),
            keyed: or_rest(animate.and_then(|node| own_pose(Wire::new(node.id())))),
            parts: compiled.puppet_parts(&puppet),
        })
    }
}
