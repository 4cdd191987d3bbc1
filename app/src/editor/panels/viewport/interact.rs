//! Lets the pointer and the keys drive the controls that have a `preview`, as a game's would.

use eframe::egui::{self, Align, Button, Color32, Event, Key, Layout, Response, RichText, Ui, vec2};
use flipwire_graph::{Control, ControlKind, ControlValue, Severity, kurbo::Point};

use super::canvas::Projection;
use crate::editor::{
    panels::{
        commands::{self, Command, PendingCommand, live::LiveCommand},
        theme,
    },
    preview::{
        live::binding::{self, Binding},
        player::Player,
    },
};

/// A control is driven only when one of these changes, so that its slider works too.
#[derive(Default)]
pub(super) struct Interaction {
    held_keys: Vec<Key>,
    pointer: Option<Point>,
    is_hovering: bool,
    is_pressing: bool,
}

impl Interaction {
    /// Takes the keys that drive controls out of this frame's input. Unless it `has_keyboard`, it lets go of them.
    pub(super) fn read_keys(&mut self, context: &egui::Context, player: &mut Player, has_keyboard: bool) {
        let controls = player.live.controls();
        let bound: Vec<(&Control, Vec<Key>)> =
            controls.iter().filter_map(|control| Some((control, keys_of(control)?))).collect();
        let is_listening =
            has_keyboard && player.live.is_interacting() && context.input(|input| input.focused);
        let mut changes = Vec::new();
        if is_listening {
            let is_bound = |key: &Key| bound.iter().any(|(_, keys)| keys.contains(key));
            context.input_mut(|input| {
                input.events.retain(|event| match event {
                    Event::Key { key, pressed, modifiers, .. }
                        if is_bound(key) && !(*pressed && modifiers.command) =>
                    {
                        changes.push((*key, *pressed));
                        false
                    }
                    _ => true,
                });
            });
        } else {
            changes.extend(self.held_keys.iter().map(|key| (*key, false)));
        }
        for (key, is_down) in changes {
            // A key that is held repeats.
            if self.held_keys.contains(&key) == is_down {
                continue;
            }
            self.held_keys.retain(|held| *held != key);
            self.held_keys.extend(is_down.then_some(key));
            for (control, keys) in bound.iter().filter(|(_, keys)| keys.contains(&key)) {
                let held: Vec<bool> = keys.iter().map(|key| self.held_keys.contains(key)).collect();
                drive(player, control, &held);
            }
        }
        if !player.live.is_interacting() {
            self.set_hovering(player, false);
            self.set_pressing(player, false);
            self.pointer = None;
        }
    }

    pub(super) fn follow_pointer(
        &mut self,
        background: &Response,
        projection: Projection,
        player: &mut Player,
    ) {
        let at =
            background.interact_pointer_pos().or(background.hover_pos()).map(|at| projection.to_scene(at));
        let steps = projection.step().recip();
        let pointer = at.map(|at| ((at.to_vec2() * steps).round() / steps).to_point());
        let controls = player.live.controls();
        if let Some(pointer) = pointer.filter(|_| pointer != self.pointer) {
            for control in controls.iter().filter(|control| Binding::of(control) == Some(Binding::Pointer)) {
                let is_point = control.kind == ControlKind::Vec2;
                let value: ControlValue = if is_point { pointer.to_vec2().into() } else { pointer.x.into() };
                player.drive_control(control, Some(value), false);
            }
        }
        self.pointer = pointer;

        let shown = player.sampled.as_ref().zip(at);
        let is_on_picture = shown.is_some_and(|(sampled, at)| !sampled.picture.nodes_at(at).is_empty());
        self.set_hovering(player, is_on_picture);
        // A quick click begins and ends within one frame.
        if is_on_picture && background.ctx.input(|input| input.pointer.primary_pressed()) {
            self.set_pressing(player, true);
        }
        if !background.ctx.input(|input| input.pointer.primary_down()) {
            self.set_pressing(player, false);
        }
    }

    fn set_hovering(&mut self, player: &mut Player, is_on: bool) {
        if std::mem::replace(&mut self.is_hovering, is_on) != is_on {
            drive_all(player, &Binding::Hover, is_on);
        }
    }

