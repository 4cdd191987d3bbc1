//! Moves a limb's keys half way round a loop, or gives them to its twin there.

use flipwire_graph::{Document, Key, Node, Pose, Registry};
use serde_json::{Value as Json, json};

use super::{
    retime::Keys,
    shape, time, time_literal,
    track::{self, Role, set_field},
};
use crate::editor::project::{
    edits::{EditResult, Refusal, vec2_of},
    key_selection::KeySet,
    rig::{
        Rig, pins,
        round::{self, Round},
        tracks::Channel,
        twins::{self, Mirror, Twins, View},
    },
    sheet::{Animate, SAME_SECONDS, Sheet, Track},
    track_id::TrackId,
};

/// Half way round a loop, on a frame.
#[derive(Clone, Copy)]
pub(crate) struct HalfLoop<'a> {
    animate: &'a Animate,
    rest: &'a Pose,
    /// Both on the loop's own clock.
    period: f64,
    half: f64,
}

impl<'a> HalfLoop<'a> {
    pub(crate) fn of(animate: &'a Animate, fps: f64) -> EditResult<Self> {
        let period = animate.round.and_then(Round::period).ok_or(Refusal::NoLoop)?;
        let [start, middle] = [0.0, period / 2.0].map(|seconds| animate.clock.to_timeline(seconds));
        let half = animate.clock.to_local(start + ((middle - start) * fps).round() / fps);
        Ok(Self { animate, rest: animate.rest.as_ref().ok_or(Refusal::NoCharacter)?, period, half })
    }

    /// The names of these bones and of all below them.
    pub(crate) fn limbs(self, bones: &[String]) -> Vec<String> {
        let name = |bone: usize| self.rest.bones()[bone].name.to_string();
        let is_below = |bone: &usize| twins::line(self.rest, *bone).any(|above| bones.contains(&name(above)));
        (0..self.rest.bones().len()).filter(is_below).map(name).collect()
    }

    /// Moves the keys of bones and of pins, and returns them.
    pub(crate) fn shift(self, document: &mut Document, Keys { sheet, ids }: Keys<'_>) -> EditResult<KeySet> {
        // A length that followed the last key would change as that moves.
        round::set_seconds(document, &self.animate.node, Some(self.period))?;
        let mut shifted = KeySet::new();
        for track in sheet.tracks_of(ids).filter(|track| track.owner() == self.animate.node) {
            let mut moved = self.later(track.keys_among(ids).map(|key| key.json.clone()).collect());
            let others: Vec<_> = track.keys.iter().filter(|key| !ids.contains(&key.id)).collect();
            if track.channel().is_none() && others.is_empty() {
                self.close_pin(track, &mut moved);
            }
            let others = others.into_iter().map(|key| (key.json.clone(), Role::Untouched));
            let keys = others.chain(moved.into_iter().map(|key| (key, Role::Lands)));
            shifted.extend(track::write(document, &track.id, keys.collect())?);
        }
        if shifted.is_empty() { Err(Refusal::NoBoneKeys) } else { Ok(shifted) }
    }

