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
mod page;
mod plan;
mod players;
mod program;
mod record;
mod run;
mod sample;
mod tracks;
mod types;

use flipwire_gpu::Renderer;
use flipwire_graph::{Control, Take, players::Program};

pub(crate) use self::files::write;
pub use self::{codec::MeshError, data::MeshData};
use self::{data::Pools, images::Images, plan::ClipPlan, record::MeshRecorder};
use crate::{Export, ExportError, Page};

/// How a mesh is exported.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshOptions {
    /// How far, in pixels, anything may lie from where it should, so that fewer samples need be kept.
    pub tolerance_px: f64,
    /// The players to write beside the data.
    pub players: Vec<Player>,
    /// The project's controls. A game may set any of them, though no clip reads it.
    pub controls: Vec<Control>,
    /// The takes that a web page can play, by name.
    pub takes: Vec<(String, Take)>,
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
    /// Its names, for TypeScript.
    types: String,
}

impl Default for MeshOptions {
    fn default() -> Self {
        let players = vec![Player::Phaser, Player::Pixi, Player::Love, Player::Godot];
        Self { tolerance_px: 0.25, players, controls: Vec::new(), takes: Vec::new() }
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
        let plans = ClipPlan::all(export)?;
        let needs_program = export.outputs().any(|output| Program::is_needed_for(&output.clip));
        let shown: Vec<_> = plans.iter().map(|plan| &plan.shown).collect();
        let program =
            needs_program.then(|| Program::new(&shown, &export.mesh.controls, export.scale, &export.cancel));
        let program = program.transpose().map_err(|error| ExportError::Node(error.into()))?;
        let has_operations =
            |index: usize| program.as_ref().is_some_and(|program| program.roots[index].is_some());

        let parts = program.iter().flat_map(|program| &program.steps).filter(|step| step.fixed.is_some());
        let whole = plans.iter().enumerate().filter(|(index, _)| !has_operations(*index));
        let total = parts.count() + whole.map(|(_, plan)| plan.frame_count()).sum::<usize>();
        let mut done = 0;
        let advance = &mut || {
            done = total.min(done + 1);
            progress(done, total);
        };
        let mut recorder = MeshRecorder::new(Images::new(renderer), Pools::new(export.mesh.tolerance_px));
        for (index, plan) in plans.iter().enumerate() {
            recorder
                .record(plan, has_operations(index), advance)
                .map_err(|error| export.name_clip(&plan.export.output, error))?;
        }
        let lengths: Vec<_> = shown.iter().map(|clip| clip.length()).collect();
        let assemble = |program| program::assemble(program, &lengths, export, &mut recorder, advance);
        let assembled = program.as_ref().map(assemble).transpose()?;
        let mut mesh = recorder.finish(export, assembled)?;
        if export.outputs().any(|output| output.canvas.pixel_art && output.canvas.clean_rotation) {
            mesh.notes.push(
                "a game turns a mesh's sprites itself, so only a sheet keeps `clean_rotation`".to_owned(),
            );
        }
        Ok(Self { types: types::declarations(&mesh.data, plans.len(), program.as_ref()), ..mesh })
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
