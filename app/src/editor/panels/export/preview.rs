//! Shows what an export would come to, before it is made.

use eframe::egui::{self, ColorImage, Rect, TextureHandle, TextureOptions, Ui};
use flipwire_export::{Export, Page};
use flipwire_graph::Severity;

use super::task::{Task, TaskError};
use crate::{
    editor::panels::{theme, widgets},
    job::{self, Content, Job, Settings},
    project::Project,
};

const SIDE: f32 = 330.0;
/// Larger pages are thinned out before they become a texture.
const MAX_TEXELS: u32 = 1024;

#[derive(Default)]
pub(super) struct ExportPreview {
    of: Option<Settings>,
    task: Option<Task<Pictures<ColorImage>>>,
    shown: Option<Result<Pictures<TextureHandle>, TaskError>>,
    page: usize,
}

struct Pictures<T> {
    pages: Vec<T>,
    /// What the pages are called, if they are not simply numbered.
    captions: &'static [&'static str],
    summary: String,
    notes: Vec<String>,
}

impl ExportPreview {
    pub(super) fn show(&mut self, ui: &mut Ui, project: &Project, settings: &Settings) {
        self.follow(ui, project, settings);
        ui.set_width(SIDE);
        let (area, _) = ui.allocate_exact_size(egui::Vec2::splat(SIDE), egui::Sense::hover());
        ui.painter().rect_filled(area, 4.0, theme::BACKGROUND);
        if let Some(task) = &self.task {
            let done = area.with_min_y(area.max.y - 3.0).with_max_x(area.min.x + SIDE * task.fraction);
            ui.painter().rect_filled(done, 0.0, theme::ACCENT);
        }
        match &self.shown {
            None => widgets::hint(ui.painter(), area, "Drawing…"),
            Some(Err(error)) => {
                drop(ui.colored_label(theme::severity_color(Severity::Error), error.to_string()))
            }
            Some(Ok(pictures)) => self.page = pictures.show(ui, area, self.page),
        }
    }

    /// Starts again when the settings change, and takes up what has been drawn.
    fn follow(&mut self, ui: &Ui, project: &Project, settings: &Settings) {
        // Only the file's extension matters, so typing its name starts nothing.
        let output = settings
            .output
            .as_ref()
            .map(|path| path.with_file_name("proof").with_extension(path.extension().unwrap_or_default()));
        let settings = Settings { output, ..settings.clone() };
        if self.of.as_ref() != Some(&settings) {
            self.task = Some(Task::start(project, &settings, ui.ctx(), draw));
            self.of = Some(settings);
        }
        if let Some(result) = self.task.as_mut().and_then(Task::poll) {
            let options =
                TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
            let load = |image| ui.ctx().load_texture("export preview", image, options);
            let loaded = |Pictures { pages, captions, summary, notes }| Pictures {
                captions,
                pages: Vec::into_iter(pages).map(load).collect(),
                summary,
                notes,
            };
            self.shown = Some(result.map(loaded));
            self.task = None;
        }
    }
}

impl Pictures<TextureHandle> {
    /// Shows one page in `area`, and returns the page that the user has turned to.
    fn show(&self, ui: &mut Ui, area: Rect, mut current: usize) -> usize {
        let Self { pages, captions, summary, notes } = self;
        current = current.min(pages.len().saturating_sub(1));
        if let Some(page) = pages.get(current) {
            let fit = (SIDE - 16.0) / page.size_vec2().max_elem();
            let place = Rect::from_center_size(
                area.center(),
                page.size_vec2() * if fit > 1.0 { fit.floor() } else { fit },
            );
            widgets::checkerboard(ui.painter(), place);
            egui::Image::new(page).paint_at(ui, place);
        }
        if !captions.is_empty() {
            ui.horizontal(|ui| {
                for (page, caption) in captions.iter().enumerate() {
                    ui.selectable_value(&mut current, page, *caption);
                }
            });
        } else if pages.len() > 1 {
            let mut number = current + 1;
            ui.add(egui::Slider::new(&mut number, 1..=pages.len()).text("Page"));
            current = number - 1;
        }
        ui.label(summary);
        notes
            .iter()
            .take(3)
            .for_each(|note| drop(ui.colored_label(theme::severity_color(Severity::Warning), note)));
        current
    }
}

fn draw(job: Job<'_>, progress: &dyn Fn(usize, usize)) -> Result<Pictures<ColorImage>, TaskError> {
    let format = match job.settings.content()? {
        Content::Frames(format) => format,
        Content::Data(_) => {
            return Ok(Pictures {
                pages: Vec::new(),
                captions: &[],
                summary: "One node's data, for a PICO-8 cart.".to_owned(),
                notes: Vec::new(),
            });
        }
    };
    let export = job.export()?;
    let mut renderer = job.renderer()?;
    if format.is_mesh() {
        let mesh = export.record(&mut renderer, progress)?;
        let atlas = mesh.atlas();
        let slots = mesh.data().slots();
        // A mesh has no frames, so it may be exported even where one cannot be drawn.
        let mut pages = middle_frame(&export, &mut renderer).map(|frame| frame.pages).unwrap_or_default();
        pages.push(thinned(atlas.size(), atlas.pixels()));
        return Ok(Pictures {
            captions: if pages.len() > 1 { &["Picture", "Atlas"] } else { &[] },
            pages,
            summary: format!("A mesh {}", job::mesh_summary(mesh.error_px(), atlas.size(), &slots)),
            notes: [job::mesh_advice(job.compiled, &export, &slots), mesh.notes().to_vec()].concat(),
        });
    }
    if !format.is_sheet() {
        return Ok(middle_frame(&export, &mut renderer)?);
    }
    let sheet = export.pack(&mut renderer, progress)?;
    Ok(Pictures {
        summary: job::sheet_summary(
            sheet.frames(),
            &sheet.pages().iter().map(Page::size).collect::<Vec<_>>(),
        ),
        pages: sheet.pages().iter().map(|page| thinned(page.size(), page.pixels())).collect(),
        captions: &[],
        notes: sheet.notes().to_vec(),
    })
}

fn middle_frame(
    export: &Export,
    renderer: &mut flipwire_gpu::Renderer,
) -> Result<Pictures<ColorImage>, flipwire_export::ExportError> {
    let shots = export.schedule()?.shots;
    let frame = export.draw(shots[shots.len() / 2].at, renderer)?;
    let [width, height] = frame.size();
    let seconds = shots.iter().map(|shot| shot.duration.seconds()).sum::<f64>();
    let summary = format!("{} s at {width} × {height}", (seconds * 100.0).round() / 100.0);
    Ok(Pictures {
        pages: vec![thinned(frame.size(), frame.pixels())],
        captions: &[],
        summary,
        notes: Vec::new(),
    })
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
