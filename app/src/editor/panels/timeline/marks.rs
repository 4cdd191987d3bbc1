//! Keys on screen: one key, or all that a row sums up on one frame. They are selected, dragged and scaled here.

use eframe::egui::{
    self, Align2, Color32, CursorIcon, Id, PointerButton, Pos2, Rangef, Rect, Response, Sense, StrokeKind,
    Ui, Vec2, pos2, vec2,
};
use serde_json::Value as Json;

use super::{View, drag::Pointer};
use crate::editor::{
    panels::{theme, widgets},
    project::{
        edits::keys::{pose, retime::Keys, shape::Shape},
        key_selection::KeySet,
        sheet::{SAME_SECONDS, Track, TrackKey},
    },
};

const RADIUS: f32 = 5.5;
const HIT_SIZE: Vec2 = vec2(13.0, 14.0);
/// Keys that are closer than this are drawn as one.
const MIN_SPACING: f32 = 2.0;
/// How far outside the selected keys their grips lie.
const GRIP_OFFSET: f32 = 10.0;

/// Keys of one instant, shown as one.
pub(super) struct Mark<'a> {
    pub(super) id: Id,
    pub(super) label: String,
    pub(super) at: Pos2,
    /// There is at least one.
    pub(super) keys: &'a [&'a TrackKey],
    pub(super) color: Color32,
}

