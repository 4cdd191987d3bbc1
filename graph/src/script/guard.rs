//! Stops a script that runs away.
//!
//! rhai's own counter starts again in every nested call and cannot see what one operation costs, so one
//! budget covers a call with all that it starts: operations, time, memory and stack.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use crate::{Cancel, limits};

/// One operation is charged no more than this, so that a stalled machine does not fail a sound script.
const LONGEST_OPERATION: Duration = Duration::from_millis(50);
/// Asking the system about memory is slow, so only scripts that run this long are asked about.
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(5);
/// What is kept free for copying and dropping deeply nested values, which rhai does by recursion.
const SPARE_STACK_BYTES: usize = 4 << 20;
const RED_ZONE_BYTES: usize = 6 << 20;
const SEGMENT_BYTES: usize = 32 << 20;

struct Budget {
    cancel: Cancel,
    operations: u64,
    last_tick: Instant,
    spent: Duration,
    next_memory_check: Duration,
    first_memory: Option<usize>,
    /// Once set it stays, so that catching the error gains nothing.
    verdict: Option<String>,
}

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

/// Runs `work` under a fresh budget, or under its caller's if there is one. Also returns the operations used.
pub(super) fn budgeted<T>(cancel: &Cancel, work: impl FnOnce() -> T) -> (T, u64) {
    let is_outermost = BUDGET.with_borrow(Option::is_none);
    if is_outermost {
        BUDGET.set(Some(Budget {
            cancel: cancel.clone(),
            operations: 0,
            last_tick: Instant::now(),
            spent: Duration::ZERO,
            next_memory_check: MEMORY_CHECK_INTERVAL,
            first_memory: None,
            verdict: None,
        }));
    }
    // The editor keeps its threads after a panic.
    scopeguard::defer_on_unwind!(BUDGET.set(None));
    let result = stacker::maybe_grow(RED_ZONE_BYTES, SEGMENT_BYTES, work);
    (result, if is_outermost { BUDGET.take().map_or(0, |budget| budget.operations) } else { 0 })
}

/// Counts one operation, and says why the script must stop if it must.
pub(super) fn tick() -> Option<String> {
    BUDGET.with_borrow_mut(|budget| {
        let budget = budget.as_mut()?;
        if budget.verdict.is_none() {
            budget.verdict = budget.spend().err().map(|reason| format!("the script was stopped: {reason}"));
        }
        budget.verdict.clone()
    })
}

impl Budget {
    fn spend(&mut self) -> Result<(), Box<dyn std::error::Error>> {
        let now = Instant::now();
        self.operations += 1;
        self.spent += (now - std::mem::replace(&mut self.last_tick, now)).min(LONGEST_OPERATION);
        limits::SCRIPT_OPERATIONS.check(self.operations)?;
        if self.cancel.is_cancelled() {
            return Err("cancelled".into());
        }
        if stacker::remaining_stack().is_some_and(|left| left < SPARE_STACK_BYTES) {
            return Err("it nests past the limit of the stack".into());
        }
        if self.spent >= self.next_memory_check {
            self.next_memory_check = self.spent + MEMORY_CHECK_INTERVAL;
            limits::SCRIPT_MILLISECONDS.check(self.spent.as_millis())?;
            let used = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
            self.last_tick = Instant::now();
            limits::SCRIPT_BYTES.check(used.saturating_sub(*self.first_memory.get_or_insert(used)))?;
        }
        Ok(())
    }
}
