//! How a clip will play in a game: once, in a loop, or an intro and then a loop.

use flipwire_graph::{Compiled, Document, Length, Meaning, Time, players::Program};

use super::{meanings::Meanings, rig::cycle::Cycle};
use crate::job::counted;

#[derive(Clone, Copy)]
pub(crate) struct Playback {
    pub(crate) length: Length,
    pub(crate) fps: f64,
    /// Whether it answers controls.
    pub(crate) is_live: bool,
    /// Whether it ends in a node that will repeat it, once there is something to repeat.
    will_loop: bool,
    /// Whether it has bones and plays once.
    may_settle: bool,
}

impl Playback {
    /// `None` if the output is broken, or is no picture.
    pub(crate) fn of(project: &Document, compiled: &Compiled, clip: &str) -> Option<Self> {
        let output = compiled.output(Some(clip)).ok()?;
        let last = project.node(&output.node).filter(|node| !node.is_bypassed());
        let will_loop = last.is_some_and(|node| {
            let rounds = compiled.registry().port_that_means(node, Meaning::Rounds);
            rounds.is_some_and(|port| node.input(port).is_none())
        });
        Some(Self {
            length: output.clip.length(),
            fps: output.canvas.fps.seconds(),
            is_live: output.clip.is_live(),
            will_loop,
            may_settle: output.clip.length().finite().is_some() && Program::is_needed_for(&output.clip),
        })
    }

    /// Whether all of it repeats.
    pub(crate) fn is_looping(self) -> bool {
        let is_one_round = self.length.cycle().is_some_and(|cycle| cycle.intro == Time::ZERO);
        is_one_round || (self.length == Length::STILL && self.will_loop)
    }

    pub(crate) fn has_intro(self) -> bool {
        self.length.cycle().is_some_and(|cycle| cycle.intro > Time::ZERO)
    }

    /// The frames up to its end, or to the end of its first round.
    pub(crate) fn frames(self) -> Option<usize> {
        let of_cycle =
            || self.length.cycle().map(|cycle| self.frames_in(cycle.intro) + self.frames_in(cycle.period));
        self.length.finite().map(|duration| self.frames_in(duration)).or_else(of_cycle)
    }

    /// The length that the user sets. A character's leaves out the time in which its tail settles.
    pub(crate) fn keyed_frames(self, project: &Document, compiled: &Compiled, clip: &str) -> Option<usize> {
        let cycle = self.may_settle.then(|| Cycle::of(project, compiled, clip)).flatten();
        cycle.map(|cycle| (cycle.round.seconds * self.fps).round() as usize).or(self.frames())
    }

    /// A sentence.
    pub(crate) fn described(self) -> String {
        let lasting = |time: Time| {
            format!(
                "{} ({} s)",
                counted(self.frames_in(time), "frame"),
                (time.seconds() * 100.0).round() / 100.0
            )
        };
        match self.length {
            _ if self.is_live => "Live: it answers its controls. A game runs it as a mesh.".to_owned(),
            Length::Finite(_) if self.is_looping() => "Nothing moves yet. Keys will loop.".to_owned(),
            _ if self.length == Length::STILL => "Nothing moves yet.".to_owned(),
            Length::Finite(duration) => format!("Plays once, for {}.", lasting(duration)),
            Length::Endless(None) => "Never repeats. Give it a length.".to_owned(),
            Length::Endless(Some(cycle)) if cycle.intro == Time::ZERO => {
                format!("Loops every {}.", lasting(cycle.period))
            }
            Length::Endless(Some(cycle)) => {
                let intro = counted(self.frames_in(cycle.intro), "frame");
                format!(
                    "Intro of {intro}, once. Then loops every {}.",
                    counted(self.frames_in(cycle.period), "frame")
                )
            }
        }
    }

    fn frames_in(self, time: Time) -> usize {
        ((time.seconds() * self.fps).round() as usize).max(usize::from(time > Time::ZERO))
    }
}
