//! A page cut into upright strips, which lifts like a stiff leaf.

use std::f64::consts::{PI, TAU};

use kurbo::{Point, Vec2};

use super::{Paper, Pose, Sides, darkened, shadow};
use crate::{
    Color, Quad, Texture,
    path::unit,
    picture::{Face, Vertex},
};

/// A page at rest is this many times its stated width.
pub(super) const RESTING_WIDTH: f64 = 1.1;

pub(crate) struct Strips {
    /// Where the cuts are, rising from 0 at the spine to 1 at the edge.
    pub(crate) divisions: Vec<f64>,
    /// How far the block of pages lifts a resting page.
    pub(crate) thickness: f64,
}

#[derive(Clone, Copy)]
struct Cut {
    u: f64,
    top: Point,
}

impl Strips {
    pub(super) fn tip(&self, paper: &Paper, pose: Pose) -> Point {
        self.cuts(paper, pose.progress).last().map_or(Point::ZERO, |edge| edge.top + (0.0, paper.size.height))
    }

    pub(super) fn draw(&self, paper: &Paper, sides: &Sides, pose: Pose, quads: &mut Vec<Quad>) {
        if pose.shading > 0.0 && pose.progress > 0.0 && pose.progress < 1.0 {
            self.cast_shadow(paper, pose, quads);
        }
        let cuts = self.cuts(paper, pose.progress);
        let tint = |index: usize| {
            let slope = cuts[(index + 1).min(cuts.len() - 1)].top - cuts[index.saturating_sub(1)].top;
            darkened(pose.shading * 0.8 * (1.0 - unit(slope).map_or(1.0, |slope| slope.x.abs())))
        };
        let back = sides.back.as_ref().map(Face::mirrored);
        for (index, &[inner, outer]) in cuts.array_windows().enumerate() {
            let face = if outer.top.x >= inner.top.x { &sides.front } else { &back };
            quads.extend(
                face.as_ref()
                    .map(|face| strip(face, paper, [(inner, tint(index)), (outer, tint(index + 1))])),
            );
        }
    }

    fn cuts(&self, paper: &Paper, progress: f64) -> Vec<Cut> {
        let width = paper.size.width;
        let cut = |&u: &f64| {
            let radius = width * u * (0.9 + 0.2 * libm::cos(TAU * progress));
            let swept = |share: f64| (share + libm::pow(share, u)) / 2.0;
            let (sin, cos) = libm::sincos(
                PI * if paper.is_forward { 1.0 - swept(1.0 - progress) } else { swept(progress) },
            );
            let x = radius * cos;
            let from_crest = 1.0 - (10.0 * x.abs() / width).min(1.0);
            let lift = (radius * sin).max(self.thickness * (1.0 - from_crest * from_crest).sqrt());
            Cut { u, top: Point::new(x, -lift) }
        };
        self.divisions.iter().map(cut).collect()
    }

    /// Darkens the resting pages near the spine, further out on the side that the page leans over.
    fn cast_shadow(&self, paper: &Paper, pose: Pose, quads: &mut Vec<Quad>) {
        let face = Face::plain(Texture::solid());
        let depth = pose.shading * 0.8 * libm::sin(PI * pose.progress);
        let sides = [(0.0, 1.0 - pose.progress), (1.0, pose.progress)].into_iter().zip(pose.lies_over);
        for ((rest, lean), _) in sides.filter(|(_, has_page)| *has_page) {
            let shaded = |cut: Cut| (cut, shadow::ink(depth * (1.0 - cut.u / (0.3 + 0.7 * lean)).max(0.0)));
            quads.extend(
                self.cuts(paper, rest)
                    .array_windows()
                    .map(|pair: &[Cut; 2]| strip(&face, paper, pair.map(shaded))),
            );
        }
    }
}

fn strip(face: &Face, paper: &Paper, [inner, outer]: [(Cut, Color); 2]) -> Quad {
    let vertex = |((cut, tint), v): ((Cut, Color), f64)| Vertex {
        at: cut.top + Vec2::new(0.0, v * paper.size.height),
        uv: Vec2::new(cut.u, v),
        tint,
    };
    face.quad([(inner, 0.0), (outer, 0.0), (outer, 1.0), (inner, 1.0)].map(vertex))
}
