//! Does the natural thing with files that are dropped on the window.

mod art;
mod sheet;

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver},
};

use eframe::egui;
use flipwire_graph::Document;

use self::art::Art;
use super::{Editor, commands::Command, sharing::GROUP_EXTENSION};
use crate::project::{EXTENSION, Project};

/// Art that is being read in the background.
pub(super) struct Importing(Receiver<Result<Vec<Art>, String>>);

impl Editor {
    pub(super) fn take_dropped_files(&mut self, context: &egui::Context) {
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
            Ok(all) => self.add_art(&all),
            Err(error) => self.session.fail(error),
        }
        context.request_repaint();
    }

    pub(super) fn import(&mut self, files: Vec<PathBuf>, context: &egui::Context) {
        // The example behind the start screen is only there to be looked at.
        if std::mem::take(&mut self.shows_start)
            && !self.session.has_unsaved_edits()
            && self.session.project().path().is_none()
        {
            self.open(Project::blank(), context);
        }
        let (mut art, mut scripts) = (Vec::new(), Vec::new());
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
            let ((sender, receiver), context) = (mpsc::channel(), context.clone());
            std::thread::spawn(move || {
                sender.send(super::crash::contained(|| Art::read_all(art)).flatten()).ok();
                context.request_repaint();
            });
            self.importing.push(Importing(receiver));
        }
    }

    fn add_art(&mut self, all: &[Art]) {
        let (project, output) = (self.session.project().clone(), self.player.output.clone());
        let is_first = project.document.nodes().next().is_none();
        let added = self.session.edit(|document| {
            let add = |(index, art): (usize, &Art)| {
                art.add_to(document, &project, is_first && index == 0, output.as_deref())
            };
            all.iter().enumerate().map(add).collect::<Result<Vec<_>, _>>()
        });
        let Some(added) = added else { return };
        self.session.select(added.into_iter().next_back());
        self.session.announce(all.iter().map(Art::summary).collect::<Vec<_>>().join(" "));
        self.player.is_playing = true;
        self.session.request(Command::Reveal);
    }
}
