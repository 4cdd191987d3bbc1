//! The types of node that can be added, and where one goes when the user draws no wire.

use std::collections::HashSet;

use flipwire_graph::{Category, Compiled, Document, Length, Meaning, NodeSpec, ReadyMade, Type};
use serde_json::json;

use super::{
    EditResult, fit, nodes, seeds, splice,
    wiring::{self, Socket},
};
use crate::{
    editor::project::{meanings::Meanings, session::Session},
    project::ready_made,
};

/// A type of node that a menu offers.
#[derive(Clone, Copy)]
pub(crate) struct Offer<'a> {
    pub(crate) spec: &'a NodeSpec,
    /// The group that the project takes a copy of.
    pub(crate) ready_made: Option<ReadyMade>,
}

/// Where a new node goes.
pub(crate) enum Destination {
    /// One of it goes after each of these pictures.
    After(Vec<String>),
    /// In front of all that the playing clip shows.
    Scene,
    /// It waits for a wire.
    Loose,
}

/// What the user is looking at.
pub(crate) struct Setting<'a> {
    pub(crate) compiled: Option<&'a Compiled>,
    /// The output that plays.
    pub(crate) output: Option<&'a str>,
    pub(crate) selection: Vec<String>,
}

/// The project's own groups come first, so that one keeps its name against a ready-made one.
pub(crate) fn offers<'a>(session: &Session, compiled: Option<&'a Compiled>) -> Vec<Offer<'a>> {
    let document = session.document();
    let open = session.groups();
    let is_open = |name: &str| open.iter().any(|own| own == name);
    let is_unchanged_copy =
        |name: &str| ReadyMade::named(name).is_some_and(|group| group.copy_in(&document) == Some(name));
    let is_offered = |spec: &&NodeSpec| match spec.id.strip_prefix(Document::GROUP_PREFIX) {
        Some(name) => !is_open(name) && !is_unchanged_copy(name),
        None => spec.id != "input" || !open.is_empty(),
    };
    let (own, others): (Vec<_>, Vec<_>) = wiring::registry(compiled)
        .iter()
        .filter(is_offered)
        .map(|spec| Offer { spec, ready_made: None })
        .partition(|offer| offer.spec.category == Category::Groups);
    let ready = ready_made::all()
        .filter(|(group, _)| !group.copy_in(&document).is_some_and(is_open))
        .map(|(group, spec)| Offer { spec, ready_made: Some(group) });
    own.into_iter().chain(ready).chain(others).collect()
}

impl Offer<'_> {
    pub(crate) fn heading(self) -> &'static str {
        if self.ready_made.is_some() { ready_made::HEADING } else { self.spec.category.name() }
    }

    /// Adds a node with no wires, and returns its id.
    pub(crate) fn create(self, document: &mut Document) -> String {
        let kind = self.ready_made.map_or_else(|| self.spec.id.clone(), |group| group.copy_into(document));
        let id = document.add_node(&kind);
        seeds::refresh(document, [&id]);
        id
    }

    /// Sizes a node that has its wires, and gives it something to show.
    pub(crate) fn fit(self, document: &mut Document, id: &str, setting: &Setting<'_>) -> EditResult {
        if self.spec.id == "handwriting"
            && document.node(id).is_some_and(|node| node.wires().next().is_none())
        {
            document.set_input(id, "text", Some("Hello".into()))?;
        }
        let Some(compiled) = setting.compiled else { return Ok(()) };
        if self.ready_made.is_none() {
            return fit::to_canvas(document, id, self.spec, compiled);
        }
        let moved = document.node(id).and_then(|node| node.wires().next()).map(|(_, wire)| wire.to_string());
        let layer = setting.selected_layer(document);
        let (area, reach) = match moved.as_deref().and_then(|source| fit::frame_of(compiled, source)) {
            Some(frame) => (frame, 1.0),
            None => (
                fit::room_for_effect(compiled, layer.as_deref()),
                if layer.is_some() { fit::REACH_OVER_ART } else { 1.0 },
            ),
        };
        fit::to_area(document, id, self.spec, area, reach)?;
        let output = Socket::output(setting.output.unwrap_or_default());
        let is_cut = nodes::scene_socket(document, compiled.registry(), &output.port, true) != output;
        let clip = output.source(compiled.document()).map(|wire| wire.to_string());
        let round = clip.iter().chain(&moved).find_map(|source| fit::round_of(compiled, source));
        round.map_or(Ok(()), |round| fit::to_rhythm(document, id, self.spec, round, is_cut))
    }

    /// Adds it where [`destination`](Self::destination) says, and returns the new ids.
    pub(crate) fn apply(self, document: &mut Document, setting: &Setting<'_>) -> EditResult<Vec<String>> {
        let destination = self.destination(document, setting);
        if let (Destination::After(pictures), Some(port)) = (&destination, self.spec.ports.first()) {
            let mut added = Vec::new();
            for picture in pictures {
                let id = self.create(document);
                splice::read_instead(
                    document,
                    picture,
                    &id,
                    setting.output,
                    wiring::registry(setting.compiled),
                );
                Socket::free(document, &id, port).plug(document, Some(picture))?;
                nodes::place_after(document, &id, picture);
                self.fit(document, &id, setting)?;
                added.push(id);
            }
            return Ok(added);
        }
        let id = self.create(document);
        self.fit(document, &id, setting)?;
        if matches!(destination, Destination::Scene) {
            if self.is_emitter() {
                let size = setting.compiled.map_or(8.0, fit::particle_size);
                let dot = nodes::add(document, "particle", "ellipse", json!({ "size": super::tidy(size) }));
                document.set_input(&id, "clip", Some(nodes::wire(&dot)))?;
            }
            nodes::add_to_scene(document, &id, setting.output)?;
        }
        Ok(vec![id])
    }

    pub(crate) fn destination(self, document: &Document, setting: &Setting<'_>) -> Destination {
        let gives = self.spec.outputs.first().map_or(&[][..], |output| &output.types);
        let takes_picture = self.spec.ports.first().is_some_and(|port| port.accepts(Type::Picture));
        if self.spec.category == Category::Values || !gives.contains(&Type::Picture) {
            return Destination::Loose;
        }
        if !takes_picture || self.is_emitter() {
            let fits = gives == [Type::Picture] && setting.has_scene(document);
            return if fits { Destination::Scene } else { Destination::Loose };
        }
        let mut pictures: Vec<String> = setting.selected_pictures(document).cloned().collect();
        if pictures.is_empty() && self.ready_made.is_some() {
            pictures.extend(setting.scene(document).filter(|_| setting.has_scene(document)));
        }
        if self.spec.category != Category::Time {
            pictures =
                pictures.into_iter().map(|picture| past_its_loop(document, picture, setting)).collect();
        }
        let mut seen = HashSet::new();
        pictures.retain(|picture| seen.insert(picture.clone()));
        if pictures.is_empty() { Destination::Loose } else { Destination::After(pictures) }
    }

    /// The picture that it takes is only what it throws out, so it is a layer of its own.
    fn is_emitter(self) -> bool {
        self.spec.id == "particles"
    }
}

