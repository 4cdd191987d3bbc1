//! The playhead, and the threads that compile, sample and make thumbnails.

pub(crate) mod clip;
pub(crate) mod error;
mod partial_output;
pub(crate) mod player;
pub(crate) mod sampled_frame;
pub(crate) mod thumbnails;
mod worker;
