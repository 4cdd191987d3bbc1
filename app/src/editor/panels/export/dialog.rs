//! Asks what to export, and where.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Ui};
use flipwire_export::Format;

use super::{Exporter, Request, form, preview::ExportPreview};
use crate::{
    editor::{
        panels::widgets::{
            modal::Answer,
            path_prompt::{PathPrompt, expand_home},
        },
        project::session::Session,
    },
    job::{self, FormatName, RendererName, Settings},
    project::Project,
};

/// Each with its usual extension.
const FORMATS: [(FormatName, &str, &str); 14] = [
    (FormatName::Json, "json", "Sheet for Phaser or PixiJS"),
    (FormatName::Godot, "tres", "Sheet for Godot 4"),
    (FormatName::Love, "lua", "Sheet for LÖVE"),
    (FormatName::Mesh, "flipmesh", "Mesh, for any engine"),
    (FormatName::Html, "html", "Web page that plays it"),
    (FormatName::Gif, "gif", "GIF"),
    (FormatName::Apng, "apng", "Animated PNG"),
    (FormatName::Webp, "webp", "Lossless WebP"),
    (FormatName::Png, "png", "PNG sequence"),
    (FormatName::Mp4, "mp4", "MP4 video"),
    (FormatName::Webm, "webm", "WebM video with alpha"),
    (FormatName::Pico8Spline, "txt", "PICO-8 spline"),
    (FormatName::Isidore, "bin", "ISIDORE pen code"),
    (FormatName::Roxana, "bin", "ROXANA pen code"),
];

pub(crate) struct ExportDialog {
    prompt: PathPrompt,
    form: Form,
}

struct Form {
    settings: Settings,
    is_kept: bool,
    /// Unset, the preset is named after its file.
    preset: Option<String>,
    watches: bool,
    /// Whether the last frame's format was a sheet or a mesh.
    had_named_clips: bool,
    preview: ExportPreview,
}

impl ExportDialog {
    pub(crate) const WIDTH: f32 = 672.0;

    pub(crate) fn new(project: &Project, exporter: &Exporter, shown_clip: Option<String>) -> Self {
        let last = exporter.last_request(project).map(|request| request.settings);
        let same =
            job::presets(project).into_iter().find(|(_, preset)| preset.as_ref().ok() == last.as_ref());
        let mut settings = last.unwrap_or_else(|| {
            let mut first = Settings { output: Some(project.suggested_file("gif")), ..Settings::default() };
            first.drawing.clip =
                shown_clip.filter(|name| name != "main" && project.document.outputs().nth(1).is_some());
            first
        });
        settings.drawing.renderer.get_or_insert(RendererName::Cpu);
        let prompt = PathPrompt::for_writing("Export", settings.output.as_deref().unwrap_or(Path::new("")));
        let preset = same.map(|(name, _)| name).filter(|name| *name != file_name(&settings));
        Self {
            prompt,
            form: Form {
                had_named_clips: settings.has_named_clips(),
                settings,
                is_kept: true,
                preset,
                watches: exporter.watches,
                preview: ExportPreview::default(),
            },
        }
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        exporter: &mut Exporter,
    ) -> Option<Answer<()>> {
        let project = session.project().clone();
        let complete = |path: PathBuf| {
            let path = project.folder().join(expand_home(path));
            if path.extension().is_none() { path.with_extension("gif") } else { path }
        };
        let answer = self.prompt.show(ui, complete, |ui, text| {
            self.form.settings.output = Some(complete(text.trim().into()));
            // A fixed height keeps the buttons still while the rows and notes change.
            let height = 460.0_f32.min(ui.ctx().content_rect().height() - 200.0);
            let column = |id| {
                egui::ScrollArea::vertical()
                    .id_salt(id)
                    .auto_shrink([true, false])
                    .min_scrolled_height(height)
                    .max_height(height)
            };
            ui.horizontal_top(|ui| {
                ui.vertical(|ui| {
                    column("form").show(ui, |ui| {
                        egui::Grid::new("export")
                            .min_col_width(84.0)
                            .show(ui, |ui| self.form.rows(ui, text, session));
                    })
                });
                ui.add_space(6.0);
                ui.vertical(|ui| {
                    column("preview").show(ui, |ui| self.form.preview.show(ui, &project, &self.form.settings))
                });
            });
        });
        let Answer::Given(path) = answer? else { return Some(Answer::Cancelled) };
        let settings = Settings { output: Some(path.clone()), ..self.form.settings.clone() };
        if let Err(error) = settings.content() {
            self.prompt.refuse(error);
            return None;
        }
        if self.form.is_kept {
            let name = self.form.preset.clone().unwrap_or_else(|| file_name(&settings));
            session.edit_project(|document| {
                document.set_export(&name, Some(settings.to_preset(project.reference_to(&path))));
                Ok(())
            });
        }
        exporter.watches = self.form.watches;
        exporter.add(Request::from_dialog(settings, &project));
        Some(Answer::Given(()))
    }
}

