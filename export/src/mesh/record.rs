//! Samples a clip as finely as its motion needs, and finds its cuts.

use std::collections::BTreeMap;

use flipwire_graph::{
    Anim, Instant, Length, Picture, Sampler, Time,
    kurbo::{Point, Rect},
};

use super::{
    Mesh, MeshData,
    data::{Clip, Names, Pools, Track, check_reach},
    flatten::{Flattener, Setting, Slots},
    images::Images,
    run::{Role, Run},
    tracks::Tracks,
};
use crate::{Export, ExportError, Part, Schedule, stage::Stage};

/// Motion is looked at twice in each such step, and more often where it bends.
const STEP_SECONDS: f64 = 1.0 / 60.0;
/// Where a step is probed. In its very middle, a motion of 120 turns a second would seem to stand still.
const PROBE_SHARE: f64 = 0.47;
/// What changes within this has jumped.
const SUDDEN_SECONDS: f64 = 2e-5;
/// A cut on a frame's boundary is dated this much before it, so that rounding in a player cannot miss it.
const LEAD_SECONDS: f64 = 1e-6;
/// The most samples for one step. Only what never settles, such as quads that are random at each instant,
/// needs more.
const STEP_SAMPLES: u32 = 600;
/// The share of the tolerance that is left for what lies between samples.
const BETWEEN_SHARE: f64 = 0.25;

pub(super) struct Recorder<'a> {
    images: Images<'a>,
    pools: Pools,
    names: Names,
    clips: Vec<Clip>,
    slots: Slots,
    notes: Vec<String>,
    most_quads: usize,
    error_px: f64,
}

/// One clip being recorded.
struct Take<'a, 'b> {
    recorder: &'a mut Recorder<'b>,
    clip: &'a Anim<Picture>,
    setting: Setting,
    sampler: Sampler,
    tracks: Tracks,
    tolerance_px: f64,
    /// The instant of the clip at which the recording starts.
    start_seconds: f64,
    samples_left: u32,
    is_erratic: bool,
}

struct Sample {
    seconds: f64,
    runs: Vec<Run>,
}

impl Sample {
    fn leads_to(&self, later: &Self) -> bool {
        self.runs.len() == later.runs.len()
            && self.runs.iter().zip(&later.runs).all(|(own, later)| own.leads_to(later))
    }
}

impl<'a> Recorder<'a> {
    pub(super) fn new(images: Images<'a>, pools: Pools) -> Self {
        let (names, clips, slots, notes, most_quads, error_px) = Default::default();
        Self { images, pools, names, clips, slots, notes, most_quads, error_px }
    }

