//! The fonts of an SVG file's text: the machine's, and a built-in one where it has none that fits.

use std::sync::{Arc, LazyLock, OnceLock};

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
    Arc::new(database)
});
static RESOLVER: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(|| INSTALLED.clone()));

#[derive(Default)]
pub(super) struct Fonts {
    first_missing: OnceLock<String>,
}

impl Fonts {
    /// For a file that has text. It reads on from the file's name.
    pub(super) fn warning(&self) -> String {
        match self.first_missing.get() {
            Some(name) => format!(
                "has text in `{name}`, which this machine lacks, so another font stands in; convert it to paths"
            ),
            None => "has text, which depends on this machine's fonts; convert it to paths".to_owned(),
        }
    }
}

impl FontResolver for Fonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        if let Some(FontFamily::Named(name)) = font.families().first()
            && INSTALLED.query(&Query { families: &[Family::Name(name)], ..Query::default() }).is_none()
        {
            self.first_missing.get_or_init(|| name.clone());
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

fn built_in(font: &Font) -> FontKey {
    if font.weight() >= LEAST_BOLD_WEIGHT { BOLD } else { REGULAR }
}
