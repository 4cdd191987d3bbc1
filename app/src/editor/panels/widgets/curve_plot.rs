//! A number, or an x and a y, plotted from 0 to 1, with points to drag.

use eframe::egui::{self, Align2, Color32, CursorIcon, Pos2, Rect, Sense, Ui, pos2, vec2};
use flipwire_graph::kurbo::Vec2;

use super::stops::{StopEdit, Stops, Track};
use crate::editor::panels::theme;

const HEIGHT: f32 = 76.0;
const LINE_STEPS: u8 = 96;
/// Dragged values are rounded to this.
const VALUE_STEP: f64 = 0.01;

/// One line of the plot.
#[derive(Clone, Copy)]
enum Channel {
    /// A number, which is both x and y.
    Both,
    X,
    Y,
}

struct Plot<'a> {
    track: Track<'a>,
    /// The values at the bottom and at the top.
    span: [f64; 2],
}

/// Takes the whole width. A click adds a point, a drag moves one, and a right click removes it. Unless it
/// `has_two_lines`, each stop's x and y are the same.
pub(crate) fn show(
    ui: &mut Ui,
    label: &str,
    stops: &Stops<'_, Vec2>,
    has_two_lines: bool,
) -> Option<StopEdit<Vec2>> {
    let (whole, background) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click());
    background.widget_info(|| {
        egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Curve of {label}"))
    });
    let plot = Plot {
        track: Track { area: whole.shrink(8.0), places: stops.places, has_free_ends: stops.has_free_ends },
        span: span(ui, label, stops.values),
    };
    let channels: &[Channel] = if has_two_lines { &[Channel::X, Channel::Y] } else { &[Channel::Both] };
    plot.paint(ui, whole, channels, stops.between);

    let background = background.on_hover_cursor(CursorIcon::Copy);
    let mut edit =
        plot.track.place_clicked(&background).zip(background.interact_pointer_pos()).map(|(at, pointer)| {
            let value = if has_two_lines { (stops.between)(at) } else { Vec2::splat(plot.value_of(pointer)) };
            StopEdit::Add { at, value }
        });
    for (index, (&at, &value)) in stops.places.iter().zip(stops.values).enumerate() {
        for &channel in channels {
            let middle = plot.point(at, channel.of(value));
            let grip =
                plot.track.grip(ui, &format!("Point {} of {label}{}", index + 1, channel.suffix()), middle);
            let fill = if index == stops.selected { theme::MARKER } else { Color32::WHITE };
            ui.painter().circle(
                middle,
                if grip.hovered() { 5.0 } else { 4.0 },
                fill,
                (1.0, theme::BACKGROUND),
            );
            let dragged = |pointer| Some(channel.set(value, plot.value_of(pointer)));
            edit = plot.track.edit(index, &grip, dragged).or(edit);
        }
    }
    edit
}

/// From 0 to a whole number above every point. It holds still during a drag, or the point would run from the pointer.
fn span(ui: &Ui, label: &str, points: &[Vec2]) -> [f64; 2] {
    let values = || points.iter().flat_map(|point| [point.x, point.y]);
    let fitted = [values().fold(0.0, f64::min).floor(), (values().fold(1.0, f64::max) * 1.1).ceil()];
    let id = ui.id().with((label, "span"));
    let is_pressed = ui.input(|input| input.pointer.any_down());
    ui.data_mut(|data| {
        let span = data.get_temp(id).filter(|_| is_pressed).unwrap_or(fitted);
        data.insert_temp(id, span);
        span
    })
}

impl Plot<'_> {
    fn point(&self, at: f64, value: f64) -> Pos2 {
        let [low, high] = self.span;
        let area = self.track.area;
        pos2(
            self.track.x_of(at),
            area.bottom() - area.height() * ((value - low) / (high - low)).clamp(-0.1, 1.1) as f32,
        )
    }

    /// A drag can go on above the plot, but not below it.
    fn value_of(&self, pointer: Pos2) -> f64 {
        let [low, high] = self.span;
        let share = f64::from((self.track.area.bottom() - pointer.y) / self.track.area.height()).max(0.0);
        ((low + share * (high - low)) / VALUE_STEP).round() * VALUE_STEP
    }

    fn paint(&self, ui: &Ui, whole: Rect, channels: &[Channel], between: &dyn Fn(f64) -> Vec2) {
        let painter = ui.painter();
        painter.rect_filled(whole, 3.0, theme::BACKGROUND);
        for value in [0.0, 1.0, self.span[1]] {
            painter.line_segment([0.0, 1.0].map(|at| self.point(at, value)), (1.0, theme::OUTLINE));
        }
        let top_left = self.track.area.translate(vec2(8.0, 1.0));
        super::text(ui, top_left, Align2::LEFT_TOP, &self.span[1].to_string(), 10.0, theme::DIM_TEXT);
        for &channel in channels {
            let places = (0..=LINE_STEPS).map(|step| f64::from(step) / f64::from(LINE_STEPS));
            let line = places.map(|at| self.point(at, channel.of(between(at))));
            painter.line(line.collect(), (1.5, channel.color()));
        }
    }
}

impl Channel {
    fn of(self, value: Vec2) -> f64 {
        match self {
            Self::Both | Self::X => value.x,
            Self::Y => value.y,
        }
    }

    fn set(self, value: Vec2, number: f64) -> Vec2 {
        match self {
            Self::Both => Vec2::splat(number),
            Self::X => Vec2::new(number, value.y),
            Self::Y => Vec2::new(value.x, number),
        }
    }

    fn suffix(self) -> &'static str {
        match self {
            Self::Both => "",
            Self::X => " x",
            Self::Y => " y",
        }
    }

    fn color(self) -> Color32 {
        match self {
            Self::Both => theme::HANDLE_LINE,
            Self::X => theme::COMPONENTS[0],
            Self::Y => theme::COMPONENTS[1],
        }
    }
}