    pub(super) fn record(
        &mut self,
        export: &Export,
        schedule: &Schedule,
        advance: &mut dyn FnMut(),
    ) -> Result<(), ExportError> {
        let (output, canvas, tolerance_px) = (&export.output, export.output.canvas, export.mesh.tolerance_px);
        let setting = Setting {
            area: Stage::new(export, || Ok(schedule.instants()))?.area,
            is_clipped: canvas.size.is_some(),
            background: canvas.background.0,
            pixel_art: canvas.pixel_art,
            smooth_edges: canvas.smooth_edges,
            scale: export.scale,
        };
        let Rect { x0, y0, x1, y1 } = setting.area.scale_from_origin(export.scale);
        check_reach([Point::new(x0, y0), Point::new(x1, y1)])?;
        let (first, last) = (schedule.shots[0], schedule.shots[schedule.shots.len() - 1]);
        let is_still =
            output.clip.length() == Length::STILL && schedule.end_pose.is_none() && export.part == Part::All;
        let (start, end) = (first.at, if is_still { first.at } else { last.at.plus(last.duration)? });
        let is_stepped = output.clip.cuts(start, end).is_some();
        let rounding_px = self.pools.rounding_px();
        let mut take = Take {
            recorder: self,
            clip: &output.clip,
            setting,
            sampler: Sampler::with_cancel(export.cancel.clone()),
            tracks: Tracks::new(tolerance_px * (1.0 - BETWEEN_SHARE / 2.0) - rounding_px),
            tolerance_px,
            start_seconds: start.seconds(),
            samples_left: 0,
            is_erratic: false,
        };
        for shot in schedule.shots.iter().filter(|_| !is_still) {
            take.frame(shot.at.seconds(), shot.at.plus(shot.duration)?.seconds(), is_stepped)?;
            advance();
        }
        if is_still || schedule.end_pose.is_some() {
            take.begin_frame(end.seconds())?;
        }

        let Take { mut tracks, is_erratic, .. } = take;
        if is_erratic {
            self.notes.push(format!(
                "`{}` jumps too often to be followed, and may stray further than the error says",
                output.name
            ));
        }
        let loop_start = schedule.loop_start.map(|index| schedule.shots[index].at);
        let markers = markers(export, [start, end], loop_start)?;
        self.clips.push(Clip {
            name: self.names.index_of(&output.name),
            duration: end.minus(start)?.seconds(),
            loop_start: loop_start.map(|at| at.seconds() - start.seconds()),
            area: [x0, y0, x1 - x0, y1 - y0],
            markers: markers.iter().map(|(at, name)| (*at, self.names.index_of(name))).collect(),
            tracks: tracks.finish(&mut self.pools)?,
        });
        self.most_quads = self.most_quads.max(tracks.most_quads);
        self.error_px = self.error_px.max(tracks.error_px + rounding_px);
        Ok(())
    }

    pub(super) fn finish(mut self, export: &Export) -> Result<Mesh, ExportError> {
        let (mut used, mut numbers) = (Vec::new(), BTreeMap::new());
        let keys = self.clips.iter_mut().flat_map(|clip| &mut clip.tracks).flat_map(|track| &mut track.keys);
        for image in keys.filter_map(|key| key.image.as_mut()) {
            *image = *numbers.entry(*image).or_insert_with(|| {
                used.push(*image);
                used.len() as u32 - 1
            });
        }
        let atlas = self.images.pack(&used, export)?;
        let lost = |(slot, node): (&String, &String)| {
            format!(
                "while `{node}` is baked, it shows the slot `{slot}` as it was, whatever a game puts there"
            )
        };
        let notes =
            atlas.notes.into_iter().chain(self.slots.baked_into.iter().map(lost)).chain(self.notes).collect();
        // A game can then name every slot, even one that never shows.
        let empty =
            |slot: &u32| Track { role: Role { slot: Some(*slot), ..Role::default() }, keys: Vec::new() };
        self.clips.iter_mut().take(1).for_each(|clip| clip.tracks.extend(self.slots.all.iter().map(empty)));
        let data = MeshData {
            pixel_art: export.outputs().all(|output| output.canvas.pixel_art),
            most_quads: self.most_quads,
            atlas_size: atlas.page.size(),
            images: atlas.cells,
            names: self.names.into(),
            clips: self.clips,
            points: self.pools.points,
            colors: self.pools.colors,
        };
        Ok(Mesh { data, atlas: atlas.page, error_px: self.error_px, notes })
    }
}

impl Take<'_, '_> {
    /// Whatever is baked holds still from `start` to `end`.
    fn frame(&mut self, start: f64, end: f64, is_stepped: bool) -> Result<(), ExportError> {
        let mut from = self.begin_frame(start)?;
        let steps = if is_stepped { 1.0 } else { ((end - start) / STEP_SECONDS - 1e-6).ceil().max(1.0) };
        for step in 1..=steps as u64 {
            let to = match step == steps as u64 {
                true => Sample {
                    seconds: (end - LEAD_SECONDS).max(start),
                    ..self.sample(Instant::just_before(end))?
                },
                false => self.sample(Instant::at(start + (end - start) * step as f64 / steps))?,
            };
            self.samples_left = STEP_SAMPLES;
            self.follow(&from, &to)?;
            from = to;
        }
        Ok(())
    }

