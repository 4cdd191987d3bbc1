//! What a curve plot and a colour ramp share: values at places from 0 to 1, and the gestures on them.

use eframe::egui::{self, CursorIcon, Pos2, Rect, Response, Sense, Ui, Vec2};

/// The most stops that are shown, or that clicks can add.
pub(crate) const MAX_STOPS: usize = 64;
/// Places are rounded to this many steps.
const STEPS: f64 = 100.0;
const REACH_POINTS: f32 = 16.0;

/// Values at places from 0 to 1. A gesture never leaves fewer than two.
pub(crate) struct Stops<'a, T> {
    /// In order.
    pub(crate) places: &'a [f64],
    /// Each one's value.
    pub(crate) values: &'a [T],
    /// The value at any place, which the caller eases as it likes.
    pub(crate) between: &'a dyn Fn(f64) -> T,
    pub(crate) selected: usize,
    /// Otherwise the first and the last keep their places and cannot be removed, and no stop passes another.
    pub(crate) has_free_ends: bool,
}

/// What the user did. The caller owns the stops, and makes the change.
pub(crate) enum StopEdit<T> {
    Select(usize),
    /// Holds only what has changed.
    Move {
        index: usize,
        at: Option<f64>,
        value: Option<T>,
    },
    Add {
        at: f64,
        value: T,
    },
    Remove(usize),
}

impl<T> StopEdit<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> StopEdit<U> {
        match self {
            Self::Select(index) => StopEdit::Select(index),
            Self::Move { index, at, value } => StopEdit::Move { index, at, value: value.map(change) },
            Self::Add { at, value } => StopEdit::Add { at, value: change(value) },
            Self::Remove(index) => StopEdit::Remove(index),
        }
    }
}

/// The places that a stop can go between, unless it is an end.
pub(crate) fn room(places: &[f64], index: usize) -> Option<[f64; 2]> {
    Some([*places.get(index.checked_sub(1)?)?, *places.get(index + 1)?])
}

/// The part of the screen in which the places run from left to right.
pub(super) struct Track<'a> {
    pub(super) area: Rect,
    pub(super) places: &'a [f64],
    pub(super) has_free_ends: bool,
}

impl Track<'_> {
    pub(super) fn x_of(&self, at: f64) -> f32 {
        egui::lerp(self.area.x_range(), at as f32)
    }

    fn place_of(&self, pointer: Pos2) -> f64 {
        (f64::from(egui::remap_clamp(pointer.x, self.area.x_range(), 0.0..=1.0)) * STEPS).round() / STEPS
    }

    /// Where a click on the background asks for a new stop, if one can go there.
    pub(super) fn place_clicked(&self, background: &Response) -> Option<f64> {
        let at = self.place_of(background.interact_pointer_pos().filter(|_| background.clicked())?);
        let is_free = self.places.len() < MAX_STOPS && !self.places.contains(&at);
        is_free.then_some(at)
    }

    /// Makes a stop's sign, at `middle`, answer to the pointer.
    pub(super) fn grip(&self, ui: &Ui, label: &str, middle: Pos2) -> Response {
        let area = Rect::from_center_size(middle, Vec2::splat(REACH_POINTS));
        let grip = ui.interact(area, ui.id().with(label), Sense::click_and_drag());
        grip.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
        grip.on_hover_cursor(CursorIcon::Grab)
    }

    pub(super) fn may_remove(&self, index: usize) -> bool {
        self.places.len() > 2 && (self.has_free_ends || room(self.places, index).is_some())
    }

    /// What the pointer does to a stop. `value_of` gives the value that a drag to a point would change it to.
    pub(super) fn edit<T>(
        &self,
        index: usize,
        grip: &Response,
        value_of: impl FnOnce(Pos2) -> Option<T>,
    ) -> Option<StopEdit<T>> {
        let room = if self.has_free_ends { Some([0.0, 1.0]) } else { room(self.places, index) };
        if grip.secondary_clicked() && self.may_remove(index) {
            return Some(StopEdit::Remove(index));
        }
        let dragged_to =
            grip.interact_pointer_pos().filter(|_| grip.dragged_by(egui::PointerButton::Primary));
        let Some(pointer) = dragged_to else { return grip.clicked().then_some(StopEdit::Select(index)) };
        let at = room.map(|[first, last]| self.place_of(pointer).clamp(first, last));
        Some(StopEdit::Move { index, at, value: value_of(pointer) })
    }
}
