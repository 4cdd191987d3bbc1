//! The source of each engine's player.
//!
//! What runs format 2 is kept apart, and joined on only for a mesh that needs it.

use std::{fs, path::Path};

use super::Player;

macro_rules! source {
    ($name:literal) => {
        include_str!(concat!("../../../players/", $name))
    };
}

/// A file that is exported as it is.
macro_rules! plain {
    ($name:literal) => {
        ($name, source!($name).to_owned())
    };
}

mod godot;
mod love;
pub(super) mod web;

/// A file's name and its text.
type File = (&'static str, String);

/// A comment that stands before the part of a player that runs format 2.
const LIVE_HEADING: &str = "The rest of this file runs format 2: controls, machines, memories and rigs.";

impl Player {
    /// A player in `folder` that runs format 2 still will, as another mesh may need that.
    pub(super) fn files(self, has_program: bool, folder: &Path) -> Vec<File> {
        let fitting = |name: &'static str, text: fn(bool) -> String| {
            let was_live = fs::read_to_string(folder.join(name)).is_ok_and(|old| old.contains(LIVE_HEADING));
            (name, text(has_program || was_live))
        };
        let on_the_web = |adapter: [File; 2]| {
            [[fitting("flipwire-mesh.js", web::script), plain!("flipwire-mesh.d.ts")], adapter].concat()
        };
        match self {
            Self::Phaser => on_the_web([plain!("flipwire-phaser.js"), plain!("flipwire-phaser.d.ts")]),
            Self::Pixi => on_the_web([plain!("flipwire-pixi.js"), plain!("flipwire-pixi.d.ts")]),
            Self::Love => vec![fitting("flipwire_mesh.lua", love::script)],
            Self::Godot => godot::files(has_program),
        }
    }
}
