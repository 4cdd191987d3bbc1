//! Changes what a transform's numbers are measured from, and leaves its picture where it is.

use flipwire_graph::{
    Document, Meaning, Node, Registry,
    kurbo::{Affine, Vec2},
};
use serde_json::{Value as Json, json};

use super::{
    Layer, chain,
    mount::{self, port_of},
};
use crate::editor::project::{
    edits::{self, EditResult, Refusal, keys, nodes},
    meanings::Meanings,
};

/// What worked-out pixels and degrees are rounded to.
const STEP: f64 = 0.001;
const SCALE_STEP: f64 = 0.000_01;
/// Two numbers this near count as one.
const SLACK: f64 = 1e-7;

/// What a transform holds at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    pub(crate) position: Vec2,
    pub(crate) degrees: f64,
    pub(crate) scale: Vec2,
    pub(crate) pivot: Vec2,
}

impl Pose {
    pub(crate) fn matrix(self) -> Affine {
        self.linear().pre_translate(-self.pivot).then_translate(self.position)
    }

    fn linear(self) -> Affine {
        Affine::scale_non_uniform(self.scale.x, self.scale.y).then_rotate(self.degrees.to_radians())
    }

    /// The pose with this matrix, which must not be skewed. A mirror is put on the axis that needs the lesser turn.
    fn of(matrix: Affine) -> Self {
        let [a, b, ..] = matrix.as_coeffs();
        let across = Vec2::new(a, b);
        let sign = if matrix.determinant() < 0.0 && a < 0.0 { -1.0 } else { 1.0 };
        let width = sign * across.length();
        Self {
            position: matrix.translation(),
            degrees: (across * sign).atan2().to_degrees(),
            scale: Vec2::new(width, matrix.determinant() / width),
            pivot: Vec2::ZERO,
        }
    }
}

/// One number, if that will do for both axes.
pub(crate) fn scale_literal(scale: Vec2, step: f64) -> Json {
    let [x, y] = [scale.x, scale.y].map(|factor| edits::stepped(factor, step));
    if x == y { x } else { json!([x, y]) }
}

/// Moves the pivot of the transform `id`, which is at `pose` now. Its position follows, with all its keys.
pub(crate) fn move_pivot(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    pose: Pose,
    pivot: Vec2,
) -> EditResult {
    let by = pivot - pose.pivot;
    for (meaning, by) in
        [(Meaning::Pivot, by), (Meaning::Position, (pose.linear() * by.to_point()).to_vec2())]
    {
        if !rewrite(document, registry, id, meaning, |value| value + by)? {
            // A wave, a spline or a param has no values to move, so the way is added to what it gives.
            let port = port_of(document, registry, id, meaning)?;
            let ports = json!({ "a": document.node(id).and_then(|node| node.input(port)), "b": edits::pair(by, STEP) });
            let sum = nodes::add(document, &format!("{id}_{port}_offset"), "add", ports);
            document.set_input(id, port, Some(nodes::wire(&sum)))?;
        }
    }
    Ok(())
}

/// Applies `change` after all that a layer does, so that it stays in place in another parent. Returns the wire that
/// now gives the layer.
pub(super) fn rebase(
    document: &mut Document,
    registry: &Registry,
    layer: &Layer,
    change: Affine,
) -> EditResult<String> {
    let is_nothing =
        change.as_coeffs().iter().zip(Affine::IDENTITY.as_coeffs()).all(|(a, b)| (a - b).abs() < SLACK);
    // A parent that is scaled to nothing at this instant has no place to keep.
    if is_nothing || !change.is_finite() || !change.inverse().is_finite() {
        return Ok(layer.wire.clone());
    }
    let [a, b, c, d, ..] = change.as_coeffs();
    let across = Vec2::new(a, b);
    let down = Vec2::new(c, d);
    let is_square = across.dot(down).abs() < SLACK;
    if let Some(placer) = outer_placer(document, registry, layer)
        && is_square
        && (across.length() - down.length()).abs() < SLACK
    {
        let mut rewritten = document.clone();
        if absorb(&mut rewritten, registry, &placer, change)? {
            *document = rewritten;
            return Ok(layer.wire.clone());
        }
    }
    // A skew takes two transforms: a turn, and then one that scales along the axes.
    let turn =
        if is_square { 0.0 } else { (2.0 * across.dot(down)).atan2(across.hypot2() - down.hypot2()) / 2.0 };
    let steps = [(!is_square).then(|| Affine::rotate(-turn)), Some(change * Affine::rotate(turn))];
    let mut wire = layer.wire.clone();
    for step in steps.into_iter().flatten() {
        wire = mount::insert_transform(document, &wire, &layer.socket)?;
        absorb(document, registry, &wire, step)?;
    }
    Ok(wire)
}

