//! One piece of sampling in the background, which stops when its handle is dropped.

use std::sync::mpsc::{self, Receiver};

use flipwire_graph::{Cancel, with_room_for_scripts};

use crate::editor::project::background::{Panic, Waker, catch_panic};

pub(crate) struct Task<T> {
    result: Receiver<Result<T, Panic>>,
    cancel: Cancel,
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(waker: &Waker, work: impl FnOnce(&Cancel) -> T + Send + 'static) -> Self {
        let (sender, result) = mpsc::channel();
        let cancel = Cancel::default();
        let flag = cancel.clone();
        let waker = waker.clone();
        std::thread::spawn(move || {
            sender.send(catch_panic(|| with_room_for_scripts(|| work(&flag)))).ok();
            waker.wake();
        });
        Self { result, cancel }
    }

    /// The result, once there is one.
    pub(crate) fn poll(&self) -> Option<Result<T, Panic>> {
        self.result.try_recv().ok()
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
