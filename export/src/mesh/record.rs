//! Records clips one after another, and gathers them into a mesh.

use std::collections::BTreeMap;

use flipwire_graph::{
    Anim, Length, Picture, Time,
    kurbo::{Point, Rect},
    limits,
    players::{self, Usage},
};

use super::{
    Mesh, MeshData,
    clip_recorder::{ClipRecorder, LEAD_SECONDS, Recording},
    data::{Clip, Pools, Track, check_reach},
    flatten::{CanvasSettings, SharedTables, Slots},
    images::{Images, MAX_STRETCH},
    names::Names,
    plan::ClipPlan,
    program::ProgramData,
    run::Role,
};
use crate::{Export, ExportError, Part, Schedule};

/// Art that only ever shows small is stored at no less than half its size this many times over.
const MAX_HALVINGS: f64 = 4.0;

pub(super) struct MeshRecorder<'a> {
    tables: SharedTables<'a>,
    pools: Pools,
    /// Those that a game can play, and then the parts that operations draw.
    clips: Vec<Clip>,
    named_count: usize,
    notes: Vec<String>,
    error_px: f64,
}

pub(super) struct RecordedPart {
    /// Among the parts.
    pub(super) index: usize,
    /// How many times larger than the picture it is recorded.
    pub(super) scale: f64,
    pub(super) most_quads: usize,
}

impl<'a> MeshRecorder<'a> {
    pub(super) fn new(images: Images<'a>, pools: Pools) -> Self {
        let tables = SharedTables { images, names: Names::default(), slots: Slots::default() };
        Self { tables, pools, clips: Vec::new(), named_count: 0, notes: Vec::new(), error_px: 0.0 }
    }

    /// Adds a clip that a game can play. One that `has_operations` gets no tracks.
    pub(super) fn record(
        &mut self,
        plan: &ClipPlan,
        has_operations: bool,
        advance: &mut dyn FnMut(),
    ) -> Result<(), ExportError> {
        let ClipPlan { export, area, .. } = plan;
        let output = &export.output;
        let Rect { x0, y0, x1, y1 } = area.scale_from_origin(export.scale);
        check_reach([Point::new(x0, y0), Point::new(x1, y1)])?;
        let (clip, markers) = match &plan.schedule {
            None => (live_clip(output.clip.length()), Vec::new()),
            Some(schedule) => {
                let span = Span::of(export, schedule)?;
                let canvas = CanvasSettings { area: *area, ..CanvasSettings::of(export) };
                let tracks = (!has_operations).then(|| self.tracks(export, schedule, canvas, 1.0, advance));
                let tracks = tracks.transpose()?.unwrap_or_default();
                (Clip { tracks, ..span.clip()? }, markers(export, [span.start, span.end], span.loop_start)?)
            }
        };
        let name = self.name(&output.name);
        let markers = markers.iter().map(|(at, name)| (*at, self.name(name))).collect();
        self.clips.push(Clip { name, markers, area: [x0, y0, x1 - x0, y1 - y0], ..clip });
        self.named_count += 1;
        Ok(())
    }

    /// Adds a clip that operations draw, at up to `zoom` times its size. Its art is stored for `detail` times.
    pub(super) fn record_part(
        &mut self,
        whole: &Export,
        clip: &Anim<Picture>,
        usage: Usage,
        [zoom, detail]: [f64; 2],
    ) -> Result<RecordedPart, ExportError> {
        // Powers of two let the parts of several clips share their art and their keys.
        let doublings =
            libm::log2(detail / whole.scale / if detail > whole.scale { MAX_STRETCH } else { 1.0 });
        let scale = whole.scale * libm::exp2(doublings.ceil().max(-MAX_HALVINGS));
        let enlargement = libm::exp2(libm::log2(zoom / scale).ceil());
        let mut export = Export { others: Vec::new(), scale, part: Part::All, ..whole.clone() };
        export.output.clip = clip.clone();
        export.output.canvas.pixel_art = whole.is_pixel_art();
        export.mesh.tolerance_px /= enlargement;
        let canvas = CanvasSettings {
            is_clipped: false,
            background: [0.0; 4],
            part: Some(usage),
            ..CanvasSettings::of(&export)
        };
        let schedule = export.steps(export.rate())?.map_or_else(|| export.schedule(), Ok)?;
        let tracks = self.tracks(&export, &schedule, canvas, enlargement, &mut || {})?;
        let part = Clip { name: self.name(""), tracks, ..Span::of(&export, &schedule)?.clip()? };
        let most_quads = part.most_quads();
        let parts = &self.clips[self.named_count..];
        let index = parts.iter().position(|known| *known == part).unwrap_or(parts.len());
        if index == parts.len() {
            self.clips.push(part);
        }
        Ok(RecordedPart { index, scale, most_quads })
    }

