//! The curve editor: one `keyframes` node's values over time.

use eframe::egui::{self, Align2, FontId, Id, PointerButton, Pos2, Rect, Sense, Ui, pos2, vec2};
use flipwire_graph::{Curve, Document, Key, Node, Registry, Value};
use serde_json::Value as Json;

use super::{
    Dragged, Timeline,
    mapping::Clock,
    ruler::{self, Axis},
};
use crate::editor::{
    panels::{commands::PendingCommand, theme, widgets},
    preview::player::Player,
    project::{
        edits::{self, keys, wiring},
        meanings::Meanings,
        session::Session,
    },
};

const STEPS: u8 = 40;

/// Maps a node's seconds and values to the screen.
#[derive(Clone, Copy)]
struct Plot<'a> {
    axis: Axis,
    clock: &'a Clock,
    area: Rect,
    values: [f64; 2],
}

impl Plot<'_> {
    fn place(self, seconds: f64, value: f64) -> Pos2 {
        let share = (value - self.values[0]) / (self.values[1] - self.values[0]);
        pos2(
            self.axis.x(self.clock.to_timeline(seconds)),
            self.area.bottom() - self.area.height() * share.clamp(-10.0, 10.0) as f32,
        )
    }

    fn value_at(self, y: f32) -> f64 {
        self.values[0]
            + (self.values[1] - self.values[0]) * f64::from((self.area.bottom() - y) / self.area.height())
    }

    fn grid_step(self) -> f64 {
        ruler::round_step(self.value_at(0.0) - self.value_at(30.0))
    }

    fn paint_grid(self, ui: &Ui) {
        let step = self.grid_step();
        for line in ((self.values[0] / step).ceil() as i64..=(self.values[1] / step).floor() as i64).take(100)
        {
            let y = self.place(0.0, line as f64 * step).y;
            ui.painter().hline(self.area.x_range(), y, (1.0, theme::GRID));
            let label = edits::tidy(line as f64 * step).to_string();
            ui.painter().text(
                pos2(self.area.right() - 4.0, y),
                Align2::RIGHT_BOTTOM,
                label,
                FontId::proportional(11.0),
                theme::DIM_TEXT,
            );
        }
    }

    fn paint_curves(self, ui: &Ui, keys: &[Json]) {
        for [from, to] in keys.array_windows() {
            let curve = Key::from_json(from).map_or(Curve::LINEAR, |key| key.curve());
            for ((start, end), color) in
                components(from).into_iter().zip(components(to)).zip(theme::COMPONENTS)
            {
                let point = |share: f64| {
                    self.place(
                        keys::time(from) + (keys::time(to) - keys::time(from)) * share,
                        start + (end - start) * curve.at(share),
                    )
                };
                ui.painter().line(
                    (0..=STEPS).map(|step| point(f64::from(step) / f64::from(STEPS))).collect(),
                    (1.6, color),
                );
            }
        }
    }

    /// Returns the key that a drag has just begun on.
    fn show_keys(self, ui: &Ui, id: &str, keys: &[Json], session: &mut Session) -> Option<Dragged> {
        let mut dragged = None;
        for (index, key) in keys.iter().enumerate() {
            for (component, (value, color)) in components(key).into_iter().zip(theme::COMPONENTS).enumerate()
            {
                let diamond = super::key_diamond(
                    ui,
                    self.place(keys::time(key), value),
                    (id, index, component),
                    color,
                    session,
                );
                if diamond.drag_started_by(PointerButton::Primary) {
                    let component = (!key["value"].is_string()).then_some(component);
                    dragged = Some(Dragged::Key {
                        node: id.to_owned(),
                        index,
                        clock: self.clock.clone(),
                        component,
                    });
                }
            }
        }
        dragged
    }
}

impl Timeline {
    pub(crate) fn show_curves(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) {
        let axis = self.ruler.show(ui, session, player, pending);
        self.lay_out(session, player, axis);
        let (area, background) = ui.allocate_exact_size(ui.available_size(), Sense::click());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area));
        let document = session.document();
        ui.set_clip_rect(area);
        let Some(node) = shown(&document, wiring::registry(player.compiled.as_deref()), session) else {
            return widgets::hint(ui.painter(), area, "Select something that has keys.");
        };
        let keys = keys::of(node);
        if !ruler::is_dragging(ui) || self.value_range[0] == self.value_range[1] {
            self.value_range = value_range(&keys);
        }
        let clock = self
            .bars
            .iter()
            .find(|bar| bar.node == node.id())
            .map(|bar| bar.clock.clone())
            .unwrap_or_default();
        let plot = Plot { axis, clock: &clock, area, values: self.value_range };
        plot.paint_grid(ui);
        ui.painter().text(
            area.left_top() + vec2(16.0, 4.0),
            Align2::LEFT_TOP,
            node.id(),
            FontId::proportional(12.0),
            theme::DIM_TEXT,
        );

        plot.paint_curves(ui, &keys);
        if let Some((index, [from, to])) =
            session.key.and_then(|index| Some((index, keys.get(index..)?.first_chunk()?)))
        {
            tangents(ui, plot, (node.id(), index), [from, to], session);
        }
        self.dragged = plot.show_keys(ui, node.id(), &keys, session).or(self.dragged.take());
        if let Some(at) = background.interact_pointer_pos().filter(|_| background.double_clicked()) {
            super::add_key(session, player, node.id(), clock.to_local(axis.seconds_at(at.x)));
        }
        self.drag(ui, axis, session, player, |at| {
            Some(edits::stepped(plot.value_at(at.y), plot.grid_step() / 10.0))
        });
        ruler::playhead(ui, area, axis, player);
    }
}

