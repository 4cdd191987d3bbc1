//! Which of a node's wires a clip was made from, and by what clock it reads each.
//!
//! A node's wired inputs are tagged before it builds, and every combinator hands the tags on. So a node's
//! output knows its timing whether Rust or a script built it, and even if it was folded into a constant.

use std::sync::Arc;

use super::{Anim, Animatable, Clock, Context, Length, Timing, context::Trace};

/// A script can read one wire any number of times. Only the plainest ways are kept.
const MAX_CLOCKS_PER_WIRE: usize = 64;
const MAX_TIMINGS: usize = 32;
/// Where in its length a script's closure is tried. They are uneven, so that no rhythm passes for a straight line.
const PROBED_SHARES: [f64; 9] = [0.013, 0.11, 0.237, 0.371, 0.499, 0.613, 0.757, 0.883, 0.987];
/// How much is tried of a closure that neither ends nor repeats.
const PROBED_SECONDS: f64 = 10.0;

/// One wire of the node that is being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Plug {
    /// The port's place among the node's ports.
    pub(crate) port: usize,
    /// The wire's place in a port that holds a list.
    pub(crate) item: usize,
}

/// It is empty, and costs nothing, for a clip that was made from no wire.
#[derive(Clone, Default)]
pub(crate) struct Lineage(Option<Arc<Vec<Route>>>);

#[derive(Clone)]
struct Route {
    origin: Origin,
    clock: Clock,
}

#[derive(Clone)]
enum Origin {
    Wire(Plug),
    /// Code that may read any wire at any time.
    Closure(Arc<Tracer>),
}

struct Tracer {
    length: Length,
    trace: Box<dyn Fn(f64) -> Trace + Send + Sync>,
}

impl Lineage {
    pub(crate) fn of_wire(plug: Plug) -> Self {
        Self::of(Origin::Wire(plug))
    }

    fn of(origin: Origin) -> Self {
        Self(Some(Arc::new(vec![Route { origin, clock: Clock::default() }])))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn routes(&self) -> &[Route] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The lineage of a clip that reads this one through `outer`.
    pub(super) fn under(&self, outer: &[Timing]) -> Self {
        if outer.is_empty() || self.is_empty() {
            return self.clone();
        }
        let further = |route: &Route| Route { origin: route.origin.clone(), clock: route.clock.under(outer) };
        let routes = self.routes().iter().map(further);
        Self(Some(Arc::new(routes.filter(|route| route.clock.timings().len() <= MAX_TIMINGS).collect())))
    }

    /// The lineage of a clip that reads all of these.
    pub(crate) fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() < 2 {
            return parts.pop().unwrap_or_default();
        }
        let mut routes: Vec<Route> = parts.iter().flat_map(Self::routes).cloned().collect();
        routes.sort_by(|a, b| a.plug().cmp(&b.plug()).then(a.clock.shift().total_cmp(&b.clock.shift())));
        routes.dedup_by(|next, kept| kept.origin.is_same(&next.origin) && kept.clock.absorb(&next.clock));
        let by_wire = routes.chunk_by(|a, b| a.plug() == b.plug());
        Self(Some(Arc::new(
            by_wire.flat_map(|same| same.iter().take(MAX_CLOCKS_PER_WIRE)).cloned().collect(),
        )))
    }

    /// When each wire is read, if this clip is read at `seconds`.
    pub(super) fn readings(&self, seconds: f64) -> impl Iterator<Item = (Plug, f64)> {
        let reading = move |route: &Route| Some((route.plug()?, route.clock.reading(seconds)));
        self.routes().iter().filter_map(reading)
    }

    /// The clocks by which a wire is read, the plainest first. Finding those of a closure runs it a few times.
    pub(crate) fn clocks(&self, plug: Plug) -> Vec<Clock> {
        let routes = self.routes();
        let from_wire = &routes[routes.partition_point(|route| route.plug() < Some(plug))..];
        let known = from_wire.iter().take_while(|route| route.plug() == Some(plug));
        let known: Vec<Clock> = known.map(|route| route.clock.clone()).collect();
        if !known.is_empty() {
            return known;
        }
        let closures = routes.iter().map_while(|route| match &route.origin {
            Origin::Closure(tracer) => Some((tracer, &route.clock)),
            Origin::Wire(_) => None,
        });
        let mut traced = closures.filter_map(|(tracer, outer)| {
            Some(Clock::default().under(&[tracer.timing(plug)?]).under(outer.timings()))
        });
        traced.next().into_iter().collect()
    }
}

impl Route {
    fn plug(&self) -> Option<Plug> {
        match self.origin {
            Origin::Wire(plug) => Some(plug),
            Origin::Closure(_) => None,
        }
    }
}

impl Origin {
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Wire(a), Self::Wire(b)) => a == b,
            (Self::Closure(a), Self::Closure(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Tracer {
    /// Of the times at which the code reads a wire, the nearest to its own.
    fn reading(&self, plug: Plug, seconds: f64) -> Option<f64> {
        let readings = (self.trace)(seconds).into_iter().filter(|(read, _)| *read == plug);
        readings.map(|(_, at)| at).min_by(|a, b| (a - seconds).abs().total_cmp(&(b - seconds).abs()))
    }

    /// `None` if the code does not read the wire, or reads it at one fixed time.
    fn timing(self: &Arc<Self>, plug: Plug) -> Option<Timing> {
        let round = self.length.cycle().map(|cycle| cycle.intro.seconds() + cycle.period.seconds());
        let span = self.length.finite().map(|end| end.seconds()).or(round).unwrap_or(PROBED_SECONDS);
        let probe = |share: f64| Some((share * span, self.reading(plug, share * span)?));
        let points: Vec<(f64, f64)> = PROBED_SHARES.into_iter().filter_map(probe).collect();
        let (first, first_reading) = *points.first()?;
        let (last, last_reading) = *points.last()?;
        if points.iter().all(|(_, reading)| *reading == first_reading) {
            return None;
        }
        // Rounding takes out the noise of the division, so that a delay of 1 s is exactly that.
        let rounded = |number: f64| (number * 1e12).round() / 1e12;
        let rate = rounded((last_reading - first_reading) / (last - first));
        let line = Timing::Linear { offset: rounded(first_reading - rate * first), rate };
        if points.iter().all(|(at, reading)| (line.reading(*at) - reading).abs() < 1e-9) {
            return Some(line);
        }
        let tracer = self.clone();
        Some(Timing::bent(self.length, move |seconds| tracer.reading(plug, seconds).unwrap_or(seconds)))
    }
}

impl<T: Animatable> Anim<T> {
    pub(crate) fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The same clip, with this lineage in place of its own.
    pub(crate) fn with_lineage(&self, lineage: Lineage) -> Self {
        Self { node: self.node.clone(), lineage }
    }

    /// The same clip, which runs code that may read wires at times of its own choosing.
    pub(crate) fn traced(&self) -> Self {
        let clip = self.with_lineage(Lineage::default());
        let trace = Box::new(move |seconds| Context::trace(&clip, seconds));
        let closure = Lineage::of(Origin::Closure(Arc::new(Tracer { length: self.length(), trace })));
        self.with_lineage(Lineage::all(vec![self.lineage.clone(), closure]))
    }
}
