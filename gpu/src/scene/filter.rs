//! Turns a blur or a silhouette into steps of whole-number arithmetic, which both renderers repeat exactly.

use flipwire_graph::Filter;

/// The most rows in a step's table. `filter.wgsl` has the same number.
pub(crate) const MAX_ROWS: usize = 256;
/// A layer whose filter would need more than these, in texels, is drawn at a lower resolution.
const MAX_DEVIATION: f64 = 16.0;
const MAX_SPREAD: f64 = 32.0;
/// A wider spread is made of several, as discs add up to discs.
const SPREAD_PER_STEP: f64 = 4.0;

/// One pass over a layer. Outside the layer all is clear.
#[derive(Clone, Hash)]
pub(crate) struct Step {
    pub(crate) kind: Kind,
    pub(crate) rows: Vec<[i32; 4]>,
    /// How many times smaller a [`Kind::Sum`] makes the image, or larger a [`Kind::Between`].
    pub(crate) stride: [u32; 2],
    /// Of the result.
    pub(crate) size: [u32; 2],
}

/// All the steps of a filter.
pub(super) struct Steps {
    pub(super) list: Vec<Step>,
    /// Of the result.
    pub(super) size: [u32; 2],
    /// How many of the layer's texels each of the result's spans.
    pub(super) shrinkage: [u32; 2],
}

/// What a step does with its rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    /// Adds up neighbours along one axis: dx, dy, and a weight out of 65536.
    Sum,
    /// As `Sum`, with two rows for each of the texels that one becomes.
    Between,
    /// White, with the greatest alpha among neighbours: dx, dy, and a weight out of 255, which for the texel
    /// itself is 255.
    Greatest,
}

impl Step {
    /// How many texels away its neighbours lie.
    pub(crate) fn reach(&self) -> u32 {
        self.rows
            .iter()
            .map(|[dx, dy, ..]| dx.unsigned_abs().max(dy.unsigned_abs()))
            .max()
            .unwrap_or_default()
    }

    /// Whether the two can be done as one run, which is how a silhouette grows quickly.
    pub(crate) fn joins(&self, next: &Self) -> bool {
        self.kind == Kind::Greatest && next.kind == Kind::Greatest
    }
}

/// The most texels for each unit at which `filter` stays quick.
pub(super) fn max_scale(filter: &Filter) -> f64 {
    match *filter {
        Filter::Blur(deviation) => MAX_DEVIATION / deviation,
        Filter::Silhouette { spread, blur } => (MAX_DEVIATION / blur).min(MAX_SPREAD / spread),
        _ => f64::INFINITY,
    }
}

impl Steps {
    /// For a layer of this `size`. `scale` is in texels for each unit.
    pub(super) fn new(filter: &Filter, size: [u32; 2], scale: [f64; 2], is_crisp: bool) -> Self {
        let mut steps = Self { list: Vec::new(), size, shrinkage: [1, 1] };
        let in_texels = |deviation: f64| scale.map(|scale| (deviation * scale).min(2.0 * MAX_DEVIATION));
        match filter {
            Filter::Blur(deviation) => steps.blur(in_texels(*deviation), is_crisp),
            Filter::Silhouette { spread, blur } => {
                let mut left = (spread * scale[0].min(scale[1])).min(2.0 * MAX_SPREAD);
                while left > 0.0 {
                    steps.push(Kind::Greatest, disc(left.min(SPREAD_PER_STEP), is_crisp));
                    left -= SPREAD_PER_STEP;
                }
                let is_white = !steps.list.is_empty();
                steps.blur(in_texels(*blur), is_crisp);
                // This comes last, when the image may be smaller.
                if !is_white {
                    steps.push(Kind::Greatest, disc(0.0, is_crisp));
                }
            }
            _ => {}
        }
        steps
    }

    fn push(&mut self, kind: Kind, rows: Vec<[i32; 4]>) {
        self.list.push(Step { kind, rows, stride: [1, 1], size: self.size });
    }
}

fn disc(radius: f64, is_crisp: bool) -> Vec<[i32; 4]> {
    /// Gives a crisp radius of 1 no corners, and one of 2 a round look.
    const CRISP_SLACK: f64 = 0.25;
    let reach = radius.ceil() as i32;
    let row = |dx: i32, dy: i32| {
        let inside = radius - f64::from(dx * dx + dy * dy).sqrt();
        let weight =
            if is_crisp { f64::from(inside >= -CRISP_SLACK) } else { (inside + 1.0).clamp(0.0, 1.0) };
        (weight > 0.0).then_some([dx, dy, (weight * 255.0).round() as i32, 0])
    };
    (-reach..=reach).flat_map(|dy| (-reach..=reach).filter_map(move |dx| row(dx, dy))).collect()
}
