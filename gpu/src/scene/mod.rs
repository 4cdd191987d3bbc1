//! Decides everything about a frame that the two renderers must agree on: where corners land, how
//! finely each texture is needed, and which layers to draw first.

mod blur;
mod clip;
mod filter;
mod layer;
mod operator;
mod place;
mod raster;
mod shading;
mod texels;

use std::{
    hash::{Hash, Hasher},
    sync::Arc,
};

use flipwire_graph::{
    DrawList, Filter, Paint, Picture, Texture,
    kernel::{self, Chain, Program},
    kurbo::Rect,
    limits,
};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

use self::{
    filter::Steps,
    layer::{Demand, Window},
    place::Placed,
    shading::Grid,
    texels::TexelCache,
};
pub(crate) use self::{
    filter::{Kind, MAX_ROWS, Step},
    operator::Operator,
    place::to_subpixel,
    shading::{Binding, KEPT_PROGRAMS, Shading},
    texels::{Texels, TexelsKey, with_spare},
};
use crate::{RenderError, View};

/// A frame, ready to draw.
#[derive(Default)]
pub(crate) struct Scene {
    /// Each layer comes before any that uses it, and has a hash of its content.
    pub(crate) layers: Vec<(u64, Pass)>,
    pub(crate) main: Pass,
    pub(crate) texels: Vec<Arc<Texels>>,
    /// Premultiplied.
    pub(crate) background: [u8; 4],
    pub(crate) pixel_art: bool,
}

/// Quads to draw into one image.
#[derive(Default)]
pub(crate) struct Pass {
    pub(crate) size: [u32; 2],
    pub(crate) quads: Vec<SceneQuad>,
    /// If it has this, that gives every pixel, and there are no quads.
    pub(crate) shading: Option<Shading>,
    /// What is then done to the image.
    pub(crate) steps: Vec<Step>,
    pub(crate) is_multisampled: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct SceneQuad {
    /// In pixels.
    pub(crate) corners: [[f32; 2]; 4],
    /// In texels of the source.
    pub(crate) uvs: [[f32; 2]; 4],
    /// Premultiplied.
    pub(crate) colors: [[u8; 4]; 4],
    pub(crate) source: Source,
    pub(crate) operator: Operator,
}

/// An index into one of the scene's lists.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Texels(usize),
    Layer(usize),
}

/// Prepares scenes, and keeps what the next one may need.
pub(crate) struct Planner {
    cache: TexelCache,
    max_texture_side: u32,
    smooths_edges: bool,
    cleans_rotation: bool,
    /// By their keys.
    programs: FxHashMap<u64, Arc<Program>>,
    scene: Scene,
    texel_indices: FxHashMap<TexelsKey, usize>,
    /// Nothing is rasterised until the whole frame is known to be within the limits.
    wanted: Vec<(TexelsKey, Texture)>,
    usage: Usage,
}

#[derive(Default)]
struct Usage {
    quads: usize,
    layers: usize,
    texels: u64,
    pixels: f64,
}

impl Pass {
    /// The image's size after its steps.
    pub(crate) fn final_size(&self) -> [u32; 2] {
        self.steps.last().map_or(self.size, |step| step.size)
    }
}

impl SceneQuad {
    #[inline]
    pub(crate) fn has_one_color(&self) -> bool {
        self.colors == [self.colors[0]; 4]
    }

