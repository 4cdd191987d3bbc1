//! The images of a mesh: source art, shapes, and layers that had to be baked.

use std::collections::BTreeMap;

use flipwire_gpu::{Renderer, View};
use flipwire_graph::{
    Cell, DrawList, Filter, Origin, Paint, Picture, Texture,
    kurbo::{Affine, Rect, Size, Vec2},
};
use rustc_hash::FxHashMap;

use super::{flatten::CanvasSettings, run::larger};
use crate::{
    Export, ExportError, Page,
    sheet::{self, Sprites},
};

const MAX_DRAWN_SIDE: f64 = 4096.0;
/// Engines have no mipmaps for an atlas, so art that never shows at more than this share of its size is halved.
const MIN_SHOWN_SHARE: f64 = 0.6;
/// A baked layer may be enlarged this much before it is baked at twice the size.
pub(super) const MAX_STRETCH: f64 = 1.15;

pub(super) struct Images<'a> {
    renderer: &'a mut Renderer,
    all: Vec<Image>,
    by_key: FxHashMap<ImageKey, u32>,
    /// What each run has shown in this frame, for paint that is drawn only once a frame.
    held: FxHashMap<u64, (u32, Rect)>,
    sprites: Sprites,
}

struct Image {
    source: Source,
    /// The largest that it shows.
    extent: Vec2,
    /// The node whose changes it is one frame of.
    baked_from: Option<String>,
}

enum Source {
    /// Drawn once its largest size is known, unless it has a size as pixel art.
    Paint(Texture, Option<Vec2>),
    Sprite(usize),
}

#[derive(PartialEq, Eq, Hash)]
enum ImageKey {
    Solid,
    Cell(u64, Cell, bool),
    /// An ellipse has no content hash.
    Shape(Option<u64>, Option<[u64; 2]>),
    Sprite(usize),
}

/// The packed images.
pub(super) struct Atlas {
    pub(super) page: Page,
    pub(super) cells: Vec<Cell>,
    pub(super) notes: Vec<String>,
}

impl<'a> Images<'a> {
    pub(super) fn new(renderer: &'a mut Renderer) -> Self {
        Self {
            renderer,
            all: Vec::new(),
            by_key: FxHashMap::default(),
            held: FxHashMap::default(),
            sprites: Sprites::new(false),
        }
    }

    pub(super) fn begin_frame(&mut self) {
        self.held.clear();
    }

    pub(super) fn solid(&mut self) -> u32 {
        self.add(ImageKey::Solid, || Source::Paint(Texture::solid(), Some(Vec2::splat(1.0))))
    }

    pub(super) fn note_use(&mut self, image: u32, extent: Vec2) {
        let most = &mut self.all[image as usize].extent;
        *most = larger(*most, extent);
    }

    /// The image of any paint but a layer. A shape that changes all the time gets one for each frame, unless
    /// it has no `run` in which it could change.
    pub(super) fn of(
        &mut self,
        texture: &Texture,
        run: Option<u64>,
        crisp_size: Option<Vec2>,
        origin: &Origin,
    ) -> u32 {
        let crisp_size = crisp_size.map(Vec2::round);
        let crisp_key = crisp_size.map(|size| [size.x as u64, size.y as u64]);
        let key = match texture.paint() {
            Paint::Image { bitmap, cell, .. } => {
                let own = crisp_size.map(|_| Vec2::new(cell.size[0].into(), cell.size[1].into()));
                let key = ImageKey::Cell(bitmap.content_hash(), *cell, own.is_some());
                return self.add(key, || Source::Paint(texture.clone(), own));
            }
            Paint::Drawing(drawing) => ImageKey::Shape(Some(drawing.content_hash()), crisp_key),
            Paint::Ellipse => ImageKey::Shape(None, crisp_key),
            _ => return self.solid(),
        };
        if let Some(&(held, _)) =
            run.and_then(|run| self.held.get(&run)).filter(|_| !self.by_key.contains_key(&key))
        {
            self.all[held as usize].baked_from.get_or_insert_with(|| origin.node().unwrap_or_default());
            return held;
        }
        let image = self.add(key, || Source::Paint(texture.clone(), crisp_size));
        self.held.extend(run.map(|run| (run, (image, Rect::ZERO))));
        image
    }

    /// A layer as it first showed in this frame, and the part of its content that this covers.
    pub(super) fn baked(&self, run: u64) -> Option<(u32, Rect)> {
        self.held.get(&run).copied()
    }

