//! Makes controls for a machine's conditions, and removes those that were only a guess.

use flipwire_graph::{Comparison, Compiled, Control, ControlKind, Document, Node, Term};
use serde_json::{Value as Json, json};

use super::Machine;
use crate::editor::project::edits::{EditResult, Refusal, controls::name_of, free_name, nodes};

/// The controls that a condition can be given on the spot.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NewControl {
    Hover,
    Press,
    Toggle,
    Trigger,
    Number,
    /// A number that starts at 1.
    Speed,
}

impl NewControl {
    /// Adds it with a name like `name`, and gives a test of it that does not hold at first.
    pub(crate) fn add(
        self,
        document: &mut Document,
        compiled: Option<&Compiled>,
        name: &str,
    ) -> EditResult<Term> {
        if !Term::can_name(name) {
            return Err(Refusal::BadControlName(name.to_owned()));
        }
        let name = free_name(name, |name| {
            find(compiled, name).is_some() || document.nodes().any(|node| name_of(node) == Some(name))
        });
        let ports = match self {
            Self::Hover => json!({ "name": name, "type": "toggle", "preview": "hover" }),
            Self::Press => json!({ "name": name, "type": "toggle", "preview": "press" }),
            Self::Toggle => json!({ "name": name, "type": "toggle" }),
            Self::Trigger => json!({ "name": name, "type": "trigger" }),
            Self::Number => json!({ "name": name }),
            Self::Speed => json!({ "name": name, "value": 1, "min": 0 }),
        };
        nodes::add(document, &name, "control", ports);
        let comparison = if self == Self::Number { Comparison::Above } else { Comparison::Holds };
        Ok(Term { control: name, comparison, number: 0.0 })
    }
}

pub(crate) fn find<'a>(compiled: Option<&'a Compiled>, name: &str) -> Option<&'a Control> {
    compiled?.controls().find(|control| *control.name == *name)
}

/// Whether a condition can name it.
pub(crate) fn is_testable(control: &Control) -> bool {
    matches!(control.kind, ControlKind::Number | ControlKind::Toggle | ControlKind::Trigger)
        && Term::can_name(&control.name)
}

/// A test of a control that does not hold at first.
pub(crate) fn first_test(control: &Control) -> Term {
    use flipwire_graph::ControlValue::{Number, Toggle};
    let (comparison, number) = match (control.kind, control.start) {
        (ControlKind::Number, Number(start)) if start >= control.range[1] => (Comparison::Below, start),
        (ControlKind::Number, Number(start)) => (Comparison::Above, start),
        (_, Toggle(true)) => (Comparison::DoesNotHold, 0.0),
        _ => (Comparison::Holds, 0.0),
    };
    Term { control: control.name.to_string(), comparison, number }
}

/// Removes those of the `guessed` controls that nothing uses.
pub(super) fn remove_unused(document: &mut Document, guessed: &mut Vec<String>) {
    let before = document.clone();
    guessed.retain(|name| {
        let Some(node) = before.nodes().find(|node| name_of(*node) == Some(name)) else { return false };
        let stays = is_used(&before, node, name);
        if !stays {
            document.remove_node(node.id());
        }
        stays
    });
}

fn is_used(document: &Document, control: Node<'_>, name: &str) -> bool {
    let is_named = |machine: Machine| {
        machine.speeds.values().any(|speed| speed == name)
            || machine.transitions.iter().any(|transition| {
                transition
                    .condition()
                    .ok()
                    .is_none_or(|when| when.terms.iter().any(|term| term.control == name))
            })
    };
    let quoted = Json::from(name).to_string();
    Machine::all(document).any(is_named)
        || document.nodes().flat_map(Node::wires).any(|(_, wire)| wire.node == control.id())
        || document
            .entries("takes")
            .chain(document.entries("groups"))
            .any(|(_, json)| json.to_string().contains(&quoted))
}
