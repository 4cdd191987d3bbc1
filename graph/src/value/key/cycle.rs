//! Keys as a bone's channel uses them: all as points, held or not, and perhaps round a loop.

use kurbo::Vec2;

use super::{Key, tangent::point, track::clip};
use crate::{Anim, Curve, Diagnostic, Time, TimeError};

/// A smooth tangent looks at the keys beside it, so this many from each neighbouring round decide a loop's shape.
const KEYS_ACROSS_SEAM: usize = 2;

impl Key {
    pub(crate) fn at(&self) -> Time {
        self.at
    }

    /// The same key, whose value lasts until the next.
    pub(crate) fn held(self) -> Self {
        Self { curve: Some(Curve::HELD), ..self }
    }

    /// As [`through`](Self::through), for keys that are in order. A number stands for both components.
    pub(crate) fn through_points(keys: &[Self]) -> Result<Anim<Vec2>, Diagnostic> {
        clip(keys)
    }

    /// The keys of a loop, moved one period later, with as many from the round before as from the round after. The
    /// clip [`through`](Self::through) them, from one period to two, is a round of a looping `animate`.
    ///
    /// `keys` are in order, and none lies past the period.
    pub fn between_rounds(keys: &[Self], period: Time) -> Result<Vec<Self>, TimeError> {
        // Keys at both ends with one value are one key, and not a jump.
        let shares_end = matches!(keys, [first, .., last]
            if first.at.is_zero() && last.at == period && point(&first.value) == point(&last.value));
        let before = &keys[..keys.len() - usize::from(shares_end)];
        let before = &before[before.len().saturating_sub(KEYS_ACROSS_SEAM)..];
        let after = &keys[usize::from(shares_end)..];
        let after = &after[..after.len().min(KEYS_ACROSS_SEAM)];
        let rounds = (0_u32..).zip([before, keys, after]);
        let moved =
            |round: u32, key: &Self| Ok(Self { at: key.at.plus(period.times(round)?)?, ..key.clone() });
        rounds.flat_map(|(round, keys)| keys.iter().map(move |key| moved(round, key))).collect()
    }
}
