//! The page of one node, and that of several.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::{Compiled, Meaning, Node, NodeSpec, Port, Type, Value};
use serde_json::Value as Json;

use super::{
    Page, blend_space, canvas,
    color_list::ColorList,
    extras,
    fields::Field,
    keys,
    problems::{jumps, problems},
    row,
    target::Target,
};
use crate::{
    editor::{
        panels::{Tab, commands::Command, widgets},
        project::{
            edits::{self, controls, wiring},
            machine::{CLIPS, Machine, in_step},
            meanings::Meanings,
            session::Session,
        },
    },
    job::counted,
};

/// The most nodes that a page's heading names.
const MAX_NAMED: usize = 8;

impl Page<'_> {
    pub(super) fn show(&mut self, ui: &mut Ui, nodes: &[Node<'_>]) {
        match nodes {
            [] => {
                canvas::show(ui, self.session);
                problems(ui, None, self.session, self.player.compiled.as_deref(), self.pending);
            }
            [node] => self.one_node(ui, *node),
            _ => self.several_nodes(ui, nodes),
        }
    }

    fn one_node(&mut self, ui: &mut Ui, node: Node<'_>) {
        let compiled = self.player.compiled.clone();
        let registry = wiring::registry(compiled.as_deref());
        let spec = registry.spec_of(node);
        heading(ui, node, spec, self.session);
        problems(ui, Some(node.id()), self.session, compiled.as_deref(), self.pending);
        jumps(ui, node, self.session, self.player);
        self.uses_of(ui, node);
        extras::show(ui, node, self.session, compiled.as_deref(), self.pending);
        ui.separator();
        self.port_rows(ui, node, spec, compiled.as_deref());
        ui.separator();

        let is_picture = compiled
            .as_ref()
            .is_some_and(|compiled| matches!(compiled.value(node.id()), Ok(Value::Picture(_))));
        if is_picture || node.slot().is_some() {
            let doc = "A name by which a game can put an image of its own in place of this picture.";
            text_row(ui, node, "slot", doc, self.session, |ui, name| {
                Field::plain("slot").text(ui, name, 0.0)
            });
        }
        text_row(ui, node, "note", "Your own words about this node.", self.session, |ui, note| {
            Field::plain("note").lines(ui, note)
        });
    }

    /// A row for each port, and then for each input that the node's type lacks.
    fn port_rows(
        &mut self,
        ui: &mut Ui,
        node: Node<'_>,
        spec: Option<&NodeSpec>,
        compiled: Option<&Compiled>,
    ) {
        let document = self.session.document();
        let machine = Machine::of(node);
        if let Some(machine) = &machine {
            self.machine(ui, machine);
        }
        let amounts = blend_space::amounts(node).filter(|_| in_step::is_blend_space(node));
        if let Some(amounts) = &amounts {
            self.blend_space(ui, node, amounts);
        }
        let has_own_rows = |port: &Port| {
            let is_wired = port.name != CLIPS && node.wires().any(|(own, _)| own == port.name);
            (machine.is_some() && !is_wired) || (amounts.is_some() && port.is_list)
        };
        let list_of = |port| ColorList::of(node, spec?, port, compiled);
        let lists: Vec<_> = spec.iter().flat_map(|spec| &spec.ports).filter_map(list_of).collect();
        for port in spec.map(|spec| in_order(spec, node)).unwrap_or_default() {
            if has_own_rows(port) || lists.iter().any(|list| list.shows(port)) {
                continue;
            } else if let Some(list) = lists.iter().find(|list| list.port.name == port.name) {
                self.color_list(ui, list);
            } else if matches!(port.meaning, Meaning::Bones | Meaning::Tracks | Meaning::Parts) {
                self.rig_summary(ui, node, port);
            } else if port.types == [Type::Key] {
                keys::list(ui, node, self.session, self.player);
            } else {
                let target = Target::new(&document, node, port, self);
                self.port_row(ui, &[target]);
            }
        }
        for (name, input) in
            node.inputs().filter(|(name, _)| spec.is_some_and(|spec| spec.port(name).is_none()))
        {
            let written = egui::Label::new(RichText::new(input.to_string()).weak()).wrap();
            if row(ui, name, "The node has no such port.", true, |ui| ui.add(written)).1 {
                self.session.edit(|document| Ok(document.set_input(node.id(), name, None)?));
            }
        }
    }

    /// Bones, their keys and a puppet's parts have panels of their own.
    fn rig_summary(&mut self, ui: &mut Ui, node: Node<'_>, port: &Port) {
        let listed =
            node.input(&port.name).or(port.default.as_ref()).and_then(Json::as_array).map_or(0, Vec::len);
        let (text, tab) = match port.meaning {
            Meaning::Tracks => {
                let bones = node.input(&port.name).and_then(Json::as_object).map_or(0, |tracks| tracks.len());
                (format!("keys of {}", counted(bones, "bone")), Tab::Timeline)
            }
            Meaning::Bones => (counted(listed, "bone"), Tab::Rig),
            _ => (counted(listed, "part"), Tab::Rig),
        };
        if row(ui, &port.name, &port.doc, false, |ui| ui.link(text).clicked()).0 {
            self.pending.request(Command::Show(tab));
        }
    }

    /// A row for each port that they all have.
    fn several_nodes(&mut self, ui: &mut Ui, nodes: &[Node<'_>]) {
        ui.heading(format!("{} nodes are selected", nodes.len()));
        ui.weak(listed(nodes.iter().map(|node| node.id().to_owned()).collect(), MAX_NAMED));
        ui.separator();

        let document = self.session.document();
        let compiled = self.player.compiled.clone();
        let registry = wiring::registry(compiled.as_deref());
        let ports =
            nodes.last().and_then(|node| registry.spec_of(*node)).into_iter().flat_map(|spec| &spec.ports);
        let is_plain = |port: &&Port| {
            !port.is_list && !port.types.contains(&Type::Picture) && port.types != [Type::Record]
        };
        let mut has_rows = false;
        for port in ports.filter(is_plain) {
            let target = |node: &Node<'_>| {
                registry.spec_of(*node)?.port(&port.name).filter(|own| are_alike(own, port))
            };
            let Some(ports) = nodes.iter().map(target).collect::<Option<Vec<&Port>>>() else { continue };
            let targets: Vec<Target<'_>> = nodes
                .iter()
                .zip(ports)
                .map(|(node, port)| Target::new(&document, *node, port, self))
                .collect();
            self.port_row(ui, &targets);
            has_rows = true;
        }
        if !has_rows {
            ui.weak("They have no setting in common.");
        }
    }
}

