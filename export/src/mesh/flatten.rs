//! Turns a picture into runs of quads that need nothing but one atlas.

use std::collections::{BTreeMap, BTreeSet};

use flipwire_graph::{
    Anchor, Blend, DrawList, Origin, Paint, Picture, Quad,
    kurbo::{Affine, Point, Rect, Vec2},
    limits,
};

use super::{
    carry::Carrier,
    data::Names,
    images::Images,
    run::{self, Role, Run, Vertex, joined_id},
};
use crate::ExportError;

/// A bent layer that holds more runs than this is baked, as each would be cut along every fold.
const MAX_BENT_RUNS: usize = 48;
/// How far from an anchor the point that gives its direction lies.
const ANCHOR_ARM_PX: f64 = 32.0;
/// A quad joins a run if it shares a corner with one of this many before it.
const NEIGHBOURS: usize = 3;

pub(super) struct Flattener<'a, 'b> {
    pub(super) images: &'a mut Images<'b>,
    pub(super) names: &'a mut Names,
    pub(super) setting: Setting,
    pub(super) slots: &'a mut Slots,
    pub(super) work: u64,
}

/// The slots that have been met.
#[derive(Default)]
pub(super) struct Slots {
    pub(super) all: BTreeSet<u32>,
    /// For each that lies inside a baked layer, that layer's node.
    pub(super) baked_into: BTreeMap<String, String>,
}

/// What a clip is drawn on.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The canvas, in the picture's coordinates.
    pub(super) area: Rect,
    pub(super) is_clipped: bool,
    pub(super) background: [f32; 4],
    pub(super) pixel_art: bool,
    pub(super) smooth_edges: bool,
    pub(super) scale: f64,
}

/// The picture, or the inside of a layer.
#[derive(Clone, Copy)]
struct Space {
    /// A corner of the pixel grid.
    corner: Point,
    /// How many times larger than in the canvas it shows.
    zoom: f64,
    depth: u32,
}

/// Quads of the draw list that become one run.
struct Batch<'a> {
    id: u64,
    first: &'a Quad,
    origin: &'a Origin,
    quads: Vec<[Vertex; 4]>,
}

impl Flattener<'_, '_> {
    /// Back to front, in exported pixels from the pivot. The anchors come last.
    pub(super) fn runs(mut self, picture: &Picture) -> Result<Vec<Run>, ExportError> {
        let Setting { area, is_clipped, background, scale, .. } = self.setting;
        let mut runs = self.runs_in(picture, Space { corner: area.origin(), zoom: 1.0, depth: 0 })?;
        if is_clipped {
            let canvas = Carrier::new(&[Vertex::upright(area)], area);
            let spills =
                |run: &&mut Run| run.quads.as_flattened().iter().any(|vertex| !area.contains(vertex.at));
            runs.iter_mut().filter(spills).for_each(|run| run.quads = canvas.carry(&run.quads, false));
            runs.retain(|run| !run.quads.is_empty());
        }
        if background[3] > 0.0 {
            let quad = Vertex::upright(area).map(|vertex| Vertex { color: background, ..vertex });
            runs.insert(0, Run::new(0, Role::default(), Some(self.images.solid()), vec![quad]));
        }
        let solid = self.images.solid();
        for run in &mut runs {
            let is_solid = run.image == Some(solid) && run.role.slot.is_none();
            for vertex in run.quads.as_flattened_mut() {
                vertex.at = Affine::scale(scale) * vertex.at;
                vertex.uv = if is_solid { Point::new(0.5, 0.5) } else { vertex.uv };
                vertex.color = vertex.color.map(|channel| channel.clamp(0.0, 1.0));
                limits::COORDINATE.check(vertex.at.x.abs().max(vertex.at.y.abs()) as u64)?;
            }
            run.extent = if is_solid { Vec2::ZERO } else { run::extent(&run.quads) };
            run.image.into_iter().for_each(|image| self.images.note_use(image, run.extent));
        }
        let anchors = crate::sheet::distinct(picture.clone().transformed(Affine::scale(scale)).anchors()?);
        runs.extend(anchors.iter().map(|anchor| self.anchor(anchor)));
        Ok(runs)
    }

    fn anchor(&mut self, Anchor { name, position, angle, .. }: &Anchor) -> Run {
        let (name, (sin, cos)) = (self.names.index_of(name), libm::sincos(angle.to_radians()));
        let ends = [*position, *position + Vec2::new(cos, sin) * ANCHOR_ARM_PX];
        let quad = [0, 1, 1, 0].map(|end| Vertex { at: ends[end], uv: Point::ZERO, color: [0.0; 4] });
        Run::new(joined_id(1, name.into()), Role { anchor: Some(name), ..Role::default() }, None, vec![quad])
    }

    fn runs_in(&mut self, picture: &Picture, space: Space) -> Result<Vec<Run>, ExportError> {
        limits::LAYER_DEPTH.check(space.depth)?;
        let (mut list, mut runs) = (DrawList::with_origins(), Vec::new());
        list.fill(picture)?;
        self.spend(1 + list.quads().len())?;
        for batch in batches(&list, self.setting.pixel_art.then_some(space.corner)) {
            let slot = batch.first.texture.slot().map(|name| self.names.index_of(name));
            self.slots.all.extend(slot);
            let role = Role { blend: batch.first.blend, slot, ..Role::default() };
            if let Paint::Layer { content, frame, filter, .. } = batch.first.texture.paint() {
                let mut own = self.layer(&batch, content, *frame, filter.is_some(), space)?;
                own.iter_mut().for_each(|run| run.role.inside_slots.extend(slot));
                runs.extend(own.into_iter().filter(|run| !run.quads.is_empty()));
                runs.extend(slot.map(|_| Run::new(batch.id, role, None, batch.quads)));
            } else {
                let crisp_size = self.setting.pixel_art.then(|| run::extent(&batch.quads));
                let image = self.images.of(&batch.first.texture, batch.id, crisp_size, batch.origin);
                runs.push(Run::new(batch.id, role, Some(image), batch.quads));
            }
        }
        Ok(runs)
    }

