//! Noise from hashes of whole numbers, so that every renderer gives the same.

use super::{Real, Word, Xy};

/// The middle of a byte's range.
const MIDDLE: f64 = 127.5;

/// A grid of random values, one for each whole x and y.
pub(crate) struct Lattice {
    pub(crate) seed: Word,
    /// For each axis, the whole number of cells after which it repeats.
    pub(crate) periods: [Option<Real>; 2],
}

impl Lattice {
    /// Perlin's noise, with a standard deviation near 0.2. Turning the unit vector `phase` makes it evolve.
    pub(crate) fn gradient(&self, at: &Xy, phase: &Xy) -> Real {
        let within = at.map(Real::fract);
        let ease = within.map(|t| t * t * t * ((t * 6.0 - 15.0) * t + 10.0));
        self.blended(at, &ease, |hash, corner| arrow(hash, phase, 1.0).dot(&within.minus(corner)))
    }

    /// Worley's noise: how far it is to the nearest of the points, of which each cell has one.
    pub(crate) fn cells(&self, at: &Xy, phase: &Xy) -> Real {
        /// It keeps each point inside its cell as the phase turns.
        const WANDER: f64 = 0.35;
        let from_middle = at.map(|along| along.fract() - 0.5);
        let distances =
            (-1..=1).flat_map(|down| (-1..=1).map(move |across| (across, down))).map(|(across, down)| {
                let step = Xy::new(f64::from(across), f64::from(down));
                let way = arrow(&self.hash(at, &step), phase, WANDER).minus(&from_middle.minus(&step));
                way.dot(&way)
            });
        distances.fold(Real::from(2.0), |least, distance| least.min(distance)).sqrt()
    }

    /// From −1 to 1, with a new random value at each whole x and y.
    pub(crate) fn value(&self, at: &Xy) -> Real {
        self.blended(at, &at.map(|along| along.fract().smoothed()), |hash, _| share(hash) * 2.0 - 1.0)
    }

    /// Blends what `value` gives for the four corners of a cell, from each one's hash and its offset.
    fn blended(&self, at: &Xy, ease: &Xy, value: impl Fn(&Word, &Xy) -> Real) -> Real {
        let [top, bottom] = [0.0, 1.0].map(|down| {
            let [left, right] = [0.0, 1.0]
                .map(|across| Xy::new(across, down))
                .map(|step| value(&self.hash(at, &step), &step));
            left.mix(right, ease.x())
        });
        top.mix(bottom, ease.y())
    }

    /// Of the cell that lies `step` from the one that holds `at`.
    fn hash(&self, at: &Xy, step: &Xy) -> Word {
        [1, 0].into_iter().fold(self.seed.clone(), |hash, axis| {
            let cell = at.0[axis].floor() + &step.0[axis];
            hash.hashed(self.periods[axis].as_ref().map_or(cell.clone(), |period| cell.wrapped_whole(period)))
        })
    }
}

/// A hash that any number fixes, to within 1/4096.
pub(crate) fn stirred(hash: &Word, number: &Real) -> Word {
    // The offset keeps round numbers, which are the likely ones, off the steps.
    let fine = number + 1.0 / 8192.0;
    hash.hashed(fine.floor()).hashed((fine.fract() * 4096.0).floor())
}

/// From 0 up to 1.
pub(crate) fn share(hash: &Word) -> Real {
    hash.byte(3) * (1.0 / 256.0) + hash.byte(2) * (1.0 / 65_536.0)
}

/// A random vector with parts up to about `size`, which goes round an ellipse of its own as `phase` turns.
fn arrow(hash: &Word, phase: &Xy, size: f64) -> Xy {
    let weights = phase.map(|part| part * (size / MIDDLE));
    let offset = (weights.x() + weights.y()) * -MIDDLE;
    Xy([0, 1].map(|axis| hash.byte(axis + 2) * weights.x() + (hash.byte(axis) * weights.y() + &offset)))
}