/// The transform that has the last word on where the layer lies. There is none if a script or a group comes after it,
/// or if changing it would change something else too.
pub(super) fn outer_placer(document: &Document, registry: &Registry, layer: &Layer) -> Option<String> {
    let nodes = layer.nodes.iter().filter_map(|id| document.node(id));
    let last = nodes
        .take_while(|node| !is_shared(document, *node))
        .find(|node| !chain::keeps_in_place(registry, *node))?;
    chain::is_placer(registry, last).then(|| last.id().to_owned())
}

fn is_shared(document: &Document, node: Node<'_>) -> bool {
    document.nodes().flat_map(Node::wires).filter(|(_, wire)| wire.node == node.id()).nth(1).is_some()
}

/// Works a `change` with no skew into a transform's own values, and returns whether it could. Unless the transform
/// is a new one, the change must scale both axes alike.
fn absorb(document: &mut Document, registry: &Registry, id: &str, change: Affine) -> EditResult<bool> {
    let Pose { degrees, scale, .. } = Pose::of(change);
    let way = change.determinant().signum();
    let moved = |position: Vec2| (change * position.to_point()).to_vec2();
    let turned = |angle: Vec2| Vec2::splat(degrees + way * angle.x);
    let scaled = |own: Vec2| Vec2::new(own.x * scale.x, own.y * scale.y);
    Ok(rewrite(document, registry, id, Meaning::Position, moved)?
        && rewrite(document, registry, id, Meaning::Angle, turned)?
        && rewrite(document, registry, id, Meaning::Scale, scaled)?)
}

/// Changes every value that a port passes through: its literal, its keys or the ends of its tween. Returns whether
/// it could; if not, nothing has changed.
fn rewrite(
    document: &mut Document,
    registry: &Registry,
    id: &str,
    meaning: Meaning,
    change: impl Fn(Vec2) -> Vec2,
) -> EditResult<bool> {
    // Every change is affine, so one that keeps these three keeps all. An angle has only an x.
    let way = |probe: Vec2| change(probe) - probe;
    let ways = [Vec2::ZERO, Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)].map(way);
    if ways.iter().all(|way| way.x.abs() < SLACK && (meaning == Meaning::Angle || way.y.abs() < SLACK)) {
        return Ok(true);
    }
    let before = document.clone();
    let node = before.node(id).ok_or(Refusal::NodeGone)?;
    let port = port_of(&before, registry, id, meaning)?;
    let write = |value: Vec2| match meaning {
        Meaning::Angle => edits::stepped(value.x, STEP),
        Meaning::Scale => scale_literal(value, SCALE_STEP),
        _ => edits::pair(value, STEP),
    };
    let changed = |literal: &Json| Some(write(change(edits::vec2_of(literal)?)));
    let (holder, inputs) = match keys::driver(&before, registry, node, port) {
        None => (node, literals(registry, node, &[meaning], changed)),
        Some(driver) if !feeds_only(&before, registry, node, port) => (driver, None),
        Some(driver) if registry.holds_keys(driver) => {
            let slope = |literal: &Json| Some(write(change(edits::vec2_of(literal)?) - change(Vec2::ZERO)));
            let keys: Option<Json> =
                keys::of(driver).into_iter().map(|key| changed_key(key, changed, slope)).collect();
            (driver, keys.map(|keys| vec![("keys", keys)]))
        }
        Some(driver) => (driver, literals(registry, driver, &[Meaning::First, Meaning::Last], changed)),
    };
    let Some(inputs) = inputs else { return Ok(false) };
    for (port, input) in inputs {
        document.set_input(holder.id(), port, Some(input))?;
    }
    Ok(true)
}

/// A key with another value. The slopes of its tangent, if it gives any, turn and scale with it.
fn changed_key(
    mut key: Json,
    value: impl Fn(&Json) -> Option<Json>,
    slope: impl Fn(&Json) -> Option<Json>,
) -> Option<Json> {
    key["value"] = value(key.get("value")?)?;
    let slopes: Vec<&mut Json> = match key.get_mut("tangent") {
        Some(Json::Object(sides)) => sides.values_mut().collect(),
        both => both.into_iter().collect(),
    };
    for old in slopes {
        if let Some(new) = slope(old) {
            *old = new;
        }
    }
    Some(key)
}

/// What `changed` makes of the node's ports with these meanings, if it has them all and none is wired.
fn literals<'r>(
    registry: &'r Registry,
    node: Node<'_>,
    meanings: &[Meaning],
    changed: impl Fn(&Json) -> Option<Json>,
) -> Option<Vec<(&'r str, Json)>> {
    let spec = registry.spec_of(node)?;
    let of_port = |meaning: &Meaning| {
        let port = spec.port_meaning(*meaning)?;
        Some((port.name.as_str(), changed(node.input(&port.name).or(port.default.as_ref())?)?))
    };
    meanings.iter().map(of_port).collect()
}

/// Whether nothing else reads the node that drives a port, or those that retime it on the way.
fn feeds_only(document: &Document, registry: &Registry, node: Node<'_>, port: &str) -> bool {
    !keys::wired_chain(document, registry, node, port).any(|node| is_shared(document, node))
}
