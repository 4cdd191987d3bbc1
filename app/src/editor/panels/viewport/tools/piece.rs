//! One thing that the viewport moves, turns and scales. If it has no `transform`, it gets one when it is dragged.

use flipwire_graph::{
    Document, Meaning, Node, Registry, Wire,
    kurbo::{Affine, Point, Rect, Vec2},
};
use serde_json::Value as Json;

use crate::editor::{
    panels::viewport::handle::Scene,
    project::{
        edits::{
            EditResult, Refusal,
            keys::{self, Now},
        },
        meanings::Meanings,
        scene::{self, Mount, Pose, Shown},
        session::Session,
    },
};

/// How many selected things the viewport moves at once.
const MAX_PIECES: usize = 256;
const MAX_FOLLOWED: usize = 16;

#[derive(Clone)]
pub(crate) struct Piece {
    pub(crate) name: String,
    pub(crate) mount: Mount,
    /// `None` for all of the scene, and for a node that is in no layer.
    pub(crate) layer: Option<usize>,
    pub(crate) pose: Pose,
    /// From the space of its position to the picture's.
    pub(crate) parent: Affine,
    /// From the space of its pivot to that of its position.
    pub(crate) own: Affine,
    /// Its box, in the space that `space` leads out of. A parent's goes round its own art alone.
    pub(crate) area: Rect,
    pub(crate) space: Affine,
    pub(crate) shape: Option<ShapeSize>,
    /// Whether it is a stack or a group, whose box holds other things.
    pub(crate) is_group: bool,
    art: Shown,
    registry: Registry,
    now: Now,
}

/// The port that sizes a piece's art, and what it holds now.
#[derive(Clone)]
pub(crate) struct ShapeSize {
    pub(crate) node: String,
    pub(crate) port: String,
    pub(crate) size: Vec2,
}

/// The node that stands for a picture: its own `transform` if it has one, and else the end of its loops, so that a
/// new one's keys are not repeated with the picture's frames. Nothing beyond `end`, which is what plays, counts.
pub(crate) fn owner<'a>(
    document: &'a Document,
    registry: &Registry,
    session: &Session,
    end: Option<&str>,
    node: Node<'a>,
) -> Node<'a> {
    let next = |node: &Node<'a>| {
        let [only] = session.readers(node.id()) else { return None };
        let only = document.node(only).filter(|_| !registry.has_handles(*node) && Some(node.id()) != end)?;
        (registry.places(only) || registry.has_port_that_means(only, Meaning::Rounds)).then_some(only)
    };
    std::iter::successors(Some(node), next).take(MAX_FOLLOWED).last().unwrap_or(node)
}

impl Piece {
    /// What is selected, but for what is locked, and what moves anyway with something else.
    pub(crate) fn selected(scene: &Scene<'_>, session: &Session) -> Vec<Self> {
        let mut things = scene.tree.things_of(session.selection());
        if things.len() <= 1 {
            return scene.subject.and_then(|node| Self::of_node(scene, session, node)).into_iter().collect();
        }
        things.retain(|index| !scene.tree.is_locked(*index));
        things.truncate(MAX_PIECES);
        scene.tree.outermost(&things).into_iter().filter_map(|index| Self::of_layer(scene, index)).collect()
    }

    pub(crate) fn of_layer(scene: &Scene<'_>, index: usize) -> Option<Self> {
        Self::new(scene, scene.tree.layers[index].mount(), Some(index))
    }

    /// All that a node shows, unless that is locked.
    pub(crate) fn of_node(scene: &Scene<'_>, session: &Session, node: Node<'_>) -> Option<Self> {
        let Scene { document, tree, .. } = *scene;
        let registry = scene.registry();
        let in_tree = |node: Node<'_>| tree.mount_for(document, registry, node.id());
        let (mount, layer) = in_tree(node).unwrap_or_else(|| {
            let owner = owner(document, registry, session, None, document.node(node.id()).unwrap_or(node));
            let id = owner.id().to_owned();
            (if registry.places(owner) { Mount::Placer(id) } else { Mount::After(id) }, None)
        });
        Self::new(scene, mount, layer).filter(|_| !layer.is_some_and(|index| tree.is_locked(index)))
    }

