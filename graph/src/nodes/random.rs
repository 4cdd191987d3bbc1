//! Seeded chance.

use kurbo::Vec2;

use super::{Category, Meaning, NUMBER, NUMBER_OR_VEC2, NodeSpec, Port, TOGGLE, arithmetic};
use crate::{
    Anim, Diagnostic, Length, Time, Value,
    anim::{Depends, Parts},
    diagnostic::OnPort,
    spec::Build,
};

pub(super) fn random() -> NodeSpec {
    let ports = [
        Port::animated("min", NUMBER_OR_VEC2, "The least value.").default(0),
        Port::animated("max", NUMBER_OR_VEC2, "The greatest value.").default(1),
        Port::seed(),
        Port::setting("whole", TOGGLE, "Gives only whole numbers, `min` and `max` among them.")
            .default(false),
    ];
    let doc = "A random value that holds still. It differs with the seed and from copy to copy.";
    NodeSpec::new("random", Category::Values, doc, ports, ("value", NUMBER_OR_VEC2), |node| {
        let seed: u32 = node.get("seed")?;
        let is_whole: bool = node.get("whole")?;
        if is_whole && let Some([min, max]) = range_without_whole_number(node)? {
            node.warn(
                "whole",
                format!("no whole number lies between {min} and {max}, so it gives the next above"),
            );
        }
        let pick = move |a: f64, b: f64, share: f64| {
            if !is_whole {
                return a + (b - a) * share;
            }
            let least = a.min(b).ceil();
            let most = a.max(b).floor();
            least + ((most - least + 1.0) * share).floor()
        };
        Ok::<Value, _>(match (node.get("min")?, node.get("max")?) {
            (Value::Number(min), Value::Number(max)) => min
                .zip(&max, |min, max| (min, max))
                .map_per_copy(move |(a, b), copy| pick(a, b, copy.random(seed, 0)))
                .into(),
            _ => node
                .vec2_or_number("min")?
                .zip(&node.vec2_or_number("max")?, |min, max| (min, max))
                .map_per_copy(move |(a, b), copy| {
                    Vec2::new(pick(a.x, b.x, copy.random(seed, 0)), pick(a.y, b.y, copy.random(seed, 1)))
                })
                .into(),
        })
    })
    .with_keywords(&["vary", "chance", "scatter"])
}

/// A range that moves is not looked at.
fn range_without_whole_number(node: &Build) -> Result<Option<[f64; 2]>, Diagnostic> {
    let min = node.vec2_or_number("min")?;
    let max = node.vec2_or_number("max")?;
    let ranges = min.constant().zip(max.constant()).into_iter().flat_map(|(a, b)| [[a.x, b.x], [a.y, b.y]]);
    Ok(ranges.into_iter().find(|[a, b]| a.min(*b).ceil() > a.max(*b)))
}

pub(super) fn noise() -> NodeSpec {
    let period = "It loops after this long, with the nearest frequency that fits. Unset, it never repeats.";
    let ports = [
        Port::animated("amplitude", NUMBER_OR_VEC2, "The furthest that it strays each way.").default(1),
        Port::setting("frequency", NUMBER, "How often it heads somewhere new.")
            .default(2)
            .range(0.0, 1e6)
            .unit("/s"),
        Port::seed(),
        Port::seconds("period", period).means(Meaning::Period),
        arithmetic::center_port(),
    ];
    let doc = "Wanders smoothly for ever. It differs with the seed and from copy to copy.";
    NodeSpec::new("noise", Category::Values, doc, ports, ("value", NUMBER_OR_VEC2), |node| {
        let seed: u32 = node.get("seed")?;
        let mut frequency: f64 = node.get("frequency")?;
        let period = node.optional::<Time>("period")?.map(Time::positive).transpose().on("period")?;
        let mut knots = i64::MAX;
        if let Some(period) = period {
            // One knot would hold still.
            knots = ((frequency * period.seconds()).round() as i64).max(if frequency > 0.0 { 2 } else { 1 });
            frequency = knots as f64 / period.seconds();
        }
        let length = period.map_or(Length::Endless(None), Length::repeating);
        let unit =
            Anim::sampling(length, Parts::reading(Depends::TIME.and(Depends::COPY)), move |at, sampler| {
                let copy = sampler.copy();
                let along = at.seconds() * frequency;
                let [x, y] = [0, 1].map(|axis| {
                    let knot = |step: i64| (along as i64).saturating_add(step).rem_euclid(knots) as u64;
                    curve_through(
                        [-1, 0, 1, 2].map(|step| 2.0 * copy.random(seed, 2 * knot(step) + axis) - 1.0),
                        along.fract(),
                    )
                });
                Ok(Vec2::new(x, y))
            });
        let swing = match node.get("amplitude")? {
            Value::Number(amplitude) => amplitude.zip(&unit, |amplitude, unit| amplitude * unit.x).into(),
            _ => node
                .vec2_or_number("amplitude")?
                .zip(&unit, |a, unit| Vec2::new(a.x * unit.x, a.y * unit.y))
                .into(),
        };
        arithmetic::centered(node, swing)
    })
    .with_keywords(&["flicker", "wander", "wiggle", "jitter", "shake"])
}

/// A Catmull-Rom curve from `b` to `c`, scaled so that its overshoot stays within -1 to 1.
fn curve_through([a, b, c, d]: [f64; 4], t: f64) -> f64 {
    const MAX_OVERSHOOT: f64 = 1.25;
    (b + t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a))) / 2.0)
        / MAX_OVERSHOOT
}
