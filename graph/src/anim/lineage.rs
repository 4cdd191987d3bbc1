//! Which of a node's wires a clip was made from, and by what clock it reads each.
//!
//! A node's wired inputs are tagged before it builds, and every combinator hands the tags on. So a node's
//! output knows its timing whether Rust or a script built it, and even if it was folded into a constant.

use std::sync::{Arc, LazyLock};

use super::{Anim, Animatable, Cancel, Clock, Context, Timing, tracer::Tracer};

/// A script can read one wire any number of times. Only the plainest ways are kept.
const MAX_CLOCKS_PER_WIRE: usize = 64;
const MAX_TIMINGS: usize = 32;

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

impl Lineage {
    pub(crate) fn of_wire(plug: Plug) -> Self {
        /// Nearly every wire is the only one in one of a node's first ports, so those tags are shared.
        static COMMON: LazyLock<[Lineage; 32]> =
            LazyLock::new(|| std::array::from_fn(|port| Lineage::of(Origin::Wire(Plug { port, item: 0 }))));
        COMMON
            .get(plug.port)
            .filter(|_| plug.item == 0)
            .cloned()
            .unwrap_or_else(|| Self::of(Origin::Wire(plug)))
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
        let mut routes = Vec::with_capacity(parts.iter().map(|part| part.routes().len()).sum());
        parts.iter().for_each(|part| routes.extend_from_slice(part.routes()));
        routes.sort_by(|a, b| {
            a.plug().cmp(&b.plug()).then_with(|| a.clock.shift().total_cmp(&b.clock.shift()))
        });
        routes.dedup_by(|next, kept| kept.origin.is_same(&next.origin) && kept.clock.absorb(&next.clock));
        let by_wire = routes.chunk_by(|a, b| a.plug() == b.plug());
        if by_wire.clone().any(|same| same.len() > MAX_CLOCKS_PER_WIRE) {
            routes = by_wire.flat_map(|same| same.iter().take(MAX_CLOCKS_PER_WIRE)).cloned().collect();
        }
        Self(Some(Arc::new(routes)))
    }

    pub(crate) fn has_closures(&self) -> bool {
        self.routes().first().is_some_and(|route| route.plug().is_none())
    }

    /// When each wire is read, if this clip is read at `seconds`.
    pub(super) fn readings(&self, seconds: f64) -> impl Iterator<Item = (Plug, f64)> {
        let reading = move |route: &Route| Some((route.plug()?, route.clock.reading(seconds)));
        self.routes().iter().filter_map(reading)
    }

    /// The clocks by which a wire is read, the plainest first. Finding those of a closure runs it, the first time.
    pub(crate) fn clocks(&self, plug: Plug, cancel: &Cancel) -> Vec<Clock> {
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
            Some(Clock::default().under(&[tracer.timing(plug, cancel)?]).under(outer.timings()))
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

impl<T: Animatable> Anim<T> {
    pub(crate) fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The same clip, with this lineage in place of its own.
    pub(crate) fn with_lineage(&self, lineage: Lineage) -> Self {
        Self { node: self.node.clone(), lineage }
    }

    /// The same clip, which runs code that may read wires at times of its own choosing.
    pub(crate) fn traced(&self, build: &Context) -> Self {
        let tracer = Tracer::new(self.with_lineage(Lineage::default()), build.clone());
        let closure = Lineage::of(Origin::Closure(Arc::new(tracer)));
        self.with_lineage(Lineage::all(vec![self.lineage.clone(), closure]))
    }
}
