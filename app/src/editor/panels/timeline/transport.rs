//! Play, step, speed and the choice of output.

use eframe::egui::{self, Ui};

use crate::editor::{
    panels::{
        commands::{self, Command, PendingCommand},
        widgets,
    },
    preview::player::Player,
    project::session::Session,
};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

pub(super) fn show(ui: &mut Ui, session: &Session, player: &mut Player, pending: &mut PendingCommand) {
    ui.horizontal(|ui| {
        let play = if player.is_playing { ("⏸", "Pause") } else { ("▶", "Play") };
        let buttons = [
            (("⏮", "To the start"), Command::Rewind),
            (("⏴", "Back a frame"), Command::Step(-1)),
            (play, Command::PlayOrPause),
            (("⏵", "On a frame"), Command::Step(1)),
        ];
        ui.spacing_mut().item_spacing.x = 3.0;
        for ((icon, name), command) in buttons {
            let button = ui.add_sized([26.0, 19.0], egui::Button::new(icon));
            widgets::name(&button, name);
            if button.on_hover_text(format!("{name} ({})", commands::shortcut(ui.ctx(), &command))).clicked()
            {
                pending.request(command);
            }
        }
        ui.add_space(4.0);
        speed_menu(ui, player);
        output_menu(ui, session, player);
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let count = player.clip.as_ref().map_or(0, |clip| clip.frames.len());
            let time = format!(
                "{:.2} s  {:>digits$}/{count}",
                player.seconds(),
                (player.frame() + 1).min(count),
                digits = count.to_string().len()
            );
            ui.add(egui::Label::new(egui::RichText::new(time).monospace()).truncate());
        });
    });
}

fn speed_menu(ui: &mut Ui, player: &mut Player) {
    let speed = egui::ComboBox::from_id_salt("speed")
        .width(48.0)
        .selected_text(format!("{}×", player.speed))
        .show_ui(ui, |ui| {
            SPEEDS
                .into_iter()
                .for_each(|speed| drop(ui.selectable_value(&mut player.speed, speed, format!("{speed}×"))));
        });
    widgets::name(&speed.response.on_hover_text("How fast the preview plays"), "Speed");
}

/// Shown only where there is a choice.
fn output_menu(ui: &mut Ui, session: &Session, player: &mut Player) {
    let document = session.document();
    if document.outputs().nth(1).is_some() {
        let outputs = egui::ComboBox::from_id_salt("output")
            .width(80.0)
            .truncate()
            .selected_text(player.output.clone().unwrap_or_default());
        let outputs = outputs.show_ui(ui, |ui| {
            document.outputs().for_each(|(name, _)| {
                drop(ui.selectable_value(&mut player.output, Some(name.to_owned()), name))
            })
        });
        widgets::name(&outputs.response.on_hover_text("The output that plays"), "Output that plays");
    }
}