/// The selected `keyframes` node, or else the first that the selected node reads.
fn shown<'a>(document: &'a Document, registry: &Registry, session: &Session) -> Option<Node<'a>> {
    let selected = document.node(session.selected()?)?;
    let drivers = selected.inputs().filter_map(|(port, _)| keys::driver(document, registry, selected, port));
    [selected].into_iter().chain(drivers).find(|node| registry.holds_keys(*node))
}

/// The keys' values, with room above and below.
fn value_range(keys: &[Json]) -> [f64; 2] {
    let values = || keys.iter().flat_map(components);
    let low = values().reduce(f64::min).unwrap_or_default();
    let high = values().reduce(f64::max).unwrap_or_default();
    let margin = if high > low { (high - low) * 0.3 } else { high.abs().max(1.0) };
    [low - margin, high + margin]
}

/// A colour is plotted by its brightness.
fn components(key: &Json) -> Vec<f64> {
    let components = match Key::from_json(key).as_ref().map(Key::value) {
        Ok(Value::Number(clip)) => clip.at(0.0).map(|number| vec![number]),
        Ok(Value::Vec2(clip)) => clip.at(0.0).map(|vec2| vec![vec2.x, vec2.y]),
        Ok(Value::Color(clip)) => clip.at(0.0).map(|color| vec![theme::color32(color).intensity().into()]),
        _ => Ok(Vec::new()),
    };
    components.unwrap_or_default()
}

/// The two handles of the curve that leaves a key. Dragging one makes it a `cubic-bezier`.
fn tangents(
    ui: &Ui,
    plot: Plot<'_>,
    (id, index): (&str, usize),
    [from, to]: [&Json; 2],
    session: &mut Session,
) {
    let spans = components(from).into_iter().zip(components(to));
    let Some((start, end)) = spans.max_by(|a, b| (a.1 - a.0).abs().total_cmp(&(b.1 - b.0).abs())) else {
        return;
    };
    let ends = [plot.place(keys::time(from), start), plot.place(keys::time(to), end)];
    let size = ends[1] - ends[0];
    let mut handles = bezier_like(from["curve"].as_str().unwrap_or("linear"));
    for (side, name) in
        ["Ease out handle", "Ease in handle"].into_iter().enumerate().filter(|_| size.abs().min_elem() > 2.0)
    {
        let at = ends[0] + size * vec2(handles[side][0], handles[side][1]);
        let response =
            ui.interact(Rect::from_center_size(at, vec2(14.0, 14.0)), Id::new(name), Sense::drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, name));
        ui.painter().line_segment([ends[side], at], (1.0, theme::DIM_TEXT));
        ui.painter().circle_filled(at, 3.5, if response.hovered() { theme::MARKER } else { theme::TEXT });
        if let Some(pointer) =
            response.interact_pointer_pos().filter(|_| response.drag_delta() != egui::Vec2::ZERO)
        {
            let share = (pointer - ends[0]) / size;
            handles[side] = [share.x.clamp(0.0, 1.0), share.y];
            let numbers: Vec<String> = handles
                .as_flattened()
                .iter()
                .map(|number| edits::stepped((*number).into(), 0.01).to_string())
                .collect();
            session.edit(|document| {
                keys::set(
                    document,
                    id,
                    index,
                    [("curve", format!("cubic-bezier({})", numbers.join(", ")).into())],
                )
            });
        }
    }
}

/// A `cubic-bezier`'s own handles, or those of one that passes through any other curve at its thirds.
fn bezier_like(text: &str) -> [[f32; 2]; 2] {
    let inner =
        text.trim().strip_prefix("cubic-bezier(").and_then(|rest| rest.strip_suffix(')')).unwrap_or_default();
    if let [a, b, c, d] =
        inner.split(',').filter_map(|number| number.trim().parse().ok()).collect::<Vec<f32>>()[..]
    {
        return [[a, b], [c, d]];
    }
    let [first, second] =
        keys::handles_through_thirds(|share| text.parse().unwrap_or(Curve::LINEAR).at(share));
    [[1.0 / 3.0, first as f32], [2.0 / 3.0, second as f32]]
}
