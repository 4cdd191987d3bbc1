//! What the threads that work behind the interface share.

use std::panic::{self, AssertUnwindSafe};

/// How a message about a panic starts.
pub(crate) const BUG: &str = "Flipwire ran into a bug of its own";

/// Does work whose panic must not end its thread, or the editor would wait for that for ever.
pub(crate) fn contained<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let words = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        format!("{BUG}: {}", words.unwrap_or("it gave no reason"))
    })
}
