//! Shows what an export would come to, before it is made.

use std::sync::{
    Arc,
    mpsc::{self, Receiver},
};

use eframe::egui::{self, ColorImage, Rect, RichText, TextureHandle, TextureOptions, Ui, Vec2, vec2};
use flipwire_export::Format;
use flipwire_graph::{Document, Severity};

use super::{
    clips::ClipLine,
    findings::{self, CutOff, Finding, Pictures},
    task::{KeptCompiler, Task, TaskError},
};
use crate::{
    editor::{
        panels::{theme, widgets},
        project::{background::Waker, session::Session},
    },
    job::{Content, Settings, counted},
    project::Project,
};

const PICTURE_SIZE: Vec2 = vec2(340.0, 260.0);

/// What was last found stays until it is replaced, so that nothing flickers while the user types.
#[derive(Default)]
pub(super) struct ExportPreview {
    of: Option<(Arc<Document>, Settings)>,
    trial: Option<(Task<()>, Receiver<Finding>)>,
    clips: Vec<ClipLine>,
    pictures: Option<Result<Pictures<TextureHandle>, TaskError>>,
    cut_off: Option<CutOff>,
    page: usize,
}

impl ExportPreview {
    pub(super) fn has_intro(&self) -> bool {
        self.clips.iter().any(|clip| clip.has_intro)
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session, settings: &Settings) {
        self.follow(ui.ctx(), session.project(), settings);
        self.receive(ui.ctx());
        ui.set_width(PICTURE_SIZE.x);
        ui.spacing_mut().item_spacing.y = 5.0;
        let (area, _) = ui.allocate_exact_size(PICTURE_SIZE, egui::Sense::hover());
        ui.painter().rect_filled(area, 4.0, theme::BACKGROUND);
        if let Some((task, _)) = &self.trial {
            let done =
                area.with_min_y(area.max.y - 3.0).with_max_x(area.min.x + area.width() * task.fraction);
            ui.painter().rect_filled(done, 0.0, theme::ACCENT);
        }
        match &self.pictures {
            None => widgets::hint(ui.painter(), area, "Drawing…"),
            Some(Err(error)) => {
                drop(ui.colored_label(theme::severity_color(Severity::Error), error.to_string()))
            }
            Some(Ok(pictures)) => self.page = pictures.show(ui, area, self.page),
        }
        if let Some(cut_off) = &self.cut_off {
            cut_off.show(ui, session);
        }
        for clip in self.clips.iter().filter(|_| !matches!(self.pictures, Some(Err(_)))) {
            ui.label(RichText::new(&clip.text).strong());
        }
    }

    /// Starts again when the project or the settings change.
    fn follow(&mut self, context: &egui::Context, project: &Project, settings: &Settings) {
        let mut settings = settings.clone();
        // Only the file's extension matters, so typing its name starts nothing. An error would name the file,
        // and so does the advice on strips.
        if settings.content().is_ok_and(|content| content != Content::Frames(Format::GameMaker))
            && let Some(path) = &mut settings.output
        {
            *path = path.with_file_name("proof").with_extension(path.extension().unwrap_or_default());
        }
        if self.of.as_ref().is_some_and(|of| Arc::ptr_eq(&of.0, &project.document) && of.1 == settings) {
            return;
        }
        let window = context.clone();
        let waker = Waker::new(move |delay| window.request_repaint_after(delay));
        let (sender, findings) = mpsc::channel();
        let task =
            Task::start(project, &settings, KeptCompiler::default(), waker.clone(), move |job, progress| {
                let report = |finding| {
                    sender.send(finding).ok();
                    waker.wake();
                };
                findings::try_out(&job, report, progress)
            });
        self.trial = Some((task, findings));
        self.of = Some((project.document.clone(), settings));
        self.cut_off = None;
    }

    fn receive(&mut self, context: &egui::Context) {
        let Some((task, findings)) = &mut self.trial else { return };
        // Asked first, so that no finding is left behind in a trial that has ended.
        let ending = task.poll();
        for finding in findings.try_iter() {
            match finding {
                Finding::Clips(clips) => self.clips = clips,
                Finding::Pictures(pictures) => self.pictures = Some(Ok(pictures.loaded(context))),
                Finding::CutOff(cut_off) => self.cut_off = Some(cut_off),
            }
        }
        self.trial.take_if(|_| ending.is_some());
        if let Some(Err(error)) = ending {
            self.pictures = Some(Err(error));
        }
    }
}

impl CutOff {
    fn show(&self, ui: &mut Ui, session: &mut Session) {
        let color = theme::severity_color(Severity::Warning);
        let warning = match self.clips.as_slice() {
            [only] => format!("“{only}” is cut off by the canvas."),
            all => format!("{} are cut off by the canvas.", counted(all.len(), "clip")),
        };
        match &self.fit {
            Ok(fit) => drop(ui.horizontal_wrapped(|ui| {
                ui.colored_label(color, warning);
                let button = ui
                    .add(egui::Button::new(RichText::new("Fit canvas").color(theme::BACKGROUND)).fill(color));
                widgets::name(&button, "Fit canvas for this export");
                if button.clicked() {
                    fit.apply_to(session);
                }
            })),
            Err(error) => drop(ui.colored_label(color, format!("{warning} {error}"))),
        }
    }
}

impl Pictures<ColorImage> {
    fn loaded(self, context: &egui::Context) -> Pictures<TextureHandle> {
        let Self { pages, captions, summary, notes, advice } = self;
        let options = TextureOptions { minification: egui::TextureFilter::Linear, ..TextureOptions::NEAREST };
        let pages = pages.into_iter().map(|image| context.load_texture("export preview", image, options));
        Pictures { pages: pages.collect(), captions, summary, notes, advice }
    }
}

impl Pictures<TextureHandle> {
    /// Shows one page in `area`, and returns the page that the user has turned to.
    fn show(&self, ui: &mut Ui, area: Rect, mut current: usize) -> usize {
        let Self { pages, captions, summary, notes, advice } = self;
        current = current.min(pages.len().saturating_sub(1));
        if let Some(page) = pages.get(current) {
            let fit = (area.shrink(8.0).size() / page.size_vec2()).min_elem();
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
        advice.iter().for_each(|line| drop(ui.label(widgets::prose(line))));
        current
    }
}
