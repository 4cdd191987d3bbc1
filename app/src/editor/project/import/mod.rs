//! Does the natural thing with files that are dropped on the window.

mod art;
mod font;
mod sheet;

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver},
};

use eframe::egui;
use flipwire_graph::{Diagnostic, Document};

use self::{art::Art, font::Font};
use super::{background::Panic, sharing::GROUP_EXTENSION};
use crate::{
    editor::{panels::commands::Command, shell::Editor},
    project::{EXTENSION, Project},
};

/// Art and fonts that are being read in the background.
pub(crate) struct Importing(Receiver<Result<Imported, ImportError>>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    #[error("{}", .0.message)]
    Unreadable(#[from] Diagnostic),
    #[error(transparent)]
    Panicked(#[from] Panic),
}

struct Imported {
    art: Vec<Art>,
    fonts: Vec<Font>,
}

impl Imported {
    fn read(mut files: Vec<PathBuf>) -> Result<Self, ImportError> {
        let fonts: Vec<Font> = files.iter().filter_map(|file| Font::read(file)).collect::<Result<_, _>>()?;
        files.retain(|file| !fonts.iter().any(|font| font.brings(file)));
        Ok(Self { art: Art::read_all(files)?, fonts })
    }
}

impl Editor {
    pub(crate) fn take_dropped_files(&mut self, context: &egui::Context) {
        let dropped: Vec<PathBuf> = context
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect());
        if !dropped.is_empty() && self.dialog.is_none() {
            self.import(dropped, context);
        }
        let Some(read) = self.importing.first().and_then(|importing| importing.0.try_recv().ok()) else {
            return;
        };
        self.importing.remove(0);
        match read {
            Ok(all) => self.add_imported(&all),
            Err(error) => self.session.fail(error),
        }
        context.request_repaint();
    }

    pub(crate) fn import(&mut self, files: Vec<PathBuf>, context: &egui::Context) {
        // The example behind the start screen is only there to be looked at.
        if std::mem::take(&mut self.shows_start)
            && !self.session.has_unsaved_edits()
            && self.session.project().path().is_none()
        {
            self.open(Project::blank(), context);
        }
        let mut art = Vec::new();
        let mut scripts = Vec::new();
        for file in files {
            match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                extension if extension == Some(EXTENSION) || file.is_dir() => {
                    return self.session.request(Command::OpenFile(file));
                }
                Some("rhai") => scripts.push(file),
                Some(GROUP_EXTENSION) => match Document::open(&file) {
                    Ok(copy) => self.add_copy(copy, file.parent(), self.node_view.spot(None), false),
                    Err(error) => self.session.fail(format!("{} {error}", file.display())),
                },
                _ => art.push(std::path::absolute(&file).unwrap_or(file)),
            }
        }
        self.import_scripts(scripts);
        if !art.is_empty() {
            let (sender, receiver) = mpsc::channel();
            let context = context.clone();
            std::thread::spawn(move || {
                sender
                    .send(
                        super::background::contained(|| Imported::read(art))
                            .map_err(ImportError::from)
                            .flatten(),
                    )
                    .ok();
                context.request_repaint();
            });
            self.importing.push(Importing(receiver));
        }
    }

    fn add_imported(&mut self, Imported { art, fonts }: &Imported) {
        let project = self.session.project().clone();
        let output = self.player.output.clone();
        let is_first = project.document.nodes().next().is_none();
        let added = self.session.edit(|document| {
            let add = |(index, art): (usize, &Art)| {
                art.add_to(document, &project, is_first && index == 0, output.as_deref())
            };
            let mut added = art.iter().enumerate().map(add).collect::<Result<Vec<_>, _>>()?;
            for font in fonts {
                added.push(font.add_to(document, &project, output.as_deref())?);
            }
            Ok(added)
        });
        let Some(added) = added else { return };
        self.session.select(added.into_iter().next_back());
        let summaries = art.iter().map(Art::summary).chain(fonts.iter().map(Font::summary));
        self.session.announce(summaries.collect::<Vec<_>>().join(" "));
        self.player.is_playing = true;
        self.session.request(Command::Reveal);
    }
}
