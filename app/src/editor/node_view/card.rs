//! What the node view shows of each node, worked out from the document.

use eframe::egui::Color32;
use flipwire_graph::{Color, Compiled, Document, Node, NodeSpec, Port, Severity, Type, Wire};
use serde_json::Value as Json;

use crate::editor::{
    player::Player,
    theme,
    wiring::{self, OUTPUT_NODE, Socket},
};

pub(super) const WIDTH: f32 = 164.0;
pub(super) const ROW_HEIGHT: f32 = 18.0;
const TITLE_HEIGHT: f32 = 34.0;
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

pub(super) struct Card {
    pub(super) id: String,
    pub(super) title: String,
    /// The node's type, if its title does not already say it.
    pub(super) kind: String,
    pub(super) fill: Color32,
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
    /// An input's literal, or an output's length.
    pub(super) detail: String,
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
    pub(super) fn all(document: &Document, player: &Player, detail: impl Fn(&str) -> Detail) -> Vec<Self> {
        let nodes = document.nodes().map(|node| Self::of_node(node, document, player, detail(node.id())));
        nodes.chain([Self::of_outputs(document, player.compiled.as_deref())]).collect()
    }

    /// Near enough for layout; the real height is known only once it is drawn.
    pub(super) fn height(&self) -> f32 {
        let rows = (self.inputs.len() + self.outputs.len()) as f32;
        TITLE_HEIGHT + rows * ROW_HEIGHT + if self.problem.is_some() { PROBLEM_HEIGHT } else { 0.0 }
    }

    fn of_node(node: Node<'_>, document: &Document, player: &Player, detail: Detail) -> Self {
        let (spec, compiled) =
            (wiring::registry(player.compiled.as_deref()).get(node.kind()), player.compiled.as_deref());
        let problem = problem(node.id(), player);
        let mut inputs = Vec::new();
        for (index, port) in spec.iter().flat_map(|spec| &spec.ports).enumerate() {
            let is_shown = match detail {
                Detail::Closed => false,
                Detail::Selected => {
                    port.is_animated || spec.is_some_and(|spec| spec.ports.len() <= FEW_PORTS)
                }
                Detail::Full => true,
            };
            if is_shown || index == 0 || node.input(&port.name).is_some() {
                inputs.extend(port_rows(node, port, document, compiled));
            }
        }
        // Ports that the type lacks still show, so that their wires can be seen and pulled out.
        for (port, wire) in node.wires().filter(|(port, _)| spec.is_none_or(|spec| spec.port(port).is_none()))
        {
            let socket = Socket { node: node.id().to_owned(), port: port.to_owned(), index: None };
            inputs.push(Row {
                source: Some(canonical(wire, document, compiled)),
                ..Row::new(Pin::Input(socket), port)
            });
        }
        Self {
            id: node.id().to_owned(),
            title: node.id().to_owned(),
            kind: if node.id().starts_with(node.kind()) { String::new() } else { node.kind().to_owned() },
            fill: match (&problem, spec) {
                (Some((Severity::Error, _)), _) | (_, None) => theme::ERROR_FILL,
                (_, Some(spec)) => theme::category_color(spec.category),
            },
            inputs,
            outputs: output_rows(node, spec, document, compiled),
            problem,
        }
    }

    fn of_outputs(document: &Document, compiled: Option<&Compiled>) -> Self {
        let mut outputs: Vec<_> = document.outputs().collect();
        if outputs.is_empty() {
            outputs.push(("main", None));
        }
        let row = |(name, wire): (&str, Option<Wire<'_>>)| {
            let pin = Pin::Input(Socket { node: OUTPUT_NODE.to_owned(), port: name.to_owned(), index: None });
            Row {
                ty: Some(Type::Picture),
                source: wire.map(|wire| canonical(wire, document, compiled)),
                ..Row::new(pin, name)
            }
        };
        Self {
            id: OUTPUT_NODE.to_owned(),
            title: "Output".to_owned(),
            kind: String::new(),
            fill: theme::OUTPUT_FILL,
            inputs: outputs.into_iter().map(row).collect(),
            outputs: Vec::new(),
            problem: None,
        }
    }
}

impl Row {
    fn new(pin: Pin, name: &str) -> Self {
        Self { pin, name: name.to_owned(), detail: String::new(), swatch: None, ty: None, source: None }
    }
}

fn problem(id: &str, player: &Player) -> Option<(Severity, String)> {
    if let Some(error) = player.sample_error.as_ref().filter(|error| error.node() == Some(id)) {
        return Some((Severity::Error, first_line(error.message())));
    }
    let diagnostics = player.compiled.as_ref()?.diagnostics().iter();
    let worst =
        diagnostics.filter(|found| found.node.as_deref() == Some(id)).max_by_key(|found| found.severity)?;
    let port = worst.port.as_ref().map_or(String::new(), |port| format!("{port}: "));
    Some((worst.severity, format!("{port}{}", first_line(&worst.message))))
}

/// A script's error goes on to show the line, which the script pane does better.
fn first_line(message: &str) -> String {
    message.lines().next().unwrap_or_default().to_owned()
}

fn port_rows(node: Node<'_>, port: &Port, document: &Document, compiled: Option<&Compiled>) -> Vec<Row> {
    let row = |socket: Socket, name: &str, input: Option<&Json>| {
        let row = Row { ty: only(port.types.iter().copied()), ..Row::new(Pin::Input(socket), name) };
        match input.and_then(Wire::from_json).map(|wire| canonical(wire, document, compiled)) {
            Some(source) => Row { ty: wire_type(&source, document, compiled), source: Some(source), ..row },
            None => {
                let color = input.and_then(Json::as_str).filter(|_| port.types.contains(&Type::Color));
                let bytes = color.and_then(|css| css.parse().ok()).map(Color::to_bytes);
                let swatch = bytes.map(|[r, g, b, a]| Color32::from_rgba_unmultiplied(r, g, b, a));
                Row { detail: input.map(brief).unwrap_or_default(), swatch, ..row }
            }
        }
    };
    let free = Socket::free(document, node.id(), port);
    let items = wiring::items(document, node.id(), &port.name);
    if !port.is_list || !items.iter().any(|item| Wire::from_json(item).is_some()) {
        return vec![row(free, &port.name, node.input(&port.name).or(port.default.as_ref()))];
    }
    let taken = items.iter().enumerate().map(|(index, item)| {
        row(
            Socket { index: Some(index), ..free.clone() },
            &format!("{} {}", port.name, index + 1),
            Some(item),
        )
    });
    taken.chain([row(free.clone(), "+", None)]).collect()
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
            .map(|value| value.length());
        let (ty, detail) = (
            wire_type(&source, document, compiled),
            length.map(|length| length.to_string()).unwrap_or_default(),
        );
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
        Json::Array(items) => items.iter().take(16).map(brief).collect::<Vec<_>>().join(", "),
        other => other.as_f64().map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}
