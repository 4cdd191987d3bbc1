//! Where the nodes of a graph lie in a picture that was sampled.

use std::collections::HashMap;

use flipwire_graph::{
    Document, Meaning, Node, Picture, Registry, Wire,
    kurbo::{Affine, Point, Rect, Vec2},
    limits,
};

use super::{Mount, Pose, Tree};
use crate::editor::project::{edits, meanings::Meanings};

const MAX_HANDED_ON: usize = 16;

/// A graph at one instant.
#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub(crate) picture: &'a Picture,
    /// What comes before an id of this graph in the picture: `a/` inside the node `a`.
    pub(crate) prefix: &'a str,
    pub(crate) document: &'a Document,
    pub(crate) registry: &'a Registry,
    /// The numbers and vec2s that wires carry.
    pub(crate) values: &'a HashMap<String, Vec2>,
}

/// One node's picture, and where it lies.
#[derive(Clone)]
pub(crate) struct Shown {
    /// From the space of the node's ports, which `picture` is in, to the whole picture's.
    pub(crate) parent: Affine,
    /// The node's own transform, if it is one.
    pub(crate) own: Affine,
    /// Its frame, before either.
    pub(crate) frame: Rect,
    picture: Picture,
}

impl Shown {
    /// From the space of the frame to the whole picture's.
    pub(crate) fn space(&self) -> Affine {
        self.parent * self.own
    }

    /// The box round what shows, in the space that `space` leads out of. If nothing does, that round the frame.
    pub(crate) fn bounds_in(&self, space: Affine) -> Rect {
        let inward = space.inverse() * self.parent;
        let visible = self.picture.visible_bounds(inward);
        visible.unwrap_or_else(|| (inward * self.own).transform_rect_bbox(self.frame))
    }

    /// Whether it has a pixel at a point, be that covered or not.
    pub(crate) fn covers(&self, point: Point) -> bool {
        !self.picture.nodes_at(self.parent.inverse() * point).is_empty()
    }

    /// As a transform that is put after the node sees it.
    fn flattened(self) -> Self {
        Self { frame: self.own.transform_rect_bbox(self.frame), own: Affine::IDENTITY, ..self }
    }
}

