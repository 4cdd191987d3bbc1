//! Keys as text, and where they go when they are pasted.

use flipwire_graph::{Diagnostic, Document, Key, Port, Registry, Type, Wire, limits};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::{
    Now, add_track,
    retime::Keys,
    time, time_literal,
    track::{self, set_field, time_on},
    unkeyed_value,
};
use crate::editor::project::{
    edits::EditResult,
    key_selection::{KeyId, KeySet},
    meanings::Meanings,
    scene,
    sheet::{Clock, SAME_SECONDS, Sheet, Track},
};

#[derive(Serialize, Deserialize)]
pub(crate) struct CopiedKeys {
    #[serde(rename = "flipwire_keys")]
    tracks: Vec<CopiedTrack>,
}

#[derive(Serialize, Deserialize)]
struct CopiedTrack {
    id: String,
    /// The node that it moved, what the scene called that, and which port.
    node: String,
    part: String,
    port: String,
    /// The bone that it moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bone: Option<String>,
    /// Their times are the timeline's, from the first of all that were copied.
    keys: Vec<Json>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PasteError {
    #[error("The keys on the clipboard are {0}.")]
    Limit(#[from] limits::LimitError),
    #[error("The keys of {track} on the clipboard are wrong: {}.", .cause.message)]
    BadKey { track: String, cause: Diagnostic },
    #[error("Keys that hold a {copied} do not fit {track}, which holds a {own}.")]
    WrongType { copied: Type, track: String, own: Type },
    #[error("This clip has no {0}. Select the track or the part to paste onto.")]
    NoPlace(String),
}

/// What a paste goes by.
#[derive(Clone, Copy)]
pub(crate) struct Destination<'a> {
    pub(crate) document: &'a Document,
    pub(crate) registry: &'a Registry,
    pub(crate) sheet: &'a Sheet,
    /// The clip's picture nodes, with their clocks.
    pub(crate) pictures: &'a [(String, Clock)],
    /// The selected nodes.
    pub(crate) selection: &'a [String],
    /// Every channel of the character that is being worked on, with keys or not, and its selected bones.
    pub(crate) channels: &'a [Track],
    pub(crate) bones: &'a [String],
}

/// Where the keys of one copied track go.
#[derive(Clone, Copy)]
enum Place<'a> {
    Track(&'a Track),
    /// A port that has no keys yet.
    Port {
        node: &'a str,
        port: &'a Port,
        clock: &'a Clock,
    },
}

pub(crate) struct Paste<'a> {
    places: Vec<(&'a CopiedTrack, Place<'a>)>,
    /// The copied tracks that have no place here.
    pub(crate) left_out: Vec<String>,
}

impl CopiedKeys {
    pub(crate) fn of(Keys { sheet, ids }: Keys<'_>) -> Self {
        let [start, _] = sheet.extent(ids).unwrap_or_default();
        let copied = |track: &Track| {
            let keys = track.keys_among(ids).map(|key| {
                let mut json = key.json.clone();
                set_field(&mut json, "at", Some(time_literal(key.seconds - start)));
                json
            });
            CopiedTrack {
                id: track.id.node.clone(),
                node: track.target.node.clone(),
                part: track.part.clone(),
                port: track.target.port.clone(),
                bone: track.bone.as_ref().map(|bone| bone.name.clone()),
                keys: keys.collect(),
            }
        };
        Self { tracks: sheet.tracks_of(ids).map(copied).collect() }
    }

    /// `None` if the text is something else.
    pub(crate) fn read(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok()
    }

    pub(crate) fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Finds a place for each track: on what is selected, or else where it came from or on a part of the same name.
    pub(crate) fn plan<'a>(&'a self, destination: Destination<'a>) -> Result<Paste<'a>, PasteError> {
        limits::FRAMES.check(self.tracks.iter().map(|track| track.keys.len()).sum::<usize>())?;
        let types: Vec<Type> = self.tracks.iter().map(CopiedTrack::ty).collect::<Result<_, _>>()?;
        let mut paste = Paste { places: self.on_selection(destination), left_out: Vec::new() };
        if paste.places.is_empty() {
            for (copied, ty) in self.tracks.iter().zip(types) {
                let is_free = |place: &Place<'_>| paste.places.iter().all(|(_, taken)| !taken.is(*place));
                match destination.homes(copied).find(|place| is_free(place) && place.takes(ty)) {
                    Some(place) => paste.places.push((copied, place)),
                    None => paste.left_out.push(copied.title()),
                }
            }
        }
        if paste.places.is_empty() {
            return Err(PasteError::NoPlace(paste.left_out.pop().unwrap_or_else(|| "such track".to_owned())));
        }
        for (copied, place) in &paste.places {
            place.check(copied.ty()?)?;
        }
        Ok(paste)
    }

    /// One track goes onto each selected track, and the tracks of one part onto each other part or bone that is
    /// selected.
    fn on_selection<'a>(&'a self, destination: Destination<'a>) -> Vec<(&'a CopiedTrack, Place<'a>)> {
        let mut places = Vec::new();
        let is_one_part = self.tracks.array_windows().all(|[a, b]| a.part == b.part);
        for bone in destination.bones.iter().filter(|_| is_one_part) {
            places.extend(
                self.tracks.iter().filter_map(|own| Some((own, destination.of_bone(bone, &own.port)?))),
            );
        }
        for id in destination.selection {
            match (destination.sheet.track(id), self.tracks.as_slice()) {
                (Some(track), [only]) => places.push((only, Place::Track(track))),
                (None, [first, rest @ ..])
                    if is_one_part && first.node != *id && rest.iter().all(|own| own.node == first.node) =>
                {
                    places.extend(
                        self.tracks.iter().filter_map(|own| Some((own, destination.port(id, &own.port)?))),
                    );
                }
                _ => {}
            }
        }
        places
    }
}

