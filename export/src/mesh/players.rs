//! The source of each engine's player.
//!
//! What runs format 2 is kept apart, and joined on only for a mesh that needs it.

use std::{fs, path::Path};

use super::Player;

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../players/", $name))
    };
}

/// A file that is exported as it is.
macro_rules! plain {
    ($name:literal) => {
        ($name, source!($name).to_owned())
    };
}

/// Each after those whose classes it extends.
const LIVE_MODULES: [&str; 13] = [
    source!("live/operation.js"),
    source!("live/matrix.js"),
    source!("live/painter.js"),
    source!("live/memory.js"),
    source!("live/poses.js"),
    source!("live/values.js"),
    source!("live/machine.js"),
    source!("live/markers.js"),
    source!("live/pictures.js"),
    source!("live/benders.js"),
    source!("live/run.js"),
    source!("live/player.js"),
    source!("live/program.js"),
];

impl Player {
    /// The name and the text of each. A player in `folder` that runs format 2 still will, as another mesh may need that.
    pub(super) fn files(self, has_program: bool, folder: &Path) -> Vec<(&'static str, String)> {
        let fitting = |name: &'static str, text: fn(bool) -> String| {
            let was_live = fs::read_to_string(folder.join(name)).is_ok_and(|old| old.contains(LIVE_HEADING));
            (name, text(has_program || was_live))
        };
        let module = || [fitting("flipwire-mesh.js", script), plain!("flipwire-mesh.d.ts")];
        match self {
            Self::Phaser => [module(), [plain!("flipwire-phaser.js"), plain!("flipwire-phaser.d.ts")]].concat(),
            Self::Pixi => [module(), [plain!("flipwire-pixi.js"), plain!("flipwire-pixi.d.ts")]].concat(),
            Self::Love => vec![plain!("flipwire_mesh.lua")],
            Self::Godot => vec![
                plain!("flipwire_mesh_data.gd"),
                plain!("flipwire_mesh_canvas.gd"),
                plain!("flipwire_mesh.gd"),
            ],
        }
    }
}

/// A comment that stands before the part of a player that runs format 2.
const LIVE_HEADING: &str = "The rest of this file runs format 2: controls, machines, memories and rigs.";

/// The JavaScript player, as one module.
pub(super) fn script(is_live: bool) -> String {
    let mut text = source!("flipwire-mesh.js").to_owned();
    if is_live {
        text.push_str(&format!("\n// {LIVE_HEADING}\n"));
        for module in LIVE_MODULES {
            text.push('\n');
            text.push_str(&inlined(module));
        }
    }
    text
}

/// A module, to follow those that it imports in one file.
pub(super) fn inlined(module: &str) -> String {
    let own = module.lines().filter(|line| !line.starts_with("import "));
    own.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
