//! Samples one clip as finely as its motion needs, and finds its cuts.
//!
//! The whole picture is sampled at a steady rate. A closer look takes in only the particles that need one, so
//! that their births and deaths do not each cost as much as all of them.

use flipwire_graph::{Anim, Focus, Instant, Picture, Sampler};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    data::{Pools, Track},
    flatten::{CanvasSettings, Flattener, SharedTables},
    order::Order,
    run::{CROWD, Run},
    sample::{Sample, Scope, leads_to, merged},
    tracks::{Step, Tracks},
};
use crate::{Export, ExportError};

/// Motion is looked at twice in each such step, and more often where it bends.
const STEP_SECONDS: f64 = 1.0 / 60.0;
/// Where a step is probed. In its very middle, a motion of 120 turns a second would seem to stand still.
const PROBE_SHARE: f64 = 0.47;
/// What changes within this has jumped.
const SUDDEN_SECONDS: f64 = 2e-5;
/// A cut on a frame's boundary is dated this much before it, so that rounding in a player cannot miss it.
pub(super) const LEAD_SECONDS: f64 = 1e-6;
/// The most samples of one particle for one step. Only what never settles, such as quads that are random at each
/// instant, needs more.
const STEP_SAMPLES: u32 = 600;
/// The share of the tolerance that is left for what lies between samples.
const BETWEEN_SHARE: f64 = 0.25;
/// A scope is narrowed, which takes two samples to check, once that makes it this many times smaller.
const NARROWING: usize = 4;
/// Runs that lie within this share of the tolerance differ only by rounding.
const ROUNDING_SHARE: f64 = 1e-3;

/// One clip being recorded.
pub(super) struct ClipRecorder<'a, 'b> {
    tables: &'a mut SharedTables<'b>,
    pools: &'a mut Pools,
    clip: &'a Anim<Picture>,
    canvas: CanvasSettings,
    tolerance_px: f64,
    /// The instant of the clip at which the recording starts.
    start_seconds: f64,
    sampler: Sampler,
    focus: Focus,
    blocks: FxHashMap<u64, Run>,
    order: Order,
    tracks: Tracks,
    /// The end of the last step.
    last: Sample,
    /// How far each particle has come in this step.
    progress: FxHashMap<u32, Progress>,
    is_erratic: bool,
}

#[derive(Default)]
struct Progress {
    kept_seconds: Option<f64>,
    samples: u32,
}

pub(super) struct Recording {
    /// Back to front.
    pub(super) tracks: Vec<Track>,
    pub(super) error_px: f64,
    /// Whether something jumped too often to be followed.
    pub(super) is_erratic: bool,
}

impl<'a, 'b> ClipRecorder<'a, 'b> {
    pub(super) fn new(
        export: &'a Export,
        canvas: CanvasSettings,
        start_seconds: f64,
        tables: &'a mut SharedTables<'b>,
        pools: &'a mut Pools,
    ) -> Self {
        let tolerance_px = export.mesh.tolerance_px;
        Self {
            tracks: Tracks::new(tolerance_px * (1.0 - BETWEEN_SHARE / 2.0) - pools.rounding_px()),
            tables,
            pools,
            clip: &export.output.clip,
            canvas,
            tolerance_px,
            start_seconds,
            sampler: Sampler::with_cancel(export.cancel.clone()),
            focus: Focus::default(),
            blocks: FxHashMap::default(),
            order: Order::default(),
            last: Sample::new(Instant::at(start_seconds), Vec::new()),
            progress: FxHashMap::default(),
            is_erratic: false,
        }
    }

    /// Whatever is baked holds still from `start` to `end`.
    pub(super) fn frame(&mut self, start: f64, end: f64, is_stepped: bool) -> Result<(), ExportError> {
        self.begin_frame(start)?;
        let steps = if is_stepped { 1.0 } else { ((end - start) / STEP_SECONDS - 1e-6).ceil().max(1.0) };
        for step in 1..steps as u64 {
            let to = self.sample_whole(Instant::at(start + (end - start) * step as f64 / steps))?;
            self.step_to(to, false)?;
        }
        let mut to = self.sample_whole(Instant::just_before(end))?;
        to.seconds = (end - LEAD_SECONDS).max(start);
        self.step_to(to, false)
    }

