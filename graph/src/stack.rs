//! Keeps recursion over long chains from overflowing a thread's stack.

const RED_ZONE_BYTES: usize = 128 << 10;
const SEGMENT_BYTES: usize = 4 << 20;

/// Runs `step`, on a fresh stack segment if this one is nearly full.
pub(crate) fn with_room<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(RED_ZONE_BYTES, SEGMENT_BYTES, step)
}
