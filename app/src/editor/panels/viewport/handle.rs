//! A thing in the viewport that can be dragged, and what dragging it does.

use eframe::egui::{
    self, Color32, CursorIcon, Modifiers, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui,
    Vec2 as Points,
};
use flipwire_graph::{
    Compiled, Document, Node, Registry,
    kurbo::{Affine, BezPath, ParamCurve, Point, Vec2},
};
use serde_json::Value as Json;

use super::{
    canvas::Projection,
    tools::{Piece, RigView, Snap},
};
use crate::editor::{
    panels::theme,
    preview::sampled_frame::SampledFrame,
    project::{
        edits::{
            self, EditResult,
            keys::{self, Now},
        },
        scene::{Stage, Tree},
    },
};

const REACH_POINTS: f32 = 14.0;
const MAX_TRACED_SEGMENTS: usize = 400;

/// Applied to the document as it was when the drag began. It returns the nodes to select, if it may have added some.
type DragFn = dyn Fn(&mut Document, Drag) -> EditResult<Vec<String>>;
pub(super) type RemoveFn = dyn Fn(&mut Document) -> EditResult;

pub(super) struct Handle {
    pub(super) label: String,
    pub(super) at: Point,
    pub(super) shape: HandleShape,
    pub(super) drag: Box<DragFn>,
    pub(super) remove: Option<Box<RemoveFn>>,
    pub(super) snap: Option<Snap>,
    /// Whether a click on it counts as one on the picture below.
    pub(super) passes_clicks: bool,
    /// Whether its edit is meant for every clip that shares the nodes, as a change of a rig is.
    pub(super) is_for_all_clips: bool,
    /// The bone that taking hold of it selects.
    pub(super) bone: Option<String>,
}

#[derive(Clone, Copy)]
pub(super) enum HandleShape {
    Square,
    Round,
    Small,
    Pivot,
}

/// In the picture's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Drag {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) modifiers: Modifiers,
    /// What places are rounded to.
    pub(super) step: f64,
}

/// What handles are worked out from.
pub(super) struct Scene<'a> {
    pub(super) document: &'a Document,
    pub(super) compiled: &'a Compiled,
    pub(super) sampled: Option<&'a SampledFrame>,
    pub(super) stage: Stage<'a>,
    pub(super) tree: &'a Tree,
    pub(super) now: &'a Now,
    pub(super) selected: Option<Node<'a>>,
    /// The picture node whose handles show.
    pub(super) subject: Option<Node<'a>>,
    /// The selected things that can be moved, of which none lies inside another.
    pub(super) pieces: Vec<Piece>,
    pub(super) rig: Option<RigView<'a>>,
    /// Whether the character's bones are drawn, and take the pointer.
    pub(super) shows_bones: bool,
    pub(super) projection: Projection,
    pub(super) painter: &'a Painter,
}

impl Drag {
    /// How far it has gone in the space that `to_scene` leads out of.
    pub(super) fn way(self, to_scene: Affine) -> Vec2 {
        let by = to_scene.inverse() * self.to - to_scene.inverse() * self.from;
        if by.is_finite() { by } else { Vec2::ZERO }
    }

    /// As [`way`](Self::way), but Shift keeps it level or upright.
    pub(super) fn moved(self, to_scene: Affine) -> Vec2 {
        let by = self.way(to_scene);
        match self.modifiers.shift {
            true if by.x.abs() > by.y.abs() => Vec2::new(by.x, 0.0),
            true => Vec2::new(0.0, by.y),
            false => by,
        }
    }
}

/// What a drag makes of an angle of `degrees` that turns about `middle`, in the space that `parent` leads out of.
pub(super) fn turning(degrees: f64, middle: Point, parent: Affine) -> impl Fn(Drag) -> f64 {
    const SNAP_DEGREES: f64 = 15.0;
    // Summed step by step, so that a drag can go round more than half a turn.
    let turned = std::cell::Cell::new(0.0);
    move |drag| {
        // Measured in the parent's space, a drag stays right when the parent is mirrored or stretched.
        let [from, to] = [drag.from, drag.to].map(|at| parent.inverse() * at - middle);
        let angle = from.cross(to).atan2(from.dot(to)).to_degrees();
        turned.set(angle + 360.0 * ((turned.get() - angle) / 360.0_f64).round());
        let step = if drag.modifiers.shift { SNAP_DEGREES } else { 1.0 };
        let whole = ((degrees + turned.get()) / step).round() * step;
        if whole.is_finite() { whole } else { degrees }
    }
}

impl Handle {
    pub(super) fn new(
        label: impl ToString,
        at: Point,
        shape: HandleShape,
        drag: impl Fn(&mut Document, Drag) -> EditResult + 'static,
    ) -> Self {
        Self::selecting(label, at, shape, move |document, now| drag(document, now).map(|()| Vec::new()))
    }