    pub(super) fn begin_frame(&mut self, seconds: f64) -> Result<(), ExportError> {
        self.tables.images.begin_frame();
        let first = self.sample_whole(Instant::at(seconds))?;
        self.step_to(first, true)
    }

    pub(super) fn finish(mut self) -> Result<Recording, ExportError> {
        let tracks = self.tracks.finish(self.order, self.pools)?;
        let error_px = self.tracks.error_px + self.pools.rounding_px();
        Ok(Recording { tracks, error_px, is_erratic: self.is_erratic })
    }

    fn step_to(&mut self, to: Sample, is_sudden: bool) -> Result<(), ExportError> {
        let from = std::mem::replace(&mut self.last, Sample::new(to.at, Vec::new()));
        let mut particles = merged(from.particles(), to.particles());
        self.progress.clear();
        self.tracks.make_room_for(to.runs());
        if is_sudden {
            particles.into_iter().try_for_each(|particle| self.keep(particle, [&from, &to], true))?;
        } else {
            if particles.pop_if(|last| *last == CROWD).is_some() {
                self.follow_crowd([&from, &to])?;
            }
            let scope = Scope::whole(particles.len());
            self.follow(particles, [&from, &to], &scope)?;
        }
        self.last = to;
        Ok(())
    }

    /// Keeps the `particles` as they are at the end, after as many samples as it takes to show each one's way
    /// there.
    fn follow(&mut self, particles: Vec<u32>, ends: [&Sample; 2], scope: &Scope) -> Result<(), ExportError> {
        let [from, to] = ends;
        if to.seconds - from.seconds <= SUDDEN_SECONDS {
            return particles.into_iter().try_for_each(|particle| self.keep(particle, ends, true));
        }
        let narrower = self.narrowed(scope, &particles, ends)?;
        let scope = narrower.as_ref().unwrap_or(scope);
        let middle = self.probe(ends, scope)?;
        // Some may show only in between.
        let behind = middle
            .particles()
            .filter(|particle| *particle != CROWD && is_behind(&self.progress, *particle, to.seconds));
        let mut unsettled = Vec::new();
        for particle in merged(particles, behind) {
            let progress = self.progress.entry(particle).or_default();
            progress.samples += 1;
            if progress.samples > STEP_SAMPLES {
                self.is_erratic = true;
                self.keep(particle, ends, true)?;
            } else if self.is_on_the_way([from, &middle, to].map(|sample| sample.of(particle))) {
                self.keep(particle, [from, &middle], false)?;
                self.keep(particle, [&middle, to], false)?;
            } else {
                unsettled.push(particle);
            }
        }
        self.follow_halves(&unsettled, [from, &middle, to], scope)
    }

    /// Looks closer at the particles that do not move evenly from one end to the other.
    fn follow_halves(
        &mut self,
        unsettled: &[u32],
        [from, middle, to]: [&Sample; 3],
        scope: &Scope,
    ) -> Result<(), ExportError> {
        let is_short = to.seconds - from.seconds < STEP_SECONDS / 8.0;
        for half in [[from, middle], [middle, to]] {
            let mut closer = Vec::new();
            for &particle in unsettled {
                // In the search for where runs come or go, a short half in which none does needs no closer look.
                let is_searching = is_short && !leads_to(from.of(particle), to.of(particle));
                let [start, end] = half.map(|sample| sample.of(particle));
                if leads_to(start, end) && (is_searching || start.is_empty()) {
                    self.keep(particle, half, false)?;
                } else {
                    closer.push(particle);
                }
            }
            if !closer.is_empty() {
                self.follow(closer, half, scope)?;
            }
        }
        Ok(())
    }

    /// It gets no closer look: unless it moves evenly, it holds still, and jumps at the end of the step.
    fn follow_crowd(&mut self, ends @ [from, to]: [&Sample; 2]) -> Result<(), ExportError> {
        let middle = self.probe(ends, &Scope::whole(0))?;
        if self.is_on_the_way([from, &middle, to].map(|sample| sample.of(CROWD))) {
            self.keep(CROWD, ends, false)
        } else {
            self.keep(CROWD, [to, to], true)
        }
    }

    fn is_on_the_way(&self, [from, middle, to]: [&[Run]; 3]) -> bool {
        let is_between = |((from, own), to): ((&Run, &Run), &Run)| {
            own.deviation(from, to, PROBE_SHARE).share_of(self.tolerance_px) <= BETWEEN_SHARE
        };
        leads_to(from, middle) && leads_to(middle, to) && from.iter().zip(middle).zip(to).all(is_between)
    }

