//! How each node's clock follows the playhead, through all that lies between them.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use flipwire_graph::{Compiled, Document, InputClocks, Instant, Length, Node, Time, Timing, Value, Wire};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::edits::{duration, keys, seconds_of};

const TOLERANCE_SECONDS: f64 = 1e-9;
/// How far to each side a clock is read, to find its rate.
const RATE_PROBE_SECONDS: f64 = 1e-5;
/// How far upstream a node that is too new to have a clock looks for one.
const MAX_NEW_NODES: usize = 16;

/// The playhead, as each node's own clock reads it.
#[derive(Clone, Default)]
pub(crate) struct Now {
    pub(crate) seconds: f64,
    pub(crate) fps: f64,
    pub(crate) local: Arc<HashMap<String, LocalTime>>,
    /// Whether changing a value that has no keys gives it some.
    pub(crate) is_auto_keying: bool,
    /// Whether it lies past a loop's first round, where the pose that ends the round shows.
    pub(crate) is_past_round: bool,
}

/// What one node's clock reads.
#[derive(Clone, Copy)]
pub(crate) struct LocalTime {
    /// It may lie before the node's start, or past its end, where a key can go.
    pub(crate) seconds: f64,
    /// How many of its seconds pass in one of the timeline's.
    rate: f64,
    /// Whether the next endless loop upstream runs on past its first round, so that a key there makes it longer.
    runs_on: bool,
}

/// How the nodes of one compile read their inputs. It does not change as the clip plays, so it is found once.
pub(crate) struct Clocks {
    document: Arc<Document>,
    compiled: Arc<Compiled>,
    /// By the wire that the node makes.
    inputs: FxHashMap<String, Vec<InputClocks>>,
}

impl Now {
    /// With the playhead `seconds` into the clip that the node `root` makes.
    pub(crate) fn new(clocks: &mut Clocks, root: &str, seconds: f64, fps: f64) -> Self {
        let is_past = |value: &Value| passed_round(value.length(), seconds).is_some();
        let runs_on = clocks.compiled.value(root).is_ok_and(is_past);
        let local = clocks.local_times(root, LocalTime { runs_on, ..LocalTime::at(seconds) });
        Self { seconds, fps, local: local.into(), is_auto_keying: false, is_past_round: runs_on }
    }

    /// Makes what `subject` shares with others go by the time at which the subject reads it.
    pub(crate) fn prefer(&mut self, clocks: &mut Clocks, subject: &str) {
        let own = clocks.local_times(subject, self.time_of(subject));
        Arc::make_mut(&mut self.local).extend(own);
    }

    pub(crate) fn at(&self, id: &str) -> f64 {
        self.time_of(id).seconds.max(0.0)
    }

    /// The key of a `keyframes` node that the playhead is on.
    pub(crate) fn key_of(&self, node: Node<'_>) -> Option<usize> {
        self.key_among(node.id(), &keys::of(node))
    }

    /// As [`key_of`](Self::key_of), given the node's keys.
    pub(crate) fn key_among<'a>(&self, id: &str, keys: impl IntoIterator<Item = &'a Json>) -> Option<usize> {
        self.key_at(keys, self.time_of(id))
    }

    /// The key that is nearest to `time`, if that lies within half a frame of the timeline.
    pub(crate) fn key_at<'a>(
        &self,
        keys: impl IntoIterator<Item = &'a Json>,
        time: LocalTime,
    ) -> Option<usize> {
        let reach = (0.499 * time.rate / self.fps).max(1e-6);
        let distances = keys.into_iter().map(|key| (keys::time(key) - time.seconds.max(0.0)).abs());
        // Of two at one time, the later gives the value.
        let near = distances.enumerate().filter(|(_, distance)| *distance < reach);
        near.min_by(|a, b| a.1.total_cmp(&b.1).then(b.0.cmp(&a.0))).map(|(index, _)| index)
    }

    /// A node that was added after the clocks were read has the time of the picture that it was put on.
    pub(super) fn time_of_new(&self, document: &Document, id: &str) -> LocalTime {
        let source = |node: &Node<'_>| document.node(node.wires().next()?.1.node);
        let mut chain = std::iter::successors(document.node(id), source).take(MAX_NEW_NODES);
        chain.find_map(|node| self.local.get(node.id()).copied()).unwrap_or(LocalTime::at(self.seconds))
    }

    pub(super) fn time_of(&self, id: &str) -> LocalTime {
        self.local.get(id).copied().unwrap_or(LocalTime::at(self.seconds))
    }
}

