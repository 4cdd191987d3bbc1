//! Keeps the frames of clips from one export for the next.

use std::{
    fmt,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use flipwire_gpu::Renderer;
use flipwire_graph::limits::LimitError;
use indexmap::IndexMap;

use super::{Clip, Sprites, clips::DrawnOutput, sprites::Sprite};
use crate::Export;

/// 256 MiB. Past it, the clips that were exported longest ago are forgotten.
const MAX_PIXELS: usize = 1 << 26;

/// The frames that earlier exports of [flipbooks](crate::Format::is_flipbook) drew. Given one, an export draws only
/// the clips that are new to it, so keep the [`Compiler`](flipwire_graph::Compiler) too. Clones share their frames.
#[derive(Clone, Default)]
pub struct FrameCache(Arc<Mutex<IndexMap<String, Drawn>>>);

/// What drawing one output gave.
struct Drawn {
    clip_id: u64,
    clips: Vec<Clip>,
    /// That of each frame in turn.
    images: Vec<Sprite>,
    overflow: Option<String>,
    pixel_count: usize,
}

/// The place in a cache of one output, as one export draws it.
pub(super) struct CacheSlot<'a> {
    cache: &'a FrameCache,
    key: String,
    clip_id: u64,
}

impl FrameCache {
    pub(super) fn slot(&self, export: &Export, sprites: &Sprites, renderer: &Renderer) -> CacheSlot<'_> {
        let Export { output, fps, scale, part, .. } = export;
        let key =
            format!("{:?}", (&output.name, output.canvas, fps, scale, part, sprites.trims, renderer.name()));
        CacheSlot { cache: self, key, clip_id: output.clip.id() }
    }

    fn entries(&self) -> MutexGuard<'_, IndexMap<String, Drawn>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CacheSlot<'_> {
    /// The clips and the note that drawing would give. Their images join `sprites`.
    pub(super) fn fetch(&self, sprites: &mut Sprites) -> Result<Option<DrawnOutput>, LimitError> {
        let mut entries = self.cache.entries();
        let Some(drawn) = entries.shift_remove(&self.key).filter(|drawn| drawn.clip_id == self.clip_id)
        else {
            return Ok(None);
        };
        let mut clips = drawn.clips.clone();
        for (frame, image) in clips.iter_mut().flat_map(|clip| &mut clip.frames).zip(&drawn.images) {
            frame.sprite = sprites.adopt(image.clone())?;
        }
        let overflow = drawn.overflow.clone();
        entries.insert(self.key.clone(), drawn);
        Ok(Some((clips, overflow)))
    }

    pub(super) fn store(self, clips: &[Clip], overflow: Option<String>, sprites: &Sprites) {
        let frames = clips.iter().flat_map(|clip| &clip.frames);
        let images: Vec<Sprite> = frames.map(|frame| sprites[frame.sprite].clone()).collect();
        let pixel_count = images.iter().map(|image| image.pixels.len()).sum();
        let mut entries = self.cache.entries();
        entries.insert(
            self.key,
            Drawn { clip_id: self.clip_id, clips: clips.to_vec(), images, overflow, pixel_count },
        );
        while entries.values().map(|drawn| drawn.pixel_count).sum::<usize>() > MAX_PIXELS {
            entries.shift_remove_index(0);
        }
    }
}

impl fmt::Debug for FrameCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FrameCache").finish_non_exhaustive()
    }
}
