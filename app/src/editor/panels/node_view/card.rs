//! What the node view shows of each node, worked out from the document.

use std::{collections::HashMap, ptr};

use eframe::egui::{Color32, Rect, vec2};
use flipwire_graph::{
    Compiled, Document, Length, Meaning, Node, NodeSpec, Port, Severity, Type, Value, Wire,
};
use serde_json::Value as Json;

use super::Positions;
use crate::editor::{
    panels::{theme, widgets},
    preview::{player::Player, thumbnails},
    project::{
        clock,
        edits::wiring::{self, NEW_OUTPUT, OUTPUT_NODE, Socket},
        machine::{self, Machine},
        scene,
        session::Session,
    },
};

pub(super) const WIDTH: f32 = 164.0;
pub(super) const ROW_HEIGHT: f32 = 18.0;
pub(super) const THUMBNAIL_GAP: f32 = 4.0;
/// How far below its top a card has its first pin.
pub(super) const FIRST_PIN: f32 = 38.0;
/// The title and the margins.
const TRIM_HEIGHT: f32 = 43.0;
const PROBLEM_HEIGHT: f32 = 64.0;

/// A selected card with more ports than this leaves its settings to the inspector.
const FEW_PORTS: usize = 8;

/// Which ports a card shows besides its first and those that are set.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    Closed,
    Selected,
    Full,
}

#[derive(Clone)]
pub(super) struct Card {
    pub(super) id: String,
    pub(super) title: String,
    /// The node's type, if its title does not already say it.
    pub(super) kind: String,
    pub(super) help: String,
    pub(super) fill: Color32,
    pub(super) has_thumbnail: bool,
    /// Whether its clip answers controls.
    pub(super) is_live: bool,
    /// Why no mesh can be exported while it is live.
    pub(super) player_obstacle: Option<String>,
    pub(super) inputs: Vec<Row>,
    pub(super) outputs: Vec<Row>,
    pub(super) problem: Option<(Severity, String)>,
}

/// Either end of a wire.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pin {
    Input(Socket),
    /// `node` or `node.output`, as a wire names it.
    Output(String),
}

#[derive(Clone)]
pub(super) struct Row {
    pub(super) pin: Pin,
    pub(super) name: String,
    /// What shows in place of the name: what a layer is called, or what a free pin would add.
    pub(super) caption: Option<String>,
    /// An input's literal, or an output's length.
    pub(super) detail: String,
    pub(super) help: String,
    pub(super) swatch: Option<Color32>,
    pub(super) ty: Option<Type>,
    /// The output that is wired to this input.
    pub(super) source: Option<String>,
}

impl Pin {
    pub(super) fn node(&self) -> &str {
        match self {
            Self::Input(socket) => &socket.node,
            Self::Output(source) => Wire::new(source).node,
        }
    }
}

impl Card {
    /// A card for each node and one for the outputs.
    pub(super) fn all(session: &Session, player: &Player) -> Vec<Self> {
        let document = session.document();
        let nodes = document.nodes().map(|node| Self::of_node(node, &document, player, Detail::Closed));
        nodes
            .chain([Self::of_outputs(&document, player.compiled.as_deref(), !session.scope().is_empty())])
            .collect()
    }

    /// Whether the card that an earlier version of the project gave a node is still the right one.
    pub(super) fn still_shows(&self, before: (Node<'_>, &Compiled), now: (Node<'_>, &Compiled)) -> bool {
        let [old_value, value] = [before, now].map(|(node, compiled)| compiled.value(node.id()).ok());
        // Captions come from other nodes, and a script's or a group's ports from outside the node.
        let is_borrowed = now.0.group().is_some()
            || now.0.script_file().is_some()
            || self.inputs.iter().any(|row| row.caption.is_some());
        ptr::eq(before.0.json(), now.0.json())
            && old_value.zip(value).is_some_and(|(old, new)| ptr::eq(old, new))
            && self.problem.is_none()
            && !is_borrowed
    }

