//! The playhead, and the threads that compile, sample, draw and make thumbnails.

pub(crate) mod canvas_fit;
mod checker;
pub(crate) mod clip;
pub(crate) mod cut_off;
pub(crate) mod drawer;
pub(crate) mod error;
pub(crate) mod live;
mod partial_output;
pub(crate) mod picture_colors;
pub(crate) mod player;
pub(crate) mod rig;
pub(crate) mod sampled_frame;
mod stick_figure;
pub(crate) mod task;
pub(crate) mod thumbnails;
mod worker;
