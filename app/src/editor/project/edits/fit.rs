//! Sizes a new node so that it shows whole on the canvas, and a ready-made group to the art that it is for.

use flipwire_graph::{
    Canvas, Category, Compiled, Document, Meaning, NodeSpec, Port, ReadyMade, Value,
    kurbo::{Rect, Size, Vec2},
};

use super::{EditResult, duration, exact, pair, seconds_of, stepped, tidy, vec2_of};

/// The share of the canvas that the book takes at most. A turning page rises into the rest.
const ROOM: Size = Size::new(0.42, 0.62);
const PLAIN_PAGE: Size = Size::new(250.0, 400.0);
/// An effect must reach out from the art that it lies over.
pub(crate) const REACH_OVER_ART: f64 = 1.6;
/// Default sizes suit a canvas whose longer side is at least this.
const ROOMY_SIDE: f64 = 200.0;

pub(crate) fn to_canvas(
    document: &mut Document,
    id: &str,
    spec: &NodeSpec,
    compiled: &Compiled,
) -> EditResult {
    match spec.id.as_str() {
        "page_curl" | "book" => page(document, id, compiled),
        "spline" if document.node(id).is_some_and(|node| node.input("points").is_none()) => {
            Ok(document.set_input(id, "points", example_curve(compiled).map(Into::into))?)
        }
        // Its author chose its defaults, and probably for this canvas.
        _ if document.node(id).is_some_and(|node| node.script_file().is_some()) => Ok(()),
        _ => shrink(document, id, spec, compiled),
    }
}

/// The curve that a new spline starts as, on a canvas that has a size.
pub(crate) fn example_curve(compiled: &Compiled) -> Option<String> {
    let canvas = compiled.canvas().ok()?;
    let [width, height] = canvas.size?.map(f64::from);
    let [a, b, c, d] = [(0.1, 0.65), (0.35, 0.1), (0.65, 0.9), (0.9, 0.35)].map(|share| {
        let from_origin = Vec2::from(share) - canvas.origin;
        format!("{} {}", stepped(from_origin.x * width, 0.1), stepped(from_origin.y * height, 0.1))
    });
    Some(format!("M{a} C{b} {c} {d}"))
}

/// Where a picture lies at its start or, if it grows from nothing, once it is whole.
pub(crate) fn frame_of(compiled: &Compiled, source: &str) -> Option<Rect> {
    let Value::Picture(clip) = compiled.value(source).ok()? else { return None };
    let seconds = duration::span(clip.length()).unwrap_or_default();
    let frame_at =
        |share: f64| clip.at(share * seconds).ok()?.frame().filter(|frame| frame.size().min_side() >= 1.0);
    [0.0, 1.0, 0.5].into_iter().find_map(frame_at).filter(Rect::is_finite)
}

/// A square for an effect to fill: over a layer of the scene, or else in the middle of the canvas.
pub(crate) fn room_for_effect(compiled: &Compiled, layer: Option<&str>) -> Rect {
    /// The share of the canvas that an effect may fill, which leaves room for what it throws out.
    const MOST: f64 = 0.7;
    /// A sprite fills its canvas, and an effect that kept within that would be lost on it.
    const SPRITE_SIDE: f64 = 32.0;
    let canvas = canvas_area(compiled);
    let plain = Rect::from_center_size((0.0, 0.0), Size::new(ReadyMade::SIDE, ReadyMade::SIDE));
    let most = canvas.map_or(f64::INFINITY, |canvas| MOST * canvas.size().min_side());
    let art = layer.and_then(|layer| frame_of(compiled, layer));
    let area = art.or(canvas).unwrap_or(plain);
    let side = area.size().max_side().min(if art.is_some() { most.max(SPRITE_SIDE) } else { most });
    Rect::from_center_size(area.center(), Size::new(side, side))
}

pub(crate) fn particle_size(compiled: &Compiled) -> f64 {
    canvas_area(compiled).map_or(8.0, |canvas| (canvas.size().max_side() / 48.0).round().max(2.0))
}

fn canvas_area(compiled: &Compiled) -> Option<Rect> {
    area_of(compiled.canvas().ok()?)
}

/// In the picture's coordinates. `None` if its size is automatic.
pub(crate) fn area_of(canvas: Canvas) -> Option<Rect> {
    let [width, height] = canvas.size?.map(f64::from);
    Some(Rect::from_origin_size((-canvas.origin.x * width, -canvas.origin.y * height), (width, height)))
}

/// Carries a ready-made group's points and distances over from the square that their defaults suit to `area`. Its
/// distances then grow by the factor `reach`.
pub(crate) fn to_area(
    document: &mut Document,
    id: &str,
    spec: &NodeSpec,
    area: Rect,
    reach: f64,
) -> EditResult {
    let scale = area.size().to_vec2() / ReadyMade::SIDE;
    for port in &spec.ports {
        let Some(default) = port.default.as_ref().and_then(vec2_of).filter(|_| is_unset(document, id, port))
        else {
            continue;
        };
        let fitted = match port.meaning {
            Meaning::Position => {
                pair(area.center().to_vec2() + Vec2::new(default.x * scale.x, default.y * scale.y), 0.5)
            }
            _ if port.meaning == Meaning::Radius || port.name == "height" => {
                tidy((default.y * scale.y * reach).round().max(1.0))
            }
            _ => continue,
        };
        document.set_input(id, &port.name, Some(fitted))?;
    }
    Ok(())
}

