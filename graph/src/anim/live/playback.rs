//! A live clip under a take, at any instant and in any order.

use std::sync::{Arc, Mutex, PoisonError};

use super::{Cues, Event, Moment, Program, Runner, SAME_SECONDS, StateChange, Take};
use crate::{
    Anim, Animatable, Cancel, Instant, Length, Marker, MarkerError, SampleError, Time,
    anim::{Depends, Form, MarkerRule, Marks, Outline, Parts},
    limits,
};

/// So no instant that has been visited lies more than about two seconds of steps from a checkpoint.
const TICKS_BETWEEN_CHECKPOINTS: u64 = 240;

/// The controls, machines and memories of a project as a [`Take`] drives them. Its clones share what has been worked
/// out, so that an instant is quick to reach once any later one has been.
#[derive(Clone)]
pub struct Playback(Arc<Shared>);

struct Shared {
    program: Arc<Program>,
    take: Take,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// In order.
    checkpoints: Vec<Checkpoint>,
    /// It has come furthest, and has heard everything on the way.
    front: Option<Cursor>,
    /// It went to the last earlier instant that was asked for.
    rear: Option<Cursor>,
}

#[derive(Clone)]
struct Checkpoint {
    moment: Moment,
    next_event: usize,
    ticks: u64,
    markers: usize,
    changes: usize,
}

#[derive(Clone)]
struct Cursor {
    runner: Runner,
    next_event: usize,
}

impl Playback {
    pub(crate) fn new(program: impl Into<Arc<Program>>, take: &Take) -> Self {
        Self(Arc::new(Shared { program: program.into(), take: take.clone(), progress: Mutex::default() }))
    }

    /// The same under another take. What came before their first difference is not worked out again.
    #[must_use]
    pub fn with_take(&self, take: &Take) -> Self {
        let [old, new] = [&self.0.take, take].map(|take| &take.events);
        let alike = old.iter().zip(new.iter()).take_while(|(old, new)| old == new).count();
        let parting = old
            .get(alike)
            .into_iter()
            .chain(new.get(alike))
            .map(|event| event.seconds)
            .fold(f64::INFINITY, f64::min);
        let changed = Self::new(self.0.program.clone(), take);
        let (checkpoints, front) = self.with_progress(|progress| {
            let is_before =
                |checkpoint: &Checkpoint| checkpoint.moment.seconds() < parting - 4.0 * SAME_SECONDS;
            let kept = progress.checkpoints[..progress.checkpoints.partition_point(is_before)].to_vec();
            let front =
                kept.last().zip(progress.front.as_ref()).map(|(checkpoint, front)| front.rewound(checkpoint));
            (if front.is_some() { kept } else { Vec::new() }, front)
        });
        changed.with_progress(|progress| *progress = Progress { checkpoints, front, rear: None });
        changed
    }

    /// How things stand at an instant, with the events at that instant applied. It may lie past the take's end.
    pub fn moment(&self, seconds: f64, cancel: &Cancel) -> Result<Moment, SampleError> {
        let seconds = seconds.max(0.0);
        self.with_progress(|progress| {
            if progress.front.as_ref().is_none_or(|front| front.runner.moment.seconds() <= seconds) {
                return self.advance_front(progress, seconds, cancel).map(|front| front.moment.clone());
            }
            let reached = progress
                .checkpoints
                .partition_point(|checkpoint| checkpoint.moment.seconds() < seconds - 4.0 * SAME_SECONDS);
            let checkpoint = progress.checkpoints[..reached].last();
            let floor = checkpoint.map_or(0.0, |checkpoint| checkpoint.moment.seconds());
            // A cursor that fails half way is not kept.
            let rear =
                progress.rear.take().filter(|rear| (floor..=seconds).contains(&rear.runner.moment.seconds()));
            let mut rear = rear.or(checkpoint.map(Cursor::at)).unwrap_or_else(|| self.first_cursor());
            rear.run_to(seconds, &self.0.take.events, cancel, |_| Ok(()))?;
            Ok(progress.rear.insert(rear).runner.moment.clone())
        })
    }

    /// Each state that is entered from the start up to an instant, in order.
    pub fn changes(&self, seconds: f64, cancel: &Cancel) -> Result<Vec<StateChange>, SampleError> {
        self.with_progress(|progress| {
            let changes = self.advance_front(progress, seconds, cancel)?.changes.iter();
            Ok(changes.take_while(|change| change.seconds <= seconds + SAME_SECONDS).cloned().collect())
        })
    }

    /// The markers that are heard from `start` to `end`, both included.
    pub(in crate::anim) fn markers(&self, start: Time, end: Time) -> Result<Vec<Marker>, MarkerError> {
        self.with_progress(|progress| {
            let heard = self.advance_front(progress, end.seconds(), &Cancel::default())?.heard.iter();
            let span = start.seconds() - SAME_SECONDS..=end.seconds() + SAME_SECONDS;
            let marker = |heard: &super::HeardMarker| {
                let at = Time::nearest_nanosecond(heard.seconds)?.clamp(start, end.max(start));
                Ok(Marker { at, name: heard.name.clone(), is_closing: false })
            };
            heard.filter(|heard| span.contains(&heard.seconds)).map(marker).collect()
        })
    }

    fn with_progress<R>(&self, work: impl FnOnce(&mut Progress) -> R) -> R {
        work(&mut self.0.progress.lock().unwrap_or_else(PoisonError::into_inner))
    }

