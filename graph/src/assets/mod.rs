//! The files that nodes read, decoded once.

mod files;
mod image;
mod locate;
mod svg;
mod text;

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::files::{Files, Folder};
pub(crate) use self::{files::read_file, text::decode_text};
use crate::Bitmap;

/// A file as it was when a node asked for it. The node is stale once this no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    pub(crate) path: PathBuf,
    pub(crate) version: Option<u64>,
}

pub(crate) struct Assets {
    files: Box<dyn Files>,
    images: FxHashMap<Stamp, Result<Bitmap, String>>,
}

/// A file that exists.
pub(crate) struct Located {
    pub(crate) stamp: Stamp,
    pub(crate) case_differs: bool,
}

impl Assets {
    pub(crate) fn new(files: Box<dyn Files>) -> Self {
        Self { files, images: FxHashMap::default() }
    }

    /// Finds a file as a project wrote it, and adds every path that it tried to `stamps`.
    pub(crate) fn locate(&self, written: &str, stamps: &mut Vec<Stamp>) -> Result<Located, String> {
        if written.trim().is_empty() {
            return Err("choose a file".to_owned());
        }
        let mut probe = |path: PathBuf| {
            let stamp = Stamp { version: self.files.version(&path), path };
            stamps.push(stamp.clone());
            stamp
        };
        let stamp = probe(locate::normalized(written));
        if stamp.version.is_some() {
            return Ok(Located { stamp, case_differs: false });
        }
        let path = locate::ignoring_case(&*self.files, &stamp.path)
            .map_err(|advice| format!("cannot find `{written}`{advice}"))?;
        Ok(Located { stamp: probe(path), case_differs: true })
    }

    /// This error, like those below, reads on from the file's name.
    pub(crate) fn bytes(&self, stamp: &Stamp) -> Result<Vec<u8>, String> {
        self.files.read(&stamp.path).map_err(|error| format!("cannot be read: {error}"))
    }

    pub(crate) fn image(&mut self, stamp: &Stamp) -> Result<Bitmap, String> {
        if let Some(known) = self.images.get(stamp) {
            return known.clone();
        }
        let decoded = image::decode(&self.bytes(stamp)?);
        self.images.entry(stamp.clone()).or_insert(decoded).clone()
    }

    pub(crate) fn outlines(&self, stamp: &Stamp) -> Result<kurbo::BezPath, String> {
        svg::outlines(&self.bytes(stamp)?)
    }

    pub(crate) fn is_current(&self, stamp: &Stamp) -> bool {
        self.files.version(&stamp.path) == stamp.version
    }

    pub(crate) fn keep_only(&mut self, used: &FxHashSet<&Stamp>) {
        self.images.retain(|stamp, _| used.contains(stamp));
    }
}
