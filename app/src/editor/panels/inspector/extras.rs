//! What a few types of node offer beyond their ports.

use eframe::egui::Ui;
use flipwire_export::DataFormat;
use flipwire_graph::{Compiled, Meaning, Node, NodeSpec, kurbo::Vec2};
use serde_json::json;

use super::{fields::Field, row};
use crate::editor::{
    panels::{
        Tab,
        commands::{Command, PendingCommand, machine::MachineCommand},
    },
    project::{
        edits::{self, groups, nodes, wiring},
        machine::make,
        meanings::Meanings,
        session::Session,
    },
};

pub(super) fn show(
    ui: &mut Ui,
    node: Node<'_>,
    session: &mut Session,
    compiled: Option<&Compiled>,
    pending: &mut PendingCommand,
) {
    if let Some(name) = node.group() {
        return group(ui, name, session, pending);
    }
    let spec = wiring::registry(compiled).spec_of(node);
    let has_route = spec.is_some_and(|spec| spec.port_meaning(Meaning::Route).is_some());
    if let Some(Ok(list)) =
        compiled.filter(|_| has_route).map(|compiled| DataFormat::Pico8Spline.encode(compiled, node.id()))
    {
        ui.weak("Click in the viewport to add points.");
        if ui.button("Copy for PICO-8").clicked() {
            ui.ctx().copy_text(String::from_utf8_lossy(&list).trim_end().to_owned());
            session.announce("Copied the spline's points.");
        }
    }
    if let Some((spec, colliders)) =
        spec.and_then(|spec| Some((spec, spec.port_meaning(Meaning::Colliders)?)))
    {
        ui.horizontal_wrapped(|ui| {
            for (label, kind) in [("Add round collider", "ellipse"), ("Add box collider", "rect")] {
                if ui.button(label).clicked() {
                    add_collider(node, spec, &colliders.name, kind, session);
                }
            }
        });
    }
    if compiled.is_some_and(|compiled| make::tags_of(compiled, node.id()).is_some())
        && ui.button("Make a state machine of its tags").clicked()
    {
        pending.request(Command::Machine(MachineCommand::Make));
    }
    if spec.is_some_and(|spec| spec.script().is_some()) || node.script_file().is_some() {
        pending.request(ui.button("Show its code").clicked().then_some(Command::Show(Tab::Script)));
    }
}

fn group(ui: &mut Ui, name: &str, session: &mut Session, pending: &mut PendingCommand) {
    let help = "The group's own name. Every node that uses it shares its contents.";
    if let Some(new_name) =
        row(ui, "type", help, false, |ui| Field::plain("group").text(ui, &name.into(), 0.0)).0
    {
        session.edit_project(|project| {
            groups::rename(project, name, new_name.as_str().unwrap_or_default().trim())
        });
    }
    ui.horizontal(|ui| {
        for (label, command) in [("Step into", Command::StepIn), ("Save as a file…", Command::ShareGroup)] {
            if ui.button(label).clicked() {
                pending.request(command);
            }
        }
    });
}

/// Below the middle of the node's ends, where it will soon be felt.
fn add_collider(rope: Node<'_>, spec: &NodeSpec, colliders: &str, kind: &str, session: &mut Session) {
    let mut ends = spec.ports.iter().filter(|port| port.meaning == Meaning::Position).filter_map(|port| {
        [rope.input(&port.name), port.default.as_ref()].into_iter().flatten().find_map(edits::vec2_of)
    });
    let start = ends.next().unwrap_or_default();
    let end = ends.next().unwrap_or(start);
    let length = (end - start).length().max(10.0);
    session.edit(|document| {
        let shape = nodes::add(
            document,
            "collider_shape",
            kind,
            json!({ "size": edits::stepped(length / 4.0, 1.0) }),
        );
        let position = edits::pair(start.lerp(end, 0.5) + Vec2::new(0.0, length / 3.0), 1.0);
        let placed = nodes::add(
            document,
            "collider",
            "transform",
            json!({ "clip": nodes::wire(&shape), "position": position }),
        );
        Ok(document.set_input(
            rope.id(),
            colliders,
            Some([rope.items(colliders), &[nodes::wire(&placed)]].concat().into()),
        )?)
    });
}