impl Stage<'_> {
    /// A port's number or vec2 now. A number stands for both components.
    pub(crate) fn value(&self, node: Node<'_>, port: &str) -> Option<Vec2> {
        let input = node.input(port).or_else(|| self.registry.spec_of(node)?.port(port)?.default.as_ref())?;
        Wire::from_json(input)
            .map_or_else(|| edits::vec2_of(input), |wire| self.values.get(&wire.to_string()).copied())
    }

    /// As [`value`](Self::value), for the node's first port with this meaning.
    pub(crate) fn meant(&self, node: Node<'_>, meaning: Meaning) -> Option<Vec2> {
        self.value(node, self.registry.port_that_means(node, meaning)?)
    }

    /// What a thing's transform holds now, or what a new one would.
    pub(crate) fn pose(&self, mount: &Mount) -> Pose {
        let placer = self.document.node(mount.node()).filter(|_| mount.has_placer());
        let meant = |meaning| self.meant(placer?, meaning);
        Pose {
            position: meant(Meaning::Position).unwrap_or_default(),
            degrees: meant(Meaning::Angle).unwrap_or_default().x,
            scale: meant(Meaning::Scale).unwrap_or(Vec2::splat(1.0)),
            pivot: meant(Meaning::Pivot).unwrap_or_default(),
        }
    }

    /// The frontmost use of the node `id`.
    pub(crate) fn find(&self, id: &str) -> Option<Shown> {
        self.find_without(id, &[], &[])
    }

    /// The use of the node `id` inside another picture.
    pub(crate) fn find_inside(&self, outer: &Shown, id: &str) -> Option<Shown> {
        let inner = Stage { picture: &outer.picture, ..*self }.find(id)?;
        Some(Shown { parent: outer.parent * inner.parent, ..inner })
    }

    /// What a thing's transform gives, or what a new one would.
    pub(crate) fn find_mount(&self, tree: &Tree, mount: &Mount) -> Option<Shown> {
        let id = mount.node();
        if mount.has_placer() {
            return self.find(id);
        }
        // Other layers may show the same art through transforms of their own.
        let others = tree.layers.iter().filter(|layer| layer.nodes.iter().skip(1).any(|own| own == id));
        let skipped: Vec<String> =
            others.filter_map(|layer| Some(format!("{}{}", self.prefix, layer.placer.as_ref()?))).collect();
        self.find_without(id, &skipped, &[]).or_else(|| self.find(id)).map(Shown::flattened)
    }

    /// From the space that a layer's art and children lie in, to the whole picture's. `None` is the scene itself.
    pub(crate) fn space_inside(&self, tree: &Tree, index: Option<usize>) -> Affine {
        let Some(layer) = index.map(|index| &tree.layers[index]) else { return Affine::IDENTITY };
        if let Some(stack) = layer.stack.as_ref().and_then(|stack| self.find(stack)) {
            return stack.space();
        }
        match layer.placer.as_ref().and_then(|placer| self.find(placer)) {
            Some(placer) => placer.space(),
            // It has no transform, or draws nothing at this instant.
            None => self.space_inside(tree, layer.parent) * self.pose(&layer.mount()).matrix(),
        }
    }

    /// The ids in this graph of the nodes that show at a point, innermost first. Locked layers are looked through.
    pub(crate) fn nodes_at(&self, tree: &Tree, point: Point) -> Vec<String> {
        let locked = tree.layers.iter().enumerate().filter(|(_, layer)| layer.is_locked);
        let locked = locked.flat_map(|(index, layer)| match (tree.own_art(index), &layer.placer) {
            (Some(art), _) => tree.layers[art].nodes.as_slice(),
            // Its art stays within reach in other layers that show it.
            (None, Some(placer)) => std::slice::from_ref(placer),
            (None, None) => &layer.nodes,
        });
        let skipped: Vec<String> = locked.map(|id| format!("{}{id}", self.prefix)).collect();
        let mut ids: Vec<String> = Vec::new();
        for name in self.picture.nodes_at_without(point, &skipped).iter().rev() {
            let id = name.strip_prefix(self.prefix).and_then(|name| name.split('/').next());
            ids.extend(id.filter(|id| !ids.iter().any(|known| known == id)).map(str::to_owned));
        }
        ids
    }

    /// A time node or a group only hands a picture on, which goes by the name of the node that made it.
    ///
    /// The search is inside the groups `entered`. It enters none of them again, as one may contain itself.
    fn find_without(&self, id: &str, skipped: &[String], entered: &[&str]) -> Option<Shown> {
        let handed_on = |node: &Node<'_>| {
            let port = self.registry.spec_of(*node)?.through_port(*node)?;
            self.document.node(Wire::from_json(node.input(&port.name)?)?.node)
        };
        let mut makers = std::iter::successors(self.document.node(id), handed_on).take(MAX_HANDED_ON);
        makers.find_map(|maker| {
            let found = self.made_by(maker, skipped, entered)?;
            Some(if maker.id() == id { found } else { found.flattened() })
        })
    }

    fn made_by(&self, maker: Node<'_>, skipped: &[String], entered: &[&str]) -> Option<Shown> {
        let name = format!("{}{}", self.prefix, maker.id());
        match maker.group().and_then(|group| Some((group, self.document.group(group)?))) {
            Some((group, graph))
                if !entered.contains(&group) && limits::GROUP_DEPTH.check(entered.len()).is_ok() =>
            {
                let entered = [entered, &[group]].concat();
                let inside = Stage { prefix: &format!("{name}/"), document: &graph, ..*self };
                inside.find_without(graph.outputs().next()?.1?.node, skipped, &entered).map(Shown::flattened)
            }
            _ => {
                let (placement, picture) = self.picture.part_made_by(&name, skipped)?;
                Some(Shown { parent: placement.parent, own: placement.own, frame: placement.frame, picture })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_search_ends_in_a_group_that_uses_itself_twice() {
        let echo = |source: &str| json!({ "type": "groups/echo", "in": { "value": { "wire": source } } });
        let nodes = json!({ "value": { "type": "input" }, "a": echo("value"), "b": echo("a") });
        let mut document = Document::default();
        document.set_entry("groups", "echo", Some(json!({ "nodes": nodes, "outputs": { "picture": "b" } })));
        document.set_entry("nodes", "echo", Some(json!({ "type": "groups/echo" })));
        let stage = Stage {
            picture: &Picture::default(),
            prefix: "",
            document: &document,
            registry: &edits::wiring::registry_of(&document),
            values: &HashMap::new(),
        };
        assert!(stage.find("echo").is_none());
    }
}