    /// Gives the twin of each of these bones its keys and its pin, in place of the twin's own. Returns the twins' names.
    pub(crate) fn copy_to_twins(
        self,
        document: &mut Document,
        (rig, registry): (&Rig, &Registry),
        sheet: &Sheet,
        bones: &[String],
    ) -> EditResult<Vec<String>> {
        let twins = Twins::of(self.rest);
        let has_other_twin = |bone: &usize| bones.iter().all(|own| own != twins.name(twins.twin(*bone)));
        let sources: Vec<usize> =
            bones.iter().filter_map(|bone| self.rest.find(bone)).filter(has_other_twin).collect();
        let track = |bone: usize, channel| TrackId::of_bone(&self.animate.node, twins.name(bone), channel);
        let channels = || sources.iter().flat_map(|bone| Channel::ALL.map(|channel| (*bone, channel)));
        let before = document.clone();
        let pin_of = |bone: usize| rig.pin_of(&before, registry, twins.name(bone));
        let has_keys = channels().any(|(bone, channel)| !track(bone, channel).keys(document).is_empty());
        if sources.is_empty() {
            return Err(Refusal::NoTwin);
        } else if !has_keys && sources.iter().all(|bone| pin_of(*bone).is_none()) {
            return Err(Refusal::NoBoneKeys);
        }
        round::set_seconds(document, &self.animate.node, Some(self.period))?;
        for (bone, channel) in channels() {
            let Some(mirror) = twins.mirror(bone, channel) else { continue };
            let keys = mirrored(self.later(track(bone, channel).keys(document)), channel, mirror);
            let keys = keys.into_iter().map(|key| (key, Role::Untouched)).collect();
            track::write(document, &track(twins.twin(bone), channel), keys)?;
        }
        for (bone, pin) in sources.iter().filter_map(|bone| Some((*bone, pin_of(*bone)?))) {
            let twin = twins.name(twins.twin(bone));
            rig.unpin(document, registry, twin);
            let is_clockwise = pin.input(pins::BEND) != Some(&pins::bend_literal(false));
            let bend = pins::bend_literal(is_clockwise == (twins.view == View::Side));
            let level = pin.input(pins::LEVEL).cloned().unwrap_or(false.into());
            let copy =
                rig.add_pin(document, registry, twin, json!({ pins::BEND: bend, pins::LEVEL: level }))?;
            self.copy_target(document, sheet, pin, &copy, twins.mirror_of_tip(bone))?;
        }
        Ok(sources.iter().map(|bone| twins.name(twins.twin(*bone)).to_owned()).collect())
    }

    /// Makes the pin `copy` go where `pin` does, mirrored and half a loop later.
    fn copy_target(
        self,
        document: &mut Document,
        sheet: &Sheet,
        pin: Node<'_>,
        copy: &str,
        mirror: Mirror,
    ) -> EditResult {
        let moves_it = |track: &&Track| track.target.node == pin.id() && track.target.port == pins::TARGET;
        let Some(track) = sheet.tracks.iter().find(moves_it) else {
            let point = pin.input(pins::TARGET).and_then(vec2_of);
            let point = point.ok_or_else(|| Refusal::ComesThrough(pin.id().to_owned()))?;
            let target = Channel::Position.literal(mirror.value(point));
            return Ok(document.set_input(copy, pins::TARGET, Some(target))?);
        };
        let mut keys = self.later(track.id.keys(document));
        self.close_pin(track, &mut keys);
        keys.sort_by_cached_key(Key::time_in);
        pins::add_looping_keys(document, copy, pins::TARGET, mirrored(keys, Channel::Position, mirror))
    }

    /// Keys of one track, which are in order, half a loop later. Those that never played are left out.
    fn later(self, mut keys: Vec<Json>) -> Vec<Json> {
        keys.retain(|key| time(key) < self.period + SAME_SECONDS);
        let are_apart = keys.first().map(time) != keys.last().map(time);
        for key in &mut keys {
            let seconds = round::wrapped(time(key) + self.half, self.period);
            set_field(key, "at", Some(time_literal(seconds)));
        }
        if are_apart {
            track::join_ends(&mut keys, |key| key);
        }
        keys
    }

    /// A pin's last key does not lead round to its first, so it needs one at each end.
    fn close_pin(self, pin: &Track, keys: &mut Vec<Json>) {
        let at_seam = || {
            let mut key = json!({ "at": 0, "value": pin.value_at(self.period - self.half)? });
            shape::carry_on(keys.first()?, &mut key);
            Some(key)
        };
        let there = keys.iter().position(|key| time(key) == 0.0);
        let Some(start) = there.map(|index| keys[index].clone()).or_else(at_seam) else { return };
        let mut end = start.clone();
        set_field(&mut end, "at", Some(time_literal(self.period)));
        keys.extend(there.is_none().then_some(start));
        keys.push(end);
    }
}

fn mirrored(mut keys: Vec<Json>, channel: Channel, mirror: Mirror) -> Vec<Json> {
    for key in &mut keys {
        let value = vec2_of(&key["value"]).map(|value| channel.literal(mirror.value(value)));
        set_field(key, "value", value);
        shape::change_slopes(key, false, |slope| mirror.slope(slope));
    }
    keys
}
