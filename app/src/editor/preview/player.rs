//! The playhead, and the latest results from the worker.

use std::{sync::Arc, time::Duration};

use flipwire_graph::{Cancel, Compiled, Document, SampleError, Wire};

use super::{
    checker::Findings,
    clip::{PreviewClip, Target},
    error::PreviewError,
    live::Live,
    rig::RigCache,
    sampled_frame::{PreviewOptions, PreviewRequest, SampledFrame},
    worker::{Reply, Worker, in_scope},
};
use crate::{
    editor::project::{background::Waker, edits::keys::Now, session::Session},
    project::Project,
};

const DEFAULT_FPS: f64 = 30.0;

pub(crate) struct Player {
    worker: Worker,
    waker: Waker,
    /// The results of the graph that is being edited, and of the whole project.
    pub(crate) compiled: Option<Arc<Compiled>>,
    pub(crate) whole: Option<Arc<Compiled>>,
    /// The project that they are the results of.
    compiled_from: Option<Arc<Document>>,
    scope: Vec<String>,
    /// The last clip that worked.
    pub(crate) clip: Option<Arc<PreviewClip>>,
    /// Those of the last clip that was checked, which soon after an edit is not yet this one.
    pub(crate) findings: Findings,
    pub(crate) awaits_findings: bool,
    /// Why the clip is not what the document says.
    pub(crate) clip_error: Option<PreviewError>,
    pub(crate) sample_error: Option<SampleError>,
    pub(crate) sampled: Option<Arc<SampledFrame>>,
    pub(crate) output: Option<String>,
    pub(crate) live: Live,
    pub(super) rigs: RigCache,
    /// The selected node that the output was last chosen for, and how many outputs there were.
    followed: (Option<String>, usize),
    /// It stays on while a clip that plays once rests at its end, so that an edit plays that again.
    pub(crate) is_playing: bool,
    pub(crate) is_auto_keying: bool,
    pub(crate) speed: f64,
    /// The seconds that play over and over, in place of the whole clip.
    pub(crate) range: Option<[f64; 2]>,
    /// While paused it may lie past the clip's end, so that a key can be set there.
    seconds: f64,
    last_tick: Option<f64>,
    requested: Option<PreviewOptions>,
}

impl Player {
    pub(crate) fn new(project: &Project, waker: Waker) -> Self {
        Self {
            worker: Worker::start(project.files(), waker.clone()),
            waker,
            compiled: None,
            whole: None,
            compiled_from: None,
            scope: Vec::new(),
            clip: None,
            findings: Findings::default(),
            awaits_findings: false,
            clip_error: None,
            sample_error: None,
            sampled: None,
            output: None,
            live: Live::default(),
            rigs: RigCache::default(),
            followed: (None, 0),
            is_playing: true,
            is_auto_keying: false,
            speed: 1.0,
            range: None,
            seconds: 0.0,
            last_tick: None,
            requested: None,
        }
    }

    /// Reads the project's files from its new folder from now on.
    pub(crate) fn follow_move(&mut self, project: &Project) {
        self.worker = Worker::start(project.files(), self.waker.clone());
    }

    pub(crate) fn receive(&mut self, session: &Session) {
        if self.scope != session.scope() {
            self.scope = session.scope().to_vec();
            self.compiled = self.whole.as_ref().map(|whole| in_scope(whole, session.scope()));
            self.sampled = None;
            self.range = None;
        }
        for reply in self.worker.replies() {
            match reply {
                Reply::Compiled(results) if results.scope == self.scope => {
                    self.replay_if_missed(results.clip.as_deref());
                    self.awaits_findings |= results.clip.is_some();
                    self.clip = results.clip.or(self.clip.take().filter(|_| results.clip_error.is_some()));
                    self.follow_compile(&results.whole);
                    self.compiled = Some(results.compiled);
                    self.whole = Some(results.whole);
                    self.compiled_from = Some(results.document);
                    self.clip_error = results.clip_error;
                    self.requested = None;
                    self.sample_error = None;
                }
                Reply::Checked(clip, findings)
                    if self.clip.as_ref().is_some_and(|own| Arc::ptr_eq(own, &clip)) =>
                {
                    self.findings = findings;
                    self.awaits_findings = false;
                }
                Reply::Compiled(_) | Reply::Checked(..) => {}
                Reply::Panicked(bug) => self.clip_error = Some(PreviewError::Panicked(bug)),
                Reply::Sampled(Ok(sampled)) => {
                    self.sampled = Some(sampled);
                    self.sample_error = None;
                }
                Reply::Sampled(Err(error)) => self.sample_error = Some(error),
            }
        }
        if self.clip.is_none() {
            self.sampled = None;
            self.findings = Findings::default();
            self.awaits_findings = false;
        }
    }

