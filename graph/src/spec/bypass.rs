//! A node that is switched off hands on one of its inputs.

use super::{Source, build::bind_wire};
use crate::{
    Meaning, Node, NodeSpec, Port, Type, Value, Wire,
    anim::{Context, Plug},
};

impl NodeSpec {
    /// The port whose value passes through `node` when it is bypassed or deleted. Unless one [says](Meaning::Passes)
    /// so, it is the first that can carry what the node gives, preferring one that is wired.
    pub fn through_port(&self, node: Node<'_>) -> Option<&Port> {
        let declared = |port: &&Port| matches!(port.meaning, Meaning::Passes | Meaning::Value);
        let gives = &self.outputs.first()?.types;
        let alike = || {
            self.ports
                .iter()
                .filter(|port| port.is_animated && port.types.iter().any(|ty| gives.contains(ty)))
        };
        let is_wired =
            |port: &&Port| node.items(&port.name).iter().any(|item| Wire::from_json(item).is_some());
        self.ports.iter().find(declared).or(alike().find(is_wired)).or(alike().next()).or(self.port("value"))
    }
}

/// The first output is the value that passes through. The rest, or all if none does, are nothing or zero.
pub(super) fn outputs(spec: &NodeSpec, sources: &[Vec<Source<'_>>], context: &Context) -> Vec<Value> {
    let mut given = spec.ports.iter().zip(sources).enumerate().filter_map(|(index, (port, sources))| {
        bind_wire(port, Plug { port: index, item: 0 }, sources.first()?, context).ok()
    });
    let nothing = |types: &[Type]| types.first().unwrap_or(&Type::Picture).nothing();
    spec.outputs.iter().map(|output| given.next().unwrap_or_else(|| nothing(&output.types))).collect()
}
