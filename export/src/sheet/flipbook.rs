//! Every clip's frames, before they are laid out.

use flipwire_gpu::Renderer;

use super::{Clip, ClipFrame, Sprites, clips, sprites::Sprite};
use crate::{Export, ExportError};

pub(crate) struct Flipbook {
    pub(crate) clips: Vec<Clip>,
    /// Each is about a clip that leaves its canvas.
    pub(crate) notes: Vec<String>,
    sprites: Sprites,
}

impl Flipbook {
    /// The frames are trimmed.
    pub(crate) fn draw(
        export: &Export,
        renderer: &mut Renderer,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, ExportError> {
        let mut sprites = Sprites::new(true);
        let mut notes = Vec::new();
        let clips = clips::draw(export, &mut sprites, renderer, progress, &mut notes)?;
        Ok(Self { clips, notes, sprites })
    }

    /// Those of all its clips, in order.
    pub(crate) fn frames(&self) -> impl Iterator<Item = &ClipFrame> {
        self.clips.iter().flat_map(|clip| &clip.frames)
    }

    pub(crate) fn image(&self, frame: &ClipFrame) -> &Sprite {
        &self.sprites[frame.sprite]
    }
}
