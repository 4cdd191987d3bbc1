//! The graph laid out in time, with its keys.

mod bars;
mod curves;
mod labels;
mod mapping;
mod ruler;
mod transport;

use std::sync::Arc;

use eframe::egui::{
    self, Color32, CursorIcon, Id, PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, pos2, vec2,
};
use flipwire_graph::{Compiled, Node};

use self::{
    bars::Bar,
    labels::Label,
    mapping::Clock,
    ruler::{Axis, Ruler},
};
use super::{commands::Command, theme, widgets};
use crate::editor::{
    preview::player::Player,
    project::{
        clock,
        edits::{Refusal, duration, keys},
        session::Session,
    },
};

const ROW_HEIGHT: f32 = 19.0;

#[derive(Default)]
pub(crate) struct Timeline {
    ruler: Ruler,
    bars: Vec<Bar>,
    /// The results, the roots and the end that the bars were laid out for.
    laid_for: Option<(Arc<Compiled>, Vec<String>, f64)>,
    held: Option<Held>,
    /// The selected node, once its row has been scrolled into sight.
    revealed: Option<String>,
    /// The values that the curve editor shows. They stand still during a drag.
    value_range: [f64; 2],
}

/// What is being dragged, as it was when the drag began.
enum Held {
    Edge {
        node: String,
        clock: Clock,
        compiled: Arc<Compiled>,
    },
    /// `component` is the part of its value that follows the pointer too.
    Key {
        node: String,
        index: usize,
        clock: Clock,
        component: Option<usize>,
    },
}

