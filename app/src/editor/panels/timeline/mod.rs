//! The graph laid out in time, with its keys.

mod bar_view;
mod bars;
mod curves;
mod labels;
mod mapping;
mod ruler;
mod transport;

use std::sync::Arc;

use eframe::egui::{self, Color32, CursorIcon, Id, Pos2, Rect, Response, Sense, Ui, vec2};
use flipwire_graph::Compiled;

use self::{
    bar_view::BarView,
    bars::Bar,
    mapping::Clock,
    ruler::{Axis, Ruler},
};
use super::{commands::PendingCommand, theme, widgets};
use crate::editor::{
    preview::player::Player,
    project::{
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
    dragged: Option<Dragged>,
    /// The selected node, once its row has been scrolled into sight.
    revealed: Option<String>,
    /// The values that the curve editor shows. They stand still during a drag.
    value_range: [f64; 2],
}

/// What is being dragged, as it was when the drag began.
enum Dragged {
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

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let axis = self.ruler.show(ui, session, player, pending);
        let whole = ui.available_rect_before_wrap();
        self.lay_out(session, player, axis);
        if self.bars.is_empty() {
            let hint = match player.clip_error {
                Some(_) => "The clips will show here once the problem is mended.",
                None => "Nothing moves yet. Click a diamond in the inspector to animate a value.",
            };
            widgets::hint(ui.painter(), whole, hint);
        }
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| self.show_bars(ui, axis, session, player, pending));
        self.drag(ui, axis, session, player, |_| None);
        ruler::playhead(ui, whole, axis, player);
    }

    fn show_bars(
        &mut self,
        ui: &mut Ui,
        axis: Axis,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let document = session.document();
        let rows = self.bars.iter().map(|bar| bar.row + 1).max().unwrap_or(0);
        let size = vec2(ui.available_width(), ROW_HEIGHT * rows as f32 + 4.0);
        let (area, _) = ui.allocate_exact_size(size, Sense::hover());
        let mut labels = Vec::new();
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
            if ui.clip_rect().intersects(place.expand(8.0))
                && let Some(node) = document.node(&bar.node)
            {
                let cut_by = bar.cut_by.and_then(|index| self.bars.get(index));
                let view = BarView { ui, bar, index, cut_by, node, place, axis };
                self.dragged = view.show(session, player, pending).or(self.dragged.take());
                view.add_label(&mut labels);
            }
        }
        labels::show(ui, &labels);
    }

    fn lay_out(&mut self, session: &Session, player: &Player, axis: Axis) {
        let Some((compiled, clip)) = player.compiled.as_ref().zip(player.clip.as_ref()) else {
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
        let roots: Vec<String> = [clip.node.as_str()]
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
        let at = ui.input(|input| input.pointer.latest_pos());
        let is_down = ui.input(|input| input.pointer.primary_down());
        if self.dragged.take_if(|_| ui.input(|input| input.key_pressed(egui::Key::Escape))).is_some() {
            session.edit_afresh(|_| Ok(()));
        }
        let Some(dragged) = &self.dragged else { return };
        let Some(at) = at else { return };
        let now = player.now();
        let seconds = |clock: &Clock| clock.to_local(now.on_a_frame(axis.seconds_at(at.x)));
        match dragged {
            Dragged::Edge { node, clock, compiled } => {
                session.edit_afresh(|document| {
                    duration::set(document, compiled, node, seconds(clock).max(now.fps.recip()))
                });
            }
            Dragged::Key { node, index, clock, component } => {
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
        self.dragged.take_if(|_| !is_down);
    }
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
    widgets::diamond(
        ui.painter(),
        at,
        5.5,
        if is_selected { theme::MARKER } else { color },
        theme::BACKGROUND,
    );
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
