//! Stripes, checks, grids and dots.

use super::{NodeSpec, Port, number, number_port, palettes, ramp::Ramp, source};
use crate::{
    Anim, Type, Widget,
    kernel::{Real, Xy, pixel},
    picture::direction,
};

#[derive(Clone, Copy)]
enum Kind {
    Stripes,
    Checker,
    Grid,
    Dots,
}

const KINDS: [(&str, Kind); 4] =
    [("stripes", Kind::Stripes), ("checker", Kind::Checker), ("grid", Kind::Grid), ("dots", Kind::Dots)];
/// As shares of a cell.
const LINE_WIDTH: f64 = 1.0 / 8.0;
const DOT_RADIUS: f64 = 0.33;

pub(in crate::nodes) fn pattern() -> NodeSpec {
    let [colors, stops] = Ramp::ports();
    let ports = [
        Port::choice_of("kind", &KINDS, "Stripes show every colour. The others draw the last on the first."),
        number_port("cell", 16.0, "The width of a stripe or a square.").at_least(0.01).unit("px"),
        number_port("angle", 0.0, "Turns it about its middle.").unit("°"),
        Port::animated("offset", &[Type::Vec2], "Slides it.").default([0, 0]).unit("px"),
        Port { widget: Widget::Palette, ..colors },
        stops,
        palettes::file_port("source", "colors"),
    ];
    let doc = "Fills a rectangle with stripes, checks, a grid or dots. It repeats every cell, or every two.";
    source("pattern", doc, ports, |node, shader| {
        /// Settles which side of an edge a pixel is on, when its centre lies just there.
        const NUDGE_PX: f64 = 1.0 / 256.0;
        let cell = number(node, shader, "cell")?;
        let back = shader.point(&node.get::<Anim<f64>>("angle")?.map(|angle| direction(-angle)));
        let half = pixel::size().map(|side| side * 0.5);
        let middle = pixel::corner().plus(&half).plus(&shader.point(&node.get("offset")?));
        let in_cells = |along: &Real| (along + NUDGE_PX) * cell.reciprocal();
        let at = pixel::position().minus(&middle).rotated(&back).plus(&half).map(in_cells);
        let softness = pixel::grain() / &cell;
        let ramp = Ramp::of(node, shader)?;
        let covered = match node.chosen("kind", &KINDS)? {
            Kind::Stripes => return Ok(ramp.repeated_band_at(&(at.x() * 0.5), &(softness * 0.5))),
            Kind::Checker => {
                let Xy([across, down]) =
                    at.map(|along| (in_band(&(along * 0.5), &0.5.into()) * 2.0).softly_positive(&softness));
                across.mix(across.complement(), &down)
            }
            Kind::Grid => {
                let width = cell.reciprocal().max(LINE_WIDTH).min(0.5);
                let Xy([across, down]) = at.map(|along| in_band(along, &width).softly_positive(&softness));
                across.max(down)
            }
            Kind::Dots => (Real::from(DOT_RADIUS) - at.map(|along| along.fract() - 0.5).length())
                .softly_positive(&softness),
        };
        Ok(ramp.ends_at(&covered))
    })
    .with_keywords(&["stripes", "checker", "grid", "dots", "halftone", "hazard"])
}

/// How far inside a place lies, of the bands that start at each whole number. Outside them it is below 0.
fn in_band(place: &Real, width: &Real) -> Real {
    let half = width * 0.5;
    let from_middle = place - &half;
    half - (&from_middle - from_middle.rounded()).abs()
}
