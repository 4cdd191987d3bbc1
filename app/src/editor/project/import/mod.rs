//! Reads art and fonts in the background, and turns them into nodes.

mod art;
mod cut_out;
mod figure;
mod font;
mod listing;
mod palette;
mod puppet;
mod sheet;
mod sorting;
mod style;

use std::{
    path::PathBuf,
    sync::mpsc::{self, Receiver},
};

use flipwire_graph::Diagnostic;

use self::{
    art::{Art, MAX_PIXEL_ART_SIDE},
    cut_out::CutOut,
    font::Font,
    puppet::{LayeredFile, PuppetArt},
};
pub(crate) use self::{listing::pictures_named_by, palette::use_palette, puppet::PuppetOffer};
use super::{
    background::{Panic, Waker, catch_panic},
    session::Session,
};

/// Art and fonts that are being read in the background.
pub(crate) struct ImportTask(Receiver<Result<Imported, ImportError>>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum ImportError {
    #[error("{}", .0.message)]
    Unreadable(#[from] Diagnostic),
    #[error(transparent)]
    Panicked(#[from] Panic),
}

pub(crate) struct Imported {
    cut_out: Option<CutOut>,
    art: Vec<Art>,
    /// If the art is one file, whose layers could be the parts of a puppet.
    layered: Option<LayeredFile>,
    fonts: Vec<Font>,
}

impl ImportTask {
    pub(crate) fn start(files: Vec<PathBuf>, waker: Waker) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let read = catch_panic(|| Imported::read(files)).map_err(ImportError::from).flatten();
            sender.send(read).ok();
            waker.wake();
        });
        Self(receiver)
    }

    /// The result, once there is one.
    pub(crate) fn poll(&self) -> Option<Result<Imported, ImportError>> {
        self.0.try_recv().ok()
    }
}

impl Imported {
    fn read(mut files: Vec<PathBuf>) -> Result<Self, ImportError> {
        let fonts: Vec<Font> = files.iter().filter_map(|file| Font::read(file)).collect::<Result<_, _>>()?;
        files.retain(|file| !fonts.iter().any(|font| font.brings(file)));
        let mut art = sorting::read_all(files)?;
        let layered = match art.as_slice() {
            [only] if let [file] = only.files() => {
                LayeredFile::read(file, only.is_pixel_art(MAX_PIXEL_ART_SIDE))
            }
            _ => None,
        };
        // The gaps between a character's parts are no sign of a sheet.
        art.iter_mut().filter(|_| layered.is_some()).for_each(Art::leave_uncut);
        Ok(Self { cut_out: CutOut::take_from(&mut art), art, layered, fonts })
    }

    /// Adds nodes that show in `output`, and selects the last. Returns whether the edit was made.
    pub(crate) fn add_to(self, session: &mut Session, output: Option<&str>) -> bool {
        let before = session.document();
        let project = session.project().clone();
        let is_first = project.document.nodes().next().is_none();
        let added = session.edit(|document| {
            let mut added = Vec::new();
            if let Some(cut_out) = &self.cut_out {
                added.push(cut_out.add_to(document, &project, is_first, output)?);
            }
            for art in &self.art {
                added.push(art.add_to(document, &project, is_first && added.is_empty(), output)?);
            }
            for font in &self.fonts {
                added.push(font.add_to(document, &project, output)?);
            }
            Ok(added)
        });
        let Some(mut added) = added else { return false };
        session.select(added.pop());
        let of_art = self.cut_out.iter().map(CutOut::summary).chain(self.art.iter().map(Art::summary));
        let summaries = of_art.chain(self.fonts.iter().map(Font::summary));
        session.announce(summaries.collect::<Vec<_>>().join(" "));
        let images = self.cut_out.filter(|_| self.art.is_empty()).map(PuppetArt::Images);
        let art = self.layered.map(PuppetArt::Layers).or(images).filter(|_| self.fonts.is_empty());
        session.puppet_offer = art.map(|art| PuppetOffer { before, after: session.content().clone(), art });
        true
    }
}
