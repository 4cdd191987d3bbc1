//! The files that nodes read, decoded once.

mod files;
mod image;
mod locate;

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::files::read_file;
pub use self::files::{Files, Folder};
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

    /// An error reads on from the file's name.
    pub(crate) fn image(&mut self, stamp: Stamp) -> Result<Bitmap, String> {
        let decoded = self.images.entry(stamp).or_insert_with_key(|stamp| {
            image::decode(&self.files.read(&stamp.path).map_err(|error| format!("cannot be read: {error}"))?)
        });
        decoded.clone()
    }

    pub(crate) fn is_current(&self, stamp: &Stamp) -> bool {
        self.files.version(&stamp.path) == stamp.version
    }

    pub(crate) fn keep_only(&mut self, used: &FxHashSet<&Stamp>) {
        self.images.retain(|stamp, _| used.contains(stamp));
    }
}
