//! How each node's clock follows the playhead, through all that lies between them.

use std::collections::{HashMap, VecDeque};

use flipwire_graph::{Compiled, Document, Length, Node, Time, Value, Wire};

use super::edits::seconds_of;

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

/// The number in a setting, be it wired, written or the default.
pub(crate) fn setting(node: Node<'_>, port: &str, compiled: &Compiled) -> Option<f64> {
    let input =
        node.input(port).or_else(|| compiled.registry().get(node.kind())?.port(port)?.default.as_ref())?;
    match Wire::from_json(input).map(|wire| compiled.value(&wire.to_string())) {
        None => seconds_of(input),
        Some(Ok(Value::Time(time))) => Some(time.seconds()),
        Some(Ok(Value::Number(clip))) => clip.at(0.0).ok(),
        Some(_) => None,
    }
}

/// What the clock of each node upstream of `root` reads. It may read past the node's end, where a key can go.
pub(crate) fn local_times(
    document: &Document,
    compiled: &Compiled,
    root: &str,
    seconds: f64,
) -> HashMap<String, f64> {
    let mut times = HashMap::new();
    let mut pending = VecDeque::from([(root.to_owned(), seconds)]);
    while let Some((wire, now)) = pending.pop_front() {
        let wire = Wire::new(&wire);
        let Some(node) = document.node(wire.node).filter(|_| !times.contains_key(wire.node)) else {
            continue;
        };
        times.insert(wire.node.to_owned(), now.max(0.0));
        for input in compiled.input_clocks(node, wire.output) {
            // A node that is used twice goes by the use that is playing.
            match input.reading(now) {
                (local, true) => pending.push_front((input.wire, local)),
                (local, false) => pending.push_back((input.wire, local)),
            }
        }
    }
    times
}
