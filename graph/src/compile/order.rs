//! The order in which nodes compile. It uses no recursion, since chains can be long.

use crate::{Diagnostic, Document, Node};

/// Cycles longer than this are cut short in the message.
const MAX_NAMED: usize = 12;

/// Every node's index, after those that it reads from. The node that closes a cycle comes with the error.
pub(super) fn inputs_first(document: &Document, nodes: &[Node<'_>]) -> Vec<(usize, Option<Box<Diagnostic>>)> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut is_seen = vec![false; nodes.len()];
    let mut place_on_path: Vec<Option<usize>> = vec![None; nodes.len()];
    let mut path = Vec::new();
    // A condition names a control with no wire.
    let controls = (0..nodes.len()).filter(|index| nodes[*index].is_control());
    for root in controls.chain(0..nodes.len()) {
        let mut next = Some(root).filter(|root| !is_seen[*root]);
        loop {
            if let Some(index) = next.take() {
                is_seen[index] = true;
                place_on_path[index] = Some(path.len());
                path.push((index, nodes[index].wires(), None));
            }
            let Some((_, wires, _)) = path.last_mut() else { break };
            let Some((port, wire)) = wires.next() else {
                if let Some((index, _, cycle)) = path.pop() {
                    place_on_path[index] = None;
                    order.push((index, cycle));
                }
                continue;
            };
            let Some(source) = document.index_of(wire.node) else { continue };
            if let Some(place) = place_on_path[source] {
                let error =
                    cycle_error(path[place..].iter().rev().map(|(index, ..)| nodes[*index].id())).on(port);
                if let Some((.., cycle)) = path.last_mut() {
                    *cycle = Some(Box::new(error));
                }
            } else if !is_seen[source] {
                next = Some(source);
            }
        }
    }
    order
}

fn cycle_error<'a>(downstream: impl ExactSizeIterator<Item = &'a str>) -> Diagnostic {
    let is_cut = downstream.len() > MAX_NAMED;
    let mut names: Vec<&str> = downstream.take(MAX_NAMED).collect();
    names.extend(is_cut.then_some("…").into_iter().chain(names.first().copied()));
    Diagnostic::error(format!(
        "the wires form a cycle ({}); remove one of them. To repeat a clip, use a `loop` node",
        names.join(" → ")
    ))
}
