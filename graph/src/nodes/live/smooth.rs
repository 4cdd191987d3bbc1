//! A value on a spring.

use kurbo::Vec2;

use super::{inputs_of, spring::Spring};
use crate::{
    Anim, Category, Color, Diagnostic, Length, Meaning, Mix, NodeSpec, Port, Time, Type, Value,
    anim::{Code, Inputs, Law, Memory, Operation, Settling},
    nodes::NUMBER,
    spec::Build,
};

pub(in crate::nodes) fn smooth() -> NodeSpec {
    let ports = [
        Port::animated("value", Type::MIXABLE, "What it follows.").default(0).means(Meaning::Passes),
        Port::seconds("time", "About how long it takes to catch up.").default(0.2).at_least(0.0),
        Port::setting("bounce", NUMBER, "At 0 it never overshoots, and at 1 it swings for ever.")
            .default(0)
            .range(-1.0, 1.0),
    ];
    let doc = "Follows a value on a spring, so that a jump becomes a glide. Of a loop, it settles and closes with the \
               same period.";
    NodeSpec::new("smooth", Category::Live, doc, ports, ("value", Type::MIXABLE), |node| {
        Ok::<Value, _>(match node.get("value")? {
            Value::Vec2(clip) => {
                follow(node, &clip, |point| [point.x, point.y], |[x, y]| Vec2::new(x, y))?.into()
            }
            Value::Color(clip) => follow(
                node,
                &clip,
                |color| color.0.map(f64::from),
                |parts| Color(parts.map(|part| part.clamp(0.0, 1.0) as f32)),
            )?
            .into(),
            _ => follow(node, &node.get("value")?, |number: f64| [number], |[number]| number)?.into(),
        })
    })
    .with_keywords(&["spring", "lag", "damp", "follow", "lerp"])
}

fn follow<T: Mix, const CHANNELS: usize>(
    node: &Build,
    target: &Anim<T>,
    split: fn(T) -> [f64; CHANNELS],
    join: fn([f64; CHANNELS]) -> T,
) -> Result<Anim<T>, Diagnostic> {
    let time = node.get::<Time>("time")?.seconds();
    if time == 0.0 || (target.length() == Length::STILL && !target.is_live()) {
        return Ok(target.clone());
    }
    let channels = target.map(split);
    let follower = Follower { channels: CHANNELS, spring: Spring::new(time, node.get("bounce")?) };
    let numbers = follower.spring.numbers();
    let inputs = channels.map(|channels| inputs_of(&channels));
    let running = Memory::clip(follower, &inputs, &node.context, |memory| {
        std::array::from_fn(|channel| memory.get(channel))
    })?;
    if target.is_live() {
        let spring = Operation::new(Code::Spring, [target.into()], numbers).untimed();
        let is_color = CHANNELS == 4;
        let operation = if is_color { spring.clamped(0.0, 1.0) } else { spring };
        return Ok(running.map(join).played_as(|| operation).with_markers_of(target));
    }
    let settling = Settling::<[f64; CHANNELS]> {
        mix: |a, b, share| std::array::from_fn(|channel| a[channel].mix(b[channel], share)),
        distance: |a, b| a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max),
        tolerance: 1e-5,
        rest: target.length().finite().map(|end| node.read(&channels, end.seconds())).transpose()?,
    };
    Ok(node
        .baked(&settling.record(&running, target.length(), &node.cancel)?.map(join).with_markers_of(target)))
}

/// Its memory is the place of each channel, and then the speed of each.
struct Follower {
    channels: usize,
    spring: Spring,
}

impl Law for Follower {
    fn memory_len(&self) -> usize {
        2 * self.channels
    }

    fn start(&self, memory: &mut [f64], inputs: &Inputs) {
        let (places, speeds) = memory.split_at_mut(self.channels);
        places.copy_from_slice(&inputs[..self.channels]);
        speeds.fill(0.0);
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        let (places, speeds) = memory.split_at_mut(self.channels);
        for ((place, speed), target) in places.iter_mut().zip(speeds).zip(inputs) {
            self.spring.step(place, speed, *target);
        }
    }
}
