//! What an art file holds, for a tool that must decide how to use it.

use kurbo::{Size, Vec2};

use crate::{
    Bitmap, Cancel, Diagnostic, Files,
    assets::CelImage,
    spec::{Build, Resources},
};

/// What an art file holds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// The size of its first frame.
    pub size: Size,
    /// Its own pivot, as a fraction of that.
    pub pivot: Option<Vec2>,
    /// How many frames it has.
    pub frames: usize,
    /// Its named clips.
    pub tags: Vec<String>,
    /// The pixels of its first frame, or of the page that holds it. A drawing has none.
    pub bitmap: Option<Bitmap>,
}

impl Survey {
    /// Reads `source`, a path as a `frames` node takes it.
    pub fn of(files: impl Files + 'static, source: &str) -> Result<Self, Diagnostic> {
        let (flipbook, _) =
            Build::new(&Resources::new(files), &Cancel::default()).flipbook("source", source)?;
        let first = flipbook.cels.first().ok_or_else(|| format!("`{source}` has no frames"))?;
        let pivot = first.slices.first().map(|(_, at)| *at).or(first.pivot);
        Ok(Self {
            size: first.size,
            pivot: pivot.map(|at| Vec2::new(at.x / first.size.width, at.y / first.size.height)),
            frames: flipbook.cels.len(),
            tags: flipbook.tags.iter().map(|tag| tag.name.clone()).collect(),
            bitmap: if let CelImage::Pixels { bitmap, .. } = &first.image {
                Some(bitmap.clone())
            } else {
                None
            },
        })
    }
}
