//! A sheet of paper, turning about a spine that runs straight down.

mod corner;
mod shadow;
mod strips;

use kurbo::{Affine, Point, Rect, Size, Vec2};

pub(crate) use self::{corner::Corner, strips::Strips};
use crate::{Color, Picture, Quad, picture::Face};

/// How a page bends.
pub(crate) enum Model {
    Strips(Strips),
    Corner(Corner),
}

pub(crate) struct Paper {
    pub(crate) size: Size,
    /// Where the top of the spine is. The models take it for (0, 0).
    pub(crate) spine: Vec2,
    pub(crate) model: Model,
    /// Whether the page is on its way from right to left.
    pub(crate) is_forward: bool,
}

/// A page at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Pose {
    /// 0 on the right, and 1 on the left.
    pub(crate) progress: f64,
    /// Where the corner model's corner is held, in place of its own path.
    pub(crate) pull: Option<Point>,
    pub(crate) shading: f64,
    /// Whether a page rests beneath, on the right and on the left, to take a shadow with hard edges.
    pub(crate) lies_over: [bool; 2],
}

/// The two sides of a page. One that is `None` is not drawn.
#[derive(Default)]
pub(crate) struct Sides {
    pub(crate) front: Option<Face>,
    pub(crate) back: Option<Face>,
}

impl Paper {
    /// Where the free corner is.
    pub(crate) fn tip(&self, pose: Pose) -> Point {
        let tip = match &self.model {
            Model::Strips(strips) => strips.tip(self, pose),
            Model::Corner(corner) => corner.tip(self, pose),
        };
        tip + self.spine
    }

    pub(crate) fn draw(&self, sides: &Sides, pose: Pose, quads: &mut Vec<Quad>) {
        match &self.model {
            Model::Strips(strips) => strips.draw(self, sides, pose, quads),
            Model::Corner(corner) => corner.draw(self, sides, pose, quads),
        }
    }

    /// The frame is that of the open book, so that it stays put while pages turn.
    pub(crate) fn picture(&self, quads: Vec<Quad>) -> Picture {
        let (width, top) = match &self.model {
            Model::Strips(strips) => (self.size.width * strips::RESTING_WIDTH, -strips.thickness),
            Model::Corner(_) => (self.size.width, 0.0),
        };
        let picture = Picture::mesh(quads, Rect::new(-width, top, width, self.size.height));
        if self.spine == Vec2::ZERO { picture } else { picture.transformed(Affine::translate(self.spine)) }
    }
}

fn darkened(amount: f64) -> Color {
    let level = (1.0 - amount).clamp(0.0, 1.0) as f32;
    Color([level, level, level, 1.0])
}
