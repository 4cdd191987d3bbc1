//! One export, from its settings to its files.

use std::path::{Path, PathBuf};

use flipwire_gpu::{Renderer, View};
use flipwire_graph::{Cancel, Output, Time};

use crate::{ExportError, Format, Part, Schedule, destination::Destination, gif, png, stage::Stage};

/// A clip, and the settings to export it with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The clip and its canvas.
    pub output: Output,
    /// Frames a second, in place of the canvas's. Without it, a clip that changes only in steps keeps its
    /// own delays in formats that have them.
    pub fps: Option<Time>,
    /// How many times larger than the canvas.
    pub scale: f64,
    /// How much of the clip.
    pub part: Part,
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
    /// How many frames they hold.
    pub frames: usize,
    /// The frames' width and height.
    pub size: [u32; 2],
    /// What the user may not expect.
    pub notes: Vec<String>,
}

impl Export {
    /// The whole clip, at its canvas's size and rate.
    pub fn new(output: Output) -> Self {
        Self {
            output,
            fps: None,
            scale: 1.0,
            part: Part::All,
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
        Ok(Stage::new(self, || Ok(instants(&self.schedule()?)))?.view())
    }

    /// Writes the clip, creating missing folders. `progress` gets the frames done and their total.
    pub fn write(
        &self,
        path: &Path,
        format: Format,
        renderer: &mut Renderer,
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Report, ExportError> {
        let mut destination = Destination::new(&self.protected);
        let (mut frames, mut notes) = (0, Vec::new());
        let (schedule, is_stepped) = match format {
            Format::Gif => gif::schedule(self, &mut notes)?,
            Format::Png => (self.schedule()?, false),
        };
        let mut stage = Stage::new(self, || Ok(instants(&schedule)))?;
        match format {
            Format::Gif => destination.stage(path, |out| {
                let mut writer =
                    gif::Writer::new(out, stage.size, schedule.loop_start.is_some(), is_stepped)?;
                stage.film(&schedule, renderer, &mut progress, |frame, shot| {
                    writer.push(&frame, shot.duration)
                })?;
                frames = writer.finish()?;
                Ok(())
            })?,
            Format::Png => {
                let numbering = png::Numbering::new(path)?;
                stage.film(&schedule, renderer, &mut progress, |frame, _| {
                    frames += 1;
                    destination.stage(&numbering.path(frames - 1), |out| png::encode(&frame, out))
                })?;
                if let Some(next) = Some(numbering.path(frames)).filter(|next| next.exists()) {
                    notes.push(format!("`{}` and any after it are not from this export", next.display()));
                }
            }
        }
        Ok(Report { files: destination.commit()?, frames, size: stage.size, notes })
    }

    /// Writes one instant as a PNG.
    pub fn write_still(&self, at: Time, path: &Path, renderer: &mut Renderer) -> Result<Report, ExportError> {
        // A clip that cannot be exported whole can still have one frame drawn, fitted to itself.
        let mut stage =
            Stage::new(self, || Ok(self.schedule().map_or(vec![at], |schedule| instants(&schedule))))?;
        let frame = stage.draw(at, renderer)?;
        let mut destination = Destination::new(&self.protected);
        destination.stage(path, |out| png::encode(&frame, out))?;
        Ok(Report { files: destination.commit()?, frames: 1, size: stage.size, notes: Vec::new() })
    }

    pub(crate) fn rate(&self) -> Time {
        self.fps.unwrap_or(self.output.canvas.fps)
    }
}

fn instants(schedule: &Schedule) -> Vec<Time> {
    schedule.all_shots().map(|shot| shot.at).collect()
}
