//! Explains a period that is far longer than any loop in the graph.

use super::Compiled;
use crate::{Time, Wire};

/// A combined period this many times its longer part is a surprise.
const SURPRISING_RATIO: u32 = 6;

impl Compiled {
    /// If two loops at or upstream of node `id` come round together only after a surprisingly long time,
    /// names them and suggests a period that fits.
    pub fn period_advice(&self, id: &str) -> Option<String> {
        let upstream = self.document.upstream(id);
        let mut meetings = self.document.nodes().map(|node| node.id()).filter(|id| upstream.contains(id));
        meetings.find_map(|id| self.clash_at(id))
    }

    fn clash_at(&self, id: &str) -> Option<String> {
        let loops: Vec<(Time, &str)> = self.looping_inputs(id).collect();
        let &(long, first) = loops.iter().max()?;
        // `None` is a period too long to hold, the greatest surprise of all.
        let together = |other: Time| long.least_common_multiple(other).ok();
        let &(short, second) =
            loops.iter().max_by_key(|(other, _)| (together(*other).is_none(), together(*other)))?;
        if together(short).is_some_and(|both| long.times(SURPRISING_RATIO).is_ok_and(|bound| both < bound)) {
            return None;
        }
        let fitting = long.over((long.seconds() / short.seconds()).round() as u32).ok()?;
        let first = self.period_source(first);
        let second = self.period_source(second);
        let when = together(short).map_or("almost never".to_owned(), |both| format!("only every {both} s"));
        Some(format!(
            "`{first}` repeats every {long} s and `{second}` every {short} s, so they come round together {when}; \
             give `{second}` a period of {fitting} s to fit"
        ))
    }

    /// The node at or upstream of `id` where its period first appears.
    fn period_source<'a>(&'a self, mut id: &'a str) -> &'a str {
        loop {
            let period = self.period(Wire::new(id));
            let inputs: Vec<_> = self.looping_inputs(id).collect();
            match inputs.iter().find(|(other, _)| Some(*other) == period) {
                Some((_, source)) => id = source,
                None => return id,
            }
        }
    }

    fn looping_inputs<'a>(&'a self, id: &str) -> impl Iterator<Item = (Time, &'a str)> + use<'a> {
        // The loops of a live node, such as a machine's states, need not come round together.
        let is_fixed = self.follow(Wire::new(id)).is_ok_and(|(_, value)| !value.is_live());
        let wires = self.document.node(id).filter(|_| is_fixed).into_iter().flat_map(|node| node.wires());
        wires.filter_map(|(_, wire)| Some((self.period(wire)?, wire.node)))
    }

    fn period(&self, wire: Wire<'_>) -> Option<Time> {
        Some(self.follow(wire).ok()?.1.length().cycle()?.period)
    }
}
