//! Records clips one after another, and gathers them into a mesh.

use std::collections::BTreeMap;

use flipwire_graph::{
    Length, Time,
    kurbo::{Point, Rect},
};

use super::{
    Mesh, MeshData,
    clip_recorder::{ClipRecorder, LEAD_SECONDS, Recording},
    data::{Clip, Pools, Track, check_reach},
    flatten::{CanvasSettings, SharedTables, Slots},
    images::Images,
    names::Names,
    run::Role,
};
use crate::{Export, ExportError, Part, Schedule, pipeline::FramePipeline};

pub(super) struct MeshRecorder<'a> {
    tables: SharedTables<'a>,
    pools: Pools,
    clips: Vec<Clip>,
    notes: Vec<String>,
    error_px: f64,
}

impl<'a> MeshRecorder<'a> {
    pub(super) fn new(images: Images<'a>, pools: Pools) -> Self {
        let tables = SharedTables { images, names: Names::default(), slots: Slots::default() };
        Self { tables, pools, clips: Vec::new(), notes: Vec::new(), error_px: 0.0 }
    }

    pub(super) fn record(
        &mut self,
        export: &Export,
        schedule: &Schedule,
        advance: &mut dyn FnMut(),
    ) -> Result<(), ExportError> {
        let output = &export.output;
        let canvas = canvas_settings(export, schedule)?;
        let Rect { x0, y0, x1, y1 } = canvas.area.scale_from_origin(export.scale);
        check_reach([Point::new(x0, y0), Point::new(x1, y1)])?;
        let first = schedule.shots[0];
        let last = schedule.shots[schedule.shots.len() - 1];
        let is_still =
            output.clip.length() == Length::STILL && schedule.end_pose.is_none() && export.part == Part::All;
        let start = first.at;
        let end = if is_still { first.at } else { last.at.plus(last.duration)? };
        let is_stepped = output.clip.cuts(start, end).is_some();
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
            self.notes.push(format!(
                "`{}` jumps too often to be followed, and may stray further than the error says",
                output.name
            ));
        }
        let loop_start = schedule.loop_start.map(|index| schedule.shots[index].at);
        let markers = markers(export, [start, end], loop_start)?;
        self.clips.push(Clip {
            name: self.tables.names.index_of(&output.name),
            duration: end.minus(start)?.seconds(),
            loop_start: loop_start.map(|at| at.seconds() - start.seconds()),
            area: [x0, y0, x1 - x0, y1 - y0],
            markers: markers.iter().map(|(at, name)| (*at, self.tables.names.index_of(name))).collect(),
            tracks,
        });
        self.error_px = self.error_px.max(error_px);
        Ok(())
    }

    pub(super) fn finish(mut self, export: &Export) -> Result<Mesh, ExportError> {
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
        self.clips
            .iter_mut()
            .take(1)
            .for_each(|clip| clip.tracks.extend(self.tables.slots.all.iter().map(empty)));
        let data = MeshData {
            pixel_art: export.outputs().all(|output| output.canvas.pixel_art),
            most_quads: self.clips.iter().map(Clip::most_quads).max().unwrap_or_default(),
            atlas_size: atlas.page.size(),
            images: atlas.cells,
            names: self.tables.names.into(),
            clips: self.clips,
            points: self.pools.points,
            colors: self.pools.colors,
        };
        Ok(Mesh { data, atlas: atlas.page, error_px: self.error_px, notes })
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

fn canvas_settings(export: &Export, schedule: &Schedule) -> Result<CanvasSettings, ExportError> {
    let canvas = export.output.canvas;
    Ok(CanvasSettings {
        area: FramePipeline::new(export, || Ok(schedule.instants()))?.area,
        is_clipped: canvas.size.is_some(),
        background: canvas.background.0,
        pixel_art: canvas.pixel_art,
        smooth_edges: canvas.smooth_edges,
        scale: export.scale,
    })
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
