//! Does the natural thing with files that are dropped on the window.

use std::path::{Path, PathBuf};

use eframe::egui;
use flipwire_graph::Document;

use super::Editor;
use crate::{
    editor::{
        panels::commands::Command,
        project::{
            edits::wiring,
            import::{ImportTask, pictures_named_by, use_palette},
            sharing::{self, GROUP_EXTENSION},
        },
    },
    project::{EXTENSION, Project, paths::has_extension},
};

impl Editor {
    pub(super) fn take_dropped_files(&mut self, context: &egui::Context) {
        let dropped: Vec<PathBuf> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() && self.dialog.is_none() {
            self.import(dropped);
        }
    }

    /// Imports are added in the order in which they began.
    pub(super) fn finish_import(&mut self) {
        let Some(read) = self.imports.first().and_then(ImportTask::poll) else { return };
        self.imports.remove(0);
        match read.map(|imported| imported.add_to(&mut self.session, self.player.output.as_deref())) {
            Ok(true) => {
                self.player.is_playing = true;
                self.pending.request(Command::Reveal);
            }
            Ok(false) => {}
            Err(error) => self.session.fail(error),
        }
        self.waker.wake();
    }

    pub(super) fn import(&mut self, files: Vec<PathBuf>) {
        // The example behind the start screen is only there to be looked at.
        if std::mem::take(&mut self.shows_start)
            && !self.session.has_unsaved_edits()
            && self.session.project().path().is_none()
        {
            self.open(Project::blank());
        }
        let mut art = Vec::new();
        let mut scripts = Vec::new();
        for file in files {
            match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                _ if let Some(pictures) = folder_of_art(&file) => art.extend(pictures),
                extension if extension == Some(EXTENSION) || file.is_dir() => {
                    return self.pending.request(Command::OpenFile(file));
                }
                Some("rhai") => scripts.push(file),
                Some("gpl" | "hex" | "pal") => {
                    let registry = wiring::registry(self.player.compiled.as_deref());
                    let file = std::path::absolute(&file).unwrap_or(file);
                    use_palette(&mut self.session, registry, &file, self.player.output.as_deref());
                }
                Some(GROUP_EXTENSION) => match Document::open(&file) {
                    Ok(copy) => sharing::add_copy(
                        &mut self.session,
                        copy,
                        file.parent(),
                        self.node_view.spot(None),
                        false,
                    ),
                    Err(error) => self.session.fail(format!("{} {error}", file.display())),
                },
                _ => art.push(std::path::absolute(&file).unwrap_or(file)),
            }
        }
        self.import_scripts(scripts);
        if let Some(first) = art.first() {
            self.import_folder = first.parent().map(Path::to_owned);
            self.imports.push(ImportTask::start(art, self.waker.clone()));
        }
    }
}

/// The pictures in a folder that has some, and is no project's.
fn folder_of_art(folder: &Path) -> Option<Vec<PathBuf>> {
    let mut files = folder.read_dir().ok()?.flatten();
    let is_project = files.any(|file| has_extension(&file.path(), EXTENSION));
    Some(pictures_named_by(&std::path::absolute(folder).ok()?))
        .filter(|pictures| !is_project && !pictures.is_empty())
}
