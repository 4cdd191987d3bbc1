//! The loop check: visits each place where a loop starts again, as far as its steps go.

use super::{Compiled, Output, Seam};
use crate::{Cancel, Diagnostic, SampleError, Sampler, Time, limits};

/// The share of the steps that finding the loops may take.
const SEARCH_SHARE: u64 = 4;
/// A loop that ends as it began has no jump of its own, but its restart may be where another's first shows. Such
/// restarts are looked at until the check has taken this many steps.
const CLOSED_LOOP_STEPS: u64 = 300_000;

/// What the loop check found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoopCheck {
    /// The jumps, in order of time.
    pub seams: Vec<Seam>,
    /// Why the check gave up, if it did. There may then be more jumps.
    pub gave_up: Option<Diagnostic>,
}

/// Why a restart was not wholly compared.
pub(super) enum Obstacle {
    Steps,
    TooManyThings,
    Sample(SampleError),
}

impl Compiled {
    /// The jumps that [`check_loops`](Self::check_loops) finds. It may give up, so finding none proves nothing.
    pub fn seams(&self, output: &Output, cancel: &Cancel) -> Vec<Seam> {
        self.check_loops(output, limits::LOOP_CHECK_STEPS.max(), cancel).seams
    }

    /// Finds the jumps in position, rotation, scale, size and opacity where an output's loops start again, in
    /// things that show on its canvas. It gives up after about `max_steps`, for which
    /// [`LOOP_CHECK_STEPS`](limits::LOOP_CHECK_STEPS) is the usual number.
    pub fn check_loops(&self, output: &Output, max_steps: u64, cancel: &Cancel) -> LoopCheck {
        let mut sampler = Sampler::with_cancel(cancel.clone());
        let restarts = output.clip.restarts(&mut sampler, max_steps / SEARCH_SHARE);
        let mut finder = self.seam_finder(output, sampler, restarts.steps);
        let mut missed = Vec::new();
        for &at in &restarts.open {
            let may_go_on = finder.steps <= max_steps && !cancel.is_cancelled();
            let result = if may_go_on { finder.compare(at) } else { Err(Obstacle::Steps) };
            missed.extend(result.err().map(|obstacle| (at, obstacle)));
        }
        for &at in &restarts.closed {
            if finder.steps > CLOSED_LOOP_STEPS.min(max_steps) || finder.compare(at).is_err() {
                break;
            }
        }
        let mut seams = finder.seams;
        seams.sort_by_key(|seam| seam.at);
        let gave_up = match missed.first() {
            Some((at, obstacle)) => {
                let share = format!("{} of {}", missed.len(), restarts.open.len());
                Some(format!(
                    "on {share} restarts, the first at {} s, as {}",
                    rounded(*at),
                    cause(obstacle, max_steps)
                ))
            }
            None if !restarts.is_complete => {
                Some("before it had found every loop, as that is past its limit".to_owned())
            }
            None => None,
        };
        let warning = |how| format!("the loop check gave up {how}; a loop may jump unnoticed");
        LoopCheck {
            seams,
            gave_up: gave_up.map(|how| Diagnostic::warning(warning(how)).in_node(&output.node)),
        }
    }
}

fn cause(obstacle: &Obstacle, max_steps: u64) -> String {
    match obstacle {
        Obstacle::Steps => format!("it is past its limit of {max_steps} steps"),
        Obstacle::TooManyThings => "the things to compare there are past its limit".to_owned(),
        Obstacle::Sample(error) => {
            format!("the clip fails there ({})", error.message().lines().next().unwrap_or_default())
        }
    }
}

/// In seconds, to a thousandth.
pub(super) fn rounded(at: Time) -> f64 {
    (at.seconds() * 1000.0).round() / 1000.0
}
