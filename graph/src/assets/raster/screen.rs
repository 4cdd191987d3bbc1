//! The picture that the frames of a GIF or an animated PNG are drawn on, one over another.

use crate::{Cell, assets::pixels::Rgba};

pub(super) struct Screen {
    size: [u32; 2],
    pixels: Rgba,
    /// What the last frame asked to have put in its place, each pixel with its index.
    restore: Vec<(u32, [u8; 4])>,
}

/// What becomes of a frame's area before the next is drawn.
#[derive(Clone, Copy)]
pub(super) enum Disposal {
    Keep,
    Clear,
    Restore,
}

impl Screen {
    pub(super) fn new(size: [u32; 2]) -> Self {
        Self { size, pixels: vec![[0; 4]; size[0] as usize * size[1] as usize], restore: Vec::new() }
    }

    pub(super) fn pixels(&self) -> Rgba {
        self.pixels.clone()
    }

    /// `paint` gets a column and a row of `area`, and the pixel that lies there now.
    pub(super) fn draw(
        &mut self,
        area: Cell,
        disposal: Disposal,
        paint: impl Fn([usize; 2], [u8; 4]) -> [u8; 4],
    ) {
        for (index, pixel) in self.restore.drain(..) {
            self.pixels[index as usize] = pixel;
        }
        let [width, height] =
            [0, 1].map(|axis| area.size[axis].min(self.size[axis].saturating_sub(area.origin[axis])));
        for y in 0..height {
            for x in 0..width {
                let index = (area.origin[1] + y) * self.size[0] + area.origin[0] + x;
                let pixel = &mut self.pixels[index as usize];
                match disposal {
                    Disposal::Keep => {}
                    Disposal::Clear => self.restore.push((index, [0; 4])),
                    Disposal::Restore => self.restore.push((index, *pixel)),
                }
                *pixel = paint([x as usize, y as usize], *pixel);
            }
        }
    }
}