    /// Whether the two take the same room, and have the same wires.
    pub(super) fn lies_as(&self, other: &Self) -> bool {
        let wires = |card: &'_ Self| {
            let rows = card.inputs.iter().chain(&card.outputs);
            rows.map(|row| (row.source.clone(), row.ty)).collect::<Vec<_>>()
        };
        (self.height(), self.fill, wires(self)) == (other.height(), other.fill, wires(other))
    }

    pub(super) fn area_among(&self, positions: &Positions) -> Rect {
        Rect::from_min_size(positions.get(&self.id).copied().unwrap_or_default(), vec2(WIDTH, self.height()))
    }

    /// Near enough for layout; the real height is known only once it is drawn.
    pub(super) fn height(&self) -> f32 {
        let rows =
            (self.inputs.len() + self.outputs.len() + usize::from(self.player_obstacle.is_some())) as f32;
        let thumbnail = if self.has_thumbnail { thumbnails::SIZE[1] + 2.0 * THUMBNAIL_GAP } else { 0.0 };
        TRIM_HEIGHT
            + rows * ROW_HEIGHT
            + thumbnail
            + if self.problem.is_some() { PROBLEM_HEIGHT } else { 0.0 }
    }

    pub(super) fn of_node(node: Node<'_>, document: &Document, player: &Player, detail: Detail) -> Self {
        let spec = wiring::registry(player.compiled.as_deref()).get(node.kind());
        let compiled = player.compiled.as_deref();
        let problem = problem(node.id(), player);
        let is_live = wiring::live_value(node.id(), compiled).is_some();
        let obstacle = compiled.filter(|_| is_live).and_then(|compiled| compiled.player_obstacle(node.id()));
        Self {
            id: node.id().to_owned(),
            title: node.id().to_owned(),
            kind: match node.group().unwrap_or(node.kind()) {
                _ if node.is_bypassed() => "bypassed".to_owned(),
                kind if node.id().starts_with(kind) => String::new(),
                kind if node.group().is_some() => kind.to_owned(),
                kind => Type::relabel(kind),
            },
            help: node.json()["note"]
                .as_str()
                .map(str::to_owned)
                .or(spec.map(|spec| widgets::prose(&spec.doc)))
                .unwrap_or_default(),
            has_thumbnail: compiled.and_then(|compiled| compiled.value(node.id()).ok()).is_some_and(
                |value| match value {
                    Value::Picture(_) | Value::Path(_) | Value::Color(_) | Value::Pose(_) => true,
                    other => other.length() != Length::STILL,
                },
            ),
            is_live,
            player_obstacle: obstacle.map(|why| widgets::prose(&format!("“{}” {why}.", node.id()))),
            fill: match (&problem, spec) {
                _ if node.is_bypassed() => theme::BYPASS_FILL,
                (Some((Severity::Error, _)), _) | (_, None) => theme::ERROR_FILL,
                (_, Some(spec)) => theme::category_color(spec.category),
            },
            inputs: input_rows(node, spec, detail, document, compiled),
            outputs: output_rows(node, spec, document, compiled),
            problem,
        }
    }

    pub(super) fn of_outputs(document: &Document, compiled: Option<&Compiled>, is_in_group: bool) -> Self {
        let mut outputs: Vec<_> = document.outputs().collect();
        outputs.push((if outputs.is_empty() { "main" } else { NEW_OUTPUT }, None));
        let row = |(name, wire): (&str, Option<Wire<'_>>)| {
            let pin = Pin::Input(Socket { node: OUTPUT_NODE.to_owned(), port: name.to_owned(), index: None });
            let source = wire.map(|wire| canonical(wire, document, compiled));
            let ty = if is_in_group {
                source.as_ref().and_then(|source| wire_type(source, document, compiled))
            } else {
                Some(Type::Picture)
            };
            let caption =
                (name == NEW_OUTPUT).then(|| if is_in_group { "+ an output" } else { "+ a clip" }.to_owned());
            Row { ty, source, caption, ..Row::new(pin, if name == NEW_OUTPUT { "+" } else { name }) }
        };
        Self {
            id: OUTPUT_NODE.to_owned(),
            title: "Output".to_owned(),
            kind: String::new(),
            help: if is_in_group {
                "What the group gives to the nodes that read it."
            } else {
                "The clips that play and are exported, each under its name."
            }
            .to_owned(),
            has_thumbnail: false,
            is_live: false,
            player_obstacle: None,
            fill: theme::OUTPUT_FILL,
            inputs: outputs.into_iter().map(row).collect(),
            outputs: Vec::new(),
            problem: None,
        }
    }
}

