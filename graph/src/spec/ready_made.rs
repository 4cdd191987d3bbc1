//! The groups that come with Flipwire.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::bundled::READY_MADE_GROUPS;
use crate::Document;

/// A group for a common move or effect, such as `hop` or `fire`.
///
/// A project uses [a copy of its own](Self::copy_into), so a later release never changes what it draws. The defaults
/// of its ports suit a picture [`SIDE`](Self::SIDE) pixels square, whose middle is at (0, 0).
///
/// ```
/// use flipwire_graph::{Compiler, Document, Folder, ReadyMade};
///
/// let mut project = Document::default();
/// let kind = ReadyMade::named("fire").ok_or("no such group")?.copy_into(&mut project);
/// let id = project.add_node(&kind);
/// let compiled = Compiler::new(Folder::new(".")).compile(&project);
/// assert_eq!(compiled.value(&id)?.length().to_string(), "1 s loop");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ReadyMade {
    name: &'static str,
    body: &'static Json,
}

impl ReadyMade {
    /// The width and height, in pixels, of the picture that the defaults suit.
    pub const SIDE: f64 = 100.0;

    /// The moves, and then the effects. A test fails if one does not load.
    pub fn all() -> impl Iterator<Item = Self> {
        static BODIES: LazyLock<Vec<(&str, Json)>> = LazyLock::new(|| {
            let read = |(name, text): (&'static str, &str)| {
                let file: Json = text.parse().ok()?;
                Some((name, file["groups"].get(name)?.clone()))
            };
            READY_MADE_GROUPS.into_iter().filter_map(read).collect()
        });
        BODIES.iter().map(|(name, body)| Self { name, body })
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|group| group.name == name)
    }

    /// What menus call it.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// Makes sure that a project holds the group, and returns the type of node that uses it. A different group of
    /// the same name stays as it is, and this one is then numbered.
    pub fn copy_into(self, project: &mut Document) -> String {
        let name = self.copy_in(project).map(str::to_owned).unwrap_or_else(|| {
            let name = project.free_key("groups", self.name);
            project.set_entry("groups", &name, Some(self.body.clone()));
            name
        });
        format!("{}{name}", Document::GROUP_PREFIX)
    }

    /// The name of a project's copy of it, if there is one that has not been edited.
    pub fn copy_in(self, project: &Document) -> Option<&str> {
        project.entries("groups").find(|(_, body)| *body == self.body).map(|(name, _)| name.as_str())
    }

    /// Its nodes, each after those that it reads from, and its output.
    pub(crate) fn graph(self) -> Document {
        Document::of_body(self.body)
    }
}
