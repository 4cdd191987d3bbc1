//! What one instant shows, particle by particle.

use flipwire_graph::{Focus, Instant};
use rustc_hash::FxHashSet;

use super::run::Run;

/// Whatever is in no particle counts as the particle [`Focus::WHOLE`].
pub(super) struct Sample {
    pub(super) at: Instant,
    /// When it is said to be, which for the end of a frame is a little earlier.
    pub(super) seconds: f64,
    /// By particle, and then back to front.
    runs: Vec<Run>,
}

/// The particles that are sampled.
pub(super) struct Scope {
    pub(super) chosen: Vec<u32>,
    /// About how many that comes to.
    pub(super) size: usize,
}

impl Sample {
    pub(super) fn new(at: Instant, mut runs: Vec<Run>) -> Self {
        runs.sort_by_key(|run| run.particle);
        Self { at, seconds: at.seconds(), runs }
    }

    pub(super) fn runs(&self) -> &[Run] {
        &self.runs
    }

    pub(super) fn of(&self, particle: u32) -> &[Run] {
        let rest = &self.runs[self.runs.partition_point(|run| run.particle < particle)..];
        &rest[..rest.iter().take_while(|run| run.particle == particle).count()]
    }

    /// Those that show, in order.
    pub(super) fn particles(&self) -> impl Iterator<Item = u32> {
        self.runs.chunk_by(|a, b| a.particle == b.particle).map(|runs| runs[0].particle)
    }

    /// Whether it has a run that neither of the `others` has.
    pub(super) fn has_more_than(&self, others: [&Self; 2]) -> bool {
        self.particles().any(|particle| {
            let own = self.of(particle);
            let others = others.map(|other| other.of(particle));
            if others.iter().any(|other| leads_to(own, other)) {
                return false;
            }
            let known: FxHashSet<u64> = others.into_iter().flatten().map(|run| run.id).collect();
            own.iter().any(|run| !known.contains(&run.id))
        })
    }
}

impl Scope {
    pub(super) fn whole(size: usize) -> Self {
        Self { chosen: vec![Focus::WHOLE], size }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.chosen.first() == Some(&Focus::WHOLE)
    }
}

/// Whether a player could move from some runs to the `later` ones.
pub(super) fn leads_to(runs: &[Run], later: &[Run]) -> bool {
    runs.len() == later.len() && runs.iter().zip(later).all(|(own, later)| own.leads_to(later))
}

/// In order, and each once.
pub(super) fn merged(some: impl IntoIterator<Item = u32>, more: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut all: Vec<u32> = some.into_iter().chain(more).collect();
    all.sort();
    all.dedup();
    all
}
