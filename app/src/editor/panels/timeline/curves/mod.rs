//! The curve editor: the values of several tracks over time.

mod handles;
mod list;
mod plot;

use std::collections::{BTreeSet, HashMap};

use eframe::egui::{self, Align, Color32, Layout, Pos2, Rect, Response, Ui, UiBuilder, Vec2, vec2};
use serde_json::{Value as Json, json};

use self::{handles::PlottedKey, plot::Plot};
use super::{
    View, child,
    drag::Pointer,
    marks::{self, Mark},
    ruler,
};
use crate::editor::{
    panels::{
        commands::{Command, keys::KeyCommand},
        widgets,
    },
    project::{
        edits::{
            self,
            keys::{pose, shape::Shape},
        },
        rig::tracks::Channel,
        sheet::Track,
        track_id::TrackId,
    },
};

/// No more tracks than this are plotted unasked.
const MAX_FOLLOWED: usize = 16;
/// With more keys selected than this, their handles would hide the curves.
const MAX_WITH_HANDLES: usize = 24;
/// The room for the grid's numbers, at the right.
const NUMBERS_WIDTH: f32 = 44.0;
/// The curves keep this far from the top, where the buttons are.
const BUTTONS_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub(super) struct Curves {
    plotted: BTreeSet<TrackId>,
    /// The tracks that the selection last called for. What is selected in the plot itself leaves the others there.
    followed: BTreeSet<TrackId>,
    /// The values that show, by port. Like ports share theirs, so that they can be compared. They stand still
    /// during a drag.
    ranges: HashMap<String, [f64; 2]>,
}

/// A track on screen.
struct Curve<'a> {
    track: &'a Track,
    plot: Plot,
    colors: [Color32; 2],
}

impl Curves {
    pub(super) fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let (names, area) = ui.max_rect().split_left_right_at_x(view.lanes.min);
        list::show(&mut child(ui, names), view, &mut self.plotted);
        let wanted = wanted(view);
        if wanted != self.followed && view.drag.is_none() {
            // An undo may only drop the selection, and must not take the curve that it changed out of sight.
            let kept = wanted.is_subset(&self.followed)
                && wanted.is_subset(&self.plotted)
                && view.session.keys.ids.is_empty()
                && view.session.rig.bones.is_empty();
            if !kept {
                self.plotted = wanted;
            }
        }
        let sheet = view.sheet.clone();
        let tracks: Vec<_> =
            sheet.tracks.iter().enumerate().filter(|(_, track)| self.plotted.contains(&track.id)).collect();
        if !ruler::is_dragging(ui) {
            self.ranges.clear();
        }
        let mut curves = Vec::new();
        for (index, track) in &tracks {
            let alike =
                || tracks.iter().map(|(_, own)| *own).filter(|own| own.property() == track.property());
            let values = self
                .ranges
                .entry(track.property())
                .or_insert_with(|| plot::value_range(&alike().collect::<Vec<_>>()));
            curves.push(Curve {
                track,
                plot: Plot {
                    axis: view.axis,
                    area: area.with_min_y(area.top() + BUTTONS_HEIGHT),
                    values: *values,
                },
                colors: list::colors(*index),
            });
        }
        show_plot(&mut child(ui, area), view, &curves);
        self.followed = self::wanted(view);
    }
}

/// The tracks of the selected keys, nodes and bones or, if there are none, the first of the sheet.
fn wanted(view: &View<'_>) -> BTreeSet<TrackId> {
    let of_nodes = view.session.selection().iter().take(MAX_FOLLOWED);
    let of_nodes = of_nodes.flat_map(|id| pose::tracks_of(&view.sheet, id));
    let of_bones = view.sheet.tracks.iter().filter(|track| view.is_bone_selected(track));
    let mut tracks: Vec<&Track> = view.sheet.tracks_of(&view.session.keys.ids).chain(of_bones).collect();
    tracks.extend(of_nodes.filter(|track| track.bone.is_none() || view.session.rig.bones.is_empty()));
    if tracks.is_empty() {
        tracks.extend(&view.sheet.tracks);
    }
    tracks.into_iter().take(MAX_FOLLOWED).map(|track| track.id.clone()).collect()
}

fn show_plot(ui: &mut Ui, view: &mut View<'_>, curves: &[Curve<'_>]) {
    let area = ui.max_rect();
    let has_selected_keys =
        |curve: &&Curve<'_>| curve.track.keys_among(&view.session.keys.ids).next().is_some();
    let Some(active) = curves.iter().find(has_selected_keys).or(curves.first()) else {
        let hint =
            if view.sheet.tracks.is_empty() { "Nothing is keyed yet." } else { "Tick a track to plot it." };
        return widgets::hint(ui.painter(), area, hint);
    };
    active.plot.paint_grid(ui);
    let surface = marks::widget(ui, area, ui.id().with("surface"), "Plot");
    view.offer_box(ui, &surface, &surface);
    use_empty_space(ui, view, &surface, curves);
    for curve in curves {
        curve.plot.paint_curves(ui, curve.track, curve.colors);
    }
    for curve in curves {
        show_handles(ui, view, curve);
    }
    for curve in curves {
        show_keys(ui, view, curve, curves);
    }
    view.show_box(ui, &surface, |area| {
        let inside = curves.iter().flat_map(|curve| {
            let is_inside = move |(index, _): &(usize, _)| curve.places(*index).any(|at| area.contains(at));
            curve.track.keys.iter().enumerate().filter(is_inside)
        });
        inside.map(|(_, key)| key.id.clone()).collect()
    });
    show_tangent_buttons(ui, view, area, active.track);
}

