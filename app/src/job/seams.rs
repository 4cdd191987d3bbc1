//! The loop check, which draws each seam to learn whether it can be seen.

use std::collections::BTreeSet;

use flipwire_gpu::{Backend, Frame, Renderer, View};
use flipwire_graph::{
    Cancel, Compiled, DrawList, Instant, LoopCheck, Output, Paint, Picture, Quad, Seam, Time,
    kurbo::{Affine, Rect},
};

/// Pixels that differ by no more than this look the same.
const TOLERANCE: u32 = 12;
/// How far snapping and smoothing may carry a thing past its bounds, in pixels.
const FRINGE: f64 = 2.0;

/// The loop check, keeping only each node's first seam that can be seen. A pattern that slides by one tile jumps,
/// but looks as it did. `view` is asked for only if there is a seam, as fitting a canvas samples every frame.
pub(crate) fn check_loops(
    compiled: &Compiled,
    output: &Output,
    max_steps: u64,
    view: impl FnOnce() -> Option<View>,
    cancel: &Cancel,
) -> LoopCheck {
    let mut check = compiled.check_loops(output, max_steps, cancel);
    if check.seams.is_empty() {
        return check;
    }
    let Some(mut renderer) = view().and_then(|view| SeamRenderer::new(output, view)) else { return check };
    let mut named = BTreeSet::new();
    check.seams.retain(|seam| {
        !named.contains(&seam.warning.node)
            && !cancel.is_cancelled()
            && renderer.is_visible(seam)
            && named.insert(seam.warning.node.clone())
    });
    check
}

/// Draws only the parts of the canvas in which things jump.
struct SeamRenderer<'a> {
    output: &'a Output,
    /// One draws the things alone and one the whole scene, so that each keeps its textures.
    alone: Comparer,
    whole: Comparer,
    /// Both sides of the last restart, which the next seam may share.
    scene: Option<(Time, [DrawList; 2])>,
}

struct Comparer {
    renderer: Renderer,
    view: View,
    #[cfg(test)]
    drawn_pixels: u64,
}

impl<'a> SeamRenderer<'a> {
    fn new(output: &'a Output, view: View) -> Option<Self> {
        let comparer = || {
            Some(Comparer {
                renderer: Renderer::new(Backend::Cpu).ok()?,
                view,
                #[cfg(test)]
                drawn_pixels: 0,
            })
        };
        Some(Self { output, alone: comparer()?, whole: comparer()?, scene: None })
    }

    /// Alone, the things escape any mask; in the whole frame, a flipbook may turn at the same instant. So the
    /// jump must show in both.
    fn is_visible(&mut self, Seam { at, sides, is_turn, .. }: &Seam) -> bool {
        // Turning resamples edges, so a star that lands on itself is the same only to within a pixel.
        let slack = u32::from(*is_turn);
        let things = sides.each_ref().map(flattened);
        // One thing mostly settles it, however widely the rest are spread.
        let first = things.iter().filter_map(|list| list.quads().first().map(Quad::bounds));
        let mut areas: Vec<Rect> = first.chain(things.iter().filter_map(DrawList::bounds)).collect();
        if !self.alone.differ(&things, &areas, slack) {
            return false;
        }
        self.scene.take_if(|(known, _)| known != at);
        let (_, scene) = self.scene.get_or_insert_with(|| {
            let sides = [Instant::just_before(at.seconds()), (*at).into()];
            (*at, sides.map(|side| flattened(&self.output.clip.at(side).unwrap_or_default())))
        });
        // A thing that is covered may still cast a glow, anywhere in the layer that holds it.
        let is_layer = |quad: &&Quad| matches!(quad.texture.paint(), Paint::Layer { .. });
        let layers = scene.iter().flat_map(DrawList::quads).filter(is_layer).map(Quad::bounds);
        let around: Vec<Rect> =
            layers.filter(|layer| areas.iter().any(|area| area.overlaps(*layer))).collect();
        areas.extend(around.into_iter().reduce(|a, b| a.union(b)));
        self.whole.differ(scene, &areas, slack)
    }
}

