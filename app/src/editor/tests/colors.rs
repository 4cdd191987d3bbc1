//! The colour picker, and ramps and curves over a particle's life.