/// How long one round of a clip lasts, or the whole of one that ends.
pub(crate) fn round_of(compiled: &Compiled, source: &str) -> Option<f64> {
    let length = compiled.value(source).ok()?.length();
    let round = length.cycle().map(|cycle| cycle.period).or(length.finite())?;
    Some(round.seconds()).filter(|seconds| *seconds > 0.0)
}

/// Nudges a node's period so that it goes evenly into `round` seconds or, unless the clip `is_cut` there, the other way
/// about. Periods of 0.6 s and 0.7 s would meet only after 4.2 s, and a sheet would have to hold all of that.
pub(crate) fn to_rhythm(
    document: &mut Document,
    id: &str,
    spec: &NodeSpec,
    round: f64,
    is_cut: bool,
) -> EditResult {
    let Some(port) = spec.port_meaning(Meaning::Period).filter(|port| is_unset(document, id, port)) else {
        return Ok(());
    };
    let Some(wanted) = port.default.as_ref().and_then(seconds_of) else { return Ok(()) };
    let period = if is_cut || round >= wanted {
        round / (round / wanted).round().max(1.0)
    } else {
        round * (wanted / round + 1e-6).round()
    };
    Ok(document.set_input(id, &port.name, Some(exact(period)))?)
}

/// On a small canvas, scales down each distance that is still at its default. Noise and other sources of
/// pixels fill the canvas instead, as they must cover what they are a map for.
fn shrink(document: &mut Document, id: &str, spec: &NodeSpec, compiled: &Compiled) -> EditResult {
    let size = compiled.canvas().ok().and_then(|canvas| canvas.size);
    let canvas = size.map(|[width, height]| Size::new(width.into(), height.into()));
    let Some(canvas) = canvas.filter(|canvas| canvas.max_side() < ROOMY_SIDE) else { return Ok(()) };
    let scale = canvas.max_side() / (2.0 * ROOMY_SIDE);
    for port in spec.ports.iter().filter(|port| port.unit.starts_with("px")) {
        let Some(default) = port.default.as_ref().filter(|_| is_unset(document, id, port)) else { continue };
        // At the low end of its range, such as stripes that are one pixel apart, an effect may not show.
        let least = port.range.map_or(0.0, |[min, _]| min.floor().max(0.0)) + 1.0;
        let shrunk =
            |pixels: f64| (pixels.abs() * scale).round().max(least).min(pixels.abs()).copysign(pixels);
        let small = match (default.as_f64(), vec2_of(default)) {
            (Some(number), _) => tidy(shrunk(number)),
            _ if spec.category == Category::Pixels && port.name == "size" => pair(canvas.to_vec2(), 1.0),
            (_, Some(Vec2 { x, y })) => pair(Vec2::new(shrunk(x), shrunk(y)), 1.0),
            _ => continue,
        };
        if vec2_of(&small) != vec2_of(default) {
            document.set_input(id, &port.name, Some(small))?;
        }
    }
    Ok(())
}

/// Gives a page the shape of the art wired to it, and centres it on the canvas.
fn page(document: &mut Document, id: &str, compiled: &Compiled) -> EditResult {
    let Some(node) = document.node(id) else { return Ok(()) };
    let art = node.wires().find_map(|(_, wire)| match compiled.value(&wire.to_string()) {
        Ok(Value::Picture(clip)) => {
            Some(clip.at(0.0).ok()?.frame()?.size()).filter(|size| size.min_side() > 0.0)
        }
        _ => None,
    });
    let canvas = compiled.canvas()?;
    let page = art.unwrap_or(PLAIN_PAGE);
    let whole = canvas.size.map(|[width, height]| Vec2::new(width.into(), height.into()));
    let scale = whole.map_or(1.0, |whole| {
        (ROOM.width * whole.x / page.width).min(ROOM.height * whole.y / page.height).min(1.0)
    });
    let size = (page * scale).to_vec2().round();
    document.set_input(id, "size", Some(pair(Vec2::new(size.x.max(1.0), size.y.max(1.0)), 1.0)))?;
    document.set_input(id, "thickness", Some(stepped(size.x / 16.0, 1.0)))?;
    if let Some(whole) = whole {
        let middle = Vec2::new((0.5 - canvas.origin.x) * whole.x, (0.5 - canvas.origin.y) * whole.y);
        let top = middle - Vec2::new(0.0, size.y / 2.0 - size.x / 4.0);
        document.set_input(id, "spine", Some(pair(top, 1.0)))?;
    }
    Ok(())
}

fn is_unset(document: &Document, id: &str, port: &Port) -> bool {
    document.node(id).is_some_and(|node| node.input(&port.name).is_none())
}
