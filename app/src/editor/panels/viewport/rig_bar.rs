//! What the viewport shows while its clip has a character: the mode, its tools, and the offer to make one.

use eframe::egui::{self, Align, Button, Color32, Layout, Rect, RichText, Ui, UiBuilder, vec2};

use super::Viewport;
use crate::editor::{
    panels::{
        commands::{
            self, Command, PendingCommand,
            rig::RigCommand,
            scene::{SceneCommand, ViewportTool},
        },
        theme,
    },
    preview::player::Player,
    project::session::Session,
};

const TOOLS: [(ViewportTool, &str, &str); 3] = [
    (ViewportTool::Bones, "Draw bones", "Click the joints of a chain over the art"),
    (ViewportTool::Mesh, "Mesh", "Move, add and remove the points of a bent part"),
    (ViewportTool::Weights, "Weights", "Paint how much of a bent part follows each bone"),
];

impl Viewport {
    pub(super) fn rig_bar(&self, ui: &mut Ui, session: &Session, pending: &mut PendingCommand) {
        let mut show = |ui: &mut Ui, button: Button<'_>, text: &str, command: Command, listed: &Command| {
            if ui
                .add(button)
                .on_hover_text(format!("{text} ({})", commands::shortcut(ui.ctx(), listed)))
                .clicked()
            {
                pending.request(command);
            }
        };
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let modes = [
                (true, "Rest pose", "Change the skeleton and the parts, for every clip", theme::RESTING),
                (false, "Animate", "Drag bones to set keys in this clip", theme::RECORDING),
            ];
            for (is_resting, label, text, fill) in modes {
                let is_on = session.rig.is_resting == is_resting;
                let button = if is_on {
                    Button::new(RichText::new(label).color(Color32::WHITE)).fill(fill)
                } else {
                    Button::new(label)
                };
                show(
                    ui,
                    button,
                    text,
                    Command::Rig(RigCommand::Rest(is_resting)),
                    &Command::Rig(RigCommand::ToggleRest),
                );
            }
            ui.add_space(10.0);
            for (tool, label, text) in TOOLS {
                let command = Command::Scene(SceneCommand::Tool(tool));
                show(ui, Button::new(label).selected(self.is_picked(tool)), text, command.clone(), &command);
            }
        });
    }
}

/// A frame round the picture, and a line that says what a drag would change.
pub(super) fn show_mode(ui: &mut Ui, area: Rect, session: &Session, player: &Player) {
    let Some(rig) = player.rig(session).filter(|_| !player.live.is_interacting()) else { return };
    let clip = player.output.as_deref().unwrap_or_default();
    let (text, color) = match session.rig.is_resting {
        true => ("Rest pose: changes are for every clip".to_owned(), theme::RESTING),
        false if rig.is_mixed() => return,
        false => (format!("Keying {clip}, frame {}", player.frame()), theme::RECORDING),
    };
    ui.painter().rect_stroke(area, 0.0, (2.0, color), egui::StrokeKind::Inside);
    let corner = &mut ui
        .new_child(UiBuilder::new().id_salt("mode").max_rect(area).layout(Layout::right_to_left(Align::Min)));
    let backing = egui::Frame::new().fill(color).inner_margin(vec2(6.0, 1.0));
    backing.show(corner, |ui| ui.label(RichText::new(text).size(11.5).color(Color32::WHITE)));
}

/// A banner along the top, after art has been imported that could be a character's parts.
pub(super) fn show_offer(ui: &mut Ui, session: &mut Session, pending: &mut PendingCommand) {
    let Some(description) =
        session.puppet_offer.as_ref().filter(|offer| offer.stands(session)).map(|offer| offer.description())
    else {
        return;
    };
    egui::Panel::top("puppet offer").frame(theme::bar().fill(theme::OUTPUT_FILL)).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.label(RichText::new(description).color(Color32::WHITE));
            let accept = ui.add(
                Button::new(RichText::new("Import as a puppet").color(Color32::WHITE)).fill(theme::ACCENT),
            );
            if accept.on_hover_text("Make each of them a part, to hang on bones").clicked() {
                pending.request(Command::Rig(RigCommand::AcceptPuppet));
            }
            if ui.button("No, thanks").clicked() {
                session.puppet_offer = None;
            }
        });
    });
}
