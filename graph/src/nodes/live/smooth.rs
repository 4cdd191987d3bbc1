//! A value on a spring.

use std::f64::consts::TAU;

use kurbo::Vec2;

use super::inputs_of;
use crate::{
    Anim, Category, Color, Diagnostic, Length, Meaning, Mix, NodeSpec, Port, Time, Type, Value,
    anim::{Inputs, Law, Memory, STEP_SECONDS, Settling},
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
    let spring = Spring::new(time, node.get("bounce")?, CHANNELS);
    let inputs = channels.map(|channels| inputs_of(&channels));
    let running = Memory::clip(spring, &inputs, &node.context, |memory| {
        std::array::from_fn(|channel| memory.get(channel))
    })?;
    if target.is_live() {
        return Ok(running.map(join).with_markers_of(target));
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
struct Spring {
    channels: usize,
    /// Takes the distance from the target and the speed across one step, exactly.
    step: [[f64; 2]; 2],
}

impl Spring {
    fn new(time: f64, bounce: f64, channels: usize) -> Self {
        let omega = TAU / time;
        let damping = (1.0 - bounce) * omega;
        let squared = omega * omega - damping * damping;
        let rate = squared.abs().sqrt();
        let decay = libm::exp(-damping * STEP_SECONDS);
        // The cosine, and the sine over its rate, of whatever kind the damping calls for, each with its decay.
        let (even, odd) = if rate * STEP_SECONDS < 1e-6 {
            (decay, decay * STEP_SECONDS)
        } else if squared > 0.0 {
            let (sin, cos) = libm::sincos(rate * STEP_SECONDS);
            (decay * cos, decay * sin / rate)
        } else {
            let [slow, fast] = [rate, -rate].map(|rate| libm::exp((rate - damping) * STEP_SECONDS));
            (slow.midpoint(fast), (slow - fast) / (2.0 * rate))
        };
        Self { channels, step: [[even + damping * odd, odd], [-omega * omega * odd, even - damping * odd]] }
    }
}

impl Law for Spring {
    fn memory_len(&self) -> usize {
        2 * self.channels
    }

    fn start(&self, memory: &mut [f64], inputs: &Inputs) {
        let (places, speeds) = memory.split_at_mut(self.channels);
        places.copy_from_slice(&inputs[..self.channels]);
        speeds.fill(0.0);
    }

    fn step(&self, memory: &mut [f64], inputs: &Inputs) {
        /// Any smaller, and the numbers would become subnormal, which is slow.
        const NEGLIGIBLE: f64 = 1e-30;
        let (places, speeds) = memory.split_at_mut(self.channels);
        for ((place, speed), target) in places.iter_mut().zip(speeds).zip(inputs) {
            let next =
                self.step.map(|[by_distance, by_speed]| by_distance * (*place - target) + by_speed * *speed);
            let [distance, new_speed] =
                next.map(|number| if number.abs() < NEGLIGIBLE { 0.0 } else { number });
            *place = target + distance;
            *speed = new_speed;
        }
    }
}
