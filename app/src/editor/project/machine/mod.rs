//! A `states` node as the editor reads and changes it, whether or not it compiles.

pub(crate) mod clips;
pub(crate) mod controls;
pub(crate) mod in_step;
pub(crate) mod make;
pub(crate) mod new_transition;
pub(crate) mod poses;
pub(crate) mod problems;
mod transition;

use flipwire_graph::{Compiled, Document, Length, Meaning, Node, Registry, Wire, limits};
use serde_json::{Map, Value as Json};

pub(crate) use self::transition::Transition;
use super::{
    edits::{EditResult, Refusal, free_name, nodes, set_field, set_or_remove, stepped, vec2_of},
    meanings::Meanings,
    session::Session,
};

/// In a transition's `from`, every state.
pub(crate) const ANY: &str = "*";
/// The port that takes the states' clips.
pub(crate) const CLIPS: &str = "clips";
/// The field of the node that holds the middle of each box of its diagram.
const PLACES: &str = "diagram";

#[derive(Clone, PartialEq)]
pub(crate) struct Machine {
    pub(crate) id: String,
    pub(crate) states: Vec<State>,
    start: Option<String>,
    /// The first that holds is taken.
    pub(crate) transitions: Vec<Transition>,
    speeds: Map<String, Json>,
    places: Map<String, Json>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct State {
    pub(crate) name: String,
    /// A wire, or for a machine of values perhaps a literal.
    clip: Json,
}

/// What can be selected in a machine's diagram. Each goes by its place in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    State(usize),
    Any,
    Transition(usize),
}

pub(crate) fn is_machine(node: Node<'_>) -> bool {
    // Neither a script nor a group can give a port this meaning.
    Registry::built_in().has_port_that_means(node, Meaning::Transitions)
}

/// What a transition's `from` or `to` is called on screen.
pub(crate) fn shown_name(state: &str) -> &str {
    if state == ANY { "any" } else { state }
}

impl State {
    pub(crate) fn wire(&self) -> Option<Wire<'_>> {
        Wire::from_json(&self.clip)
    }

    /// `None` while its clip is broken.
    pub(crate) fn length(&self, compiled: Option<&Compiled>) -> Option<Length> {
        let Some(wire) = self.wire() else { return Some(Length::STILL) };
        Some(compiled?.value(&wire.to_string()).ok()?.length())
    }
}

impl Machine {
    /// `None` for another type of node. A clip that lacks a name is given one.
    pub(crate) fn of(node: Node<'_>) -> Option<Self> {
        if !is_machine(node) {
            return None;
        }
        let record = |json: Option<&Json>| json.and_then(Json::as_object).cloned().unwrap_or_default();
        let mut machine = Self {
            id: node.id().to_owned(),
            states: Vec::new(),
            start: node.input("start").and_then(Json::as_str).map(str::to_owned),
            transitions: node.items("transitions").iter().cloned().map(Transition).collect(),
            speeds: record(node.input("speeds")),
            places: record(node.json().get(PLACES)),
        };
        for (index, clip) in node.items(CLIPS).iter().enumerate() {
            let written = node.items("names").get(index).and_then(Json::as_str);
            let name = written.map_or_else(|| machine.name_for(clip), str::to_owned);
            machine.states.push(State { name, clip: clip.clone() });
        }
        Some(machine)
    }

    pub(crate) fn named(document: &Document, id: &str) -> Option<Self> {
        Self::of(document.node(id)?)
    }

    pub(crate) fn all(document: &Document) -> impl Iterator<Item = Self> {
        document.nodes().filter_map(Self::of)
    }

    /// Changes the machine `id`.
    pub(crate) fn edit<T>(
        document: &mut Document,
        id: &str,
        change: impl FnOnce(&mut Self) -> EditResult<T>,
    ) -> EditResult<T> {
        let mut machine = Self::named(document, id).ok_or(Refusal::NodeGone)?;
        let result = change(&mut machine)?;
        machine.write(document)?;
        Ok(result)
    }

    /// As [`edit`](Self::edit), for a change that cannot be refused. A control that was only guessed for a new
    /// transition goes once nothing uses it.
    pub(crate) fn change(session: &mut Session, id: &str, change: impl FnOnce(&mut Self)) {
        let mut guessed = std::mem::take(&mut session.guessed_controls);
        session.edit(|document| {
            Self::edit(document, id, |machine| {
                change(machine);
                Ok(())
            })?;
            controls::remove_unused(document, &mut guessed);
            Ok(())
        });
        session.guessed_controls = guessed;
    }

    fn write(&self, document: &mut Document) -> EditResult {
        let before = document.clone();
        let node = before.node(&self.id).ok_or(Refusal::NodeGone)?;
        let old = Self::of(node).ok_or(Refusal::NodeGone)?;
        for ((port, input), (_, old_input)) in self.inputs().into_iter().zip(old.inputs()) {
            match node.wires().find(|(own, _)| *own == port && port != CLIPS) {
                Some((_, wire)) if input != old_input => {
                    return Err(Refusal::ComesFrom { port: port.to_owned(), node: wire.node.to_owned() });
                }
                None if input.as_ref() != node.input(port) => document.set_input(&self.id, port, input)?,
                _ => {}
            }
        }
        if self.places != old.places {
            let places = (!self.places.is_empty()).then(|| self.places.clone().into());
            set_field(document, "nodes", &self.id, PLACES, places);
        }
        Ok(())
    }

