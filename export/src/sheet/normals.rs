//! The normal map that a sheet can carry.

use flipwire_graph::{Anim, Color, Output, Picture, limits};

use crate::{Export, ExportError};

/// The normal of a surface that faces the viewer.
pub(super) const FLAT: [u8; 4] = [128, 128, 255, 255];

/// How a sheet's normals are made, for a clip that has no [output of them](Self::output_for).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NormalMap {
    /// How high white stands above black.
    pub depth_px: u32,
    /// How far in from its edge a picture is rounded off.
    pub bevel_px: u32,
}

impl Default for NormalMap {
    fn default() -> Self {
        Self { depth_px: 4, bevel_px: 4 }
    }
}

impl NormalMap {
    /// The name of the output that holds a clip's normals. That is then no clip of the sheet.
    pub fn output_for(clip: &str) -> String {
        format!("{clip}_normal")
    }
}

impl Export {
    /// Whether an output holds the normals of another.
    pub(super) fn takes_normals_from(&self, output: &Output) -> bool {
        self.sheet.normal_map.is_some()
            && self.outputs().any(|clip| NormalMap::output_for(&clip.name) == output.name)
    }

    /// A clip's normals, with the colour to draw them on, if the sheet carries any.
    pub(super) fn normals_of(&self, clip: &Output) -> Result<Option<(Anim<Picture>, Color)>, ExportError> {
        let Some(NormalMap { depth_px, bevel_px }) = self.sheet.normal_map else { return Ok(None) };
        limits::EFFECT_REACH.check(depth_px.max(bevel_px))?;
        let name = NormalMap::output_for(&clip.name);
        let normals = match self.outputs().find(|other| other.name == name) {
            Some(own) => own.clip.clone(),
            None => {
                let [depth, bevel] = [depth_px, bevel_px].map(|pixels| Anim::still(f64::from(pixels)));
                clip.clip.normals(&depth, &bevel).map_err(|error| ExportError::Node(error.into()))?
            }
        };
        Ok(Some((normals, Color::from_bytes(FLAT))))
    }
}