/// The ports as they are declared, but those that format a number come right after it.
fn in_order<'a>(spec: &'a NodeSpec, node: Node<'_>) -> Vec<&'a Port> {
    let holds_a_number = |name: &&String| node.input(name).is_some_and(|input| !input.is_string());
    let mut ports: Vec<&Port> = spec.ports.iter().collect();
    ports.sort_by_cached_key(|port| {
        let place = port.formats.as_ref().filter(holds_a_number).unwrap_or(&port.name);
        spec.ports.iter().position(|other| other.name == *place)
    });
    ports
}

/// Whether one field can edit both.
fn are_alike(port: &Port, other: &Port) -> bool {
    port.types == other.types
        && port.widget == other.widget
        && port.unit == other.unit
        && port.is_list == other.is_list
}

/// "a, b and 3 more".
pub(super) fn listed(mut names: Vec<String>, most: usize) -> String {
    if names.len() > most {
        let rest = names.split_off(most);
        names.push(format!("{} more", rest.len()));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// The node's type and name, and what it does.
fn heading(ui: &mut Ui, node: Node<'_>, spec: Option<&NodeSpec>, session: &mut Session) {
    let id = node.id();
    let renamed = ui.horizontal(|ui| {
        let short = node.group().map(|_| "group").or(node.script_file().map(|_| "script"));
        let kind = Type::relabel(short.unwrap_or(node.kind()));
        ui.add(egui::Label::new(RichText::new(kind).heading()).truncate());
        // A control has a port of that name too.
        Field::plain(if node.is_control() { "node name" } else { "name" }).text(ui, &id.into(), 0.0)
    });
    if let Some(new_id) = renamed.inner.as_ref().and_then(|name| name.as_str()) {
        if controls::name_of(node) == Some(id) {
            let registry = wiring::registry_of(&session.project().document);
            controls::rename(session, &registry, id, new_id.trim());
        } else {
            session.rename(id, new_id.trim());
        }
    }
    match spec {
        Some(spec) => ui.weak(widgets::prose(spec.summary())).on_hover_text(widgets::prose(&spec.doc)),
        None => ui.weak("This type cannot be loaded. The node is kept as it is."),
    };
}

/// A row for a text that lies beside a node's ports.
fn text_row(
    ui: &mut Ui,
    node: Node<'_>,
    key: &str,
    doc: &str,
    session: &mut Session,
    field: impl FnOnce(&mut Ui, &Json) -> Option<Json>,
) {
    let old = &node.json()[key];
    let (new, is_cleared) = row(ui, key, doc, old.is_string(), |ui| field(ui, old));
    if new.is_some() || is_cleared {
        session.change(|document| {
            edits::set_field(document, "nodes", node.id(), key, new.filter(|text| text != ""))
        });
    }
}
