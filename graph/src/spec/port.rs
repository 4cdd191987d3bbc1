//! The declaration of one input.

use serde_json::Value as Json;

use crate::{Meaning, Type};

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
    /// Which values of its types it takes.
    pub widget: Widget,
    /// What its value does in the node.
    pub meaning: Meaning,
    /// What an editor calls its handle, if not by the port's name.
    pub handle_label: Option<String>,
    /// The literal for an editor to fill in when a port with no default is switched on.
    pub suggestion: Option<Json>,
    /// The port whose number it helps to write as text. An editor lists it there while that is a number.
    pub formats: Option<String>,
}

/// Which values of its types a port takes, which decides how they are checked and typed in.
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
    /// A clip that is stretched over a life, whatever its own length. An editor shows it as a curve or a ramp.
    OverLife,
    /// The colours of a ramp. The node's port `stops` places them, and its toggle `hard`, if it has one, makes bands
    /// of them. Where the node takes its colours from elsewhere, it [offers](crate::Compiled::offers) those.
    Ramp,
    /// The colours of a palette, which are offered likewise.
    Palette,
    /// A file whose colours take the place of this list's.
    ColorsOf(&'static str),
}

impl Port {
    /// A port that is fixed for the whole clip, and takes only stills.
    pub fn setting(name: &str, types: &[Type], doc: &str) -> Self {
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
            meaning: Meaning::by_name(name),
            handle_label: None,
            suggestion: None,
            formats: None,
        }
    }

    /// A port that takes whole clips.
    pub fn animated(name: &str, types: &[Type], doc: &str) -> Self {
        Self { is_animated: true, ..Self::setting(name, types, doc) }
    }

    /// A setting that takes an exact time.
    pub fn seconds(name: &str, doc: &str) -> Self {
        Self::setting(name, &[Type::Time], doc).unit("s")
    }

    /// A setting that takes a whole number, from 0.
    pub fn integer(name: &str, doc: &str) -> Self {
        Self { widget: Widget::Integer, ..Self::setting(name, &[Type::Number], doc) }.at_least(0.0)
    }

    pub(crate) fn over_life(name: &str, types: &[Type], doc: &str) -> Self {
        Self { widget: Widget::OverLife, ..Self::animated(name, types, doc) }
    }

    pub(crate) fn seed() -> Self {
        Self { widget: Widget::Seed, ..Self::integer("seed", "Another seed gives another result.") }
            .default(0)
    }

    pub(crate) fn curve(default: &str) -> Self {
        let curve = Self::setting("curve", &[Type::Text], "How it speeds up and slows down.");
        Self { widget: Widget::Curve, ..curve }.default(default)
    }

    /// A setting that takes one of these words. The first is the default.
    pub fn choice(name: &str, choices: &[&str], doc: &str) -> Self {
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

    /// With the literal that it holds when a file gives none, as a file would write it.
    #[must_use]
    pub fn default(self, literal: impl Into<Json>) -> Self {
        Self { default: Some(literal.into()), ..self }
    }

    pub(crate) fn without_default(self) -> Self {
        Self { default: None, ..self }
    }

    /// With its least and greatest number.
    #[must_use]
    pub fn range(self, min: f64, max: f64) -> Self {
        Self { range: Some([min, max]), ..self }
    }

    /// With its least number.
    #[must_use]
    pub fn at_least(self, min: f64) -> Self {
        self.range(min, f64::INFINITY)
    }

    /// With the unit that an editor shows, such as `px`.
    #[must_use]
    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.into(), ..self }
    }

    /// Taking any number of values, in order.
    #[must_use]
    pub fn list(self) -> Self {
        Self { is_list: true, ..self }
    }

    /// With what its value does in the node, which gives it its handle or its drag in an editor.
    #[must_use]
    pub fn means(self, meaning: Meaning) -> Self {
        Self { meaning, ..self }
    }

    /// As [`means`](Self::means), with a name for the handle.
    pub(crate) fn handle(self, meaning: Meaning, label: &str) -> Self {
        Self { handle_label: Some(label.to_owned()), ..self.means(meaning) }
    }

    pub(crate) fn suggesting(self, literal: impl Into<Json>) -> Self {
        Self { suggestion: Some(literal.into()), ..self }
    }
}
