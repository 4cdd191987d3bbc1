//! Lays the graph out in time: a concat's parts side by side, a stack's in rows, and a loop's as repeats.

use flipwire_graph::{Compiled, Document, Length, Node, Sampler, Wire};

use super::mapping::Clock;
use crate::editor::project::{
    clock::{self, Input, Timing},
    edits::duration,
};

const MAX_BARS: usize = 1_500;
/// Stills get no bars, so a graph of them that doubles at each level needs a bound of its own.
const MAX_VISITS: usize = 10_000;
const MAX_ROUNDS: usize = 40;
const MAX_DEPTH: usize = 40;

/// One use of a node, or several at the same time.
#[derive(Clone)]
pub(super) struct Bar {
    pub(super) node: String,
    /// The node, or the output of it that is read if that is not its first.
    pub(super) wire: String,
    pub(super) row: usize,
    pub(super) clock: Clock,
    /// The part of the timeline that it covers.
    pub(super) span: [f64; 2],
    /// How long it lasts on its own clock; for a wave, one period.
    pub(super) seconds: Option<f64>,
    pub(super) is_endless: bool,
    /// The bar whose end cuts this one short, such as a `trim`'s.
    pub(super) cut_by: Option<usize>,
    /// Whether a loop has shown it before.
    pub(super) is_repeat: bool,
}

struct Layout<'a> {
    document: &'a Document,
    compiled: &'a Compiled,
    bars: Vec<Bar>,
    visits: usize,
    sampler: Sampler,
}

/// The bars of each root and all that moves upstream of it, as far as `end`. A root that has a bar already
/// gets no other.
pub(super) fn of(document: &Document, compiled: &Compiled, roots: &[String], end: f64) -> Vec<Bar> {
    let mut layout = Layout { document, compiled, bars: Vec::new(), visits: 0, sampler: Sampler::default() };
    let mut row = 0;
    for root in roots {
        if layout.bars.iter().all(|bar| bar.node != *root) {
            row += layout.lay(
                Wire::new(root),
                &Clock::default(),
                Place { row, window: [0.0, end], ..Place::default() },
            );
        }
    }
    layout.bars
}

#[derive(Clone, Copy, Default)]
struct Place {
    row: usize,
    window: [f64; 2],
    /// The bar whose end is the window's.
    closed_by: Option<usize>,
    is_repeat: bool,
    depth: usize,
    /// How long a concat shows it, if it is a still.
    held: f64,
    /// The first bar of the round of a loop, or the part of a concat, that it lies in.
    first_of_part: usize,
}

impl Layout<'_> {
    /// Returns how many rows it takes.
    fn lay(&mut self, wire: Wire<'_>, clock: &Clock, place: Place) -> usize {
        let Some(node) = self.document.node(wire.node) else {
            return 0;
        };
        let Ok(value) = self.compiled.value(&wire.to_string()) else {
            return 0;
        };
        let length = value.length();
        self.visits += 1;
        if self.bars.len() >= MAX_BARS || self.visits > MAX_VISITS || place.depth > MAX_DEPTH {
            return 0;
        }
        let seconds = length.finite().map_or(f64::INFINITY, |duration| duration.seconds().max(place.held));
        let [start, end] = [0.0, seconds].map(|seconds| clock.to_timeline(seconds));
        let span = [start.min(end).max(place.window[0]), start.max(end).min(place.window[1])];
        if span[0] > span[1] || (seconds > 0.0 && span[1] - span[0] < 1e-9) {
            return 0;
        }
        // An eased clock agrees with a straight one at its ends, and often in its middle.
        let probes = [0.0, 0.3, 1.0].map(|share| span[0] + share * (span[1] - span[0]));
        let is_twin = |bar: &Bar| {
            bar.span == span
                && bar.node == node.id()
                && probes.iter().all(|at| bar.clock.to_local(*at) == clock.to_local(*at))
        };
        if self.bars[place.first_of_part..].iter().any(is_twin) {
            return 0;
        }
        let first = self.bars.len();
        let is_cut = end > span[1] + 1e-9;
        self.bars.push(Bar {
            node: node.id().to_owned(),
            row: place.row,
            wire: wire.to_string(),
            clock: clock.clone(),
            cut_by: place.closed_by.filter(|_| is_cut),
            span,
            seconds: duration::span(length).filter(|_| length.finite().is_some() || node.kind() == "wave"),
            is_endless: length.finite().is_none(),
            is_repeat: place.is_repeat,
        });
        let is_sequence = node.kind() == "concat" && !node.is_bypassed();
        let mut rows = 1;
        let closed_by = if is_cut { place.closed_by } else { (end > start).then_some(first) };
        for input in clock::inputs(node, self.compiled) {
            let row = place.row + if is_sequence { 1 } else { rows };
            let held = if is_sequence && input.seconds.is_finite() { input.seconds } else { 0.0 };
            let first_of_part = if is_sequence { self.bars.len() } else { place.first_of_part };
            let taken = self.lay_input(
                node,
                input,
                clock,
                Place { row, window: span, closed_by, depth: place.depth + 1, held, first_of_part, ..place },
            );
            rows = rows.max(row - place.row + taken);
        }
        // A still has nothing to show, unless it leads to keys that are about to make it move.
        if length == Length::STILL && place.held == 0.0 && rows == 1 && node.kind() != "keyframes" {
            self.bars.truncate(first);
            return 0;
        }
        rows
    }

    fn lay_input(&mut self, reader: Node<'_>, input: Input<'_>, clock: &Clock, place: Place) -> usize {
        let Input { wire, timing, seconds } = input;
        match timing {
            Timing::Linear { offset, rate } => self.lay(wire, &clock.linear(offset, rate), place),
            Timing::Eased(_) | Timing::Remapped => {
                let length =
                    self.compiled.value(reader.id()).ok().and_then(|value| duration::span(value.length()));
                let length = length.unwrap_or_else(|| clock.to_local(place.window[1]).abs());
                let bent =
                    clock.bent(length, |now| input.reading(now, reader, self.compiled, &mut self.sampler));
                self.lay(wire, &bent, place)
            }
            Timing::Repeat { bounces } => {
                let [a, b] = place.window.map(|edge| clock.to_local(edge) / seconds);
                let first = (a.min(b) + 1e-9).floor() as i64;
                let round = |round: i64| {
                    let begin = round as f64 * seconds;
                    let clock = if bounces && round % 2 != 0 {
                        clock.linear(begin + seconds, -1.0)
                    } else {
                        clock.linear(-begin, 1.0)
                    };
                    let is_repeat = place.is_repeat || round != first;
                    self.lay(wire, &clock, Place { is_repeat, first_of_part: self.bars.len(), ..place })
                };
                (first..a.max(b).ceil() as i64).take(MAX_ROUNDS).map(round).max().unwrap_or(0)
            }
        }
    }
}
