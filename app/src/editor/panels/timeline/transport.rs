//! The buttons over the names: those that move the playhead, and those that key.

use eframe::egui::{self, Button, Color32, Response, RichText, Shape, Stroke, Ui, Vec2, vec2};

use super::{RECORDING, TimelineOptions, menus, ruler};
use crate::editor::{
    panels::{
        Tab,
        commands::{self, Command, PendingCommand, keys::KeyCommand},
        theme, widgets,
    },
    preview::player::Player,
    project::session::Session,
};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const ICON_SIZE: Vec2 = vec2(25.0, 19.0);
/// The time keeps this width, so that the buttons after it stand still.
const TIME_SIZE: Vec2 = vec2(76.0, 19.0);

pub(super) fn show(
    ui: &mut Ui,
    tab: Tab,
    session: &Session,
    player: &mut Player,
    options: &mut TimelineOptions,
    pending: &mut PendingCommand,
) {
    ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
    ui.spacing_mut().button_padding = vec2(5.0, 1.0);
    ui.horizontal_wrapped(|ui| {
        playback(ui, player, pending);
        time(ui, player, &mut options.counts_seconds);
        speed_menu(ui, player);
    });
    ui.horizontal_wrapped(|ui| {
        keying(ui, player, pending);
        let curve = ui.add_enabled(!session.keys.ids.is_empty(), Button::new("Curve"));
        egui::Popup::menu(&curve).show(|ui| menus::shapes(ui, session, pending));
        curve
            .on_hover_text("How the selected keys go on to the next")
            .on_disabled_hover_text("Select keys first");
        if player.rig(session).is_some() {
            let pose = ui.button("Pose");
            egui::Popup::menu(&pose).show(|ui| menus::poses(ui, session, pending));
            pose.on_hover_text("Copy and mirror a pose, or make one limb follow another");
        }
        if tab == Tab::Timeline {
            let toggle = ui.add(Button::new("Keyed only").selected(options.is_keyed_only));
            options.is_keyed_only ^= toggle.on_hover_text("Leave out the rows that have no keys").clicked();
        }
        output_menu(ui, session, player);
    });
}

fn playback(ui: &mut Ui, player: &Player, pending: &mut PendingCommand) {
    let (play_icon, play) = if player.is_running() { ("⏸", "Pause") } else { ("▶", "Play") };
    let buttons = [
        ("⏮", "To the start", Command::Rewind),
        ("", "To the previous key", Command::Keys(KeyCommand::Previous)),
        ("⏴", "Back a frame", Command::Step(-1)),
        (play_icon, play, Command::PlayOrPause),
        ("⏵", "On a frame", Command::Step(1)),
        ("", "To the next key", Command::Keys(KeyCommand::Next)),
    ];
    for (icon, name, command) in buttons {
        let button = ui.add_sized(ICON_SIZE, Button::new(icon));
        if let Command::Keys(way) = &command {
            paint_key_arrow(ui, &button, if *way == KeyCommand::Next { 1.0 } else { -1.0 });
        }
        widgets::name(&button, name);
        offer(button, name, command, pending);
    }
}

/// A diamond, and an arrowhead to the left or right of it. The fonts have no such sign.
fn paint_key_arrow(ui: &Ui, button: &Response, way: f32) {
    let place = |x: f32, y: f32| button.rect.center() + vec2(x * way, y);
    widgets::diamond(ui.painter(), place(-3.5, 0.0), 3.5, theme::MARKER, theme::MARKER);
    let corners = vec![place(3.0, -4.0 * way), place(8.0, 0.0), place(3.0, 4.0 * way)];
    ui.painter().add(Shape::convex_polygon(corners, theme::TEXT, Stroke::NONE));
}

fn keying(ui: &mut Ui, player: &Player, pending: &mut PendingCommand) {
    let set = ui.button("Set key");
    offer(set, "Key what is selected, at the playhead", Command::Keys(KeyCommand::Set), pending);

    let dot = RichText::new("⏺").color(if player.is_auto_keying { Color32::WHITE } else { RECORDING });
    let auto = Button::new((dot, "Auto-key"));
    let auto = ui.add(if player.is_auto_keying { auto.fill(RECORDING) } else { auto });
    auto.widget_info(|| {
        egui::WidgetInfo::selected(egui::WidgetType::Button, true, player.is_auto_keying, "Auto-key")
    });
    offer(auto, "While it is on, every change sets a key", Command::Keys(KeyCommand::ToggleAuto), pending);

    let close = ui.button("Close loop");
    offer(
        close,
        "End the clip on the pose that it begins with",
        Command::Keys(KeyCommand::CloseLoop),
        pending,
    );
}

/// Makes a button ask for a command, and tell its shortcut.
fn offer(button: Response, hint: &str, command: Command, pending: &mut PendingCommand) {
    let hint = format!("{hint} ({})", commands::shortcut(&button.ctx, &command));
    if button.on_hover_text(hint).clicked() {
        pending.request(command);
    }
}

/// The playhead and the clip's length, and the choice of their unit.
fn time(ui: &mut Ui, player: &Player, counts_seconds: &mut bool) {
    let end = ruler::clip_end(player).unwrap_or_default();
    let (text, unit) = match *counts_seconds {
        true if player.runs_on() => (format!("{:.2}", player.seconds()), "seconds"),
        false if player.runs_on() => (player.frame().to_string(), "frames"),
        true => (format!("{:.2} / {end:.2}", player.seconds()), "seconds"),
        false => (format!("{} / {:.0}", player.frame(), end * player.fps()), "frames"),
    };
    ui.add_sized(TIME_SIZE, egui::Label::new(RichText::new(text).color(theme::TEXT)).truncate());
    let units = ui.menu_button(unit, |ui| {
        ui.selectable_value(counts_seconds, false, "Count frames");
        ui.selectable_value(counts_seconds, true, "Count seconds");
    });
    widgets::name(&units.response.on_hover_text("What the ruler counts"), "Unit of time");
}

fn speed_menu(ui: &mut Ui, player: &mut Player) {
    let menu = ui.menu_button(format!("{}×", player.speed), |ui| {
        for speed in SPEEDS {
            ui.selectable_value(&mut player.speed, speed, format!("{speed}×"));
        }
    });
    widgets::name(&menu.response.on_hover_text("How fast the preview plays"), "Speed");
}

/// Chooses among a group's outputs. The project's own are in the list of clips.
fn output_menu(ui: &mut Ui, session: &Session, player: &mut Player) {
    let document = session.document();
    if session.scope().is_empty() || document.outputs().nth(1).is_none() {
        return;
    }
    let menu = ui.menu_button(player.output.clone().unwrap_or_default(), |ui| {
        for (name, _) in document.outputs() {
            ui.selectable_value(&mut player.output, Some(name.to_owned()), name);
        }
    });
    widgets::name(&menu.response.on_hover_text("The output that plays"), "Output that plays");
}
