//! A clip whose speed changes as it plays.

use std::sync::Arc;

use super::{inputs_of, step_at_or_after, with_length};
use crate::{
    Anim, Animatable, Category, Cycle, Diagnostic, Length, Meaning, NodeSpec, Port, Time, Type, Value,
    anim::{Between, Code, Cues, Inputs, Law, Memory, Operation, STEP_SECONDS},
    diagnostic::OnPort,
    nodes::NUMBER,
    spec::Build,
    value::map_clip,
};

const MAX_SPEED: f64 = 1000.0;

pub(in crate::nodes) fn play() -> NodeSpec {
    let ports = [
        Port::animated("clip", Type::CLIPS, "The clip.").means(Meaning::Passes),
        Port::animated("speed", NUMBER, "1 is its own pace, and below 0 it runs backwards.")
            .default(1)
            .range(-MAX_SPEED, MAX_SPEED),
    ];
    let doc = "Plays a clip at a speed that can change, with no jump. It stops at the ends of a clip that has them, and a \
               loop runs either way.";
    NodeSpec::new("play", Category::Live, doc, ports, ("clip", Type::CLIPS), |node| {
        Ok(map_clip!(node.get::<Value>("clip")?, |clip| played(node, &clip)?))
    })
    .with_keywords(&["speed", "playback rate", "pause", "rewind", "time scale"])
}

fn played<T: Animatable>(node: &Build, clip: &Anim<T>) -> Result<Anim<T>, Diagnostic> {
    let speed: Anim<f64> = node.get("speed")?;
    let is_live = speed.is_live() || clip.is_live();
    if clip.length() == Length::STILL && !speed.is_live() {
        return Ok(clip.clone());
    }
    if let Some(speed) = speed.constant().filter(|speed| **speed > 0.0 && !is_live) {
        return clip
            .stretch(Time::ONE.over(Time::from_seconds(*speed).on("speed")?).on("speed")?)
            .on("speed");
    }
    let playhead = Playhead::along(clip, &speed)?;
    let seconds = playhead.seconds.clone();
    let period = playhead.period;
    let position =
        Memory::clip(playhead, &speed.map(|speed| inputs_of(&[speed])), &node.context, |memory| {
            memory.get(0)
        })?;
    let wrapped = move |seconds: f64| period.map_or(seconds, |period| seconds.rem_euclid(period));
    let shown =
        position.conducting(std::slice::from_ref(clip), move |seconds, read| read(0, wrapped(seconds)));
    if is_live {
        return Ok(shown.played_as(|| seconds.seeking(clip, period).untimed()));
    }
    let length =
        length_ahead(node, clip.length(), &speed, &position.played_alone().map_err(Diagnostic::error)?)?;
    Ok(node.baked(&with_length(&shown.played_alone().map_err(Diagnostic::error)?, length)?))
}

/// Once the speed has stopped changing, the clip plays out or comes round at a steady pace.
fn length_ahead(
    node: &Build,
    clip: Length,
    speed: &Anim<f64>,
    position: &Anim<f64>,
) -> Result<Length, Diagnostic> {
    let Some(end) = speed.length().finite() else { return Ok(Length::Endless(None)) };
    let steady = step_at_or_after(end.seconds())?;
    let pace = node.read(speed, end.seconds())?;
    let reached = node.read(position, steady.seconds())?;
    let after = |distance: f64| steady.plus(step_at_or_after((distance / pace).max(0.0))?);
    Ok(match clip {
        _ if pace == 0.0 => Length::Finite(steady),
        Length::Endless(Some(Cycle { intro, period })) if pace > 0.0 || intro.is_zero() => {
            let intro = if intro.is_zero() { steady } else { after(intro.seconds() - reached)? };
            Length::Endless(Some(Cycle {
                intro,
                period: period.over(Time::from_seconds(pace.abs())?).on("speed")?,
            }))
        }
        _ if pace < 0.0 => Length::Finite(after(-reached)?),
        Length::Finite(last) => Length::Finite(after(last.seconds() - reached)?),
        Length::Endless(_) => Length::Endless(None),
    })
}

/// Its memory is the clip's own time.
struct Playhead {
    range: [f64; 2],
    /// Of a loop with no intro, which has no start to stop at.
    period: Option<f64>,
    cues: Arc<Cues>,
    /// The same memory in a game's player.
    seconds: Operation,
}

impl Playhead {
    fn along<T: Animatable>(clip: &Anim<T>, speed: &Anim<f64>) -> Result<Self, Diagnostic> {
        let period =
            clip.length().cycle().filter(|cycle| cycle.intro.is_zero()).map(|cycle| cycle.period.seconds());
        let start = if period.is_some() { f64::NEG_INFINITY } else { 0.0 };
        let end = clip.length().finite().map_or(f64::INFINITY, Time::seconds);
        let cues = Cues::of(clip).map_err(Diagnostic::error).on("clip")?.into();
        let seconds = Operation::new(Code::Integrate, [speed.into()], [start, end]).untimed();
        Ok(Self { range: [start, end], period, cues, seconds })
    }
}

impl Law for Playhead {
    fn memory_len(&self) -> usize {
        1
    }

    fn start(&self, memory: &mut [f64], _: &Inputs) {
        memory[0] = 0.0;
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        memory[0] = (memory[0] + inputs[0] * STEP_SECONDS).clamp(self.range[0], self.range[1]);
    }

    fn has_cues(&self) -> bool {
        self.cues.exist()
    }

    fn playhead(&self, memory: Between<'_>) -> Option<(&Cues, f64)> {
        Some((&self.cues, memory.get(0)))
    }

    fn marker_sender(&self) -> Option<Operation> {
        Some(self.seconds.passing(&self.cues))
    }
}
