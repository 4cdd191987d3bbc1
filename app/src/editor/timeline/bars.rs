//! Lays the graph out in time: a concat's parts side by side, a stack's in rows, and a loop's as repeats.

use flipwire_graph::{Compiled, Document, Length, Node};

use crate::editor::{
    clock::{self, Input, Timing},
    edits::duration,
};

const MAX_BARS: usize = 1_500;
const MAX_ROUNDS: usize = 40;
const MAX_DEPTH: usize = 40;

/// One use of a node.
#[derive(Clone)]
pub(super) struct Bar {
    pub(super) node: String,
    pub(super) row: usize,
    pub(super) clock: Clock,
    /// The part of the timeline that it covers.
    pub(super) span: [f64; 2],
    /// How long it lasts on its own clock; for a wave, one period.
    pub(super) seconds: Option<f64>,
    pub(super) is_endless: bool,
    /// Whether a loop has shown it before.
    pub(super) is_repeat: bool,
}

/// The timeline reads `origin + scale × t` when a node's clock reads t.
#[derive(Clone, Copy)]
pub(super) struct Clock {
    origin: f64,
    scale: f64,
}

impl Clock {
    pub(super) const OWN: Self = Self { origin: 0.0, scale: 1.0 };

    pub(super) fn to_timeline(self, seconds: f64) -> f64 {
        self.origin + self.scale * seconds
    }

    pub(super) fn to_local(self, seconds: f64) -> f64 {
        (seconds - self.origin) / self.scale
    }

    /// The clock of an input that reads `offset + rate × t`.
    fn of_input(self, offset: f64, rate: f64) -> Self {
        Self { origin: self.to_timeline(-offset / rate), scale: self.scale / rate }
    }
}

struct Layout<'a> {
    document: &'a Document,
    compiled: &'a Compiled,
    bars: Vec<Bar>,
}

/// The bars of `root` and all that moves upstream of it, as far as `end`.
pub(super) fn of(document: &Document, compiled: &Compiled, root: &str, end: f64) -> Vec<Bar> {
    let mut layout = Layout { document, compiled, bars: Vec::new() };
    let place =
        Place { row: 0, clock: Clock::OWN, window: [0.0, end], is_repeat: false, depth: 0, held: 0.0 };
    document.node(root).map(|root| layout.lay(root, place));
    layout.bars
}

#[derive(Clone, Copy)]
struct Place {
    row: usize,
    clock: Clock,
    window: [f64; 2],
    is_repeat: bool,
    depth: usize,
    /// How long a concat shows it, if it is a still.
    held: f64,
}

impl Layout<'_> {
    /// Returns how many rows it takes.
    fn lay(&mut self, node: Node<'_>, place: Place) -> usize {
        let Ok(length) = self.compiled.value(node.id()).map(|value| value.length()) else { return 0 };
        if self.bars.len() >= MAX_BARS || place.depth > MAX_DEPTH {
            return 0;
        }
        let seconds = length.finite().map_or(f64::INFINITY, |duration| duration.seconds().max(place.held));
        let [start, end] = [0.0, seconds].map(|seconds| place.clock.to_timeline(seconds));
        let span = [start.min(end).max(place.window[0]), start.max(end).min(place.window[1])];
        if span[0] > span[1] || (seconds > 0.0 && span[1] - span[0] < 1e-9) {
            return 0;
        }
        let first = self.bars.len();
        self.bars.push(Bar {
            node: node.id().to_owned(),
            row: place.row,
            clock: place.clock,
            span,
            seconds: duration::span(length).filter(|_| length.finite().is_some() || node.kind() == "wave"),
            is_endless: length.finite().is_none(),
            is_repeat: place.is_repeat,
        });
        let (is_sequence, mut rows) = (node.kind() == "concat" && !node.is_bypassed(), 1);
        for input in clock::inputs(node, self.compiled) {
            let row = place.row + if is_sequence { 1 } else { rows };
            let held = if is_sequence && input.seconds.is_finite() { input.seconds } else { 0.0 };
            let taken =
                self.lay_input(&input, Place { row, window: span, depth: place.depth + 1, held, ..place });
            rows = rows.max(row - place.row + taken);
        }
        // A still has nothing to show, unless it leads to keys that are about to make it move.
        if length == Length::STILL && place.held == 0.0 && rows == 1 && node.kind() != "keyframes" {
            self.bars.truncate(first);
            return 0;
        }
        rows
    }

    fn lay_input(&mut self, &Input { wire, timing, seconds }: &Input<'_>, place: Place) -> usize {
        let Some(node) = self.document.node(wire.node) else { return 0 };
        match timing {
            Timing::Linear { offset, rate } => {
                self.lay(node, Place { clock: place.clock.of_input(offset, rate), ..place })
            }
            Timing::Eased(_) => self.lay(node, place),
            Timing::Remapped => {
                let clock = Clock {
                    origin: place.window[0],
                    scale: (place.window[1] - place.window[0]).max(1e-9) / seconds,
                };
                self.lay(node, Place { clock, ..place })
            }
            Timing::Repeat { bounces } => {
                let [a, b] = place.window.map(|edge| place.clock.to_local(edge) / seconds);
                let first = (a.min(b) + 1e-9).floor() as i64;
                let round = |round: i64| {
                    let begin = round as f64 * seconds;
                    let clock = if bounces && round % 2 != 0 {
                        place.clock.of_input(begin + seconds, -1.0)
                    } else {
                        place.clock.of_input(-begin, 1.0)
                    };
                    self.lay(node, Place { clock, is_repeat: place.is_repeat || round != first, ..place })
                };
                (first..a.max(b).ceil() as i64).take(MAX_ROUNDS).map(round).max().unwrap_or(0)
            }
        }
    }
}
