//! Gathers the frames that a node's `source` names, from however many files they lie in.

use super::Build;
use crate::{
    Bitmap, Diagnostic,
    assets::{self, Art, Assets, Atlas, CelImage, Flipbook},
    diagnostic::OnPort,
};

impl Build {
    /// The frames of one file, and whether it is an atlas.
    pub(crate) fn flipbook(&mut self, port: &str, written: &str) -> Result<(Flipbook, bool), Diagnostic> {
        let art = self.load(port, written, Assets::art)?;
        let flipbook = match &*art {
            Art::Flipbook(flipbook) => flipbook.clone(),
            Art::Atlas(atlas) => self.cut_atlas(port, written, atlas)?,
        };
        flipbook.warnings.iter().for_each(|warning| self.warn(port, format!("`{written}` {warning}")));
        Ok((flipbook, matches!(*art, Art::Atlas(_))))
    }

    /// The files of a numbered sequence in order, or else the one path.
    pub(crate) fn numbered_files(&mut self, port: &str, written: &str) -> Result<Vec<String>, Diagnostic> {
        let (folder, pattern) = split(written);
        if !pattern.contains('#') || self.exists(written) {
            return Ok(vec![written.to_owned()]);
        }
        let place = if folder.is_empty() { "." } else { folder };
        let located = self.resources.assets.locate(place, self.is_confined, &mut self.stamps).on(port)?;
        self.warnings.extend(located.case_warning(place).map(|warning| warning.on(port)));
        let place = located.stamp.path;
        let names = assets::numbered(
            pattern,
            &self.resources.assets.list(&place.to_string_lossy(), &mut self.stamps),
        );
        if names.is_empty() {
            return Err(format!("cannot find any file like `{written}`, where `#` stands for digits"))
                .on(port);
        }
        Ok(names.iter().map(|name| format!("{folder}{name}")).collect())
    }

    fn cut_atlas(&mut self, port: &str, written: &str, atlas: &Atlas) -> Result<Flipbook, Diagnostic> {
        let (folder, name) = split(written);
        let mut whole = atlas.clone();
        for related in atlas.related().iter().filter(|related| *related != name) {
            if let Art::Atlas(other) = &*self.load(port, &format!("{folder}{related}"), Assets::art)? {
                whole.add_pages(other).on(port)?;
            }
        }
        let twin = format!("{}.png", name.rsplit_once('.').map_or(name, |(stem, _)| stem));
        let mut pages: Vec<(Bitmap, String)> = Vec::new();
        for image in &whole.images {
            // Aseprite may write the path that the image had on the artist's machine.
            let image = image.as_deref().unwrap_or(&twin);
            let [as_written, beside] = [image, split(image).1].map(|path| format!("{folder}{path}"));
            let path = if !image.starts_with('/') && self.exists(&as_written) { as_written } else { beside };
            let art = self.load(port, &path, Assets::art).map_err(|mut error| {
                error.message = format!("`{written}` needs its image: {}", error.message);
                error
            })?;
            let cel = if let Art::Flipbook(flipbook) = &*art { flipbook.cels.first() } else { None };
            let Some(CelImage::Pixels { bitmap, .. }) = cel.map(|cel| &cel.image) else {
                return Err(format!("`{written}` needs `{path}` to be an image of pixels")).on(port);
            };
            pages.push((bitmap.clone(), path));
        }
        whole.flipbook(&pages).map_err(|reason| format!("`{written}` {reason}")).on(port)
    }

    fn exists(&mut self, written: &str) -> bool {
        self.resources.assets.locate(written, self.is_confined, &mut self.stamps).is_ok()
    }
}

/// The folder, with its slash, and the file's name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}
