//! The system's file chooser, run so that the editor keeps playing.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use eframe::egui;
use rfd::{AsyncFileDialog, FileHandle};

use crate::project::EXTENSION;

/// A desktop with no chooser answers "nothing" at once, and looks otherwise just like a cancel.
const QUICKEST_CANCEL: Duration = Duration::from_millis(600);

pub(crate) struct FileChooser(Receiver<Option<Vec<PathBuf>>>);

impl FileChooser {
    pub(super) fn project(context: &egui::Context, folder: &Path) -> Self {
        let dialog =
            AsyncFileDialog::new().set_directory(folder).add_filter("Flipwire project", &[EXTENSION]);
        Self::start(context, || dialog.pick_file())
    }

    pub(super) fn destination(context: &egui::Context, suggested: &Path) -> Self {
        let name = suggested.file_name().unwrap_or_default().to_string_lossy();
        let dialog =
            AsyncFileDialog::new().set_directory(suggested.parent().unwrap_or(suggested)).set_file_name(name);
        Self::start(context, || dialog.save_file())
    }

    pub(crate) fn art(context: &egui::Context, folder: &Path, several: bool) -> Self {
        let dialog = AsyncFileDialog::new().set_directory(folder);
        if !several {
            return Self::start(context, || dialog.pick_file());
        }
        Self::start(context, async || dialog.pick_files().await.unwrap_or_default())
    }

    /// Once the chooser has closed: the files, none if it was cancelled, or `None` if it never showed.
    pub(crate) fn poll(&self) -> Option<Option<Vec<PathBuf>>> {
        self.0.try_recv().ok()
    }

    /// Tests type their paths, and must not open windows on a developer's desktop.
    fn start<F: Future<Output: IntoIterator<Item = FileHandle>>>(
        context: &egui::Context,
        files: impl FnOnce() -> F + Send + 'static,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        let context = context.clone();
        let opened = Instant::now();
        std::thread::spawn(move || {
            let files = (!cfg!(test)).then(|| pollster::block_on(files()));
            let files: Vec<PathBuf> = files.into_iter().flatten().map(PathBuf::from).collect();
            let was_shown = !files.is_empty() || opened.elapsed() >= QUICKEST_CANCEL;
            sender.send(was_shown.then_some(files)).ok();
            context.request_repaint();
        });
        Self(receiver)
    }
}
