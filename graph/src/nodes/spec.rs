//! The one declaration of a node, from which menus, inspectors, checks and the manual all follow.

use std::sync::Arc;

use serde_json::Value as Json;

use crate::{Diagnostic, Type, Value, assets::Stamp, compile::Build, suggest};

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
    pub(crate) script: Option<Arc<str>>,
    /// The files that a script was read from.
    pub(crate) stamps: Vec<Stamp>,
    pub(crate) build: Box<BuildFn>,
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

/// One input of a node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Port {
    /// What project files call it.
    pub name: String,
    /// What it means.
    pub doc: String,
    /// The types that it takes. A literal is read as the first that fits.
    pub types: Vec<Type>,
    /// Whether it takes whole clips. Otherwise it is a setting, and takes only stills.
    pub is_animated: bool,
    /// Whether it takes any number of values, in order.
    pub is_list: bool,
    /// The literal that it holds when the file gives none.
    pub default: Option<Json>,
    /// The least and greatest valid number. An animated port clamps to it; a setting refuses.
    pub range: Option<[f64; 2]>,
    /// The unit of its numbers, or empty.
    pub unit: String,
    /// What its values mean, beyond their type.
    pub widget: Widget,
}

/// What a port's values mean, which decides how they are checked and edited.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Widget {
    /// Any value of the port's types.
    Plain,
    /// A whole number.
    Integer,
    /// A whole number that matters only in being different.
    Seed,
    /// The text of a [`Curve`](crate::Curve).
    Curve,
    /// One of these words.
    Choice(Vec<String>),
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
            script: None,
            stamps: Vec::new(),
            build: Box::new(build),
        }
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

impl Port {
    pub(crate) fn setting(name: &str, types: &[Type], doc: &str) -> Self {
        Self {
            name: name.into(),
            doc: doc.into(),
            types: types.into(),
            is_animated: false,
            is_list: false,
            default: None,
            range: None,
            unit: String::new(),
            widget: Widget::Plain,
        }
    }

    pub(crate) fn animated(name: &str, types: &[Type], doc: &str) -> Self {
        Self { is_animated: true, ..Self::setting(name, types, doc) }
    }

    pub(crate) fn seconds(name: &str, doc: &str) -> Self {
        Self::setting(name, &[Type::Time], doc).unit("s")
    }

    pub(crate) fn integer(name: &str, doc: &str) -> Self {
        Self { widget: Widget::Integer, ..Self::setting(name, &[Type::Number], doc) }.at_least(0.0)
    }

    pub(crate) fn seed() -> Self {
        Self { widget: Widget::Seed, ..Self::integer("seed", "Another seed gives another result.") }
            .default(0)
    }

    pub(crate) fn curve(default: &str) -> Self {
        let curve = Self::setting("curve", &[Type::Text], "How it speeds up and slows down.");
        Self { widget: Widget::Curve, ..curve }.default(default)
    }

    /// The first choice is the default.
    pub(crate) fn choice(name: &str, choices: &[&str], doc: &str) -> Self {
        let widget = Widget::Choice(choices.iter().map(|&choice| choice.into()).collect());
        Self {
            widget,
            default: choices.first().map(|&first| first.into()),
            ..Self::setting(name, &[Type::Text], doc)
        }
    }

    /// As [`choice`](Self::choice), from the table that says what each word means.
    pub(crate) fn choice_of<T>(name: &str, choices: &[(&str, T)], doc: &str) -> Self {
        Self::choice(name, &choices.iter().map(|(word, _)| *word).collect::<Vec<_>>(), doc)
    }

    pub(crate) fn default(self, literal: impl Into<Json>) -> Self {
        Self { default: Some(literal.into()), ..self }
    }

    pub(crate) fn without_default(self) -> Self {
        Self { default: None, ..self }
    }

    pub(crate) fn range(self, min: f64, max: f64) -> Self {
        Self { range: Some([min, max]), ..self }
    }

    pub(crate) fn at_least(self, min: f64) -> Self {
        self.range(min, f64::INFINITY)
    }

    pub(crate) fn unit(self, unit: &str) -> Self {
        Self { unit: unit.into(), ..self }
    }

    pub(crate) fn list(self) -> Self {
        Self { is_list: true, ..self }
    }
}
