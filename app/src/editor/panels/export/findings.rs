//! Tries an export out in the background, and leaves no file.

use std::path::Path;

use eframe::egui::ColorImage;
use flipwire_export::{Export, ExportError, Format, Page};
use flipwire_gpu::Renderer;
use flipwire_graph::Output;

use super::{
    clips::{self, ClipLine},
    task::TaskError,
};
use crate::{
    editor::preview::canvas_fit::{CanvasFit, FitError, Fitter, whole_clip},
    job::{self, Content, Job},
};

/// Larger pages are thinned out before they become a texture.
const MAX_TEXELS: u32 = 1024;
/// The frames of each clip that are looked at for a picture that leaves the canvas.
const MAX_CHECKED_FRAMES: usize = 600;

/// They come in this order, the quickest first.
pub(super) enum Finding {
    Clips(Vec<ClipLine>),
    Pictures(Pictures<ColorImage>),
    CutOff(CutOff),
}

pub(super) struct Pictures<T> {
    pub(super) pages: Vec<T>,
    /// What the pages are called, if they are not simply numbered.
    pub(super) captions: &'static [&'static str],
    pub(super) summary: String,
    pub(super) notes: Vec<String>,
    /// What to set in the engine.
    pub(super) advice: Vec<String>,
}

impl<T> Pictures<T> {
    fn plain(pages: Vec<T>, summary: String) -> Self {
        Self { pages, captions: &[], summary, notes: Vec::new(), advice: Vec::new() }
    }
}

/// The clips that leave their canvas, and the cure.
pub(super) struct CutOff {
    pub(super) clips: Vec<String>,
    pub(super) fit: Result<CanvasFit, FitError>,
}

pub(super) fn try_out(
    job: &Job<'_>,
    report: impl Fn(Finding),
    progress: &dyn Fn(usize, usize),
) -> Result<(), TaskError> {
    let Content::Frames(format) = job.settings.content()? else {
        let summary = "One node's data, for a PICO-8 cart.".to_owned();
        report(Finding::Clips(Vec::new()));
        report(Finding::Pictures(Pictures::plain(Vec::new(), summary)));
        return Ok(());
    };
    let export = job.export().inspect_err(|_| report(Finding::Clips(Vec::new())))?;
    report(Finding::Clips(
        live_lines(job, &export, format).into_iter().chain(clips::lines(&export, format)).collect(),
    ));
    let mut renderer = job.renderer()?;
    report(Finding::Pictures(draw(job, &export, format, &mut renderer, progress)?));
    // A mesh is not cut to its canvas.
    if !format.is_mesh()
        && let Some(found) = cut_off(job, &export, &mut renderer)
    {
        report(Finding::CutOff(found));
    }
    Ok(())
}

fn cut_off(job: &Job<'_>, export: &Export, renderer: &mut Renderer) -> Option<CutOff> {
    let mut clips = Vec::new();
    for output in export.outputs() {
        let mut alone = export.clone();
        alone.output = output.clone();
        // Among several clips, leaving intros out leaves those that end whole.
        if alone.schedule().is_err() {
            alone = whole_clip(alone.output, job.cancel);
        }
        if alone.is_cut_off(MAX_CHECKED_FRAMES, renderer).unwrap_or(false) {
            clips.push(output.name.clone());
        }
    }
    let fitter = Fitter {
        document: &job.project.document,
        compiled: job.compiled,
        export: Some(export),
        take: job.settings.drawing.take.as_deref(),
        cancel: job.cancel,
    };
    // A state lies on the canvas of its machine's output.
    let is_cut = |output: &Output| {
        clips.contains(&output.name)
            || job.compiled.each_state(output.clone()).iter().any(|state| clips.contains(&state.name))
    };
    let owners: Vec<String> = outputs(job).filter(is_cut).map(|output| output.name).collect();
    (!clips.is_empty()).then(|| CutOff { fit: fitter.fit(&owners), clips })
}

/// Those of the project that work.
fn outputs<'a>(job: &'a Job<'_>) -> impl Iterator<Item = Output> + 'a {
    job.project.document.outputs().filter_map(|(name, _)| job.compiled.output(Some(name)).ok())
}