    /// Draws a layer for the rest of this frame.
    pub(super) fn bake(
        &mut self,
        layer: &Texture,
        run: u64,
        frame: Rect,
        zoom: f64,
        canvas: CanvasSettings,
        origin: &Origin,
    ) -> Result<(u32, Rect), ExportError> {
        // Powers of two keep a layer that only grows or shrinks to a few images.
        let scale = match layer.paint() {
            _ if !canvas.pixel_art => canvas.scale * power_of_two(zoom / MAX_STRETCH).max(1.0),
            // Like a shape, it has no pixels of its own.
            Paint::Layer { filter: Some(Filter::Kernel(link)), .. } if link.is_source() => zoom,
            _ => 1.0,
        };
        let sprite = self.draw(
            layer,
            (frame.size() * scale).ceil().to_vec2(),
            frame.size(),
            canvas.pixel_art,
            canvas.smooth_edges,
        )?;
        let image = self.add(ImageKey::Sprite(sprite), || Source::Sprite(sprite));
        self.all[image as usize].baked_from.get_or_insert_with(|| origin.node().unwrap_or_default());
        Ok(*self.held.entry(run).or_insert((image, frame)))
    }

    /// Packs the images that are `used`, whose cells come in that order.
    pub(super) fn pack(mut self, used: &[u32], export: &Export) -> Result<Atlas, ExportError> {
        let mut sprites = Vec::new();
        for &image in used {
            export.check_cancel()?;
            let Image { source, extent, .. } = &self.all[image as usize];
            sprites.push(match source {
                Source::Sprite(sprite) => *sprite,
                Source::Paint(texture, crisp_size) => {
                    let size = crisp_size.unwrap_or(size_for(texture, *extent));
                    let is_crisp = crisp_size.is_some();
                    self.draw(&texture.clone(), size, size.to_size(), is_crisp, true)?
                }
            });
        }
        let (page, cells) = sheet::atlas(&self.sprites, &sprites, export)?;
        let mut baked = BTreeMap::<&str, Vec<Cell>>::new();
        for (&image, cell) in used.iter().zip(&cells) {
            if let Some(node) = &self.all[image as usize].baked_from {
                baked.entry(node).or_default().push(*cell);
            }
        }
        Ok(Atlas { page, cells, notes: baked.iter().map(|(node, cells)| baking_note(node, cells)).collect() })
    }

    fn add(&mut self, key: ImageKey, source: impl FnOnce() -> Source) -> u32 {
        *self.by_key.entry(key).or_insert_with(|| {
            self.all.push(Image { source: source(), extent: Vec2::ZERO, baked_from: None });
            self.all.len() as u32 - 1
        })
    }

    /// Draws a texture whose `own` size is stretched over `pixels`.
    fn draw(
        &mut self,
        texture: &Texture,
        pixels: Vec2,
        own: Size,
        pixel_art: bool,
        smooth_edges: bool,
    ) -> Result<usize, ExportError> {
        let is_art = matches!(texture.paint(), Paint::Image { .. });
        let size = [pixels.x, pixels.y].map(|side| if is_art { side } else { side.min(MAX_DRAWN_SIDE) });
        let mut view = View::new(size.map(|side| (side as u32).max(1)));
        let own = own.max(Size::new(1e-3, 1e-3));
        let [across, down] = view.size.map(f64::from);
        view.transform = Affine::scale_non_uniform(across / own.width, down / own.height);
        view.pixel_art = pixel_art;
        view.smooth_edges = smooth_edges;
        let mut list = DrawList::default();
        list.fill(&Picture::sprite(texture.clone(), own.to_rect()))?;
        Ok(self.sprites.add(&self.renderer.render(&list, &view)?)?.0)
    }
}

fn baking_note(node: &str, cells: &[Cell]) -> String {
    let what = if node.is_empty() { "a layer".to_owned() } else { format!("`{node}`") };
    let count = cells.len();
    let plural = if count == 1 { "" } else { "s" };
    let bytes: u64 = cells.iter().map(|cell| 4 * u64::from(cell.size[0]) * u64::from(cell.size[1])).sum();
    let cost = match bytes.div_ceil(1024) {
        kibibytes @ ..1024 => format!("{kibibytes} KiB"),
        kibibytes => format!("{:.1} MiB", kibibytes as f64 / 1024.0),
    };
    format!(
        "{what} is baked into the atlas as {count} image{plural}, since quads cannot express it; that takes {cost} of \
         texture memory"
    )
}

/// The pixels for smooth paint that shows at up to `extent`.
fn size_for(texture: &Texture, extent: Vec2) -> Vec2 {
    let fitting =
        |own: Vec2, share: f64| own * power_of_two((extent.x / own.x).max(extent.y / own.y) * share);
    match texture.paint() {
        Paint::Image { cell, .. } => {
            let own = Vec2::new(cell.size[0].into(), cell.size[1].into());
            let halved = fitting(own, 0.5 / MIN_SHOWN_SHARE).ceil();
            if halved.x < own.x && extent != Vec2::ZERO { halved } else { own }
        }
        Paint::Drawing(drawing) => fitting(drawing.size().to_vec2(), 0.99).round(),
        _ => Vec2::new(power_of_two(extent.x), power_of_two(extent.y)),
    }
}

/// The least one, whole or a fraction, that is at least `needed`.
fn power_of_two(needed: f64) -> f64 {
    libm::exp2(libm::log2(needed.max(1e-9)).ceil())
}
