//! A thing in the viewport that can be dragged, and what dragging it does.

use eframe::egui::{
    self, Color32, CursorIcon, Modifiers, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui,
    Vec2 as Points,
};
use flipwire_graph::{
    Compiled, Document, Meaning, Node, Placement, Registry, Wire,
    kurbo::{Affine, BezPath, ParamCurve, Point, Vec2},
};
use serde_json::Value as Json;

use super::canvas::Projection;
use crate::editor::{
    panels::theme,
    preview::sampled_frame::SampledFrame,
    project::{
        edits::{
            self, EditResult,
            keys::{self, Now},
        },
        meanings::Meanings,
    },
};

const REACH_POINTS: f32 = 14.0;
const MAX_TRACED_SEGMENTS: usize = 400;

/// Applied to the document as it was when the drag began. It returns any node that it had to add.
type DragFn = dyn Fn(&mut Document, Drag) -> EditResult<Option<String>>;
pub(super) type RemoveFn = dyn Fn(&mut Document) -> EditResult;

pub(super) struct Handle {
    pub(super) label: String,
    pub(super) at: Point,
    pub(super) shape: HandleShape,
    pub(super) drag: Box<DragFn>,
    pub(super) remove: Option<Box<RemoveFn>>,
}

#[derive(Clone, Copy)]
pub(super) enum HandleShape {
    Square,
    Round,
    Small,
}

/// In the picture's coordinates.
#[derive(Clone, Copy)]
pub(super) struct Drag {
    pub(super) from: Point,
    pub(super) to: Point,
    pub(super) modifiers: Modifiers,
}

/// What handles are worked out from.
pub(super) struct Scene<'a> {
    pub(super) document: &'a Document,
    pub(super) compiled: &'a Compiled,
    pub(super) sampled: Option<&'a SampledFrame>,
    pub(super) now: &'a Now,
    pub(super) selected: Option<Node<'a>>,
    /// The picture node whose handles show.
    pub(super) subject: Option<Node<'a>>,
    pub(super) projection: Projection,
    pub(super) painter: &'a Painter,
}

impl Drag {
    /// How far it has gone in the space that `to_scene` leads out of. Shift keeps it level or upright.
    pub(super) fn moved(self, to_scene: Affine) -> Vec2 {
        let by = to_scene.inverse() * self.to - to_scene.inverse() * self.from;
        match (by.is_finite(), self.modifiers.shift) {
            (false, _) => Vec2::ZERO,
            (_, true) if by.x.abs() > by.y.abs() => Vec2::new(by.x, 0.0),
            (_, true) => Vec2::new(0.0, by.y),
            _ => by,
        }
    }
}

/// What a drag makes of an angle of `degrees` that turns about `middle`, in the space that `parent` leads out of.
pub(super) fn turning(degrees: f64, middle: Point, parent: Affine) -> impl Fn(Drag) -> Json {
    const SNAP_DEGREES: f64 = 15.0;
    // Summed step by step, so that a drag can go round more than half a turn.
    let turned = std::cell::Cell::new(0.0);
    move |drag| {
        // Measured in the parent's space, a drag stays right when the parent is mirrored or stretched.
        let [from, to] = [drag.from, drag.to].map(|at| parent.inverse() * at - middle);
        let angle = from.cross(to).atan2(from.dot(to)).to_degrees();
        turned.set(angle + 360.0 * ((turned.get() - angle) / 360.0_f64).round());
        edits::stepped(degrees + turned.get(), if drag.modifiers.shift { SNAP_DEGREES } else { 1.0 })
    }
}

impl Handle {
    pub(super) fn new(
        label: impl ToString,
        at: Point,
        shape: HandleShape,
        drag: impl Fn(&mut Document, Drag) -> EditResult + 'static,
    ) -> Self {
        Self {
            label: label.to_string(),
            at,
            shape,
            drag: Box::new(move |document, now| drag(document, now).map(|()| None)),
            remove: None,
        }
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
        };
        response.on_hover_cursor(CursorIcon::Grab).on_hover_text(&self.label)
    }
}

impl Scene<'_> {
    pub(super) fn placement(&self, node: Node<'_>) -> Option<Placement> {
        self.sampled?.placement(self.document, node)
    }

    /// From the space of a node's ports to the picture's.
    pub(super) fn parent(&self, node: Node<'_>) -> Affine {
        self.placement(node).map_or(Affine::IDENTITY, |placement| placement.parent)
    }

    /// A port's number or vec2 now. A number stands for both components.
    pub(super) fn value(&self, node: Node<'_>, port: &str) -> Option<Vec2> {
        let input = node
            .input(port)
            .or_else(|| self.compiled.registry().get(node.kind())?.port(port)?.default.as_ref())?;
        Wire::from_json(input).map_or_else(
            || edits::vec2_of(input),
            |wire| self.sampled?.values.get(&wire.to_string()).copied(),
        )
    }

    pub(super) fn registry(&self) -> &Registry {
        self.compiled.registry()
    }

    /// As [`value`](Self::value), for the node's first port with this meaning.
    pub(super) fn meant(&self, node: Node<'_>, meaning: Meaning) -> Option<Vec2> {
        self.value(node, self.registry().port_that_means(node, meaning)?)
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
        let step = self.projection.step();
        self.handle(label, (node, port), parent * start.to_point(), HandleShape::Round, move |drag| {
            edits::pair(start + drag.moved(parent), step)
        })
    }

    /// Draws a path that is in the picture's coordinates.
    pub(super) fn trace(&self, path: &BezPath) {
        const STEPS: u8 = 24;
        for segment in path.segments().take(MAX_TRACED_SEGMENTS) {
            self.line((0..=STEPS).map(|step| segment.eval(f64::from(step) / f64::from(STEPS))));
        }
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
