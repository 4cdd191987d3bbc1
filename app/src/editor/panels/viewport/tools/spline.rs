//! Edits a spline's points.

use std::rc::Rc;

use flipwire_graph::{
    Document, Meaning, Node, Port, Registry, Type, Value, Wire,
    kurbo::{self, Affine, BezPath, CubicBez, ParamCurve, ParamCurveNearest, PathEl, PathSeg, Point},
    to_pico8,
};
use serde_json::Value as Json;

use super::{PointerUse, Tool, ToolContext};
use crate::editor::{
    panels::viewport::{
        canvas::Projection,
        handle::{Handle, HandleShape, Scene},
    },
    project::{
        edits::{self, EditResult, fit, keys},
        meanings::Meanings,
    },
};

/// A click this near the curve splits it.
const SPLIT_POINTS: f64 = 6.0;
const MAX_KNOTS: usize = 400;

#[derive(Default)]
pub(super) struct Spline {
    /// The spline whose handles show in this frame.
    shown: Option<EditablePath>,
}

impl Tool for Spline {
    fn handles(&mut self, scene: &Scene<'_>) -> Vec<Handle> {
        self.shown = EditablePath::of(scene);
        self.shown.as_ref().map(|spline| spline.handles(scene)).unwrap_or_default()
    }

    /// A click adds a point only while the spline itself is selected.
    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let selected = self.shown.take().filter(|spline| context.session.selected() == Some(&spline.id));
        let Some((spline, at)) = selected.zip(context.click) else { return PointerUse::Ignored };
        let projection = context.projection;
        context.edit(|document| spline.add_point(document, at, projection));
        PointerUse::Used
    }
}

/// A point that the curve passes, with the handles before and after it.
#[derive(Clone, Copy)]
struct Knot {
    points: [Point; 3],
    /// Whether a new stroke starts here.
    is_first: bool,
}

#[derive(Clone)]
struct EditablePath {
    id: String,
    port: Rc<str>,
    registry: Registry,
    knots: Rc<[Knot]>,
    parent: Affine,
    step: f64,
    /// A list from PICO-8 stays one.
    is_pico8: bool,
    is_unset: bool,
}

impl EditablePath {
    /// The selected spline, or else the first that steers the subject.
    fn of(scene: &Scene<'_>) -> Option<Self> {
        let registry = scene.registry();
        let has_route = |node: &Node<'_>| registry.has_port_that_means(*node, Meaning::Route);
        let steering = || {
            let subject = scene.subject?;
            let is_place = |port: &&Port| {
                port.types == [Type::Vec2] && port.unit == "px" && port.meaning != Meaning::Pivot
            };
            registry.spec_of(subject)?.ports.iter().filter(is_place).find_map(|port| {
                let mut routes = scene.document.upstream(Wire::from_json(subject.input(&port.name)?)?.node);
                routes.retain(|id| scene.document.node(id).as_ref().is_some_and(has_route));
                // A large document is searched only if it has one.
                routes.iter().next()?;
                scene.document.nodes().find(|node| routes.contains(node.id()))
            })
        };
        let spline = scene.selected.filter(has_route).or_else(steering)?;
        let port = registry.port_that_means(spline, Meaning::Route)?;
        let output = registry.spec_of(spline)?.outputs.iter().find(|output| output.types == [Type::Path])?;
        let is_blank = |json: &Json| json.as_str().is_some_and(|text| text.trim().is_empty());
        let written = spline.input(port).filter(|json| !is_blank(json));
        let path = match scene.compiled.value(&format!("{}.{}", spline.id(), output.name)) {
            Ok(Value::Path(clip)) => BezPath::clone(&*clip.at(0.0).ok()?),
            _ if written.is_none() => BezPath::new(),
            _ => return None,
        };
        let parent = scene.subject.map_or(Affine::IDENTITY, |subject| scene.parent(subject));
        scene.trace(&(parent * &path));
        let is_pico8 = written.is_some_and(|json| {
            json.is_array() || json.as_str().is_some_and(|text| !text.contains(['M', 'm']))
        });
        let spline = Self {
            id: spline.id().to_owned(),
            port: port.into(),
            registry: registry.clone(),
            knots: knots(&path).into(),
            parent,
            step: scene.projection.step(),
            is_pico8,
            is_unset: written
                .is_none_or(|json| fit::example_curve(scene.compiled).is_some_and(|curve| *json == curve)),
        };
        (spline.knots.len() <= MAX_KNOTS).then_some(spline)
    }

    fn handles(&self, scene: &Scene<'_>) -> Vec<Handle> {
        let mut arms = Vec::new();
        let mut anchors = Vec::new();
        for (index, knot) in self.knots.iter().enumerate() {
            let has_arm =
                [!knot.is_first, true, self.knots.get(index + 1).is_some_and(|next| !next.is_first)];
            for (part, name) in [(0, "Handle before point"), (2, "Handle after point"), (1, "Point")]
                .into_iter()
                .filter(|(part, _)| has_arm[*part])
            {
                let spline = self.clone();
                let at = self.parent * knot.points[part];
                scene.line([self.parent * knot.points[1], at]);
                let mut handle = Handle::new(
                    format!("{name} {}", index + 1),
                    at,
                    if part == 1 { HandleShape::Square } else { HandleShape::Small },
                    move |document, drag| {
                        spline.write(
                            document,
                            &spline.dragged(index, part, drag.moved(spline.parent), drag.modifiers.alt),
                        )
                    },
                );
                let spline = self.clone();
                if part == 1 && self.knots.len() > 1 {
                    handle.remove =
                        Some(Box::new(move |document| spline.write(document, &spline.without(index))));
                }
                (if part == 1 { &mut anchors } else { &mut arms }).push(handle);
            }
        }
        arms.into_iter().chain(anchors).collect()
    }