    /// The layer's content as quads if they draw the same, and else an image of it.
    fn layer(
        &mut self,
        batch: &Batch<'_>,
        content: &Picture,
        frame: Rect,
        is_filtered: bool,
        space: Space,
    ) -> Result<Vec<Run>, ExportError> {
        let (carrier, blend, extent) =
            (Carrier::new(&batch.quads, frame), batch.first.blend, run::extent(&batch.quads));
        if carrier.piece_count() == 0 {
            return Ok(Vec::new());
        }
        let zoom = space.zoom * (extent.x / frame.width()).max(extent.y / frame.height());
        let inside = Space { corner: frame.origin(), zoom, depth: space.depth + 1 };
        let inner = if is_filtered { None } else { Some(self.runs_in(content, inside)?) };
        let is_opaque = batch.quads.as_flattened().iter().all(|vertex| vertex.color[3] >= 1.0);
        // A group with a slot fades quad by quad, which is nearly right, so that the game's image stays.
        let has_slot = |runs: &[Run]| runs.iter().any(|run| run.role.slot.is_some());
        let draws_the_same = |runs: &Vec<Run>| {
            runs.iter().all(|run| run.role.blend == Blend::Normal)
                && (runs.len() <= 1 || ((is_opaque || has_slot(runs)) && blend == Blend::Normal))
        };
        let is_worth_cutting = |runs: &Vec<Run>| {
            let most = if content.is_still() { 1 } else { MAX_BENT_RUNS };
            carrier.is_flat() || runs.len() <= most || has_slot(runs)
        };
        let (mut runs, is_baked) = match inner.filter(draws_the_same).filter(is_worth_cutting) {
            Some(runs) => (runs, false),
            None => (vec![self.baked(batch, content, frame, zoom)?], true),
        };
        for run in &mut runs {
            self.spend(run.quads.len() * carrier.piece_count())?;
            (run.id, run.role.blend) = (joined_id(batch.id, run.id), blend);
            run.quads = carrier.carry(&run.quads, is_baked);
        }
        Ok(runs)
    }

    fn baked(
        &mut self,
        batch: &Batch<'_>,
        content: &Picture,
        frame: Rect,
        zoom: f64,
    ) -> Result<Run, ExportError> {
        let mut list = DrawList::with_origins();
        list.fill(content)?;
        // The pages of a book take each other's places in the list, so the place alone does not tell them apart.
        let id = joined_id(batch.id, list.origins().first().map_or(0, Origin::key));
        let (image, frame) =
            self.images.baked(&batch.first.texture, id, frame, zoom, self.setting, batch.origin)?;
        self.note_slots(&list, batch.origin, 0)?;
        Ok(Run::new(0, Role::default(), Some(image), vec![Vertex::upright(frame)]))
    }

    fn note_slots(&mut self, list: &DrawList, layer: &Origin, depth: u32) -> Result<(), ExportError> {
        limits::LAYER_DEPTH.check(depth)?;
        self.spend(1 + list.quads().len())?;
        for quads in list.quads().chunk_by(is_painted_alike) {
            if let Some(slot) = quads[0].texture.slot() {
                self.slots.all.insert(self.names.index_of(slot));
                self.slots
                    .baked_into
                    .entry(slot.to_owned())
                    .or_insert_with(|| layer.node().unwrap_or_default());
            }
            if let Paint::Layer { content, .. } = quads[0].texture.paint() {
                let mut inner = DrawList::default();
                inner.fill(content)?;
                self.note_slots(&inner, layer, depth + 1)?;
            }
        }
        Ok(())
    }

    fn spend(&mut self, quads: usize) -> Result<(), ExportError> {
        self.work += quads as u64;
        Ok(limits::SAMPLING_STEPS.check(self.work)?)
    }
}

fn is_painted_alike(a: &Quad, b: &Quad) -> bool {
    std::ptr::eq(a.texture.paint(), b.texture.paint()) && a.blend == b.blend
}

/// With a `grid` corner, sprites are snapped as a pixel-art canvas would.
fn batches(list: &DrawList, grid: Option<Point>) -> Vec<Batch<'_>> {
    let mut batches = Vec::<Batch<'_>>::new();
    let (mut next_key, mut mesh_key, mut ordinal) = (None, 0, 0);
    for (quad, origin) in list.quads().iter().zip(list.origins()) {
        let corners = grid.map(Point::to_vec2).map_or(quad.corners, |corner| {
            quad.snapped(Affine::translate(-corner)).map(|snapped| snapped + corner)
        });
        let vertices = Vertex::of_quad(quad, corners);
        // The quads of one mesh have keys that follow each other.
        if next_key.replace(origin.key().wrapping_add(1)) != Some(origin.key()) {
            (mesh_key, ordinal) = (origin.key(), 0);
        }
        let touches = |batch: &&mut Batch<'_>| {
            let near = batch.quads.iter().rev().take(NEIGHBOURS).flatten();
            ordinal > 0
                && is_painted_alike(batch.first, quad)
                && near.into_iter().any(|vertex| corners.contains(&vertex.at))
        };
        match batches.last_mut().filter(touches) {
            Some(batch) => batch.quads.push(vertices),
            None => {
                ordinal += 1;
                batches.push(Batch {
                    id: joined_id(mesh_key, ordinal),
                    first: quad,
                    origin,
                    quads: vec![vertices],
                });
            }
        }
    }
    batches
}
