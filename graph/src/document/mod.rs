//! The project file: the only truth about a project.

mod canvas;
mod comments;
mod edit;
mod group;
mod read;
mod staged;
mod tree;
mod wire;
mod write;

use std::{collections::HashSet, fmt, io, path::Path, str::FromStr, sync::Arc};

use serde_json::{Map, Value as Json};

use self::tree::{Part, Root, Section, field};
pub use self::{canvas::Canvas, edit::EditError, staged::StagedFile, wire::Wire};
use crate::{
    MissingFeature, assets,
    limits::{self, LimitError},
    shared_map::SharedMap,
};

/// A node whose type ends in this is one of the project's scripts.
pub(crate) const SCRIPT_EXTENSION: &str = ".rhai";

/// Whether a path ends as a script's does, in any case.
pub(crate) fn names_script(path: &str) -> bool {
    path.rfind('.').is_some_and(|dot| path[dot..].eq_ignore_ascii_case(SCRIPT_EXTENSION))
}

/// The newest file format that this version reads, and the one it writes.
const FORMAT: u64 = 1;

/// A project, exactly as its file has it.
///
/// It is kept as JSON, so that unknown keys and nodes survive and saving needs no successful compile.
/// [`Display`](fmt::Display) writes the file's standard form. Clones are cheap, and share all that is not edited.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    root: Arc<Root>,
}

/// Why a file cannot be opened as a [`Document`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DocumentError {
    /// It could not be read.
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    /// It is not Unicode text.
    #[error("is not UTF-8 or UTF-16 text; save it as UTF-8")]
    Encoding,
    /// It is not JSON.
    #[error("is not valid JSON: {0}")]
    Syntax(String),
    /// It is JSON, but not a project.
    #[error("is not a Flipwire project: {0}")]
    Shape(&'static str),
    /// A later version of Flipwire wrote it.
    #[error("has format {0}, but this Flipwire reads only up to format {FORMAT}; update Flipwire to open it")]
    Newer(u64),
    /// It is too large.
    #[error("is {0}")]
    Limit(#[from] LimitError),
    /// It is UTF-16 text, which this build cannot decode.
    #[error(transparent)]
    Feature(#[from] MissingFeature),
}

/// One node of a [`Document`].
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    id: &'a str,
    json: &'a Json,
}

impl Default for Document {
    /// A project with no nodes.
    fn default() -> Self {
        let sections = ["canvas", "nodes", "outputs"].map(|key| (key.to_owned(), Map::new().into()));
        Self::of([("format".to_owned(), FORMAT.into())].into_iter().chain(sections).collect())
    }
}

impl Document {
    /// Reads a project file.
    pub fn open(path: &Path) -> Result<Self, DocumentError> {
        Self::from_bytes(&assets::read_file(path, limits::PROJECT_BYTES)?)
    }

    /// Reads a project file's content, in UTF-8 or UTF-16.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DocumentError> {
        limits::PROJECT_BYTES.check(bytes.len())?;
        assets::check_encoding(bytes)?;
        assets::decode_text(bytes).ok_or(DocumentError::Encoding)?.parse()
    }

    /// Writes the standard form. Whatever goes wrong, `path` holds either the old file or the new, whole.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        StagedFile::write(path, |out| write!(out, "{self}"))?.commit_durably()
    }

    /// Words about the project as a whole, such as the comments that stood outside any node.
    pub fn note(&self) -> Option<&str> {
        if let Part::Other(note) = self.root.get("note")? { note.as_str() } else { None }
    }

    /// The nodes, in the file's order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.entries("nodes").map(|(id, json)| Node { id, json })
    }

    /// The node with this id.
    pub fn node(&self, id: &str) -> Option<Node<'_>> {
        self.section("nodes")?.get_key_value(id).map(|(id, json)| Node { id, json })
    }

    /// The clips to export, by name, each with its wire if that is well formed.
    pub fn outputs(&self) -> impl Iterator<Item = (&str, Option<Wire<'_>>)> {
        self.entries("outputs").map(|(name, json)| (name.as_str(), Wire::of_output(json)))
    }

    /// The export presets, by name, as written.
    pub fn exports(&self) -> impl Iterator<Item = (&str, &Json)> {
        self.entries("exports").map(|(name, json)| (name.as_str(), json))
    }

    /// Where the editor shows a node, if the file says.
    pub fn position(&self, id: &str) -> Option<[f64; 2]> {
        let position = self.section("layout")?.get(id)?;
        Some([position.get(0)?.as_f64()?, position.get(1)?.as_f64()?])
    }

    /// One of the canvas's settings, as written.
    pub fn canvas_setting(&self, key: &str) -> Option<&Json> {
        self.section("canvas")?.get(key).map(Arc::as_ref)
    }

    /// Whether `id` is `source` or reads from it, however indirectly.
    pub fn depends_on(&self, id: &str, source: &str) -> bool {
        self.upstream(id).contains(source)
    }

    /// `id` and every node that it reads from.
    pub fn upstream<'a>(&'a self, id: &'a str) -> HashSet<&'a str> {
        let mut seen = HashSet::new();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(self.node(id).into_iter().flat_map(Node::wires).map(|(_, wire)| wire.node));
            }
        }
        seen
    }

    /// Whether one of the two was made from the other by edits that touched only these sections.
    pub fn shares_all_but(&self, other: &Self, sections: &[&str]) -> bool {
        let mut keys =
            self.root.keys().chain(other.root.keys()).filter(|key| !sections.contains(&key.as_str()));
        keys.all(|key| self.root.get(key).zip(other.root.get(key)).is_some_and(|(a, b)| a.is_shared_with(b)))
    }

    /// A node's place among [all](Self::nodes).
    pub(crate) fn index_of(&self, id: &str) -> Option<usize> {
        self.section("nodes")?.index_of(id)
    }

    pub(crate) fn node_at(&self, index: usize) -> Option<Node<'_>> {
        self.section("nodes")?.entry_at(index).map(|(id, json)| Node { id, json })
    }

    /// The places of the nodes that differ. `None` unless both have the same ids, in the same order.
    pub(crate) fn edited_nodes(&self, earlier: &Self) -> Option<Vec<usize>> {
        self.section("nodes")?.differences(earlier.section("nodes")?)
    }

    pub(crate) fn blank_for_each_node<V: Clone + Default>(&self) -> SharedMap<V> {
        self.section("nodes").map(Section::blank).unwrap_or_default()
    }

    pub(crate) fn has_groups_of(&self, other: &Self) -> bool {
        self.root.get("groups") == other.root.get("groups")
    }

    pub(crate) fn with_nodes_of(&self, other: &Self) -> Self {
        let mut own = self.clone();
        own.root_mut()
            .extend(other.root.get_key_value("nodes").map(|(key, part)| (key.clone(), part.clone())));
        own
    }

    pub(crate) fn of_body(group: &Json) -> Self {
        Self::of(group.as_object().cloned().unwrap_or_default())
    }

    fn of(root: Map<String, Json>) -> Self {
        Self { root: tree::split(root).into() }
    }

    fn root_mut(&mut self) -> &mut Root {
        Arc::make_mut(&mut self.root)
    }

    fn section(&self, key: &str) -> Option<&Section> {
        if let Part::Section(section) = self.root.get(key)? { Some(section) } else { None }
    }

    /// What a section, such as `groups`, holds.
    pub fn entries<'a>(&'a self, key: &str) -> impl Iterator<Item = (&'a String, &'a Json)> + use<'a> {
        self.shared_entries(key).map(|(key, json)| (key, json.as_ref()))
    }

    /// An entry that has not been edited is the same `Arc` in each version of the document.
    pub(crate) fn shared_entries<'a>(
        &'a self,
        key: &str,
    ) -> impl Iterator<Item = (&'a String, &'a Arc<Json>)> + use<'a> {
        self.section(key).into_iter().flat_map(Section::iter)
    }
}

