//! The renderer for machines with no graphics driver. It follows the rules of graphics hardware, so each
//! renderer can check the other.

mod band;
mod block;
mod copy;
mod filter;
mod kernel;
mod piece;
mod samples;
mod shade;
mod spans;
mod spread;
mod sum;
mod surface;

use std::num::NonZeroUsize;

use fearless_simd::{Level, Simd, dispatch};
use flipwire_graph::{Cancel, DrawList, limits};
use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};
use rustc_hash::FxHashMap;

use self::{band::Band, surface::Surface};
use crate::{
    RenderError, View,
    scene::{Pass, Planner, Scene, SceneQuad, Source, with_spare},
};

/// The rows that one thread draws at a time; few enough for their samples to stay in cache.
const BAND_ROWS: usize = 32;
/// A band's quads lie far apart in memory. Copying this many in one go overlaps the waits for them.
const QUADS_AT_HAND: usize = 32;
const CENTRE: [f64; 1] = [0.5];
/// The standard pattern of 4× multisampling in Vulkan, Direct3D and Metal: how far across each sample lies, from
/// the top one down.
const ROTATED_GRID: [f64; 4] = [0.375, 0.875, 0.125, 0.625];

type Layers = FxHashMap<u64, Vec<[u8; 4]>>;

pub(crate) struct CpuRenderer {
    planner: Planner,
    /// The last frame's layers, by content.
    layers: Layers,
    /// The best instruction set that this processor has.
    level: Level,
    /// Without one it draws on rayon's global pool, which has a thread for each core.
    pool: Option<ThreadPool>,
}

impl Default for CpuRenderer {
    fn default() -> Self {
        Self {
            planner: Planner::new(limits::IMAGE_SIDE.max() as u32),
            layers: Layers::default(),
            level: Level::new(),
            pool: None,
        }
    }
}

impl CpuRenderer {
    pub(crate) fn on_threads(count: NonZeroUsize) -> Self {
        Self { pool: ThreadPoolBuilder::new().num_threads(count.get()).build().ok(), ..Self::default() }
    }

    /// Returns premultiplied pixels.
    pub(crate) fn draw(
        &mut self,
        list: &DrawList,
        view: &View,
        cancel: &Cancel,
    ) -> Result<Vec<[u8; 4]>, RenderError> {
        let Self { planner, layers, level, pool } = self;
        let mut draw = || {
            let scene = planner.plan(list, view)?;
            let mut earlier = std::mem::take(layers);
            for (key, pass) in &scene.layers {
                let pixels = match earlier.remove(key) {
                    Some(pixels) => pixels,
                    None => with_spare(draw_pass(*level, scene, layers, pass, [0; 4], cancel)?),
                };
                layers.insert(*key, pixels);
            }
            draw_pass(*level, scene, layers, &scene.main, scene.background, cancel)
        };
        match pool {
            Some(pool) => pool.install(draw),
            None => draw(),
        }
    }
}

fn draw_pass(
    level: Level,
    scene: &Scene,
    layers: &Layers,
    pass: &Pass,
    background: [u8; 4],
    cancel: &Cancel,
) -> Result<Vec<[u8; 4]>, RenderError> {
    let layer = |index: usize| (&layers[&scene.layers[index].0][..], scene.layers[index].1.final_size());
    let image = |source: Source| match source {
        Source::Texels(index) => (&scene.texels[index].pixels[..], scene.texels[index].key.size),
        Source::Layer(index) => layer(index),
    };
    let surface = |source: Source| {
        let (pixels, size) = image(source);
        let mut surface = Surface::new(pixels, size);
        if let Source::Texels(index) = source {
            surface.drawn = scene.texels[index].drawn;
        }
        surface
    };
    let pixels = match &pass.shading {
        Some(shading) => kernel::draw(level, shading, pass.size, layer, cancel),
        None if background == [0; 4]
            && let Some(pixels) = copy::copied(pass, image) =>
        {
            pixels
        }
        None => draw_quads(level, pass, &surface, background, scene.pixel_art, cancel),
    };
    if cancel.is_cancelled() {
        return Err(RenderError::Cancelled);
    }
    Ok(filter::apply(level, &pass.steps, pixels, pass.size))
}

fn draw_quads<'a>(
    level: Level,
    pass: &Pass,
    surface: &(dyn Fn(Source) -> Surface<'a> + Sync),
    background: [u8; 4],
    is_nearest: bool,
    cancel: &Cancel,
) -> Vec<[u8; 4]> {
    let [width, height] = pass.size.map(|side| side as usize);
    let mut bands = vec![Vec::new(); height.div_ceil(BAND_ROWS)];
    for quad in &pass.quads {
        let [a, b, c, d] = quad.corners.map(|[_, y]| y);
        let [top, bottom] = [a.min(b).min(c).min(d), a.max(b).max(c).max(d)].map(|y| y as usize / BAND_ROWS);
        bands.iter_mut().take(bottom + 1).skip(top).for_each(|band| band.push(quad));
    }
    let mut pixels = blank(width * height);
    let job = Job { level, width, surface, background, cancel };
    if pass.is_multisampled {
        job.draw_bands(|| Band::new(width, ROTATED_GRID, false), &bands, &mut pixels);
    } else {
        job.draw_bands(|| Band::new(width, CENTRE, is_nearest), &bands, &mut pixels);
    }
    pixels
}

