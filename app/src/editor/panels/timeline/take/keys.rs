//! A take's events as keys, to be selected, dragged and deleted.

use eframe::egui::{
    self, Color32, Key, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, pos2, vec2,
};
use flipwire_graph::{Control, ControlKind, ControlValue, Document};

use super::{View, clipped};
use crate::editor::{
    panels::{commands::Command, theme, widgets},
    preview::live::history::{Event, History},
    project::edits::takes::{self, EventId, EventSet},
};

const KEY_RADIUS: f32 = 4.5;
/// Of keys that lie closer together than this, only the first is drawn.
const KEY_SPACING: f32 = 5.0;

pub(super) enum Gesture {
    /// The keys as the drag found them, and the time of the one that is held.
    Move { events: EventSet, held_seconds: f64, from: Pos2 },
    /// What was selected before the box, and stays so.
    Box { kept: EventSet, from: Pos2 },
}

pub(super) fn show(
    ui: &mut Ui,
    view: &mut View<'_>,
    lanes: &[(&Control, Rect)],
    gesture: &mut Option<Gesture>,
) {
    let Some((_, first)) = lanes.first() else { return };
    let area = first.with_max_y(ui.clip_rect().bottom().max(ui.min_rect().bottom()));
    let ui = &clipped(ui, area, "take keys");
    let history = view.player.live.history().clone();
    let is_stored = view.player.live.take().is_some();
    if is_stored {
        use_background(ui, view, lanes, gesture);
    }
    for (control, lane) in lanes.iter().filter(|(_, lane)| ui.is_rect_visible(*lane)) {
        let events: Vec<&Event> =
            history.events().iter().filter(|event| event.control == control.name).collect();
        paint_values(ui, view, control, &events, *lane);
        let mut last_x = f32::NEG_INFINITY;
        for event in events {
            let at = pos2(view.axis.x(event.seconds), lane.center().y);
            if at.x < last_x + KEY_SPACING || !lane.expand(KEY_RADIUS).contains(at) {
                continue;
            }
            last_x = at.x;
            let is_selected = view.session.keys.events.contains(&event.id());
            let fill = if is_selected { Color32::WHITE } else { theme::MARKER };
            widgets::diamond(
                ui.painter(),
                at,
                KEY_RADIUS,
                fill,
                if is_selected { theme::ACCENT } else { theme::SEPARATOR },
            );
            if is_stored {
                use_key(ui, view, event, at, gesture);
            }
        }
    }
    follow(ui, view, &history, lanes, gesture);
}

/// A click seeks, a double click adds a key, and a drag begins a box.
fn use_background(ui: &Ui, view: &mut View<'_>, lanes: &[(&Control, Rect)], gesture: &mut Option<Gesture>) {
    let response = ui.interact(ui.max_rect(), ui.id().with("background"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Rows of the take"));
    if let Some(from) = drag_origin(&response) {
        let kept = if ui.input(|input| input.modifiers.shift) {
            view.session.keys.events.clone()
        } else {
            EventSet::new()
        };
        *gesture = Some(Gesture::Box { kept, from });
    }
    let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return };
    view.session.keys.select_events(EventSet::new());
    view.player.seek(view.axis.seconds_at(at.x));
    if let Some((control, _)) = lanes.iter().find(|(_, lane)| response.double_clicked() && lane.contains(at))
    {
        let value = match view.player.control_value(control) {
            _ if control.kind == ControlKind::Trigger => None,
            ControlValue::Toggle(is_on) => Some((!is_on).into()),
            same => Some(same),
        };
        view.player.change_control(view.session, control, value);
        view.session.keys.select_events([EventId::new(&control.name, view.player.seconds())].into());
    }
}

fn drag_origin(response: &Response) -> Option<Pos2> {
    let origin = response.ctx.input(|input| input.pointer.press_origin());
    origin.filter(|_| response.drag_started_by(PointerButton::Primary))
}

/// A click takes the playhead to the key, so that the row's field shows its value.
fn use_key(ui: &Ui, view: &mut View<'_>, event: &Event, at: Pos2, gesture: &mut Option<Gesture>) {
    let id = event.id();
    let area = Rect::from_center_size(at, vec2(2.0 * KEY_RADIUS + 2.0, 16.0));
    let response = ui.interact(area, ui.id().with(&id), Sense::CLICK | Sense::DRAG);
    let frame = (view.player.first_frame_from(event.seconds) * view.axis.fps).round().abs();
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Button,
            true,
            format!("Event {} at frame {frame}", event.control),
        )
    });
    let origin = drag_origin(&response);
    if response.clicked() || response.secondary_clicked() || origin.is_some() {
        let mut selected = std::mem::take(&mut view.session.keys.events);
        let adds = ui.input(|input| input.modifiers.shift);
        if !adds && (response.clicked() || !selected.contains(&id)) {
            selected.clear();
        }
        if !selected.insert(id.clone()) && response.clicked() {
            selected.remove(&id);
        }
        view.session.keys.select_events(selected);
    }
    if response.clicked() {
        view.player.seek(view.player.first_frame_from(event.seconds));
    }
    if let Some(from) = origin {
        *gesture = Some(Gesture::Move {
            events: view.session.keys.events.clone(),
            held_seconds: event.seconds,
            from,
        });
    }
    response.context_menu(|ui| {
        if ui.button("Delete the selected keys").clicked() {
            view.pending.request(Command::Delete);
        }
    });
    response.on_hover_ui(|ui| {
        let what = event.value.map_or("fires".to_owned(), |value| format!("= {}", takes::literal(value)));
        ui.label(format!("{} {what} at {:.3} s", event.control, event.seconds));
    });
}

