//! Frames that are known by their file, and decoded when they are needed.

use std::sync::Arc;

use kurbo::Rect;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Files, ReadError, Stamp,
    cache::{Cache, Key},
    cutout::Cutout,
    layers::PixelLayers,
    patch::Area,
};
use crate::{Bitmap, Cancel};

/// A flipbook of several files and more pixels than this is footage, which is never decoded all at once.
const FOOTAGE_PIXELS: u64 = 1 << 24;

/// Rows of pixels with straight alpha.
pub(super) type Rgba = Vec<[u8; 4]>;

/// An open file.
pub(super) enum Decoder {
    Still(Rgba),
    Layered(Arc<dyn PixelLayers>),
    InOrder(Box<dyn Animation>),
}

/// A file in which each frame is drawn over the last.
pub(super) trait Animation: Send {
    fn advance(&mut self) -> Result<(), ReadError>;

    fn shown(&self) -> Rgba;
}

/// One version of a file, and the way to read it again.
#[derive(Clone)]
pub(super) struct ArtFile {
    pub(super) files: Arc<dyn Files>,
    pub(super) cache: Arc<Cache>,
    pub(super) stamp: Stamp,
}

/// One frame of a file. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Pixels {
    source: Arc<Source>,
    frame: usize,
    /// Whether the file's colours are already multiplied by their alpha.
    is_premultiplied: bool,
    cutout: Option<Arc<Cutout>>,
    /// The one layer that it shows, and the part of the canvas that it holds.
    layer: Option<(usize, Area)>,
}

struct Source {
    file: ArtFile,
    file_key: u64,
    size: [u32; 2],
    open: fn(Vec<u8>) -> Result<Decoder, ReadError>,
}

/// A [`Decoder`], and how far it has come.
pub(super) struct Reader {
    decoder: Decoder,
    pub(super) next_frame: usize,
    pub(super) weight_in_pixels: u64,
}

impl ArtFile {
    /// The file's frames in order, without end.
    pub(super) fn frames(
        &self,
        size: [u32; 2],
        open: fn(Vec<u8>) -> Result<Decoder, ReadError>,
    ) -> impl Iterator<Item = Pixels> + use<> {
        let source = Arc::new(Source { file: self.clone(), file_key: self.stamp.key(), size, open });
        (0..).map(move |frame| Pixels {
            source: source.clone(),
            frame,
            is_premultiplied: false,
            cutout: None,
            layer: None,
        })
    }

    /// Leaves the file open for its first frames, if the cache has room. The cache may drop it as it does any other.
    pub(super) fn keep_open(&self, layers: Arc<dyn PixelLayers>) {
        let weight_in_pixels = layers.held_bytes() as u64 / 4;
        // It may be there already, and must not count twice.
        self.cache.take_reader(self.stamp.key(), 0);
        if self.cache.make_room(weight_in_pixels).is_ok() {
            let decoder = Decoder::Layered(layers);
            self.cache.keep_reader(self.stamp.key(), Reader { decoder, next_frame: 0, weight_in_pixels });
        }
    }
}

impl Pixels {
    pub(crate) fn size(&self) -> [u32; 2] {
        match (&self.cutout, self.layer) {
            (Some(cutout), _) => cutout.cell().size,
            (None, Some((_, area))) => [area.width() as u32, area.height() as u32],
            (None, None) => self.source.size,
        }
    }

    pub(super) fn frame(&self) -> usize {
        self.frame
    }

    pub(super) fn open_layers(&self) -> Result<Arc<dyn PixelLayers>, ReadError> {
        let Decoder::Layered(layers) = self.reader()?.decoder else { return Err(ReadError::Changed) };
        self.source.file.keep_open(layers.clone());
        Ok(layers)
    }

    /// One layer of this frame without its clear border, and the part of the canvas that it covers.
    pub(super) fn of_layer(
        &self,
        layers: &Arc<dyn PixelLayers>,
        layer: usize,
        cancel: &Cancel,
    ) -> Result<(Self, Rect), ReadError> {
        let patch = layers.draw(Some(layer), self.frame, cancel)?.trimmed();
        let covered = patch.area.to_rect();
        // A bitmap has at least one pixel.
        let area = if patch.area.is_empty() { Area::of_canvas([1, 1]) } else { patch.area };
        let pixels = Self { layer: Some((layer, area)), ..self.clone() };
        if pixels.make_room().is_ok() {
            let bitmap = pixels.finished(patch.covering(area, [0; 4]).pixels)?;
            self.source.file.cache.keep_frame(pixels.key(), bitmap);
        }
        // Making room may have closed the file, whose other layers are likely to follow.
        self.source.file.keep_open(layers.clone());
        Ok((pixels, covered))
    }

