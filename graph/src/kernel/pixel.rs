//! What every kernel knows of its pixel.

use kurbo::Rect;

use super::{Op, Real, Rgba, TINY, Word, Xy};

/// The inputs of every kernel begin with the left, top, width and height of a frame.
pub(super) const FRAME_INPUTS: u32 = 4;

/// A picture that a kernel reads.
#[derive(Clone, Copy)]
pub(crate) struct Source(pub(super) u8);

impl Source {
    /// The one that a filter changes.
    pub(crate) const OWN: Self = Self(0);

    /// At the pixel itself.
    pub(crate) fn color(self) -> Rgba {
        match self.0 {
            0 => Rgba([0, 1, 2, 3].map(|channel| Real::new(Op::Own(channel), &[]))),
            _ => Rgba::of_pixel(&self.pixel()),
        }
    }

    pub(crate) fn pixel(self) -> Word {
        Word(Real::new(Op::Here(self.0), &[]))
    }

    /// Between pixels it is blended, unless the canvas is pixel art.
    pub(crate) fn color_at(self, position: &Xy) -> Rgba {
        Rgba::of_pixel(&Word(Real::new(Op::Between(self.0), &position.0)))
    }

    /// It is never blended.
    pub(crate) fn pixel_at(self, position: &Xy) -> Word {
        Word(Real::new(Op::Nearest(self.0), &position.0))
    }
}

/// Its centre, in the picture's pixels.
pub(crate) fn position() -> Xy {
    Xy([0, 1].map(|axis| Real::new(Op::Position(axis), &[])))
}

/// The top left of the picture's frame.
pub(crate) fn corner() -> Xy {
    Xy([0, 1].map(input))
}

/// Of the picture's frame.
pub(crate) fn size() -> Xy {
    Xy([2, 3].map(input))
}

/// From 0 to 1 across the frame.
pub(crate) fn uv() -> Xy {
    uv_at(&position())
}

pub(crate) fn uv_at(position: &Xy) -> Xy {
    position.minus(&corner()).times(&size().map(|side| side.max(TINY).reciprocal()))
}

/// The position that has this [`uv`].
pub(crate) fn at_uv(uv: &Xy) -> Xy {
    uv.times(&size()).plus(&corner())
}

/// How wide a smooth edge is, in the picture's pixels. It is 0 on a pixel-art canvas.
pub(crate) fn grain() -> Real {
    Real::new(Op::Grain, &[])
}

pub(super) fn input(index: u32) -> Real {
    Real::new(Op::Input(index), &[])
}

pub(super) fn frame_inputs(frame: Rect) -> [f32; FRAME_INPUTS as usize] {
    [frame.x0, frame.y0, frame.width(), frame.height()].map(|number| number as f32)
}
