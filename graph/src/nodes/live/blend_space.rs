//! Loops that are mixed in step, as a walk is with a run.

use std::sync::Arc;

use super::{hand_over, inputs_of, with_length};
use crate::{
    Anim, Category, Cycle, Diagnostic, Length, Mix, NodeSpec, Port, Time, Type, Value,
    anim::{Between, Cues, Inputs, Law, Memory, STEP_SECONDS},
    diagnostic::OnPort,
    limits,
    nodes::NUMBER,
    spec::Build,
    value::{ClipValue, map_clip},
};

pub(in crate::nodes) fn blend_space() -> NodeSpec {
    let ports = [
        Port::animated("clips", Type::FADEABLE, "The loops, all of one type. One that ends is repeated.")
            .list(),
        Port::setting("at", NUMBER, "The amount at which each shows alone, rising. Unset, 0, 1 and so on.")
            .list(),
        Port::animated("amount", NUMBER, "Where to mix. It is held within `at`.").default(0),
    ];
    let doc = "Mixes the two loops on either side of a number, in step. They share one phase, so that a walk becomes a run \
               with no stumble. Markers come from the heavier.";
    NodeSpec::new("blend_space", Category::Live, doc, ports, ("clip", Type::FADEABLE), |node| {
        let model = node.list::<Value>("clips")?.into_iter().next().unwrap_or(Value::Picture(Anim::empty()));
        Ok(map_clip!(model, |clip| mixed(&clip, node)?))
    })
    .with_keywords(&["blend tree", "walk to run", "locomotion", "gait"])
}

fn mixed<T: ClipValue>(_model: &Anim<T>, node: &Build) -> Result<Anim<T>, Diagnostic> {
    let clips: Vec<Anim<T>> = node.alike_clips::<T>("clips")?.iter().map(Anim::looped).collect();
    if clips.is_empty() {
        return Ok(Anim::empty());
    }
    let space = Arc::new(Space::of(&clips, node)?);
    let amount: Anim<f64> = node.get("amount")?;
    let phase = Memory::clip(
        Phase(space.clone()),
        &amount.map(|amount| inputs_of(&[amount])),
        &node.context,
        |memory| memory.get(0),
    )?;
    let fade = hand_over::<T>()?;
    let own = space.clone();
    let shown = phase.zip(&amount, |phase, amount| (phase, amount)).conducting(
        &clips,
        move |(phase, amount), read| {
            let (lower, weight) = own.place_of(amount);
            let mut value_of = |index: usize| read(index, own.gaits[index].seconds_at(phase));
            if weight == 0.0 {
                value_of(lower)
            } else {
                Ok(fade(value_of(lower)?, value_of(lower + 1)?, weight))
            }
        },
    );
    if amount.is_live() || clips.iter().any(Anim::is_live) {
        return Ok(shown);
    }
    let length = match amount.length().finite() {
        Some(end) => {
            let intro = Time::new(
                (end.seconds() / STEP_SECONDS - 1e-6).ceil() as i64,
                STEP_SECONDS.recip().round() as i64,
            )?;
            let period = Time::from_seconds(space.period(node.read(&amount, end.seconds())?))?;
            Length::Endless(Some(Cycle { intro, period }))
        }
        None => Length::Endless(None),
    };
    Ok(node.baked(&with_length(&shown.played_alone().map_err(Diagnostic::error)?, length)?))
}

struct Space {
    gaits: Vec<Gait>,
}

/// One of the loops.
struct Gait {
    at: f64,
    intro: f64,
    /// A still has none, and keeps the pace of what it is mixed with.
    period: Option<f64>,
    cues: Cues,
}

impl Gait {
    fn seconds_at(&self, phase: f64) -> f64 {
        self.intro + phase * self.period.unwrap_or_default()
    }
}

impl Space {
    fn of<T: ClipValue>(clips: &[Anim<T>], node: &Build) -> Result<Self, Diagnostic> {
        limits::STATES.check(clips.len()).on("clips")?;
        let mut places: Vec<f64> = node.list("at")?;
        if places.is_empty() {
            places = (0..clips.len()).map(|index| index as f64).collect();
        } else if places.len() != clips.len() {
            return Err(format!(
                "needs a number for each of the {} clips, but has {}",
                clips.len(),
                places.len()
            ))
            .on("at");
        } else if !places.is_sorted_by(|a, b| a < b) {
            return Err(Diagnostic::error("each number must be greater than the one before").on("at"));
        }
        let gait = |(number, (clip, at)): (usize, (&Anim<T>, f64))| {
            if clip.length() == Length::Endless(None) {
                return Err(format!("clip {number} never repeats, so it has no phase to share").into());
            }
            let cycle = clip.length().cycle();
            let intro = cycle.map_or(0.0, |cycle| cycle.intro.seconds());
            let cues = Cues::of(clip).map_err(Diagnostic::error)?;
            Ok(Gait { at, intro, period: cycle.map(|cycle| cycle.period.seconds()), cues })
        };
        let gaits =
            (1..).zip(clips.iter().zip(places)).map(gait).collect::<Result<_, Diagnostic>>().on("clips")?;
        Ok(Self { gaits })
    }

    /// The gait at or below an amount, and the weight of the next.
    fn place_of(&self, amount: f64) -> (usize, f64) {
        let lower = self.gaits.partition_point(|gait| gait.at <= amount).saturating_sub(1);
        let from = self.gaits[lower].at;
        (lower, self.gaits.get(lower + 1).map_or(0.0, |upper| ((amount - from) / (upper.at - from)).max(0.0)))
    }

    fn period(&self, amount: f64) -> f64 {
        let (lower, weight) = self.place_of(amount);
        match (self.gaits[lower].period, self.gaits.get(lower + 1).and_then(|upper| upper.period)) {
            (Some(lower), Some(upper)) => lower.mix(upper, weight),
            (lower, upper) => lower.or(upper).unwrap_or(1.0),
        }
    }
}

/// Its memory is the rounds so far, and the amount during the step.
struct Phase(Arc<Space>);

impl Law for Phase {
    fn memory_len(&self) -> usize {
        2
    }

    fn start(&self, memory: &mut [f64], inputs: &Inputs) {
        memory.copy_from_slice(&[0.0, inputs[0]]);
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        memory[0] += STEP_SECONDS / self.0.period(inputs[0]);
        memory[1] = inputs[0];
    }

    fn has_cues(&self) -> bool {
        self.0.gaits.iter().any(|gait| gait.cues.exist())
    }

    fn playhead(&self, memory: Between<'_>) -> Option<(&Cues, f64)> {
        let (lower, weight) = self.0.place_of(memory.during(1));
        let heavier = &self.0.gaits[lower + usize::from(weight > 0.5)];
        Some((&heavier.cues, heavier.seconds_at(memory.get(0))))
    }
}
