//! How far a clip reaches, and whether its canvas holds that.

use std::collections::BTreeSet;

use flipwire_gpu::Renderer;
use flipwire_graph::{
    DrawList, Time,
    kurbo::{Affine, Rect},
};

use super::{
    FramePipeline,
    overflow::{overhangs, visible_areas},
    whole_pixels,
};
use crate::{Export, ExportError};

impl Export {
    /// The smallest canvas that would hold every frame, in the picture's coordinates, or `None` if nothing is
    /// drawn. It lies on the pixels of the present canvas, so pixel art snaps to it in the same way.
    pub fn extent(&self) -> Result<Option<Rect>, ExportError> {
        let instants = self.possible_instants()?;
        let mut pipeline = FramePipeline::new(self, || Ok(instants.clone()))?;
        let corner = pipeline.area.origin().to_vec2();
        let mut list = DrawList::default();
        let mut extent = None::<Rect>;
        for at in instants {
            pipeline.sampler.sample(at, &mut list)?;
            let areas = visible_areas(&list, Affine::translate(-corner), self.output.canvas.pixel_art);
            extent = areas.chain(extent).reduce(|a, b| a.union(b));
        }
        Ok(extent.map(|extent| whole_pixels(extent) + corner))
    }

    /// Whether the picture leaves the canvas, as a report would say, in any of up to `most_frames` frames that
    /// are spread over the clip. Only those in which something sticks out are drawn.
    pub fn is_cut_off(&self, most_frames: usize, renderer: &mut Renderer) -> Result<bool, ExportError> {
        if self.output.canvas.size.is_none() {
            return Ok(false);
        }
        let instants = self.possible_instants()?;
        let mut pipeline = FramePipeline::new(self, || Ok(Vec::new()))?;
        let mut list = DrawList::default();
        for &at in instants.iter().step_by(instants.len().div_ceil(most_frames.max(1))) {
            pipeline.sampler.sample(at, &mut list)?;
            if overhangs(&list, &pipeline.view()).next().is_some() {
                pipeline.drawer.draw(at, &list, renderer)?;
            }
            if pipeline.overflow_note().is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The instants that any format would take, in order: those at the rate, and a flipbook's own steps.
    fn possible_instants(&self) -> Result<Vec<Time>, ExportError> {
        let schedules = [Some(self.schedule()?), self.steps(self.rate())?];
        let instants: BTreeSet<Time> =
            schedules.iter().flatten().flat_map(|schedule| schedule.instants()).collect();
        Ok(instants.into_iter().collect())
    }
}
