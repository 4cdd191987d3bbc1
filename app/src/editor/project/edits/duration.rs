//! Changes how long a clip lasts, in whichever way its node has.

use flipwire_graph::{Compiled, Document, Length};
use serde_json::Value as Json;

use super::{EditResult, Refusal, exact, keys, nodes, tidy};
use crate::editor::project::clock::{setting, word};

/// Makes the node `id`, or one period of it, last `seconds`. `compiled` is the document before the change.
pub(crate) fn set(document: &mut Document, compiled: &Compiled, id: &str, seconds: f64) -> EditResult {
    let node = document.node(id).ok_or(Refusal::NodeGone)?;
    let before = span(compiled.value(id)?.length()).ok_or(Refusal::EndlessClip)?;
    let own = |port: &str| setting(node, port, compiled);
    let ratio = seconds / before;
    let longer = |port: &'static str| Some((port, exact((own(port)? + seconds - before).max(0.0))));
    let scaled = |port: &'static str, ratio: f64| Some((port, exact(own(port)? * ratio)));
    let change: Option<(&str, Json)> = match node.kind() {
        "hold" | "delay" => longer("by"),
        "trim" => Some(("end", exact(own("start").unwrap_or(0.0) + seconds))),
        "stretch" => scaled("factor", ratio),
        "wave" | "noise" => scaled("period", ratio),
        "particles" if word(node, "mode", compiled) == Some("stream") => scaled("period", ratio),
        "particles" => scaled("lifetime", ratio),
        "frames" => scaled("fps", ratio.recip()),
        "loop" | "ping_pong" => own("times").map(|times| ("times", tidy((times * ratio).round().max(1.0)))),
        "keyframes" => {
            let moved = |mut key: Json| {
                let at = exact(keys::time(&key) * ratio);
                key.as_object_mut().map(|key| key.insert("at".to_owned(), at));
                key
            };
            Some(("keys", keys::of(node).into_iter().map(moved).collect()))
        }
        "handwriting" => Some(("duration", exact(seconds))),
        _ => scaled("duration", ratio)
            .filter(|_| own("duration").is_some_and(|own| (own - before).abs() < 1e-9)),
    };
    if let Some((port, value)) = change {
        return keys::assign(document, id, port, value, &keys::Now::default());
    }
    // The stretch that an earlier drag added is used again.
    let readers: Vec<_> =
        document.nodes().filter(|reader| reader.wires().any(|(_, wire)| wire.node == id)).collect();
    let only_stretch =
        readers.first().copied().filter(|reader| reader.kind() == "stretch" && readers.len() == 1);
    let (stretch, factor) = match only_stretch {
        Some(stretch) => (stretch.id().to_owned(), setting(stretch, "factor", compiled).unwrap_or(1.0)),
        None => (nodes::add_after(document, id, "stretch", compiled.registry())?, 1.0),
    };
    Ok(document.set_input(&stretch, "factor", Some(exact(factor * ratio)))?)
}

/// How long the clip lasts, or its intro and one period; `None` for a still too.
pub(crate) fn span(length: Length) -> Option<f64> {
    let cycle = || length.cycle().map(|cycle| cycle.intro.seconds() + cycle.period.seconds());
    length.finite().map(|duration| duration.seconds()).or_else(cycle).filter(|seconds| *seconds > 0.0)
}