    /// Only these particles, if that saves work, and if at both ends they are the same without the others. They
    /// are not where a page is made of them all, say.
    fn narrowed(
        &mut self,
        scope: &Scope,
        particles: &[u32],
        ends: [&Sample; 2],
    ) -> Result<Option<Scope>, ExportError> {
        if particles.first().is_none_or(|first| *first == Focus::WHOLE)
            || particles.len() * NARROWING > scope.size
        {
            return Ok(None);
        }
        let narrower =
            Scope { chosen: self.with_passing_parents(scope, particles, ends), size: particles.len() };
        for end in ends {
            let alone = self.sample(end.at, &narrower, ends[1].seconds)?;
            let is_in_place = |(own, real): (&Run, &Run)| {
                own.deviation(real, real, 0.0).share_of(self.tolerance_px) <= ROUNDING_SHARE
            };
            let is_faithful = |particle: &u32| {
                let [own, real] = [&alone, end].map(|sample| sample.of(*particle));
                leads_to(own, real) && own.iter().zip(real).all(is_in_place)
            };
            if !particles.iter().all(is_faithful) {
                return Ok(None);
            }
        }
        Ok(Some(narrower))
    }

    /// The particles, and any that they lie in which comes or goes between the ends. That cuts short the lives
    /// of those inside it, so some may show at neither end.
    fn with_passing_parents(&mut self, scope: &Scope, particles: &[u32], ends: [&Sample; 2]) -> Vec<u32> {
        self.focus.choose(&scope.chosen);
        let focus = &self.focus;
        let parents = particles.iter().flat_map(|particle| focus.parents(*particle));
        let mut passing: Vec<u32> = parents.filter(|parent| focus.holds(*parent)).collect();
        if !passing.is_empty() {
            let [before, after]: [FxHashSet<u32>; 2] =
                ends.map(|end| end.particles().flat_map(|particle| focus.parents(particle)).collect());
            passing.retain(|parent| !(before.contains(parent) && after.contains(parent)));
        }
        merged(passing, particles.iter().copied())
    }

    fn probe(&mut self, [from, to]: [&Sample; 2], scope: &Scope) -> Result<Sample, ExportError> {
        let at = Instant::at(from.seconds + (to.seconds - from.seconds) * PROBE_SHARE);
        let middle = self.sample(at, scope, to.seconds)?;
        // Only the whole picture says where in the drawing order a new run belongs.
        if !scope.is_whole() && middle.has_more_than([from, to]) { self.sample_whole(at) } else { Ok(middle) }
    }

    fn sample_whole(&mut self, at: Instant) -> Result<Sample, ExportError> {
        self.sample(at, &Scope::whole(0), at.seconds())
    }

    /// Unless the scope is whole, particles that have been kept `until_seconds` are left out.
    fn sample(&mut self, at: Instant, scope: &Scope, until_seconds: f64) -> Result<Sample, ExportError> {
        self.focus.choose(&scope.chosen);
        let picture = self.focus.sample(&mut self.sampler, self.clip, at)?;
        let is_wanted = |particle: u32| {
            scope.is_whole()
                || (is_behind(&self.progress, particle, until_seconds) && self.focus.holds(particle))
        };
        let flattener = Flattener {
            tables: self.tables,
            blocks: &mut self.blocks,
            canvas: self.canvas,
            is_wanted: &is_wanted,
            work: 0,
        };
        let runs = flattener.runs(&picture)?;
        self.order.note(&runs);
        Ok(Sample::new(at, runs))
    }

    fn keep(&mut self, particle: u32, [from, to]: [&Sample; 2], is_sudden: bool) -> Result<(), ExportError> {
        self.progress.entry(particle).or_default().kept_seconds = Some(to.seconds);
        let step = Step {
            from_seconds: from.seconds - self.start_seconds,
            to_seconds: to.seconds - self.start_seconds,
            is_sudden,
        };
        Ok(self.tracks.add(particle, to.of(particle), step, self.pools)?)
    }
}

/// Whether a particle has yet to be kept up to an instant.
fn is_behind(progress: &FxHashMap<u32, Progress>, particle: u32, seconds: f64) -> bool {
    progress.get(&particle).and_then(|own| own.kept_seconds).is_none_or(|kept| kept < seconds)
}
