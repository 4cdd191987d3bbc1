//! Stops a reader before it has made too many layers.

use crate::{assets::ReadError, limits};

#[derive(Default)]
pub(crate) struct Census {
    layers: usize,
    pixels: usize,
}

impl Census {
    pub(crate) fn layers(&self) -> usize {
        self.layers
    }

    /// `depth` is how many groups the layer lies in.
    pub(crate) fn add_layer(&mut self, depth: usize) -> Result<(), ReadError> {
        self.layers += 1;
        limits::ART_LAYERS.check(self.layers)?;
        Ok(limits::ART_LAYER_DEPTH.check(depth)?)
    }

    pub(crate) fn add_pixels(&mut self, count: usize) -> Result<(), ReadError> {
        limits::IMAGE_PIXELS.check(count)?;
        self.pixels = self.pixels.saturating_add(count);
        Ok(limits::ART_LAYER_PIXELS.check(self.pixels)?)
    }
}
