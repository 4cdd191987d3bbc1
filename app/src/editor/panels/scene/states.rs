//! The bar that leads from a machine into its states, whose layers are their own, and back.

use std::sync::Arc;

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::Document;

use crate::editor::{
    panels::{
        commands::{
            Command, PendingCommand,
            machine::{MachineCommand, back_button},
        },
        theme, widgets,
    },
    preview::player::Player,
    project::{
        machine::{Machine, clips},
        session::Session,
    },
};

/// The most of the panel that the states take.
const MAX_SHARE: f32 = 0.6;

/// The machine of the clip that is playing. Finding it visits every node, so it is kept until an edit.
#[derive(Default)]
pub(super) struct PlayingMachine {
    found_in: Option<(Arc<Document>, Vec<String>, String)>,
    machine: Option<Machine>,
}

impl PlayingMachine {
    fn get(&mut self, session: &Session, clip: &str) -> Option<&Machine> {
        let is_current = self.found_in.as_ref().is_some_and(|(content, scope, own)| {
            Arc::ptr_eq(content, session.content()) && scope == session.scope() && own == clip
        });
        if !is_current {
            self.found_in = Some((session.content().clone(), session.scope().to_vec(), clip.to_owned()));
            self.machine = clips::machine_for(&session.document(), clip);
        }
        self.machine.as_ref()
    }
}

pub(super) fn show(
    ui: &mut Ui,
    playing: &mut PlayingMachine,
    session: &Session,
    player: &Player,
    pending: &mut PendingCommand,
) {
    let document = session.document();
    let Some(clip) = player.output.as_deref() else { return };
    let Some(machine) = playing.get(session, clip) else { return };
    let posed = machine.state_of_clip(&document, clip);
    let max_height = ui.available_height() * MAX_SHARE;
    let states = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        match posed {
            Some(_) => back_button(ui, machine, "Back to the whole machine", pending),
            None => drop(ui.label(RichText::new("Choose a state to see its layers.").size(11.5).weak())),
        }
        ui.horizontal_wrapped(|ui| {
            for (index, state) in machine.states.iter().enumerate() {
                let button = ui.add(egui::Button::new(&state.name).selected(posed == Some(index)));
                widgets::name(&button, &format!("Pose {}", state.name));
                if button.clicked() {
                    pending.request(Command::Machine(MachineCommand::Pose(machine.id.clone(), index)));
                }
            }
        });
    };
    // A panel would keep the height that it first had.
    theme::bar().show(ui, |ui| {
        egui::ScrollArea::vertical()
            .id_salt("states")
            .max_height(max_height)
            .auto_shrink([false, true])
            .show(ui, states)
    });
}
