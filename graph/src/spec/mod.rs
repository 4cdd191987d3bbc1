//! The one declaration of a node, from which menus, inspectors, checks and the manual all follow.

mod art;
mod bind;
mod build;
mod bypass;
mod console;
#[cfg(feature = "text")]
mod font;
mod port;
mod recipe;
mod resources;

use std::sync::Arc;

pub(crate) use self::{
    bind::{Source, bind},
    build::{Build, Findings},
    recipe::{Item, Recipe},
    resources::{LoadedScript, Resources},
};
pub use self::{
    console::Console,
    port::{Port, Widget},
};
use crate::{Diagnostic, Type, Value, assets::Stamp, suggest};

/// Gives one value for each of the node's outputs.
type BuildFn = dyn Fn(&mut Build) -> Result<Vec<Value>, Diagnostic> + Send + Sync;

/// A type of node.
#[non_exhaustive]
pub struct NodeSpec {
    /// What project files call it.
    pub id: String,
    /// Where menus list it.
    pub category: Category,
    /// What it does. The first sentence stands alone as a summary.
    pub doc: String,
    /// Its inputs.
    pub ports: Vec<Port>,
    /// Its outputs; a wire that names none takes the first.
    pub outputs: Vec<OutputSpec>,
    pub(crate) role: Role,
    pub(crate) script: Option<Arc<str>>,
    /// The files that a script was read from.
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) build: Box<BuildFn>,
}

/// What the checks must know of a type of node, and cannot tell from its values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Ordinary,
    /// Its picture is one thing to the loop check, whichever frame shows.
    Sprite,
    /// It draws nothing, but may be an output, as it can be exported as data.
    Data,
}

/// A group of node types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Category {
    /// Nodes that make or change pictures.
    Pictures,
    /// Nodes that copy a picture, or change it as a whole.
    Effects,
    /// Nodes that move things along curves, or as paper, rope or a pen moves.
    Motion,
    /// Nodes that arrange clips of any type in time.
    Time,
    /// Nodes that make or combine numbers, vec2s and colours.
    Values,
    /// Nodes that are written in rhai.
    Scripts,
    /// A project's own groups.
    Groups,
}

/// One output of a node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OutputSpec {
    /// What wires call it.
    pub name: String,
    /// The types that it can have; the node's inputs decide among them.
    pub types: Vec<Type>,
}

impl NodeSpec {
    /// A node with one output.
    pub(crate) fn new<V: Into<Value>>(
        id: &str,
        category: Category,
        doc: &str,
        ports: impl Into<Vec<Port>>,
        output: (&str, &[Type]),
        build: impl Fn(&mut Build) -> Result<V, Diagnostic> + Send + Sync + 'static,
    ) -> Self {
        Self::with_outputs(id, category, doc, ports, &[output], move |node| Ok(vec![build(node)?.into()]))
    }

    pub(crate) fn with_outputs(
        id: &str,
        category: Category,
        doc: &str,
        ports: impl Into<Vec<Port>>,
        outputs: &[(&str, &[Type])],
        build: impl Fn(&mut Build) -> Result<Vec<Value>, Diagnostic> + Send + Sync + 'static,
    ) -> Self {
        let outputs =
            outputs.iter().map(|&(name, types)| OutputSpec { name: name.into(), types: types.into() });
        let (ports, outputs) = (ports.into(), outputs.collect());
        Self {
            id: id.into(),
            category,
            doc: doc.into(),
            ports,
            outputs,
            role: Role::Ordinary,
            script: None,
            stamps: Vec::new(),
            build: Box::new(build),
        }
    }

    pub(crate) fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// The port with this name.
    pub fn port(&self, name: &str) -> Option<&Port> {
        self.ports.iter().find(|port| port.name == name)
    }

    /// The text of the script that declares it, if one does.
    pub fn script(&self) -> Option<&str> {
        self.script.as_deref()
    }

    pub(crate) fn check_port(&self, name: &str) -> Result<(), Diagnostic> {
        let advice = || suggest(name, self.ports.iter().map(|port| port.name.as_str()));
        self.port(name)
            .map(drop)
            .ok_or_else(|| Diagnostic::error(format!("`{}` has no such port{}", self.id, advice())).on(name))
    }

    /// The first sentence of the doc.
    pub fn summary(&self) -> &str {
        self.doc.find(". ").map_or(&self.doc, |end| &self.doc[..=end])
    }
}

impl Category {
    /// Its heading.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pictures => "Pictures",
            Self::Effects => "Effects",
            Self::Motion => "Motion",
            Self::Time => "Time",
            Self::Values => "Values",
            Self::Scripts => "Scripts",
            Self::Groups => "Groups",
        }
    }
}
