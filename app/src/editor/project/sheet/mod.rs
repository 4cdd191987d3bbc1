//! The dope sheet: every track of keys in a clip, with what it moves and where its keys lie on the timeline.

mod bones;
mod mapping;
mod motion;
mod results;
mod track;

use flipwire_graph::{Compiled, Document, Meaning, Node, Type, Widget, Wire};
use rustc_hash::{FxHashMap, FxHashSet};

use self::track::Target;
pub(crate) use self::{
    bones::Animate,
    mapping::Clock,
    results::Results,
    track::{Track, TrackKey},
};
use super::{edits::keys, key_selection::KeySet, meanings::Meanings, scene, session::Session};

/// Keys this close on the timeline are on the same instant.
pub(crate) const SAME_SECONDS: f64 = 1e-5;

#[derive(Default)]
pub(crate) struct Sheet {
    /// The front layer's first, and those of one node together. A character's are in its skeleton's order.
    pub(crate) tracks: Vec<Track>,
    /// The nodes that take the keys of bones, whether or not they have any.
    animates: Vec<Animate>,
}

/// A cycle of values must not be followed for ever.
const MAX_FOLLOWED: usize = 64;

/// A wire that is still to be followed.
struct Visit<'a> {
    wire: Wire<'a>,
    clock: Clock,
    /// `None` at a root.
    target: Option<Target>,
    is_cut: bool,
}

impl Sheet {
    /// The first of the `roots` makes the clip that plays.
    pub(crate) fn new(session: &Session, results: Results<'_>, roots: &[String]) -> Self {
        let document = session.document();
        let registry = results.current.registry();
        // Clocks are slow to work out, so only the ways that lead to keys are followed.
        let mut unseen = FxHashSet::default();
        let keys_bones = |node: Node<'_>| registry.has_port_that_means(node, Meaning::Tracks);
        let keyed = document.nodes().filter(|node| registry.holds_keys(*node) || keys_bones(*node));
        let mut pending: Vec<&str> = keyed.map(Node::id).collect();
        while let Some(id) = pending.pop() {
            if unseen.insert(id) {
                pending.extend(session.readers(id).iter().map(String::as_str));
            }
        }
        let mut sheet = Self::default();
        for (index, root) in roots.iter().enumerate() {
            walk(&document, results, root, &mut unseen, |node, visit| {
                if registry.holds_keys(node) {
                    let mut track = visit.into_track(&document, results, node, index == 0);
                    track.is_shared = is_shared(session, &document, results, node);
                    bones::name_pin(&mut track, &document, results);
                    sheet.tracks.push(track);
                } else if keys_bones(node) {
                    let animate = Animate::new(&document, results, node, visit.clock);
                    for mut track in animate.tracks(&document) {
                        track.is_in_clip = index == 0;
                        track.is_cut = visit.is_cut;
                        track.is_broken = results.is_broken(node.id());
                        sheet.tracks.push(track);
                    }
                    sheet.animates.push(animate);
                }
            });
        }
        let mut places = FxHashMap::default();
        for (place, track) in sheet.tracks.iter().enumerate() {
            places.entry(track.owner().to_owned()).or_insert(place);
        }
        sheet.tracks.sort_by_key(|track| {
            (places.get(track.owner()).copied(), track.bone.as_ref().map(|bone| bone.order))
        });
        sheet.tell_namesakes_apart();
        sheet
    }

    /// Where two nodes would have the same row, as copies of one layer do, each goes by its own id.
    fn tell_namesakes_apart(&mut self) {
        let mut first_nodes = FxHashMap::default();
        let mut ambiguous = FxHashSet::default();
        for track in self.tracks.iter().filter(|track| track.is_in_clip) {
            if *first_nodes.entry((&track.part, &track.target.port)).or_insert(track.owner()) != track.owner()
            {
                ambiguous.insert(track.part.clone());
            }
        }
        for track in self.tracks.iter_mut().filter(|track| ambiguous.contains(&track.part)) {
            track.part = match &track.bone {
                Some(bone) => format!("{} ({})", bone.name, bone.animate),
                None => track.target.node.clone(),
            };
        }
    }

    /// That of a node which holds one list of keys.
    pub(crate) fn track(&self, node: &str) -> Option<&Track> {
        self.tracks.iter().find(|track| track.id.node == node && track.id.channel.is_none())
    }

    pub(crate) fn animate(&self, node: &str) -> Option<&Animate> {
        self.animates.iter().find(|animate| animate.node == node)
    }

    /// The tracks of these bones and their pins, for the character whose keys the node `animate` takes.
    pub(crate) fn tracks_of_bones<'a>(
        &'a self,
        animate: &'a str,
        bones: &'a [String],
    ) -> impl Iterator<Item = &'a Track> {
        let moves_one = move |track: &&Track| {
            track.bone.as_ref().is_some_and(|bone| bone.animate == animate && bones.contains(&bone.name))
        };
        self.tracks.iter().filter(moves_one)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &TrackKey> {
        self.tracks.iter().flat_map(|track| &track.keys)
    }

    /// The tracks that hold any of these keys.
    pub(crate) fn tracks_of<'a>(&'a self, ids: &'a KeySet) -> impl Iterator<Item = &'a Track> {
        self.tracks.iter().filter(|track| track.keys_among(ids).next().is_some())
    }

    /// When the first and the last of these keys are.
    pub(crate) fn extent(&self, ids: &KeySet) -> Option<[f64; 2]> {
        let times = self.keys().filter(|key| ids.contains(&key.id)).map(|key| [key.seconds; 2]);
        times.reduce(|[first, last], [seconds, _]| [first.min(seconds), last.max(seconds)])
    }

    /// When the clip's last key is.
    pub(crate) fn last_seconds(&self) -> Option<f64> {
        let in_clip = self.tracks.iter().filter(|track| track.is_in_clip);
        in_clip.flat_map(|track| &track.keys).map(|key| key.seconds).reduce(f64::max)
    }
}