    /// Moves the playhead on to `now`, in seconds on the window's clock, and asks the worker for whatever is out
    /// of date. `options` lacks its instant.
    pub(crate) fn advance(&mut self, session: &Session, options: PreviewOptions, now: f64) {
        let document = session.document();
        self.choose_output(&document, session.selected());
        self.live.follow_project(session.content());
        self.worker.compile(session.content().clone(), self.target(session));

        let last_tick = std::mem::replace(&mut self.last_tick, self.is_playing.then_some(now));
        let Some(clip) = self.clip.clone() else { return };
        let Some(compiled) = self.compiled.clone() else { return };
        if self.is_playing {
            self.play(&clip, last_tick.map_or(0.0, |last| now - last));
        }

        let prefix = self.prefix();
        let history = self.live.history().clone();
        let take_seconds = self.live.take().map(|take| take.seconds);
        let rig = self.rig(session);
        let is_resting = rig.is_some() && session.rig.is_resting;
        let seconds = self.seconds();
        let options = PreviewOptions { seconds, prefix, history, take_seconds, rig, is_resting, ..options };
        if self.requested.replace(options.clone()).as_ref() != Some(&options) {
            self.worker.sample(PreviewRequest { clip, document, compiled, options });
        }
    }

    /// The node that failed to sample, as the graph that is being edited names it.
    pub(crate) fn failed_node(&self) -> Option<&str> {
        self.sample_error.as_ref()?.node()?.strip_prefix(&self.prefix())
    }

    /// What comes before an id of that graph, in the path from the project.
    fn prefix(&self) -> String {
        self.scope.iter().map(|id| format!("{id}/")).collect()
    }

    fn target(&self, session: &Session) -> Target {
        let document = session.document();
        let of_group = document
            .outputs()
            .find(|(name, _)| Some(*name) == self.output.as_deref() && !session.scope().is_empty());
        let wire = session.solo.clone().or(of_group.and_then(|(_, wire)| Some(wire?.to_string())));
        let output_name = self.output.clone().filter(|_| session.scope().is_empty());
        Target { scope: session.scope().to_vec(), output_name, wire }
    }

    /// Starts again if the part of a changed clip that plays only once would otherwise not be seen.
    fn replay_if_missed(&mut self, changed: Option<&PreviewClip>) {
        let Some((old, new)) = self.clip.as_ref().zip(changed) else { return };
        if self.is_driven() {
            return;
        }
        let has_new_intro = new.loop_start_seconds > 0.0 && new.loop_start_seconds != old.loop_start_seconds;
        if self.is_playing && self.range.is_none() && (self.is_at_rest() || has_new_intro) {
            self.seconds = 0.0;
        }
    }

    /// Plays on as a game would, or round the loop range, and asks to be woken for the next frame.
    fn play(&mut self, clip: &PreviewClip, elapsed_seconds: f64) {
        self.seconds += elapsed_seconds * self.speed;
        let of_take = self.live.take().map(|take| [0.0, take.seconds.max(clip.fps.recip())]);
        let of_clip =
            (clip.is_endless() && !self.runs_on()).then_some([clip.loop_start_seconds, clip.end_seconds]);
        let Some([start, end]) = self.range.or(of_take).or(of_clip) else {
            if self.runs_on() {
                return self.wake_for_next_frame(clip, f64::INFINITY);
            }
            self.seconds = self.seconds.min(clip.last_seconds());
            return self.wake_for_next_frame(clip, clip.last_seconds());
        };
        if self.seconds >= end || (self.range.is_some() && self.seconds < start) {
            self.seconds = start + (self.seconds - start).max(0.0) % (end - start);
        }
        self.wake_for_next_frame(clip, end);
    }

    fn wake_for_next_frame(&self, clip: &PreviewClip, end: f64) {
        if (clip.frames.len() > 1 || self.is_driven()) && self.seconds < end {
            let wait = (clip.instant_of(self.frame() + 1).min(end) - self.seconds) / self.speed;
            self.waker.wake_after(Duration::try_from_secs_f64(wait).unwrap_or_default());
        }
    }

    /// Whether the controls set the playhead's course, and the clip's own length does not.
    fn is_driven(&self) -> bool {
        self.runs_on() || self.live.take().is_some()
    }

    pub(super) fn wake(&self) {
        self.waker.wake();
    }

    pub(super) fn go_to_start(&mut self) {
        self.seconds = 0.0;
        self.last_tick = None;
        self.wake();
    }

    /// Pauses at the start. A live clip begins afresh, and goes on playing while the user drives it.
    pub(crate) fn rewind(&mut self) {
        let plays_on = self.is_playing && (self.live.is_interacting() || self.live.is_recording());
        if self.runs_on() && self.range.is_none() {
            self.restart();
        }
        self.seek(self.range.map_or(0.0, |[start, _]| start));
        self.is_playing = plays_on;
    }

