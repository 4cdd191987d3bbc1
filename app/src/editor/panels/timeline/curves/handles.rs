//! The handles of a selected key: its tangent's, or those of the curve that leaves it.

use eframe::egui::{PointerButton, Pos2, Rect, Ui, vec2};
use flipwire_graph::{Curve, Value, kurbo::Vec2};

use super::plot::{Plot, key_components};
use crate::editor::{
    panels::{
        theme,
        timeline::{View, marks},
    },
    project::{
        edits::{
            self,
            keys::{
                self,
                shape::{self, Shape},
            },
        },
        sheet::{SAME_SECONDS, Track},
    },
};

/// A tangent's handle is never shorter than this, or it would lie under its key.
const MIN_ARM_POINTS: f32 = 16.0;
/// A slope is measured over at least this much, so that it stays finite.
const MIN_RUN_POINTS: f32 = 2.0;

/// One key of a plotted track.
#[derive(Clone, Copy)]
pub(super) struct PlottedKey<'a> {
    pub(super) plot: Plot,
    pub(super) track: &'a Track,
    pub(super) index: usize,
}

impl View<'_> {
    /// Dragging one handle turns the other too, unless the tangent is broken or Alt breaks it.
    pub(super) fn show_tangent(&mut self, ui: &Ui, PlottedKey { plot, track, index }: PlottedKey<'_>) {
        let Some(motion) = track.motion().filter(|motion| !matches!(motion.value, Value::Color(_))) else {
            return;
        };
        let slopes = motion.slopes(index);
        let key = &track.keys[index];
        let own_time = keys::time(&key.json);
        for (side, name) in ["In", "Out"].into_iter().enumerate() {
            let neighbour = neighbour_seconds(track, index, side);
            let Some((slope, neighbour)) = slopes[side].zip(neighbour) else { continue };
            let way = neighbour - key.seconds;
            let reach = (way.abs() / 3.0).max(plot.axis.seconds_across(MIN_ARM_POINTS)).copysign(way);
            let run = track.clock.to_local(key.seconds + reach) - own_time;
            for (component, value) in key_components(track, index).into_iter().enumerate() {
                let root = plot.place(key.seconds, value);
                let tip = plot.place(key.seconds + reach, value + [slope.x, slope.y][component] * run);
                let label =
                    format!("{name} tangent{} of key {} of {}", ["", " y"][component], index + 1, track.id);
                if !handle(ui, root, tip, &label) {
                    continue;
                }
                let id = track.id.clone();
                let clock = track.clock.clone();
                let was_broken = key.json["tangent"].is_object();
                let is_number = matches!(motion.value, Value::Number(_));
                let before = slopes.map(|own| own.unwrap_or(slope));
                self.start_edit(ui, move |document, pointer| {
                    let sign = way.signum() as f32;
                    let x = root.x + sign * (sign * (pointer.at.x - root.x)).max(MIN_RUN_POINTS);
                    let new = (plot.value_at(pointer.at.y) - value)
                        / (clock.to_local(plot.axis.seconds_at(x)) - own_time);
                    let turned = |old: Vec2| match component {
                        _ if !new.is_finite() => old,
                        _ if is_number => Vec2::splat(new),
                        0 => Vec2::new(new, old.y),
                        _ => Vec2::new(old.x, new),
                    };
                    let is_broken = was_broken || pointer.modifiers.alt;
                    let slopes = [0, 1]
                        .map(|own| if own == side || !is_broken { turned(before[own]) } else { before[own] });
                    shape::set_slopes(document, &id, index, slopes, is_broken).map(|()| None)
                });
            }
        }
    }

    /// The two handles of the curve that leaves a key, if no tangent shapes it. Dragging one makes it a `cubic-bezier`.
    pub(super) fn show_easing(&mut self, ui: &Ui, PlottedKey { plot, track, index }: PlottedKey<'_>) {
        let Some((motion, [from, to])) = track.motion().zip(track.keys[index..].first_chunk()) else {
            return;
        };
        let has_slope = motion.slopes(index)[1].or(motion.slopes(index + 1)[0]).is_some();
        let spans = key_components(track, index).into_iter().zip(key_components(track, index + 1));
        let widest = spans.max_by(|a, b| (a.1 - a.0).abs().total_cmp(&(b.1 - b.0).abs()));
        let Some((start, end)) = widest.filter(|_| !has_slope && from.shape != Shape::Held) else {
            return;
        };
        let ends = [plot.place(from.seconds, start), plot.place(to.seconds, end)];
        let size = ends[1] - ends[0];
        if size.abs().min_elem() <= 2.0 {
            return;
        }
        let handles = bezier_like(from.json["curve"].as_str().unwrap_or("linear"));
        for (side, label) in ["Ease out handle", "Ease in handle"].into_iter().enumerate() {
            if !handle(ui, ends[side], ends[0] + size * vec2(handles[side][0], handles[side][1]), label) {
                continue;
            }
            let id = track.id.clone();
            self.start_edit(ui, move |document, pointer| {
                let share = (pointer.at - ends[0]) / size;
                let mut handles = handles;
                handles[side] = [share.x.clamp(0.0, 1.0), share.y];
                let numbers = handles
                    .as_flattened()
                    .iter()
                    .map(|number| edits::stepped((*number).into(), 0.01).to_string());
                let curve = format!("cubic-bezier({})", numbers.collect::<Vec<_>>().join(", "));
                keys::set(document, &id, index, [("curve", curve.into())]).map(|_| None)
            });
        }
    }
}

/// Where on the timeline the key before this one lies, for `side` 0, or the key after it. In a loop that may be in
/// another round.
fn neighbour_seconds(track: &Track, index: usize, side: usize) -> Option<f64> {
    if let Some(key) = (index + 2 * side).checked_sub(1).and_then(|other| track.keys.get(other)) {
        return Some(key.seconds);
    }
    let period = track.period()?;
    let (across, offset) =
        if side == 0 { (track.keys.last()?, -period) } else { (track.keys.first()?, period) };
    let seconds = track.clock.to_timeline(keys::time(&across.json) + offset);
    // Keys at both ends of a loop lie on one instant, and each has the handle of its own side.
    ((seconds - track.keys[index].seconds).abs() > SAME_SECONDS).then_some(seconds)
}

/// Returns whether a drag has just begun on its tip.
fn handle(ui: &Ui, root: Pos2, tip: Pos2, label: &str) -> bool {
    let response =
        marks::widget(ui, Rect::from_center_size(tip, vec2(12.0, 12.0)), ui.id().with(label), label);
    ui.painter().line_segment([root, tip], (1.0, theme::DIM_TEXT));
    let fill = if response.hovered() { theme::MARKER } else { theme::BACKGROUND };
    ui.painter().circle(tip, 3.0, fill, (1.2, theme::TEXT));
    response.drag_started_by(PointerButton::Primary)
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
