//! Follows each run through time, and keeps only the samples that interpolation cannot stand in for.

use flipwire_graph::limits::LimitError;
use rustc_hash::FxHashMap;

use super::{
    data::{Pools, Track},
    order::Order,
    run::{Role, Run},
};

/// About how many quads may wait to be thinned out.
const WAITING_QUADS: usize = 1 << 20;

pub(super) struct Tracks {
    tolerance_px: f64,
    pub(super) error_px: f64,
    /// The most samples that wait for one run.
    most_waiting: usize,
    /// Each with the id of its run.
    all: Vec<(u64, Track)>,
    /// By id, the tracks whose runs are gone, and may come back.
    idle: FxHashMap<u64, usize>,
    /// By particle, back to front.
    open: FxHashMap<u32, Vec<OpenRun>>,
}

/// A run that still shows.
struct OpenRun {
    /// Its own, or one for each run in a block.
    tracks: Vec<usize>,
    /// The samples since its last cut that have no keys yet, and never none.
    waiting: Vec<(f64, Run)>,
}

/// The time from one sample of a particle to the next.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) from_seconds: f64,
    pub(super) to_seconds: f64,
    /// Whether whatever has moved in it has jumped.
    pub(super) is_sudden: bool,
}

impl Step {
    /// Just after the earlier sample, so that the moment of a cut itself shows what follows it.
    fn cut_seconds(self) -> f64 {
        self.to_seconds.min(self.from_seconds + 1e-7)
    }
}

impl OpenRun {
    fn last(&self) -> &Run {
        &self.waiting[self.waiting.len() - 1].1
    }
}

impl Tracks {
    pub(super) fn new(tolerance_px: f64) -> Self {
        Self {
            tolerance_px,
            error_px: 0.0,
            most_waiting: WAITING_QUADS,
            all: Vec::new(),
            idle: FxHashMap::default(),
            open: FxHashMap::default(),
        }
    }

    /// Shares out the room for waiting samples among the runs of a whole picture.
    pub(super) fn make_room_for(&mut self, runs: &[Run]) {
        let quads: usize = runs.iter().map(|run| run.quads.len()).sum();
        self.most_waiting = (WAITING_QUADS / quads.max(1)).clamp(16, 4096);
    }

    /// Takes the runs that a particle has after a step. Each particle goes through time at its own pace.
    pub(super) fn add(
        &mut self,
        particle: u32,
        runs: &[Run],
        step: Step,
        pools: &mut Pools,
    ) -> Result<(), LimitError> {
        let mut own = self.open.remove(&particle).unwrap_or_default();
        let is_alike =
            own.len() == runs.len() && own.iter().zip(runs).all(|(open, run)| open.last().is_same(run));
        if !is_alike {
            own = self.matched(own, runs, step, pools)?;
        }
        for (open, run) in own.iter_mut().zip(runs) {
            self.extend(open, run, step, pools)?;
        }
        if !own.is_empty() {
            self.open.insert(particle, own);
        }
        Ok(())
    }

    /// The tracks, back to front.
    pub(super) fn finish(&mut self, order: Order, pools: &mut Pools) -> Result<Vec<Track>, LimitError> {
        for mut open in std::mem::take(&mut self.open).into_values().flatten() {
            self.write_keys(&mut open, pools)?;
        }
        let ranks = order.ranks(self.all.iter().map(|(id, _)| *id));
        self.all.sort_by_cached_key(|(id, _)| ranks.get(id).copied());
        Ok(self.all.drain(..).map(|(_, track)| track).collect())
    }

    /// One for each of `runs`. Those that are gone end first, as a new block takes over the tracks of its parts.
    fn matched(
        &mut self,
        earlier: Vec<OpenRun>,
        runs: &[Run],
        step: Step,
        pools: &mut Pools,
    ) -> Result<Vec<OpenRun>, LimitError> {
        let places: FxHashMap<u64, usize> =
            runs.iter().enumerate().map(|(place, run)| (run.id, place)).collect();
        let mut staying: Vec<Option<OpenRun>> = runs.iter().map(|_| None).collect();
        for open in earlier {
            match places.get(&open.last().id) {
                Some(&place) if staying[place].is_none() && open.last().is_same(&runs[place]) => {
                    staying[place] = Some(open);
                }
                _ => self.end(open, step, pools)?,
            }
        }
        staying.into_iter().zip(runs).map(|(open, run)| open.map_or_else(|| self.begin(run), Ok)).collect()
    }