    /// Whether a clip that plays once has come to its end.
    fn is_at_rest(&self) -> bool {
        let has_ended =
            |clip: &Arc<PreviewClip>| !clip.is_endless() && self.seconds >= clip.last_seconds() - 1e-9;
        self.range.is_none() && !self.is_driven() && self.clip.as_ref().is_some_and(has_ended)
    }

    /// Whether the playhead is on its way. A still counts, as it will play once anything moves.
    pub(crate) fn is_running(&self) -> bool {
        let is_still = self.clip.as_ref().is_none_or(|clip| clip.frames.len() == 1);
        self.is_playing && (is_still || !self.is_at_rest())
    }

    /// From the end of a clip that plays once, it plays from the start.
    pub(crate) fn play_or_pause(&mut self) {
        self.is_playing = !self.is_running();
        if self.is_playing && self.is_at_rest() {
            self.go_to_start();
        }
    }

    /// Goes to the start of one of the project's clips. Nodes that it does not show are deselected, or keys would go
    /// to the wrong clip.
    pub(crate) fn choose(&mut self, clip: &str, session: &mut Session) {
        if self.output.as_deref() == Some(clip) && session.scope().is_empty() {
            return;
        }
        let selection = session.selection().to_vec();
        session.set_scope(Vec::new());
        let project = session.document();
        let end = project.outputs().find(|(name, _)| *name == clip).and_then(|(_, wire)| wire);
        let shown = end.map(|wire| project.upstream(wire.node)).unwrap_or_default();
        session.select(selection.into_iter().filter(|id| shown.contains(id.as_str())));
        self.output = Some(clip.to_owned());
        self.range = None;
        self.restart();
    }

    /// Keeps to the output that plays, unless a node that is newly selected or wired out shows only in another.
    fn choose_output(&mut self, document: &Document, selected: Option<&str>) {
        let now = (selected.map(str::to_owned), document.outputs().count());
        let fresh = selected.filter(|_| now != self.followed && now.1 > 1);
        let preference = |(name, wire): &(&str, Option<Wire<'_>>)| {
            let shows_it = fresh.zip(*wire).is_some_and(|(id, wire)| document.depends_on(wire.node, id));
            (!shows_it, Some(*name) != self.output.as_deref(), *name != "main")
        };
        self.output = document.outputs().min_by_key(preference).map(|(name, _)| name.to_owned());
        self.followed = now;
    }

    /// Whether the results are those of the project as it now is.
    pub(crate) fn is_current(&self, session: &Session) -> bool {
        self.compiled_from.as_ref().is_some_and(|document| Arc::ptr_eq(document, session.content()))
    }

    pub(crate) fn cancel_flag(&self) -> Cancel {
        self.worker.cancel_flag()
    }

    /// What scripts have printed since the last call.
    pub(crate) fn printed(&self) -> Vec<String> {
        self.worker.console.take()
    }

    pub(crate) fn fps(&self) -> f64 {
        self.clip.as_ref().map_or(DEFAULT_FPS, |clip| clip.fps)
    }

    pub(crate) fn frame(&self) -> usize {
        self.clip
            .as_ref()
            .map_or((self.seconds * DEFAULT_FPS + 1e-6) as usize, |clip| clip.frame_at(self.seconds))
    }

    /// The instant of the frame that the playhead is on.
    pub(crate) fn seconds(&self) -> f64 {
        self.clip.as_ref().map_or(self.seconds, |clip| clip.instant_of(self.frame()))
    }

    pub(crate) fn now(&self) -> Now {
        let idle = || Now { seconds: self.seconds, fps: self.fps(), ..Now::default() };
        let now = self.sampled.as_ref().map_or_else(idle, |sampled| sampled.now.clone());
        Now { is_auto_keying: self.is_auto_keying, ..now }
    }

    /// Pauses on the frame nearest to an instant.
    pub(crate) fn seek(&mut self, seconds: f64) {
        self.seconds = (seconds + 0.5 / self.fps()).max(0.0);
        self.seconds =
            self.clip.as_ref().map_or((self.seconds * DEFAULT_FPS).floor() / DEFAULT_FPS, |_| self.seconds());
        self.is_playing = false;
    }

    /// The instant of the first frame that shows what happens at `seconds`.
    pub(crate) fn first_frame_from(&self, seconds: f64) -> f64 {
        (seconds * self.fps() - 1e-3).ceil().max(0.0) / self.fps()
    }

    /// Pauses a number of frames on. Back from the start is the end.
    pub(crate) fn step(&mut self, by: isize) {
        let last = match self.live.take() {
            Some(take) => ((take.seconds * self.fps() - 1e-6).ceil() as usize).saturating_sub(1),
            None => self.clip.as_ref().filter(|_| !self.runs_on()).map_or(0, |clip| clip.frames.len() - 1),
        };
        let frame = self.frame().checked_add_signed(by).unwrap_or(last);
        self.seconds = self.clip.as_ref().map_or(frame as f64 / DEFAULT_FPS, |clip| clip.instant_of(frame));
        self.is_playing = false;
    }
}