    /// As [`new`](Self::new), where `drag` gives the nodes to select.
    pub(super) fn selecting(
        label: impl ToString,
        at: Point,
        shape: HandleShape,
        drag: impl Fn(&mut Document, Drag) -> EditResult<Vec<String>> + 'static,
    ) -> Self {
        Self {
            label: label.to_string(),
            at,
            shape,
            drag: Box::new(drag),
            remove: None,
            snap: None,
            passes_clicks: false,
            is_for_all_clips: false,
            bone: None,
        }
    }

    pub(super) fn for_all_clips(self) -> Self {
        Self { is_for_all_clips: true, ..self }
    }

    pub(super) fn snapping(self, snap: Snap) -> Self {
        Self { snap: Some(snap), ..self }
    }

    pub(super) fn show(&self, ui: &Ui, projection: Projection) -> Response {
        let at = projection.to_screen(self.at);
        let at = if at.is_finite() { at } else { Pos2::ZERO };
        let response = ui.interact(
            Rect::from_center_size(at, Points::splat(REACH_POINTS)),
            egui::Id::new(&self.label),
            Sense::click_and_drag(),
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &self.label));
        let fill = if response.hovered() || response.dragged() { theme::MARKER } else { Color32::WHITE };
        let edge = Stroke::new(1.2, theme::ACCENT);
        match self.shape {
            HandleShape::Square => ui.painter().rect(
                Rect::from_center_size(at, Points::splat(7.0)),
                0.0,
                fill,
                edge,
                egui::StrokeKind::Outside,
            ),
            HandleShape::Round => ui.painter().circle(at, 4.5, fill, edge),
            HandleShape::Small => ui.painter().circle(at, 3.0, fill, edge),
            HandleShape::Pivot => ui.painter().add(pivot_mark(at, fill)),
        };
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(&self.label)
    }
}

/// A ring with a cross through it.
pub(super) fn pivot_mark(at: Pos2, color: Color32) -> Shape {
    let strokes = [Stroke::new(3.4, Color32::from_black_alpha(150)), Stroke::new(1.4, color)];
    let parts = strokes.into_iter().flat_map(|stroke| {
        let arm = |way: Points| Shape::line_segment([at - way * 7.5, at + way * 7.5], stroke);
        [Shape::circle_stroke(at, 4.0, stroke), arm(Points::X), arm(Points::Y)]
    });
    Shape::Vec(parts.collect())
}

impl Scene<'_> {
    /// From the space of a node's ports to the picture's.
    pub(super) fn parent(&self, node: Node<'_>) -> Affine {
        // One that draws nothing at this instant, as particles may, lies where its layer does.
        let of_layer = || {
            let row = self.tree.row_of(node.id());
            let around = row.and_then(|row| {
                let layer = &self.tree.layers[row];
                if layer.name == node.id() { Some(row) } else { layer.parent }
            });
            self.stage.space_inside(self.tree, around)
        };
        self.stage.find(node.id()).map_or_else(of_layer, |shown| shown.parent)
    }

    pub(super) fn registry(&self) -> &Registry {
        self.compiled.registry()
    }

    /// A handle whose drag makes a port give `value` at the playhead.
    pub(super) fn handle(
        &self,
        label: &str,
        (node, port): (Node<'_>, &str),
        at: Point,
        shape: HandleShape,
        value: impl Fn(Drag) -> Json + 'static,
    ) -> Handle {
        let id = node.id().to_owned();
        let port = port.to_owned();
        let now = self.now.clone();
        let registry = self.registry().clone();
        Handle::new(label, at, shape, move |document, drag| {
            keys::assign(document, &registry, &id, &port, value(drag), &now)
        })
    }

    /// A handle that moves a vec2 port, which is at `start` in the space that `parent` leads out of.
    pub(super) fn point(
        &self,
        label: &str,
        node: Node<'_>,
        port: &str,
        start: Vec2,
        parent: Affine,
    ) -> Handle {
        let at = parent * start.to_point();
        let value = move |drag: Drag| edits::pair(start + drag.moved(parent), drag.step);
        let snap = Snap::of_point(at, self.tree.row_of(node.id()));
        self.handle(label, (node, port), at, HandleShape::Round, value).snapping(snap)
    }

    /// Draws a path that is in the picture's coordinates.
    pub(super) fn trace(&self, path: &BezPath) {
        const STEPS: u8 = 24;
        for segment in path.segments().take(MAX_TRACED_SEGMENTS) {
            self.line((0..=STEPS).map(|step| segment.eval(f64::from(step) / f64::from(STEPS))));
        }
    }

    pub(super) fn outline(&self, corners: [Point; 4]) {
        self.line(corners.into_iter().chain([corners[0]]));
    }

    /// A line that shows on light and on dark.
    pub(super) fn line(&self, points: impl IntoIterator<Item = Point>) {
        let points: Vec<Pos2> = points
            .into_iter()
            .map(|point| self.projection.to_screen(point))
            .filter(|at| at.is_finite())
            .collect();
        for stroke in [Stroke::new(3.0, Color32::from_black_alpha(90)), Stroke::new(1.2, theme::HANDLE_LINE)]
        {
            self.painter.extend(points.array_windows().map(|ends| Shape::line_segment(*ends, stroke)));
        }
    }
}
