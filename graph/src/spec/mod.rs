//! The one declaration of a node, from which menus, inspectors, checks and the manual all follow.

mod art;
mod bind;
mod build;
mod bundled;
mod bypass;
mod console;
mod controls;
#[cfg(feature = "text")]
mod font;
mod grip;
mod meaning;
mod palette;
mod per_copy;
mod port;
mod ready_made;
mod registry;
mod resources;

use std::sync::Arc;

pub(crate) use self::{
    bind::{Source, bind},
    build::Findings,
    bundled::BUNDLED_SCRIPTS,
    controls::ControlTable,
    per_copy::{Item, PerCopyNode},
    resources::{LoadedScript, Resources},
};
pub use self::{
    build::Build,
    console::Console,
    grip::{Grip, NodeNow},
    meaning::Meaning,
    port::{Port, Widget},
    ready_made::ReadyMade,
    registry::Registry,
};
use crate::{Diagnostic, Type, Value, assets::Stamp, limits, suggest};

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
    /// What people may search for it by, beside its id. The most telling comes first.
    pub keywords: Vec<String>,
    /// Its inputs.
    pub ports: Vec<Port>,
    /// Its outputs; a wire that names none takes the first.
    pub outputs: Vec<OutputSpec>,
    /// Whether an editor draws a box round its picture, to move, turn and scale it by.
    pub has_box: bool,
    grips: Vec<grip::GripFn>,
    pub(crate) role: Role,
    /// The node to use in its place where an input is live.
    live_twin: Option<&'static str>,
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
    /// It stands in for a node whose ports cannot be known without a feature.
    #[cfg(not(feature = "scripts"))]
    Missing(crate::MissingFeature),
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
    /// Nodes that answer a game: controls, state machines, and nodes with memory.
    Live,
    /// Nodes that pose a skeleton, and hang art on it.
    Rigs,
    /// Nodes that work out each pixel: noise, ramps, colour filters and warps.
    Pixels,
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
    /// A node with one output, which has a name and the types that it can be.
    ///
    /// `build` runs when an input changes, not for each frame. If it makes its clip from its inputs with [`Anim`]'s
    /// combinators, then lengths, markers and an editor's keys all follow by themselves.
    ///
    /// ```
    /// use flipwire_graph::{Anim, Category, Meaning, NodeSpec, Port, Type};
    ///
    /// let ports = [
    ///     Port::animated("clip", &[Type::Number], "The motion.").means(Meaning::Retimed),
    ///     Port::seconds("rest", "How long it rests before each round.").default(1).means(Meaning::Wait),
    /// ];
    /// let doc = "Repeats a number's motion, with a rest between rounds.";
    /// let spec = NodeSpec::new("idle", Category::Time, doc, ports, ("value", &[Type::Number]), |node| {
    ///     Ok(node.get::<Anim<f64>>("clip")?.delay(node.get("rest")?)?.looped())
    /// });
    /// assert_eq!(spec.ports.len(), 2);
    /// ```
    ///
    /// [`Anim`]: crate::Anim
    pub fn new<V: Into<Value>>(
        id: &str,
        category: Category,
        doc: &str,
        ports: impl Into<Vec<Port>>,
        output: (&str, &[Type]),
        build: impl Fn(&mut Build) -> Result<V, Diagnostic> + Send + Sync + 'static,
    ) -> Self {
        Self::with_outputs(id, category, doc, ports, &[output], move |node| Ok(vec![build(node)?.into()]))
    }

    /// As [`new`](Self::new), where `build` gives a value for each of the outputs, in order.
    pub fn with_outputs(
        id: &str,
        category: Category,
        doc: &str,
        ports: impl Into<Vec<Port>>,
        outputs: &[(&str, &[Type])],
        build: impl Fn(&mut Build) -> Result<Vec<Value>, Diagnostic> + Send + Sync + 'static,
    ) -> Self {
        let outputs =
            outputs.iter().map(|&(name, types)| OutputSpec { name: name.into(), types: types.into() });
        Self {
            id: id.into(),
            category,
            doc: doc.into(),
            keywords: Vec::new(),
            ports: ports.into(),
            outputs: outputs.collect(),
            has_box: true,
            grips: Vec::new(),
            role: Role::Ordinary,
            live_twin: None,
            script: None,
            stamps: Vec::new(),
            build: Box::new(build),
        }
    }

    /// With the words that people may search for it by, the most telling first: what they would want it for, and
    /// what other programs call it. Any past the [limit](limits::KEYWORDS) are left out.
    #[must_use]
    pub fn with_keywords(self, keywords: &[&str]) -> Self {
        let words = keywords.iter().map(|word| word.trim()).filter(|word| !word.is_empty());
        Self { keywords: words.take(limits::KEYWORDS.max() as usize).map(str::to_owned).collect(), ..self }
    }

    pub(crate) fn without_box(self) -> Self {
        Self { has_box: false, ..self }
    }

    pub(crate) fn with_live_twin(self, id: &'static str) -> Self {
        Self { live_twin: Some(id), ..self }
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
        #[cfg(not(feature = "scripts"))]
        if let Role::Missing(feature) = self.role {
            return Err(feature.into());
        }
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
            Self::Pixels => "Pixel effects",
            Self::Motion => "Motion",
            Self::Rigs => "Characters",
            Self::Time => "Time",
            Self::Values => "Values",
            Self::Live => "Live",
            Self::Scripts => "Scripts",
            Self::Groups => "Groups",
        }
    }
}