    fn begin_frame(&mut self, seconds: f64) -> Result<Sample, ExportError> {
        self.recorder.images.begin_frame();
        let first = self.sample(Instant::at(seconds))?;
        self.keep(&first, true)?;
        Ok(first)
    }

    /// Keeps `to`, after as many samples from between the two as it takes to show the way there.
    fn follow(&mut self, from: &Sample, to: &Sample) -> Result<(), ExportError> {
        self.is_erratic |= self.samples_left == 0;
        if to.seconds - from.seconds <= SUDDEN_SECONDS || self.samples_left == 0 {
            return self.keep(to, true);
        }
        self.samples_left -= 1;
        let middle = self.sample(Instant::at(from.seconds + (to.seconds - from.seconds) * PROBE_SHARE))?;
        let is_on_the_way = |((from, own), to): ((&Run, &Run), &Run)| {
            own.deviation(from, to, PROBE_SHARE).share_of(self.tolerance_px) <= BETWEEN_SHARE
        };
        if from.leads_to(&middle)
            && middle.leads_to(to)
            && from.runs.iter().zip(&middle.runs).zip(&to.runs).all(is_on_the_way)
        {
            self.keep(&middle, false)?;
            return self.keep(to, false);
        }
        // In the search for where runs come or go, a short half in which none does needs no closer look.
        let is_searching = !from.leads_to(to) && to.seconds - from.seconds < STEP_SECONDS / 8.0;
        for (from, to) in [(from, &middle), (&middle, to)] {
            if is_searching && from.leads_to(to) { self.keep(to, false)? } else { self.follow(from, to)? }
        }
        Ok(())
    }

    fn sample(&mut self, at: Instant) -> Result<Sample, ExportError> {
        let picture = self.sampler.sample(self.clip, at)?;
        let Recorder { images, names, slots, .. } = self.recorder;
        let runs = Flattener { images, names, slots, setting: self.setting, work: 0 }.runs(&picture)?;
        Ok(Sample { seconds: at.seconds(), runs })
    }

    fn keep(&mut self, sample: &Sample, is_sudden: bool) -> Result<(), ExportError> {
        Ok(self.tracks.add(
            sample.seconds - self.start_seconds,
            &sample.runs,
            is_sudden,
            &mut self.recorder.pools,
        )?)
    }
}

/// The markers, in order. A player hears those on both ends of a loop each time that it comes round, so one
/// that lies on both is listed once, and one that only closes the intro is moved inside that.
fn markers(
    export: &Export,
    [start, end]: [Time; 2],
    loop_start: Option<Time>,
) -> Result<Vec<(f64, String)>, ExportError> {
    let found = crate::schedule::markers_through(&export.output.clip, start, end)?;
    let own = |at: Time| at.min(end).seconds() - start.seconds();
    let mut markers: Vec<_> = found.iter().map(|marker| (own(marker.at), marker.name.to_string())).collect();
    let duration = end.minus(start)?.seconds();
    let is_at = |seconds: f64, at: Time| (seconds - own(at)).abs() < LEAD_SECONDS;
    let mut closing: Vec<String> =
        markers.extract_if(.., |(at, _)| is_at(*at, end)).map(|(_, name)| name).collect();
    if let Part::First(_) = export.part {
        closing.retain(|_| export.output.clip.length() == Length::Finite(end));
    } else if let Some(loop_start) = loop_start {
        for (at, name) in markers.iter_mut().filter(|(at, _)| is_at(*at, loop_start)) {
            let again = closing.iter().position(|other| other == name).map(|index| closing.remove(index));
            *at = own(loop_start) - if again.is_some() { 0.0 } else { LEAD_SECONDS };
        }
    }
    markers.retain(|(at, _)| *at >= 0.0);
    markers.sort_by(|a, b| a.0.total_cmp(&b.0));
    markers.extend(closing.into_iter().map(|name| (duration, name)));
    Ok(markers)
}
