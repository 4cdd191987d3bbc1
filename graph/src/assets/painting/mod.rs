//! A stack of layers as painting programs keep it. Photoshop, OpenRaster, Krita and Pixelorama files are read into one.

#[cfg(any(feature = "krita", feature = "openraster", feature = "pixelorama"))]
mod archive;
mod census;
mod compose;
mod error;
mod krita_modes;
mod layer;
mod paint;
mod warnings;
#[cfg(any(feature = "krita", feature = "openraster"))]
mod xml;

use std::sync::Arc;

#[cfg(any(feature = "krita", feature = "openraster", feature = "pixelorama"))]
pub(super) use self::archive::Archive;
#[cfg(any(feature = "krita", feature = "openraster"))]
pub(super) use self::xml::{children, number, parse_member};
pub(super) use self::{
    census::Census,
    error::{Damage, PaintingError},
    krita_modes::krita_blending,
    layer::{CelSettings, Clipping, Content, Layer, Mask, Operator},
    paint::Light,
    warnings::LeftOut,
};
use super::{
    Cel, Flipbook, ReadError, Tag,
    art::check_size,
    layers::{Entry, Layered, PixelLayers, isolate_pixels},
    patch::Patch,
    pixels::{ArtFile, Decoder},
};
use crate::{Cancel, Time};

#[derive(Default)]
pub(super) struct Painting {
    pub(super) size: [u32; 2],
    /// Bottom first.
    pub(super) layers: Vec<Layer>,
    /// The colour under all the layers.
    pub(super) backdrop: [u8; 4],
    pub(super) light: Light,
    /// The frames that play, each with its delay. A still has none.
    pub(super) timeline: Vec<(usize, Option<Time>)>,
    pub(super) tags: Vec<Tag>,
    pub(super) held_bytes: usize,
}

/// A format that holds a [`Painting`].
pub(super) trait Format {
    /// Reads all but the pixels.
    fn parse(bytes: Vec<u8>) -> Result<Painting, ReadError>;
}

/// A layer, with the list that it lies in.
#[derive(Clone, Copy)]
struct Place<'a> {
    siblings: &'a [Layer],
    index: usize,
}

pub(super) fn read<F: Format>(bytes: Vec<u8>, file: &ArtFile) -> Result<Layered, ReadError> {
    let mut painting = F::parse(bytes)?;
    if painting.timeline.is_empty() {
        painting.timeline.push((0, None));
    }
    let frame_count = painting.timeline.iter().map(|(frame, _)| frame + 1).max().unwrap_or(1);
    check_size(painting.size, frame_count)?;
    let frames: Vec<_> = file.frames(painting.size, reopen::<F>).take(frame_count).collect();
    let cel = |&(frame, delay): &(usize, _)| Cel { delay, ..Cel::whole(frames[frame].clone()) };
    let cels = painting.timeline.iter().map(cel).collect();
    let whole = Flipbook { cels, tags: painting.tags.clone(), warnings: painting.warnings(None) };
    let mut entries = Vec::new();
    list(&painting.layers, &Entry { is_visible: true, is_plain: true, ..Entry::default() }, &mut entries);
    file.keep_open(Arc::new(painting));
    Ok(Layered::new(whole, entries, Box::new(isolate_pixels)))
}

/// For when the cache has dropped what [`read`] left there.
fn reopen<F: Format>(bytes: Vec<u8>) -> Result<Decoder, ReadError> {
    Ok(Decoder::Layered(Arc::new(F::parse(bytes)?)))
}

/// `outer` holds what the layers' groups make true of them all.
fn list(layers: &[Layer], outer: &Entry, entries: &mut Vec<Entry>) {
    for layer in layers {
        let is_visible = outer.is_visible && !layer.is_hidden;
        entries.push(Entry {
            name: layer.name.clone(),
            id: None,
            depth: outer.depth,
            is_group: matches!(layer.content, Content::Group { .. }),
            is_visible,
            is_plain: outer.is_plain && layer.is_plain(),
        });
        let is_plain = outer.is_plain && layer.lies_plainly();
        list(
            layer.children(),
            &Entry { depth: outer.depth + 1, is_visible, is_plain, ..Entry::default() },
            entries,
        );
    }
}

impl Painting {
    /// The way to an entry: its groups from the outermost, and then itself.
    fn route(&self, entry: usize) -> Result<Vec<Place<'_>>, ReadError> {
        let mut route = Vec::new();
        let mut siblings = self.layers.as_slice();
        let mut index = 0;
        let mut to_pass = entry;
        loop {
            let layer = siblings.get(index).ok_or(ReadError::Changed)?;
            let count = layer.count();
            if to_pass >= count {
                to_pass -= count;
                index += 1;
                continue;
            }
            route.push(Place { siblings, index });
            if to_pass == 0 {
                return Ok(route);
            }
            to_pass -= 1;
            siblings = layer.children();
            index = 0;
        }
    }
}

impl<'a> Place<'a> {
    fn layer(self) -> &'a Layer {
        &self.siblings[self.index]
    }

    /// The layers that are clipped to it.
    fn clipped(self) -> &'a [Layer] {
        let above = &self.siblings[self.index + 1..];
        let count = above.iter().take_while(|layer| layer.is_clipped).count();
        if self.layer().is_clipped { &[] } else { &above[..count] }
    }

    /// The layers above it that paint only on what lies below them.
    fn inheriting(self) -> impl Iterator<Item = &'a Layer> {
        let is_base = self.layer().operator != Operator::Atop;
        let above = self.siblings[self.index + 1..].iter();
        above.filter(move |layer| is_base && layer.operator == Operator::Atop)
    }
}

impl PixelLayers for Painting {
    fn draw(&self, layer: Option<usize>, frame: usize, cancel: &Cancel) -> Result<Patch, ReadError> {
        let mut composer = compose::Composer::new(self, frame, cancel);
        match layer {
            Some(entry) => composer.part(&self.route(entry)?),
            None => composer.whole(),
        }
    }

    fn warnings(&self, layer: Option<usize>) -> Vec<String> {
        match layer {
            Some(entry) => warnings::of_part(&self.route(entry).unwrap_or_default()),
            None => warnings::of_whole(&self.layers),
        }
    }

    fn held_bytes(&self) -> usize {
        self.held_bytes
    }
}
