//! Lays the graph out in time: a concat's parts side by side, a stack's in rows, and a loop's as repeats.

use flipwire_graph::{self as graph, Category, Document, InputClocks, Length, Meaning, Node, Timing, Wire};

use crate::editor::project::{
    edits::{clips::ending, duration},
    meanings::Meanings,
    sheet::{Clock, Results},
};

const MAX_BARS: usize = 1_500;
/// Stills get no bars, so a graph of them that doubles at each level needs a bound of its own.
const MAX_VISITS: usize = 10_000;
const MAX_ROUNDS: usize = 40;
const MAX_DEPTH: usize = 40;
/// How many nodes of a character in a row can go without bars.
const MAX_SKIPPED: usize = 100;
const TOLERANCE_SECONDS: f64 = 1e-9;

/// One use of a node, or several at the same time.
#[derive(Clone)]
pub(super) struct Bar {
    pub(super) node: String,
    /// The node, or the output of it that is read if that is not its first.
    pub(super) wire: String,
    pub(super) row: usize,
    /// The bar of the node that reads it, and how many such lie between it and a root.
    pub(super) reader: Option<usize>,
    pub(super) depth: usize,
    pub(super) clock: Clock,
    /// The part of the timeline that it covers.
    pub(super) span: [f64; 2],
    /// How long it lasts on its own clock; if it is endless, one period that can be dragged.
    pub(super) seconds: Option<f64>,
    pub(super) is_endless: bool,
    /// Such a node is shown by its track, and its bar only tells what a folded row holds.
    pub(super) has_keys: bool,
    pub(super) is_broken: bool,
    /// The bar whose end cuts this one short, such as a `trim`'s.
    pub(super) cut_by: Option<usize>,
    /// Whether a loop has shown it before.
    pub(super) is_repeat: bool,
}

struct Layout<'a> {
    document: &'a Document,
    results: Results<'a>,
    bars: Vec<Bar>,
    visits: usize,
}