impl CopiedTrack {
    fn title(&self) -> String {
        format!("{} › {}", self.part, self.port)
    }

    fn ty(&self) -> Result<Type, PasteError> {
        let keys: Result<Vec<Key>, Diagnostic> = self.keys.iter().map(Key::from_json).collect();
        let clip =
            keys.and_then(Key::through).map_err(|cause| PasteError::BadKey { track: self.title(), cause })?;
        Ok(clip.ty())
    }
}

impl<'a> Destination<'a> {
    /// The places of the clip where keys might belong, the likeliest first.
    fn homes(self, copied: &'a CopiedTrack) -> impl Iterator<Item = Place<'a>> {
        let is_namesake =
            move |node: &str| scene::layer_name(self.document, self.registry, Wire::new(node)) == copied.part;
        let own = self.sheet.track(&copied.id).filter(|track| track.part == copied.part);
        let pictures = self.pictures.iter().map(|(node, _)| node.as_str());
        let nodes = [copied.node.as_str()].into_iter().chain(pictures);
        let alike = nodes.filter_map(move |node| self.port(node, &copied.port).filter(|_| is_namesake(node)));
        let in_clip = own.filter(|track| track.is_in_clip);
        let of_bone = copied.bone.as_ref().and_then(|bone| self.of_bone(bone, &copied.port));
        in_clip.map(Place::Track).into_iter().chain(of_bone).chain(alike).chain(own.map(Place::Track))
    }

    /// A bone's channel, or the track of its pin.
    fn of_bone(self, bone: &str, port: &str) -> Option<Place<'a>> {
        let is_it = |track: &&Track| track.bone_name() == Some(bone) && track.target.port == port;
        self.channels.iter().chain(&self.sheet.tracks).find(is_it).map(Place::Track)
    }

    /// A port of one of the clip's pictures, if it has keys or could have.
    fn port(self, id: &str, port: &str) -> Option<Place<'a>> {
        let node = self.document.node(id)?;
        let port = self.registry.spec_of(node)?.port(port)?;
        let (_, clock) = self.pictures.iter().find(|(own, _)| own == id)?;
        match super::driver(self.document, self.registry, node, &port.name) {
            Some(driver) => self.sheet.track(driver.id()).map(Place::Track),
            None => unkeyed_value(node, port).map(|_| Place::Port { node: node.id(), port, clock }),
        }
    }
}

impl Place<'_> {
    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Track(a), Self::Track(b)) => a.id == b.id,
            (Self::Port { node: a, port, .. }, Self::Port { node: b, port: other, .. }) => {
                a == b && port.name == other.name
            }
            _ => false,
        }
    }

    fn takes(self, ty: Type) -> bool {
        self.check(ty).is_ok()
    }

    fn check(self, copied: Type) -> Result<(), PasteError> {
        let (track, types) = match self {
            Self::Track(track) => (track.title(), track.types()),
            Self::Port { node, port, .. } => (format!("{node} › {}", port.name), port.types.clone()),
        };
        match types.first() {
            Some(&own) if !types.contains(&copied) => Err(PasteError::WrongType { copied, track, own }),
            _ => Ok(()),
        }
    }
}

impl Paste<'_> {
    /// Puts the first key at the playhead, and returns all that were pasted.
    pub(crate) fn apply(&self, document: &mut Document, now: &Now) -> EditResult<KeySet> {
        let mut pasted = KeySet::new();
        for (copied, place) in &self.places {
            let (id, clock) = match *place {
                Place::Track(track) => (track.id.node.as_str(), &track.clock),
                Place::Port { node, clock, .. } => (node, clock),
            };
            // The playhead may be in a later round of a loop than the one that the clock follows.
            let start = now.at(id) - clock.to_local(now.seconds);
            let local = |key: &Json| start + clock.to_local(now.seconds + time(key));
            let ends = copied.keys.first().zip(copied.keys.last());
            let span = ends.map_or(0.0, |(first, last)| (local(last) - local(first)).abs());
            // Keys that fit a loop go round it, and others make it longer.
            let goes_round =
                |track: &Track| track.own_period().is_some_and(|period| span < period + SAME_SECONDS);
            let placed = |key: &Json| {
                let at = match *place {
                    Place::Track(track) if goes_round(track) => time_on(track, track.in_loop(local(key))),
                    Place::Track(track) => time_on(track, local(key)),
                    Place::Port { .. } => time_literal(local(key)),
                };
                let mut key = key.clone();
                set_field(&mut key, "at", Some(at));
                key
            };
            let mut keys = copied.keys.iter().map(placed).collect();
            if span > SAME_SECONDS && matches!(*place, Place::Track(track) if goes_round(track)) {
                track::join_ends(&mut keys, |key| key);
            }
            pasted.extend(match *place {
                Place::Track(track) => track::insert(document, &track.id, keys)?,
                Place::Port { port, .. } => {
                    let track = add_track(document, id, &port.name, keys)?;
                    KeyId::of_track(document, &track)
                }
            });
        }
        Ok(pasted)
    }
}
