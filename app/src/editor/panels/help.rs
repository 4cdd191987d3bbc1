//! Help on the selected node and its ports, and on the gestures that no menu shows.

use eframe::egui::{self, RichText, Ui};
use flipwire_graph::Type;

use super::{theme, widgets};
use crate::editor::{
    preview::player::Player,
    project::{edits::wiring, session::Session},
};

const GESTURES: [(&str, &[&str]); 5] = [
    (
        "Anywhere",
        &[
            "Drop art, a font, a script, a group or a project on the window.",
            "The wheel or a pinch zooms. A middle or right drag, or two fingers, pan.",
        ],
    ),
    (
        "Nodes",
        &[
            "Right-click to add a node, or on a node for its commands.",
            "Drag from a pin to wire it, or to empty space for a node that fits.",
            "Drop a node on a wire to insert it.",
            "Drag the background to select. Shift adds to the selection.",
        ],
    ),
    (
        "Viewport",
        &[
            "Click a thing to select it, and again for the node around it.",
            "Drag it to move it. Shift keeps it level, snaps a turn, or frees a scale.",
            "With a spline selected, click to add a point. Right-click removes one, and Alt breaks a handle.",
        ],
    ),
    (
        "Inspector",
        &[
            "Drag a number to change it, or click it to type. Escape cancels.",
            "Click the diamond beside a value to set a key. Right-click the row for more.",
            "Click a curve or a ramp to add a point, and right-click a point to remove it.",
        ],
    ),
    (
        "Timeline",
        &[
            "Drag a clip's end to change how long it lasts.",
            "Drag a key to move it. Double-click its row to add one.",
            "Drag under the ruler to loop a part. Ctrl and the wheel zooms.",
        ],
    ),
];

pub(crate) fn show(ui: &mut Ui, session: &Session, player: &Player) {
    let document = session.document();
    let spec = session
        .selected()
        .and_then(|id| wiring::registry(player.compiled.as_deref()).get(document.node(id)?.kind()));
    widgets::page(ui, |ui| {
        let Some(spec) = spec else {
            for (heading, lines) in GESTURES {
                ui.heading(heading);
                lines.iter().for_each(|line| drop(ui.label(widgets::with_own_keys(ui, line))));
                ui.add_space(6.0);
            }
            return;
        };
        ui.heading(Type::relabel(&spec.id));
        ui.label(widgets::prose(&spec.doc));
        let types = |types: &[Type]| types.iter().map(|ty| ty.label()).collect::<Vec<_>>().join(", ");
        let outputs = spec.outputs.iter().map(|output| (format!("gives {}", output.name), &output.types, ""));
        for (name, own_types, doc) in
            spec.ports.iter().map(|port| (port.name.clone(), &port.types, port.doc.as_str())).chain(outputs)
        {
            ui.separator();
            ui.horizontal_wrapped(|ui| {
                ui.label(RichText::new(name).color(egui::Color32::WHITE));
                ui.label(
                    RichText::new(types(own_types))
                        .size(11.5)
                        .color(theme::type_color(own_types.first().copied())),
                );
            });
            if !doc.is_empty() {
                ui.weak(widgets::prose(doc));
            }
        }
    });
}