impl Clocks {
    pub(crate) fn new(document: &Arc<Document>, compiled: &Arc<Compiled>) -> Self {
        Self { document: document.clone(), compiled: compiled.clone(), inputs: FxHashMap::default() }
    }

    pub(crate) fn are_of(&self, document: &Arc<Document>, compiled: &Arc<Compiled>) -> bool {
        Arc::ptr_eq(&self.document, document) && Arc::ptr_eq(&self.compiled, compiled)
    }

    /// What the clock of each node upstream of `root` reads.
    pub(crate) fn local_times(&mut self, root: &str, time: LocalTime) -> HashMap<String, LocalTime> {
        let mut times = HashMap::new();
        let mut pending = VecDeque::from([(root.to_owned(), time)]);
        while let Some((text, time)) = pending.pop_front() {
            let wire = Wire::new(&text);
            let Some(node) = self.document.node(wire.node).filter(|_| !times.contains_key(wire.node)) else {
                continue;
            };
            times.insert(wire.node.to_owned(), time);
            let find = || self.compiled.input_clocks(node, wire.output);
            for input in self.inputs.entry(text.clone()).or_insert_with(find) {
                // A node that is used twice goes by the use that is playing.
                match time.of_input(input) {
                    (local, true) => pending.push_front((input.wire.clone(), local)),
                    (local, false) => pending.push_back((input.wire.clone(), local)),
                }
            }
        }
        times
    }
}

impl LocalTime {
    pub(crate) fn at(seconds: f64) -> Self {
        Self { seconds, rate: 1.0, runs_on: false }
    }

    /// The time of one of the node's inputs, and whether that is playing.
    fn of_input(self, input: &InputClocks) -> (Self, bool) {
        let is_endless =
            |timing: &Timing| matches!(timing, Timing::Repeat { rounds, .. } if rounds.is_infinite());
        let timings = input.clocks.first().map_or(&[][..], |clock| clock.timings());
        let opened_loop = timings.iter().position(is_endless).filter(|_| self.runs_on);
        let reading = |seconds: f64| match opened_loop {
            Some(index) => {
                let others = timings[..index].iter().chain(&timings[index + 1..]);
                (others.fold(seconds, |outer, timing| timing.reading(outer)), true)
            }
            None => input.reading(seconds),
        };
        let (seconds, is_playing) = reading(self.seconds);
        // A seam may lie to one side.
        let [behind, ahead] = [-1.0, 1.0].map(|side| reading(self.seconds + side * RATE_PROBE_SECONDS).0);
        let rate = (seconds - behind).abs().min((ahead - seconds).abs()) / RATE_PROBE_SECONDS;
        (Self { seconds, rate: self.rate * rate, runs_on: self.runs_on && opened_loop.is_none() }, is_playing)
    }
}

/// The instant of a clip that shows with the playhead at `seconds`. Past a loop's first round that is the pose which
/// ends the round, and which a key set there would follow.
pub(crate) fn shown_instant(length: Length, seconds: f64) -> Instant {
    passed_round(length, seconds).map_or(Instant::at(seconds), Instant::just_before)
}

/// The end of a loop's first round, if `seconds` has reached it.
fn passed_round(length: Length, seconds: f64) -> Option<f64> {
    duration::span(length).filter(|end| length.cycle().is_some() && seconds >= end - TOLERANCE_SECONDS)
}

/// A length in decimal seconds, as the ruler counts.
pub(crate) fn described(length: Length) -> String {
    let brief = |time: Time| (time.seconds() * 100.0).round() / 100.0;
    match (length.finite(), length.cycle()) {
        (Some(duration), _) if length != Length::STILL => format!("{} s", brief(duration)),
        (_, Some(cycle)) if cycle.intro == Time::ZERO => format!("{} s loop", brief(cycle.period)),
        (_, Some(cycle)) => format!("{} s + {} s loop", brief(cycle.intro), brief(cycle.period)),
        _ => length.to_string(),
    }
}

/// The number in a setting, be it wired, written or the default.
pub(crate) fn setting(node: Node<'_>, port: &str, compiled: &Compiled) -> Option<f64> {
    let input =
        node.input(port).or_else(|| compiled.registry().get(node.kind())?.port(port)?.default.as_ref())?;
    match Wire::from_json(input).map(|wire| compiled.value(&wire.to_string())) {
        None => seconds_of(input),
        Some(Ok(Value::Time(time))) => Some(time.seconds()),
        Some(Ok(Value::Number(clip))) => clip.at(0.0).ok(),
        Some(_) => None,
    }
}