impl Timeline {
    pub(crate) fn fit(&mut self) {
        self.ruler.fit();
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, session: &mut Session, player: &mut Player) {
        let axis = self.ruler.show(ui, session, player);
        let whole = ui.available_rect_before_wrap();
        self.lay_out(session, player, axis);
        if self.bars.is_empty() {
            let hint = match player.trouble {
                Some(_) => "The clips will show here once the problem is mended.",
                None => "Nothing moves yet. Click a diamond in the inspector to animate a value.",
            };
            widgets::hint(ui.painter(), whole, hint);
        }
        let document = session.document();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let rows = self.bars.iter().map(|bar| bar.row + 1).max().unwrap_or(0);
            let (area, _) = ui.allocate_exact_size(
                vec2(ui.available_width(), ROW_HEIGHT * rows as f32 + 4.0),
                Sense::hover(),
            );
            let mut names = Vec::<Label<'_>>::new();
            let clip = ui.clip_rect();
            for (index, bar) in self.bars.iter().enumerate() {
                let top = area.top() + 2.0 + ROW_HEIGHT * bar.row as f32;
                let place = Rect::from_x_y_ranges(
                    axis.x(bar.span[0])..=axis.x(bar.span[1]),
                    top..=top + ROW_HEIGHT - 2.0,
                );
                if session.selected() == Some(&bar.node)
                    && self.revealed.replace(bar.node.clone()).as_ref() != Some(&bar.node)
                {
                    ui.scroll_to_rect(Rect::from_x_y_ranges(area.x_range(), place.y_range()), None);
                }
                if clip.intersects(place.expand(8.0))
                    && let Some(node) = document.node(&bar.node)
                {
                    self.held = show_bar(ui, (&self.bars, index), node, place, axis, session, player)
                        .or(self.held.take());
                    // A short clip's name runs on over its repeats.
                    let is_first = |label: &&mut Label<'_>| {
                        bar.is_repeat && (label.row, label.text) == (bar.row, &bar.wire)
                    };
                    match names.iter_mut().rfind(is_first) {
                        Some(first) => first.room = first.room.union(place),
                        None => {
                            let keys = keys::of(node)
                                .into_iter()
                                .filter(|_| node.kind() == "keyframes" && !bar.is_repeat);
                            let mut keys: Vec<f32> =
                                keys.map(|key| axis.x(bar.clock.to_timeline(keys::time(&key)))).collect();
                            keys.sort_by(f32::total_cmp);
                            names.push(Label { text: &bar.wire, row: bar.row, room: place, keys });
                        }
                    }
                }
            }
            labels::show(ui, &names);
        });
        self.drag(ui, axis, session, player, |_| None);
        ruler::playhead(ui, whole, axis, player);
    }

    fn lay_out(&mut self, session: &Session, player: &Player, axis: Axis) {
        let Some((compiled, reel)) = player.compiled.as_ref().zip(player.reel.as_ref()) else {
            self.bars.clear();
            self.laid_for = None;
            return;
        };
        // What does not lead to the picture has rows too, while it is selected or is a group's output.
        let document = session.document();
        let outputs = document
            .outputs()
            .filter(|_| !session.scope().is_empty())
            .filter_map(|(_, wire)| Some(wire?.node));
        let roots: Vec<String> = [reel.node.as_str()]
            .into_iter()
            .chain(outputs)
            .chain(session.selected())
            .map(str::to_owned)
            .collect();
        let is_current = |(old, old_roots, end): &(Arc<Compiled>, Vec<String>, f64)| {
            Arc::ptr_eq(old, compiled) && *old_roots == roots && *end == axis.seconds[1]
        };
        if !self.laid_for.as_ref().is_some_and(is_current) {
            self.bars = bars::of(&document, compiled, &roots, axis.seconds[1]);
            self.laid_for = Some((compiled.clone(), roots, axis.seconds[1]));
        }
    }

    /// `value_at` gives the value that a place on screen stands for, where there is one.
    fn drag(
        &mut self,
        ui: &Ui,
        axis: Axis,
        session: &mut Session,
        player: &Player,
        value_at: impl Fn(Pos2) -> Option<serde_json::Value>,
    ) {
        let (at, is_down) = ui.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        if self.held.take_if(|_| ui.input(|input| input.key_pressed(egui::Key::Escape))).is_some() {
            session.edit_afresh(|_| Ok(()));
        }
        let Some(held) = &self.held else { return };
        let Some(at) = at else { return };
        let now = player.now();
        let seconds = |clock: &Clock| clock.to_local(now.on_a_frame(axis.seconds_at(at.x)));
        match held {
            Held::Edge { node, clock, compiled } => {
                session.edit_afresh(|document| {
                    duration::set(document, compiled, node, seconds(clock).max(now.fps.recip()))
                });
            }
            Held::Key { node, index, clock, component } => {
                let moved = session.edit_afresh(|document| {
                    let mut value = document
                        .node(node)
                        .and_then(|node| keys::of(node).get(*index)?.get("value").cloned())
                        .unwrap_or_default();
                    if let Some((component, new)) = component.zip(value_at(at)) {
                        *(if value.is_array() {
                            value.get_mut(component).ok_or(Refusal::KeyGone)?
                        } else {
                            &mut value
                        }) = new;
                    }
                    keys::drag(document, node, *index, seconds(clock).max(0.0), value)
                });
                session.key = moved.or(session.key);
            }
        }
        self.held.take_if(|_| !is_down);
    }
}

