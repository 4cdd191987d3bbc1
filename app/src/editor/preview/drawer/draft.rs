//! Lowers the preview's resolution while it changes, if it could not keep up otherwise.

use std::time::{Duration, Instant};

const SLOW: Duration = Duration::from_millis(70);
/// Twice the resolution costs four times the pixels, and twice the reach of each filter.
const QUICK: Duration = Duration::from_millis(8);
/// Drawing must stay quick for this long, as a clip may have cheap frames between its dear ones.
const QUICK_PERIOD: Duration = Duration::from_secs(2);
const MAX_HALVINGS: u8 = 2;

#[derive(Default)]
pub(super) struct Draft {
    halvings: u8,
    /// One slow frame may only have compiled a shader or loaded art.
    was_slow: bool,
    quick_since: Option<Instant>,
}

impl Draft {
    /// A picture that has stood still for this long is drawn in full.
    pub(super) const REST: Duration = Duration::from_millis(400);

    /// The share of the screen's resolution at which to draw a picture that is changing.
    pub(super) fn share(&self) -> f32 {
        0.5_f32.powi(self.halvings.into())
    }

    pub(super) fn can_go_lower(&self) -> bool {
        self.halvings < MAX_HALVINGS
    }

    /// Notes that a picture was drawn at [`share`](Self::share).
    pub(super) fn note(&mut self, took: Duration, now: Instant) {
        let is_slow = took > SLOW;
        if std::mem::replace(&mut self.was_slow, is_slow) && is_slow {
            *self = Self { halvings: (self.halvings + 1).min(MAX_HALVINGS), ..Self::default() };
        }
        self.quick_since = (took < QUICK).then(|| self.quick_since.unwrap_or(now));
        if self.quick_since.take_if(|since| now - *since > QUICK_PERIOD).is_some() {
            self.halvings = self.halvings.saturating_sub(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share after frames that took these milliseconds, ten to a second.
    fn share_after(frames: &[&[u64]]) -> f32 {
        let mut draft = Draft::default();
        let mut now = Instant::now();
        for took in frames.concat() {
            now += Duration::from_millis(100);
            draft.note(Duration::from_millis(took), now);
        }
        draft.share()
    }

    #[test]
    fn slow_drawing_lowers_the_resolution_until_it_stays_quick() {
        assert_eq!(share_after(&[&[900, 5, 900, 30]]), 1.0);
        assert_eq!(share_after(&[&[400, 400], &[30; 50]]), 0.5);
        assert_eq!(share_after(&[&[400; 20]]), 0.25);
        assert_eq!(share_after(&[&[400, 400], &[1; 15], &[30], &[1; 15]]), 0.5);
        assert_eq!(share_after(&[&[400; 4], &[1; 50]]), 1.0);
    }
}
