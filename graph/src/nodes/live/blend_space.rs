//! Loops that are mixed in step, as a walk is with a run.

use std::sync::Arc;

use super::{hand_over, inputs_of, step_at_or_after, with_length};
use crate::{
    Anim, Category, Cycle, Diagnostic, Length, Mix, NodeSpec, Port, Time, Type,
    anim::{Between, Code, Cues, Inputs, Kind, Law, Memory, Operation, STEP_SECONDS, Sum},
    diagnostic::OnPort,
    limits,
    nodes::{NUMBER, first_clip},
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
        Ok(map_clip!(first_clip(node)?, |clip| mixed(&clip, node)?))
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
    let blending = Blending::new(&space, &amount);
    let phase = Memory::clip(
        Phase { space: space.clone(), sender: blending.marker_sender(&space) },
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
        return Ok(shown.played_as(|| blending.shown(&space, &clips)));
    }
    let length = match amount.length().finite() {
        Some(end) => {
            let intro = step_at_or_after(end.seconds())?;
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
    cues: Arc<Cues>,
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
            let cues = Cues::of(clip).map_err(Diagnostic::error)?.into();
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
struct Phase {
    space: Arc<Space>,
    sender: Operation,
}

impl Law for Phase {
    fn memory_len(&self) -> usize {
        2
    }

    fn start(&self, memory: &mut [f64], inputs: &Inputs) {
        memory.copy_from_slice(&[0.0, inputs[0]]);
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        memory[0] += STEP_SECONDS / self.space.period(inputs[0]);
        memory[1] = inputs[0];
    }

    fn has_cues(&self) -> bool {
        self.space.gaits.iter().any(|gait| gait.cues.exist())
    }

    fn playhead(&self, memory: Between<'_>) -> Option<(&Cues, f64)> {
        let (lower, weight) = self.space.place_of(memory.during(1));
        let heavier = &self.space.gaits[lower + usize::from(weight > 0.5)];
        Some((&heavier.cues, heavier.seconds_at(memory.get(0))))
    }

    fn marker_sender(&self) -> Option<Operation> {
        Some(self.sender.clone())
    }
}

/// A space, as a game's player runs it.
struct Blending {
    /// For each gait but the last, the weight of the next.
    weights: Vec<Operation>,
    /// Their sum, whose whole part is the lower gait.
    place: Operation,
    phase: Operation,
}

impl Blending {
    fn new(space: &Space, amount: &Anim<f64>) -> Self {
        let amount = Operation::from(amount).at_instance_time();
        let weight = |[lower, upper]: &[Gait; 2]| {
            let past = amount.clone().with(Sum::Subtract, lower.at);
            past.with(Sum::Divide, upper.at - lower.at).clamped(0.0, 1.0)
        };
        let weights: Vec<Operation> = space.gaits.array_windows().map(weight).collect();
        let place =
            weights.iter().fold(Operation::from(0.0), |sum, weight| sum.with(Sum::Add, weight.clone()));
        let period = |(index, gait): (usize, &Gait)| {
            let own = Operation::from(space.period(gait.at));
            match space.gaits.get(index + 1).and_then(|upper| upper.period) {
                Some(upper) => own.mixed::<f64>(upper, weights[index].clone()),
                None => own,
            }
        };
        let period = place.clone().choosing(space.gaits.iter().enumerate().map(period));
        let speed = Operation::from(1.0).with(Sum::Divide, period);
        let phase = Operation::new(Code::Integrate, [speed], [0.0, f64::INFINITY]).untimed();
        Self { weights, place, phase }
    }

    fn shown<T: ClipValue>(&self, space: &Space, clips: &[Anim<T>]) -> Operation {
        let playing = |(gait, clip): (&Gait, &Anim<T>)| {
            let seconds = self.phase.clone().with(Sum::Multiply, gait.period.unwrap_or_default());
            seconds.with(Sum::Add, gait.intro).seeking(clip, None)
        };
        let gaits: Vec<Operation> = space.gaits.iter().zip(clips).map(playing).collect();
        let pairs = gaits.array_windows().zip(&self.weights);
        let mixes =
            pairs.map(|([lower, upper], weight)| lower.clone().mixed::<T>(upper.clone(), weight.clone()));
        self.place.clone().choosing(mixes.chain(gaits.last().cloned())).untimed()
    }

    fn marker_sender(&self, space: &Space) -> Operation {
        let cues = space.gaits.iter().map(|gait| Kind::Cues(gait.cues.clone()).into());
        let inputs = [self.phase.clone(), self.place.clone().stepped()].into_iter().chain(cues);
        let timings = space.gaits.iter().flat_map(|gait| [gait.intro, gait.period.unwrap_or_default()]);
        Operation::new(Code::Playhead, inputs, timings)
    }
}