/// Carries a drag on. Escape puts the keys back.
fn follow(
    ui: &Ui,
    view: &mut View<'_>,
    history: &History,
    lanes: &[(&Control, Rect)],
    gesture: &mut Option<Gesture>,
) {
    let is_cancelled = ui.input(|input| input.key_pressed(Key::Escape));
    let Some(to) = ui.input(|input| input.pointer.latest_pos()) else { return };
    match gesture.as_ref().zip(view.player.live.take_name()) {
        Some((Gesture::Move { events, held_seconds, from }, take)) => {
            let dragged = view.axis.on_a_frame(held_seconds + view.axis.seconds_across(to.x - from.x));
            let mut moved = Document::clone(&view.session.before_gesture());
            let landed = view.session.edit_project(|project| {
                let landed = match is_cancelled || (dragged - held_seconds).abs() < takes::SAME_SECONDS {
                    true => events.clone(),
                    false => takes::move_events(&mut moved, take, events, dragged - held_seconds)?,
                };
                *project = moved;
                Ok(landed)
            });
            if let Some(landed) = landed {
                view.session.keys.select_events(landed);
            }
        }
        Some((Gesture::Box { kept, from }, _)) => {
            let area = Rect::from_two_pos(*from, to);
            ui.painter().rect(
                area,
                0.0,
                theme::ACCENT.gamma_multiply(0.2),
                (1.0, theme::ACCENT),
                StrokeKind::Inside,
            );
            let is_crossed = |event: &&Event| {
                lanes.iter().any(|(control, lane)| {
                    control.name == event.control && lane.shrink(4.0).y_range().intersects(area.y_range())
                })
            };
            let [start, end] = [area.left(), area.right()].map(|x| view.axis.seconds_at(x));
            let inside = history.between(start, end).iter().filter(is_crossed).map(Event::id);
            view.session.keys.select_events(inside.chain(kept.iter().cloned()).collect());
        }
        None => {}
    }
    gesture.take_if(|_| is_cancelled || !ui.input(|input| input.pointer.primary_down()));
}

/// Behind the keys: how high a number is, when a switch is on, and what colour a colour has.
fn paint_values(ui: &Ui, view: &View<'_>, control: &Control, events: &[&Event], lane: Rect) {
    let changes = events.iter().filter_map(|event| Some((event.seconds, event.value?)));
    let held: Vec<(f64, ControlValue)> = std::iter::once((0.0, control.start)).chain(changes).collect();
    let numbers = held
        .iter()
        .filter_map(|(_, value)| if let ControlValue::Number(number) = value { Some(*number) } else { None });
    let [low, high] = numbers.fold([0.0_f64; 2], |[low, high], number| [low.min(number), high.max(number)]);
    let room = lane.shrink2(vec2(0.0, 3.0));
    let height = |number: f64| room.bottom() - room.height() * ((number - low) / (high - low)) as f32;
    let ends = held.iter().skip(1).map(|(seconds, _)| *seconds).chain([view.take_end()]);
    let fill = theme::ACCENT.gamma_multiply(0.45);
    for ((start, value), end) in held.iter().zip(ends) {
        let span =
            Rect::from_x_y_ranges(view.axis.x(*start).round()..=view.axis.x(end).round(), room.y_range());
        if !span.is_positive() || !span.intersects(lane) {
            continue;
        }
        let (area, color) = match *value {
            ControlValue::Number(number) if high > low => {
                (Rect::from_two_pos(pos2(span.left(), height(0.0)), pos2(span.right(), height(number))), fill)
            }
            ControlValue::Toggle(true) => (span, fill),
            ControlValue::Color(color) => (span.shrink2(vec2(0.0, 3.0)), theme::color32(color)),
            _ => continue,
        };
        ui.painter().rect_filled(area, 0.0, color);
    }
}
