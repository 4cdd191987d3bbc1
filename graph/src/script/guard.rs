//! Stops a script that runs away.
//!
//! rhai's own counter starts again in every nested call, so one budget covers a call with all that it starts. It
//! counts operations and weighs variables, which come out the same on every machine. Time and memory are only
//! backstops, for work that neither count can see.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use cpu_time::ThreadTime;
use rhai::{Dynamic, EvalAltResult, Position, Scope};

use super::{error::RhaiResult, weight};
use crate::{
    Cancel,
    limits::{self, LimitError},
    stack,
};

/// What it costs to build a node or a clip from a closure.
pub(super) const OPERATIONS_PER_BUILD: u64 = 16;
/// This many steps of sampling cost one operation.
pub(super) const STEPS_PER_OPERATION: u64 = 16;
const FIRST_WEIGHING_OPERATIONS: u64 = 64;
/// The gaps between weighings grow to this, and beyond it only to pay for weighing much.
const WEIGHING_GAP_OPERATIONS: u64 = 4096;
const BYTES_WEIGHED_PER_OPERATION: u64 = 256;
/// Asking the system is slow, so only scripts that run this long are asked about.
const BACKSTOP_INTERVAL: Duration = Duration::from_millis(5);
/// Building a node, such as a long rope, counts for no more than this against the backstop of time.
const LONGEST_BUILD: Duration = Duration::from_millis(200);
/// What is kept free for copying and dropping deeply nested values, which rhai does by recursion.
const SPARE_STACK_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
enum Stop {
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error("it nests past the limit of the stack")]
    Stack,
    #[error("cancelled")]
    Cancelled,
}

struct Budget {
    cancel: Cancel,
    operations: u64,
    next_weighing: u64,
    next_backstop: Instant,
    /// The thread's processor time and the program's memory, when they were first asked for.
    baseline: Option<(Duration, usize)>,
    /// The time that slow builds took beyond [`LONGEST_BUILD`].
    excused: Duration,
    /// Once set it stays, so that catching the error gains nothing.
    stop: Option<Stop>,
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
            next_weighing: FIRST_WEIGHING_OPERATIONS,
            next_backstop: Instant::now() + BACKSTOP_INTERVAL,
            baseline: None,
            excused: Duration::ZERO,
            stop: None,
        }));
    }
    // The editor keeps its threads after a panic.
    scopeguard::defer_on_unwind!(BUDGET.set(None));
    let result = stack::with_room_for_scripts(work);
    (result, if is_outermost { BUDGET.take().map_or(0, |budget| budget.operations) } else { 0 })
}

/// Counts one of rhai's operations, and says why the script must stop if it must.
pub(super) fn tick() -> Option<Dynamic> {
    check(|budget| budget.spend(1))
}

/// Counts work that a function of ours does for the script.
pub(super) fn charge(operations: u64) -> RhaiResult<()> {
    raised(check(|budget| budget.spend(operations)))
}

/// Builds a node for the script. A node has limits of its own, so a slow one is no sign of a runaway.
pub(super) fn building<T>(build: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let built = build();
    BUDGET.with_borrow_mut(|budget| {
        if let Some(budget) = budget.as_mut().filter(|budget| budget.baseline.is_some()) {
            budget.excused += start.elapsed().saturating_sub(LONGEST_BUILD);
        }
    });
    built
}

/// Weighs the variables in reach, if it is time to. That time is counted in operations.
pub(super) fn watch(scope: &Scope<'_>) -> RhaiResult<()> {
    raised(check(|budget| {
        if budget.operations >= budget.next_weighing {
            let bytes = weight::of(scope.iter_raw().map(|(.., value)| value))?;
            let gap = (budget.operations / 2).min(WEIGHING_GAP_OPERATIONS);
            budget.next_weighing = budget.operations + gap.max(bytes / BYTES_WEIGHED_PER_OPERATION);
        }
        Ok(())
    }))
}

fn check(step: impl FnOnce(&mut Budget) -> Result<(), Stop>) -> Option<Dynamic> {
    let stop = BUDGET.with_borrow_mut(|budget| {
        let budget = budget.as_mut()?;
        if budget.stop.is_none() {
            budget.stop = step(budget).err();
        }
        budget.stop
    });
    stop.map(|reason| format!("the script was stopped: {reason}").into())
}

fn raised(reason: Option<Dynamic>) -> RhaiResult<()> {
    reason.map_or(Ok(()), |reason| Err(EvalAltResult::ErrorTerminated(reason, Position::NONE).into()))
}

impl Budget {
    fn spend(&mut self, operations: u64) -> Result<(), Stop> {
        self.operations += operations;
        limits::SCRIPT_OPERATIONS.check(self.operations)?;
        if self.cancel.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if stacker::remaining_stack().is_some_and(|left| left < SPARE_STACK_BYTES) {
            return Err(Stop::Stack);
        }
        if Instant::now() >= self.next_backstop {
            self.check_backstops()?;
        }
        Ok(())
    }

    /// Processor time, unlike the clock's, does not pass while the machine is busy with other work.
    #[cold]
    fn check_backstops(&mut self) -> Result<(), LimitError> {
        let time = ThreadTime::try_now().map_or(Duration::ZERO, |time| time.as_duration());
        let memory = memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
        let (first_time, first_memory) = *self.baseline.get_or_insert((time, memory));
        self.next_backstop = Instant::now() + BACKSTOP_INTERVAL;
        limits::SCRIPT_MILLISECONDS.check(time.saturating_sub(first_time + self.excused).as_millis())?;
        limits::SCRIPT_GROWTH_BYTES.check(memory.saturating_sub(first_memory))
    }
}
