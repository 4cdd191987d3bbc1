//! One track's values over time.

use eframe::egui::{Align2, Color32, FontId, Pos2, Rect, Ui, pos2};
use flipwire_graph::{Key, Value};

use crate::editor::{
    panels::{
        theme,
        timeline::ruler::{self, Axis},
    },
    project::{
        edits::{self, keys},
        sheet::Track,
    },
};

/// How far apart a curve's points are.
const STEP_POINTS: f32 = 3.0;
const GRID_SPACING: f32 = 30.0;
/// How many values are looked at to find a track's range, beside its keys.
const RANGE_SAMPLES: u8 = 64;
/// The room above and below the values, as a share of their range.
const MARGIN: f64 = 0.12;
/// Larger values lie outside the plot, whose range would overflow.
const MAX_VALUE: f64 = 1e100;

/// Maps the timeline's seconds and a track's values to the screen.
#[derive(Clone, Copy)]
pub(super) struct Plot {
    pub(super) axis: Axis,
    pub(super) area: Rect,
    pub(super) values: [f64; 2],
}

impl Plot {
    pub(super) fn place(self, seconds: f64, value: f64) -> Pos2 {
        let share = (value - self.values[0]) / (self.values[1] - self.values[0]);
        pos2(self.axis.x(seconds), self.area.bottom() - self.area.height() * share.clamp(-10.0, 10.0) as f32)
    }

    pub(super) fn value_at(self, y: f32) -> f64 {
        self.values[0] + self.rise(y - self.area.bottom())
    }

    /// How much a value grows when it is moved down the screen by so many points.
    pub(super) fn rise(self, points: f32) -> f64 {
        (self.values[1] - self.values[0]) * f64::from(-points / self.area.height())
    }

    pub(super) fn grid_step(self) -> f64 {
        ruler::round_step(self.rise(-GRID_SPACING))
    }

    pub(super) fn paint_grid(self, ui: &Ui) {
        let step = self.grid_step();
        for line in ((self.values[0] / step).ceil() as i64..=(self.values[1] / step).floor() as i64).take(100)
        {
            let y = self.place(0.0, line as f64 * step).y;
            let color = if line == 0 { theme::OUTLINE } else { theme::OUTLINE.gamma_multiply(0.35) };
            ui.painter().hline(self.area.x_range(), y, (1.0, color));
            let label = edits::tidy(line as f64 * step).to_string();
            let at = pos2(self.area.right() - 4.0, y);
            ui.painter().text(at, Align2::RIGHT_BOTTOM, label, FontId::proportional(11.0), theme::DIM_TEXT);
        }
    }

    /// Where each of the track's curves crosses the line at `x`.
    pub(super) fn crossings(self, track: &Track, x: f32) -> Vec<Pos2> {
        let seconds = self.axis.seconds_at(x);
        let values = track
            .motion()
            .map(|motion| components(&motion.value, motion.instant(track.clock.to_local(seconds))));
        values.into_iter().flatten().map(|value| self.place(seconds, value)).collect()
    }

    pub(super) fn paint_curves(self, ui: &Ui, track: &Track, colors: [Color32; 2]) {
        let even = (0..=(self.area.width() / STEP_POINTS) as usize)
            .map(|step| self.area.left() + step as f32 * STEP_POINTS);
        // A value may turn or jump at a key.
        let corners = track
            .keys
            .iter()
            .map(|key| self.axis.x(key.seconds))
            .filter(|x| self.area.x_range().contains(*x));
        let mut across: Vec<f32> = even.chain(corners.flat_map(|x| [x - 0.1, x + 0.1])).collect();
        across.sort_by(f32::total_cmp);
        across.dedup_by(|next, kept| *next - *kept < 0.15);
        let mut lines = [Vec::new(), Vec::new()];
        for x in across {
            lines.iter_mut().zip(self.crossings(track, x)).for_each(|(line, point)| line.push(point));
        }
        for (line, color) in lines.into_iter().zip(colors) {
            ui.painter().line(line, (1.6, color));
        }
    }
}

/// What is plotted of a value: a number, or an x and a y. A colour is plotted by its brightness.
pub(super) fn components(value: &Value, seconds: f64) -> Vec<f64> {
    let components = match value {
        Value::Number(clip) => clip.at(seconds).map(|number| vec![number]),
        Value::Vec2(clip) => clip.at(seconds).map(|vec2| vec![vec2.x, vec2.y]),
        Value::Color(clip) => clip.at(seconds).map(|color| vec![theme::color32(color).intensity().into()]),
        _ => Ok(Vec::new()),
    };
    components.unwrap_or_default()
}

/// What is plotted of one key. Among pairs, a number stands for both.
pub(super) fn key_components(track: &Track, index: usize) -> Vec<f64> {
    let Some(motion) = track.motion() else { return Vec::new() };
    let key = track.keys.get(index).and_then(|key| Key::from_json(&key.json).ok());
    let own = key.map(|key| components(key.value(), 0.0)).unwrap_or_default();
    own.into_iter().cycle().take(if matches!(motion.value, Value::Vec2(_)) { 2 } else { 1 }).collect()
}

/// The values that these tracks pass through, with room above and below.
pub(super) fn value_range(tracks: &[&Track]) -> [f64; 2] {
    let of_track = |track: &&Track| {
        let end = track.period().or(track.keys.last().map(|key| keys::time(&key.json))).unwrap_or_default();
        let instants = (0..RANGE_SAMPLES).map(|step| end * f64::from(step) / f64::from(RANGE_SAMPLES));
        let between = instants.filter_map(|seconds| {
            track.motion().map(|motion| components(&motion.value, motion.instant(seconds)))
        });
        between
            .chain((0..track.keys.len()).map(|index| key_components(track, index)))
            .flatten()
            .collect::<Vec<_>>()
    };
    let values: Vec<f64> = tracks.iter().flat_map(of_track).filter(|value| value.abs() < MAX_VALUE).collect();
    let low = values.iter().copied().reduce(f64::min).unwrap_or_default();
    let high = values.iter().copied().reduce(f64::max).unwrap_or_default();
    let margin = if high - low > 1e-9 { (high - low) * MARGIN } else { high.abs().max(1.0) };
    [low - margin, high + margin]
}
