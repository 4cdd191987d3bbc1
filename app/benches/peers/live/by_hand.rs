//! The hero's state machine and flipbooks, as a game's programmer would write them.

use flipwire_graph::{
    Compiled, Picture, Time, Value,
    kurbo::{Affine, Vec2},
};

use super::{FRAME_SECONDS, Pad};
use crate::Result;

const JUMP_BUFFER_SECONDS: f64 = 0.15;
const STEP_SECONDS: f64 = 0.25;
/// Keeps rounding from picking the frame before.
const NUDGE: f64 = 1e-9;

#[derive(Clone, Copy, PartialEq)]
enum State {
    Idle,
    Run,
    Jump,
    Fall,
    Land,
}

struct Flipbook {
    frames: Vec<Picture>,
    seconds: f64,
}

/// In the order of the states.
pub(super) struct Flipbooks(Vec<Flipbook>);

#[derive(Clone)]
pub(super) struct Hero<'a> {
    flipbooks: &'a Flipbooks,
    state: State,
    clock: f64,
    faces_left: bool,
    since_jump: f64,
}

impl Flipbooks {
    pub(super) fn of(compiled: &Compiled) -> Result<Self> {
        let flipbook = |id: &str| -> Result<Flipbook> {
            let Value::Picture(clip) = compiled.value(id)? else {
                return Err("a flipbook is no picture".into());
            };
            let end = clip.length().finite().ok_or("a flipbook never ends")?;
            let starts = [Time::ZERO].into_iter().chain(clip.cuts(Time::ZERO, end).unwrap_or_default());
            Ok(Flipbook {
                frames: starts.map(|at| Ok(clip.at(at)?)).collect::<Result<_>>()?,
                seconds: end.seconds(),
            })
        };
        Ok(Self(["idle", "run", "jump", "fall", "land"].into_iter().map(flipbook).collect::<Result<_>>()?))
    }
}

impl<'a> Hero<'a> {
    pub(super) fn new(flipbooks: &'a Flipbooks) -> Self {
        Self { flipbooks, state: State::Idle, clock: 0.0, faces_left: false, since_jump: f64::INFINITY }
    }

    /// Returns how many sounds begin.
    fn change_state(&mut self, pad: Pad) -> usize {
        let past_end = self.clock - self.flipbooks.0[self.state as usize].seconds;
        let has_ended = past_end > -NUDGE;
        let on_foot = if pad.speed == 0.0 { State::Idle } else { State::Run };
        let (next, clock) = match self.state {
            _ if pad.is_falling => (State::Fall, 0.0),
            _ if pad.is_grounded && self.since_jump <= JUMP_BUFFER_SECONDS => (State::Jump, 0.0),
            State::Jump if has_ended && pad.is_grounded => (State::Land, 0.0),
            State::Fall if pad.is_grounded => (State::Land, 0.0),
            State::Land if has_ended => (on_foot, past_end.max(0.0)),
            State::Idle | State::Run => (on_foot, 0.0),
            state => (state, 0.0),
        };
        if next == self.state {
            return 0;
        } else if next == State::Jump {
            self.since_jump = f64::INFINITY;
        }
        self.state = next;
        self.clock = clock;
        usize::from(matches!(next, State::Run | State::Jump | State::Land))
    }
}

impl super::Hero for Hero<'_> {
    fn play(&mut self, pad: Pad, place: Vec2) -> Result<(Picture, usize)> {
        if pad.jumps {
            self.since_jump = 0.0;
        }
        self.faces_left = pad.speed < 0.0 || (self.faces_left && pad.speed == 0.0);
        let mut heard = self.change_state(pad);
        let steps = |clock: f64| ((clock + NUDGE) / STEP_SECONDS) as usize;
        if self.state == State::Run {
            heard += steps(self.clock + FRAME_SECONDS) - steps(self.clock);
        }
        self.clock += FRAME_SECONDS;
        self.since_jump += FRAME_SECONDS;
        heard += self.change_state(pad);

        let Flipbook { frames, seconds } = &self.flipbooks.0[self.state as usize];
        let played = ((self.clock + NUDGE) / seconds * frames.len() as f64) as usize;
        let loops = !matches!(self.state, State::Jump | State::Land);
        let frame = if loops { played % frames.len() } else { played.min(frames.len() - 1) };
        let facing = if self.faces_left { Affine::FLIP_X } else { Affine::IDENTITY };
        Ok((frames[frame].clone().transformed(facing.then_translate(place)), heard))
    }
}
