//! Turns a layer's filter into steps of whole-number arithmetic, which both renderers repeat exactly.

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
}

/// What a step does with its rows. The numbers are those of `filter.wgsl`.
#[derive(Clone, Copy, Hash)]
pub(crate) enum Kind {
    /// Adds up neighbours: dx, dy, and a weight out of 65536.
    Sum = 0,
    /// White, with the greatest alpha among neighbours: dx, dy, and a weight out of 255.
    Greatest = 1,
    /// One row: red, green, blue and the amount, each out of 255.
    Flash = 2,
    /// Each row is a colour.
    Nearest = 3,
    /// One row: a block's width and height, and how far into one the layer starts, in 256ths of a texel.
    Blocks = 4,
}

/// The most texels for each unit at which `filter` stays quick.
pub(super) fn max_scale(filter: &Filter) -> f64 {
    match *filter {
        Filter::Blur(deviation) => MAX_DEVIATION / deviation,
        Filter::Silhouette { spread, blur } => (MAX_DEVIATION / blur).min(MAX_SPREAD / spread),
        _ => f64::INFINITY,
    }
}

/// `scale` is in texels for each unit, and `origin` is the texel of the whole layer at which its image starts.
pub(super) fn steps(filter: &Filter, scale: [f64; 2], origin: [f64; 2], is_crisp: bool) -> Vec<Step> {
    let step = |kind, rows| Step { kind, rows };
    let blur =
        |deviation: f64| [0, 1].into_iter().filter_map(move |axis| gaussian(deviation * scale[axis], axis));
    match filter {
        Filter::Blur(deviation) => blur(*deviation).collect(),
        Filter::Silhouette { spread, blur: deviation } => {
            let mut left = (spread * scale[0].min(scale[1])).min(2.0 * MAX_SPREAD);
            let mut steps = Vec::new();
            while left > 0.0 || steps.is_empty() {
                steps.push(disc(left.min(SPREAD_PER_STEP), is_crisp));
                left -= SPREAD_PER_STEP;
            }
            steps.into_iter().chain(blur(*deviation)).collect()
        }
        Filter::Flash(color) => vec![step(Kind::Flash, vec![color.to_bytes().map(i32::from)])],
        Filter::Palette(colors) => {
            vec![step(
                Kind::Nearest,
                colors.iter().take(MAX_ROWS).map(|color| color.to_bytes().map(i32::from)).collect(),
            )]
        }
        Filter::Pixelate(side) => {
            let [width, height] = scale.map(|scale| (side * scale * 256.0).round().clamp(256.0, 1e8));
            let row = [width, height, origin[0] * 256.0 % width, origin[1] * 256.0 % height];
            vec![step(Kind::Blocks, vec![row.map(|number| number as i32)])]
        }
        _ => Vec::new(),
    }
}

fn gaussian(deviation: f64, axis: usize) -> Option<Step> {
    let deviation = Some(deviation.min(2.0 * MAX_DEVIATION)).filter(|deviation| *deviation > 0.1)?;
    let reach = (3.0 * deviation).ceil() as i32;
    let height = |offset: i32| libm::exp(-f64::from(offset * offset) / (2.0 * deviation * deviation));
    let total: f64 = (-reach..=reach).map(height).sum();
    let row = |offset: i32| {
        let [dx, dy] = if axis == 0 { [offset, 0] } else { [0, offset] };
        [dx, dy, (height(offset) / total * 65536.0).round() as i32, 0]
    };
    let mut rows: Vec<[i32; 4]> = (-reach..=reach).map(row).collect();
    // Exactly 1 in all, so that a flat colour stays as it is.
    rows[reach as usize][2] += 65536 - rows.iter().map(|row| row[2]).sum::<i32>();
    Some(Step { kind: Kind::Sum, rows })
}

fn disc(radius: f64, is_crisp: bool) -> Step {
    /// Gives a crisp radius of 1 no corners, and one of 2 a round look.
    const CRISP_SLACK: f64 = 0.25;
    let reach = radius.ceil() as i32;
    let row = |dx: i32, dy: i32| {
        let inside = radius - f64::from(dx * dx + dy * dy).sqrt();
        let weight =
            if is_crisp { f64::from(inside >= -CRISP_SLACK) } else { (inside + 1.0).clamp(0.0, 1.0) };
        (weight > 0.0).then_some([dx, dy, (weight * 255.0).round() as i32, 0])
    };
    let rows = (-reach..=reach).flat_map(|dy| (-reach..=reach).filter_map(move |dx| row(dx, dy)));
    Step { kind: Kind::Greatest, rows: rows.collect() }
}
