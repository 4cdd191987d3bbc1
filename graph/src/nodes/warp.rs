//! Nodes that change when a clip shows what.

use super::{Category, Meaning, NUMBER, NodeSpec, Port};
use crate::{Cycle, Diagnostic, Length, Time, Type, Value, diagnostic::OnPort, spec::Build, value::map_clip};

/// A node that takes a `clip` of any type, and gives one of the same type.
pub(super) fn time_node(
    id: &str,
    doc: &str,
    ports: impl IntoIterator<Item = Port>,
    build: fn(Value, &mut Build) -> Result<Value, Diagnostic>,
) -> NodeSpec {
    let clip = Port::animated("clip", Type::CLIPS, "A clip of any type.").means(Meaning::Retimed);
    let ports: Vec<Port> = std::iter::once(clip).chain(ports).collect();
    NodeSpec::new(id, Category::Time, doc, ports, ("clip", Type::CLIPS), move |node| {
        build(node.get("clip")?, node)
    })
}

pub(super) fn ease() -> NodeSpec {
    let doc = "Speeds a clip up and slows it down along a curve. It lasts as long as before. \
               With `back` and `elastic`, tweens that touch an end of the clip overshoot it.";
    time_node("ease", doc, [Port::curve("cubic_in_out")], |value, node| {
        Ok(map_clip!(value, |clip| clip.ease(node.get("curve")?).on("clip")?))
    })
    .with_keywords(&["easing", "smooth", "accelerate", "overshoot"])
}

pub(super) fn stretch() -> NodeSpec {
    let factor = Port::setting("factor", &[Type::Time], "How many times as long; above 0.")
        .default(2)
        .unit("×")
        .means(Meaning::Factor);
    time_node("stretch", "Makes a clip slower or faster.", [factor], |value, node| {
        Ok(map_clip!(value, |clip| clip.stretch(node.get("factor")?).on("factor")?))
    })
    .with_keywords(&["speed", "slow", "fast", "retime"])
}

pub(super) fn reverse() -> NodeSpec {
    time_node("reverse", "Plays a clip backwards.", [], |value, _| {
        Ok(map_clip!(value, |clip| clip.reverse().on("clip")?))
    })
    .with_keywords(&["backwards", "rewind"])
}

pub(super) fn delay() -> NodeSpec {
    let by = Port::seconds("by", "How long to wait.").default(1).at_least(0.0).means(Meaning::Wait);
    time_node("delay", "Holds a clip's first value for a while, then plays it.", [by], |value, node| {
        Ok(map_clip!(value, |clip| clip.delay(node.get("by")?).on("by")?))
    })
    .with_keywords(&["wait", "later"])
}

pub(super) fn hold() -> NodeSpec {
    let by = Port::seconds("by", "How long to hold.").default(1).at_least(0.0).means(Meaning::Wait);
    time_node(
        "hold",
        "Plays a clip, then holds its last value. This gives a still a length.",
        [by],
        |value, node| Ok(map_clip!(value, |clip| clip.hold(node.get("by")?).on("by")?)),
    )
    .with_keywords(&["freeze", "pause"])
}

pub(super) fn trim() -> NodeSpec {
    let end = "Where to stop. Unset, it is the clip's end; for an endless clip, the end of its intro, \
               or else one period after `start`.";
    let ports = [
        Port::seconds("start", "Where to begin.").default(0).at_least(0.0).means(Meaning::Start),
        Port::seconds("end", end).means(Meaning::End),
    ];
    time_node("trim", "Keeps one part of a clip. This gives an endless clip an end.", ports, |value, node| {
        let start: Time = node.get("start")?;
        let at_fault = if node.optional::<Time>("end")?.is_some() { "end" } else { "start" };
        let end = match (node.optional("end")?, value.length()) {
            (Some(end), _) | (None, Length::Finite(end)) => end,
            (None, Length::Endless(Some(Cycle { intro, .. }))) if start < intro => intro,
            (None, Length::Endless(Some(Cycle { period, .. }))) => start.plus(period).on("start")?,
            (None, Length::Endless(None)) => {
                return Err(
                    Diagnostic::error("the clip is endless and never repeats; say where to stop").on("end")
                );
            }
        };
        Ok(map_clip!(value, |clip| clip.trim(start, end).on(at_fault)?))
    })
    .with_keywords(&["cut", "shorten", "length"])
}

pub(super) fn offset() -> NodeSpec {
    let doc = "Shifts the phase of a loop. Time t shows what t + `by` did, so a clip that ends gets shorter.";
    time_node("offset", doc, [Port::seconds("by", "How far ahead to start.").default(0)], |value, node| {
        Ok(map_clip!(value, |clip| clip.offset(node.get("by")?).on("by")?))
    })
    .with_keywords(&["phase", "shift", "stagger"])
}

pub(super) fn remap() -> NodeSpec {
    let progress = Port::animated("progress", NUMBER, "0 is the clip's start, and 1 its end.")
        .default(0)
        .range(0.0, 1.0);
    let doc = "Drives a clip with a number. It lasts as long as `progress`.";
    time_node("remap", doc, [progress], |value, node| {
        Ok(map_clip!(value, |clip| clip.remap(&node.get("progress")?).on("clip")?))
    })
    .with_keywords(&["time remap", "scrub"])
}
