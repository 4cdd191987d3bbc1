//! Nodes that choose what shows when: by a number, in steps, or across a loop's seam.

use super::{Category, Meaning, NUMBER, NodeSpec, Port, first_clip};
use crate::{
    Anim, Curve, Diagnostic, Time, Timing, Type, Value,
    anim::Operation,
    diagnostic::OnPort,
    spec::Build,
    value::{ClipValue, map_clip},
};

pub(super) fn switch() -> NodeSpec {
    let ports = [
        Port::animated("clips", Type::CLIPS, "The choices, all of one type. They all play on, seen or not.")
            .list(),
        Port::animated("index", NUMBER, "Which shows, from 0. It is rounded down, and held to the list.")
            .default(0),
    ];
    NodeSpec::new(
        "switch",
        Category::Time,
        "Shows one of several clips.",
        ports,
        ("clip", Type::CLIPS),
        |node| Ok(map_clip!(first_clip(node)?, |clip| switch_like(&clip, node)?)),
    )
    .with_keywords(&["choose", "swap", "state"])
}

fn switch_like<T: ClipValue>(_model: &Anim<T>, node: &Build) -> Result<Anim<T>, Diagnostic> {
    /// Keeps 0.1 × 30 from choosing 2.
    const NUDGE: f64 = 1e-9;
    let choices: Vec<Anim<T>> = node.alike_clips("clips")?;
    let last = choices.len().saturating_sub(1);
    let place = move |index: f64| ((index + NUDGE) as usize).min(last);
    let index: Anim<f64> = node.get("index")?;
    let chosen =
        index.picking_from(&choices, move |index, choice| Ok(choice(place(index))?.unwrap_or_default()));
    Ok(chosen.played_as(|| {
        // A fixed index is baked in whole steps, so that each falls on its exact instant.
        let index = if index.is_live() { index } else { index.map(move |index| place(index) as f64) };
        let nothing = choices.is_empty().then(|| (&Anim::<T>::empty()).into());
        Operation::from(&index).choosing(choices.iter().map(Operation::from).chain(nothing))
    }))
}

pub(super) fn stepped() -> NodeSpec {
    let ports = [
        Port::animated("clip", Type::CLIPS, "The clip.").means(Meaning::Retimed),
        Port::setting("fps", &[Type::Time], "Poses a second; half the canvas's rate is on twos.")
            .default(12)
            .unit("/s"),
    ];
    let doc =
        "Holds each pose of a clip for a while, as drawn animation does. It ends on the clip's last value.";
    NodeSpec::new("stepped", Category::Time, doc, ports, ("clip", Type::CLIPS), |node| {
        let step = Time::ONE.over(node.get::<Time>("fps")?).on("fps")?;
        Ok(map_clip!(node.get::<Value>("clip")?, |clip| clip.stepped(step).on("fps")?))
    })
    .with_keywords(&["on twos", "stop motion", "choppy", "frame rate"])
}

pub(super) fn crossfade() -> NodeSpec {
    let ports = [
        Port::animated("clip", Type::FADEABLE, "A clip that ends."),
        Port::seconds("over", "How long the fade takes: at most half the clip. Unset, a quarter."),
    ];
    let doc = "Loops a clip with no jump, by fading its end into its start. The loop is shorter by the fade.";
    NodeSpec::new("crossfade", Category::Time, doc, ports, ("clip", Type::FADEABLE), |node| {
        Ok(map_clip!(node.get::<Value>("clip")?, |clip| closed(node, &clip)?))
    })
    .with_keywords(&["seamless", "dissolve"])
}

fn closed<T: ClipValue>(node: &Build, clip: &Anim<T>) -> Result<Anim<T>, Diagnostic> {
    let fade =
        T::FADE.ok_or_else(|| Diagnostic::error(format!("a {} cannot be faded", T::TYPE))).on("clip")?;
    let end = clip.length().finite().ok_or(crate::TimeError::Endless).on("clip")?;
    if end.is_zero() {
        return Ok(clip.clone());
    }
    let over = node.optional::<Time>("over")?.map_or(end.over(4_u32), Time::positive).on("over")?;
    if over > end.over(2_u32).on("clip")? {
        return Err(format!("must be at most half of the clip's {end} s, but is {over}")).on("over");
    }
    let build = || {
        let period = end.minus(over)?;
        let tail = clip.trim(period, end)?;
        let head = clip.trim(Time::ZERO, over)?;
        let amount = Anim::progress(over, Curve::LINEAR)?;
        let join = tail
            .zip(&head, |tail, head| (tail, head))
            .zip(&amount, move |(tail, head), amount| fade(tail, head, amount))
            .played_live_as(|| Operation::from(&tail).mixed::<T>(&head, &amount));
        // Each round plays whole, its end over the next one's start.
        let rounds = clip.timed(Timing::Repeat { period: period.seconds(), rounds: f64::INFINITY });
        Ok::<_, crate::TimeError>(
            join.then(&clip.trim(over, period)?)?.looped().with_lineage(rounds.lineage().clone()),
        )
    };
    build().on("clip")
}