    /// Edges that are clear, or that lie between pixels, gain nothing from multisampling.
    fn has_edge_to_smooth(&self, texels: &[Arc<Texels>]) -> bool {
        let are_edges_on = |[a, b, c, d]: [[f32; 2]; 4], is_line: &dyn Fn(usize, f32) -> bool| {
            [[a, b], [b, c], [c, d], [d, a]]
                .iter()
                .all(|[from, to]| (0..2).any(|axis| from[axis] == to[axis] && is_line(axis, from[axis])))
        };
        // In a quad that is folded, or a triangle, the diagonal is an outer edge too.
        let [a, b, c, d] = self.corners;
        let side = |[x, y]: [f32; 2]| (x - a[0]) * (c[1] - a[1]) - (y - a[1]) * (c[0] - a[0]);
        let is_clear = match self.source {
            Source::Texels(index) if texels[index].has_clear_rim && self.operator != Operator::Keep => {
                side(b) * side(d) < 0.0
                    && are_edges_on(self.uvs, &|axis, at| {
                        at == 0.0 || at == texels[index].key.size[axis] as f32
                    })
            }
            _ => false,
        };
        !is_clear && !are_edges_on(self.corners, &|_, at| at.fract() == 0.0)
    }
}

impl Planner {
    pub(crate) fn new(max_texture_side: u32) -> Self {
        Self {
            cache: TexelCache::default(),
            max_texture_side,
            smooths_edges: true,
            cleans_rotation: false,
            programs: FxHashMap::default(),
            scene: Scene::default(),
            texel_indices: FxHashMap::default(),
            wanted: Vec::new(),
            usage: Usage::default(),
        }
    }

    pub(crate) fn plan(&mut self, list: &DrawList, view: &View) -> Result<&Scene, RenderError> {
        if view.size.contains(&0) {
            return Err(RenderError::Empty);
        }
        limits::CANVAS_SIDE.check(view.size[0].max(view.size[1]))?;
        let buffer = std::mem::take(&mut self.scene.main.quads);
        let background = place::premultiplied_bytes(view.background);
        self.scene = Scene { background, pixel_art: view.pixel_art, ..Scene::default() };
        self.texel_indices.clear();
        self.wanted.clear();
        self.usage = Usage::default();
        self.smooths_edges = view.smooth_edges && !view.pixel_art;
        self.cleans_rotation = view.clean_rotation && view.pixel_art;
        self.scene.main = self.pass(list, view, 0, buffer)?;
        self.scene.texels = self.cache.load(&self.wanted);
        let Scene { layers, main, texels, .. } = &mut self.scene;
        for pass in layers.iter_mut().map(|(_, pass)| pass).chain([main]) {
            pass.is_multisampled =
                self.smooths_edges && pass.quads.iter().any(|quad| quad.has_edge_to_smooth(texels));
        }
        Ok(&self.scene)
    }

    fn pass(
        &mut self,
        list: &DrawList,
        view: &View,
        depth: u32,
        mut quads: Vec<SceneQuad>,
    ) -> Result<Pass, RenderError> {
        let cleaned =
            if self.cleans_rotation { kernel::cleanly_rotated(list, view.transform)? } else { None };
        let list = cleaned.as_ref().unwrap_or(list);
        self.usage.quads += list.quads().len();
        limits::QUADS.check(self.usage.quads)?;
        let mut layers = FxHashMap::default();
        let demands = layer::demands(list, view);
        quads.clear();
        // Runs of quads often share their texture and their size.
        let mut last = None::<(TexelsKey, (Source, Window))>;
        for quad in list.quads() {
            let Some(placed) = Placed::new(quad, view) else { continue };
            let source = match quad.texture.paint() {
                paint @ Paint::Layer { content, frame, filter, .. } => {
                    match layers.get(&std::ptr::from_ref(paint)) {
                        Some(known) => *known,
                        None => {
                            let demand = demands.get(&std::ptr::from_ref(paint)).copied().unwrap_or_default();
                            let layer = self.layer(content, *frame, filter.as_ref(), demand, depth + 1)?;
                            *layers.entry(std::ptr::from_ref(paint)).or_insert(layer)
                        }
                    }
                }
                paint => {
                    let key = TexelsKey::new(
                        paint,
                        placed.texture_extent(),
                        self.scene.pixel_art,
                        self.max_texture_side,
                    );
                    match last.filter(|(known, _)| *known == key) {
                        Some((_, source)) => source,
                        None => last.insert((key, self.texels(&quad.texture, key)?)).1,
                    }
                }
            };
            self.usage.pixels += placed.seen_pixels;
            placed.finish(view, source, &mut quads);
        }
        limits::FILLED_PIXELS.check(self.usage.pixels as u64)?;
        Ok(Pass { size: view.size, quads, ..Pass::default() })
    }

