//! Turns a picture into runs of quads that need nothing but one atlas.

use std::collections::{BTreeMap, BTreeSet};

use flipwire_graph::{
    Anchor, Blend, Branch, DrawList, Focus, Origin, Paint, Picture,
    kurbo::{Affine, Point, Rect, Vec2},
    limits,
    players::Usage,
};
use rustc_hash::FxHashMap;

use super::{
    batch::{Batch, Space, batches, is_painted_alike},
    block::Block,
    carry::Carrier,
    images::Images,
    names::Names,
    run::{self, CROWD, Role, Run, Vertex, joined_id},
};
use crate::{Export, ExportError, anchors};

/// A bent layer that holds more runs than this is baked, as each would be cut along every fold.
const MAX_BENT_RUNS: usize = 48;
/// How far from an anchor the point that gives its direction lies.
const ANCHOR_ARM_PX: f64 = 32.0;
/// More anchors than this in particles are a [`CROWD`].
const MAX_FOLLOWED_ANCHORS: usize = 32;

pub(super) struct Flattener<'a, 'b> {
    pub(super) tables: &'a mut SharedTables<'b>,
    /// The blocks that have been made, by id.
    pub(super) blocks: &'a mut FxHashMap<u64, Run>,
    pub(super) canvas: CanvasSettings,
    /// Says which particles to give runs for.
    pub(super) is_wanted: &'a dyn Fn(u32) -> bool,
    pub(super) work: u64,
}

/// What the runs of all clips refer to.
pub(super) struct SharedTables<'a> {
    pub(super) images: Images<'a>,
    pub(super) names: Names,
    pub(super) slots: Slots,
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
pub(super) struct CanvasSettings {
    /// The canvas, in the picture's coordinates.
    pub(super) area: Rect,
    pub(super) is_clipped: bool,
    pub(super) background: [f32; 4],
    pub(super) pixel_art: bool,
    pub(super) smooth_edges: bool,
    pub(super) scale: f64,
    /// If operations draw the clip, what they do with it.
    pub(super) part: Option<Usage>,
}

impl CanvasSettings {
    /// With no area.
    pub(super) fn of(export: &Export) -> Self {
        let canvas = export.output.canvas;
        Self {
            area: Rect::ZERO,
            is_clipped: canvas.size.is_some(),
            background: canvas.background.0,
            pixel_art: canvas.pixel_art,
            smooth_edges: canvas.smooth_edges,
            scale: export.scale,
            part: None,
        }
    }
}

impl Flattener<'_, '_> {
    /// Back to front, in exported pixels from the pivot. The anchors come last.
    pub(super) fn runs(mut self, picture: &Picture) -> Result<Vec<Run>, ExportError> {
        let CanvasSettings { area, is_clipped, background, .. } = self.canvas;
        let space = Space {
            corner: area.origin(),
            zoom: 1.0,
            depth: 0,
            id: 0,
            particle: Focus::WHOLE,
            is_settled: false,
        };
        let mut runs = self.runs_in(picture, space)?;
        if is_clipped {
            runs = clipped(runs, area);
        }
        let is_whole = (self.is_wanted)(Focus::WHOLE);
        let solid = self.tables.images.solid();
        if background[3] > 0.0 && is_whole {
            let quad = Vertex::upright(area).map(|vertex| Vertex { color: background, ..vertex });
            runs.insert(0, Run::new(0, Role::default(), Some(solid), vec![quad]));
        }
        runs.iter_mut().try_for_each(|run| self.finish_run(run, solid))?;
        if is_whole {
            self.add_anchors(picture, &mut runs)?;
        }
        Ok(runs)
    }

    /// Scales a run to exported pixels, and notes how large its images show.
    fn finish_run(&mut self, run: &mut Run, solid: u32) -> Result<(), ExportError> {
        for vertex in run.quads.as_flattened_mut() {
            vertex.at = Affine::scale(self.canvas.scale) * vertex.at;
            vertex.color = vertex.color.map(|channel| channel.clamp(0.0, 1.0));
            limits::COORDINATE.check(vertex.at.x.abs().max(vertex.at.y.abs()) as u64)?;
        }
        if run.block.is_some() {
            run.image_extents()
                .into_iter()
                .for_each(|(image, extent)| self.tables.images.note_use(image, extent));
        } else if !centre_if_solid(run, solid) {
            run.extent = run::extent(&run.quads);
            if let Some(image) = run.image {
                self.tables.images.note_use(image, run.extent);
            }
        }
        Ok(())
    }

