//! Pixel effects, on both renderers.

mod exports;
mod filters;
mod palettes;
mod random_kernels;
mod scripts;
mod sources;

use std::{fs, path::Path};

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Compiled, Compiler, Folder, Time};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use crate::project_text;

/// What the renderers may differ by, in 255ths.
const TOLERANCE: u8 = 3;
const SIZE: [u32; 2] = [32, 24];

/// A folder with `art.png`, which the node `art` shows from the canvas's top left.
struct Studio {
    folder: TempDir,
    canvas: Json,
    renderers: [Renderer; 2],
}

/// Opaque, and no pixel is like its neighbours.
fn speckles() -> RgbaImage {
    RgbaImage::from_fn(SIZE[0], SIZE[1], |x, y| {
        let mixed = (x * 7919 + y * 104_729 + 1).wrapping_mul(0x9e37_79b1);
        let [red, green, blue, _] = (mixed ^ mixed >> 15).wrapping_mul(0x85eb_ca6b).to_be_bytes();
        Rgba([red, green, blue, 255])
    })
}

impl Studio {
    fn new(art: &RgbaImage) -> Self {
        let folder = tempfile::tempdir().unwrap();
        art.save(folder.path().join("art.png")).unwrap();
        Self {
            folder,
            canvas: json!({ "size": [art.width(), art.height()], "origin": [0, 0] }),
            renderers: [Backend::Gpu, Backend::Cpu].map(|backend| Renderer::new(backend).unwrap()),
        }
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Also saves them as `p.flipwire`.
    fn compile(&self, mut nodes: Json) -> Compiled {
        nodes["art"] = json!(["image", { "source": "art.png", "pivot": [0, 0] }]);
        let text = project_text(self.canvas.clone(), &nodes);
        fs::write(self.path().join("p.flipwire"), &text).unwrap();
        Compiler::new(Folder::new(self.path())).compile(&text.parse().unwrap())
    }

    /// The node `it`, by wgpu and then on the CPU.
    fn on_each(&mut self, nodes: &Json, seconds: f64) -> [RgbaImage; 2] {
        let export = Export::new(self.compile(nodes.clone()).output(None).unwrap());
        self.renderers.each_mut().map(|renderer| {
            let frame = export.draw(Time::from_seconds(seconds).unwrap(), renderer).unwrap();
            RgbaImage::from_vec(frame.size()[0], frame.size()[1], frame.pixels().concat()).unwrap()
        })
    }

    /// The CPU's picture, which wgpu's matches but for a few pixels on a threshold.
    #[track_caller]
    fn draw_at(&mut self, nodes: &Json, seconds: f64) -> RgbaImage {
        let [gpu, cpu] = self.on_each(nodes, seconds);
        let share = share_unlike(&gpu, &cpu);
        assert!(share <= 0.01, "the renderers differ in {share} of {nodes}");
        cpu
    }

    #[track_caller]
    fn draw(&mut self, it: Json) -> RgbaImage {
        self.draw_at(&json!({ "it": it }), 0.0)
    }

    fn refusal(&self, nodes: Json) -> String {
        self.compile(nodes).value("it").map(drop).unwrap_err().to_string()
    }
}

/// Colour counts for as much as it shows.
fn share_unlike(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let weighted =
        |&Rgba([r, g, b, a]): &Rgba<u8>| [r, g, b, 255].map(|level| u32::from(level) * u32::from(a) / 255);
    let differs = |&(a, b): &(&Rgba<u8>, &Rgba<u8>)| {
        weighted(a).iter().zip(weighted(b)).any(|(a, b)| a.abs_diff(b) > TOLERANCE.into())
    };
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / a.pixels().len() as f64
}

/// `formula` takes a pixel's place and its colour, and gives a colour, all from 0 to 1.
fn by_formula(art: &RgbaImage, formula: impl Fn([f64; 2], [f64; 4]) -> [f64; 4]) -> RgbaImage {
    RgbaImage::from_fn(art.width(), art.height(), |x, y| {
        let uv =
            [(f64::from(x) + 0.5) / f64::from(art.width()), (f64::from(y) + 0.5) / f64::from(art.height())];
        Rgba(
            formula(uv, art[(x, y)].0.map(|level| f64::from(level) / 255.0))
                .map(|share| (share * 255.0).round() as u8),
        )
    })
}

fn brightness([red, green, blue, _]: [f64; 4]) -> f64 {
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

/// How far apart two pictures' reds are, on average.
fn gap(a: &RgbaImage, b: &RgbaImage) -> f64 {
    a.pixels().zip(b.pixels()).map(|(a, b)| f64::from(a[0].abs_diff(b[0]))).sum::<f64>()
        / a.pixels().len() as f64
}

/// The picture moved right and down, with what leaves coming in at the other side.
fn rolled(art: &RgbaImage, right: u32, down: u32) -> RgbaImage {
    let (width, height) = art.dimensions();
    RgbaImage::from_fn(width, height, |x, y| art[((x + width - right) % width, (y + height - down) % height)])
}