fn show_bar(
    ui: &Ui,
    (bars, serial): (&[Bar], usize),
    node: Node<'_>,
    place: Rect,
    axis: Axis,
    session: &mut Session,
    player: &mut Player,
) -> Option<Held> {
    let bar = bars.get(serial)?;
    let compiled = player.compiled.clone()?;
    let is_selected = session.selection().contains(&bar.node);
    let fill = compiled
        .registry()
        .get(node.kind())
        .map_or(theme::OUTLINE, |spec| theme::category_color(spec.category));
    let edge = if is_selected && !bar.is_repeat { Color32::WHITE } else { Color32::TRANSPARENT };
    ui.painter().rect(
        place.shrink2(vec2(0.5, 0.0)),
        3.0,
        fill.gamma_multiply(if bar.is_repeat { 0.45 } else { 1.0 }),
        (1.0, edge),
        StrokeKind::Inside,
    );
    let part = |area: Rect, label: String| {
        let response = ui.interact(area, Id::new((&label, serial)), Sense::click_and_drag());
        let label = if bar.is_repeat { format!("Repeat of {}", bar.node) } else { label };
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        response
    };
    let body = part(place, format!("Clip {}", bar.node));
    if body.clicked() {
        session.select([bar.node.clone()]);
        session.request(Command::Reveal);
    }
    if bar.is_repeat {
        return None;
    }
    let has_keys = node.kind() == "keyframes";
    let length = compiled.value(&bar.wire).map(|value| clock::described(value.length())).unwrap_or_default();
    let body = body.on_hover_text(format!("{}: {}, {length}", bar.node, node.kind()));
    let mut held = None;

    let end = bar
        .seconds
        .map(|seconds| bar.clock.to_timeline(seconds))
        .filter(|end| (bar.span[0] - 1e-9..=bar.span[1] + 1e-9).contains(end));
    let own_end = end.filter(|_| !has_keys).map(|end| (bar, end, format!("End of {}", bar.node)));
    // Where a bar is cut short, its edge is the end of whatever cuts it.
    let cutter = bar.cut_by.and_then(|index| bars.get(index)).filter(|cutter| !cutter.is_repeat);
    let cut = cutter.map(|cutter| (cutter, bar.span[1], format!("Cut of {}", bar.node)));
    for (owner, end, label) in own_end.into_iter().chain(cut) {
        let x = axis.x(end);
        let grip = part(Rect::from_x_y_ranges(x - 5.0..=x + 3.0, place.y_range()), label);
        if grip.hovered() || owner.is_endless {
            ui.painter().vline(
                x - 1.0,
                place.y_range(),
                (2.0, if grip.hovered() { Color32::WHITE } else { theme::WELL }),
            );
        }
        let grip = grip
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text(format!("The length of {}", owner.node));
        if grip.drag_started_by(PointerButton::Primary) && player.is_current(session) {
            held = Some(Held::Edge {
                node: owner.node.clone(),
                clock: owner.clock.clone(),
                compiled: compiled.clone(),
            });
        }
    }
    if has_keys {
        if let Some(at) = body.interact_pointer_pos().filter(|_| body.double_clicked()) {
            add_key(session, player, &bar.node, bar.clock.to_local(axis.seconds_at(at.x)));
        }
        for (index, key) in keys::of(node).iter().enumerate() {
            let seconds = bar.clock.to_timeline(keys::time(key));
            // A key that is cut off would lie over another bar. The curve editor has it.
            if !(bar.span[0] - 1e-6..=bar.span[1] + 1e-6).contains(&seconds) {
                continue;
            }
            let response = key_diamond(
                ui,
                pos2(axis.x(seconds), place.center().y),
                (&bar.node, index, serial),
                theme::TEXT,
                session,
            );
            if response.clicked() {
                player.seek(seconds);
            } else if response.drag_started_by(PointerButton::Primary) {
                held = Some(Held::Key {
                    node: bar.node.clone(),
                    index,
                    clock: bar.clock.clone(),
                    component: None,
                });
            }
        }
    }
    held
}

/// A key that can be selected. `serial` tells apart the diamonds of one key.
fn key_diamond(
    ui: &Ui,
    at: Pos2,
    (node, index, serial): (&str, usize, usize),
    color: Color32,
    session: &mut Session,
) -> Response {
    let response = ui.interact(
        Rect::from_center_size(at, vec2(13.0, 15.0)),
        Id::new((node, index, serial)),
        Sense::click_and_drag(),
    );
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Key {} of {node}", index + 1))
    });
    if response.clicked() || response.drag_started() {
        session.select([node.to_owned()]);
        session.key = Some(index);
    }
    let is_selected = session.selected() == Some(node) && session.key == Some(index);
    widgets::diamond(ui.painter(), at, 5.5, if is_selected { theme::MARKER } else { color }, theme::WELL);
    response.on_hover_cursor(CursorIcon::Grab)
}

/// Adds a key that leaves the value at that instant as it is.
fn add_key(session: &mut Session, player: &Player, id: &str, seconds: f64) {
    let seconds = player.now().on_a_frame(seconds);
    if let Some(value) = player.compiled.as_ref().and_then(|compiled| keys::value_at(compiled, id, seconds)) {
        let index = session.edit(|document| keys::split(document, id, seconds, value));
        session.select([id.to_owned()]);
        session.key = index;
    }
}
