//! What each effect draws over a clear background, on both renderers.

use flipwire_export::Export;
use flipwire_gpu::{Backend, Frame, Renderer};
use flipwire_graph::{Compiler, DrawList, Folder};
use serde_json::{Value as Json, json};

use crate::project_text;

const CLEAR: [u8; 4] = [0; 4];
const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

struct Bench([Renderer; 2]);

impl Bench {
    fn new() -> Self {
        Self([Backend::Gpu, Backend::Cpu].map(|backend| Renderer::new(backend).unwrap()))
    }

    /// Draws the node `it`, which may use a red `square` from -4 to 4 and a blue `bar` from -8 to 0 across.
    #[track_caller]
    fn draw(&mut self, mut nodes: Json, scale: f64, pixel_art: bool) -> Frame {
        nodes["square"] = json!(["rect", { "size": 8, "color": "red" }]);
        nodes["bar"] = json!(["rect", { "size": [8, 4], "color": "blue", "pivot": [1, 0.5] }]);
        let document =
            project_text(json!({ "size": [32, 32], "pixel_art": pixel_art }), &nodes).parse().unwrap();
        let mut export =
            Export::new(Compiler::new(Folder::new(".")).compile(&document).output(None).unwrap());
        export.scale = scale;
        let mut list = DrawList::default();
        list.fill(&export.output.clip.at(0.5).unwrap()).unwrap();
        let [gpu, cpu] =
            self.0.each_mut().map(|renderer| renderer.render(&list, &export.view().unwrap()).unwrap());
        let weighted = |&[r, g, b, a]: &[u8; 4]| [r, g, b, 255].map(|c| u32::from(c) * u32::from(a) / 255);
        for (a, b) in gpu.pixels().iter().zip(cpu.pixels()) {
            assert!(
                weighted(a).into_iter().zip(weighted(b)).all(|(a, b)| a.abs_diff(b) <= 3),
                "{a:?}, {b:?}: {nodes}"
            );
        }
        cpu
    }

    /// The colours at some distances to the right of the middle, on both kinds of canvas.
    #[track_caller]
    fn expect(&mut self, nodes: Json, expected: &[(i32, [u8; 4])]) {
        for pixel_art in [false, true] {
            let frame = self.draw(nodes.clone(), 1.0, pixel_art);
            for &(x, color) in expected {
                let found = across(&frame, x);
                assert!(
                    found.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 2),
                    "{found:?} at {x}: {nodes}"
                );
            }
        }
    }
}

fn across(frame: &Frame, x: i32) -> [u8; 4] {
    let side = frame.size()[0] as i32;
    frame.pixels()[(side / 2 * side + side / 2 + x) as usize]
}

#[test]
fn blend_modes_change_only_what_overlaps() {
    let mut bench = Bench::new();
    for (mode, overlap) in
        [("add", [255, 128, 64, 255]), ("multiply", [128, 0, 0, 255]), ("screen", [255, 128, 64, 255])]
    {
        let nodes = json!({
            "wide": ["rect", { "size": 16, "color": "#808040" }],
            "top": ["blend", { "clip": "@wide", "mode": mode }],
            "it": ["stack", { "clips": ["@square", "@top"] }],
        });
        bench.expect(nodes, &[(0, overlap), (6, [128, 128, 64, 255]), (9, CLEAR)]);
    }
    for (mode, alpha) in [("add", 128), ("multiply", 112), ("screen", 112)] {
        let nodes = json!({
            "glass": ["rect", { "color": "#ffffff40" }],
            "pair": ["repeat", { "clip": "@glass", "count": 2 }],
            "it": ["blend", { "clip": "@pair", "mode": mode }],
        });
        bench.expect(nodes, &[(0, [255, 255, 255, alpha])]);
    }
}

#[test]
fn layers_keep_a_clear_background_clear() {
    let mut bench = Bench::new();
    let mut expect = |it: Json, expected: &[(i32, [u8; 4])]| {
        let both = json!(["stack", { "clips": ["@square", "@bar"] }]);
        bench.expect(
            json!({ "it": it, "both": both, "glass": ["rect", { "size": 8, "color": "#f0104080" }] }),
            expected,
        );
    };
    expect(
        json!(["layer", { "clip": "@both", "opacity": 0.5 }]),
        &[(-2, [0, 0, 255, 128]), (2, [255, 0, 0, 128]), (4, CLEAR)],
    );
    expect(json!(["mask", { "clip": "@square", "mask": "@bar" }]), &[(-5, CLEAR), (-1, RED), (0, CLEAR)]);
    expect(json!(["mask", { "clip": "@square", "mask": "@bar", "invert": true }]), &[(-1, CLEAR), (0, RED)]);
    expect(json!(["mask", { "clip": "@square", "mask": "@glass" }]), &[(0, [255, 0, 0, 128])]);
    expect(
        json!(["outline", { "clip": "@square", "width": 6, "color": "blue" }]),
        &[(3, RED), (4, BLUE), (9, BLUE), (10, CLEAR)],
    );
    expect(
        json!(["shadow", { "clip": "@square", "offset": [3, 0], "radius": 0 }]),
        &[(3, RED), (6, [0, 0, 0, 128]), (7, CLEAR)],
    );
    expect(json!(["flash", { "clip": "@glass" }]), &[(0, [255, 255, 255, 128]), (4, CLEAR)]);
    expect(
        json!(["flash", { "clip": "@square", "color": "blue", "amount": 0.5 }]),
        &[(0, [127, 0, 128, 255])],
    );
    expect(json!(["palette", { "clip": "@glass" }]), &[(0, [255, 0, 77, 128]), (4, CLEAR)]);
    expect(
        json!(["palette", { "clip": "@both", "colors": ["navy", "maroon"] }]),
        &[(-1, [0, 0, 128, 255]), (0, [128, 0, 0, 255])],
    );
    expect(json!(["pixelate", { "clip": "@square", "size": 6 }]), &[(-6, RED), (5, RED), (6, CLEAR)]);
}

