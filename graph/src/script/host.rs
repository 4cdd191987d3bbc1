//! What a running script can reach.
//!
//! There is one engine for all scripts, so its functions find the current script's host on their thread.

use std::cell::RefCell;

use super::{
    error::{RhaiResult, Sources, raise},
    guard,
};
use crate::{
    Anim, Animatable, Cancel, Diagnostic,
    anim::Context,
    assets::Stamp,
    limits,
    spec::{Build, Resources},
};

#[derive(Clone, Default)]
pub(super) struct Host {
    /// While sampling, these hold no files.
    pub(super) resources: Resources,
    pub(super) context: Context,
    pub(super) cancel: Cancel,
    pub(super) sources: Sources,
    pub(super) stamps: Vec<Stamp>,
    /// The slots inside the nodes that it has built, each with the hash of the image that filled it.
    pub(super) slots: Vec<(String, Option<u64>)>,
    pub(super) warnings: Vec<Diagnostic>,
    /// Whether `inputs` is being read, where `color` and `path` declare ports.
    pub(super) is_declaring: bool,
    /// How many the last run took.
    pub(super) operations: u64,
}

thread_local! {
    static RUNNING: RefCell<Vec<Host>> = const { RefCell::new(Vec::new()) };
}

impl Host {
    pub(super) fn new(resources: &Resources, cancel: &Cancel) -> Self {
        Self {
            resources: resources.clone(),
            context: Context::default(),
            cancel: cancel.clone(),
            sources: Sources::default(),
            stamps: Vec::new(),
            slots: Vec::new(),
            warnings: Vec::new(),
            is_declaring: false,
            operations: 0,
        }
    }

    /// Gives `work` a host whose files, slots and warnings count as the node's own.
    pub(super) fn serve<T>(node: &mut Build, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut host = Self { context: node.context.clone(), ..Self::new(&node.resources, &node.cancel) };
        let result = work(&mut host);
        node.stamps.extend(host.stamps);
        node.findings.slots.extend(host.slots);
        node.warnings.extend(host.warnings);
        result
    }

    /// A host for the same script's closures, which may not read files.
    pub(super) fn for_sampling(&self, context: &Context, cancel: &Cancel) -> Self {
        Self {
            resources: self.resources.without_files(),
            context: context.clone(),
            cancel: cancel.clone(),
            sources: self.sources.clone(),
            stamps: Vec::new(),
            slots: Vec::new(),
            warnings: Vec::new(),
            is_declaring: false,
            operations: 0,
        }
    }

    /// Runs script code with this as the current host. The result must hold none of the script's own values.
    pub(super) fn run<T>(&mut self, work: impl FnOnce() -> RhaiResult<T>) -> Result<T, Diagnostic> {
        let depth = RUNNING.with_borrow_mut(|hosts| {
            hosts.push(self.clone());
            hosts.len()
        });
        scopeguard::defer_on_unwind!(RUNNING.with_borrow_mut(|hosts| hosts.truncate(depth - 1)));
        let (result, operations) = guard::budgeted(&self.cancel, || {
            limits::SCRIPT_DEPTH
                .check(depth)
                .map_err(|error| Diagnostic::error(format!("scripts use each other {error}")))?;
            work().map_err(|error| match self.cancel.is_cancelled() {
                true => Diagnostic::cancelled(),
                false => self.sources.explain(&error),
            })
        });
        if let Some(host) = RUNNING.with_borrow_mut(Vec::pop) {
            *self = Self { operations, ..host };
        }
        result
    }

    /// One value of a clip, in the running script's context and at its expense.
    pub(super) fn read<T: Animatable>(clip: &Anim<T>, seconds: f64) -> RhaiResult<T> {
        let (context, cancel) = Self::with(|host| (host.context.clone(), host.cancel.clone()))?;
        let (value, steps) = context.read_counted(clip, seconds.into(), Some(&cancel));
        guard::charge(steps / guard::STEPS_PER_OPERATION)?;
        value.map_err(raise)
    }

    /// Looks at the current host. `visit` must not run script code.
    pub(super) fn with<T>(visit: impl FnOnce(&mut Self) -> T) -> RhaiResult<T> {
        RUNNING
            .with_borrow_mut(|hosts| hosts.last_mut().map(visit))
            .ok_or_else(|| raise("no script is running".to_owned()))
    }
}