    fn new(scene: &Scene<'_>, mount: Mount, layer: Option<usize>) -> Option<Self> {
        let Scene { document, stage, tree, .. } = *scene;
        let registry = scene.registry();
        let whole = stage.find_mount(tree, &mount)?;
        let name = scene::layer_name(document, registry, Wire::new(mount.node()));
        let holds_things =
            |node: Node<'_>| node.group().is_some() || registry.has_port_that_means(node, Meaning::Layers);
        let is_parent = layer.is_some_and(|index| tree.own_art(index).is_some());
        let is_group =
            !is_parent && [&name, mount.node()].iter().filter_map(|id| document.node(id)).any(holds_things);
        // A corner must not resize other layers too, nor pass over a scale that is animated.
        let scale = document
            .node(mount.node())
            .and_then(|node| node.input(registry.port_that_means(node, Meaning::Scale)?));
        let is_scaled = layer.is_some_and(|index| tree.layers[index].shares_art)
            || scale.and_then(Wire::from_json).is_some();
        let shape = document.node(&name).filter(|_| !is_group && !is_scaled).and_then(|node| {
            let port = registry.size_port(node)?;
            Some(ShapeSize { node: name.clone(), port: port.to_owned(), size: stage.value(node, port)? })
        });
        let art = (is_parent || shape.is_some()).then(|| stage.find_inside(&whole, &name)).flatten();
        let shape = shape.filter(|_| art.is_some());
        let art = art.unwrap_or_else(|| whole.clone());
        let (space, area) = match shape {
            Some(_) => (art.space(), art.frame),
            None => (
                whole.space(),
                Some(art.bounds_in(whole.space())).filter(Rect::is_finite).unwrap_or(whole.frame),
            ),
        };
        Some(Self {
            name,
            pose: stage.pose(&mount),
            mount,
            layer,
            parent: whole.parent,
            own: whole.own,
            area,
            space,
            shape,
            is_group,
            art,
            registry: registry.clone(),
            now: scene.now.clone(),
        })
    }

    /// Where its pivot lies in its parent's space.
    pub(crate) fn position(&self) -> Point {
        self.own * self.pose.pivot.to_point()
    }

    /// Where its pivot lies in the picture.
    pub(crate) fn pivot(&self) -> Point {
        self.parent * self.position()
    }

    /// The corners of its box in the picture, clockwise from its own top left.
    pub(crate) fn corners(&self) -> [Point; 4] {
        corners(self.area).map(|corner| self.space * corner)
    }

    /// The upright box round what it shows.
    pub(crate) fn bounds(&self) -> Rect {
        match self.shape {
            Some(_) => self.space.transform_rect_bbox(self.area),
            None => self.art.bounds_in(Affine::IDENTITY),
        }
    }

    pub(crate) fn box_holds(&self, point: Point) -> bool {
        self.area.contains(self.space.inverse() * point)
    }

    /// Whether its art has a pixel at a point, be that covered or not.
    pub(crate) fn covers(&self, point: Point) -> bool {
        self.art.covers(point)
    }

    pub(crate) fn outline(&self, scene: &Scene<'_>) {
        scene.outline(self.corners());
    }

    /// Makes the ports of its transform give these values now. Returns the transform's id.
    pub(crate) fn set(
        &self,
        document: &mut Document,
        values: impl IntoIterator<Item = (Meaning, Json)>,
    ) -> EditResult<String> {
        let placer = self.mount.placer(document, &self.registry)?;
        for (meaning, value) in values {
            let port = document.node(&placer).and_then(|node| self.registry.port_that_means(node, meaning));
            keys::assign(
                document,
                &self.registry,
                &placer,
                port.ok_or(Refusal::NodeGone)?,
                value,
                &self.now,
            )?;
        }
        Ok(placer)
    }

    /// Makes its shape this size now.
    pub(crate) fn resize(&self, document: &mut Document, size: Json) -> EditResult {
        let ShapeSize { node, port, .. } = self.shape.as_ref().ok_or(Refusal::NodeGone)?;
        keys::assign(document, &self.registry, node, port, size, &self.now)
    }

    /// Puts its pivot at a point of the picture, rounded to `step`. Returns the transform's id.
    pub(crate) fn move_pivot(&self, document: &mut Document, to: Point, step: f64) -> EditResult<String> {
        let placer = self.mount.placer(document, &self.registry)?;
        let pivot = (((self.parent * self.own).inverse() * to).to_vec2() / step).round() * step;
        if pivot.is_finite() {
            scene::move_pivot(document, &self.registry, &placer, self.pose, pivot)?;
        }
        Ok(placer)
    }
}

/// Clockwise from the top left.
pub(crate) fn corners(Rect { x0, y0, x1, y1 }: Rect) -> [Point; 4] {
    [(x0, y0), (x1, y0), (x1, y1), (x0, y1)].map(Point::from)
}