impl Comparer {
    /// Whether the two look different in any of `areas`, which are in the picture's coordinates. What cannot be
    /// drawn counts as different.
    fn differ(&mut self, sides: &[DrawList; 2], areas: &[Rect], slack: u32) -> bool {
        let canvas = Rect::new(0.0, 0.0, self.view.size[0].into(), self.view.size[1].into());
        let mut compared: Vec<Rect> = Vec::new();
        for area in areas {
            let pixels = self.view.transform.transform_rect_bbox(*area).inflate(FRINGE, FRINGE).expand();
            let pixels = pixels.intersect(canvas);
            if pixels.is_zero_area() || compared.iter().any(|earlier| earlier.contains_rect(pixels)) {
                continue;
            }
            // The pixels at its edge need their neighbours.
            let window = pixels.inflate(slack.into(), slack.into()).intersect(canvas);
            let [Some(a), Some(b)] = sides.each_ref().map(|list| self.draw(list, window)) else {
                return true;
            };
            let inner = pixels - window.origin().to_vec2();
            if a != b && (strays(&a, &b, inner, slack) || strays(&b, &a, inner, slack)) {
                return true;
            }
            compared.push(pixels);
        }
        false
    }

    fn draw(&mut self, list: &DrawList, window: Rect) -> Option<Frame> {
        let mut view = self.view;
        view.size = [window.width() as u32, window.height() as u32];
        view.transform = Affine::translate(-window.origin().to_vec2()) * view.transform;
        #[cfg(test)]
        {
            self.drawn_pixels += window.area() as u64;
        }
        self.renderer.render(list, &view).ok()
    }
}

/// A picture that came from a node is within the limits of a list.
fn flattened(picture: &Picture) -> DrawList {
    let mut list = DrawList::default();
    list.fill(picture).ok();
    list
}

/// Whether any pixel in `area` lies outside the range of those within `slack` of it in the other frame.
fn strays(frame: &Frame, other: &Frame, area: Rect, slack: u32) -> bool {
    let [width, height] = frame.size();
    let weighted = |frame: &Frame, x: u32, y: u32| {
        let [r, g, b, a] = frame.pixels()[(y * width + x) as usize];
        [r, g, b, u8::MAX].map(|channel| u32::from(channel) * u32::from(a) / 255)
    };
    let near = |at: u32, side: u32| at.saturating_sub(slack)..(at + slack + 1).min(side);
    let [left, top, right, bottom] = [area.x0, area.y0, area.x1, area.y1].map(|edge| edge as u32);
    let places = (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y)));
    places.filter(|&(x, y)| weighted(frame, x, y) != weighted(other, x, y)).any(|(x, y)| {
        let around = || near(y, height).flat_map(|y| near(x, width).map(move |x| weighted(other, x, y)));
        weighted(frame, x, y).into_iter().enumerate().any(|(channel, own)| {
            around().all(|pixel| pixel[channel] + TOLERANCE < own)
                || around().all(|pixel| pixel[channel] > own + TOLERANCE)
        })
    })
}

#[test]
fn a_small_jump_across_a_large_canvas_draws_few_pixels() {
    let text = r#"{ "format": 1, "canvas": { "size": [3840, 2160] }, "outputs": { "main": "ever" }, "nodes": {
        "dot": { "type": "rect", "in": { "size": 8 } },
        "slide": { "type": "tween", "in": { "from": [-1900, -1000], "to": [1900, 1000] } },
        "moved": { "type": "transform", "in": { "clip": { "wire": "dot" }, "position": { "wire": "slide" } } },
        "ever": { "type": "loop", "in": { "clip": { "wire": "moved" } } }
    } }"#;
    let compiled =
        flipwire_graph::Compiler::new(flipwire_graph::Folder::new(".")).compile(&text.parse().unwrap());
    let output = compiled.output(None).unwrap();
    let view = flipwire_export::Export::new(output.clone()).view().unwrap();
    let mut renderer = SeamRenderer::new(&output, view).unwrap();
    assert!(renderer.is_visible(&compiled.seams(&output, &Cancel::default())[0]));
    assert!(renderer.alone.drawn_pixels + renderer.whole.drawn_pixels < 1000);
}
