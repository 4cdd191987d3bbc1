//! The bar that leads from a machine into its states, whose layers are their own, and back.

use eframe::egui::{self, RichText, Ui};

use crate::editor::{
    panels::{
        commands::{
            Command, PendingCommand,
            machine::{MachineCommand, back_button},
        },
        theme, widgets,
    },
    preview::player::Player,
    project::{machine::clips, session::Session},
};

/// The most of the panel that the states take.
const MAX_SHARE: f32 = 0.6;

pub(super) fn show(ui: &mut Ui, session: &Session, player: &Player, pending: &mut PendingCommand) {
    let document = session.document();
    let Some(clip) = player.output.as_deref() else { return };
    let Some(machine) = clips::machine_for(&document, clip) else { return };
    let posed = machine.state_of_clip(&document, clip);
    let max_height = ui.available_height() * MAX_SHARE;
    let states = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = egui::vec2(3.0, 3.0);
        match posed {
            Some(_) => back_button(ui, &machine, "Back to the whole machine", pending),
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
