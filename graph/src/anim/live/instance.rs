//! One playing copy of a live clip, for a game.

use std::sync::Arc;

use super::{
    Change, Control, ControlError, ControlKind, ControlValue, HeardMarker, Program, Runner, StateChange,
};
use crate::{Anim, Animatable, Picture, SampleError, anim::Depends, limits};

/// One playing copy of a clip, with its own controls and memory. Clone one to get another: they share the project.
///
/// Changes wait until the instance is next advanced or read, and then apply together, at the instant that it had
/// reached. The result does not depend on the frame rate, and no trigger is lost between frames.
///
/// ```
/// use flipwire_graph::{Compiler, Document, Folder};
///
/// let document: Document = r#"{ "format": 1, "outputs": { "main": "door" }, "nodes": {
///     "open": { "type": "control", "in": { "name": "open", "type": "toggle" } },
///     "wide": { "type": "rect" },
///     "thin": { "type": "rect", "in": { "size": [4, 32] } },
///     "door": { "type": "states", "in": {
///         "clips": [{ "wire": "wide" }, { "wire": "thin" }], "names": ["shut", "ajar"],
///         "transitions": [{ "from": "shut", "to": "ajar", "when": "open", "fade": 0.2 }] } }
/// } }"#.parse()?;
/// let mut door = Compiler::new(Folder::new(".")).compile(&document).instance(None)?;
///
/// door.set("open", true)?;
/// door.advance(1.0 / 60.0)?;
/// assert_eq!(door.state("door")?, Some("ajar"));
/// let picture = door.picture()?;
/// # assert_eq!(picture.frame().map(|frame| frame.width()), Some(4.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Instance {
    clip: Anim<Picture>,
    runner: Runner,
    /// How many of the runner's markers and changes the last advance reported. A read may have added more since.
    reported_markers: usize,
    reported_changes: usize,
    held: Option<HeldPicture>,
}

/// A flipbook's frame lasts for several of the game's, and need not be sampled for each.
#[derive(Clone)]
struct HeldPicture {
    picture: Picture,
    version: u64,
    until: f64,
}

impl Instance {
    pub(crate) fn new(clip: Anim<Picture>, program: Program) -> Self {
        Self::starting(clip, program.into())
    }

    fn starting(clip: Anim<Picture>, program: Arc<Program>) -> Self {
        let mut runner = Runner::new(program);
        runner.listens = true;
        Self { clip, runner, reported_markers: 0, reported_changes: 0, held: None }
    }

    /// All of the project's controls.
    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.runner.program().controls.iter().map(|control| &**control)
    }

    /// Sets a control. It allocates nothing.
    #[inline]
    pub fn set(&mut self, name: &str, value: impl Into<ControlValue>) -> Result<(), ControlError> {
        let program = self.runner.program();
        let place = program.control_named(name)?;
        let value = program.controls[place].admit(value.into())?;
        self.runner.queue(place, Change::Set(value));
        Ok(())
    }

    /// Fires a trigger.
    pub fn fire(&mut self, name: &str) -> Result<(), ControlError> {
        let program = self.runner.program();
        let place = program.control_named(name)?;
        if program.controls[place].kind != ControlKind::Trigger {
            return Err(ControlError::IsNoTrigger(program.controls[place].name.clone()));
        }
        self.runner.queue(place, Change::Fire);
        Ok(())
    }

    /// Plays on. It cannot run backwards, nor by more than a [take's length](limits::TAKE_SECONDS) at once.
    pub fn advance(&mut self, seconds: f64) -> Result<(), SampleError> {
        if seconds < 0.0 || seconds.is_nan() {
            return Err(SampleError::new(format!(
                "a live clip only runs forwards, and cannot advance by {seconds} s"
            )));
        }
        limits::TAKE_SECONDS.check(seconds as u64)?;
        self.runner.heard.drain(..self.reported_markers);
        self.runner.changes.drain(..self.reported_changes);
        let ran = self.runner.run_to(self.seconds() + seconds);
        self.reported_markers = self.runner.heard.len();
        self.reported_changes = self.runner.changes.len();
        ran
    }

    /// Starts it afresh, with its controls as they are.
    pub fn restart(&mut self) {
        let program = self.runner.program().clone();
        let mut fresh = Self::starting(self.clip.clone(), program.clone());
        for (place, _) in
            program.controls.iter().enumerate().filter(|(_, control)| control.kind != ControlKind::Trigger)
        {
            fresh.runner.queue(place, Change::Set(self.runner.waiting_value(place)));
        }
        *self = fresh;
    }

    /// How long it has played.
    pub fn seconds(&self) -> f64 {
        self.runner.moment.seconds()
    }

    /// The markers that were heard between the last advance but one and the last, in order.
    pub fn markers(&self) -> &[HeardMarker] {
        &self.runner.heard[..self.reported_markers]
    }

    /// The states that were entered in that time, in order.
    pub fn changes(&self) -> &[StateChange] {
        &self.runner.changes[..self.reported_changes]
    }

    /// The name of the current state of the `states` node with this id, if that is part of the clip.
    pub fn state(&mut self, node: &str) -> Result<Option<&str>, SampleError> {
        self.runner.settle()?;
        Ok(self.runner.moment.state(node))
    }

    /// What it shows now.
    pub fn picture(&mut self) -> Result<Picture, SampleError> {
        self.runner.settle()?;
        let version = self.runner.version;
        if let Some(held) =
            self.held.as_ref().filter(|held| held.version == version && self.seconds() < held.until)
        {
            return Ok(held.picture.clone());
        }
        self.held = None;
        let picture = self.runner.sample(&self.clip)?;
        let until = self.runner.sampler.holds_until;
        let Depends { on_time, on_script, .. } = self.clip.node.depends;
        if !on_time && !on_script && self.seconds() < until {
            self.held = Some(HeldPicture { picture: picture.clone(), version, until });
        }
        Ok(picture)
    }

    /// The value now of another node's clip. A machine or a memory in that must also be part of the instance's.
    pub fn sample<T: Animatable>(&mut self, clip: &Anim<T>) -> Result<T, SampleError> {
        self.runner.sample(clip)
    }
}
