//! One export, from its settings to its files.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use flipwire_gpu::{Frame, Renderer, View};
use flipwire_graph::{Cancel, Output, Time};

use crate::{
    Cost, ExportError, Format, FrameCache, Mesh, MeshOptions, Overwrite, Part, Report, Schedule, Sheet,
    SheetOptions, animation, aseprite,
    destination::{Destination, Kind},
    engine, gamemaker, mesh,
    pipeline::FramePipeline,
    png, sequence,
    sheet::Flipbook,
};

/// A clip, and the settings to export it with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The clip and its canvas.
    pub output: Output,
    /// More clips for a [flipbook](Format::is_flipbook) or a mesh. Other formats leave them out.
    pub others: Vec<Output>,
    /// Frames a second, in place of the canvas's. Without it, a clip that changes only in steps keeps its
    /// own delays in formats that have them.
    pub fps: Option<Time>,
    /// How many times larger than the canvas.
    pub scale: f64,
    /// How much of the clip.
    pub part: Part,
    /// Which files of a PNG sequence to write. They keep the numbers that they have in the whole.
    pub frames: Option<Range<usize>>,
    /// How a sprite sheet or a mesh's atlas is laid out.
    pub sheet: SheetOptions,
    /// How closely a mesh follows the clips, and which players come with it.
    pub mesh: MeshOptions,
    /// Files never to overwrite: those that the project reads.
    pub protected: Vec<PathBuf>,
    /// Which other files it may replace.
    pub overwrite: Overwrite,
    /// Stops the export when it is raised.
    pub cancel: Cancel,
    /// Spares it from drawing a clip that an earlier export drew.
    pub cache: Option<FrameCache>,
}

impl Export {
    /// The whole clip, at its canvas's size and rate.
    pub fn new(output: Output) -> Self {
        Self {
            output,
            others: Vec::new(),
            fps: None,
            scale: 1.0,
            part: Part::All,
            frames: None,
            sheet: SheetOptions::default(),
            mesh: MeshOptions::default(),
            protected: Vec::new(),
            overwrite: Overwrite::Any,
            cancel: Cancel::default(),
            cache: None,
        }
    }

    /// Its own clip, and then the others.
    pub fn outputs(&self) -> impl Iterator<Item = &Output> {
        std::iter::once(&self.output).chain(&self.others)
    }

    /// The frames at the export's rate.
    pub fn schedule(&self) -> Result<Schedule, ExportError> {
        Schedule::at_rate(self.output.clip.length(), self.part, self.rate())
    }

    /// The view that frames are drawn in. For an automatic size, this samples every frame.
    pub fn view(&self) -> Result<View, ExportError> {
        Ok(FramePipeline::new(self, || Ok(self.schedule()?.instants()))?.view())
    }

