//! What panels ask of the player about controls, machines and takes.

use flipwire_graph::{Compiled, Control, ControlKind, ControlValue, StateChange, limits};

use super::{ChosenTake, frame::LiveFrame, history::Event};
use crate::editor::{
    preview::player::Player,
    project::{
        edits::takes::{self, Entry, SAME_SECONDS},
        session::Session,
    },
};

/// After this long, or this many events, a live clip starts again, so that it stays within a take's limits and quick.
const MAX_SECONDS: f64 = limits::TAKE_SECONDS.max() as f64 - 1.0;
const MAX_EVENTS: usize = 50_000;
/// After an edit the whole history is run again. A longer one than this is dropped instead.
const MAX_REPLAYED_SECONDS: f64 = 120.0;

impl Player {
    pub(crate) fn is_live(&self) -> bool {
        self.clip.as_ref().is_some_and(|clip| clip.anim.is_live())
    }

    /// Whether the playhead is the clock of a live clip that the user drives, and so has no end.
    pub(crate) fn runs_on(&self) -> bool {
        self.live.chosen.is_none() && (self.is_live() || self.live.is_recording)
    }

    pub(crate) fn live_frame(&self) -> Option<&LiveFrame> {
        self.sampled.as_ref()?.live.as_ref()
    }

    /// The instance's clock in the frame that shows.
    pub(crate) fn live_seconds(&self) -> f64 {
        self.live_frame().map_or(self.seconds(), |frame| frame.moment.seconds())
    }

    /// The current state of a `states` node. Inside a group, its id is a path such as `hero/machine`.
    pub(crate) fn state_of(&self, node: &str) -> Option<&str> {
        self.live_frame()?.moment.state(node)
    }

    /// Each state that any machine has entered up to [`live_seconds`](Self::live_seconds), in order.
    pub(crate) fn state_changes(&self) -> &[StateChange] {
        let all = self.live_frame().map_or(&[][..], |frame| &frame.changes);
        &all[..all.partition_point(|change| change.seconds < self.live_seconds() + SAME_SECONDS)]
    }

    /// At the playhead. For a trigger, how often it has been fired.
    pub(crate) fn control_value(&self, control: &Control) -> ControlValue {
        self.live.history().value(control, self.seconds())
    }

    /// Sets a control at the playhead, or with `None` fires it. A stored take that is paused gets a key. From one that
    /// is playing, the user takes over.
    pub(crate) fn change_control(
        &mut self,
        session: &mut Session,
        control: &Control,
        value: Option<ControlValue>,
    ) {
        let Ok(value) = value.map(|value| control.admit(value)).transpose() else { return };
        match self.live.take_name().filter(|_| !self.is_playing) {
            Some(take) => {
                let entry = Entry::new(self.seconds(), &control.name, value);
                session.edit_project(|project| takes::put(project, take, entry, self.fps().recip()));
                self.live.follow_project(session.content());
            }
            None => {
                let is_switch = matches!(control.kind, ControlKind::Toggle | ControlKind::Trigger);
                self.drive_control(control, value, is_switch);
            }
        }
    }

    /// As [`change_control`](Self::change_control), but it never edits a take. Events lie on frames. One that
    /// `needs_own_frame` waits for the next if it must, so that a quick tap is not lost.
    pub(crate) fn drive_control(
        &mut self,
        control: &Control,
        value: Option<ControlValue>,
        needs_own_frame: bool,
    ) {
        let Ok(value) = value.map(|value| control.admit(value)).transpose() else { return };
        self.take_over();
        // A clip that is not live goes round, so what is set must hold from its start.
        let now = if self.runs_on() { self.seconds() } else { 0.0 };
        let is_moving = self.is_playing && self.runs_on();
        let frame_seconds = self.fps().recip();
        let live = &mut self.live;
        if !self.is_playing || now < live.changed_at {
            live.scratch.forget_after(now);
        }
        live.changed_at = now;
        if value == Some(live.scratch.value(control, f64::INFINITY)) {
            return;
        }
        let last = live.scratch.last_seconds(&control.name).filter(|_| is_moving && needs_own_frame);
        let seconds = last.map_or(now, |last| now.max(last + frame_seconds));
        live.scratch.add(Event { seconds, control: control.name.clone(), value });
        self.wake();
    }

    /// Goes on from the playhead of a stored take.
    fn take_over(&mut self) {
        let seconds = self.seconds();
        if let Some(take) = self.live.chosen.take() {
            self.live.scratch = take.history;
            self.live.scratch.forget_after(seconds);
            self.live.changed_at = seconds;
            self.range = None;
        }
    }

    /// Starts the clip afresh, with the controls as they are.
    pub(in crate::editor::preview) fn restart(&mut self) {
        let seconds = if self.is_playing { f64::INFINITY } else { self.seconds() };
        self.live.scratch = self.live.scratch.restarted(&self.live.controls, seconds);
        self.live.changed_at = 0.0;
        self.go_to_start();
    }

    /// Starts the clip afresh, with each control at its starting value.
    pub(crate) fn reset_controls(&mut self) {
        self.live.chosen = None;
        self.live.scratch = Default::default();
        self.restart();
    }

    /// Plays a stored take from its start, or with `None` hands the controls back to the user.
    pub(crate) fn choose_take(&mut self, session: &Session, name: Option<&str>) {
        let chosen = name.and_then(|name| ChosenTake::read(session.content(), name, &self.live.controls));
        self.restart();
        self.live.is_recording = false;
        self.live.is_interacting &= chosen.is_none();
        self.live.chosen = chosen;
        self.range = None;
    }

    pub(crate) fn set_interacting(&mut self, is_on: bool) {
        self.live.is_interacting = is_on;
        if is_on {
            self.take_over();
            self.is_playing = true;
        }
    }

    /// Starts a recording, or ends it and keeps it as a take.
    pub(crate) fn record_or_stop(&mut self, session: &mut Session) {
        if self.live.is_recording {
            return self.keep_recording(session);
        }
        if self.live.controls.is_empty() {
            return session
                .fail("A take records controls, and there are none yet. Add one in the Controls panel.");
        }
        self.choose_take(session, None);
        self.set_interacting(true);
        self.live.is_recording = true;
        session.announce("Recording. Work the controls, and then press Stop.");
    }

    fn keep_recording(&mut self, session: &mut Session) {
        let last = self.live.scratch.events().last().map_or(0.0, |event| event.seconds);
        let seconds = (self.seconds().max(last) + self.fps().recip()).min(MAX_SECONDS + 1.0);
        let entries = self.live.scratch.to_entries(&self.live.controls);
        let name = session.edit_project(|project| Ok(takes::add(project, seconds, entries)));
        self.choose_take(session, name.as_deref());
        session.announce(format!("Recorded “{}”, which lasts {seconds:.1} s.", name.unwrap_or_default()));
    }

    /// Called every frame.
    pub(crate) fn keep_within_limits(&mut self, session: &mut Session) {
        if !self.runs_on() || (self.seconds() < MAX_SECONDS && self.live.scratch.events().len() < MAX_EVENTS)
        {
            return;
        }
        if self.live.is_recording {
            self.keep_recording(session);
            session.announce("The recording reached its limit, so it has been stopped and kept as a take.");
        } else {
            self.restart();
        }
    }

    /// Takes note of a compile.
    pub(in crate::editor::preview) fn follow_compile(&mut self, whole: &Compiled) {
        self.live.follow_controls(whole);
        if self.runs_on()
            && self.is_playing
            && !self.live.is_recording
            && self.seconds() > MAX_REPLAYED_SECONDS
        {
            self.restart();
        }
    }
}
