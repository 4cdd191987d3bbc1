//! One transition of a machine. What the editor cannot read of it is kept as it was written.

use flipwire_graph::{Condition, ConditionError};
use serde_json::{Value as Json, json};

use super::shown_name;
use crate::editor::project::edits::tidy;

#[derive(Clone, PartialEq)]
pub(crate) struct Transition(pub(super) Json);

impl Transition {
    pub(super) fn new(from: &str, to: &str) -> Self {
        Self(json!({ "from": from, "to": to }))
    }

    pub(crate) fn from(&self) -> &str {
        self.text("from")
    }

    pub(crate) fn to(&self) -> &str {
        self.text("to")
    }

    /// The condition as it is written.
    pub(crate) fn when(&self) -> &str {
        self.text("when")
    }

    pub(crate) fn condition(&self) -> Result<Condition, ConditionError> {
        self.when().parse()
    }

    pub(crate) fn waits_for_end(&self) -> bool {
        self.0["at_end"] == true
    }

    pub(crate) fn restarts(&self) -> bool {
        self.0["restart"] == true
    }

    pub(crate) fn fade(&self) -> Json {
        Some(&self.0["fade"]).filter(|fade| !fade.is_null()).cloned().unwrap_or(json!(0))
    }

    pub(crate) fn curve(&self) -> &str {
        self.0["curve"].as_str().unwrap_or("linear")
    }

    /// Whether nothing holds it back.
    pub(crate) fn is_immediate(&self) -> bool {
        self.when().trim().is_empty() && !self.waits_for_end()
    }

    /// "idle to run".
    pub(crate) fn title(&self) -> String {
        format!("{} to {}", shown_name(self.from()), self.to())
    }

    /// A few words for each thing that it waits for.
    pub(crate) fn phrases(&self) -> Vec<String> {
        let mut phrases = match self.condition() {
            Ok(condition) => condition.terms.iter().map(ToString::to_string).collect(),
            Err(_) => vec![self.when().to_owned()],
        };
        phrases.extend(self.waits_for_end().then(|| "at the end".to_owned()));
        phrases.extend(self.is_immediate().then(|| "at once".to_owned()));
        phrases
    }

    /// A field that is given its default is left out.
    pub(crate) fn set(&mut self, field: &str, value: impl Into<Json>) {
        let value = value.into();
        if !self.0.is_object() {
            self.0 = json!({});
        }
        let Some(fields) = self.0.as_object_mut() else { return };
        let is_default = match field {
            "when" => value == "",
            "at_end" | "restart" => value == false,
            "fade" => value == tidy(0.0),
            "curve" => value == "linear",
            _ => false,
        };
        if is_default {
            fields.shift_remove(field);
        } else {
            fields.insert(field.to_owned(), value);
        }
    }

    pub(super) fn follow_name(&mut self, old: &str, new: &str) {
        for end in ["from", "to"] {
            if self.text(end) == old {
                self.set(end, new);
            }
        }
    }

    fn text(&self, field: &str) -> &str {
        self.0[field].as_str().unwrap_or_default()
    }
}