    /// Whether a clip should decode all of these now and hold on to them, which makes it cheaper to sample.
    pub(crate) fn are_worth_holding<'a>(all: impl Iterator<Item = &'a Self>) -> bool {
        let mut all = all.peekable();
        let Some(cache) = all.peek().map(|first| first.source.file.cache.clone()) else { return true };
        let areas: FxHashMap<Key, u64> = all.map(|pixels| (pixels.key(), area(pixels.size()))).collect();
        let is_one_file = areas.keys().map(|key| key.file).collect::<FxHashSet<_>>().len() == 1;
        (is_one_file || areas.values().sum::<u64>() <= FOOTAGE_PIXELS) && cache.can_hold(&areas)
    }

    pub(crate) fn bitmap(&self, cancel: &Cancel) -> Result<Bitmap, ReadError> {
        let cache = &self.source.file.cache;
        if let Some(known) = cache.frame(self.key()) {
            return Ok(known);
        }
        let bitmap = match &self.cutout {
            Some(cutout) => {
                let page = Self { cutout: None, ..self.clone() }.bitmap(cancel)?;
                self.make_room()?;
                cutout.apply(&page)
            }
            None => self.decode(cancel)?,
        };
        cache.keep_frame(self.key(), bitmap.clone());
        Ok(bitmap)
    }

    pub(super) fn premultiplied(self, is_premultiplied: bool) -> Self {
        Self { is_premultiplied, ..self }
    }

    pub(super) fn cut_out(&self, cutout: Cutout) -> Self {
        Self { cutout: Some(Arc::new(cutout)), ..self.clone() }
    }

    fn key(&self) -> Key {
        let cutout = self.cutout.as_ref().map_or(0, |cutout| cutout.content_hash());
        let layer = self.layer.map_or(0, |(layer, _)| layer as u64 + 1);
        Key {
            file: self.source.file_key,
            frame: self.frame,
            variant: cutout ^ (layer << 1) ^ u64::from(self.is_premultiplied),
        }
    }

    fn make_room(&self) -> Result<(), ReadError> {
        self.source.file.cache.make_room(area(self.size())).map_err(ReadError::NoRoom)
    }

    fn reader(&self) -> Result<Reader, ReadError> {
        let open = self.source.file.cache.take_reader(self.source.file_key, self.frame);
        open.map_or_else(|| self.source.read_again(), Ok)
    }

    fn decode(&self, cancel: &Cancel) -> Result<Bitmap, ReadError> {
        self.make_room()?;
        let cache = &self.source.file.cache;
        let mut reader = self.reader()?;
        let rgba = match reader.decoder {
            Decoder::Still(rgba) => rgba,
            Decoder::Layered(ref layers) => {
                // It goes back first, so that another thread need not open the file meanwhile.
                let layers = layers.clone();
                cache.keep_reader(self.source.file_key, reader);
                let (layer, area) = self.layer.unzip();
                let area = area.unwrap_or(Area::of_canvas(self.source.size));
                layers.draw(layer, self.frame, cancel)?.covering(area, [0; 4]).pixels
            }
            Decoder::InOrder(ref mut animation) => {
                self.play_up_to(animation.as_mut(), reader.next_frame, cancel)?;
                reader.next_frame = self.frame + 1;
                let shown = animation.shown();
                cache.keep_reader(self.source.file_key, reader);
                shown
            }
        };
        self.finished(rgba)
    }

    /// The last frames on the way are kept, or playing backwards would start the file again for each.
    fn play_up_to(
        &self,
        animation: &mut dyn Animation,
        first: usize,
        cancel: &Cancel,
    ) -> Result<(), ReadError> {
        let cache = &self.source.file.cache;
        let spare_pixels = if first < self.frame { cache.spare_pixels(self.source.file_key) } else { 0 };
        let kept = (spare_pixels / area(self.size())) as usize;
        for frame in first..self.frame {
            if cancel.is_cancelled() {
                return Err(ReadError::Cancelled);
            }
            animation.advance()?;
            let key = Key { frame, ..self.key() };
            if self.frame - frame <= kept && cache.frame(key).is_none() && self.make_room().is_ok() {
                cache.keep_frame(key, self.finished(animation.shown())?);
            }
        }
        animation.advance()
    }

    fn finished(&self, rgba: Rgba) -> Result<Bitmap, ReadError> {
        match self.is_premultiplied {
            _ if rgba.len() as u64 != area(self.size()) => Err(ReadError::Changed),
            true => Ok(Bitmap::from_premultiplied(self.size(), rgba)),
            false => Ok(Bitmap::from_straight(self.size(), rgba)),
        }
    }
}

impl Source {
    fn read_again(&self) -> Result<Reader, ReadError> {
        let ArtFile { files, stamp, .. } = &self.file;
        let bytes = super::read(files, stamp)?;
        if files.version(&stamp.path) != stamp.version {
            return Err(ReadError::Changed);
        }
        // An animation keeps the screen, and what lay under the last frame.
        let weight_in_pixels = bytes.len() as u64 / 4 + 2 * area(self.size);
        Ok(Reader { decoder: (self.open)(bytes)?, next_frame: 0, weight_in_pixels })
    }
}

fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}