/// Whether keys, or the values that they pass through, are read by more than one node.
fn is_shared(session: &Session, document: &Document, results: Results<'_>, track: Node<'_>) -> bool {
    let reader = |node: &Node<'_>| document.node(session.readers(node.id()).first()?);
    let values = std::iter::successors(Some(track), reader)
        .take_while(|node| !results.is_picture(*node) && !results.is_pose(Wire::new(node.id())));
    values.take(MAX_FOLLOWED).any(|node| {
        session.readers(node.id()).iter().any(|reader| Some(reader) != session.readers(node.id()).first())
    })
}

/// The picture nodes that lead to `root`, front first, with their clocks.
pub(crate) fn pictures(document: &Document, compiled: &Compiled, root: &str) -> Vec<(String, Clock)> {
    let results = Results { current: compiled, last_good: None };
    let mut unseen = document.nodes().filter(|node| results.is_picture(*node)).map(Node::id).collect();
    let mut pictures = Vec::new();
    walk(document, results, root, &mut unseen, |node, visit| {
        pictures.push((node.id().to_owned(), visit.clock))
    });
    pictures
}

/// Goes upstream from `root` in the order of the rows, through the nodes that are `unseen`.
fn walk<'a>(
    document: &'a Document,
    results: Results<'_>,
    root: &'a str,
    unseen: &mut FxHashSet<&str>,
    mut found: impl FnMut(Node<'a>, Visit<'a>),
) {
    let mut pending =
        vec![Visit { wire: Wire::new(root), clock: Clock::default(), target: None, is_cut: false }];
    while let Some(visit) = pending.pop() {
        if let Some(node) = document.node(visit.wire.node).filter(|node| unseen.remove(node.id())) {
            pending.extend(visit.upstream(node, results).into_iter().rev());
            found(node, visit);
        }
    }
}

impl Visit<'_> {
    fn into_track(
        self,
        document: &Document,
        results: Results<'_>,
        node: Node<'_>,
        is_in_clip: bool,
    ) -> Track {
        let alone = || Target {
            node: node.id().to_owned(),
            port: "value".to_owned(),
            types: Vec::new(),
            is_direct: true,
        };
        let target = self.target.unwrap_or_else(alone);
        let part = scene::layer_name(document, results.current.registry(), Wire::new(&target.node));
        let mut track = Track::new(keys::of(node), node.id().into(), target, part, self.clock);
        track.is_in_clip = is_in_clip;
        track.is_cut = self.is_cut;
        track.is_broken = results.is_broken(node.id());
        track
    }

    /// The node's wires in the order of their rows: its values by port, and then its pictures from the front.
    fn upstream<'a>(&self, node: Node<'a>, results: Results<'_>) -> Vec<Visit<'a>> {
        let registry = results.current.registry();
        let port_for = |meaning| registry.port_that_means(node, meaning);
        // Each state of a character has a whole sheet of its own.
        if port_for(Meaning::Transitions).is_some() && results.is_pose(self.wire) {
            return Vec::new();
        }
        let mut inputs = results.inputs(node, self.wire.output);
        if port_for(Meaning::Layers).is_some() {
            inputs.reverse();
        }
        let ports = registry.spec_of(node).map_or(&[][..], |spec| &spec.ports);
        // The keys of a particle's life lie on no timeline.
        inputs.retain(|input| {
            !ports.iter().any(|port| port.name == input.port && port.widget == Widget::OverLife)
        });
        inputs.sort_by_cached_key(|input| {
            let place = ports.iter().position(|port| port.name == input.port);
            (place.is_some_and(|place| ports[place].types.contains(&Type::Picture)), place)
        });
        let inherited =
            self.target.as_ref().filter(|_| !results.is_picture(node) && !results.is_pose(self.wire));
        let target = |port: &str| match inherited {
            Some(target) => Target {
                is_direct: target.is_direct && port_for(Meaning::Retimed) == Some(port),
                ..target.clone()
            },
            None => {
                let types = ports
                    .iter()
                    .find(|own| own.name == port)
                    .map(|own| own.types.clone())
                    .unwrap_or_default();
                Target { node: node.id().to_owned(), port: port.to_owned(), types, is_direct: true }
            }
        };
        let is_cut = self.is_cut || port_for(Meaning::End).is_some_and(|port| node.input(port).is_some());
        let visit = |input: results::Input<'a>| Visit {
            wire: input.wire,
            clock: self.clock.through(&input.timings),
            target: Some(target(input.port)),
            is_cut,
        };
        inputs.into_iter().map(visit).collect()
    }
}
