//! The bar above the diagram.

use eframe::egui::{self, Ui};
use flipwire_graph::Type;

use super::StateDiagram;
use crate::editor::{
    panels::{
        commands::{
            self, Command, PendingCommand,
            machine::{MachineCommand, back_button},
        },
        widgets,
    },
    preview::player::Player,
    project::{
        edits::wiring,
        machine::{
            Machine, Part,
            clips::{NewState, state_socket},
        },
        session::Session,
    },
};

const MAX_LIST_HEIGHT: f32 = 260.0;

impl StateDiagram {
    pub(super) fn toolbar(
        &mut self,
        ui: &mut Ui,
        machine: &Machine,
        posed: Option<usize>,
        session: &mut Session,
        player: &Player,
        pending: &mut PendingCommand,
    ) {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.menu_button("Add state", |ui| add_state_menu(ui, machine, posed, session, player, pending));
            let arrange = ui.button("Arrange").on_hover_text("Lay the boxes out afresh");
            widgets::name(&arrange, "Arrange the states");
            if arrange.clicked() {
                self.fit();
                Machine::change(session, &machine.id, Machine::forget_places);
            }
            let fit = ui.button("Fit");
            widgets::name(&fit, "Fit the diagram");
            if fit
                .on_hover_text(format!("Zoom to fit ({})", commands::shortcut(ui.ctx(), &Command::Fit)))
                .clicked()
            {
                self.fit();
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| match posed {
                Some(_) => back_button(ui, machine, "Play the whole machine", pending),
                None => machine_menu(ui, machine, session, pending),
            });
        });
    }
}

/// Names the machine, and leads to any others.
fn machine_menu(ui: &mut Ui, machine: &Machine, session: &mut Session, pending: &mut PendingCommand) {
    let document = session.document();
    let button = ui.add(egui::Button::new(format!("{} ⏷", machine.id)).frame_when_inactive(false).truncate());
    widgets::name(&button, "Choose a machine");
    egui::Popup::menu(&button).show(|ui| {
        for other in Machine::all(&document) {
            if ui.selectable_label(other.id == machine.id, &other.id).clicked() {
                session.select([other.id.clone()]);
                pending.request(Command::Machine(MachineCommand::Play(other.id)));
            }
        }
    });
}

pub(super) fn add_state_menu(
    ui: &mut Ui,
    machine: &Machine,
    posed: Option<usize>,
    session: &Session,
    player: &Player,
    pending: &mut PendingCommand,
) {
    let new = new_state_menu(ui, machine, posed, session, player);
    pending.request(new.map(|new| Command::Machine(MachineCommand::Add(machine.id.clone(), new))));
}

fn new_state_menu(
    ui: &mut Ui,
    machine: &Machine,
    posed: Option<usize>,
    session: &Session,
    player: &Player,
) -> Option<NewState> {
    let document = session.document();
    let compiled = player.compiled.as_deref();
    let mut chosen = None;
    let mut offer = |ui: &mut Ui, label: String, hint: &str, new: NewState| {
        if ui.button(label).on_hover_text(hint).clicked() {
            chosen = Some(new);
        }
    };
    let selected =
        session.part().and_then(|(_, part)| if let Part::State(index) = part { Some(index) } else { None });
    let start = machine.start().and_then(|start| machine.index_of(start));
    let other = selected.or(posed).filter(|index| Some(*index) != start);
    for (index, state) in
        [start, other].into_iter().flatten().filter_map(|index| Some((index, machine.states.get(index)?)))
    {
        let hint = "It has a transform and keys of its own, so it can be posed apart";
        offer(ui, format!("A copy of {}", state.name), hint, NewState::Copy(index));
    }
    let type_of = |wire: &str| match wiring::carried(wire, &document, compiled).as_slice() {
        [(ty, _)] => Some(*ty),
        _ => None,
    };
    let ty =
        machine.states.first().and_then(|state| type_of(&state.wire()?.to_string())).unwrap_or(Type::Picture);
    if ty == Type::Picture {
        offer(ui, "An empty state".to_owned(), "It shows nothing until art is added", NewState::Empty);
    } else if machine.is_of_poses(&document) {
        offer(ui, "An empty state".to_owned(), "The character at rest, with no keys", NewState::Empty);
    }
    let suits = |wire: &str| {
        type_of(wire) == Some(ty) && !document.depends_on(flipwire_graph::Wire::new(wire).node, &machine.id)
    };
    let used = machine.clips(&document);
    let clips = document.outputs().filter(|(clip, _)| {
        let wire =
            state_socket(&document, clip, ty == Type::Pose).and_then(|socket| socket.source(&document));
        session.scope().is_empty()
            && !used.contains(&Some(clip))
            && wire.is_some_and(|wire| suits(&wire.to_string()))
    });
    ui.separator();
    egui::ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).show(ui, |ui| {
        for (clip, _) in clips {
            offer(
                ui,
                format!("The clip {clip}"),
                "The state follows all edits of it",
                NewState::Clip(clip.to_owned()),
            );
        }
    });
    ui.menu_button("From a node", |ui| {
        egui::ScrollArea::vertical().max_height(MAX_LIST_HEIGHT).show(ui, |ui| {
            for node in document.nodes().filter(|node| suits(node.id())) {
                offer(ui, node.id().to_owned(), node.kind(), NewState::Node(node.id().to_owned()));
            }
        });
    });
    chosen
}