impl Destination {
    /// What a menu says will happen.
    pub(crate) fn sentence(&self) -> String {
        match self {
            Self::After(pictures) => match pictures.as_slice() {
                [only] => format!("Goes after {only}."),
                several => format!("Goes after each of {} pictures.", several.len()),
            },
            Self::Scene => "Goes into the scene, in front.".to_owned(),
            Self::Loose => "Comes with no wires.".to_owned(),
        }
    }
}

impl Setting<'_> {
    /// Whether a picture can be added to what plays. A group may give something else.
    pub(crate) fn has_scene(&self, document: &Document) -> bool {
        let playing = self.output.and_then(|name| Socket::output(name).source(document));
        playing.is_none_or(|wire| {
            let carried = wiring::carried(&wire.to_string(), document, self.compiled);
            carried.iter().any(|(ty, _)| *ty == Type::Picture)
        })
    }

    fn selected_pictures(&self, document: &Document) -> impl Iterator<Item = &String> {
        self.selection.iter().filter(move |id| wiring::carries_picture(id, document, self.compiled))
    }

    /// The node that gives all that the playing clip shows.
    fn scene(&self, document: &Document) -> Option<String> {
        let socket = nodes::scene_socket(document, wiring::registry(self.compiled), self.output?, true);
        Some(socket.source(document)?.node.to_owned())
    }

    /// The layer of the scene that holds the selected picture, and so shows where that is on the canvas.
    fn selected_layer(&self, document: &Document) -> Option<String> {
        let selected = self.selected_pictures(document).last()?;
        let scene = document.node(&self.scene(document)?)?;
        let layers = wiring::registry(self.compiled).port_that_means(scene, Meaning::Layers);
        let mut layers = scene.wires().filter(|(port, _)| Some(*port) == layers).map(|(_, wire)| wire.node);
        Some(layers.find(|layer| document.depends_on(layer, selected)).unwrap_or(scene.id()).to_owned())
    }
}

/// A move that went between a flipbook and its `loop` would keep that from repeating, or be repeated by it.
fn past_its_loop(document: &Document, picture: String, setting: &Setting<'_>) -> String {
    let ends = |(_, length): &(Type, Length)| *length != Length::STILL && length.finite().is_some();
    if !wiring::carried(&picture, document, setting.compiled).iter().any(ends) {
        return picture;
    }
    let others = splice::other_clips_only(document, setting.output);
    let mut readers = document
        .nodes()
        .filter(|node| !others.contains(node.id()) && node.wires().any(|(_, wire)| wire.node == picture));
    let looping =
        readers.find(|node| wiring::registry(setting.compiled).has_port_that_means(*node, Meaning::Rounds));
    looping.map_or_else(|| picture.clone(), |node| node.id().to_owned())
}
