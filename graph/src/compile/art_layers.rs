//! The layers of an art file, for a tool that makes parts of them.

use kurbo::{Rect, Size};

use super::Compiler;
use crate::{Cancel, Diagnostic, anim::Context, assets::Art, diagnostic::OnPort, spec::Build};

/// The layers of an art file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArtLayers {
    /// The size of its canvas.
    pub size: Size,
    /// Bottom first, with each group before its contents.
    pub layers: Vec<ArtLayer>,
}

/// A layer or a group of an art file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ArtLayer {
    /// The shortest text that names it alone in a `layer` port.
    pub path: String,
    /// Its own name, which others may have too.
    pub name: String,
    /// How many groups it lies in.
    pub depth: usize,
    /// Whether it is a group. Those of an SVG file do not list their contents.
    pub is_group: bool,
    /// Whether it and all its groups show.
    pub is_visible: bool,
    /// False if it is clipped to what is below it, or blends with that, so that it cannot be a part on its own.
    pub is_plain: bool,
    /// What is not clear when it is named, in any frame, in the canvas's pixels. `None` if it is empty.
    pub bounds: Option<Rect>,
}

impl Compiler {
    /// Reads the layers of a file, whose path is written as in a `source` port. A flat file has none.
    ///
    /// It draws every layer to find its bounds, so call it off the interface's thread.
    pub fn layers(&self, written: &str) -> Result<ArtLayers, Diagnostic> {
        let mut build = Build::new(&self.resources, Context::default(), &Cancel::default());
        let (whole, _) = build.flipbook("source", written)?;
        let size = whole.cels.first().map_or(Size::ZERO, |cel| cel.size);
        let Art::Layered(art) = &*build.art("source", written)? else {
            return Ok(ArtLayers { size, layers: Vec::new() });
        };
        let entries = art.entries().map_err(|error| error.in_file(written)).on("source")?;
        let mut layers = Vec::new();
        for (index, (entry, path)) in entries.enumerate() {
            let frames =
                art.layer(index, &build.cancel).map_err(|error| error.in_file(written)).on("source")?;
            let shown = frames.cels.iter().filter(|cel| !cel.is_blank()).map(|cel| cel.covered);
            layers.push(ArtLayer {
                path: path.to_owned(),
                name: entry.name.clone(),
                depth: entry.depth,
                is_group: entry.is_group,
                is_visible: entry.is_visible,
                is_plain: entry.is_plain,
                bounds: shown.reduce(|all, one| all.union(one)),
            });
        }
        Ok(ArtLayers { size, layers })
    }
}
