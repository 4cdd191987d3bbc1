//! The spring of `smooth` and `sway`.

use std::f64::consts::TAU;

use crate::anim::STEP_SECONDS;

/// Any smaller, and the numbers would become subnormal, which is slow.
const NEGLIGIBLE: f64 = 1e-30;

pub(in crate::nodes) struct Spring {
    /// Takes the distance from the target and the speed across one step, exactly.
    step: [[f64; 2]; 2],
}

impl Spring {
    pub(in crate::nodes) fn new(time: f64, bounce: f64) -> Self {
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
        Self { step: [[even + damping * odd, odd], [-omega * omega * odd, even - damping * odd]] }
    }

    /// As a game's player takes it.
    pub(in crate::nodes) fn numbers(&self) -> [f64; 4] {
        let [[a, b], [c, d]] = self.step;
        [a, b, c, d]
    }

    pub(in crate::nodes) fn step(&self, place: &mut f64, speed: &mut f64, target: f64) {
        let next =
            self.step.map(|[by_distance, by_speed]| by_distance * (*place - target) + by_speed * *speed);
        let [distance, new_speed] = next.map(|number| if number.abs() < NEGLIGIBLE { 0.0 } else { number });
        *place = target + distance;
        *speed = new_speed;
    }
}
