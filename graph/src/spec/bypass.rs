//! A node that is switched off hands on one of its inputs.

use super::Source;
use crate::{Anim, Color, Node, NodeSpec, Path, Port, Type, Value, Wire, kurbo::Vec2};

impl NodeSpec {
    /// The port whose value passes through `node` when it is bypassed or deleted: the first that can carry
    /// what the node gives, preferring one that is wired.
    pub fn through_port(&self, node: Node<'_>) -> Option<&Port> {
        let gives = &self.outputs.first()?.types;
        let alike = || {
            self.ports
                .iter()
                .filter(|port| port.is_animated && port.types.iter().any(|ty| gives.contains(ty)))
        };
        let is_wired =
            |port: &&Port| node.items(&port.name).iter().any(|item| Wire::from_json(item).is_some());
        alike().find(is_wired).or(alike().next()).or(self.port("value"))
    }
}

/// The first output is the value that passes through. The rest, or all if none does, are nothing or zero.
pub(super) fn outputs(spec: &NodeSpec, sources: &[Vec<Source<'_>>]) -> Vec<Value> {
    let mut given =
        spec.ports.iter().zip(sources).filter_map(|(port, sources)| super::bind(port, sources.first()?).ok());
    let nothing = |ty: Option<&Type>| match ty {
        Some(Type::Number) => Anim::still(0.0).into(),
        Some(Type::Vec2) => Anim::still(Vec2::ZERO).into(),
        Some(Type::Color) => Anim::still(Color::CLEAR).into(),
        Some(Type::Path) => Anim::<Path>::empty().into(),
        _ => Value::Picture(Anim::empty()),
    };
    spec.outputs.iter().map(|output| given.next().unwrap_or_else(|| nothing(output.types.first()))).collect()
}