    fn set_pressing(&mut self, player: &mut Player, is_on: bool) {
        if std::mem::replace(&mut self.is_pressing, is_on) != is_on {
            drive_all(player, &Binding::Press, is_on);
        }
    }
}

fn drive_all(player: &mut Player, binding: &Binding<'_>, is_on: bool) {
    for control in
        player.live.controls().iter().filter(|control| Binding::of(control).as_ref() == Some(binding))
    {
        drive(player, control, &[is_on]);
    }
}

/// A take that has just been chosen must not be broken off by a key that is let go.
fn drive(player: &mut Player, control: &Control, held: &[bool]) {
    let value = binding::value_while(control, held);
    if player.live.take().is_none() && (value.is_some() || held.contains(&true)) {
        player.drive_control(control, value, true);
    }
}

/// `None` unless keys drive it, and all of them exist.
fn keys_of(control: &Control) -> Option<Vec<Key>> {
    let Binding::Keys(names) = Binding::of(control)? else { return None };
    let key = |name: &str| {
        let is_it = |key: &Key| key.name().eq_ignore_ascii_case(name);
        Key::from_name(name).or_else(|| Key::ALL.iter().copied().find(is_it))
    };
    names.into_iter().map(key).collect()
}

/// The switch, in the bottom corner of the picture, and while it is on what drives what.
pub(super) fn show_switch(ui: &mut Ui, area: egui::Rect, player: &Player, pending: &mut PendingCommand) {
    let is_on = player.live.is_interacting();
    if is_on || player.live.is_recording() {
        let color = if player.live.is_recording() { theme::RECORDING } else { theme::LIVE_FILL };
        ui.painter().rect_stroke(area, 0.0, (2.0, color), egui::StrokeKind::Inside);
    }
    if !player.live.can_interact() {
        return;
    }
    let corner = egui::UiBuilder::new().id_salt("interact").max_rect(area.shrink(6.0));
    let ui = &mut ui.new_child(corner.layout(Layout::left_to_right(Align::Max)));
    let text = RichText::new("🎮 Interact").color(Color32::WHITE);
    let button = ui.add(if is_on { Button::new(text).fill(theme::LIVE_FILL) } else { Button::new(text) });
    button.widget_info(|| egui::WidgetInfo::selected(egui::WidgetType::Button, true, is_on, "Interact"));
    let command = Command::Live(LiveCommand::Interact);
    let shortcut = commands::shortcut(ui.ctx(), &command);
    if button
        .on_hover_text(format!("Drive the controls with the pointer and keys, or edit ({shortcut})"))
        .clicked()
    {
        pending.request(command);
    }
    if is_on {
        legend(ui, &player.live.controls());
    }
}

fn legend(ui: &mut Ui, controls: &[Control]) {
    let mut job = egui::text::LayoutJob::default();
    let mut add = |text: &str, color| {
        job.append(text, 0.0, egui::TextFormat::simple(egui::FontId::proportional(11.5), color));
    };
    for control in controls.iter().filter(|control| !control.preview.is_empty()) {
        let works = Binding::of(control)
            .is_some_and(|binding| !matches!(binding, Binding::Keys(_)) || keys_of(control).is_some());
        if works {
            add(&control.preview.replace(' ', "/"), theme::LIVE);
        } else {
            add(&format!("“{}” cannot drive", control.preview), theme::severity_color(Severity::Warning));
        }
        if !works || *control.name != control.preview {
            add(
                &format!("{}\u{a0}{}", if works { "\u{a0}drives" } else { "" }, control.name),
                theme::DIM_TEXT,
            );
        }
        add("   ", theme::DIM_TEXT);
    }
    job.wrap.max_width = (ui.available_width() - 10.0).max(0.0);
    job.wrap.max_rows = 3;
    let galley = ui.painter().layout_job(job);
    let (area, _) = ui.allocate_exact_size(galley.size() + vec2(10.0, 5.0), egui::Sense::hover());
    ui.painter().rect_filled(area, 3.0, theme::PANEL.gamma_multiply(0.9));
    ui.painter().galley(area.min + vec2(5.0, 2.5), galley, theme::TEXT);
}
