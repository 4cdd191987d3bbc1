//! The marks with which an art file says how a panel stretches. They travel with its texture.

use std::sync::Arc;

use kurbo::{Affine, Rect};

use super::{DrawList, Picture, Quad, probe::unit_square_to};
use crate::limits;

/// An Aseprite slice that has a centre.
#[derive(Clone, Debug)]
pub(crate) struct NinePatch {
    pub(crate) name: Arc<str>,
    pub(crate) bounds: Rect,
    pub(crate) center: Rect,
    /// Whether the slice is its whole frame, so that nothing is to be cut away.
    pub(crate) is_whole: bool,
}

impl NinePatch {
    pub(crate) fn transformed(&self, transform: Affine) -> Self {
        Self {
            bounds: transform.transform_rect_bbox(self.bounds),
            center: transform.transform_rect_bbox(self.center),
            ..self.clone()
        }
    }
}

impl Quad {
    /// Marks the texture with patches that are given where the quad lies.
    pub(crate) fn mark(&mut self, patches: impl ExactSizeIterator<Item = NinePatch>) {
        if patches.len() > 0
            && let Some(to_uvs) = self.sprite_mapping().map(Affine::inverse)
        {
            self.texture =
                self.texture.with_nine_patches(patches.map(|patch| patch.transformed(to_uvs)).collect());
        }
    }
}

impl Picture {
    /// Those of the rearmost art that has any, where transforms and effects have carried them.
    pub(crate) fn nine_patches(&self) -> Vec<NinePatch> {
        self.find_patches(&mut limits::LAYER_DEPTH.max()).unwrap_or_default()
    }

    fn find_patches(&self, layers_left: &mut u64) -> Option<Vec<NinePatch>> {
        let mut list = DrawList::default();
        list.fill(self).ok()?;
        list.quads().iter().find_map(|quad| {
            let (patches, to_uvs) = match quad.texture.paint().shown_layer() {
                Some((content, frame)) => {
                    *layers_left = layers_left.checked_sub(1)?;
                    (content.find_patches(layers_left)?, unit_square_to(frame).inverse())
                }
                None if quad.texture.nine_patches().is_empty() => return None,
                None => (quad.texture.nine_patches().to_vec(), Affine::IDENTITY),
            };
            let transform = quad.sprite_mapping()? * to_uvs;
            Some(patches.iter().map(|patch| patch.transformed(transform)).collect())
        })
    }
}
