//! A ramp of colours across a rectangle.

use kurbo::{Affine, Rect, Vec2};

use super::{NodeSpec, Port, number_port, palettes, ramp::Ramp, shapes, source};
use crate::{
    Anim, Diagnostic, Grip, NodeNow, Type,
    kernel::{TINY, Xy, pixel},
    picture::{direction, frame_around},
    spec::Build,
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Linear,
    Radial,
    Angular,
}

const KINDS: [(&str, Kind); 3] =
    [("linear", Kind::Linear), ("radial", Kind::Radial), ("angular", Kind::Angular)];

pub(in crate::nodes) fn gradient() -> NodeSpec {
    let end = |name: &str, doc: &str| Port::animated(name, &[Type::Vec2], doc).unit("px");
    let [colors, stops] = Ramp::ports();
    let ports = [
        Port::choice_of("kind", &KINDS, "Along a line, out from a centre, or clockwise round it."),
        number_port("angle", 0.0, "Which way it runs, or where an angular one starts; 90 is down.").unit("°"),
        colors,
        stops,
        end("start", "Where the ramp begins. Unset, a line begins at an edge, and the others in the middle."),
        end("end", "Where the ramp ends, in place of `angle`. Unset, it reaches the edge."),
        palettes::file_port("source", "colors"),
    ];
    source("gradient", "Fills a rectangle with a ramp of colours.", ports, |node, shader| {
        let kind = node.chosen("kind", &KINDS)?;
        let [a, b, c, d, x, y] = shader.numbers(&to_ramp(node, kind)?, Affine::as_coeffs);
        let position = pixel::position();
        let at = Xy::new(position.dot(&Xy::new(a, c)) + x, position.dot(&Xy::new(b, d)) + y);
        let place = match kind {
            Kind::Linear => at.x().clone(),
            Kind::Radial => at.length(),
            Kind::Angular => at.turns(),
        };
        Ok(Ramp::of(node, shader)?.at(&place))
    })
    .with_grip(|now| Some(Grip::of_point("Start", "start", line_now(now)?[0])))
    .with_grip(|now| {
        line_now(now).map(|[start, end]| Grip { from: Some(start), ..Grip::of_point("End", "end", end) })
    })
    .with_keywords(&["ramp", "fade", "radial", "conic", "sky", "vignette"])
}

/// From the picture to a space in which the ramp starts at (0, 0) and ends at (1, 0).
fn to_ramp(node: &Build, kind: Kind) -> Result<Anim<Affine>, Diagnostic> {
    let point = |port| {
        Ok::<_, Diagnostic>(node.optional::<Anim<Vec2>>(port)?.map_or(Anim::still(None), |own| own.map(Some)))
    };
    let ends = point("start")?.zip(&point("end")?, |start, end| (start, end));
    Ok(shapes::frame(node)?.zip3(&node.get("angle")?, &ends, move |frame: Rect, angle: f64, (start, end)| {
        let is_oval = kind == Kind::Radial && end.is_none();
        let [start, end] = line(kind, frame, angle, start, end);
        if is_oval {
            let half = frame.size() / 2.0;
            return Affine::scale_non_uniform(half.width.max(TINY).recip(), half.height.max(TINY).recip())
                .pre_translate(-start);
        }
        let back = (end - start) / (end - start).hypot2().max(TINY);
        Affine::new([back.x, -back.y, back.y, back.x, 0.0, 0.0]).pre_translate(-start)
    }))
}

/// Where the ramp starts and ends.
fn line(kind: Kind, frame: Rect, angle: f64, start: Option<Vec2>, end: Option<Vec2>) -> [Vec2; 2] {
    let middle = frame.center().to_vec2();
    let half = frame.size().to_vec2() / 2.0;
    let way = direction(angle);
    // As in CSS, a line is just long enough for the corners to get its first and its last colour.
    let to_edge = way * ((half.x * way.x).abs() + (half.y * way.y).abs());
    let start = start.unwrap_or(if kind == Kind::Linear { middle - to_edge } else { middle });
    let usual_end = match kind {
        Kind::Linear => middle + to_edge,
        Kind::Radial => start + Vec2::new(half.x, 0.0),
        Kind::Angular => start + way * half.x.min(half.y),
    };
    [start, end.unwrap_or(usual_end)]
}

fn line_now(now: &dyn NodeNow) -> Option<[Vec2; 2]> {
    let kind =
        KINDS.into_iter().find(|(word, _)| now.says("kind", word)).map_or(Kind::Linear, |(_, kind)| kind);
    let frame = frame_around(now.port("size")?, now.port("pivot")?);
    Some(line(kind, frame, now.port("angle")?.x, now.port("start"), now.port("end")))
}
