//! The files that nodes read, decoded once.

mod apng;
mod art;
mod aseprite;
mod atlas;
mod files;
mod image;
mod locate;
mod sequence;
mod svg;
mod text;

use std::{
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::{
    art::{Art, Cel, CelImage, Direction, Flipbook, Tag},
    atlas::Atlas,
    files::read_file,
    sequence::{natural_order, numbered},
};
pub use self::{
    files::{Files, Folder},
    text::decode_text,
};
use crate::Diagnostic;

/// A file as it was when a node asked for it. The node is stale once this no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    pub(crate) path: PathBuf,
    pub(crate) version: Option<u64>,
}

/// A handle to a project's files and to what has been made of them. The default has no files.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    store: Option<Arc<Store>>,
}

struct Store {
    files: Box<dyn Files>,
    images: Mutex<Images>,
}

type Images = FxHashMap<Stamp, Result<Arc<Art>, String>>;

/// A file that exists.
pub(crate) struct Located {
    pub(crate) stamp: Stamp,
    pub(crate) case_differs: bool,
}

impl Located {
    pub(crate) fn case_warning(&self, written: &str) -> Option<Diagnostic> {
        let actual = self.stamp.path.display();
        let advice = || format!("`{written}` is really `{actual}`; match its case, which some systems need");
        self.case_differs.then(advice).map(Diagnostic::warning)
    }
}

impl Assets {
    pub(crate) fn new(files: Box<dyn Files>) -> Self {
        Self { store: Some(Arc::new(Store { files, images: Mutex::default() })) }
    }

    /// Finds a file as a project wrote it, and adds every path that it tried to `stamps`. A script's
    /// request `is_confined` to the project's folder.
    pub(crate) fn locate(
        &self,
        written: &str,
        is_confined: bool,
        stamps: &mut Vec<Stamp>,
    ) -> Result<Located, String> {
        if written.trim().is_empty() {
            return Err("choose a file".to_owned());
        }
        let files = &*self.store()?.files;
        let mut probe = |path: PathBuf| {
            if is_confined && !(locate::stays_inside(&path) && files.is_inside(&path)) {
                return Err(format!(
                    "a script may use only files inside the project's folder, and `{written}` is outside it"
                ));
            }
            let stamp = Stamp { version: files.version(&path), path };
            stamps.push(stamp.clone());
            Ok(stamp)
        };
        let stamp = probe(locate::normalized(written))?;
        if stamp.version.is_some() {
            return Ok(Located { stamp, case_differs: false });
        }
        let path = locate::ignoring_case(files, &stamp.path)
            .map_err(|advice| format!("cannot find `{written}`{advice}"))?;
        Ok(Located { stamp: probe(path)?, case_differs: true })
    }

    /// The names in a folder, sorted.
    pub(crate) fn list(&self, folder: &str, stamps: &mut Vec<Stamp>) -> Vec<String> {
        let Some(store) = &self.store else { return Vec::new() };
        stamps.push(Stamp { path: folder.into(), version: store.files.version(folder.as_ref()) });
        let mut names = store.files.list(folder.as_ref()).unwrap_or_default();
        names.sort();
        names
    }

    /// This error, like the next two, reads on from the file's name.
    pub(crate) fn bytes(&self, stamp: &Stamp) -> Result<Vec<u8>, String> {
        self.store()?.files.read(&stamp.path).map_err(|error| format!("cannot be read: {error}"))
    }

    pub(crate) fn art(&self, stamp: &Stamp) -> Result<Arc<Art>, String> {
        if let Some(known) = self.store()?.images().get(stamp) {
            return known.clone();
        }
        let decoded = art::decode(&self.bytes(stamp)?).map(Arc::new);
        self.store()?.images().entry(stamp.clone()).or_insert(decoded).clone()
    }

    pub(crate) fn outlines(&self, stamp: &Stamp) -> Result<(kurbo::BezPath, bool), String> {
        svg::outlines(&self.bytes(stamp)?)
    }

    pub(crate) fn is_current(&self, stamp: &Stamp) -> bool {
        self.store.as_ref().is_some_and(|store| store.files.version(&stamp.path) == stamp.version)
    }

    pub(crate) fn keep_only(&self, used: &FxHashSet<&Stamp>) {
        self.store.iter().for_each(|store| store.images().retain(|stamp, _| used.contains(stamp)));
    }

    fn store(&self) -> Result<&Store, String> {
        self.store
            .as_deref()
            .ok_or_else(|| "files cannot be read while sampling; read them in `build`".to_owned())
    }
}

impl Store {
    fn images(&self) -> MutexGuard<'_, Images> {
        self.images.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