impl Form {
    fn rows(&mut self, ui: &mut Ui, path: &mut String, session: &mut Session) {
        self.preset_row(ui, path, session);
        self.format_row(ui, path);
        // A sheet or a mesh is for all the clips, unless the user then says otherwise.
        let has_named_clips = self.settings.has_named_clips();
        if !std::mem::replace(&mut self.had_named_clips, has_named_clips) && has_named_clips {
            self.settings.drawing.clip = None;
        }
        form::show(ui, &mut self.settings, &session.project().document);
        form::toggle(ui, "Keep as a preset in the project", &mut self.is_kept);
        if self.is_kept {
            form::typed(ui, "Preset name", &file_name(&self.settings), &mut self.preset, String::clone);
        }
        form::toggle(ui, "Export again on every save", &mut self.watches);
    }

    fn preset_row(&mut self, ui: &mut Ui, path: &mut String, session: &mut Session) {
        let presets = job::presets(session.project());
        if presets.is_empty() {
            return;
        }
        let current = self.preset.clone().unwrap_or_else(|| file_name(&self.settings));
        let current = presets.iter().position(|(name, _)| *name == current);
        let mut chosen = current;
        let remove = Some(usize::MAX);
        let options = presets.iter().enumerate().map(|(index, (name, _))| (Some(index), name.as_str()));
        let ends = [if current.is_some() { (remove, "Remove this preset") } else { (None, "A new one") }];
        let options: Vec<_> = if current.is_some() {
            options.chain(ends).collect()
        } else {
            ends.into_iter().chain(options).collect()
        };
        form::choice(ui, "Preset", &mut chosen, options);
        match (chosen.filter(|_| chosen != current).map(|index| presets.get(index)), current) {
            (Some(Some((name, Ok(settings)))), _) => {
                *path = settings.output.as_deref().unwrap_or(Path::new("")).display().to_string();
                self.settings = settings.clone();
                self.preset = Some(name.clone()).filter(|name| *name != file_name(settings));
                self.settings.drawing.renderer.get_or_insert(RendererName::Cpu);
                self.had_named_clips = settings.has_named_clips();
            }
            (Some(Some((_, Err(error)))), _) => session.fail(error),
            (Some(None), Some(current)) => drop(session.edit_project(|document| {
                document.set_export(&presets[current].0, None);
                Ok(())
            })),
            _ => {}
        }
    }

    /// The format and the file's extension follow each other.
    fn format_row(&mut self, ui: &mut Ui, path: &mut String) {
        let file = self.settings.output.clone().unwrap_or_default();
        let of_file = FORMATS
            .iter()
            .find(|(_, end, _)| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(end)));
        let current = self.settings.format.or(of_file.map(|(format, ..)| *format)).unwrap_or(FormatName::Gif);
        let mut chosen = current;
        form::choice(ui, "Format", &mut chosen, FORMATS.map(|(format, _, title)| (format, title)));
        let Some((_, extension, _)) =
            FORMATS.iter().find(|(format, ..)| *format == chosen && chosen != current)
        else {
            return;
        };
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let numbering = if chosen == FormatName::Png { "_###" } else { "" };
        let renamed = file.with_file_name(format!(
            "{}{numbering}.{extension}",
            stem.trim_end_matches('#').trim_end_matches('_')
        ));
        self.settings.format = Format::of_path(&renamed).is_err().then_some(chosen);
        *path = renamed.display().to_string();
        self.settings.output = Some(renamed);
    }
}

fn file_name(settings: &Settings) -> String {
    settings.output.as_deref().and_then(Path::file_name).unwrap_or_default().to_string_lossy().into_owned()
}