    fn add_anchors(&mut self, picture: &Picture, runs: &mut Vec<Run>) -> Result<(), ExportError> {
        let anchors = picture.clone().transformed(Affine::scale(self.canvas.scale)).anchors()?;
        let repeats = anchors::repeats(&anchors);
        let is_crowded = anchors.iter().filter(|anchor| anchor.is_in_particle).count() > MAX_FOLLOWED_ANCHORS;
        for (anchor, repeat) in anchors.iter().zip(repeats) {
            let run = self.anchor(anchor, repeat);
            runs.push(match is_crowded && anchor.is_in_particle {
                true => Run { id: joined_id(run.id, CROWD.into()), particle: CROWD, ..run },
                false => run,
            });
        }
        Ok(())
    }

    fn anchor(&mut self, Anchor { name, position, angle, .. }: &Anchor, repeat: usize) -> Run {
        let numbered = self.tables.names.index_of_anchor(name, repeat);
        // A player numbers those of all the parts together.
        let anchor =
            Some(if self.canvas.part.is_some() { self.tables.names.index_of(name) } else { numbered });
        let (sin, cos) = libm::sincos(angle.to_radians());
        let ends = [*position, *position + Vec2::new(cos, sin) * ANCHOR_ARM_PX];
        let quad = [0, 1, 1, 0].map(|end| Vertex { at: ends[end], uv: Point::ZERO, color: [0.0; 4] });
        Run::new(joined_id(1, numbered.into()), Role { anchor, ..Role::default() }, None, vec![quad])
    }

    fn runs_in(&mut self, picture: &Picture, space: Space) -> Result<Vec<Run>, ExportError> {
        limits::LAYER_DEPTH.check(space.depth)?;
        if let Some(branch) = picture.branch() {
            return self.runs_of_branch(picture, branch, space);
        }
        let mut list = DrawList::with_origins();
        list.fill(picture)?;
        self.spend(1 + list.quads().len())?;
        let mut runs = Vec::new();
        let snaps = self.canvas.pixel_art && self.canvas.part.is_none_or(|usage| usage == Usage::Drawn);
        for batch in batches(&list, space, snaps) {
            // Inside a layer, all that it holds has a say in whether it is baked.
            let is_needed = space.depth > 0 || (self.is_wanted)(batch.particle);
            let slot = batch.first.texture.slot().map(|name| self.tables.names.index_of(name));
            self.tables.slots.all.extend(slot);
            let role = Role { blend: batch.first.blend, slot, ..Role::default() };
            if let Paint::Layer { content, frame, filter, .. } = batch.first.texture.paint() {
                let mut own = self.layer(&batch, content, *frame, filter.is_some(), space)?;
                own.iter_mut().for_each(|run| run.role.inside_slots.extend(slot));
                runs.extend(own);
                runs.extend((slot.is_some() && is_needed).then(|| batch.into_run(role, None)));
            } else if is_needed {
                let crisp_size = self.canvas.pixel_art.then(|| run::extent(&batch.quads));
                let changing = (!space.is_settled).then_some(batch.id);
                let image = self.tables.images.of(&batch.first.texture, changing, crisp_size, batch.origin);
                runs.push(batch.into_run(role, Some(image)));
            }
        }
        Ok(runs)
    }

    /// A stretch of a pen's drawing. Once it is finished, it is flattened for the last time, and is one block.
    fn runs_of_branch(
        &mut self,
        picture: &Picture,
        branch: Branch<'_>,
        space: Space,
    ) -> Result<Vec<Run>, ExportError> {
        let is_of_it = |run: &&Run| run.block.as_ref().is_some_and(|block| block.source.is_same(picture));
        if let Some(known) = self.blocks.get(&space.id).filter(is_of_it) {
            return Ok(vec![known.clone()]);
        }
        let mut runs = Vec::new();
        for (index, part) in (0..).zip(branch.parts) {
            let inside = Space { id: joined_id(space.id, index), is_settled: branch.is_settled, ..space };
            runs.extend(self.runs_in(part, inside)?);
        }
        if !branch.is_settled {
            return Ok(runs);
        }
        let solid = self.tables.images.solid();
        for run in &mut runs {
            centre_if_solid(run, solid);
        }
        let block = Block::run(space.id, picture.clone(), runs);
        self.blocks.extend(block.clone().map(|block| (space.id, block)));
        Ok(block.into_iter().collect())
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
        let carrier = Carrier::new(&batch.quads, frame);
        let blend = batch.first.blend;
        let extent = run::extent(&batch.quads);
        if carrier.piece_count() == 0 {
            return Ok(Vec::new());
        }
        let zoom = space.zoom * (extent.x / frame.width()).max(extent.y / frame.height());
        let inside = Space {
            corner: frame.origin(),
            zoom,
            depth: space.depth + 1,
            id: batch.id,
            particle: batch.particle,
            ..space
        };
        let is_face = space.depth == 0 && self.canvas.part == Some(Usage::Face);
        let inner = if is_filtered || is_face { None } else { Some(self.runs_in(content, inside)?) };
        let (runs, is_baked) = match inner.filter(|runs| can_stay_quads(runs, batch, content, &carrier)) {
            Some(runs) => (runs, false),
            None => (vec![self.baked(batch, content, frame, zoom)?], true),
        };
        let mut carried = Vec::new();
        for mut run in runs {
            if space.depth == 0 && !(self.is_wanted)(run.particle) {
                continue;
            }
            let quads = if carrier.is_flat() { run.quads.len() } else { run.quads.len() * run.count() };
            self.spend(quads * carrier.piece_count())?;
            run.role.blend = blend;
            carrier.carry_run(run, is_baked, &mut carried);
        }
        Ok(carried)
    }