/// What all the bands of a pass have in common.
struct Job<'a, 'b> {
    level: Level,
    width: usize,
    surface: &'b (dyn Fn(Source) -> Surface<'a> + Sync),
    background: [u8; 4],
    cancel: &'b Cancel,
}

impl Job<'_, '_> {
    fn draw_bands<const N: usize>(
        &self,
        new_band: impl Fn() -> Band<N> + Send + Sync,
        quads: &[Vec<&SceneQuad>],
        pixels: &mut [[u8; 4]],
    ) {
        let bands = pixels.par_chunks_mut(self.width * BAND_ROWS).zip(quads).enumerate();
        bands.for_each_init(new_band, |band, (index, (pixels, quads))| {
            band.begin(index * BAND_ROWS..index * BAND_ROWS + pixels.len() / self.width, self.background);
            dispatch!(self.level, simd => self.draw_band(simd, band, quads, pixels));
        });
    }

    #[inline(always)]
    fn draw_band<S: Simd, const N: usize>(
        &self,
        simd: S,
        band: &mut Band<N>,
        quads: &[&SceneQuad],
        pixels: &mut [[u8; 4]],
    ) {
        let mut at_hand = Vec::new();
        for quads in quads.chunks(QUADS_AT_HAND) {
            at_hand.clear();
            at_hand.extend(quads.iter().map(|quad| **quad));
            for quad in &at_hand {
                if self.cancel.is_cancelled() {
                    return;
                }
                band.draw(simd, quad, (self.surface)(quad.source));
            }
        }
        band.resolve(simd, pixels);
    }
}

/// Clear pixels, with room for the spare one that a layer gets.
fn blank(count: usize) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; count + 1];
    pixels.pop();
    pixels
}

#[test]
fn every_instruction_set_gives_the_same_bytes() {
    use flipwire_graph::{
        Bitmap, Blend, Color, Picture, Quad, Texture,
        kurbo::{Affine, Rect},
    };

    let art = Texture::image(Bitmap::from_fn([9, 7], |x, y| {
        [x * 29, y * 41, x * y * 5, 255 - x * 20].map(|level| level as u8)
    }));
    let area = Rect::new(0.0, 0.0, 30.0, 20.0);
    let quads = (0..40_u8).map(|index| {
        let mut quad = Quad::upright(art.clone(), area);
        quad.blend =
            [Blend::Normal, Blend::Add, Blend::Multiply, Blend::Screen, Blend::Erase][usize::from(index % 5)];
        quad.colors[1] =
            if index % 2 == 0 { Color::WHITE } else { Color::from_bytes([index * 6, 90, 200, 130]) };
        let turned = Affine::rotate(index.into()).then_translate((index.into(), 25.0).into());
        Picture::mesh(vec![quad], area).transformed(turned)
    });
    let mut list = DrawList::default();
    list.fill(&Picture::stack([effects_of_every_step()].into_iter().chain(quads).collect())).unwrap();
    for (pixel_art, smooth_edges) in [(false, true), (false, false), (true, false)] {
        let view = View { pixel_art, smooth_edges, ..View::new([61, 53]) };
        let draw = |level| {
            CpuRenderer { level, ..Default::default() }.draw(&list, &view, &Cancel::default()).unwrap()
        };
        let best = draw(Level::new());
        assert!(best == draw(Level::baseline()) && best.iter().any(|pixel| *pixel != best[0]));
        #[cfg(target_arch = "x86_64")]
        for level in [Level::new().as_sse4_2().map(Level::Sse4_2), Level::new().as_avx2().map(Level::Avx2)] {
            assert!(level.is_none_or(|level| best == draw(level)));
        }
    }
}

#[cfg(test)]
fn effects_of_every_step() -> flipwire_graph::Picture {
    let project = r#"{ "format": 1, "outputs": { "main": "it" }, "nodes": {
        "noise": { "type": "clouds", "in": { "kind": "cells", "cell": 9 } },
        "bent": { "type": "polar", "in": { "clip": { "wire": "noise" } } },
        "light": { "type": "levels", "in": { "clip": { "wire": "bent" }, "gamma": 1.7 } },
        "it": { "type": "dither", "in": { "clip": { "wire": "light" }, "colors": ["navy", "gray", "white"] } } } }"#;
    let compiled =
        flipwire_graph::Compiler::new(flipwire_graph::Folder::new("")).compile(&project.parse().unwrap());
    let [dithered, smooth] = ["it", "light"].map(|id| match compiled.value(id) {
        Ok(flipwire_graph::Value::Picture(clip)) => clip.at(0.0).unwrap(),
        _ => unreachable!(),
    });
    flipwire_graph::Picture::stack(vec![smooth, dithered.tinted(flipwire_graph::Color([1.0, 1.0, 1.0, 0.5]))])
}
