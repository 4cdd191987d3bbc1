//! A handle that a node works out for itself, where no one port holds its place.

use kurbo::Vec2;
use serde_json::Value as Json;

use super::NodeSpec;
use crate::Node;

/// A handle in the space that the node's picture is drawn in.
#[non_exhaustive]
pub struct Grip {
    /// What an editor calls it.
    pub label: &'static str,
    /// Where it is now.
    pub at: Vec2,
    /// The port that a drag sets.
    pub port: &'static str,
    /// The port's number once the handle has been dragged to a place, or `None` if the port takes the place itself.
    pub number_at: Option<Box<dyn Fn(Vec2) -> f64>>,
    /// Where a line to it starts, if it has one.
    pub from: Option<Vec2>,
}

impl Grip {
    /// One for a port that takes the place itself.
    pub(crate) fn of_point(label: &'static str, port: &'static str, at: Vec2) -> Self {
        Self { label, at, port, number_at: None, from: None }
    }
}

/// A node at one instant. A number stands for both components of a vec2.
pub trait NodeNow {
    /// The node as its document has it.
    fn node(&self) -> Node<'_>;

    /// What a port holds.
    fn port(&self, name: &str) -> Option<Vec2>;

    /// What an output gives.
    fn output(&self, name: &str) -> Option<Vec2>;

    /// Whether a setting is written as this word.
    fn says(&self, port: &str, word: &str) -> bool {
        self.node().input(port).and_then(Json::as_str) == Some(word)
    }
}

pub(super) type GripFn = fn(&dyn NodeNow) -> Option<Grip>;

impl NodeSpec {
    /// The first of its [`grips`](Self::grips).
    pub fn grip(&self, now: &dyn NodeNow) -> Option<Grip> {
        self.grips(now).next()
    }

    /// The handles that it has beside those of its [ports](crate::Meaning).
    pub fn grips(&self, now: &dyn NodeNow) -> impl Iterator<Item = Grip> {
        self.grips.iter().filter_map(|grip| grip(now))
    }

    /// Whether a viewport shows any handle for it.
    pub fn has_handles(&self) -> bool {
        !self.grips.is_empty() || self.ports.iter().any(|port| port.meaning.has_handle())
    }

    pub(crate) fn with_grip(mut self, grip: GripFn) -> Self {
        self.grips.push(grip);
        self
    }
}
