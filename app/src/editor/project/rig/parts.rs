//! A puppet's parts as they are written, and the edits of them.

use flipwire_graph::{Document, Node, Wire, limits};
use serde_json::{Value as Json, json};

use super::Puppet;
use crate::editor::project::edits::{EditResult, Refusal, entry, set_or_remove};

/// The port that brings the art of parts which name no layer.
const CLIPS: &str = "clips";

/// One part.
#[derive(Clone)]
pub(crate) struct Part<'a> {
    pub(crate) json: &'a Json,
    /// The wire that brings its art, if it names no layer.
    pub(crate) clip: Option<&'a Json>,
}

/// A part that is being changed.
#[derive(Clone)]
pub(crate) struct PartEdit {
    json: Json,
    clip: Option<Json>,
}

/// The texts in a field that holds a list of them, or one alone.
fn texts(field: &Json) -> Vec<&str> {
    field
        .as_array()
        .map_or(std::slice::from_ref(field), Vec::as_slice)
        .iter()
        .filter_map(Json::as_str)
        .collect()
}

impl<'a> Part<'a> {
    /// What it is called, or else what its art is.
    pub(crate) fn label(&self) -> &'a str {
        let of_layer = || self.layers().first().map(|path| path.rsplit('/').next().unwrap_or(path));
        let of_clip = || Some(Wire::from_json(self.clip?)?.node.trim_end_matches("_transform"));
        self.json["name"].as_str().or_else(of_layer).or_else(of_clip).unwrap_or("part")
    }

    /// Several are frames, among which its bone's `frame` chooses.
    pub(crate) fn layers(&self) -> Vec<&'a str> {
        texts(&self.json["layer"])
    }

    pub(crate) fn bones(&self) -> Vec<&'a str> {
        texts(&self.json["bones"])
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.json["hidden"] == true
    }

    /// Whether the editor chooses its bones.
    pub(crate) fn is_automatic(&self) -> bool {
        self.json["auto"] == true
    }

    pub(crate) fn has_own_mesh(&self) -> bool {
        self.json["mesh"].is_object()
    }

    pub(crate) fn has_own_weights(&self) -> bool {
        self.json["mesh"]["weights"].is_array()
    }
}

impl PartEdit {
    pub(crate) fn of_layer(path: &str) -> Self {
        Self { json: json!({ "layer": path, "bones": [], "auto": true }), clip: None }
    }

    pub(crate) fn view(&self) -> Part<'_> {
        Part { json: &self.json, clip: self.clip.as_ref() }
    }

    /// `None` removes it.
    pub(crate) fn set(&mut self, field: &str, value: Option<Json>) {
        if let Some(fields) = self.json.as_object_mut() {
            set_or_remove(fields, field, value);
        }
    }

    pub(crate) fn set_layers(&mut self, layers: &[String]) {
        self.set("layer", Some(if let [only] = layers { json!(only) } else { json!(layers) }));
    }

    /// With none, it goes by its art.
    pub(crate) fn set_name(&mut self, name: &str) {
        self.set("name", (!name.is_empty()).then(|| name.into()));
    }

    pub(crate) fn toggle_hidden(&mut self) {
        self.set("hidden", (!self.view().is_hidden()).then_some(true.into()));
    }

    pub(crate) fn forget_weights(&mut self) {
        self.json.get_mut("mesh").and_then(Json::as_object_mut).map(|mesh| mesh.shift_remove("weights"));
    }

    /// Weights that were painted stay with their bones. A point that is left with none follows the first bone.
    pub(crate) fn set_bones(&mut self, bones: &[&str]) {
        let old = self.view().bones();
        let columns: Vec<Option<usize>> =
            bones.iter().map(|name| old.iter().position(|own| own == name)).collect();
        let rows = self.json.pointer_mut("/mesh/weights").and_then(Json::as_array_mut);
        for row in rows.into_iter().flatten() {
            let weight =
                |column: &Option<usize>| column.and_then(|old| row.get(old)).cloned().unwrap_or(json!(0));
            let mut weights: Vec<Json> = columns.iter().map(weight).collect();
            if weights.iter().all(|weight| weight.as_f64() == Some(0.0)) {
                weights.iter_mut().take(1).for_each(|first| *first = json!(1));
            }
            *row = weights.into();
        }
        self.set("bones", Some(json!(bones)));
        if bones.is_empty() {
            self.set("mesh", None);
        }
    }

    /// As [`set_bones`](Self::set_bones), for a choice that the editor must leave alone from now on.
    pub(crate) fn bind_by_hand(&mut self, bones: &[&str]) {
        self.set("auto", None);
        self.set_bones(bones);
    }

    /// Makes it follow a bone, or stop following it.
    pub(crate) fn toggle_bone(&mut self, bone: &str) {
        let before = self.clone();
        let mut bones = before.view().bones();
        if bones.extract_if(.., |own| *own == bone).count() == 0 {
            bones.push(bone);
        }
        self.bind_by_hand(&bones);
    }
}