    fn first_cursor(&self) -> Cursor {
        Cursor { runner: Runner::new(self.0.program.clone()), next_event: 0 }
    }

    /// Takes the front at least as far as `seconds`. If that fails, it goes back to its last checkpoint.
    fn advance_front<'a>(
        &self,
        progress: &'a mut Progress,
        seconds: f64,
        cancel: &Cancel,
    ) -> Result<&'a Runner, SampleError> {
        let Progress { checkpoints, front: kept, .. } = progress;
        let mut front = kept.take().unwrap_or_else(|| {
            checkpoints.clear();
            self.first_cursor()
        });
        front.runner.listens = true;
        let seconds = seconds.max(front.runner.moment.seconds());
        let ran = front.run_to(seconds, &self.0.take.events, cancel, |cursor| {
            checkpoints.push(cursor.checkpoint());
            Ok(limits::LIVE_STEPS.check(cursor.runner.ticks)?)
        });
        if let Err(error) = ran {
            *kept = checkpoints.last().map(|checkpoint| front.rewound(checkpoint));
            return Err(error);
        }
        Ok(&kept.insert(front).runner)
    }
}

impl Cursor {
    fn at(checkpoint: &Checkpoint) -> Self {
        let mut runner = Runner::from(checkpoint.moment.clone());
        runner.ticks = checkpoint.ticks;
        Self { runner, next_event: checkpoint.next_event }
    }

    /// At an earlier checkpoint, with what it had heard by then.
    fn rewound(&self, checkpoint: &Checkpoint) -> Self {
        let mut cursor = Self::at(checkpoint);
        cursor.runner.heard = self.runner.heard[..checkpoint.markers].to_vec();
        cursor.runner.changes = self.runner.changes[..checkpoint.changes].to_vec();
        cursor
    }

    fn checkpoint(&self) -> Checkpoint {
        let Runner { moment, ticks, heard, changes, .. } = &self.runner;
        Checkpoint {
            moment: moment.clone(),
            next_event: self.next_event,
            ticks: *ticks,
            markers: heard.len(),
            changes: changes.len(),
        }
    }

    /// `pause` is called between ticks, each time that enough have passed for a checkpoint.
    fn run_to(
        &mut self,
        end: f64,
        events: &[Event],
        cancel: &Cancel,
        mut pause: impl FnMut(&Self) -> Result<(), SampleError>,
    ) -> Result<(), SampleError> {
        self.runner.sampler.set_cancel(cancel);
        let mut next_pause = (self.runner.ticks / TICKS_BETWEEN_CHECKPOINTS + 1) * TICKS_BETWEEN_CHECKPOINTS;
        loop {
            let next =
                events.get(self.next_event).map(|event| event.seconds).filter(|at| *at <= end + SAME_SECONDS);
            // The first look waits for the events at 0.
            let is_there = next.is_some_and(|at| at <= SAME_SECONDS)
                || self.runner.run_at_most(next.unwrap_or(end), next_pause)?;
            match next {
                _ if !is_there => {}
                Some(seconds) => self.apply(events, seconds)?,
                None => return Ok(()),
            }
            if self.runner.ticks >= next_pause {
                pause(self)?;
                next_pause += TICKS_BETWEEN_CHECKPOINTS;
            }
        }
    }

    /// Applies the events of one instant, which count as a tick.
    fn apply(&mut self, events: &[Event], seconds: f64) -> Result<(), SampleError> {
        for event in
            events[self.next_event..].iter().take_while(|event| event.seconds <= seconds + SAME_SECONDS)
        {
            // A take is of a whole project, and this may be of one clip.
            if let Some(place) = self.runner.program().control(super::Control::key(&event.control)) {
                self.runner.queue(place, event.change);
            }
            self.next_event += 1;
        }
        self.runner.ticks += 1;
        self.runner.settle()
    }
}

impl<T: Animatable> Anim<T> {
    /// The clip as a take drives it. That is an ordinary clip, which lasts as long as the take, and whose markers are
    /// those that are heard on the way.
    pub fn under(&self, take: &Take) -> Result<Self, MarkerError> {
        self.played(take, Length::Finite(take.duration))
    }

    /// How it plays while no control changes, as a clip that is not live.
    pub(crate) fn played_alone(&self) -> Result<Self, MarkerError> {
        self.played(&Take::default(), Length::Endless(None))
    }

    /// A playback that hears this clip's markers.
    pub(in crate::anim) fn playback(&self, take: &Take) -> Result<Playback, MarkerError> {
        Ok(Playback::new(Program::new(self.sources(), Cues::of(self)?), take))
    }

    fn played(&self, take: &Take, length: Length) -> Result<Self, MarkerError> {
        let playback = self.playback(take)?;
        let heard =
            self.marks().exist().then(|| MarkerRule::Heard { playback: playback.clone(), length }.into());
        let marks = Marks { own: heard.unwrap_or_default(), ..Marks::default() };
        let mut parts = Parts::reading(Depends::TIME);
        let part = parts.add(self);
        parts.sources.clear();
        Ok(Self::new(Outline::new(length, Form::Smooth).with_marks(marks), parts, move |at, sampler| {
            let at = if at.has_ended { Instant::at(at.seconds) } else { at };
            let seconds = if at.before { at.seconds - 4.0 * SAME_SECONDS } else { at.seconds };
            let moment = playback.moment(seconds, sampler.cancel_flag())?;
            sampler.in_moment(moment, |sampler| part.evaluate(at, sampler))
        }))
    }
}