/// A widget that is painted elsewhere.
pub(super) fn widget(ui: &Ui, area: Rect, id: Id, label: &str) -> Response {
    let response = ui.interact(area, id, Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    response
}

impl View<'_> {
    /// Selects keys, and with them their track or, for several, the node or the bones that those move.
    pub(super) fn select(&mut self, ids: KeySet) {
        let sheet = self.sheet.clone();
        self.select_tracks(&sheet.tracks_of(&ids).collect::<Vec<_>>());
        self.session.keys.set(ids);
    }

    pub(super) fn select_tracks(&mut self, tracks: &[&Track]) {
        let [first, rest @ ..] = tracks else { return };
        if rest.is_empty() && first.channel().is_none() {
            self.session.select([first.id.node.clone()]);
        } else if rest.iter().all(|track| track.owner() == first.owner()) && !self.select_bones_of(tracks) {
            self.session.select([first.target.node.clone()]);
        }
    }

    /// As [`select`](Self::select). With Shift they are added, or taken away if they all are selected.
    pub(super) fn pick(&mut self, ui: &Ui, ids: KeySet) {
        let selected = &self.session.keys.ids;
        self.select(match ui.input(|input| input.modifiers.shift) {
            true if ids.is_subset(selected) => selected - &ids,
            true => selected | &ids,
            false => ids,
        });
    }

    /// Returns whether a drag has just begun on it.
    pub(super) fn show_mark(&mut self, ui: &Ui, mark: &Mark<'_>) -> bool {
        let response = widget(ui, Rect::from_center_size(mark.at, HIT_SIZE), mark.id, &mark.label);
        let selected = mark.keys.iter().filter(|key| self.session.keys.ids.contains(&key.id)).count();
        let is_selected = selected == mark.keys.len();
        let is_grabbed = response.drag_started_by(PointerButton::Primary);
        if response.clicked() || (!is_selected && (is_grabbed || response.secondary_clicked())) {
            self.pick(ui, mark.keys.iter().map(|key| key.id.clone()).collect());
        }
        if response.clicked() && !ui.input(|input| input.modifiers.shift) {
            self.player.seek(mark.keys[0].seconds);
        }
        let fill = if is_selected { theme::MARKER } else { mark.color };
        let edge = match selected {
            _ if response.hovered() => Color32::WHITE,
            1.. if !is_selected => theme::MARKER,
            _ => theme::SEPARATOR,
        };
        paint(ui.painter(), mark, fill, edge);
        response.on_hover_cursor(CursorIcon::Grab).context_menu(|ui| self.key_menu(ui));
        is_grabbed
    }

    /// Drags the selected keys so that the one at `grabbed` lands on frames; with Alt, copies of them. `change` may
    /// alter each besides, and `steer` the pointer.
    pub(super) fn drag_keys(
        &mut self,
        ui: &Ui,
        grabbed: f64,
        steer: fn(Pointer) -> Vec2,
        change: impl Fn(&Track, &mut Json, Vec2) + 'static,
    ) {
        let sheet = self.sheet.clone();
        let ids = self.session.keys.ids.clone();
        let axis = self.axis;
        self.start_edit(ui, move |document, pointer| {
            let keys = Keys { sheet: &sheet, ids: &ids };
            let moved = steer(pointer);
            let landing = axis.on_a_frame(grabbed + axis.seconds_across(moved.x));
            // A key between two frames stays there until it is dragged towards another.
            let seconds = if moved.x.abs() < MIN_SPACING { 0.0 } else { landing - grabbed };
            match pointer.modifiers.alt {
                true => keys.shift_copies(document, seconds),
                false => keys.shift(document, seconds, |track, key| change(track, key, moved)),
            }
            .map(Some)
        });
    }

    /// Drags the selected keys in time alone.
    pub(super) fn slide_keys(&mut self, ui: &Ui, grabbed: f64) {
        self.drag_keys(ui, grabbed, |pointer| pointer.moved, |_, _, _| {});
    }

    /// Whether a key there would show, and not be hidden by one at `last`, which it then becomes.
    pub(super) fn has_room(&self, x: f32, last: &mut f32) -> bool {
        let has_room = self.lanes.expand(RADIUS).contains(x) && (x - *last).abs() >= MIN_SPACING;
        if has_room {
            *last = x;
        }
        has_room
    }

    /// A track's keys, on a line that slides them all. Returns the line.
    pub(super) fn show_track(&mut self, ui: &Ui, track: &Track, y: f32) -> Option<Response> {
        let first = track.keys.first()?;
        let ends = [first, track.keys.last()?].map(|key| self.axis.x(key.seconds));
        let span = Rangef::new(ends[0].min(ends[1]), ends[0].max(ends[1]));
        let area = Rect::from_x_y_ranges(span, Rangef::point(y).expand(2.5));
        let line = widget(ui, area, ui.id().with((&track.id, "line")), &format!("Slide {}", track.title()));
        let is_lit = line.hovered() || track.keys.iter().all(|key| self.session.keys.ids.contains(&key.id));
        let color = if is_lit { theme::MARKER.gamma_multiply(0.6) } else { theme::OUTLINE };
        ui.painter().hline(span, y, (2.0, if track.is_broken { theme::ERROR_FILL } else { color }));
        if line.drag_started_by(PointerButton::Primary) {
            self.select(track.key_ids().collect());
            self.slide_keys(ui, first.seconds);
        }
        let mut last = f32::INFINITY;
        // Of two at one time, the later gives the value.
        for (index, key) in track.keys.iter().enumerate().rev() {
            let at = pos2(self.axis.x(key.seconds), y);
            if self.has_room(at.x, &mut last) {
                let id = ui.id().with((&track.id, index));
                let label = format!("Key {} of {}", index + 1, track.id);
                if self.show_mark(ui, &Mark { id, label, at, keys: &[key], color: theme::TEXT }) {
                    self.slide_keys(ui, key.seconds);
                }
            }
        }
        Some(line.on_hover_cursor(CursorIcon::ResizeHorizontal))
    }

    /// One mark for each instant at which any of the tracks has a key. `name` says whose they are.
    pub(super) fn show_sum(&mut self, ui: &Ui, name: &str, tracks: &[&Track], y: f32) {
        let mut all: Vec<&TrackKey> = tracks.iter().flat_map(|track| &track.keys).collect();
        all.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let mut last = f32::INFINITY;
        for (index, keys) in all.chunk_by(|a, b| b.seconds - a.seconds < SAME_SECONDS).enumerate() {
            let seconds = keys[0].seconds;
            let at = pos2(self.axis.x(seconds), y);
            if self.has_room(at.x, &mut last) {
                let id = ui.id().with((name, y.to_bits(), index));
                let label = format!("{name} at frame {:.0}", seconds * self.axis.fps);
                if self.show_mark(ui, &Mark { id, label, at, keys, color: theme::HANDLE_LINE }) {
                    self.slide_keys(ui, seconds);
                }
            }
        }
    }

    /// The row under the ruler that sums up every track, and has the grips that scale the selected keys.
    pub(super) fn show_summary(&mut self, ui: &Ui, row: Rect) {
        let sheet = self.sheet.clone();
        ui.painter().rect_filled(row, 0.0, theme::GRID);
        if sheet.tracks.is_empty() {
            return;
        }
        widgets::text(
            ui,
            row.shrink2(vec2(8.0, 0.0)),
            Align2::RIGHT_CENTER,
            "all keys",
            10.0,
            theme::DIM_TEXT,
        );
        let empty = widget(ui, row, ui.id().with("summary"), "Row of all keys");
        self.offer_box(ui, &empty, &empty);
        if let Some([first, last]) =
            sheet.extent(&self.session.keys.ids).filter(|[first, last]| last - first > SAME_SECONDS)
        {
            let span = Rect::from_x_y_ranges(self.axis.x(first)..=self.axis.x(last), row.y_range());
            ui.painter().rect_filled(
                span.expand2(vec2(GRIP_OFFSET, -1.0)),
                2.0,
                theme::MARKER.gamma_multiply(0.14),
            );
            self.show_grip(ui, row, "Scale the keys by their start", first, last);
            self.show_grip(ui, row, "Scale the keys by their end", last, first);
        }
        self.show_sum(ui, "All keys", &sheet.tracks.iter().collect::<Vec<_>>(), row.center().y);
        let axis = self.axis;
        self.show_box(ui, &empty, |area| {
            let inside = sheet.keys().filter(|key| area.x_range().contains(axis.x(key.seconds)));
            inside.map(|key| key.id.clone()).collect()
        });
    }

    /// Drags the keys at the instant `end`, and scales the others between those and the `anchor`.
    fn show_grip(&mut self, ui: &Ui, row: Rect, label: &str, end: f64, anchor: f64) {
        let x = self.axis.x(end) + GRIP_OFFSET.copysign((end - anchor) as f32);
        let area = Rect::from_x_y_ranges(Rangef::point(x).expand(4.0), row.y_range());
        let grip = widget(ui, area, ui.id().with(label), label);
        let color = if grip.hovered() { Color32::WHITE } else { theme::MARKER };
        ui.painter().rect_filled(area.shrink2(vec2(2.0, 1.0)), 1.5, color);
        if grip
            .on_hover_cursor(CursorIcon::ResizeHorizontal)
            .on_hover_text(label)
            .drag_started_by(PointerButton::Primary)
        {
            let sheet = self.sheet.clone();
            let ids = self.session.keys.ids.clone();
            let axis = self.axis;
            self.start_edit(ui, move |document, pointer| {
                let landing = axis.on_a_frame(end + axis.seconds_across(pointer.moved.x));
                let one_frame = (axis.fps * (end - anchor).abs()).recip().min(1.0);
                let factor = ((landing - anchor) / (end - anchor)).max(one_frame);
                Keys { sheet: &sheet, ids: &ids }.scale(document, anchor, factor, axis.fps).map(Some)
            });
        }
    }

    /// Adds a key to each track on the frame nearest to `x`, which leaves the motion as it is.
    pub(super) fn add_keys(&mut self, tracks: &[&Track], x: f32) {
        let seconds = self.axis.frame_at(x);
        let added: Option<KeySet> = self.session.edit(|document| {
            tracks.iter().map(|track| pose::key_at(document, track, track.clock.to_local(seconds))).collect()
        });
        if let Some(added) = added {
            match tracks {
                [_, _, ..] if tracks.iter().all(|track| track.bone.is_none()) => self.session.select([]),
                _ => self.select_tracks(tracks),
            }
            self.session.keys.set(added);
            // Past the end of a loop, the key has gone round it.
            let in_loop =
                |track: &&Track| track.clock.to_timeline(track.in_loop(track.clock.to_local(seconds)));
            self.player
                .seek(tracks.first().filter(|track| track.own_period().is_some()).map_or(seconds, in_loop));
        }
    }
}

/// A disc eases, a square holds, and a diamond does neither or stands for keys of several kinds.
fn paint(painter: &egui::Painter, mark: &Mark<'_>, fill: Color32, edge: Color32) {
    let shapes = || mark.keys.iter().map(|key| &key.shape);
    if shapes().all(|shape| matches!(shape, Shape::Smooth | Shape::Curve(_))) {
        painter.circle(mark.at, RADIUS - 1.0, fill, (1.0, edge));
    } else if shapes().all(|shape| *shape == Shape::Held) {
        let square = Rect::from_center_size(mark.at, Vec2::splat(1.5 * RADIUS));
        painter.rect(square, 0.0, fill, (1.0, edge), StrokeKind::Middle);
    } else {
        widgets::diamond(painter, mark.at, RADIUS, fill, edge);
    }
}