    fn texels(&mut self, texture: &Texture, key: TexelsKey) -> Result<(Source, Window), RenderError> {
        let next = self.wanted.len();
        let index = *self.texel_indices.entry(key).or_insert(next);
        if index == next {
            self.spend_texels(key.size)?;
            self.wanted.push((key, texture.clone()));
        }
        Ok((Source::Texels(index), Window::whole(key.size)))
    }

    fn layer(
        &mut self,
        content: &Picture,
        frame: Rect,
        filter: Option<&Filter>,
        demand: Demand,
        depth: u32,
    ) -> Result<(Source, Window), RenderError> {
        self.count_layers(1)?;
        limits::LAYER_DEPTH.check(depth)?;
        let pixel_art = self.scene.pixel_art;
        let mut window = Window::of_layer(frame, filter, demand, pixel_art, self.max_texture_side);
        let grid = Grid { to_texels: window.transform(frame), size: window.size };
        if let Some(chain) = filter.and_then(|filter| Chain::of(content, frame, filter)) {
            let pass = self.shaded_pass(&chain, grid, depth)?;
            return Ok((Source::Layer(self.add_layer(pass)?), window));
        }
        let mut pass = self.picture_pass(content, grid, depth)?;
        if let Some(filter) = filter {
            let steps = Steps::new(filter, window.size, window.scale(frame), pixel_art);
            pass.steps = steps.list;
            window.density = steps.shrinkage.map(|texels| 1.0 / texels as f32);
        }
        Ok((Source::Layer(self.add_layer(pass)?), window))
    }

    fn picture_pass(&mut self, picture: &Picture, grid: Grid, depth: u32) -> Result<Pass, RenderError> {
        let mut list = DrawList::default();
        list.fill(picture)?;
        let view =
            View { transform: grid.to_texels, pixel_art: self.scene.pixel_art, ..View::new(grid.size) };
        self.pass(&list, &view, depth, Vec::new())
    }

    fn count_layers(&mut self, count: usize) -> Result<(), RenderError> {
        self.usage.layers += count;
        Ok(limits::LAYERS.check(self.usage.layers)?)
    }

    /// Returns its place among the scene's layers, which hold equal ones once.
    fn add_layer(&mut self, pass: Pass) -> Result<usize, RenderError> {
        let key = self.content_hash(&pass);
        if let Some(index) = self.scene.layers.iter().position(|(other, _)| *other == key) {
            return Ok(index);
        }
        self.spend_texels(pass.size)?;
        self.scene.layers.push((key, pass));
        Ok(self.scene.layers.len() - 1)
    }

    fn content_hash(&self, pass: &Pass) -> u64 {
        let mut hasher = Xxh3Default::new();
        (pass.size, &pass.steps, self.scene.pixel_art, self.smooths_edges).hash(&mut hasher);
        pass.shading.iter().for_each(|shading| shading.hash_content(&self.scene.layers, &mut hasher));
        for quad in &pass.quads {
            hasher.write(bytemuck::bytes_of(&[quad.corners, quad.uvs]));
            (quad.colors, quad.operator).hash(&mut hasher);
            match quad.source {
                Source::Texels(index) => self.wanted[index].0.hash(&mut hasher),
                Source::Layer(index) => self.scene.layers[index].0.hash(&mut hasher),
            }
        }
        hasher.digest()
    }

    fn spend_texels(&mut self, [width, height]: [u32; 2]) -> Result<(), RenderError> {
        self.usage.texels += u64::from(width) * u64::from(height);
        Ok(limits::FRAME_TEXELS.check(self.usage.texels)?)
    }
}