    fn baked(
        &mut self,
        batch: &Batch<'_>,
        content: &Picture,
        frame: Rect,
        zoom: f64,
    ) -> Result<Run, ExportError> {
        let run = |image: Option<u32>, frame: Rect| Run {
            particle: batch.particle,
            ..Run::new(joined_id(batch.id, 0), Role::default(), image, vec![Vertex::upright(frame)])
        };
        if !(self.is_wanted)(batch.particle) {
            // It may lack some of its particles, and will be left out.
            return Ok(run(None, frame));
        }
        let mut list = DrawList::with_origins();
        // A pen's drawing has neither pages nor slots, and may be long.
        if content.branch().is_none() {
            list.fill(content)?;
        }
        // The pages of a book take each other's places in the list, so the place alone does not tell them apart.
        let id = joined_id(batch.id, list.origins().first().map_or(0, Origin::shared_key));
        self.note_slots(&list, batch.origin, 0)?;
        let images = &mut self.tables.images;
        let (image, frame) = match images.baked(id) {
            Some(baked) => baked,
            None => images.bake(&batch.first.texture, id, frame, zoom, self.canvas, batch.origin)?,
        };
        Ok(run(Some(image), frame))
    }

    fn note_slots(&mut self, list: &DrawList, layer: &Origin, depth: u32) -> Result<(), ExportError> {
        limits::LAYER_DEPTH.check(depth)?;
        self.spend(1 + list.quads().len())?;
        for quads in list.quads().chunk_by(is_painted_alike) {
            if let Some(slot) = quads[0].texture.slot() {
                self.tables.slots.all.insert(self.tables.names.index_of(slot));
                self.tables
                    .slots
                    .baked_into
                    .entry(slot.to_owned())
                    .or_insert_with(|| layer.node().unwrap_or_default());
            }
            if let Paint::Layer { content, .. } = quads[0].texture.paint()
                && content.branch().is_none()
            {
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

/// Whether a layer's `runs` draw the same without the layer, and are worth cutting along the quads that show it.
fn can_stay_quads(runs: &[Run], batch: &Batch<'_>, content: &Picture, carrier: &Carrier) -> bool {
    let count: usize = runs.iter().map(Run::count).sum();
    let is_opaque = batch.quads.as_flattened().iter().all(|vertex| vertex.color[3] >= 1.0);
    // A group with a slot fades quad by quad, which is nearly right, so that the game's image stays.
    let has_slot = runs.iter().any(|run| run.role.slot.is_some());
    let draws_the_same = runs.iter().all(|run| run.role.blend == Blend::Normal)
        && (count <= 1 || ((is_opaque || has_slot) && batch.first.blend == Blend::Normal));
    let most_bent = if content.is_still() { 1 } else { MAX_BENT_RUNS };
    // A puppet's part has far more folds than a page, so there each quad counts, even of one run.
    let is_part = batch.quads.iter().all(|[.., third, fourth]| third.at == fourth.at);
    let is_crowded = is_part && runs.iter().map(|run| run.quads.len()).sum::<usize>() > MAX_BENT_RUNS;
    draws_the_same && (carrier.is_flat() || (count <= most_bent && !is_crowded) || has_slot)
}

fn clipped(runs: Vec<Run>, area: Rect) -> Vec<Run> {
    let canvas = Carrier::new(&[Vertex::upright(area)], area);
    let mut kept = Vec::with_capacity(runs.len());
    for run in runs {
        if run.quads.as_flattened().iter().all(|vertex| area.contains(vertex.at)) {
            kept.push(run);
        } else {
            canvas.carry_run(run, false, &mut kept);
        }
    }
    kept
}

/// Plain white looks the same anywhere, so all its vertices can share one UV. Returns whether the run is such.
fn centre_if_solid(run: &mut Run, solid: u32) -> bool {
    let is_solid = run.image == Some(solid) && run.role.slot.is_none();
    if is_solid {
        run.quads.as_flattened_mut().iter_mut().for_each(|vertex| vertex.uv = Point::new(0.5, 0.5));
    }
    is_solid
}
