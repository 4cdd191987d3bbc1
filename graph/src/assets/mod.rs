//! The files that nodes read.

mod art;
#[cfg(feature = "aseprite")]
mod aseprite;
mod atlas;
mod blend;
mod cache;
mod cutout;
mod error;
mod files;
mod format;
#[cfg(feature = "krita")]
mod krita;
mod layers;
mod locate;
#[cfg(feature = "openraster")]
mod openraster;
#[cfg(any(feature = "krita", feature = "openraster", feature = "pixelorama", feature = "psd"))]
mod painting;
pub(crate) mod palette;
mod patch;
#[cfg(feature = "pixelorama")]
mod pixelorama;
mod pixels;
#[cfg(feature = "psd")]
mod psd;
#[cfg(feature = "raster")]
mod raster;
mod sequence;
mod slice;
#[cfg(feature = "svg")]
mod svg;
mod tag;
mod text;
#[cfg(any(feature = "atlas", feature = "krita", feature = "openraster", feature = "svg", feature = "text"))]
mod xml;

use std::{
    hash::{Hash, Hasher},
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3Default;

#[cfg(any(
    feature = "atlas",
    feature = "krita",
    feature = "openraster",
    feature = "svg",
    feature = "text"
))]
pub(crate) use self::xml::parse_xml;
pub(crate) use self::{
    art::{Art, Cel, CelImage, Flipbook},
    atlas::Atlas,
    error::{FileError, ReadError},
    files::read_file,
    layers::NameError,
    locate::LocateError,
    pixels::Pixels,
    sequence::{natural_order, numbered},
    slice::SlicePivot,
    tag::{Direction, Tag},
    text::{check_encoding, decode_leniently},
};
use self::{
    cache::Cache,
    locate::{FilesUnavailable, Listings},
    pixels::ArtFile,
};
pub use self::{
    files::{Files, Folder},
    text::decode_text,
};
use crate::{Diagnostic, feature::with_feature};

/// A file as it was when a node asked for it. The node is stale once this no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stamp {
    pub(crate) path: PathBuf,
    pub(crate) version: Option<u64>,
}

impl Stamp {
    fn key(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        self.hash(&mut hasher);
        hasher.finish()
    }
}

/// A handle to a project's files and to what has been made of them. The default has no files.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    store: Option<Arc<Store>>,
}

struct Store {
    files: Arc<dyn Files>,
    /// What each art file holds, but for its pixels.
    images: Mutex<Images>,
    pixels: Arc<Cache>,
    listings: Listings,
}

type Images = FxHashMap<Stamp, Result<Arc<Art>, ReadError>>;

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
        let store = Store {
            files: files.into(),
            images: Mutex::default(),
            pixels: Arc::default(),
            listings: Listings::default(),
        };
        Self { store: Some(Arc::new(store)) }
    }

    /// Finds a file as a project wrote it, and adds every path that it tried to `stamps`. A script's
    /// request `is_confined` to the project's folder.
    pub(crate) fn locate(
        &self,
        written: &str,
        is_confined: bool,
        stamps: &mut Vec<Stamp>,
    ) -> Result<Located, LocateError> {
        if written.trim().is_empty() {
            return Err(LocateError::NoPath);
        }
        let Store { files, listings, .. } = self.store()?;
        let mut probe = |path: PathBuf| {
            if is_confined && !(locate::stays_inside(&path) && files.is_inside(&path)) {
                return Err(LocateError::Outside(written.to_owned()));
            }
            let stamp = Stamp { version: files.version(&path), path };
            stamps.push(stamp.clone());
            Ok(stamp)
        };
        let stamp = probe(locate::normalized(written))?;
        if stamp.version.is_some() {
            return Ok(Located { stamp, case_differs: false });
        }
        let path = listings
            .ignoring_case(&**files, &stamp.path)
            .map_err(|advice| LocateError::NotFound { written: written.to_owned(), advice })?;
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

    pub(crate) fn bytes(&self, stamp: &Stamp) -> Result<Vec<u8>, ReadError> {
        read(&self.store()?.files, stamp)
    }

    pub(crate) fn art(&self, stamp: &Stamp) -> Result<Arc<Art>, ReadError> {
        let store = self.store()?;
        if let Some(known) = store.images().get(stamp) {
            return known.clone();
        }
        let file = ArtFile { files: store.files.clone(), cache: store.pixels.clone(), stamp: stamp.clone() };
        let art = art::read(self.bytes(stamp)?, &file).map(Arc::new);
        store.images().entry(stamp.clone()).or_insert(art).clone()
    }

    pub(crate) fn outlines(&self, stamp: &Stamp) -> Result<(kurbo::BezPath, bool), ReadError> {
        with_feature!("svg", svg::outlines(&self.bytes(stamp)?))
    }

    pub(crate) fn is_current(&self, stamp: &Stamp) -> bool {
        self.store.as_ref().is_some_and(|store| store.files.version(&stamp.path) == stamp.version)
    }

    /// Ends a compile: forgets the art that it did not use, and what its folders held.
    pub(crate) fn keep_only(&self, used: &FxHashSet<&Stamp>) {
        let Some(store) = &self.store else { return };
        let unused: FxHashSet<u64> = store
            .images()
            .extract_if(|stamp, _| !used.contains(stamp))
            .map(|(stamp, _)| stamp.key())
            .collect();
        if !unused.is_empty() {
            store.pixels.forget(&unused);
        }
        store.listings.clear();
    }

    fn store(&self) -> Result<&Store, FilesUnavailable> {
        self.store.as_deref().ok_or(FilesUnavailable)
    }
}

fn read(files: &dyn Files, stamp: &Stamp) -> Result<Vec<u8>, ReadError> {
    files.read(&stamp.path).map_err(|error| ReadError::Io(error.into()))
}

impl Store {
    fn images(&self) -> MutexGuard<'_, Images> {
        self.images.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
