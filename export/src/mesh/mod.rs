//! Clips as quads over time, with their art stored once.

mod batch;
mod block;
mod carry;
mod clip_recorder;
mod codec;
mod data;
mod files;
mod flatten;
mod images;
mod names;
mod order;
mod record;
mod run;
mod sample;
mod tracks;

use flipwire_gpu::Renderer;

pub(crate) use self::files::write;
pub use self::{codec::MeshError, data::MeshData};
use self::{data::Pools, images::Images, record::MeshRecorder};
use crate::{Export, ExportError, Page, sheet};

/// How a mesh is exported.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// How far, in pixels, anything may lie from where it should, so that fewer samples need be kept.
    pub tolerance_px: f64,
    /// The players to write beside the data.
    pub players: Vec<Player>,
}

/// The code that plays a mesh in a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Player {
    /// An ES module, with an adapter for Phaser 4.
    Phaser,
    /// The same module, with an adapter for PixiJS 8.
    Pixi,
    /// A Lua module for LÖVE 11.
    Love,
    /// A node for Godot 4.
    Godot,
}

/// Recorded clips, and their atlas.
#[derive(Debug)]
pub struct Mesh {
    data: MeshData,
    atlas: Page,
    error_px: f64,
    notes: Vec<String>,
}

impl Default for MeshOptions {
    fn default() -> Self {
        Self { tolerance_px: 0.25, players: vec![Player::Phaser, Player::Pixi, Player::Love, Player::Godot] }
    }
}

impl Mesh {
    pub(crate) fn new(
        export: &Export,
        renderer: &mut Renderer,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Self, ExportError> {
        if !(export.mesh.tolerance_px > 0.0 && export.mesh.tolerance_px.is_finite()) {
            return Err(ExportError::NotPositive("tolerance"));
        }
        let plans = sheet::plans(export)?;
        let total = plans.iter().map(|(_, schedule)| schedule.shots.len()).sum::<usize>();
        let mut done = 0;
        let mut recorder = MeshRecorder::new(Images::new(renderer), Pools::new(export.mesh.tolerance_px));
        for (single, schedule) in &plans {
            let advance = &mut || {
                done = total.min(done + 1);
                progress(done, total);
            };
            recorder
                .record(single, schedule, advance)
                .map_err(|error| export.name_clip(&single.output, error))?;
        }
        recorder.finish(export)
    }

    /// The quads, markers and anchors.
    pub fn data(&self) -> &MeshData {
        &self.data
    }

    /// All the art.
    pub fn atlas(&self) -> &Page {
        &self.atlas
    }

    /// The farthest that anything lies from where it should, over all the instants that were sampled.
    pub fn error_px(&self) -> f64 {
        self.error_px
    }

    /// What the user may not expect.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