    fn begin(&mut self, run: &Run) -> Result<OpenRun, LimitError> {
        let mut tracks = Vec::new();
        run.try_for_each(&mut |run| {
            let known = self.idle.remove(&run.id).filter(|track| self.all[*track].1.role == run.role);
            tracks.push(known.unwrap_or_else(|| {
                self.all.push((run.id, Track { role: run.role.clone(), keys: Vec::new() }));
                self.all.len() - 1
            }));
            Ok(())
        })?;
        Ok(OpenRun { tracks, waiting: Vec::new() })
    }

    fn extend(
        &mut self,
        open: &mut OpenRun,
        run: &Run,
        step: Step,
        pools: &mut Pools,
    ) -> Result<(), LimitError> {
        let goes_on = |(_, last): &(f64, Run)| {
            last.leads_to(run)
                && !(step.is_sudden && run.deviation(last, last, 0.0).share_of(self.tolerance_px) > 0.5)
        };
        if !open.waiting.last().is_some_and(goes_on) {
            self.write_keys(open, pools)?;
            open.waiting = vec![(step.cut_seconds(), run.clone())];
        } else if let [.., (_, before), (at, last)] = open.waiting.as_mut_slice()
            && before.quads == run.quads
            && last.quads == run.quads
        {
            *at = step.to_seconds;
        } else {
            if open.waiting.len() >= self.most_waiting {
                self.write_keys(open, pools)?;
            }
            open.waiting.push((step.to_seconds, run.clone()));
        }
        Ok(())
    }

    fn end(&mut self, mut open: OpenRun, step: Step, pools: &mut Pools) -> Result<(), LimitError> {
        self.write_keys(&mut open, pools)?;
        let nothing = Run::new(0, Role::default(), None, Vec::new());
        for index in open.tracks {
            let (id, track) = &mut self.all[index];
            pools.add_key(track, step.cut_seconds(), &nothing, false)?;
            self.idle.insert(*id, index);
        }
        Ok(())
    }

    /// Thins the waiting samples by Douglas and Peucker's method. The last one stays, to lead on from.
    fn write_keys(&mut self, open: &mut OpenRun, pools: &mut Pools) -> Result<(), LimitError> {
        let samples = &open.waiting;
        let Some(opening) = samples.first() else { return Ok(()) };
        let mut write = |(seconds, run): &(f64, Run), is_reached_smoothly: bool| {
            let mut written = 0;
            run.try_for_each(&mut |run| {
                let (_, track) = &mut self.all[open.tracks[written]];
                written += 1;
                pools.add_key(track, *seconds, run, is_reached_smoothly)
            })
        };
        write(opening, false)?;
        let mut from = 0;
        let mut ends = vec![samples.len() - 1];
        while let Some(&to) = ends.last().filter(|to| **to > 0) {
            let (start, first) = &samples[from];
            let (end, last) = &samples[to];
            let mut worst = None;
            let mut worst_share = 1.0;
            let mut pixels = 0.0_f64;
            for (index, (at, run)) in samples.iter().enumerate().take(to).skip(from + 1) {
                let deviation = run.deviation(first, last, (at - start) / (end - start));
                let share = deviation.share_of(self.tolerance_px);
                pixels = pixels.max(deviation.pixels);
                if share > worst_share {
                    worst = Some(index);
                    worst_share = share;
                }
            }
            if let Some(worst) = worst {
                ends.push(worst);
            } else {
                write(&samples[to], true)?;
                from = to;
                self.error_px = self.error_px.max(pixels);
                ends.pop();
            }
        }
        open.waiting.drain(..open.waiting.len() - 1);
        Ok(())
    }
}
