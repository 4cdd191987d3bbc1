//! A clip as numbered PNG files.

use std::path::{Path, PathBuf};

use flipwire_gpu::{Frame, Renderer};
use rayon::prelude::*;

use crate::{
    Export, ExportError, Report,
    destination::Destination,
    pipeline::{FramePipeline, batch_size},
    png,
    report::leftover_note,
};

pub(crate) fn write(
    export: &Export,
    pattern: &Path,
    destination: &mut Destination,
    renderer: &mut Renderer,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<Report, ExportError> {
    let numbering = Numbering::new(pattern)?;
    let schedule = export.schedule()?;
    if let Some(own) = export.protected.iter().find(|file| numbering.fits(file)) {
        return Err(ExportError::Protected(pattern.with_file_name(own.file_name().unwrap_or_default())));
    }
    let mut pipeline = FramePipeline::new(export, || Ok(schedule.instants()))?;
    let shots = pipeline.shots(&schedule, false, renderer)?;
    let wanted = export.frames.clone().unwrap_or(0..usize::MAX);
    let wanted = wanted.start..wanted.end.min(shots.len());
    if wanted.is_empty() {
        let count = shots.len();
        return Err(ExportError::Unsuitable(format!(
            "no frame lies in that range; the whole clip is 0..{count}"
        )));
    }
    let mut batch = Vec::new();
    let batch_size = batch_size(pipeline.size());
    pipeline.run(&shots[wanted.clone()], false, renderer, |index, frame, _| {
        batch.push((index, frame));
        if batch.len() < batch_size && index + 1 < wanted.len() {
            return Ok(());
        }
        let encode = |(index, frame): (usize, Frame)| (index, png::bytes(frame.size(), frame.pixels()));
        for (index, file) in batch.par_drain(..).map(encode).collect::<Vec<_>>() {
            destination.stage(&numbering.path(wanted.start + index), |out| Ok(out.write_all(&file?)?))?;
            progress(index + 1, wanted.len());
        }
        Ok(())
    })?;
    let notes = [leftover_note(&numbering.path(shots.len())), pipeline.overflow_note()];
    Ok(Report::new(wanted.len(), pipeline.size(), notes.into_iter().flatten().collect()))
}

/// A file name like `run_###.png`.
struct Numbering<'a> {
    pattern: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    fn new(pattern: &'a Path) -> Result<Self, ExportError> {
        let name = pattern.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let (numbered, after) = name.rsplit_once('#').ok_or_else(|| {
            let stem = pattern.file_stem().unwrap_or_default().display();
            ExportError::Unsuitable(format!(
                "a PNG sequence needs `#` where the frame's number goes, like `{stem}_###.png`"
            ))
        })?;
        let before = numbered.trim_end_matches('#');
        Ok(Self { pattern, before, digits: numbered.len() - before.len() + 1, after })
    }

    /// Whether an existing file would be taken for one of the sequence, however its number is padded.
    fn fits(&self, file: &Path) -> bool {
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let number = name.strip_prefix(self.before).and_then(|rest| rest.strip_suffix(self.after));
        let is_beside = || {
            file.canonicalize()
                .ok()
                .is_some_and(|real| self.pattern.with_file_name(name).canonicalize().ok() == Some(real))
        };
        number.is_some_and(|number| number.parse::<u64>().is_ok()) && is_beside()
    }

    fn path(&self, index: usize) -> PathBuf {
        self.pattern.with_file_name(format!(
            "{}{index:0width$}{}",
            self.before,
            self.after,
            width = self.digits
        ))
    }
}
