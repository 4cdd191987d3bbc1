//! Gathers the frames that a node's `source` names, from however many files they lie in.

use std::sync::Arc;

use super::Build;
use crate::{
    Diagnostic,
    assets::{self, Art, Assets, Atlas, Cel, CelImage, Flipbook, NameError, Pixels, ReadError},
    diagnostic::OnPort,
};

impl Build {
    /// The frames of one file, and whether it is an atlas.
    pub(crate) fn flipbook(&mut self, port: &str, written: &str) -> Result<(Flipbook, bool), Diagnostic> {
        let art = self.art(port, written)?;
        let flipbook = match &*art {
            Art::Atlas(atlas) => self.cut_atlas(port, written, atlas)?,
            other => other.whole().cloned().unwrap_or_default(),
        };
        Ok((self.adopted(port, written, flipbook), matches!(*art, Art::Atlas(_))))
    }

    /// The frames of one layer of a file. Each has the size and pivot of the whole, and covers what is not clear.
    pub(crate) fn layer_flipbook(
        &mut self,
        port: &str,
        written: &str,
        layer_port: &str,
        layer: &str,
    ) -> Result<Flipbook, Diagnostic> {
        let art = self.art(port, written)?;
        let Art::Layered(art) = &*art else {
            return Err(ReadError::from(NameError::Flat(layer.to_owned())).in_file(written)).on(layer_port);
        };
        let index = art.find(layer).map_err(|error| error.in_file(written)).on(layer_port)?;
        let flipbook = art.layer(index, &self.cancel).map_err(|error| error.in_file(written)).on(port)?;
        Ok(self.adopted(port, written, flipbook))
    }

    /// Whether a layer of a file looks otherwise by itself than over the layers below it.
    pub(crate) fn layer_leans_on_others(
        &mut self,
        port: &str,
        written: &str,
        layer: &str,
    ) -> Result<bool, Diagnostic> {
        let Art::Layered(art) = &*self.art(port, written)? else { return Ok(false) };
        let entry = art.find(layer).ok().and_then(|index| art.entries().ok()?.nth(index));
        Ok(entry.is_some_and(|(entry, _)| !entry.is_plain))
    }

    /// Tells an editor that `layer_port` could name any layer of a file, the top one first.
    pub(crate) fn offer_layers(
        &mut self,
        port: &str,
        written: &str,
        layer_port: &'static str,
    ) -> Result<(), Diagnostic> {
        if let Art::Layered(art) = &*self.art(port, written)? {
            self.offer(layer_port, art.entries().into_iter().flatten().rev().map(|(_, path)| path));
        }
        Ok(())
    }

    pub(crate) fn art(&mut self, port: &str, written: &str) -> Result<Arc<Art>, Diagnostic> {
        let known = self.warnings.len();
        let art = self.load(port, written, Assets::art);
        // A node may ask for one file many times.
        if self.warnings.get(known).is_some_and(|new| self.warnings[..known].contains(new)) {
            self.warnings.truncate(known);
        }
        art
    }

    /// Gives the frames their file's name, and passes its warnings on.
    fn adopted(&mut self, port: &str, written: &str, mut flipbook: Flipbook) -> Flipbook {
        for cel in &mut flipbook.cels {
            if let CelImage::Pixels { file, .. } = &mut cel.image
                && file.is_empty()
            {
                written.clone_into(file);
            }
        }
        for warning in &flipbook.warnings {
            let warning = Diagnostic::warning(format!("`{written}` {warning}")).on(port);
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        flipbook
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
            return Err(Diagnostic::error(format!(
                "cannot find any file like `{written}`, where `#` stands for digits"
            ))
            .on(port));
        }
        Ok(names.iter().map(|name| format!("{folder}{name}")).collect())
    }

    fn cut_atlas(&mut self, port: &str, written: &str, atlas: &Atlas) -> Result<Flipbook, Diagnostic> {
        let (folder, name) = split(written);
        let mut whole = atlas.clone();
        let mut pages = self.pages(port, written, atlas)?;
        for related in atlas.related.iter().filter(|related| *related != name) {
            let related = format!("{folder}{related}");
            if let Art::Atlas(other) = &*self.load(port, &related, Assets::art)? {
                whole.add_pages(other).on(port)?;
                pages.extend(self.pages(port, &related, other)?);
            }
        }
        whole.flipbook(&pages).map_err(|error| error.in_file(written)).on(port)
    }

    fn pages(
        &mut self,
        port: &str,
        written: &str,
        atlas: &Atlas,
    ) -> Result<Vec<(Pixels, String)>, Diagnostic> {
        let mut pages = Vec::new();
        for page in &atlas.pages {
            let (pixels, path) = self.page(port, written, page.image.as_deref(), atlas.pages.len() == 1)?;
            let lost = page.image.as_deref().filter(|image| split(image).1 != split(&path).1);
            if let Some(lost) = lost
                && page.size.is_some_and(|size| size != pixels.size().map(f64::from))
            {
                self.warn(
                    port,
                    format!("`{written}` needs `{lost}`; `{path}` is used instead, but is another size"),
                );
            }
            pages.push((pixels, path));
        }
        Ok(pages)
    }

    /// An image that the file `owner` names, and its path. If it `is_alone`, the pair may have been renamed.
    pub(super) fn page(
        &mut self,
        port: &str,
        owner: &str,
        image: Option<&str>,
        is_alone: bool,
    ) -> Result<(Pixels, String), Diagnostic> {
        let mut paths = page_paths(owner, image, is_alone);
        let path = paths.swap_remove(paths.iter().position(|path| self.exists(path)).unwrap_or_default());
        let art = self.load(port, &path, Assets::art).map_err(|mut error| {
            error.message = format!("`{owner}` needs its image: {}", error.message);
            error
        })?;
        match art.whole().and_then(|flipbook| flipbook.cels.first()).and_then(Cel::pixels) {
            Some(pixels) => Ok((pixels.clone(), path)),
            None => {
                Err(Diagnostic::error(format!("`{owner}` needs `{path}` to be an image of pixels")).on(port))
            }
        }
    }

    fn exists(&mut self, written: &str) -> bool {
        self.resources.assets.locate(written, self.is_confined, &mut self.stamps).is_ok()
    }
}

/// Where a page's image may be, the likeliest first; at least one place.
fn page_paths(owner: &str, image: Option<&str>, is_alone: bool) -> Vec<String> {
    let (folder, name) = split(owner);
    let mut names = Vec::new();
    if let Some(image) = image.filter(|image| !image.is_empty()) {
        // A tool may write the path that the image had on the artist's machine.
        let is_absolute = image.starts_with(['/', '\\']) || image.contains(':');
        names.extend((!is_absolute).then(|| image.to_owned()));
        names.push(split(image).1.to_owned());
    }
    if is_alone || names.is_empty() {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let extension =
            image.and_then(|image| split(image).1.rsplit_once('.')).map(|(_, extension)| extension);
        names.extend(extension.into_iter().chain(["png"]).map(|extension| format!("{stem}.{extension}")));
    }
    names.into_iter().map(|name| format!("{folder}{name}")).collect()
}

/// The folder, with its slash, and the file's name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1))
}
