//! Wide blurs and outlines take short cuts. Each is held to the plain way of working it out, on both renderers.

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Compiler, DrawList, Folder};
use serde_json::{Value as Json, json};

use crate::project_text;

const SIDE: i32 = 200;

/// Alphas from 0 to 255, row by row.
struct Plane(Vec<f64>);

impl Plane {
    fn from_fn(alpha: impl Fn(i32, i32) -> f64) -> Self {
        Self((0..SIDE * SIDE).map(|index| alpha(index % SIDE, index / SIDE)).collect())
    }

    fn at(&self, x: i32, y: i32) -> f64 {
        if (0..SIDE).contains(&x) && (0..SIDE).contains(&y) { self.0[(y * SIDE + x) as usize] } else { 0.0 }
    }

    fn blurred(&self, deviation: f64) -> Self {
        let reach = (3.0 * deviation).ceil() as i32;
        let height = |offset: i32| (-0.5 * (f64::from(offset) / deviation).powi(2)).exp();
        let total: f64 = (-reach..=reach).map(height).sum();
        let taps: Vec<(i32, f64)> = (-reach..=reach).map(|offset| (offset, height(offset) / total)).collect();
        let across = Self::from_fn(|x, y| taps.iter().map(|(dx, weight)| self.at(x + dx, y) * weight).sum());
        Self::from_fn(|x, y| taps.iter().map(|(dy, weight)| across.at(x, y + dy) * weight).sum())
    }

    /// By discs of up to 4 px.
    fn grown(self, width: f64, is_crisp: bool) -> Self {
        if width <= 0.0 {
            return self;
        }
        let weight = |dx: i32, dy: i32| {
            let inside = width.min(4.0) - f64::from(dx).hypot(dy.into());
            if is_crisp { f64::from(inside >= -0.25) } else { (inside + 1.0).clamp(0.0, 1.0) }
        };
        let disc: Vec<_> = (-4..=4).flat_map(|dy| (-4..=4).map(move |dx| (dx, dy, weight(dx, dy)))).collect();
        let greatest =
            |x, y| disc.iter().map(|(dx, dy, weight)| self.at(x + dx, y + dy) * weight).fold(0.0, f64::max);
        Self::from_fn(greatest).grown(width - 4.0, is_crisp)
    }

    fn behind(self, front: &Self) -> Self {
        Self::from_fn(|x, y| front.at(x, y) + self.at(x, y) * (1.0 - front.at(x, y) / 255.0))
    }

    fn distance(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
    }
}

struct Bench {
    renderers: [Renderer; 2],
    pixel_art: bool,
}

impl Bench {
    fn new(pixel_art: bool) -> Self {
        Self {
            renderers: [Backend::Gpu, Backend::Cpu].map(|backend| Renderer::new(backend).unwrap()),
            pixel_art,
        }
    }

    /// Draws an effect on the `art`: a block, a faint one, fine stripes and a speck.
    fn draw(&mut self, it: Json) -> [Plane; 2] {
        let nodes = json!({
            "block": ["rect", { "size": [45, 39], "pivot": [1, 1] }],
            "faint": ["rect", { "size": [20, 30], "pivot": [-0.25, 1], "color": "#ffffff60" }],
            "line": ["rect", { "size": [2, 30], "pivot": [0, -0.1] }],
            "stripes": ["repeat", { "clip": "@line", "count": 9, "layout": "grid", "columns": 9, "spacing": 5 }],
            "speck": ["rect", { "size": 1, "pivot": [-42, -44] }],
            "art": ["stack", { "clips": ["@block", "@faint", "@stripes", "@speck"] }],
            "it": it,
        });
        let canvas = json!({ "size": [SIDE, SIDE], "pixel_art": self.pixel_art });
        let document = project_text(canvas, &nodes).parse().unwrap();
        let export = Export::new(Compiler::new(Folder::new(".")).compile(&document).output(None).unwrap());
        let mut list = DrawList::default();
        list.fill(&export.output.clip.at(0.0).unwrap()).unwrap();
        self.renderers.each_mut().map(|renderer| {
            let frame = renderer.render(&list, &export.view().unwrap()).unwrap();
            Plane(frame.pixels().iter().map(|pixel| pixel[3].into()).collect())
        })
    }

    fn art(&mut self) -> Plane {
        let [_, cpu] = self.draw(json!(["stack", { "clips": ["@art"] }]));
        cpu
    }

    #[track_caller]
    fn expect(&mut self, it: Json, expected: &Plane, tolerance: f64) {
        let [gpu, cpu] = self.draw(it.clone());
        assert!(gpu.distance(&cpu) <= 2.0, "the renderers differ by {}: {it}", gpu.distance(&cpu));
        for drawn in [gpu, cpu] {
            assert!(drawn.distance(expected) <= tolerance, "off by {}: {it}", drawn.distance(expected));
        }
    }
}

#[test]
fn blurs_shadows_and_glows_of_any_width_are_gaussian() {
    for pixel_art in [false, true] {
        let mut bench = Bench::new(pixel_art);
        let art = bench.art();
        for radius in [3.0, 8.0, 12.5, 21.0, 32.0] {
            let blurred = art.blurred(radius / 2.0);
            bench.expect(json!(["blur", { "clip": "@art", "radius": radius }]), &blurred, 4.0);
            let shadow =
                json!(["shadow", { "clip": "@art", "radius": radius, "offset": [0, 0], "color": "black" }]);
            bench.expect(shadow, &blurred.behind(&art), 4.0);
            let glow = bench.art().grown(radius / 4.0, pixel_art).blurred(radius / 3.0).behind(&art);
            bench.expect(json!(["glow", { "clip": "@art", "radius": radius }]), &glow, 4.0);
        }
    }
}

#[test]
fn outlines_of_any_width_keep_their_edges() {
    for pixel_art in [false, true] {
        let mut bench = Bench::new(pixel_art);
        let art = bench.art();
        for width in [1.0, 2.0, 5.5, 17.0, 32.0] {
            let expected = bench.art().grown(width, pixel_art).behind(&art);
            bench.expect(
                json!(["outline", { "clip": "@art", "width": width }]),
                &expected,
                if pixel_art { 1.0 } else { 2.5 },
            );
        }
    }
}
