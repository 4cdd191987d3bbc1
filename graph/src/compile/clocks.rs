//! How the time of each node's inputs follows its own.

use rustc_hash::FxHashMap;

use super::Compiled;
use crate::{Cancel, Clock, Length, Node, Wire, anim::Plug, stack};

/// Of the ways through a group to one of its inputs, only the plainest are kept.
const MAX_CLOCKS: usize = 64;

/// How a node reads one of its wires.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct InputClocks {
    /// The port that it is plugged into.
    pub port: String,
    /// Where it comes from, as `node` or `node.output`.
    pub wire: String,
    /// How long its value lasts.
    pub length: Length,
    /// A clock for each time that it is read, the plainest first. There is at least one.
    pub clocks: Vec<Clock>,
}

/// The ways from one output of the flat document to each of the wires that leave a group.
type Ways = Vec<(String, Clock)>;

impl InputClocks {
    /// What the input's clock reads when its reader's reads `seconds`, and whether it is playing then.
    pub fn reading(&self, seconds: f64) -> (f64, bool) {
        let end = self.length.finite().map_or(f64::INFINITY, |end| end.seconds());
        let playing = |clock: &Clock| {
            let is_held = self.length == Length::STILL && clock.is_part();
            clock.reading_if_seen(seconds).filter(|local| is_held || (0.0..=end).contains(local))
        };
        match self.clocks.iter().find_map(playing) {
            Some(local) => (local, true),
            None => {
                let seen = self.clocks.iter().find_map(|clock| clock.reading_if_seen(seconds));
                (seen.or(self.clocks.first().map(|clock| clock.reading(seconds))).unwrap_or(seconds), false)
            }
        }
    }
}

impl Compiled {
    /// How the node that makes `wire` reads each of its own wires that has a value, in the order of its document.
    ///
    /// It comes from the clip that the node built, so it holds for any node, script or group. `node` is that node as
    /// its own graph has it, since [`document`](Self::document) has its groups opened out.
    ///
    /// The first call for a script that uses `.at(t)` runs it, unless a [live](crate::Compiler::live) compiler has.
    pub fn input_clocks(&self, node: Node<'_>, output: Option<&str>) -> Vec<InputClocks> {
        let wire = Wire { node: node.id(), output };
        let is_opened = node.group().is_some() && !node.is_bypassed();
        let ways =
            is_opened.then(|| self.ways_out(wire, &format!("{}/", node.id()), &mut FxHashMap::default()));
        let input = |(port, plug, source): (&str, Option<Plug>, Wire<'_>)| {
            let length = self.follow(source).ok()?.1.length();
            let mut clocks = match &ways {
                Some(ways) => {
                    ways.iter().filter(|(own, _)| own == port).map(|(_, clock)| clock.clone()).collect()
                }
                None => self.clocks_of(wire, plug),
            };
            if clocks.is_empty() {
                clocks.push(Clock::default());
            }
            Some(InputClocks { port: port.to_owned(), wire: source.to_string(), length, clocks })
        };
        self.plugs(node).filter_map(input).collect()
    }

    /// Each wire of a node, with its port and its place. It has no place if it is a setting, or the node was not built.
    fn plugs<'a>(&self, node: Node<'a>) -> impl Iterator<Item = (&'a str, Option<Plug>, Wire<'a>)> {
        let built = self.source_of(Wire::new(node.id()));
        node.inputs().flat_map(move |(name, _)| {
            let port = built.and_then(|built| {
                built.spec.ports.iter().position(|port| port.name == name && port.is_animated)
            });
            node.items(name).iter().enumerate().filter_map(move |(item, json)| {
                Some((name, port.map(|port| Plug { port, item }), Wire::from_json(json)?))
            })
        })
    }

    fn clocks_of(&self, wire: Wire<'_>, plug: Option<Plug>) -> Vec<Clock> {
        let of_output = self.source_of(wire).and_then(|built| built.lineages.get(built.output_index(wire)?));
        of_output
            .zip(plug)
            .map(|(lineage, plug)| lineage.clocks(plug, &Cancel::default()))
            .unwrap_or_default()
    }

    /// The ways from `wire` to the ports of the group whose nodes' ids begin with `prefix`.
    fn ways_out(&self, wire: Wire<'_>, prefix: &str, known: &mut FxHashMap<String, Ways>) -> Ways {
        if let Some(ways) = known.get(&wire.to_string()) {
            return ways.clone();
        }
        // A node in a cycle has no result, so the search ends.
        let Some(node) = self.flat_node(wire.node).filter(|_| self.source_of(wire).is_some()) else {
            return Ways::new();
        };
        let mut ways = Ways::new();
        for (_, plug, source) in self.plugs(node) {
            let source_id = source.node.strip_prefix(self.scope());
            let inner = match (wire.node.strip_prefix(prefix), source_id.filter(|id| id.starts_with(prefix)))
            {
                (_, Some(id)) => {
                    stack::with_room(|| self.ways_out(Wire { node: id, ..source }, prefix, known))
                }
                (Some(port), None) => vec![(port.to_owned(), Clock::default())],
                (None, None) => continue,
            };
            let mut clocks = self.clocks_of(wire, plug);
            // A node that uses a group hands on one wire for each output, and reads no other for it.
            if clocks.is_empty() && node.group().is_none() {
                clocks.push(Clock::default());
            }
            for outer in &clocks {
                ways.extend(inner.iter().map(|(port, clock)| (port.clone(), clock.under(outer.timings()))));
            }
        }
        ways.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.shift().total_cmp(&b.1.shift())));
        ways.dedup_by(|next, kept| kept.0 == next.0 && kept.1.absorb(&next.1));
        let plainest = ways.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.iter().take(MAX_CLOCKS));
        known.entry(wire.to_string()).or_insert(plainest.cloned().collect()).clone()
    }
}
