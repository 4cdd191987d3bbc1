//! Keeps recursion over long chains from overflowing a thread's stack.

const RED_ZONE_BYTES: usize = 128 << 10;
const SEGMENT_BYTES: usize = 4 << 20;
const SCRIPT_RED_ZONE_BYTES: usize = 6 << 20;
const SCRIPT_SEGMENT_BYTES: usize = 32 << 20;
const PLENTY_BYTES: usize = 32 << 20;

/// Runs `step`, on a fresh stack segment if this one is nearly full.
pub(crate) fn with_room<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(RED_ZONE_BYTES, SEGMENT_BYTES, step)
}

/// As [`with_room`], for recursion that is hot and knows its depth: the red zone holds many levels.
#[inline]
pub(crate) fn with_room_at<R>(depth: u32, step: impl FnOnce() -> R) -> R {
    if depth.is_multiple_of(8) { with_room(step) } else { step() }
}

/// Runs `work` on a stack that is large enough for scripts, whose interpreter cannot ask for room as it goes.
///
/// Sampling does this by itself, but on a thread with a small stack it must then map a large one for each sample. So
/// wrap the whole of a worker thread's loop in this.
pub fn with_room_for_scripts<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(SCRIPT_RED_ZONE_BYTES, SCRIPT_SEGMENT_BYTES, work)
}

/// Runs another crate's recursion, which cannot ask for room as it goes.
pub(crate) fn with_plenty<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(PLENTY_BYTES, PLENTY_BYTES, work)
}
