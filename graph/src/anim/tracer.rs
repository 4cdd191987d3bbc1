//! Finds the clocks of a script closure that reads wires with `.at(t)`, by running it.

use std::sync::OnceLock;

use super::{Anim, Animatable, Cancel, Context, Length, Plug, Timing, context::Trace};

/// Where in its length a closure is tried, in order of worth. They are uneven, so that no rhythm passes for a line.
const PROBED_SHARES: [f64; 9] = [0.499, 0.883, 0.237, 0.013, 0.987, 0.613, 0.371, 0.757, 0.11];
/// This many probes are made whatever they cost.
const FEWEST_PROBES: usize = 3;
/// About how many steps of sampling the probes may take, and as many again the table of a clock that is no line.
const STEP_BUDGET: u64 = 200_000;
/// A table has a row for each frame at this rate, if the budget allows.
const ROWS_PER_SECOND: f64 = 60.0;
const MOST_ROWS: u64 = 1_200;
/// How much is tried of a closure that neither ends nor repeats.
const ENDLESS_SECONDS: f64 = 10.0;

/// Gives what one sample read and the steps that it took, or `None` if it failed.
type TraceFn = dyn Fn(f64, &Cancel) -> Option<(Trace, u64)> + Send + Sync;

pub(super) struct Tracer {
    length: Length,
    trace: Box<TraceFn>,
    timings: OnceLock<Vec<(Plug, Timing)>>,
}

/// The wires that were read at one instant.
struct Probe {
    seconds: f64,
    reads: Trace,
}

impl Tracer {
    /// `build` is the context that the closure's node was built in.
    pub(super) fn new<T: Animatable>(clip: Anim<T>, build: Context) -> Self {
        let length = clip.length();
        let trace = Box::new(move |seconds, cancel: &Cancel| build.trace(&clip, seconds, cancel));
        Self { length, trace, timings: OnceLock::new() }
    }

    /// `None` if the closure does not read the wire, or reads it at one fixed time. Only the first call runs it.
    pub(super) fn timing(&self, plug: Plug, cancel: &Cancel) -> Option<Timing> {
        let timings = self.timings.get_or_init(|| self.survey(cancel));
        timings.iter().find(|(own, _)| *own == plug).map(|(_, timing)| timing.clone())
    }

    fn span(&self) -> f64 {
        self.length.round_seconds().unwrap_or(ENDLESS_SECONDS)
    }

    fn survey(&self, cancel: &Cancel) -> Vec<(Plug, Timing)> {
        let (probes, steps) = self.probe(PROBED_SHARES.map(|share| share * self.span()), cancel);
        let mut plugs: Vec<Plug> =
            probes.iter().flat_map(|probe| &probe.reads).map(|(plug, _)| *plug).collect();
        plugs.sort();
        plugs.dedup();
        let mut table = None;
        let mut timing = |plug| {
            let points = points(&probes, plug);
            let (_, first_reading) = *points.first()?;
            if points.iter().all(|(_, reading)| *reading == first_reading) {
                return None;
            }
            line_through(&points).or_else(|| {
                let table = table.get_or_insert_with(|| self.table(steps / probes.len() as u64, cancel));
                Some(self.bend_through(self::points(table, plug)))
            })
        };
        plugs.into_iter().filter_map(|plug| Some((plug, timing(plug)?))).collect()
    }

    /// In order of time, with the steps that they took. It stops at the first that fails, or once the budget is spent.
    fn probe(&self, instants: impl IntoIterator<Item = f64>, cancel: &Cancel) -> (Vec<Probe>, u64) {
        let mut probes = Vec::new();
        let mut spent = 0;
        for seconds in instants {
            let is_due = probes.len() < FEWEST_PROBES || spent < STEP_BUDGET;
            let Some((reads, steps)) = is_due.then(|| (self.trace)(seconds, cancel)).flatten() else { break };
            probes.push(Probe { seconds, reads });
            spent += steps;
        }
        probes.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        (probes, spent)
    }

    /// Evenly spaced probes from the start to the end.
    fn table(&self, steps_each: u64, cancel: &Cancel) -> Vec<Probe> {
        // Half the budget leaves room for instants that cost more than those that were tried.
        let most = (STEP_BUDGET / 2 / steps_each.max(1)).clamp(FEWEST_PROBES as u64 - 1, MOST_ROWS) as f64;
        let frames = (self.span() * ROWS_PER_SECOND).ceil();
        let stride = (frames / most).ceil().max(1.0);
        let instant = |row: u32| (f64::from(row) * stride / ROWS_PER_SECOND).min(self.span());
        self.probe((0..=(frames / stride).ceil() as u32).map(instant), cancel).0
    }

    /// Goes straight from each point to the next. Beyond them, time runs on evenly.
    fn bend_through(&self, points: Vec<(f64, f64)>) -> Timing {
        Timing::bent(self.length, move |seconds| {
            let next = points.partition_point(|(at, _)| *at <= seconds);
            match (points[..next].last(), points.get(next)) {
                (Some((from, low)), Some((to, high))) => low + (high - low) * (seconds - from) / (to - from),
                (Some((at, reading)), None) | (None, Some((at, reading))) => reading + seconds - at,
                (None, None) => seconds,
            }
        })
    }
}

/// For each probe that read the wire, its time and the nearest to that at which the wire was read.
fn points(probes: &[Probe], plug: Plug) -> Vec<(f64, f64)> {
    let nearest = |Probe { seconds, reads }: &Probe| {
        let readings = reads.iter().filter(|(read, _)| *read == plug).map(|(_, at)| *at);
        Some((*seconds, readings.min_by(|a, b| (a - seconds).abs().total_cmp(&(b - seconds).abs()))?))
    };
    probes.iter().filter_map(nearest).collect()
}

fn line_through(points: &[(f64, f64)]) -> Option<Timing> {
    // Rounding takes out the noise of the division, so that a delay of 1 s is exactly that.
    let rounded = |number: f64| (number * 1e12).round() / 1e12;
    let (first, first_reading) = *points.first()?;
    let (last, last_reading) = *points.last()?;
    let rate = rounded((last_reading - first_reading) / (last - first));
    let line = Timing::Linear { offset: rounded(first_reading - rate * first), rate };
    let fits = rate != 0.0 && points.iter().all(|(at, reading)| (line.reading(*at) - reading).abs() < 1e-9);
    fits.then_some(line)
}