/// Says what becomes of each live clip that is exported.
fn live_lines(job: &Job<'_>, export: &Export, format: Format) -> Vec<ClipLine> {
    let is_exported = |name: &str| export.outputs().any(|output| output.name == name);
    let line = |output: Output| {
        let name = output.name.clone();
        let states = job.compiled.each_state(output);
        let text = match &job.settings.drawing.take {
            Some(take) if is_exported(&name) => {
                format!("“{name}” is live, and is driven by the take “{take}”.")
            }
            _ if is_exported(&name) => format!(
                "“{name}” is live. With no take, its controls never change. A mesh would keep it live."
            ),
            None if states.iter().all(|state| is_exported(&state.name)) => {
                format!(
                    "“{name}” is a state machine, so the export holds each state as a clip, without the transitions. A mesh would keep it live."
                )
            }
            _ => return None,
        };
        Some(ClipLine { text, has_intro: false })
    };
    // A mesh keeps it live, as its own line says.
    outputs(job).filter(|output| output.clip.is_live() && !format.is_mesh()).filter_map(line).collect()
}

fn draw(
    job: &Job<'_>,
    export: &Export,
    format: Format,
    renderer: &mut Renderer,
    progress: &dyn Fn(usize, usize),
) -> Result<Pictures<ColorImage>, ExportError> {
    if format.is_mesh() {
        let mesh = export.record(renderer, progress)?;
        let atlas = mesh.atlas();
        let slots = mesh.data().slots();
        // A mesh has no frames, so it may be exported even where one cannot be drawn.
        let mut pages = middle_frame(export, renderer).map(|frame| frame.pages).unwrap_or_default();
        pages.push(thinned(atlas.size(), atlas.pixels()));
        return Ok(Pictures {
            captions: if pages.len() > 1 { &["Picture", "Atlas"] } else { &[] },
            pages,
            summary: format!("A mesh {}", job::mesh_summary(mesh.error_px(), atlas.size(), &slots)),
            notes: [job::mesh_advice(job.compiled, export, &slots), mesh.notes().to_vec()].concat(),
            advice: Vec::new(),
        });
    }
    if !format.is_flipbook() {
        return middle_frame(export, renderer);
    }
    if !format.is_sheet() {
        // Its notes say what to set in the engine, which is known only once the files are made.
        let scratch = tempfile::tempdir()?;
        let name = job.settings.output.as_deref().and_then(Path::file_name).unwrap_or("clip".as_ref());
        let report = export.write(&scratch.path().join(name), format, renderer, progress)?;
        let summary = job::summary(&report, format);
        return Ok(Pictures { summary, advice: report.notes, ..middle_frame(export, renderer)? });
    }
    let sheet = export.pack(renderer, progress)?;
    let summary =
        job::sheet_summary(sheet.frames(), &sheet.pages().iter().map(Page::size).collect::<Vec<_>>());
    let pages = sheet.pages().iter().map(|page| thinned(page.size(), page.pixels())).collect();
    Ok(Pictures { notes: sheet.page_notes().to_vec(), ..Pictures::plain(pages, summary) })
}

fn middle_frame(export: &Export, renderer: &mut Renderer) -> Result<Pictures<ColorImage>, ExportError> {
    let shots = export.schedule()?.shots;
    let frame = export.draw(shots[shots.len() / 2].at, renderer)?;
    let [width, height] = frame.size();
    let seconds = shots.iter().map(|shot| shot.duration.seconds()).sum::<f64>();
    let summary = format!("{} s at {width} × {height}", (seconds * 100.0).round() / 100.0);
    Ok(Pictures::plain(vec![thinned(frame.size(), frame.pixels())], summary))
}

fn thinned([width, height]: [u32; 2], pixels: &[[u8; 4]]) -> ColorImage {
    let step = width.max(height).div_ceil(MAX_TEXELS) as usize;
    let rows = pixels.chunks(width as usize).step_by(step);
    let kept: Vec<[u8; 4]> = rows.flat_map(|row| row.iter().step_by(step)).copied().collect();
    ColorImage::from_rgba_unmultiplied(
        [width, height].map(|side| (side as usize).div_ceil(step)),
        kept.as_flattened(),
    )
}