    /// Draws and packs every clip, and writes nothing. `progress` gets the frames done and their total.
    pub fn pack(
        &self,
        renderer: &mut Renderer,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Sheet, ExportError> {
        Sheet::new(self, renderer, &mut progress)
    }

    /// Records every clip as a mesh, and writes nothing. `progress` gets the frames done and their total.
    pub fn record(
        &self,
        renderer: &mut Renderer,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Mesh, ExportError> {
        // A sampler that was cancelled has only an error of its own to say so with.
        Mesh::new(self, renderer, &mut progress).or_else(|error| self.check_cancel().and(Err(error)))
    }

    /// Writes the clip, creating missing folders. `progress` gets the frames done and their total.
    pub fn write(
        &self,
        path: &Path,
        format: Format,
        renderer: &mut Renderer,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Report, ExportError> {
        if self.frames.is_some() && format != Format::Png {
            return Err(ExportError::Unsuitable("only a PNG sequence can be split by frames".to_owned()));
        }
        if self.sheet.normal_map.is_some() && !format.is_sheet() {
            return Err(ExportError::Unsuitable("only a sprite sheet can carry a normal map".to_owned()));
        }
        let mut destination = self.destination(path, format);
        let report = match format {
            Format::Png => sequence::write(self, path, &mut destination, renderer, &mut progress),
            Format::Aseprite => {
                aseprite::write(&Flipbook::draw(self, renderer, &mut progress)?, path, &mut destination)
            }
            Format::GameMaker => {
                gamemaker::write(&Flipbook::draw(self, renderer, &mut progress)?, path, &mut destination)
            }
            _ if format.is_sheet() => {
                engine::write(&self.pack(renderer, progress)?, format, path, &mut destination)
            }
            _ if format.is_mesh() => self
                .record(renderer, progress)
                .and_then(|mesh| mesh::write(&mesh, self, format, path, &mut destination)),
            _ => animation::write(self, path, format, &mut destination, renderer, &mut progress),
        };
        // A cancel may also have ended ffmpeg, and is the better explanation.
        self.check_cancel()?;
        let report = report?;
        Ok(Report { files: destination.commit(self.frames.clone(), &self.cancel)?, ..report })
    }

    /// Samples and draws `frames` frames, going round the clip as often as that takes, and encodes none. One
    /// frame is drawn before the clock starts, so that shaders and textures are ready.
    pub fn rehearse(&self, frames: usize, renderer: &mut Renderer) -> Result<Cost, ExportError> {
        flipwire_graph::limits::FRAMES.check(frames)?;
        let schedule = self.schedule()?;
        let shots: Vec<_> = schedule.shots.iter().copied().cycle().take(frames).collect();
        let mut pipeline = FramePipeline::new(self, || Ok(schedule.instants()))?;
        pipeline.draw(Time::ZERO, renderer)?;
        pipeline.run(&shots, false, renderer, |_, _, _| Ok(()))
    }

    /// Draws one instant.
    pub fn draw(&self, at: Time, renderer: &mut Renderer) -> Result<Frame, ExportError> {
        // A clip that cannot be exported whole can still have one frame drawn, fitted to itself.
        FramePipeline::new(self, || Ok(self.schedule().map_or(vec![at], |schedule| schedule.instants())))?
            .draw(at, renderer)
    }

    /// Writes one instant as a PNG.
    pub fn write_still(&self, at: Time, path: &Path, renderer: &mut Renderer) -> Result<Report, ExportError> {
        let frame = self.draw(at, renderer)?;
        let mut destination = self.destination(path, Format::Png);
        destination.stage(path, |out| png::encode(frame.size(), frame.pixels(), out))?;
        Ok(Report {
            files: destination.commit(None, &self.cancel)?,
            ..Report::new(1, frame.size(), Vec::new())
        })
    }

    fn destination(&self, path: &Path, format: Format) -> Destination {
        Destination::new(path, Kind::Frames(format), &self.protected, &self.overwrite)
    }

    /// Whether all its clips are.
    pub(crate) fn is_pixel_art(&self) -> bool {
        self.outputs().all(|output| output.canvas.pixel_art)
    }

    /// Names the clip in an error, if there are several.
    pub(crate) fn name_clip(&self, output: &Output, error: ExportError) -> ExportError {
        match error {
            ExportError::Cancelled => error,
            _ if self.others.is_empty() => error,
            _ => ExportError::InClip(output.name.clone(), Box::new(error)),
        }
    }

    pub(crate) fn rate(&self) -> Time {
        self.fps.unwrap_or(self.output.canvas.fps)
    }

    /// For a format that has delays: the clip's own steps, if it has them and no rate was asked for.
    pub(crate) fn steps(&self, fps: Time) -> Result<Option<Schedule>, ExportError> {
        if self.fps.is_none() { Schedule::of_steps(&self.output.clip, self.part, fps) } else { Ok(None) }
    }

    pub(crate) fn check_cancel(&self) -> Result<(), ExportError> {
        if self.cancel.is_cancelled() { Err(ExportError::Cancelled) } else { Ok(()) }
    }
}