impl Curve<'_> {
    /// Where a key lies on each of the track's curves.
    fn places(&self, index: usize) -> impl Iterator<Item = Pos2> {
        let seconds = self.track.keys[index].seconds;
        plot::key_components(self.track, index).into_iter().map(move |value| self.plot.place(seconds, value))
    }
}

/// A double click adds a key to the nearest curve, and the other button opens the menu of the selected keys.
fn use_empty_space(ui: &Ui, view: &mut View<'_>, surface: &Response, curves: &[Curve<'_>]) {
    if let Some(at) = ui.input(|input| input.pointer.latest_pos()).filter(|_| surface.double_clicked()) {
        let distance = |curve: &Curve<'_>| {
            curve
                .plot
                .crossings(curve.track, at.x)
                .into_iter()
                .map(|on| on.distance(at))
                .fold(f32::INFINITY, f32::min)
        };
        if let Some(nearest) = curves.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            view.add_keys(&[nearest.track], at.x);
        }
    }
    if surface.secondary_clicked() {
        view.session.keys.has_focus = true;
    }
    surface.context_menu(|ui| view.key_menu(ui));
}

fn show_handles(ui: &Ui, view: &mut View<'_>, curve: &Curve<'_>) {
    let count = view.session.keys.ids.len();
    for (index, key) in curve.track.keys.iter().enumerate() {
        if count <= MAX_WITH_HANDLES && view.session.keys.ids.contains(&key.id) {
            let key = PlottedKey { plot: curve.plot, track: curve.track, index };
            view.show_tangent(ui, key);
            if count == 1 {
                view.show_easing(ui, key);
            }
        }
    }
}

fn show_keys(ui: &Ui, view: &mut View<'_>, curve: &Curve<'_>, all: &[Curve<'_>]) {
    let track = curve.track;
    let mut last = f32::INFINITY;
    for (index, key) in track.keys.iter().enumerate() {
        // Two keys at one time are the two ends of a jump, and both show.
        let is_jump = track.keys[..index].last().is_some_and(|before| before.seconds == key.seconds);
        if !view.has_room(view.axis.x(key.seconds), &mut last) && !is_jump {
            continue;
        }
        for (component, at) in curve.places(index).enumerate() {
            let id = ui.id().with((&track.id, index, component));
            let label = format!("Key {} of {}", index + 1, track.id);
            if view.show_mark(ui, &Mark { id, label, at, keys: &[key], color: curve.colors[component] }) {
                let plots: HashMap<TrackId, Plot> =
                    all.iter().map(|own| (own.track.id.clone(), own.plot)).collect();
                view.drag_keys(ui, key.seconds, along_one_axis, move |track, key, moved| {
                    if let Some(plot) = plots.get(&track.id).filter(|_| moved.y != 0.0) {
                        lift(track, key, component, plot.rise(moved.y), plot.grid_step() / 10.0);
                    }
                });
            }
        }
    }
}

/// Shift keeps a drag to the time or to the value.
fn along_one_axis(Pointer { moved, modifiers, .. }: Pointer) -> Vec2 {
    match modifiers.shift {
        true if moved.x.abs() > moved.y.abs() => vec2(moved.x, 0.0),
        true => vec2(0.0, moved.y),
        false => moved,
    }
}

/// Adds to a key's number, or to one component of its pair. A colour stays as it is.
fn lift(track: &Track, key: &mut Json, component: usize, by: f64, step: f64) {
    let Some(old) = edits::vec2_of(&key["value"]) else { return };
    let lifted = |value: f64| edits::stepped(value + by, step);
    key["value"] = match (plot::key_components(track, 0).len(), component) {
        _ if track.channel() == Some(Channel::Frame) => edits::stepped((old.x + by).max(0.0), 1.0),
        (2, 0) => json!([lifted(old.x), edits::tidy(old.y)]),
        (2, _) => json!([edits::tidy(old.x), lifted(old.y)]),
        _ => lifted(old.x),
    };
}

/// Over the plot's top right corner, with the name of what the grid's numbers measure.
fn show_tangent_buttons(ui: &mut Ui, view: &mut View<'_>, area: Rect, measured: &Track) {
    let corner = area.with_max_x(area.right() - NUMBERS_WIDTH).shrink(3.0);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(corner).layout(Layout::right_to_left(Align::Min)));
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.weak(measured.property());
    ui.add_space(6.0);
    let selected = view.sheet.keys().filter(|key| view.session.keys.ids.contains(&key.id));
    let shapes: Vec<Shape> = selected.map(|key| key.shape.clone()).collect();
    for shape in Shape::TANGENTS.into_iter().rev().filter(|_| !shapes.is_empty()) {
        let button = egui::Button::new(shape.name()).small().selected(shapes.iter().all(|own| *own == shape));
        if ui.add(button).clicked() {
            view.pending.request(Command::Keys(KeyCommand::Shape(shape)));
        }
    }
}
