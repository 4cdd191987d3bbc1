//! The renderers, through their public API.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod devices;
mod game;
mod own_pass;
mod scenes;
