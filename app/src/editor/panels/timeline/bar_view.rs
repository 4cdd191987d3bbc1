//! One clip's bar on screen, which slides, and whose end can be dragged.

use eframe::egui::{
    Align2, Color32, CursorIcon, PointerButton, Rangef, Rect, Response, StrokeKind, Ui, vec2,
};
use flipwire_graph::Meaning;

use super::{View, bars::Bar, bones::key_fate, marks};
use crate::editor::{
    panels::{theme, widgets},
    project::{clock, edits::duration, meanings::Meanings, rig::cycle},
};

impl View<'_> {
    /// Shows `bars[index]`.
    pub(super) fn show_bar(&mut self, ui: &Ui, bars: &[Bar], index: usize, height: Rangef) {
        let bar = &bars[index];
        let place = Rect::from_x_y_ranges(self.axis.x(bar.span[0])..=self.axis.x(bar.span[1]), height);
        if !ui.is_rect_visible(place.expand(8.0)) {
            return;
        }
        self.paint_bar(ui, bar, place);
        let label = format!("{} {}", if bar.is_repeat { "Repeat of" } else { "Clip" }, bar.node);
        let body = marks::widget(ui, place, ui.id().with(("bar", index)), &label);
        if body.clicked() {
            self.select_node(&bar.node);
        }
        if bar.is_repeat {
            return;
        }
        if body.drag_started_by(PointerButton::Primary) {
            self.slide_bar(ui, bar);
        }
        body.on_hover_ui(|ui| drop(ui.label(self.described(bar))));

        let own_end = bar.seconds.map(|seconds| bar.clock.to_timeline(seconds));
        if let Some(end) = own_end.filter(|end| (bar.span[0] - 1e-9..=bar.span[1] + 1e-9).contains(end)) {
            let grip = self.end_grip(ui, end, height, (index, &format!("End of {}", bar.node)));
            self.show_end(ui, grip, bar);
        }
        // Where a bar is cut short, its edge is the end of whatever cuts it.
        if let Some(cutter) = bar.cut_by.and_then(|index| bars.get(index)).filter(|cutter| !cutter.is_repeat)
        {
            let grip = self.end_grip(ui, bar.span[1], height, (index, &format!("Cut of {}", bar.node)));
            self.show_end(ui, grip, cutter);
        }
    }

    fn paint_bar(&self, ui: &Ui, bar: &Bar, place: Rect) {
        let document = self.session.document();
        let category =
            || Some(self.player.compiled.as_ref()?.registry().spec_of(document.node(&bar.node)?)?.category);
        let fill = if bar.is_broken {
            theme::ERROR_FILL
        } else {
            category().map_or(theme::OUTLINE, theme::category_color)
        };
        let fill = fill.gamma_multiply(if bar.is_repeat { 0.45 } else { 1.0 });
        let is_selected = !bar.is_repeat && self.session.selection().contains(&bar.node);
        let edge = if is_selected { Color32::WHITE } else { Color32::TRANSPARENT };
        ui.painter().rect(place.shrink2(vec2(0.5, 0.0)), 3.0, fill, (1.0, edge), StrokeKind::Inside);
        if !bar.is_repeat {
            let room =
                place.intersect(ui.clip_rect().expand2(vec2(0.0, place.height()))).shrink2(vec2(8.0, 0.0));
            widgets::text(ui, room, Align2::LEFT_CENTER, &bar.wire, 11.0, theme::TEXT);
        }
    }

    fn described(&self, bar: &Bar) -> String {
        let document = self.session.document();
        let kind = document.node(&bar.node).map_or("", |node| node.kind());
        let value = self.player.compiled.as_ref().and_then(|compiled| compiled.value(&bar.wire).ok());
        let length = value.map_or_else(|| "no result".to_owned(), |value| clock::described(value.length()));
        format!("{}: {kind}, {length}. Drag it to start later", bar.node)
    }

    fn slide_bar(&mut self, ui: &Ui, bar: &Bar) {
        let Some(compiled) = self.player.compiled.clone().filter(|_| self.player.is_current(self.session))
        else {
            return;
        };
        let Bar { node, clock, span: [start, _], .. } = bar.clone();
        let axis = self.axis;
        self.start_edit(ui, move |document, pointer| {
            let by = (axis.seconds_across(pointer.moved.x) * axis.fps).round() / axis.fps;
            duration::slide(document, &compiled, &node, clock.to_local(start + by) - clock.to_local(start))
                .map(|()| None)
        });
    }

    /// `index` tells apart the bars of one node.
    fn end_grip(&self, ui: &Ui, seconds: f64, height: Rangef, (index, label): (usize, &str)) -> Response {
        let x = self.axis.x(seconds);
        marks::widget(
            ui,
            Rect::from_x_y_ranges(x - 5.0..=x + 3.0, height),
            ui.id().with((label, index)),
            label,
        )
    }

    /// Lets a grip set the length of `owner`.
    fn show_end(&mut self, ui: &Ui, grip: Response, owner: &Bar) {
        if grip.hovered() || owner.is_endless {
            let color = if grip.hovered() { Color32::WHITE } else { theme::BACKGROUND };
            ui.painter().vline(grip.rect.center().x, grip.rect.y_range(), (2.0, color));
        }
        let grip = grip
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text(format!("The length of {}", owner.node));
        let is_grabbed = grip.drag_started_by(PointerButton::Primary) && self.player.is_current(self.session);
        let Some(compiled) = self.player.compiled.clone().filter(|_| is_grabbed) else { return };
        let Bar { node, clock, seconds, .. } = owner.clone();
        let gain = duration::gain(&self.session.document(), &compiled, self.session.project().files(), &node);
        let axis = self.axis;
        self.start_edit(ui, move |document, pointer| {
            let wanted = clock.to_local(axis.frame_at(pointer.at.x)).max(axis.fps.recip());
            let asked = seconds.zip(gain).map_or(wanted, |(before, gain)| before + (wanted - before) / gain);
            match document
                .node(&node)
                .filter(|own| compiled.registry().has_port_that_means(*own, Meaning::Tracks))
            {
                Some(_) => cycle::set_length(
                    document,
                    compiled.registry(),
                    &node,
                    asked,
                    key_fate(pointer, axis.fps),
                ),
                None => duration::set(document, &compiled, &node, asked),
            }
            .map(|()| None)
        });
    }
}
