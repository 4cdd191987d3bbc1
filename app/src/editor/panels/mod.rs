//! The panels, and the commands, widgets and theme that they share.

pub(crate) mod clips;
pub(crate) mod commands;
pub(crate) mod controls;
pub(crate) mod export;
pub(crate) mod help;
pub(crate) mod inspector;
pub(crate) mod node_view;
pub(crate) mod problems;
pub(crate) mod rig;
pub(crate) mod scene;
pub(crate) mod script_pane;
pub(crate) mod states;
pub(crate) mod takes;
pub(crate) mod theme;
pub(crate) mod timeline;
pub(crate) mod viewport;
pub(crate) mod widgets;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Tab {
    Viewport,
    Timeline,
    Curves,
    Script,
    States,
    Problems,
    Nodes,
    Inspector,
    Help,
    Scene,
    Clips,
    Controls,
    Takes,
    Rig,
}
