//! A port that a row edits, and what can be done to it.

use flipwire_graph::{Compiled, Document, Meaning, Node, Port, Type, Widget, Wire};
use serde_json::{Value as Json, json};

use super::{Page, keys::Keyed, port};
use crate::editor::project::{
    edits::{
        self, EditResult, Refusal,
        keys::{self, Now},
        values, wiring,
    },
    meanings::Meanings,
};

const KEYABLE: [Type; 3] = [Type::Number, Type::Vec2, Type::Color];

/// What a field or a menu asks of each port that its row edits.
#[derive(Clone)]
pub(super) enum Action {
    /// In a pair, `null` leaves that component as it is.
    Set(Json),
    Reset,
    SetKey,
    RemoveKey,
    RemoveAllKeys,
    Unwire,
    MakeOwn,
}

pub(super) struct Target<'a> {
    pub(super) node: Node<'a>,
    pub(super) port: &'a Port,
    /// The node that makes its value, if that is wired in.
    pub(super) driver: Option<Node<'a>>,
    pub(super) has_keys: bool,
    /// `None` for keys that follow a life, and not the playhead.
    pub(super) keyed: Option<Keyed>,
}

impl<'a> Target<'a> {
    pub(super) fn new(document: &'a Document, node: Node<'a>, port: &'a Port, page: &Page<'_>) -> Self {
        let registry = wiring::registry(page.player.compiled.as_deref());
        let driver = keys::driver(document, registry, node, &port.name);
        let has_keys = driver.is_some_and(|driver| registry.holds_keys(driver));
        let follows_playhead = has_keys && port.widget != Widget::OverLife;
        let keyed = follows_playhead.then(|| Keyed::of(node, port, page.session, page.player)).flatten();
        Self { node, port, driver, has_keys, keyed }
    }

    pub(super) fn input(&self) -> Option<&'a Json> {
        self.node.input(&self.port.name)
    }

    pub(super) fn wire(&self) -> Option<Wire<'a>> {
        Wire::from_json(self.input()?)
    }

    /// What its field shows: its keys' value now, or else its wire, its literal or its default.
    pub(super) fn shown(&self) -> Option<&Json> {
        self.keyed.as_ref().map(|keyed| &keyed.value).or(self.input()).or(self.port.default.as_ref())
    }

    /// Whether it has a field, and not only a link to the node that is wired in.
    pub(super) fn is_editable(&self) -> bool {
        self.keyed.is_some() || self.wire().is_none()
    }

    /// Whether a key can be set at the playhead.
    pub(super) fn is_keyable(&self) -> bool {
        self.is_editable() && self.value_to_key().is_some_and(|value| self.can_key(&value))
    }

    pub(super) fn is_on_a_key(&self, now: &Now) -> bool {
        self.keyed.is_some() && self.driver.is_some_and(|keys| now.key_of(keys).is_some())
    }

    fn value_to_key(&self) -> Option<Json> {
        self.shown().cloned().or((self.port.types == [Type::Number]).then(|| 0.into()))
    }

    fn can_key(&self, literal: &Json) -> bool {
        let port = self.port;
        port.is_animated
            && !port.is_list
            && port.widget != Widget::OverLife
            && KEYABLE.contains(&port::type_of(literal, &port.types))
    }

    /// Its value at the playhead as a literal, even if that comes by wire.
    pub(super) fn value_now(&self, compiled: Option<&Compiled>, now: &Now) -> Option<Json> {
        let Some(wire) = self.wire().filter(|_| self.keyed.is_none()) else { return self.shown().cloned() };
        let sampled = keys::value_at(compiled?, &wire.to_string(), now.at(wire.node));
        let written = || {
            let driver = self.driver?;
            driver.input(wiring::registry(compiled).port_that_means(driver, Meaning::Value)?).cloned()
        };
        port::fitted(&written().filter(|value| Wire::from_json(value).is_none()).or(sampled)?, self.port)
    }

    /// Does nothing where the action does not apply, so that one can go to a mixed selection.
    pub(super) fn apply(
        &self,
        document: &mut Document,
        action: &Action,
        compiled: Option<&Compiled>,
        now: &Now,
    ) -> EditResult {
        let registry = wiring::registry(compiled);
        let id = self.node.id();
        let port = &self.port.name;
        match action {
            Action::Set(value) if self.is_editable() => match self.completed(value) {
                value if self.can_key(&value) || (self.keyed.is_some() && !value.is_string()) => {
                    keys::assign(document, registry, id, port, value, now)
                }
                value => values::replace(document, registry, id, port, Some(value)),
            },
            Action::Reset => values::replace(document, registry, id, port, None),
            Action::SetKey if self.is_keyable() => {
                let value = self.value_to_key().unwrap_or_default();
                match self.has_keys {
                    true => keys::assign(document, registry, id, port, value, now),
                    false => keys::animate(document, id, port, value, now),
                }
            }
            Action::RemoveKey if self.keyed.is_some() => {
                // Another port of the selection may share these keys, and have removed it already.
                let keys = self.driver.and_then(|keys| document.node(keys.id()));
                let Some((keys, index)) =
                    keys.and_then(|keys| Some((keys.id().to_owned(), now.key_of(keys)?)))
                else {
                    return Ok(());
                };
                keys::remove(document, &keys, index)
            }
            Action::RemoveAllKeys if self.has_keys => {
                let value = self.value_now(compiled, now).ok_or(Refusal::KeyGone)?;
                values::replace(document, registry, id, port, Some(value))
            }
            Action::Unwire if self.wire().is_some() => {
                Ok(document.set_input(id, port, self.value_now(compiled, now))?)
            }
            Action::MakeOwn if self.driver.is_some_and(|driver| !driver.is_input()) => {
                values::make_own(document, registry, id, port)
            }
            _ => Ok(()),
        }
    }

    /// A pair with its own component in place of each `null`.
    fn completed(&self, value: &Json) -> Json {
        let Some([x, y]) = value.as_array().map(Vec::as_slice) else { return value.clone() };
        let own = self.shown().and_then(edits::vec2_of).unwrap_or_default();
        let either = |new: &Json, own: f64| if new.is_null() { edits::tidy(own) } else { new.clone() };
        json!([either(x, own.x), either(y, own.y)])
    }
}

/// Whether the targets differ in x, and in y. Values that are no pairs differ in both or neither.
pub(super) fn differences(targets: &[Target<'_>]) -> [bool; 2] {
    let differs = |[a, b]: &[Target<'_>; 2], axis: usize| {
        let numbers = [a, b].map(|target| edits::vec2_of(target.shown()?).map(|pair| [pair.x, pair.y][axis]));
        if let [Some(a), Some(b)] = numbers { a != b } else { a.shown() != b.shown() }
    };
    [0, 1].map(|axis| targets.array_windows().any(|pair| differs(pair, axis)))
}
