//! Nodes that repeat a clip.

use super::{Meaning, NodeSpec, Port, warp::time_node};
use crate::{
    Cycle, Diagnostic, Fix, Length, Time, TimeError, Type, Value,
    diagnostic::OnPort,
    spec::Build,
    value::{map_clip, with_clip},
};

pub(super) fn looped() -> NodeSpec {
    let whole = "Repeats even a clip that is endless already. A round is then its intro, \
                 and goes on to a whole number of its periods.";
    let ports = [times(), Port::setting("whole", &[Type::Toggle], whole).default(false)];
    time_node("loop", "Repeats a clip.", ports, |value, node| {
        let is_whole: bool = node.get("whole")?;
        let is_counted = node.optional::<u32>("times")?.is_some();
        // A script cannot know what it will be given, and so rightly loops whatever comes.
        if !node.is_confined && !with_clip!(&value, |clip| clip.is_empty(), |_| false) {
            node.warnings.extend(why_idle(value.length(), is_whole, is_counted));
        }
        match value.length().cycle().filter(|cycle| is_whole && (is_counted || !cycle.intro.is_zero())) {
            Some(cycle) => {
                let end = round_of(cycle).on("whole")?;
                repeat(map_clip!(value, |clip| clip.trim(Time::ZERO, end).on("whole")?), node)
            }
            None => repeat(value, node),
        }
    })
    .with_keywords(&["cycle", "forever", "repeat"])
}

pub(super) fn ping_pong() -> NodeSpec {
    time_node("ping_pong", "Plays a clip forwards and backwards, over and over.", [times()], |value, node| {
        repeat(map_clip!(value, |clip| clip.ping_pong().on("clip")?), node)
    })
    .with_keywords(&["yoyo", "boomerang", "back and forth"])
}

fn times() -> Port {
    Port::integer("times", "How many rounds. Unset, it goes on for ever.")
        .at_least(1.0)
        .means(Meaning::Rounds)
}

fn repeat(value: Value, node: &Build) -> Result<Value, Diagnostic> {
    Ok(match node.optional("times")? {
        Some(times) => map_clip!(value, |clip| clip.looped_times(times).on("times")?),
        None => map_clip!(value, |clip| clip.looped()),
    })
}

/// The fewest whole periods that hold the intro, so that what looped before still closes.
fn round_of(Cycle { intro, period }: Cycle) -> Result<Time, TimeError> {
    period.times(Time::new(intro.over(period)?.ceil().max(1), 1)?)
}

/// The warning for a `loop` that leaves a clip of this length as it is.
fn why_idle(length: Length, is_whole: bool, is_counted: bool) -> Option<Diagnostic> {
    let idle = |why: &str, port: &str, fix| {
        Some(Diagnostic::warning(format!("this loop does nothing, as {why}")).on(port).with_fix(fix))
    };
    match length {
        Length::Endless(None) => {
            idle("the clip never ends and never repeats; `trim` it", "clip", Fix::InsertTrim)
        }
        _ if is_whole => None,
        _ if length == Length::STILL => idle("the clip is a still", "clip", Fix::Remove),
        Length::Finite(_) => None,
        Length::Endless(Some(cycle)) if !cycle.intro.is_zero() => idle(
            "the clip is endless already, and its intro plays once; switch `whole` on to repeat that too",
            "whole",
            Fix::SwitchOn,
        ),
        Length::Endless(_) if is_counted => {
            idle("the clip is endless already; switch `whole` on to count its rounds", "whole", Fix::SwitchOn)
        }
        Length::Endless(_) => idle("the clip loops already", "clip", Fix::Remove),
    }
}