impl Puppet {
    /// What one of its node's ports holds. It copies nothing, as panels ask in every frame.
    pub(crate) fn input<'a>(&self, document: &'a Document, port: &str) -> Option<&'a Json> {
        let Some(name) = &self.group else { return document.node(&self.parts.node)?.input(port) };
        entry(document, "groups", name)?["nodes"][&self.parts.node]["in"].get(port)
    }

    /// Back to front.
    pub(crate) fn all_parts<'a>(&self, document: &'a Document) -> Vec<Part<'a>> {
        let items = |port| {
            let input = self.input(document, port).filter(|input| !input.is_null());
            input.map_or(&[][..], |input| input.as_array().map_or(std::slice::from_ref(input), Vec::as_slice))
        };
        let mut clips = items(CLIPS).iter();
        let part = |json: &'a Json| Part {
            json,
            clip: texts(&json["layer"]).is_empty().then(|| clips.next()).flatten(),
        };
        items(&self.parts.port).iter().map(part).collect()
    }

    /// Changes the list of parts. Each keeps its clip, wherever it goes.
    pub(crate) fn edit_parts<T>(
        &self,
        document: &mut Document,
        change: impl FnOnce(&mut Vec<PartEdit>) -> EditResult<T>,
    ) -> EditResult<T> {
        self.edit_graph(document, |graph| Self { group: None, ..self.clone() }.edit_own_parts(graph, change))
    }

    pub(crate) fn edit_part(
        &self,
        document: &mut Document,
        index: usize,
        change: impl FnOnce(&mut PartEdit),
    ) -> EditResult {
        self.edit_parts(document, |parts| parts.get_mut(index).map(change).ok_or(Refusal::PartGone))
    }

    fn edit_own_parts<T>(
        &self,
        graph: &mut Document,
        change: impl FnOnce(&mut Vec<PartEdit>) -> EditResult<T>,
    ) -> EditResult<T> {
        let owned = |part: Part<'_>| PartEdit { json: part.json.clone(), clip: part.clip.cloned() };
        let mut parts: Vec<PartEdit> = self.all_parts(graph).into_iter().map(owned).collect();
        let taken = parts.iter().filter(|part| part.clip.is_some()).count();
        let clips_of = |node: Node<'_>| node.items(CLIPS).iter().skip(taken).cloned().collect::<Vec<_>>();
        // A clip that has just been wired in gets a part.
        let spare = graph.node(&self.parts.node).map(clips_of).unwrap_or_default().into_iter();
        parts.extend(
            spare.map(|clip| PartEdit { json: json!({ "bones": [], "auto": true }), clip: Some(clip) }),
        );
        let result = change(&mut parts)?;
        limits::PARTS.check(parts.len())?;
        let clips: Vec<Json> = parts.iter().filter_map(|part| part.clip.clone()).collect();
        graph.set_input(&self.parts.node, CLIPS, (!clips.is_empty()).then(|| clips.into()))?;
        graph.set_input(
            &self.parts.node,
            &self.parts.port,
            Some(parts.into_iter().map(|part| part.json).collect()),
        )?;
        Ok(result)
    }
}
