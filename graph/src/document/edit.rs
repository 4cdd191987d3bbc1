//! Every way to change a document.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};

use super::{
    Document, Part, Section, Wire,
    wire::{target_of, wire_targets},
};

/// Why an edit was refused. The document is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// No node has this id.
    #[error("there is no node `{0}`")]
    NoSuchNode(String),
    /// Another node has this id.
    #[error("there is already a node `{0}`")]
    IdTaken(String),
    /// The id could not be told apart in a wire.
    #[error("a node's name cannot be empty or hold `.` or `/`")]
    BadId,
    /// The node is too malformed to hold ports.
    #[error("node `{0}` is not a JSON object with an `in` object; mend it in the file")]
    Malformed(String),
}

impl Document {
    /// Adds a node of type `kind`, and returns its id: `kind`, numbered if that is taken.
    pub fn add_node(&mut self, kind: &str) -> String {
        let stem = kind.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or_default();
        let id = self.free_key("nodes", stem);
        self.set_entry("nodes", &id, Some(json!({ "type": kind })));
        id
    }

    /// A valid name like `wanted` that no entry of a section has.
    pub fn free_key(&self, section: &str, wanted: &str) -> String {
        let wanted = if wanted.is_empty() { "node".to_owned() } else { wanted.replace(['.', '/'], "_") };
        let is_free = |key: &String| self.section(section).is_none_or(|entries| !entries.contains_key(key));
        let stem = wanted
            .rsplit_once('_')
            .filter(|(_, end)| end.parse::<u32>().is_ok())
            .map_or(wanted.as_str(), |parts| parts.0);
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        std::iter::once(wanted.clone()).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Removes a node, with its position and every wire and output that reads from it.
    pub fn remove_node(&mut self, id: &str) {
        self.set_entry("nodes", id, None);
        self.set_entry("layout", id, None);
        let reads_it = |json: &Json| Wire::from_json(json).is_some_and(|wire| wire.node == id);
        for inputs in self.all_inputs() {
            inputs.retain(|_, input| !reads_it(input));
            inputs
                .values_mut()
                .filter_map(Json::as_array_mut)
                .for_each(|list| list.retain(|item| !reads_it(item)));
        }
        if let Some(outputs) = self.section_mut("outputs") {
            let stays =
                |(_, output): &(_, &Arc<Json>)| Wire::of_output(output).is_none_or(|wire| wire.node != id);
            *outputs = outputs.iter().filter(stays).map(|(name, output)| (name, output.clone())).collect();
        }
    }

    /// Renames a node. It keeps its place in the file, its position and its wires.
    pub fn rename_node(&mut self, id: &str, new_id: &str) -> Result<(), EditError> {
        self.node(id).ok_or_else(|| EditError::NoSuchNode(id.to_owned()))?;
        Self::check_id(new_id)?;
        if id == new_id {
            return Ok(());
        }
        if self.node(new_id).is_some() {
            return Err(EditError::IdTaken(new_id.to_owned()));
        }
        self.set_entry("layout", new_id, None);
        for key in ["nodes", "layout"] {
            if let Some(section) = self.section_mut(key) {
                let entries =
                    section.iter().map(|(key, value)| (if key == id { new_id } else { key }, value.clone()));
                *section = entries.collect();
            }
        }
        let retarget = |target: &mut Json| {
            if let Some(wire) = target.as_str().map(Wire::new).filter(|wire| wire.node == id) {
                *target = Wire { node: new_id, ..wire }.to_string().into();
            }
        };
        self.all_inputs().flat_map(wire_targets).for_each(retarget);
        self.entries_mut("outputs").map(target_of).for_each(retarget);
        Ok(())
    }

    /// Sets what a port holds, or with `None` returns it to its default.
    pub fn set_input(&mut self, id: &str, port: &str, input: Option<Json>) -> Result<(), EditError> {
        let inputs = self.node_mut(id)?.entry("in").or_insert(Map::new().into()).as_object_mut();
        let inputs = inputs.ok_or_else(|| EditError::Malformed(id.to_owned()))?;
        match input {
            Some(input) => inputs.insert(port.to_owned(), input),
            None => inputs.shift_remove(port),
        };
        Ok(())
    }

    /// Changes a node's type, and keeps what its ports hold.
    pub fn set_kind(&mut self, id: &str, kind: &str) -> Result<(), EditError> {
        self.node_mut(id)?.insert("type".to_owned(), kind.into());
        Ok(())
    }

    /// Records where the editor shows a node, in whole points.
    pub fn set_position(&mut self, id: &str, position: [f64; 2]) {
        self.set_entry("layout", id, Some(json!(position.map(|coordinate| coordinate.round() as i64))));
    }

    /// Points an output at a node, keeping any canvas settings of its own, or with `None` removes it.
    pub fn set_output(&mut self, name: &str, wire: Option<Wire<'_>>) {
        let output = self.section("outputs").and_then(|outputs| outputs.get(name));
        let mut output = output.map(|output| Json::clone(output)).unwrap_or_default();
        let output = wire.map(|wire| {
            *target_of(&mut output) = wire.to_string().into();
            output
        });
        self.set_entry("outputs", name, output);
    }

    /// Stores an export preset, or with `None` removes it.
    pub fn set_export(&mut self, name: &str, preset: Option<Json>) {
        self.set_entry("exports", name, preset);
    }

    /// Sets one of the canvas's settings, or with `None` returns it to its default.
    pub fn set_canvas_setting(&mut self, key: &str, value: Option<Json>) {
        self.set_entry("canvas", key, value);
    }

    pub(crate) fn check_id(id: &str) -> Result<(), EditError> {
        if id.is_empty() || id.contains(['.', '/']) { Err(EditError::BadId) } else { Ok(()) }
    }

    fn node_mut(&mut self, id: &str) -> Result<&mut Map<String, Json>, EditError> {
        let node = self
            .section_mut("nodes")
            .and_then(|nodes| nodes.get_mut(id))
            .ok_or_else(|| EditError::NoSuchNode(id.to_owned()))?;
        Arc::make_mut(node).as_object_mut().ok_or_else(|| EditError::Malformed(id.to_owned()))
    }

    /// Removes a section, such as `layout`, whole.
    pub fn remove_section(&mut self, section: &str) {
        self.root_mut().shift_remove(section);
    }

    /// Sets one entry of a section as it is given, or with `None` removes it. Nothing else follows.
    pub fn set_entry(&mut self, section: &str, key: &str, value: Option<Json>) {
        if value.is_some() {
            self.make_section(section);
        }
        let Some(section) = self.section_mut(section) else { return };
        // The other keys keep their order, so that the diff is one line.
        match value {
            Some(value) => section.insert(key, value.into()),
            None => section.remove(key),
        }
    }

    /// Whatever else the file has under that key moves to another, such as `old_comments`.
    fn make_section(&mut self, key: &str) {
        let root = self.root_mut();
        if matches!(root.get(key), Some(Part::Section(_))) {
            return;
        }
        if let Some(other) = root.insert(key.to_owned(), Part::Section(Arc::default())) {
            let mut spare = format!("old_{key}");
            while root.contains_key(&spare) {
                spare.insert_str(0, "old_");
            }
            root.insert(spare, other);
        }
    }

    fn section_mut(&mut self, key: &str) -> Option<&mut Section> {
        if let Part::Section(section) = self.root_mut().get_mut(key)? {
            Some(Arc::make_mut(section))
        } else {
            None
        }
    }

    fn entries_mut(&mut self, section: &str) -> impl Iterator<Item = &mut Json> + use<'_> {
        self.section_mut(section).into_iter().flat_map(Section::values_mut).map(Arc::make_mut)
    }

    fn all_inputs(&mut self) -> impl Iterator<Item = &mut Map<String, Json>> {
        self.entries_mut("nodes").filter_map(|node| node.get_mut("in")?.as_object_mut())
    }
}
