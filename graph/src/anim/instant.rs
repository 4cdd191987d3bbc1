//! The moments at which clips are sampled.

use super::Time;

/// An instant this close to a boundary is on it, so that rounding never picks the wrong frame.
pub(super) const TOLERANCE_SECONDS: f64 = 1e-9;

/// A moment in a clip.
///
/// On the boundary between two frames, an instant belongs to the later one unless it is made with
/// [`Instant::just_before`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instant {
    pub(crate) seconds: f64,
    /// Whether a boundary belongs to the earlier side. Reversing time flips it.
    pub(crate) before: bool,
    /// Whether the clip has played out, and was not cut or entered from behind. Only `steps` can tell: it
    /// jumps to its last value at the very end.
    pub(crate) has_ended: bool,
    /// How far an ease has pushed past the end (or, if negative, the start) of the clip it bends.
    pub(crate) overshoot_seconds: f64,
}

impl Instant {
    /// The moment `seconds` after a clip's start.
    pub fn at(seconds: f64) -> Self {
        Self { seconds, before: false, has_ended: false, overshoot_seconds: 0.0 }
    }

    /// The last moment before `seconds`: the pose on which a clip that is cut there ends.
    pub fn just_before(seconds: f64) -> Self {
        Self { before: true, ..Self::at(seconds) }
    }

    /// The seconds since the clip's start.
    pub fn seconds(self) -> f64 {
        self.seconds
    }

    /// The seconds, moved off any boundary to the side where this instant belongs.
    pub(crate) fn sided_seconds(self) -> f64 {
        let tolerance = TOLERANCE_SECONDS.max(self.seconds.abs() * 2.0 * f64::EPSILON);
        self.seconds + if self.before { -tolerance } else { tolerance }
    }

    pub(crate) fn has_reached(self, boundary_seconds: f64) -> bool {
        self.sided_seconds() >= boundary_seconds
    }

    /// The same moment on a clock that reads `offset + rate × t`.
    pub(crate) fn warped(self, offset_seconds: f64, rate: f64) -> Self {
        Self {
            seconds: offset_seconds + rate * self.seconds,
            before: self.before != (rate < 0.0),
            overshoot_seconds: rate * self.overshoot_seconds,
            ..self
        }
    }

    /// Holds the instant inside a clip. Overshoot survives only at an end that the clip really touches.
    #[inline]
    pub(crate) fn clamped(self, duration_seconds: f64) -> Self {
        if duration_seconds == 0.0 {
            Self::at(0.0)
        } else if self.seconds > TOLERANCE_SECONDS && self.seconds < duration_seconds - TOLERANCE_SECONDS {
            Self { has_ended: false, ..self }
        } else {
            self.near_an_end(duration_seconds)
        }
    }

    #[inline(never)]
    fn near_an_end(self, duration_seconds: f64) -> Self {
        let tolerance = TOLERANCE_SECONDS.min(duration_seconds / 4.0);
        let touching = |end: f64, overshoot: f64| {
            if (self.seconds - end).abs() <= TOLERANCE_SECONDS { overshoot } else { 0.0 }
        };
        if self.seconds <= tolerance {
            let overshoot_seconds = touching(0.0, self.overshoot_seconds.min(0.0));
            Self { overshoot_seconds, has_ended: self.has_ended, ..Self::at(0.0) }
        } else if self.seconds >= duration_seconds - tolerance {
            let overshoot_seconds = touching(duration_seconds, self.overshoot_seconds.max(0.0));
            let has_ended = self.has_ended || self.has_reached(duration_seconds);
            Self { overshoot_seconds, has_ended, ..Self::just_before(duration_seconds) }
        } else {
            Self { has_ended: false, ..self }
        }
    }
}

impl From<f64> for Instant {
    fn from(seconds: f64) -> Self {
        Self::at(seconds)
    }
}

impl From<Time> for Instant {
    fn from(time: Time) -> Self {
        Self::at(time.seconds())
    }
}
