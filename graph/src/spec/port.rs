//! The declaration of one input.

use serde_json::Value as Json;

use crate::Type;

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
