//! What the threads that work behind the interface share.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::Arc,
    time::Duration,
};

/// Asks the interface for a new frame, from any thread.
#[derive(Clone)]
pub(crate) struct Waker(Arc<dyn Fn(Duration) + Send + Sync>);

impl Waker {
    pub(crate) fn new(wake_after: impl Fn(Duration) + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake_after))
    }

    pub(crate) fn wake(&self) {
        self.wake_after(Duration::ZERO);
    }

    pub(crate) fn wake_after(&self, delay: Duration) {
        (self.0)(delay);
    }
}

/// How a message about a panic starts.
pub(crate) const BUG: &str = "Flipwire ran into a bug of its own";

/// A panic that was caught, with its message.
#[derive(Debug, thiserror::Error)]
#[error("{BUG}: {0}")]
pub(crate) struct Panic(String);

/// Does work whose panic must not end its thread, or the editor would wait for that for ever.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Panic> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let words = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Panic(words.unwrap_or("it gave no reason").to_owned())
    })
}
