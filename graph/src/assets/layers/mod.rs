//! Art files whose layers can be shown one at a time.

mod names;
mod pixel_layers;

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

pub(crate) use self::names::NameError;
use self::names::Names;
pub(super) use self::pixel_layers::{PixelLayers, isolate_pixels};
use super::{Flipbook, ReadError};
use crate::{Cancel, limits::LimitError};

/// A layer or a group.
#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// Another name, which goes before those of other layers.
    pub(crate) id: Option<String>,
    /// How many groups it lies in.
    pub(crate) depth: usize,
    pub(crate) is_group: bool,
    /// Whether it and all its groups show.
    pub(crate) is_visible: bool,
    /// Whether it looks the same whatever lies below it.
    pub(crate) is_plain: bool,
}

/// Makes one layer's frames from the whole file's.
pub(super) type Isolate = Box<dyn Fn(&Flipbook, usize, &Cancel) -> Result<Flipbook, ReadError> + Send + Sync>;

pub(crate) struct Layered {
    pub(super) whole: Flipbook,
    /// A file with too many layers to name still shows whole.
    pub(super) layers: Result<Layers, LimitError>,
}

pub(crate) struct Layers {
    /// Bottom first, with each group before its contents.
    entries: Vec<Entry>,
    names: Names,
    isolate: Isolate,
    /// Finding a layer's edges takes all its pixels, so it is done once.
    isolated: Mutex<FxHashMap<usize, Flipbook>>,
}

impl Layered {
    pub(super) fn new(whole: Flipbook, entries: Vec<Entry>, isolate: Isolate) -> Self {
        let layers =
            Names::new(&entries).map(|names| Layers { entries, names, isolate, isolated: Mutex::default() });
        Self { whole, layers }
    }

    /// Each entry, with the shortest text that names it alone.
    pub(crate) fn entries(&self) -> Result<impl DoubleEndedIterator<Item = (&Entry, &str)>, ReadError> {
        let layers = self.layers()?;
        Ok(layers.entries.iter().zip(layers.names.paths().iter().map(String::as_str)))
    }

    pub(crate) fn find(&self, wanted: &str) -> Result<usize, ReadError> {
        Ok(self.layers()?.names.find(wanted)?)
    }

    /// One entry's frames. Each has the whole canvas's size, and covers only what is not clear.
    pub(crate) fn layer(&self, index: usize, cancel: &Cancel) -> Result<Flipbook, ReadError> {
        let layers = self.layers()?;
        let isolated = || layers.isolated.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = isolated().get(&index) {
            return Ok(known.clone());
        }
        let flipbook = (layers.isolate)(&self.whole, index, cancel)?;
        isolated().insert(index, flipbook.clone());
        Ok(flipbook)
    }

    fn layers(&self) -> Result<&Layers, LimitError> {
        self.layers.as_ref().map_err(|error| *error)
    }
}
