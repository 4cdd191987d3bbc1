//! The layers of a file of pixels.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{
    Cancel, Cell,
    assets::{Cel, CelImage, Flipbook, ReadError, patch::Patch},
};

/// An open file that draws its frames from its layers.
pub(in crate::assets) trait PixelLayers: Send + Sync {
    /// One of the file's entries, or with none the whole picture. The patch lies inside the canvas.
    fn draw(&self, layer: Option<usize>, frame: usize, cancel: &Cancel) -> Result<Patch, ReadError>;

    /// How that differs from what the file's own program shows. Each reads on from the file's name.
    fn warnings(&self, layer: Option<usize>) -> Vec<String>;

    fn held_bytes(&self) -> usize;
}

/// The file's frames with only one layer in them.
pub(in crate::assets) fn isolate_pixels(
    whole: &Flipbook,
    layer: usize,
    cancel: &Cancel,
) -> Result<Flipbook, ReadError> {
    let first = whole.cels.first().and_then(Cel::pixels).ok_or(ReadError::NoPixels)?;
    let file = first.open_layers()?;
    let mut flipbook = Flipbook { warnings: file.warnings(Some(layer)), ..whole.clone() };
    let mut drawn = FxHashMap::default();
    for cel in &mut flipbook.cels {
        let CelImage::Pixels { pixels, cell, .. } = &mut cel.image else { continue };
        // A timeline may hold one drawing for many frames.
        (*pixels, cel.covered) = match drawn.entry(pixels.frame()) {
            Entry::Occupied(known) => Clone::clone(known.get()),
            Entry::Vacant(slot) => slot.insert(pixels.of_layer(&file, layer, cancel)?).clone(),
        };
        *cell = Cell { origin: [0, 0], size: pixels.size() };
    }
    Ok(flipbook)
}
