//! What is exported of each clip of a mesh.

use flipwire_graph::{Anim, Ended, Output, Picture, Texture, Time, kurbo::Rect, players::Program};

use crate::{Export, ExportError, Part, Schedule, SheetOptions, pipeline::FramePipeline, sheet};

pub(super) struct ClipPlan {
    /// Of this clip alone.
    pub(super) export: Export,
    /// A live clip has no frames.
    pub(super) schedule: Option<Schedule>,
    /// The canvas, in the picture's coordinates.
    pub(super) area: Rect,
    /// What operations must draw, if it gets any: the part that is exported, over the canvas's background.
    pub(super) shown: Anim<Picture>,
}

impl ClipPlan {
    pub(super) fn all(export: &Export) -> Result<Vec<Self>, ExportError> {
        // A still stands in for each live clip, which has no frames to plan.
        let fixed = |output: &Output| {
            let mut output = output.clone();
            if output.clip.is_live() {
                output.clip = Anim::empty().hold(Time::ONE).unwrap_or_else(|_| Anim::empty()).looped();
            }
            output
        };
        let others = export.others.iter().map(fixed).collect();
        // A mesh has no normal maps, so none of its clips stands for one.
        let sheet = SheetOptions { normal_map: None, ..export.sheet.clone() };
        let plans = sheet::plans(&Export { output: fixed(&export.output), others, sheet, ..export.clone() })?;
        let plan = |((single, schedule), output): ((Export, Schedule), &Output)| {
            let schedule = Some(schedule).filter(|_| !output.clip.is_live());
            Self::new(Export { output: output.clone(), ..single }, schedule)
                .map_err(|error| export.name_clip(output, error))
        };
        plans.into_iter().zip(export.outputs()).map(plan).collect()
    }

    fn new(export: Export, schedule: Option<Schedule>) -> Result<Self, ExportError> {
        let instants = || {
            let frames = schedule.clone().or_else(|| export.schedule().ok());
            Ok(frames.map_or(vec![Time::ZERO], |frames| frames.instants()))
        };
        let area = FramePipeline::new(&export, instants)?.area;
        let shown = shown(&export, area)?;
        Ok(Self { export, schedule, area, shown })
    }

    pub(super) fn frame_count(&self) -> usize {
        self.schedule.as_ref().map_or(0, |schedule| schedule.shots.len())
    }
}

fn shown(export: &Export, area: Rect) -> Result<Anim<Picture>, ExportError> {
    let Output { clip, canvas, .. } = &export.output;
    let part = match (export.part, clip.length().cycle()) {
        _ if clip.is_live() => clip.clone(),
        (Part::First(end), _) => clip.trim(Time::ZERO, end)?,
        (Part::Loop, Some(cycle)) => clip.offset(cycle.intro)?,
        _ => clip.clone(),
    };
    if !Program::is_needed_for(clip) || canvas.background.0[3] <= 0.0 {
        return Ok(part);
    }
    let background = Picture::sprite(Texture::solid(), area).tinted(canvas.background);
    Ok(Anim::stack([Anim::still(background), part], Ended::Hold)?)
}