#[test]
fn blurs_and_outlines_follow_the_scale_and_do_not_darken() {
    let mut bench = Bench::new();
    for scale in [1, 2, 4] {
        let mut draw = |it: Json| bench.draw(json!({ "it": it }), scale.into(), false);
        let outline = draw(json!(["outline", { "clip": "@square", "color": "blue" }]));
        assert_eq!([across(&outline, 6 * scale - 1), across(&outline, 6 * scale)], [BLUE, CLEAR]);
        let blur = draw(json!(["blur", { "clip": "@square" }]));
        let total: f64 = blur.pixels().iter().map(|pixel| f64::from(pixel[3]) / 255.0).sum();
        assert!((total / f64::from(64 * scale * scale) - 1.0).abs() < 0.02, "the blur holds {total}");
        let [red, _, _, alpha] = across(&blur, 6 * scale);
        assert!(red == 255 && (24..42).contains(&alpha), "one deviation out, red is {red} and alpha {alpha}");
        let glow = draw(json!(["glow", { "clip": "@square", "color": "blue", "radius": 6 }]));
        let [_, _, blue, alpha] = across(&glow, 6 * scale);
        assert!(
            across(&glow, 0) == RED && blue == 255 && (60..130).contains(&alpha),
            "the glow's alpha is {alpha}"
        );
    }
}

#[test]
fn a_layer_far_larger_than_the_view_stays_sharp() {
    let nodes = json!({
        "floor": ["rect", { "size": 60000, "color": "red", "pivot": [1, 0.5] }],
        "it": ["outline", { "clip": "@floor", "color": "blue" }],
    });
    Bench::new().expect(nodes, &[(-1, RED), (0, BLUE), (1, BLUE), (2, CLEAR)]);
}

#[test]
fn shapes_have_fills_gradients_outlines_and_round_corners() {
    let mut bench = Bench::new();
    let mut expect = |it: Json, expected: &[(i32, [u8; 4])]| bench.expect(json!({ "it": it }), expected);
    let edged = json!({ "size": 16, "color": "red", "outline": 4, "outline_color": "blue" });
    expect(json!(["rect", edged]), &[(5, RED), (6, BLUE), (9, BLUE), (10, CLEAR)]);
    expect(json!(["ellipse", edged]), &[(4, RED), (7, BLUE), (11, CLEAR)]);
    expect(
        json!(["ellipse", { "size": 4, "outline": 20, "outline_color": "blue" }]),
        &[(0, BLUE), (4, BLUE), (10, BLUE)],
    );
    expect(
        json!(["star", { "radius": 3, "outline": 250, "outline_color": "blue" }]),
        &[(0, BLUE), (15, BLUE)],
    );
    let ramp = json!({ "size": 16, "color": "red", "gradient": "linear", "to": "blue", "angle": 0 });
    expect(json!(["rect", ramp]), &[(-8, [247, 0, 8, 255]), (7, [8, 0, 247, 255])]);
    expect(
        json!(["rect", { "size": 16, "color": "red", "radius": 6, "pivot": [0, 0] }]),
        &[(0, CLEAR), (8, RED)],
    );
    expect(json!(["polygon", { "size": 20, "sides": 4, "color": "red" }]), &[(7, RED), (10, CLEAR)]);
    expect(
        json!(["star", { "size": 30, "points": 2, "inner": 0.2, "color": "red" }]),
        &[(1, RED), (3, CLEAR)],
    );
    expect(
        json!(["shape", { "path": "M2 -9 H6 V9 H2 Z", "color": "red" }]),
        &[(1, CLEAR), (2, RED), (6, CLEAR)],
    );
    let text = bench.draw(json!({ "it": ["text", { "text": "So", "size": 14 }] }), 1.0, true);
    assert!(
        text.pixels().contains(&[255; 4]) && text.pixels().iter().all(|pixel| [0, 255].contains(&pixel[3]))
    );
}

#[test]
fn a_crossfade_stays_opaque_where_both_ends_are() {
    let nodes = json!({
        "both": ["concat", { "clips": ["@square", "@bar"], "each": 2 }],
        "it": ["crossfade", { "clip": "@both" }],
    });
    Bench::new().expect(nodes, &[(-6, [0, 0, 255, 128]), (-2, [128, 0, 128, 255]), (2, [255, 0, 0, 128])]);
}
