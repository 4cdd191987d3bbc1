//! The scene tree, and the viewport's tools for several things.
