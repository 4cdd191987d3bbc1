//! Grey noise that tiles, scrolls and loops.

use kurbo::Vec2;

use super::{Meaning, NUMBER, NodeSpec, Port, source};
use crate::{
    Anim, Diagnostic, Length, Time, Type,
    diagnostic::OnPort,
    kernel::{Real, Rgba, Shader, TINY, Word, Xy, noise::Lattice, pixel},
    spec::Build,
};

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Perlin,
    Cells,
    Ridged,
}

const KINDS: [(&str, Kind); 3] = [("perlin", Kind::Perlin), ("cells", Kind::Cells), ("ridged", Kind::Ridged)];

/// Layers of noise, each half as coarse and half as strong as the one before.
pub(super) struct Clouds {
    pub(super) kind: Kind,
    pub(super) octaves: u32,
    pub(super) seed: Word,
    /// For each axis, the cells of the first layer after which it repeats.
    pub(super) periods: [Option<Real>; 2],
    /// How far it has evolved. Each whole turn brings it back.
    pub(super) turns: Real,
}

pub(in crate::nodes) fn clouds() -> NodeSpec {
    let flow = "How many whole widths and heights it scrolls in each period. [0, -1] rises.";
    let ports = [
        Port::choice_of("kind", &KINDS, "Soft billows, round cells, or sharp veins."),
        cell_port(32),
        Port::integer("octaves", "How many layers of ever finer detail.").default(3).range(1.0, 8.0),
        Port::seed(),
        Port::seconds("period", "It evolves, and loops after this long. Unset, it holds still.")
            .means(Meaning::Period),
        Port::setting("flow", &[Type::Vec2], flow).default([0, 0]).range(-1000.0, 1000.0),
        Port::setting("tile", &[Type::Toggle], "Makes opposite edges meet.").default(false),
    ];
    source(
        "clouds",
        "Grey noise, for fire, smoke and water. It can tile, scroll and loop with no seam.",
        ports,
        paint,
    )
    .with_keywords(&["noise", "perlin", "voronoi", "worley", "fbm", "texture", "flame"])
}

pub(super) fn cell_port(default: u32) -> Port {
    Port::setting("cell", NUMBER, "About how wide its largest features are.")
        .default(default)
        .at_least(0.01)
        .unit("px")
}

pub(super) fn seed(node: &Build, shader: &mut Shader) -> Result<Word, Diagnostic> {
    // A kernel's number holds only 24 bits.
    let seed: u32 = node.get("seed")?;
    Ok(Word::seed(shader.setting((seed >> 16).into())).hashed(shader.setting((seed & 0xffff).into())))
}

fn paint(node: &mut Build, shader: &mut Shader) -> Result<Rgba, Diagnostic> {
    let period = node.optional::<Time>("period")?.map(Time::positive).transpose().on("period")?;
    let flow: Vec2 = node.get("flow")?;
    if flow != flow.round() {
        return Err(format!("needs whole numbers to loop, not [{}, {}]", flow.x, flow.y)).on("flow");
    }
    if period.is_none() && flow != Vec2::ZERO {
        node.warn("flow", "it holds still until it has a `period`");
    }
    let progress = |period: Time| {
        let seconds = period.seconds();
        Anim::smooth(Length::Finite(period), move |at| at.seconds() / seconds).looped()
    };
    let turns = shader.number(&period.map_or(Anim::still(0.0), progress));
    let cell = shader.setting(node.get("cell")?);
    let is_tiled: bool = node.get("tile")?;

    let mut at = pixel::position().map(|along| along * cell.reciprocal());
    let mut periods = [None, None];
    for (axis, flow) in [flow.x, flow.y].into_iter().enumerate().filter(|(_, flow)| is_tiled || *flow != 0.0)
    {
        let cells = (&pixel::size().0[axis] / cell.max(TINY)).rounded().max(1.0);
        at.0[axis] = (&pixel::uv().0[axis] - (&turns * shader.setting(flow)).fract()) * &cells;
        periods[axis] = Some(cells);
    }
    let clouds = Clouds {
        kind: node.chosen("kind", &KINDS)?,
        octaves: node.get("octaves")?,
        seed: seed(node, shader)?,
        periods,
        turns,
    };
    Ok(Rgba::grey(clouds.level(&at)))
}

impl Clouds {
    /// From 0 to 1, at a place in cells.
    pub(super) fn level(&self, at: &Xy) -> Real {
        /// The standard deviation of the result, which then seldom reaches 0 or 1.
        const SPREAD: f64 = 0.19;
        let strengths = (0..self.octaves).map(|octave| libm::exp2(-f64::from(octave)));
        let total = strengths.clone().map(|strength| strength * strength).sum::<f64>().sqrt();
        let add = |sum: Real, (octave, strength): (u32, f64)| {
            let (layer, mean, deviation) = self.layer(at, octave);
            (layer - mean) * (strength / total * SPREAD / deviation) + sum
        };
        (0..).zip(strengths).fold(0.5.into(), add).saturated()
    }

    /// With about its mean and its standard deviation.
    fn layer(&self, at: &Xy, octave: u32) -> (Real, f64, f64) {
        let fineness = libm::exp2(octave.into());
        let count = f64::from(octave + 1);
        // Perlin's noise is 0 at every corner of a cell, so the layers' corners are kept apart.
        let at = at.zip(&Xy::new(0.37 * count, 0.61 * count), |along, shift| along * fineness + shift);
        let periods = self.periods.each_ref().map(|period| period.as_ref().map(|period| period * fineness));
        let lattice = Lattice { seed: self.seed.hashed(count), periods };
        // Finer layers change faster.
        let phase = Xy::at_turns(&(&self.turns * count));
        match self.kind {
            Kind::Perlin => (lattice.gradient(&at, &phase), 0.0, 0.2),
            Kind::Cells => (lattice.cells(&at, &phase), 0.41, 0.16),
            Kind::Ridged => (lattice.gradient(&at, &phase).abs(), 0.17, -0.13),
        }
    }
}