    /// The tracks will show `enlargement` times as large as they are recorded.
    fn tracks(
        &mut self,
        export: &Export,
        schedule: &Schedule,
        canvas: CanvasSettings,
        enlargement: f64,
        advance: &mut dyn FnMut(),
    ) -> Result<Vec<Track>, ExportError> {
        let Span { start, end, is_still, .. } = Span::of(export, schedule)?;
        let is_stepped = export.output.clip.cuts(start, end).is_some();
        self.pools.set_tolerance(export.mesh.tolerance_px);
        let mut recorder =
            ClipRecorder::new(export, canvas, start.seconds(), &mut self.tables, &mut self.pools);
        for shot in schedule.shots.iter().filter(|_| !is_still) {
            recorder.frame(shot.at.seconds(), shot.at.plus(shot.duration)?.seconds(), is_stepped)?;
            advance();
        }
        if is_still || schedule.end_pose.is_some() {
            recorder.begin_frame(end.seconds())?;
        }
        let Recording { tracks, error_px, is_erratic } = recorder.finish()?;
        if is_erratic {
            let what =
                if canvas.part.is_some() { "a part".to_owned() } else { format!("`{}`", export.output.name) };
            self.note(&format!(
                "{what} jumps too often to be followed, and may stray further than the error says"
            ));
        }
        self.error_px = self.error_px.max(error_px * enlargement);
        Ok(tracks)
    }

    pub(super) fn name(&mut self, name: &str) -> u32 {
        self.tables.names.index_of(name)
    }

    pub(super) fn note(&mut self, note: &str) {
        if self.notes.iter().all(|known| known != note) {
            self.notes.push(note.to_owned());
        }
    }

    /// A program comes with the most quads that it can draw.
    pub(super) fn finish(
        mut self,
        export: &Export,
        program: Option<(ProgramData, usize)>,
    ) -> Result<Mesh, ExportError> {
        let (program, most_drawn) = program.unzip();
        limits::QUADS.check(most_drawn.unwrap_or_default())?;
        let used = self.renumber_images();
        let atlas = self.tables.images.pack(&used, export)?;
        let lost = |(slot, node): (&String, &String)| {
            format!(
                "while `{node}` is baked, it shows the slot `{slot}` as it was, whatever a game puts there"
            )
        };
        let notes = atlas
            .notes
            .into_iter()
            .chain(self.tables.slots.baked_into.iter().map(lost))
            .chain(self.notes)
            .collect();
        // A game can then name every slot, even one that never shows.
        let empty =
            |slot: &u32| Track { role: Role { slot: Some(*slot), ..Role::default() }, keys: Vec::new() };
        if let Some(first) = self.clips.first_mut() {
            first.tracks.extend(self.tables.slots.all.iter().map(empty));
        }
        let data = MeshData {
            pixel_art: export.is_pixel_art(),
            most_quads: self.clips.iter().map(Clip::most_quads).chain(most_drawn).max().unwrap_or_default(),
            atlas_size: atlas.page.size(),
            images: atlas.cells,
            names: self.tables.names.into(),
            clips: self.clips,
            points: self.pools.points,
            colors: self.pools.colors,
            program,
        };
        Ok(Mesh { data, atlas: atlas.page, error_px: self.error_px, notes, types: String::new() })
    }

    /// Numbers the images in the order of their first use, and returns the numbers that they had.
    fn renumber_images(&mut self) -> Vec<u32> {
        let mut used = Vec::new();
        let mut numbers = BTreeMap::new();
        let keys = self.clips.iter_mut().flat_map(|clip| &mut clip.tracks).flat_map(|track| &mut track.keys);
        for image in keys.filter_map(|key| key.image.as_mut()) {
            *image = *numbers.entry(*image).or_insert_with(|| {
                used.push(*image);
                used.len() as u32 - 1
            });
        }
        used
    }
}

/// The stretch of a clip that is recorded.
struct Span {
    start: Time,
    end: Time,
    loop_start: Option<Time>,
    is_still: bool,
}

impl Span {
    fn of(export: &Export, schedule: &Schedule) -> Result<Self, ExportError> {
        let first = schedule.shots[0];
        let last = schedule.shots[schedule.shots.len() - 1];
        let is_still = export.output.clip.length() == Length::STILL
            && schedule.end_pose.is_none()
            && export.part == Part::All;
        let end = if is_still { first.at } else { last.at.plus(last.duration)? };
        let loop_start = schedule.loop_start.map(|index| schedule.shots[index].at);
        Ok(Self { start: first.at, end, loop_start, is_still })
    }

    fn clip(&self) -> Result<Clip, ExportError> {
        Ok(Clip {
            duration: self.end.minus(self.start)?.seconds(),
            loop_start: self.loop_start.map(|at| at.seconds() - self.start.seconds()),
            ..Clip::default()
        })
    }
}

/// One that neither ends nor repeats has a duration of 0.
fn live_clip(length: Length) -> Clip {
    let [intro, period] = players::intro_and_period(length);
    let duration = if intro.is_finite() { intro + period } else { 0.0 };
    Clip { duration, loop_start: (period > 0.0).then_some(intro), ..Clip::default() }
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
