//! Loads the project, and draws the hero and its surroundings in the game's render pass.

use std::path::Path;

use flipwire_gpu::{GpuRenderer, Target, View, wgpu};
use flipwire_graph::{
    Color, Compiler, Document, DrawList, Folder, Picture, Texture,
    kurbo::{Affine, Point, Rect},
};

use crate::{
    Gpu, Result,
    hero::{FLOORS, Hero},
};

pub(crate) struct Level {
    pub(crate) hero: Hero,
    scenery: Picture,
    renderer: GpuRenderer,
    list: DrawList,
}

impl Level {
    pub(crate) fn load(folder: &Path, gpu: &Gpu) -> Result<Self> {
        let project =
            Compiler::new(Folder::new(folder)).compile(&Document::open(&folder.join("hero.flipwire"))?);
        let mut scenery = vec![project.output(Some("meadow"))?.clip.at(0.0)?];
        let ledge = project.output(Some("ledge"))?.clip.at(0.0)?;
        for floor in &FLOORS[1..] {
            scenery.push(ledge.clone().transformed(Affine::translate(floor.origin().to_vec2())));
        }
        Ok(Self {
            hero: Hero::new(&project)?,
            scenery: Picture::stack(scenery),
            renderer: GpuRenderer::new(&gpu.device, &gpu.queue)?,
            list: DrawList::default(),
        })
    }

    pub(crate) fn draw(&mut self, pass: &mut wgpu::RenderPass<'_>, to: &wgpu::Texture) -> Result {
        let mut pictures = vec![self.scenery.clone()];
        pictures.extend(self.hero.footprints.iter().map(footprint));
        pictures.push(self.hero.picture()?);
        self.list.fill(&Picture::stack(pictures))?;

        let mut view = View::new([to.width(), to.height()]);
        let zoom = f64::min(f64::from(to.width()) / FLOORS[0].x1, f64::from(to.height()) / FLOORS[0].y1);
        view.transform = Affine::scale(zoom);
        view.pixel_art = true;
        self.renderer.prepare(&self.list, &view, Target::new(to.format()))?.draw(pass);
        Ok(())
    }
}

fn footprint(at: &Point) -> Picture {
    let area = Rect::new(-2.0, 0.0, 2.0, 1.0) + at.round().to_vec2();
    Picture::sprite(Texture::solid(), area).tinted(Color::from_bytes([36, 96, 76, 255]))
}
