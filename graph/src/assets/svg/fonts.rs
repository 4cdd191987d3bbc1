//! The fonts of an SVG file's text: the machine's, and a built-in one where it has none that fits.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError},
};

use resvg::usvg::{
    Font, FontData, FontFamily, FontKey, FontResolver, FontdbResolver,
    fontdb::{Database, Family, Query},
};

/// The keys of the built-in faces. Those of the machine's count up from 0.
const REGULAR: FontKey = FontKey(u64::MAX);
const BOLD: FontKey = FontKey(u64::MAX - 1);
const LEAST_BOLD_WEIGHT: u16 = 600;

/// Loaded when text first needs them.
static INSTALLED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut database = Database::new();
    database.load_system_fonts();
    // The families that the machine's settings prefer need not be installed.
    if let Some(name) = stand_in(&database, Family::SansSerif, "Sans") {
        database.set_sans_serif_family(name);
    }
    if let Some(name) = stand_in(&database, Family::Monospace, "Mono") {
        database.set_monospace_family(name);
    }
    Arc::new(database)
});
static RESOLVER: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(|| INSTALLED.clone()));

#[derive(Default)]
pub(super) struct Fonts {
    missing: Mutex<BTreeSet<String>>,
}

impl Fonts {
    /// For a file that has text. It reads on from the file's name.
    pub(super) fn warning(&self) -> String {
        match super::listed(&self.missing()) {
            Some(names) => format!(
                "has text in {names}, which this machine lacks, so another font stands in; convert it to paths"
            ),
            None => "has text, which depends on this machine's fonts; convert it to paths".to_owned(),
        }
    }

    fn missing(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.missing.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        if let Some(FontFamily::Named(name)) = font.families().first()
            && INSTALLED.query(&Query { families: &[Family::Name(name)], ..Query::default() }).is_none()
        {
            self.missing().insert(name.clone());
        }
        RESOLVER.select_font(font).or(Some(built_in(font)))
    }

    fn select_fallback(&self, letter: char, font: &Font, used: &[FontKey]) -> Option<FontKey> {
        // The search needs a face of the machine's to start from, and any will do.
        let installed: Vec<FontKey> =
            used.iter().copied().filter(|key| ![REGULAR, BOLD].contains(key)).collect();
        let tried = if installed.is_empty() { &[FontKey(0)][..] } else { &installed };
        RESOLVER.select_fallback(letter, font, tried).or(Some(built_in(font)))
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        match key {
            REGULAR => Some(FontData::new(dejavu::sans::regular(), 0)),
            BOLD => Some(FontData::new(dejavu::sans::bold(), 0)),
            _ => RESOLVER.load(key),
        }
    }
}

/// An installed family whose name has this ending, if the `generic` one is missing.
fn stand_in(database: &Database, generic: Family<'_>, ending: &str) -> Option<String> {
    let is_missing = database.query(&Query { families: &[generic], ..Query::default() }).is_none();
    let names = database.faces().flat_map(|face| &face.families).map(|(name, _)| name);
    names.filter(|name| is_missing && name.ends_with(ending)).min().cloned()
}

fn built_in(font: &Font) -> FontKey {
    if font.weight() >= LEAST_BOLD_WEIGHT { BOLD } else { REGULAR }
}
