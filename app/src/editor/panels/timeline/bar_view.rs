//! One bar on screen, with the ends and keys that can be dragged.

use std::sync::Arc;

use eframe::egui::{
    self, Color32, CursorIcon, Id, PointerButton, Rect, Response, Sense, StrokeKind, Ui, pos2, vec2,
};
use flipwire_graph::{Compiled, Node};

use super::{Dragged, add_key, bars::Bar, key_diamond, labels::Label, ruler::Axis};
use crate::editor::{
    panels::{
        commands::{Command, PendingCommand},
        theme,
    },
    preview::player::Player,
    project::{clock, edits::keys, session::Session},
};

pub(super) struct BarView<'a, 'bars> {
    pub(super) ui: &'a Ui,
    pub(super) bar: &'bars Bar,
    /// Tells apart the bars of one node.
    pub(super) index: usize,
    /// The bar whose end cuts this one short.
    pub(super) cut_by: Option<&'bars Bar>,
    pub(super) node: Node<'a>,
    pub(super) place: Rect,
    pub(super) axis: Axis,
}

impl<'bars> BarView<'_, 'bars> {
    /// Returns what a drag has just begun on.
    pub(super) fn show(
        &self,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) -> Option<Dragged> {
        let bar = self.bar;
        let compiled = player.compiled.clone()?;
        self.paint(&compiled, session.selection().contains(&bar.node));
        let body = self.part(self.place, format!("Clip {}", bar.node));
        if body.clicked() {
            session.select([bar.node.clone()]);
            pending.request(Command::Reveal);
        }
        if bar.is_repeat {
            return None;
        }

        let length =
            compiled.value(&bar.wire).map(|value| clock::described(value.length())).unwrap_or_default();
        let body = body.on_hover_text(format!("{}: {}, {length}", bar.node, self.node.kind()));
        let end = self.show_ends(&compiled).filter(|_| player.is_current(session));
        if !self.bar.has_keys {
            return end;
        }
        if let Some(at) = body.interact_pointer_pos().filter(|_| body.double_clicked()) {
            add_key(session, player, &bar.node, bar.clock.to_local(self.axis.seconds_at(at.x)));
        }
        self.show_keys(session, player).or(end)
    }

    /// A short clip's name runs on over its repeats.
    pub(super) fn add_label(&self, labels: &mut Vec<Label<'bars>>) {
        let bar = self.bar;
        let is_first =
            |label: &&mut Label<'_>| bar.is_repeat && label.row == bar.row && label.text == bar.wire;
        if let Some(first) = labels.iter_mut().rfind(is_first) {
            first.room = first.room.union(self.place);
            return;
        }
        let keys = keys::of(self.node).into_iter().filter(|_| self.bar.has_keys && !bar.is_repeat);
        let mut keys: Vec<f32> =
            keys.map(|key| self.axis.x(bar.clock.to_timeline(keys::time(&key)))).collect();
        keys.sort_by(f32::total_cmp);
        labels.push(Label { text: &bar.wire, row: bar.row, room: self.place, keys });
    }

    fn paint(&self, compiled: &Compiled, is_selected: bool) {
        let spec = compiled.registry().get(self.node.kind());
        let fill = spec.map_or(theme::OUTLINE, |spec| theme::category_color(spec.category));
        let fill = fill.gamma_multiply(if self.bar.is_repeat { 0.45 } else { 1.0 });
        let edge = if is_selected && !self.bar.is_repeat { Color32::WHITE } else { Color32::TRANSPARENT };
        self.ui.painter().rect(
            self.place.shrink2(vec2(0.5, 0.0)),
            3.0,
            fill,
            (1.0, edge),
            StrokeKind::Inside,
        );
    }

    fn part(&self, area: Rect, label: String) -> Response {
        let response = self.ui.interact(area, Id::new((&label, self.index)), Sense::click_and_drag());
        let label = if self.bar.is_repeat { format!("Repeat of {}", self.bar.node) } else { label };
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
        response
    }

    fn show_ends(&self, compiled: &Arc<Compiled>) -> Option<Dragged> {
        let bar = self.bar;
        let end = bar
            .seconds
            .map(|seconds| bar.clock.to_timeline(seconds))
            .filter(|end| (bar.span[0] - 1e-9..=bar.span[1] + 1e-9).contains(end));
        let own_end =
            end.filter(|_| !self.bar.has_keys).map(|end| (bar, end, format!("End of {}", bar.node)));
        // Where a bar is cut short, its edge is the end of whatever cuts it.
        let cutter = self.cut_by.filter(|cutter| !cutter.is_repeat);
        let cut = cutter.map(|cutter| (cutter, bar.span[1], format!("Cut of {}", bar.node)));

        let mut dragged = None;
        for (owner, end, label) in own_end.into_iter().chain(cut) {
            let x = self.axis.x(end);
            let grip = self.part(Rect::from_x_y_ranges(x - 5.0..=x + 3.0, self.place.y_range()), label);
            if grip.hovered() || owner.is_endless {
                let color = if grip.hovered() { Color32::WHITE } else { theme::BACKGROUND };
                self.ui.painter().vline(x - 1.0, self.place.y_range(), (2.0, color));
            }
            let grip = grip
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .on_hover_text(format!("The length of {}", owner.node));
            if grip.drag_started_by(PointerButton::Primary) {
                dragged = Some(Dragged::Edge {
                    node: owner.node.clone(),
                    clock: owner.clock.clone(),
                    compiled: compiled.clone(),
                });
            }
        }
        dragged
    }

    fn show_keys(&self, session: &mut Session, player: &mut Player) -> Option<Dragged> {
        let bar = self.bar;
        let mut dragged = None;
        for (index, key) in keys::of(self.node).iter().enumerate() {
            let seconds = bar.clock.to_timeline(keys::time(key));
            // A key that is cut off would lie over another bar. The curve editor has it.
            if !(bar.span[0] - 1e-6..=bar.span[1] + 1e-6).contains(&seconds) {
                continue;
            }
            let at = pos2(self.axis.x(seconds), self.place.center().y);
            let response = key_diamond(self.ui, at, (&bar.node, index, self.index), theme::TEXT, session);
            if response.clicked() {
                player.seek(seconds);
            } else if response.drag_started_by(PointerButton::Primary) {
                dragged = Some(Dragged::Key {
                    node: bar.node.clone(),
                    index,
                    clock: bar.clock.clone(),
                    component: None,
                });
            }
        }
        dragged
    }
}
