//! What an art file holds, for a tool that must decide how to use it.

use kurbo::{Size, Vec2};

use crate::{
    Bitmap, Cancel, Diagnostic, Files, Registry,
    anim::Context,
    assets::Tag,
    feature::with_feature,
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
    /// Those of them that play a set number of times, and do not loop.
    pub counted_tags: Vec<String>,
    /// Whether it has frames so short that browsers slow them down.
    pub has_short_delays: bool,
    /// Whether any frame names an event.
    pub has_events: bool,
    /// The pixels of its first frame, or of the page that holds it. A drawing has none.
    pub bitmap: Option<Bitmap>,
}

impl Survey {
    /// Reads `source`, a path as a `frames` node takes it. The files of a sequence are taken to be like its first.
    pub fn of(files: impl Files + 'static, source: &str) -> Result<Self, Diagnostic> {
        let mut build =
            Build::new(&Resources::new(files, Registry::of([])), Context::default(), &Cancel::default());
        let files = build.numbered_files("source", source)?;
        let (mut flipbook, _) = build.flipbook("source", &files[0])?;
        Tag::tell_apart(&mut flipbook.tags);
        let first =
            flipbook.cels.first().ok_or_else(|| Diagnostic::error(format!("`{source}` has no frames")))?;
        let pivot = first.slices.first().map(|slice| slice.position).or(first.pivot);
        let counted = flipbook.tags.iter().filter(|tag| tag.repeats.is_some());
        Ok(Self {
            size: first.size,
            pivot: pivot.map(|at| Vec2::new(at.x / first.size.width, at.y / first.size.height)),
            frames: flipbook.cels.len() * files.len(),
            tags: flipbook.tags.iter().map(|tag| tag.name.clone()).collect(),
            counted_tags: counted.map(|tag| tag.name.clone()).collect(),
            has_short_delays: flipbook.cels.iter().any(|cel| cel.is_slowed_by_browsers()),
            has_events: flipbook.cels.iter().any(|cel| !cel.events.is_empty()),
            bitmap: first.bitmap(&build.cancel).transpose()?,
        })
    }

    /// Reads a font, as a `text` node takes it. A bitmap font gives the size that it was drawn at.
    pub fn font_size(files: impl Files + 'static, source: &str) -> Result<Option<f64>, Diagnostic> {
        let build =
            &mut Build::new(&Resources::new(files, Registry::of([])), Context::default(), &Cancel::default());
        with_feature!("text", Ok(build.font(Some(source))?.own_size()))
    }
}
