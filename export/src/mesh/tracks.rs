//! Follows each run through time, and keeps only the samples that interpolation cannot stand in for.

use flipwire_graph::limits::LimitError;
use rustc_hash::FxHashMap;

use super::{
    data::{Pools, Track},
    run::Run,
};

/// About how many quads may wait to be thinned out.
const WAITING_QUADS: usize = 1 << 20;

pub(super) struct Tracks {
    tolerance_px: f64,
    pub(super) error_px: f64,
    /// The most quads that any instant has.
    pub(super) most_quads: usize,
    /// Each with the index of the one that is drawn after it. The first is a placeholder.
    all: Vec<(Track, Option<usize>)>,
    open: FxHashMap<u64, Open>,
    last_seconds: f64,
    cut_seconds: f64,
}

/// A track whose run still shows.
struct Open {
    track: usize,
    /// Its place among the last instant's runs.
    rank: usize,
    /// The samples since its last cut that have no keys yet, and never none.
    waiting: Vec<(f64, Run)>,
}

impl Tracks {
    pub(super) fn new(tolerance_px: f64) -> Self {
        let (all, open) = (vec![(Track::default(), None)], FxHashMap::default());
        Self { tolerance_px, error_px: 0.0, most_quads: 0, all, open, last_seconds: 0.0, cut_seconds: 0.0 }
    }

    /// Takes the next instant. If it `is_sudden` after the last, whatever has moved has jumped.
    ///
    /// A cut is dated just after the last instant, so that the moment of the cut itself shows what follows it.
    pub(super) fn add(
        &mut self,
        seconds: f64,
        runs: &[Run],
        is_sudden: bool,
        pools: &mut Pools,
    ) -> Result<(), LimitError> {
        self.cut_seconds = seconds.min(self.last_seconds + 1e-7);
        let quads: usize = runs.iter().map(|run| run.quads.len()).sum();
        let most_waiting = (WAITING_QUADS / quads.max(1)).clamp(16, 4096);
        self.most_quads = self.most_quads.max(quads);
        let capacity = self.open.len();
        let mut earlier = std::mem::replace(
            &mut self.open,
            FxHashMap::with_capacity_and_hasher(capacity, Default::default()),
        );
        let (mut behind, mut least_rank) = (0, 0);
        for (rank, run) in runs.iter().enumerate() {
            // A track has one role and one place in the drawing order.
            let fits = |open: &Open| open.rank >= least_rank && self.all[open.track].0.role == run.role;
            let known = earlier.get(&run.id).is_some_and(fits).then(|| earlier.remove(&run.id)).flatten();
            let mut open = known.unwrap_or_else(|| self.begin(run, behind));
            let goes_on = |(_, last): &(f64, Run)| {
                last.leads_to(run)
                    && !(is_sudden && run.deviation(last, last, 0.0).share_of(self.tolerance_px) > 0.5)
            };
            if !open.waiting.last().is_some_and(goes_on) {
                self.write_keys(&mut open, pools)?;
                open.waiting = vec![(self.cut_seconds, run.clone())];
            } else if let [.., (_, before), (at, last)] = open.waiting.as_mut_slice()
                && before.quads == run.quads
                && last.quads == run.quads
            {
                *at = seconds;
            } else {
                if open.waiting.len() >= most_waiting {
                    self.write_keys(&mut open, pools)?;
                }
                open.waiting.push((seconds, run.clone()));
            }
            (behind, least_rank) = (open.track, least_rank.max(open.rank));
            if let Some(twin) = self.open.insert(run.id, Open { rank, ..open }) {
                self.end(twin, pools)?;
            }
        }
        earlier.into_values().try_for_each(|open| self.end(open, pools))?;
        self.last_seconds = seconds;
        Ok(())
    }

    /// The tracks, back to front.
    pub(super) fn finish(&mut self, pools: &mut Pools) -> Result<Vec<Track>, LimitError> {
        std::mem::take(&mut self.open)
            .into_values()
            .try_for_each(|mut open| self.write_keys(&mut open, pools))?;
        let order: Vec<usize> = std::iter::successors(self.all[0].1, |index| self.all[*index].1).collect();
        Ok(order.into_iter().map(|index| std::mem::take(&mut self.all[index].0)).collect())
    }

    fn begin(&mut self, run: &Run, behind: usize) -> Open {
        let track = self.all.len();
        let next = self.all[behind].1.replace(track);
        self.all.push((Track { role: run.role.clone(), keys: Vec::new() }, next));
        Open { track, rank: 0, waiting: Vec::new() }
    }

    fn end(&mut self, mut open: Open, pools: &mut Pools) -> Result<(), LimitError> {
        self.write_keys(&mut open, pools)?;
        let nothing = Run::new(0, Default::default(), None, Vec::new());
        self.all[open.track].0.push(pools.key(self.cut_seconds, &nothing)?, false);
        Ok(())
    }

    /// Thins the waiting samples by Douglas and Peucker's method. The last one stays, to lead on from.
    fn write_keys(&mut self, open: &mut Open, pools: &mut Pools) -> Result<(), LimitError> {
        let (samples, track) = (&open.waiting, &mut self.all[open.track].0);
        let Some((start, first)) = samples.first() else { return Ok(()) };
        track.push(pools.key(*start, first)?, false);
        let (mut from, mut ends) = (0, vec![samples.len() - 1]);
        while let Some(&to) = ends.last().filter(|to| **to > 0) {
            let ((start, first), (end, last)) = (&samples[from], &samples[to]);
            let (mut worst, mut worst_share, mut pixels) = (None, 1.0, 0.0_f64);
            for (index, (at, run)) in samples.iter().enumerate().take(to).skip(from + 1) {
                let deviation = run.deviation(first, last, (at - start) / (end - start));
                let share = deviation.share_of(self.tolerance_px);
                pixels = pixels.max(deviation.pixels);
                if share > worst_share {
                    (worst, worst_share) = (Some(index), share);
                }
            }
            if let Some(worst) = worst {
                ends.push(worst);
            } else {
                track.push(pools.key(*end, last)?, true);
                (from, self.error_px) = (to, self.error_px.max(pixels));
                ends.pop();
            }
        }
        open.waiting.drain(..open.waiting.len() - 1);
        Ok(())
    }
}
