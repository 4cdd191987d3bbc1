//! Pins: the nodes that hold a limb's tip to a point, and the keys of that point.

use flipwire_graph::{Document, Meaning, Node, Pose, Reach, Registry};
use serde_json::{Value as Json, json};

use super::{Rig, limbs::Limb, round::Round, tracks};
use crate::editor::project::{
    clock::Now,
    edits::{EditResult, Refusal, clips::ending, keys, nodes, pair},
    meanings::Meanings,
    sheet::SAME_SECONDS,
    track_id::TrackId,
};

/// The ports of a pin that the editor makes.
pub(crate) const TARGET: &str = "target";
pub(crate) const BEND: &str = "bend";
pub(crate) const LEVEL: &str = "level";

pub(crate) fn bend_literal(is_clockwise: bool) -> Json {
    if is_clockwise { "clockwise" } else { "anticlockwise" }.into()
}

impl Rig {
    /// The node that holds a bone's tip in place in this clip.
    pub(crate) fn pin_of<'a>(
        &self,
        document: &'a Document,
        registry: &Registry,
        bone: &str,
    ) -> Option<Node<'a>> {
        let holds = |node: &Node<'_>| {
            registry.has_port_that_means(*node, Meaning::Reach)
                && !node.is_bypassed()
                && registry.bone_of(*node) == Some(bone)
        };
        self.chain.iter().filter_map(|id| document.node(id)).find(holds)
    }

    /// Pins a limb's tip where it is in `pose`, or lets it go. Returns whether it is pinned now.
    pub(crate) fn toggle_pin(
        &self,
        document: &mut Document,
        registry: &Registry,
        pose: &Pose,
        limb: Limb,
    ) -> EditResult<bool> {
        let name = &*pose.bones()[limb.lower].name;
        if self.unpin(document, registry, name) {
            return Ok(false);
        }
        let target = pair(pose.tip(limb.lower).to_vec2(), 0.01);
        let bend = bend_literal(limb.bend(pose) == Reach::Clockwise);
        let ports = json!({ TARGET: target, BEND: bend, LEVEL: limb.foot.is_some() });
        self.add_pin(document, registry, name, ports).map(|_| true)
    }

    /// Returns whether the bone had a pin. Its keys go with it.
    pub(crate) fn unpin(&self, document: &mut Document, registry: &Registry, bone: &str) -> bool {
        let before = document.clone();
        let Some(pin) = self.pin_of(&before, registry, bone) else { return false };
        let mut own = before.upstream(pin.id());
        own.remove(pin.id());
        nodes::delete(document, &[pin.id().to_owned()], registry);
        nodes::delete_unused(document, &own);
        true
    }

    /// Returns its id.
    pub(crate) fn add_pin(
        &self,
        document: &mut Document,
        registry: &Registry,
        bone: &str,
        mut ports: Json,
    ) -> EditResult<String> {
        if self.is_mixed() {
            return Err(Refusal::MixedPose);
        }
        ports["bone"] = bone.into();
        self.shown.insert(document, registry, &format!("{bone}_pin"), "ik", ports)
    }

    /// Makes a pin's `port` give `target` at the playhead. As with a bone, a loop's keys lead round to the first.
    pub(crate) fn move_pin(
        &self,
        document: &mut Document,
        registry: &Registry,
        (pin, port): (&str, &str),
        target: Json,
        now: &Now,
    ) -> EditResult {
        let period = self.animate.as_ref().and_then(|id| Round::of(document.node(id)?)?.period());
        let node = document.node(pin).ok_or(Refusal::NodeGone)?;
        let driver = keys::driver(document, registry, node, port);
        let Some(period) = period.filter(|_| driver.is_none_or(|driver| registry.holds_keys(driver))) else {
            return keys::assign(
                document,
                registry,
                pin,
                port,
                target,
                &Now { is_auto_keying: true, ..now.clone() },
            );
        };
        let Some(driver) = driver else {
            let seconds = super::round::wrapped(now.time_of_new(document, pin).seconds, period);
            let Some(old) = node.input(port).filter(|_| seconds > SAME_SECONDS) else {
                return Ok(document.set_input(pin, port, Some(target))?);
            };
            let key = |at: f64, value: &Json| json!({ "at": keys::time_literal(at), "value": value });
            let round = vec![key(0.0, old), key(seconds, &target), key(period, old)];
            return add_looping_keys(document, pin, port, round);
        };
        let track = TrackId::from(driver.id());
        let old = track.keys(document);
        keys::assign(document, registry, pin, port, target.clone(), now)?;
        let mut new = track.keys(document);
        if tracks::shares_ends(&old, period) && new.len() == old.len() && !tracks::shares_ends(&new, period) {
            for end in [0, new.len() - 1] {
                keys::set_field(&mut new[end], "value", Some(target.clone()));
            }
            track.write(document, new)?;
        }
        Ok(())
    }
}

/// Wires a port to keys that repeat.
pub(crate) fn add_looping_keys(
    document: &mut Document,
    pin: &str,
    port: &str,
    keys: Vec<Json>,
) -> EditResult {
    let track = keys::add_track(document, pin, port, keys)?;
    let repeat = ending::add_loop(document, &track, &format!("{track}_loop"))?;
    Ok(document.set_input(pin, port, Some(nodes::wire(&repeat)))?)
}