    /// Splits the curve if the click is on it, and else carries it on, smoothly.
    fn add_point(&self, document: &mut Document, click: Point, projection: Projection) -> EditResult {
        let mut knots = self.knots.to_vec();
        let at = self.parent.inverse() * click;
        let curves = knots.array_windows().enumerate().filter(|(_, [_, to])| !to.is_first).map(
            |(index, [from, to])| {
                let curve = CubicBez::new(from.points[1], from.points[2], to.points[0], to.points[1]);
                (index, curve, (self.parent * curve).nearest(click, 1e-3))
            },
        );
        let nearest = curves.min_by(|a, b| a.2.distance_sq.total_cmp(&b.2.distance_sq));
        match nearest
            .filter(|(.., nearest)| nearest.distance_sq.sqrt() <= SPLIT_POINTS * projection.point_size())
        {
            Some((index, curve, nearest)) => {
                let [before, after] = [0.0..nearest.t, nearest.t..1.0].map(|range| curve.subsegment(range));
                knots[index].points[2] = before.p1;
                knots[index + 1].points[0] = after.p2;
                knots.insert(index + 1, Knot { points: [before.p2, before.p3, after.p1], is_first: false });
            }
            // The example curve of a new spline gives way to the first click.
            None if self.is_unset || knots.is_empty() => {
                knots = vec![Knot { points: [at; 3], is_first: true }]
            }
            None => {
                let last = knots.len() - 1;
                let end = knots[last].points[1];
                let before = knots[last - usize::from(!knots[last].is_first)].points[1];
                let way = Some((at - before).normalize()).filter(|way| way.is_finite()).unwrap_or_default();
                knots[last].points =
                    [end - way * end.distance(before) / 3.0, end, end + way * end.distance(at) / 3.0];
                knots.push(Knot { points: [at.lerp(knots[last].points[2], 0.5), at, at], is_first: false });
            }
        }
        self.write(document, &knots)
    }

    /// A handle swings its opposite round with it, unless it `breaks` away or the two already make a corner.
    fn dragged(&self, index: usize, part: usize, by: kurbo::Vec2, breaks: bool) -> Vec<Knot> {
        let mut knots = self.knots.to_vec();
        let old = self.knots[index].points;
        if part == 1 {
            // The two ends of a closed loop move as one.
            for knot in knots.iter_mut().filter(|knot| knot.points[1] == old[1]) {
                knot.points = knot.points.map(|point| point + by);
            }
            return knots;
        }
        let arm = old[part] + by - old[1];
        let opposite = old[2 - part] - old[1];
        knots[index].points[part] += by;
        if !breaks && (old[part] - old[1]).normalize().dot(opposite.normalize()) < -0.98 && arm.hypot2() > 0.0
        {
            knots[index].points[2 - part] = old[1] - arm.normalize() * opposite.length();
        }
        knots
    }

    fn without(&self, index: usize) -> Vec<Knot> {
        let mut knots = self.knots.to_vec();
        let removed = knots.remove(index);
        if let Some(next) = knots.get_mut(index) {
            next.is_first |= removed.is_first;
        }
        knots
    }

    fn write(&self, document: &mut Document, knots: &[Knot]) -> EditResult {
        let format_point = |point: Point, step: f64| {
            format!("{} {}", edits::stepped(point.x, step), edits::stepped(point.y, step))
        };
        let mut pieces = Vec::new();
        for (index, Knot { points, is_first }) in knots.iter().enumerate() {
            pieces.push(match knots[..index].last().filter(|_| !is_first) {
                Some(from) => format!(
                    "C{} {} {}",
                    format_point(from.points[2], 0.1),
                    format_point(points[0], 0.1),
                    format_point(points[1], self.step)
                ),
                None => format!("M{}", format_point(points[1], self.step)),
            });
        }
        let data = pieces.join(" ");
        let text = if self.is_pico8 { to_pico8(&BezPath::from_svg(&data)?).replace('"', "") } else { data };
        keys::assign(document, &self.registry, &self.id, &self.port, Json::from(text), &keys::Now::default())
    }
}

fn knots(path: &BezPath) -> Vec<Knot> {
    let mut knots: Vec<Knot> = Vec::new();
    for (index, element) in path.elements().iter().enumerate() {
        let curve = path.get_seg(index).map(|segment| match segment {
            PathSeg::Line(line) => {
                CubicBez::new(line.p0, line.eval(1.0 / 3.0), line.eval(2.0 / 3.0), line.p1)
            }
            curve => curve.to_cubic(),
        });
        match (element, curve, knots.last_mut()) {
            (PathEl::MoveTo(at), ..) => knots.push(Knot { points: [*at; 3], is_first: true }),
            (_, Some(curve), Some(last)) => {
                last.points[2] = curve.p1;
                knots.push(Knot { points: [curve.p2, curve.p3, curve.p3], is_first: false });
            }
            _ => {}
        }
    }
    knots
}
