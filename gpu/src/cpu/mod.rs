//! The renderer for machines with no graphics driver. It follows the rules of graphics hardware, so each
//! renderer can check the other.

mod filter;
mod shade;
mod triangle;

use flipwire_graph::{DrawList, limits};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::{shade::Surface, triangle::Band};
use crate::{
    RenderError, View,
    scene::{Pass, Planner, Scene, Source},
};

/// The rows that one thread draws at a time; few enough for their samples to stay in cache.
const BAND_ROWS: usize = 32;
const CENTRE: [[f64; 2]; 1] = [[0.5, 0.5]];
/// The standard pattern of 4× multisampling in Vulkan, Direct3D and Metal.
const ROTATED_GRID: [[f64; 2]; 4] = [[0.375, 0.125], [0.875, 0.375], [0.125, 0.625], [0.625, 0.875]];

type Layers = FxHashMap<u64, Vec<[u8; 4]>>;

pub(crate) struct CpuRenderer {
    planner: Planner,
    /// The last frame's layers, by content.
    layers: Layers,
}

impl Default for CpuRenderer {
    fn default() -> Self {
        Self { planner: Planner::new(limits::IMAGE_SIDE.max() as u32), layers: Layers::default() }
    }
}

impl CpuRenderer {
    /// Returns premultiplied pixels.
    pub(crate) fn draw(&mut self, list: &DrawList, view: &View) -> Result<Vec<[u8; 4]>, RenderError> {
        let scene = self.planner.plan(list, view)?;
        let mut earlier = std::mem::take(&mut self.layers);
        for (key, pass) in &scene.layers {
            let pixels = earlier.remove(key).unwrap_or_else(|| draw_pass(scene, &self.layers, pass, [0; 4]));
            self.layers.insert(*key, pixels);
        }
        Ok(draw_pass(scene, &self.layers, &scene.main, scene.background))
    }
}

fn draw_pass(scene: &Scene, layers: &Layers, pass: &Pass, background: [u8; 4]) -> Vec<[u8; 4]> {
    let surface = |source: Source| match source {
        Source::Texels(index) => Surface::new(&scene.texels[index].pixels, scene.texels[index].key.size),
        Source::Layer(index) => Surface::new(&layers[&scene.layers[index].0], scene.layers[index].1.size),
    };
    let width = pass.size[0] as usize;
    let mut pixels = vec![background; width * pass.size[1] as usize];
    pixels.par_chunks_mut(width * BAND_ROWS).enumerate().for_each(|(index, rows)| {
        if scene.pixel_art {
            Band::draw(rows, width, index * BAND_ROWS, CENTRE, &pass.quads, surface);
        } else {
            Band::draw(rows, width, index * BAND_ROWS, ROTATED_GRID, &pass.quads, surface);
        }
    });
    pass.steps.iter().fold(pixels, |pixels, step| filter::apply(step, &pixels, pass.size))
}
