//! An endless oscillation.

use super::{Category, Meaning, NUMBER, NUMBER_OR_VEC2, NodeSpec, Port, arithmetic};
use crate::{Anim, Instant, Length, Time, Value, diagnostic::OnPort, picture::direction};

pub(super) fn wave() -> NodeSpec {
    let ports = [
        Port::animated("amplitude", NUMBER_OR_VEC2, "How far it swings each way.").default(1),
        Port::seconds("period", "How long one swing there and back takes; above 0.")
            .default(1)
            .means(Meaning::Period),
        Port::setting("phase", NUMBER, "How far into the period it starts; 0.25 starts at the top.")
            .default(0),
        Port::choice(
            "shape",
            &["sine", "triangle", "square", "saw"],
            "Every shape is above 0 for its first half.",
        ),
        arithmetic::center_port(),
    ];
    let doc = "Swings to and fro for ever. A sine is amplitude × sin(2π(t / period + phase)).";
    NodeSpec::new("wave", Category::Values, doc, ports, ("value", NUMBER_OR_VEC2), |node| {
        let period = node.get::<Time>("period")?.positive().on("period")?;
        let period_seconds = period.seconds();
        let phase = node.get::<f64>("phase")?.rem_euclid(1.0);
        let shape: String = node.get("shape")?;
        node.findings.moves_in_steps = shape == "square";
        let shape = match shape.as_str() {
            "triangle" => |turns: f64, _| 1.0 - 4.0 * ((turns + 0.25).rem_euclid(1.0) - 0.5).abs(),
            "square" => |_, sided: f64| if sided.rem_euclid(1.0) < 0.5 { 1.0 } else { -1.0 },
            "saw" => |turns: f64, sided: f64| 2.0 * (turns - (sided + 0.5).floor()),
            _ => |turns: f64, _| direction(360.0 * turns).y,
        };
        // The sided turn count decides which side of a jump an instant is on.
        let swing = move |at: Instant| {
            shape(at.seconds() / period_seconds + phase, at.sided_seconds() / period_seconds + phase)
        };
        let unit = Anim::smooth(Length::Finite(period), swing).looped();
        let swing = match node.get("amplitude")? {
            Value::Number(amplitude) => amplitude.zip(&unit, |amplitude, unit| amplitude * unit).into(),
            _ => node.vec2_or_number("amplitude")?.zip(&unit, |amplitude, unit| amplitude * unit).into(),
        };
        arithmetic::centered(node, swing)
    })
    .with_keywords(&["sine", "oscillate", "bob", "float", "hover", "sway", "wiggle"])
}