impl Row {
    pub(super) fn shown_name(&self) -> &str {
        self.caption.as_ref().unwrap_or(&self.name)
    }

    /// What a wire that is dropped on it does.
    pub(super) fn purpose(&self) -> String {
        match (&self.source, self.shown_name().strip_prefix("+ ")) {
            (Some(_), _) => format!("Replace {}", self.shown_name()),
            (None, Some(what)) => format!("Add {what}"),
            (None, None) => self.shown_name().to_owned(),
        }
    }

    fn new(pin: Pin, name: &str) -> Self {
        Self {
            pin,
            name: name.to_owned(),
            caption: None,
            detail: String::new(),
            help: String::new(),
            swatch: None,
            ty: None,
            source: None,
        }
    }
}

fn problem(id: &str, player: &Player) -> Option<(Severity, String)> {
    // A group shows the problems of the nodes inside it.
    let is_ours = |path: &str| path.split('/').next() == Some(id);
    if let Some(error) = player.sample_error.as_ref().filter(|_| player.failed_node().is_some_and(is_ours)) {
        return Some((Severity::Error, Type::relabel(widgets::first_line(error.message()))));
    }
    let diagnostics = player.compiled.as_ref()?.diagnostics().iter();
    let worst = diagnostics
        .filter(|found| found.node.as_deref().is_some_and(is_ours))
        .max_by_key(|found| found.severity)?;
    let port = worst.port.as_ref().map_or(String::new(), |port| format!("{port}: "));
    Some((worst.severity, format!("{port}{}", Type::relabel(widgets::first_line(&worst.message)))))
}

fn input_rows(
    node: Node<'_>,
    spec: Option<&NodeSpec>,
    detail: Detail,
    document: &Document,
    compiled: Option<&Compiled>,
) -> Vec<Row> {
    let mut inputs = Vec::new();
    for (index, port) in spec.iter().flat_map(|spec| &spec.ports).enumerate() {
        let is_shown = match detail {
            Detail::Closed => false,
            Detail::Selected => port.is_animated || spec.is_some_and(|spec| spec.ports.len() <= FEW_PORTS),
            Detail::Full => true,
        };
        // The pins show the states' names, and the diagram the rest.
        let is_in_diagram =
            machine::is_machine(node) && index > 0 && node.wires().all(|(own, _)| own != port.name);
        if !is_in_diagram && (is_shown || index == 0 || node.input(&port.name).is_some()) {
            inputs.extend(port_rows(node, port, document, compiled));
        }
    }
    // Ports that the type lacks still show, so that their wires can be seen and pulled out.
    for (port, wire) in node.wires().filter(|(port, _)| spec.is_none_or(|spec| spec.port(port).is_none())) {
        let socket = Socket { node: node.id().to_owned(), port: port.to_owned(), index: None };
        inputs.push(Row {
            source: Some(canonical(wire, document, compiled)),
            ..Row::new(Pin::Input(socket), port)
        });
    }
    inputs
}

