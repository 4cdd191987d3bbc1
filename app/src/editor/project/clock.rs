//! How each node's clock follows the playhead, through the time nodes between them.

use std::collections::{HashMap, VecDeque};

use flipwire_graph::{Compiled, Curve, Document, Length, Node, Sampler, Time, Value, Wire};
use serde_json::Value as Json;

use super::edits::seconds_of;

/// How an input's clock follows that of the node which reads it.
#[derive(Clone, Copy)]
pub(crate) enum Timing {
    /// It reads `offset + rate × t`.
    Linear {
        offset: f64,
        rate: f64,
    },
    /// It starts again each time it ends, or turns back if it `bounces`.
    Repeat {
        bounces: bool,
    },
    Eased(Curve),
    Remapped,
}

#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub(crate) wire: Wire<'a>,
    pub(crate) timing: Timing,
    /// How much of it plays before it ends or starts again. It is infinite if it is endless.
    pub(crate) seconds: f64,
}

impl Input<'_> {
    /// What its clock reads when that of `reader` reads `now`.
    pub(crate) fn reading(
        &self,
        now: f64,
        reader: Node<'_>,
        compiled: &Compiled,
        sampler: &mut Sampler,
    ) -> f64 {
        let seconds = self.seconds;
        match self.timing {
            Timing::Linear { offset, rate } => offset + rate * now,
            Timing::Repeat { bounces: false } => (now + 1e-9).rem_euclid(seconds),
            Timing::Repeat { bounces: true } => seconds - (now.rem_euclid(2.0 * seconds) - seconds).abs(),
            Timing::Eased(curve) => seconds * curve.at(now / seconds),
            Timing::Remapped => {
                let dial = reader.input("progress").and_then(Wire::from_json);
                let progress = match dial.map(|dial| compiled.value(&dial.to_string())) {
                    Some(Ok(Value::Number(dial))) => sampler.sample(dial, now).ok(),
                    _ => setting(reader, "progress", compiled),
                };
                seconds * progress.unwrap_or(0.0).clamp(0.0, 1.0)
            }
        }
    }
}

/// A length in decimal seconds, as the ruler counts.
pub(crate) fn described(length: Length) -> String {
    let brief = |time: Time| (time.seconds() * 100.0).round() / 100.0;
    match (length.finite(), length.cycle()) {
        (Some(duration), _) if length != Length::STILL => format!("{} s", brief(duration)),
        (_, Some(cycle)) if cycle.intro == Time::ZERO => format!("{} s loop", brief(cycle.period)),
        (_, Some(cycle)) => format!("{} s + {} s loop", brief(cycle.intro), brief(cycle.period)),
        _ => length.to_string(),
    }
}

const SAME: Timing = Timing::Linear { offset: 0.0, rate: 1.0 };

/// What a port holds: a wire, a literal or its default.
fn held<'a>(node: Node<'a>, port: &str, compiled: &'a Compiled) -> Option<&'a Json> {
    node.input(port).or_else(|| compiled.registry().get(node.kind())?.port(port)?.default.as_ref())
}

/// The number in a setting.
pub(crate) fn setting(node: Node<'_>, port: &str, compiled: &Compiled) -> Option<f64> {
    let input = held(node, port, compiled)?;
    match Wire::from_json(input).map(|wire| compiled.value(&wire.to_string())) {
        None => seconds_of(input),
        Some(Ok(Value::Time(time))) => Some(time.seconds()),
        Some(Ok(Value::Number(clip))) => clip.at(0.0).ok(),
        Some(_) => None,
    }
}

/// The text in a setting.
pub(crate) fn word<'a>(node: Node<'a>, port: &str, compiled: &'a Compiled) -> Option<&'a str> {
    let input = held(node, port, compiled)?;
    match Wire::from_json(input).map(|wire| compiled.value(&wire.to_string())) {
        None => input.as_str(),
        Some(Ok(Value::Text(text))) => Some(text),
        Some(_) => None,
    }
}

/// The node's wired inputs that have a result.
pub(crate) fn inputs<'a>(node: Node<'a>, compiled: &Compiled) -> Vec<Input<'a>> {
    let own = |port: &str| setting(node, port, compiled).unwrap_or(0.0);
    let kind = if node.is_bypassed() { "" } else { node.kind() };
    let mut start = 0.0;
    let input = |(port, wire): (&str, Wire<'a>)| {
        let length = compiled.value(&wire.to_string()).ok()?.length();
        let mut seconds = length.finite().map_or(f64::INFINITY, |duration| duration.seconds());
        let shifted = |offset: f64| Timing::Linear { offset, rate: 1.0 };
        let moves = length != Length::STILL && seconds.is_finite();
        let timing = match (kind, port) {
            ("concat", "clips") => {
                seconds = if length == Length::STILL { own("each") } else { seconds };
                let next = start + seconds;
                shifted(-std::mem::replace(&mut start, next))
            }
            ("delay", "clip") => shifted(-own("by")),
            ("offset", "clip") => shifted(own("by")),
            ("trim", "clip") => shifted(own("start")),
            ("stretch", "clip") => Timing::Linear { offset: 0.0, rate: own("factor").max(1e-9).recip() },
            ("reverse", "clip") if moves => Timing::Linear { offset: seconds, rate: -1.0 },
            ("loop" | "ping_pong", "clip") if moves => Timing::Repeat { bounces: kind == "ping_pong" },
            ("stack", "clips") if moves && word(node, "ended", compiled) == Some("loop") => {
                Timing::Repeat { bounces: false }
            }
            ("crossfade", "clip") if moves => {
                seconds = compiled.value(node.id()).ok()?.length().cycle()?.period.seconds();
                Timing::Repeat { bounces: false }
            }
            ("ease", "clip") if moves => {
                word(node, "curve", compiled).and_then(|curve| curve.parse().ok()).map_or(SAME, Timing::Eased)
            }
            ("remap", "clip") if moves => Timing::Remapped,
            _ => SAME,
        };
        Some(Input { wire, timing, seconds })
    };
    node.wires().filter_map(input).collect()
}

/// What the clock of each node upstream of `root` reads. It may read past the node's end, where a key can go.
pub(crate) fn local_times(
    document: &Document,
    compiled: &Compiled,
    root: &str,
    seconds: f64,
    sampler: &mut Sampler,
) -> HashMap<String, f64> {
    let mut times = HashMap::new();
    let mut pending = VecDeque::from([(root, seconds)]);
    while let Some((id, now)) = pending.pop_front() {
        let Some(node) = document.node(id).filter(|_| !times.contains_key(id)) else { continue };
        times.insert(id.to_owned(), now.max(0.0));
        for input @ Input { wire, seconds, .. } in inputs(node, compiled) {
            let local = input.reading(now, node, compiled, sampler);
            // A node that is used twice goes by the use that is playing.
            if (0.0..=seconds).contains(&local) {
                pending.push_front((wire.node, local))
            } else {
                pending.push_back((wire.node, local))
            }
        }
    }
    times
}
