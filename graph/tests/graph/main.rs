//! Tests of the public API.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a helper that fails should fail its test")]

mod anim;
mod art;
mod aseprite;
mod atlas;
mod clocks;
mod columns;
mod comparing;
mod compile;
mod copies;
mod cues;
mod document;
mod edits;
mod extending;
mod fonts;
mod footage;
mod groups;
mod interfaces;
mod laws;
mod layers;
mod live;
mod nodes;
mod page;
mod particle_markers;
mod pen;
mod picture;
mod project;
mod rigs;
mod rope;
mod script;
mod spline;
mod svg;
mod tangents;
mod text;
mod untidy;