impl<'a> Node<'a> {
    /// The name that users see and wires use.
    pub fn id(self) -> &'a str {
        self.id
    }

    /// The node's type, such as `tween`; empty if the file gives none.
    pub fn kind(self) -> &'a str {
        self.field("type").and_then(Json::as_str).unwrap_or_default()
    }

    /// What a port holds: a literal, a [`Wire`], or an array of them.
    pub fn input(self, port: &str) -> Option<&'a Json> {
        field(self.field("in")?, port).filter(|input| !input.is_null())
    }

    /// What a list port holds. A single value counts as a list of one.
    pub fn items(self, port: &str) -> &'a [Json] {
        self.input(port).map_or(&[], as_list)
    }

    /// The path of the node's script, if its type is one of the project's own files.
    pub fn script_file(self) -> Option<&'a str> {
        Some(self.kind()).filter(|kind| names_script(kind))
    }

    /// Every port that the file sets.
    pub fn inputs(self) -> impl Iterator<Item = (&'a str, &'a Json)> {
        let inputs = self.field("in").and_then(Json::as_object).into_iter().flatten();
        inputs.map(|(port, input)| (port.as_str(), input))
    }

    /// Every wire into the node, with its port.
    pub fn wires(self) -> impl Iterator<Item = (&'a str, Wire<'a>)> {
        self.inputs().flat_map(|(port, input)| {
            as_list(input).iter().filter_map(move |item| Some((port, Wire::from_json(item)?)))
        })
    }

    /// The name by which a game can replace its picture.
    pub fn slot(self) -> Option<&'a str> {
        self.field("slot")?.as_str().filter(|name| !name.is_empty())
    }

    /// Whether it is switched off, and hands on [one of its inputs](crate::NodeSpec::through_port).
    pub fn is_bypassed(self) -> bool {
        self.field("bypass") == Some(&Json::Bool(true))
    }

    #[inline]
    pub(crate) fn field(self, key: &str) -> Option<&'a Json> {
        field(self.json, key)
    }

    pub(crate) fn new(id: &'a str, json: &'a Json) -> Self {
        Self { id, json }
    }

    /// The node as the file has it.
    pub fn json(self) -> &'a Json {
        self.json
    }
}

fn as_list(input: &Json) -> &[Json] {
    input.as_array().map_or(std::slice::from_ref(input), Vec::as_slice)
}

impl FromStr for Document {
    type Err = DocumentError;

    fn from_str(text: &str) -> Result<Self, DocumentError> {
        let document = Self::of(read::parse(text)?);
        limits::NODES.check(document.section("nodes").map_or(0, Section::len))?;
        Ok(document)
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write::write_object(f, &tree::join(&self.root), 0)?;
        writeln!(f)
    }
}