    fn inputs(&self) -> [(&'static str, Option<Json>); 5] {
        let list = |items: Vec<Json>| (!items.is_empty()).then(|| items.into());
        [
            (CLIPS, list(self.states.iter().map(|state| state.clip.clone()).collect())),
            ("names", list(self.states.iter().map(|state| state.name.as_str().into()).collect())),
            ("start", self.start.clone().map(Json::from)),
            ("transitions", list(self.transitions.iter().map(|transition| transition.0.clone()).collect())),
            ("speeds", (!self.speeds.is_empty()).then(|| self.speeds.clone().into())),
        ]
    }

    pub(crate) fn index_of(&self, state: &str) -> Option<usize> {
        self.states.iter().position(|own| own.name == state)
    }

    pub(crate) fn has(&self, part: Part) -> bool {
        match part {
            Part::State(index) => index < self.states.len(),
            Part::Any => true,
            Part::Transition(index) => index < self.transitions.len(),
        }
    }

    /// The name of the state that it begins in.
    pub(crate) fn start(&self) -> Option<&str> {
        self.start.as_deref().or(self.states.first().map(|state| state.name.as_str()))
    }

    pub(crate) fn set_start(&mut self, state: &str) {
        self.start = Some(state.to_owned());
    }

    /// The control that sets a state's rate.
    pub(crate) fn speed(&self, state: &str) -> Option<&str> {
        self.speeds.get(state)?.as_str()
    }

    pub(crate) fn set_speed(&mut self, state: &str, control: Option<&str>) {
        set_or_remove(&mut self.speeds, state, control.map(Json::from));
    }

    /// The middle of a state's box, or of that of [`ANY`], unless it is laid out automatically.
    pub(crate) fn place(&self, state: &str) -> Option<[f32; 2]> {
        const FARTHEST: f64 = 1e5;
        let at = vec2_of(self.places.get(state)?)?;
        Some([at.x, at.y].map(|along| along.clamp(-FARTHEST, FARTHEST) as f32))
    }

    pub(crate) fn set_place(&mut self, state: &str, at: [f32; 2]) {
        self.places.insert(state.to_owned(), at.map(|along| stepped(along.into(), 1.0)).into());
    }

    pub(crate) fn forget_places(&mut self) {
        self.places.clear();
    }

    /// Adds a state with a name like `name`, and returns its index.
    pub(crate) fn add_state(&mut self, name: &str, wire: &str) -> EditResult<usize> {
        limits::STATES.check(self.states.len() + 1)?;
        self.states.push(State { name: self.free_name(name), clip: nodes::wire(wire) });
        Ok(self.states.len() - 1)
    }

    /// Its transitions go with it.
    pub(crate) fn remove_state(&mut self, index: usize) {
        if index < self.states.len() {
            let state = self.states.remove(index);
            self.forget(&state.name);
        }
    }

    /// Puts the states in a new order, of which some may be new and some gone. It still starts where it did.
    pub(crate) fn set_states(&mut self, states: Vec<State>) {
        let start = self.start().map(str::to_owned);
        let old = std::mem::replace(&mut self.states, states);
        if start.is_some() && self.start() != start.as_deref() {
            self.start = start;
        }
        old.iter().for_each(|state| self.forget(&state.name));
    }

    /// Removes all mention of a name that no state has.
    fn forget(&mut self, state: &str) {
        if self.index_of(state).is_none() {
            self.transitions.retain(|transition| transition.from() != state && transition.to() != state);
            self.start.take_if(|start| start == state);
            self.speeds.shift_remove(state);
            self.places.shift_remove(state);
        }
    }

    fn rename_state(&mut self, index: usize, name: &str) -> EditResult {
        if name.is_empty() || name == ANY || self.index_of(name).is_some_and(|other| other != index) {
            return Err(Refusal::NameTaken(name.to_owned()));
        }
        let state = self.states.get_mut(index).ok_or(Refusal::StateGone)?;
        let old = std::mem::replace(&mut state.name, name.to_owned());
        if old == ANY || self.index_of(&old).is_some() {
            return Ok(());
        }
        for transition in &mut self.transitions {
            transition.follow_name(&old, name);
        }
        self.start.iter_mut().filter(|start| **start == old).for_each(|start| *start = name.to_owned());
        for record in [&mut self.speeds, &mut self.places] {
            if let Some(value) = record.shift_remove(&old) {
                record.insert(name.to_owned(), value);
            }
        }
        Ok(())
    }

    /// The transitions that a state looks at, in order. For [`ANY`], only its own.
    pub(crate) fn leaving(&self, state: &str) -> impl Iterator<Item = (usize, &Transition)> {
        self.transitions.iter().enumerate().filter(move |(_, own)| [state, ANY].contains(&own.from()))
    }

    /// The transitions whose order matters to one of them, and that one itself.
    pub(crate) fn rivals(&self, index: usize) -> Vec<usize> {
        match self.transitions.get(index).map(Transition::from) {
            Some(ANY) => (0..self.transitions.len()).collect(),
            Some(state) => self.leaving(state).map(|(index, _)| index).collect(),
            None => Vec::new(),
        }
    }

    fn name_for(&self, clip: &Json) -> String {
        let node = Wire::from_json(clip).map_or("state", |wire| wire.node);
        self.free_name(node.trim_end_matches("_transform").trim_end_matches("_loop"))
    }

    fn free_name(&self, wanted: &str) -> String {
        let wanted = if wanted.is_empty() || wanted == ANY { "state" } else { wanted };
        free_name(wanted, |name| self.index_of(name).is_some())
    }
}
