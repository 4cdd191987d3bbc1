//! One export, from its settings to its files.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use flipwire_gpu::{Frame, Renderer, View};
use flipwire_graph::{Cancel, Output, Time};

use crate::{
    ExportError, Format, Mesh, MeshOptions, Part, Schedule, Sheet, SheetOptions, Shot, apng,
    destination::Destination, engine, gif, mesh, png, stage::Stage, video, webp,
};

/// A clip, and the settings to export it with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The clip and its canvas.
    pub output: Output,
    /// More clips for a sprite sheet or a mesh. Other formats leave them out.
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
    /// Stops the export when it is raised.
    pub cancel: Cancel,
}

/// What an export wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The files, in order.
    pub files: Vec<PathBuf>,
    /// How many frames they hold, or in a mesh how many keys.
    pub frames: usize,
    /// The frames' width and height; in a sheet, those of its first clip.
    pub size: [u32; 2],
    /// The width and height of each page, if it is a sheet or a mesh.
    pub pages: Vec<[u32; 2]>,
    /// What came of a mesh.
    pub mesh: Option<MeshReport>,
    /// What the user may not expect.
    pub notes: Vec<String>,
}

/// The error and the size of an exported mesh.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MeshReport {
    /// See [`Mesh::error_px`].
    pub error_px: f64,
    /// The size of its data file.
    pub data_bytes: usize,
}

/// A file that takes frames as they come, so that memory does not grow with their number.
pub(crate) trait Encoder {
    fn push(&mut self, frame: Frame, duration: Time) -> Result<(), ExportError>;

    /// Returns how many frames the file has.
    fn finish(self: Box<Self>) -> Result<usize, ExportError>;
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
            cancel: Cancel::default(),
        }
    }

    /// The frames at the export's rate.
    pub fn schedule(&self) -> Result<Schedule, ExportError> {
        Schedule::at_rate(self.output.clip.length(), self.part, self.rate())
    }

    /// The view that frames are drawn in. For an automatic size, this samples every frame.
    pub fn view(&self) -> Result<View, ExportError> {
        Ok(Stage::new(self, || Ok(self.schedule()?.instants()))?.view())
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
        Mesh::new(self, renderer, &mut progress)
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
            return Err(ExportError::Name("only a PNG sequence can be split by frames".to_owned()));
        }
        let mut destination = Destination::new(&self.protected);
        let report = match format {
            Format::Png => self.write_sequence(path, &mut destination, renderer, &mut progress),
            _ if format.is_sheet() => {
                engine::write(&self.pack(renderer, progress)?, format, path, &mut destination)
            }
            _ if format.is_mesh() => self
                .record(renderer, progress)
                .and_then(|mesh| mesh::write(&mesh, self, format, path, &mut destination)),
            _ => self.write_film(path, format, &mut destination, renderer, &mut progress),
        };
        // A cancel may also have ended ffmpeg, and is the better explanation.
        self.check_cancel()?;
        let report = report?;
        Ok(Report { files: destination.commit()?, ..report })
    }

    /// Draws one instant.
    pub fn draw(&self, at: Time, renderer: &mut Renderer) -> Result<Frame, ExportError> {
        // A clip that cannot be exported whole can still have one frame drawn, fitted to itself.
        Stage::new(self, || Ok(self.schedule().map_or(vec![at], |schedule| schedule.instants())))?
            .draw(at, renderer)
    }

    /// Writes one instant as a PNG.
    pub fn write_still(&self, at: Time, path: &Path, renderer: &mut Renderer) -> Result<Report, ExportError> {
        let (frame, mut destination) = (self.draw(at, renderer)?, Destination::new(&self.protected));
        destination.stage(path, |out| png::encode(frame.size(), frame.pixels(), out))?;
        Ok(Report { files: destination.commit()?, ..Report::new(1, frame.size(), Vec::new()) })
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = &Output> {
        std::iter::once(&self.output).chain(&self.others)
    }

    /// Names the clip in an error, if there are several.
    pub(crate) fn blame(&self, output: &Output, error: ExportError) -> ExportError {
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

    fn write_film(
        &self,
        path: &Path,
        format: Format,
        destination: &mut Destination,
        renderer: &mut Renderer,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Report, ExportError> {
        let (mut frames, mut notes) = (0, Vec::new());
        let (schedule, is_stepped) = match format {
            Format::Gif => gif::schedule(self, &mut notes)?,
            Format::Mp4 | Format::Webm => (self.schedule()?, false),
            _ => (self.steps(self.rate())?.map_or_else(|| self.schedule(), Ok)?, false),
        };
        if format == Format::Mp4 && self.output.canvas.background.0[3] < 1.0 {
            notes.push("MP4 has no transparency, so the background is black; WebM keeps it clear".to_owned());
        }
        let mut stage = Stage::new(self, || Ok(schedule.instants()))?;
        let (shots, size, loops) =
            (stage.shots(&schedule, false, renderer)?, stage.size, schedule.loop_start.is_some());
        destination.stage(path, |out| {
            let mut encoder: Box<dyn Encoder> = match format {
                Format::Gif => Box::new(gif::Writer::new(out, size, loops, is_stepped)?),
                Format::Apng => Box::new(apng::Writer::new(out, size, loops, shots.len())?),
                Format::Webp => Box::new(webp::Writer::new(out, size, loops)?),
                _ => Box::new(video::Writer::new(out, size, format, self.rate())?),
            };
            for (done, &Shot { at, duration }) in (1..).zip(&shots) {
                encoder.push(stage.draw(at, renderer)?, duration)?;
                progress(done, shots.len());
            }
            frames = encoder.finish()?;
            Ok(())
        })?;
        notes.extend(stage.spill_note());
        Ok(Report::new(frames, size, notes))
    }

    fn write_sequence(
        &self,
        pattern: &Path,
        destination: &mut Destination,
        renderer: &mut Renderer,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Report, ExportError> {
        let (numbering, schedule) = (png::Numbering::new(pattern)?, self.schedule()?);
        if let Some(own) = self.protected.iter().find(|file| numbering.fits(file)) {
            return Err(ExportError::Protected(pattern.with_file_name(own.file_name().unwrap_or_default())));
        }
        let mut stage = Stage::new(self, || Ok(schedule.instants()))?;
        let shots = stage.shots(&schedule, false, renderer)?;
        let wanted = self.frames.clone().unwrap_or(0..usize::MAX);
        let wanted = wanted.start..wanted.end.min(shots.len());
        if wanted.is_empty() {
            let count = shots.len();
            return Err(ExportError::Name(format!(
                "no frame lies in that range; the whole clip is 0..{count}"
            )));
        }
        for (done, index) in (1..).zip(wanted.clone()) {
            let frame = stage.draw(shots[index].at, renderer)?;
            destination
                .stage(&numbering.path(index), |out| png::encode(frame.size(), frame.pixels(), out))?;
            progress(done, wanted.len());
        }
        let notes = [leftover_note(&numbering.path(shots.len())), stage.spill_note()];
        Ok(Report::new(wanted.len(), stage.size, notes.into_iter().flatten().collect()))
    }
}

impl Report {
    pub(crate) fn new(frames: usize, size: [u32; 2], notes: Vec<String>) -> Self {
        Self { files: Vec::new(), frames, size, pages: Vec::new(), mesh: None, notes }
    }
}

/// Points out the file that a longer export left after the last of this one.
pub(crate) fn leftover_note(next: &Path) -> Option<String> {
    next.exists().then(|| format!("`{}` and any after it are not from this export", next.display()))
}