fn port_rows(node: Node<'_>, port: &Port, document: &Document, compiled: Option<&Compiled>) -> Vec<Row> {
    let row = |socket: Socket, name: &str, input: Option<&Json>| {
        let row = Row {
            ty: only(port.types.iter().copied()),
            help: widgets::prose(&port.doc),
            ..Row::new(Pin::Input(socket), name)
        };
        match input.and_then(Wire::from_json).map(|wire| canonical(wire, document, compiled)) {
            Some(source) => Row { ty: wire_type(&source, document, compiled), source: Some(source), ..row },
            None => {
                let color = input.and_then(Json::as_str).filter(|_| port.types.contains(&Type::Color));
                let swatch = color.and_then(|css| css.parse().ok()).map(theme::color32);
                let file = input
                    .and_then(Json::as_str)
                    .filter(|_| port.types == [Type::File])
                    .and_then(|path| path.rsplit(['/', '\\']).next());
                Row {
                    detail: file.map(str::to_owned).or(input.map(brief)).unwrap_or_default(),
                    swatch,
                    ..row
                }
            }
        }
    };
    let free = Socket::free(document, node.id(), port);
    let items = wiring::items(document, node.id(), &port.name);
    if !port.is_list || !items.iter().any(|item| Wire::from_json(item).is_some()) {
        return vec![row(free, &port.name, node.input(&port.name).or(port.default.as_ref()))];
    }
    let is_layers = port.meaning == Meaning::Layers;
    let layer_name =
        |item| Some(scene::layer_name(document, wiring::registry(compiled), Wire::from_json(item)?));
    let names: Vec<Option<String>> = items.iter().filter(|_| is_layers).map(layer_name).collect();
    let machine = Machine::of(node).filter(|_| port.name == machine::CLIPS);
    let mut uses = HashMap::<_, usize>::new();
    names.iter().for_each(|name| *uses.entry(name).or_default() += 1);
    let taken = items.iter().enumerate().map(|(index, item)| {
        let socket = Socket { index: Some(index), ..free.clone() };
        // Layers with the same art go by the nodes that bring them.
        let caption = names.get(index).and_then(|name| match uses.get(name) {
            Some(1) => name.clone(),
            _ => Wire::from_json(item).map(|wire| wire.node.to_owned()),
        });
        let state = machine.as_ref().and_then(|machine| machine.states.get(index));
        let caption = caption.or(state.map(|state| state.name.clone()));
        Row { caption, ..row(socket, &format!("{} {}", port.name, index + 1), Some(item)) }
    });
    let more = match machine {
        Some(_) => "+ a state",
        None if is_layers => "+ a layer in front",
        None => "+ one more",
    };
    taken.chain([Row { caption: Some(more.to_owned()), ..row(free.clone(), "+", None) }]).collect()
}

fn output_rows(
    node: Node<'_>,
    spec: Option<&NodeSpec>,
    document: &Document,
    compiled: Option<&Compiled>,
) -> Vec<Row> {
    let names: Vec<&str> =
        spec.map_or(vec!["?"], |spec| spec.outputs.iter().map(|output| output.name.as_str()).collect());
    let row = |(index, name): (usize, &str)| {
        let source = Wire { node: node.id(), output: (index > 0).then_some(name) }.to_string();
        let length = compiled
            .filter(|_| index == 0)
            .and_then(|compiled| compiled.value(&source).ok())
            // A live clip is no still, and goes on for as long as the game does.
            .filter(|value| {
                !value.is_live() || ![Length::STILL, Length::Endless(None)].contains(&value.length())
            })
            .map(|value| value.length());
        let ty = wire_type(&source, document, compiled);
        let detail = length.map(clock::described).unwrap_or_default();
        Row { ty, detail, ..Row::new(Pin::Output(source), name) }
    };
    names.into_iter().enumerate().map(row).collect()
}

/// The wire as its output's pin is named: a first output goes by its node alone.
fn canonical(wire: Wire<'_>, document: &Document, compiled: Option<&Compiled>) -> String {
    let spec = document.node(wire.node).and_then(|node| wiring::registry(compiled).get(node.kind()));
    let is_later =
        |name: &&str| spec.is_some_and(|spec| spec.outputs.iter().skip(1).any(|output| output.name == *name));
    Wire { output: wire.output.filter(is_later), ..wire }.to_string()
}

fn wire_type(source: &str, document: &Document, compiled: Option<&Compiled>) -> Option<Type> {
    only(wiring::carried(source, document, compiled).into_iter().map(|(ty, _)| ty))
}

fn only(mut types: impl Iterator<Item = Type>) -> Option<Type> {
    types.next().filter(|_| types.next().is_none())
}

fn brief(literal: &Json) -> String {
    match literal {
        Json::String(text) => text.chars().take(64).collect(),
        Json::Array(items) if items.iter().any(Json::is_object) => items.len().to_string(),
        Json::Array(items) => items.iter().take(16).map(brief).collect::<Vec<_>>().join(", "),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}