/// The bars of each root and all that moves upstream of it, as far as `end`. A root that has a bar already
/// gets no other.
pub(super) fn of(document: &Document, results: Results<'_>, roots: &[String], end: f64) -> Vec<Bar> {
    let mut layout = Layout { document, results, bars: Vec::new(), visits: 0 };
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
    reader: Option<usize>,
    depth: usize,
    /// How many nodes between it and a root have no bar.
    skipped: usize,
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
        let length = self.results.length(wire);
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
        if place.skipped < MAX_SKIPPED && self.only_follows_pose(node, wire, place) {
            let place = Place { skipped: place.skipped + 1, ..place };
            let inputs = self.results.input_clocks(node, wire.output);
            let rows = self.lay_inputs(&inputs, clock, place);
            return rows + self.lay_broken(node, &inputs, clock, Place { row: place.row + rows, ..place });
        }
        let has_keys = self.results.current.registry().holds_keys(node);
        let first = self.bars.len();
        let is_cut = end > span[1] + 1e-9;
        self.bars.push(Bar {
            node: node.id().to_owned(),
            row: place.row,
            reader: place.reader,
            depth: place.depth,
            wire: wire.to_string(),
            clock: clock.clone(),
            cut_by: place.closed_by.filter(|_| is_cut),
            span,
            seconds: duration::draggable(node, length, self.results.current),
            is_endless: length.finite().is_none(),
            has_keys,
            is_broken: self.results.is_broken(node.id()),
            is_repeat: place.is_repeat,
        });
        let closed_by = if is_cut { place.closed_by } else { (end > start).then_some(first) };
        let below = Place {
            row: place.row + 1,
            window: span,
            closed_by,
            reader: Some(first),
            depth: place.depth + 1,
            held: 0.0,
            ..place
        };
        let inputs = self.results.input_clocks(node, wire.output);
        let rows = self.lay_inputs(&inputs, clock, below);
        let rows = 1 + rows + self.lay_broken(node, &inputs, clock, Place { row: below.row + rows, ..below });
        // A still has nothing to show, unless it leads to keys that are about to make it move.
        if length == Length::STILL && place.held == 0.0 && rows == 1 && !has_keys {
            self.bars.truncate(first);
            return 0;
        }
        rows
    }

    /// Whether it changes or draws a pose, and has no say in its timing. A character's bar is that of its keys.
    fn only_follows_pose(&self, node: Node<'_>, wire: Wire<'_>, place: Place) -> bool {
        let registry = self.results.current.registry();
        let Some(spec) = registry.spec_of(node) else { return false };
        let draws_pose = || {
            let reads_only_poses = node.wires().all(|(_, input)| self.results.is_pose(input));
            !self.results.is_pose(wire) && node.wires().next().is_some() && reads_only_poses
        };
        let marks_pose = || self.results.is_pose(wire) && spec.port_meaning(Meaning::Event).is_some();
        let repeats_pin = || place.skipped > 0 && ending::loops_for_ever(registry, node);
        // A node that works lies on no cycle of wires.
        self.results.current.value(node.id()).is_ok()
            && spec.port_meaning(Meaning::Tracks).is_none()
            && (spec.category == Category::Rigs || draws_pose() || marks_pose() || repeats_pin())
    }

    /// Each gets rows of its own, unless it plays in turn with the one before it. Returns how many they take.
    fn lay_inputs(&mut self, inputs: &[InputClocks], clock: &Clock, place: Place) -> usize {
        let mut rows = 0;
        let mut first_row = 0;
        let mut previous: Option<&graph::Clock> = None;
        for input in inputs {
            let uses = uses_in_turn(input);
            if !previous.zip(uses.first()).is_some_and(|(previous, own)| play_in_turn(previous, own)) {
                first_row = rows;
            }
            previous = uses.first().copied();
            for (index, used) in uses.into_iter().enumerate() {
                let place =
                    Place { row: place.row + first_row, is_repeat: place.is_repeat || index > 0, ..place };
                rows =
                    rows.max(first_row + self.follow(Wire::new(&input.wire), used.timings(), clock, place));
            }
        }
        rows
    }

    /// Lays the wires that have no value, and so are not among the `inputs`. Returns how many rows they take.
    fn lay_broken(&mut self, node: Node<'_>, inputs: &[InputClocks], clock: &Clock, place: Place) -> usize {
        if node.wires().count() == inputs.len() {
            return 0;
        }
        let broken =
            node.wires().filter(|(_, wire)| inputs.iter().all(|input| input.wire != wire.to_string()));
        broken
            .fold(0, |rows, (_, wire)| rows + self.lay(wire, clock, Place { row: place.row + rows, ..place }))
    }

    /// Lays a wire whose time follows `clock` through `timings`. Returns how many rows it takes.
    fn follow(&mut self, wire: Wire<'_>, timings: &[Timing], clock: &Clock, place: Place) -> usize {
        let Some((timing, rest)) = timings.split_first() else { return self.lay(wire, clock, place) };
        match *timing {
            Timing::Linear { offset, rate } => self.follow(wire, rest, &clock.linear(offset, rate), place),
            Timing::Window { start, end, is_part } => {
                let Some(mut place) = place.narrowed([start, end].map(|edge| clock.to_timeline(edge))) else {
                    return 0;
                };
                if is_part {
                    let rate = if let [Timing::Linear { rate, .. }, ..] = rest { rate.abs() } else { 1.0 };
                    place.held = Some((end - start) * rate).filter(|held| held.is_finite()).unwrap_or(0.0);
                    place.first_of_part = self.bars.len();
                }
                self.follow(wire, rest, clock, place)
            }
            Timing::Bent(ref bend) => {
                let seconds =
                    duration::span(bend.length()).unwrap_or_else(|| clock.to_local(place.window[1]).abs());
                self.follow(wire, rest, &clock.bent(seconds, |now| timing.reading(now)), place)
            }
            Timing::Repeat { period, rounds } => {
                let [a, b] = place.window.map(|edge| clock.to_local(edge) / period);
                let first = (a.min(b) + TOLERANCE_SECONDS).floor().max(0.0) as i64;
                let mut rows = 0;
                for round in (first..a.max(b).ceil().min(rounds) as i64).take(MAX_ROUNDS) {
                    self.visits += 1;
                    if self.visits > MAX_VISITS {
                        break;
                    }
                    let is_repeat = place.is_repeat || round != first;
                    let place = Place { is_repeat, first_of_part: self.bars.len(), ..place };
                    rows = rows.max(self.follow(
                        wire,
                        rest,
                        &clock.linear(-(round as f64) * period, 1.0),
                        place,
                    ));
                }
                rows
            }
            _ => self.follow(wire, rest, clock, place),
        }
    }
}

impl Place {
    /// The part of it between two instants of the timeline, if there is any.
    fn narrowed(mut self, [a, b]: [f64; 2]) -> Option<Self> {
        if a.min(b) > self.window[0] + TOLERANCE_SECONDS {
            self.window[0] = a.min(b);
        }
        if a.max(b) < self.window[1] - TOLERANCE_SECONDS {
            self.window[1] = a.max(b);
            self.closed_by = None;
        }
        (self.window[0] <= self.window[1]).then_some(self)
    }
}

/// The plainest use of a wire, and those that play before or after it. Any that overlap would share its row.
fn uses_in_turn(input: &InputClocks) -> Vec<&graph::Clock> {
    let mut uses: Vec<&graph::Clock> = Vec::new();
    for clock in &input.clocks {
        if uses.iter().all(|kept| play_in_turn(kept, clock)) {
            uses.push(clock);
        }
    }
    uses
}

/// Whether two clocks part ways at a sequence, so that they are never seen together.
fn play_in_turn(a: &graph::Clock, b: &graph::Clock) -> bool {
    match a.timings().iter().zip(b.timings()).find(|(a, b)| a != b) {
        Some((
            Timing::Window { start, end, is_part: true },
            Timing::Window { start: from, end: to, is_part: true },
        )) => *end <= from + TOLERANCE_SECONDS || *to <= start + TOLERANCE_SECONDS,
        Some(_) => false,
        // Stills that a sequence skips lie at the same instant.
        None => matches!(a.timings(), [Timing::Window { start, end, .. }, ..] if start == end),
    }
}
