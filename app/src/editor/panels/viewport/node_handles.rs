//! The handles that a node asks for, by what its ports mean.

use std::f64::consts::FRAC_1_SQRT_2;

use flipwire_graph::{
    Grip, Meaning, Node, NodeNow, Port, Type, Wire,
    kurbo::{Affine, Ellipse, Point, Rect, Shape, Vec2},
};

use super::handle::{Drag, Handle, HandleShape, Scene, turning};
use crate::editor::project::{
    edits::{self, keys},
    meanings::Meanings,
};

const ANGLE_ARM_POINTS: f64 = 48.0;
const LEVEL_REACH_POINTS: f64 = 2000.0;

/// A node, and the space that its ports' places lie in.
struct Subject<'a> {
    scene: &'a Scene<'a>,
    node: Node<'a>,
    /// From that space to the picture's.
    parent: Affine,
}

pub(super) fn handles(scene: &Scene<'_>, node: Node<'_>) -> Vec<Handle> {
    let Some(spec) = scene.registry().spec_of(node) else { return Vec::new() };
    let subject = Subject { scene, node, parent: scene.parent(node) };
    // The box has the handles of the ports that place the picture.
    let is_boxed = |port: &Port| {
        spec.places()
            && matches!(port.meaning, Meaning::Position | Meaning::Angle)
            && spec.port_meaning(port.meaning).is_some_and(|first| first.name == port.name)
    };
    let mut handles: Vec<Handle> =
        spec.ports.iter().filter(|port| !is_boxed(port)).filter_map(|port| subject.of_port(port)).collect();
    handles.extend(spec.grips(&subject).map(|grip| subject.of_grip(grip)));
    let colliders = spec.port_meaning(Meaning::Colliders).map_or(&[][..], |port| node.items(&port.name));
    for placed in colliders.iter().filter_map(|item| scene.document.node(Wire::from_json(item)?.node)) {
        handles.extend(subject.collider_place(placed));
        handles.extend(subject.collider_size(placed));
    }
    handles
}

impl Subject<'_> {
    fn of_port(&self, port: &Port) -> Option<Handle> {
        let value = self.port(&port.name).filter(|_| port.meaning.has_handle())?;
        let label = port.handle_label.clone().unwrap_or_else(|| capitalised(&port.name));
        match port.meaning {
            Meaning::Position => Some(self.scene.point(&label, self.node, &port.name, value, self.parent)),
            Meaning::Angle => Some(self.angle(&label, port, value.x)),
            Meaning::Radius => Some(self.radius(&label, port, value)),
            Meaning::Level => Some(self.level(&label, port, value.y)),
            _ => None,
        }
    }

    /// What angles and radii go round.
    fn middle(&self) -> Point {
        self.scene.stage.meant(self.node, Meaning::Position).unwrap_or_default().to_point()
    }

    fn angle(&self, label: &str, port: &Port, degrees: f64) -> Handle {
        let middle = self.parent * self.middle();
        let way =
            (self.parent * (self.middle() + Vec2::from_angle(degrees.to_radians())) - middle).normalize();
        let tip = middle + way * ANGLE_ARM_POINTS * self.scene.projection.point_size();
        self.scene.line([middle, tip]);
        let turned = turning(degrees, self.middle(), self.parent);
        let value = move |drag| edits::tidy(turned(drag));
        self.scene.handle(label, (self.node, &port.name), tip, HandleShape::Square, value)
    }

    /// A circle's handle lies to its right. An ellipse's lies aslant, so that it sets both radii.
    fn radius(&self, label: &str, port: &Port, radii: Vec2) -> Handle {
        let parent = self.parent;
        let step = self.scene.projection.step();
        self.scene.trace(&(parent * Ellipse::new(self.middle(), radii, 0.0).to_path(0.1)));
        let is_oval = port.types.contains(&Type::Vec2);
        let arm = if is_oval { radii * FRAC_1_SQRT_2 } else { Vec2::new(radii.x, 0.0) };
        let value = move |drag: Drag| match is_oval {
            true => edits::pair(radii + drag.moved(parent) / FRAC_1_SQRT_2, step),
            false => edits::stepped((arm + drag.moved(parent)).length(), step),
        };
        self.scene.handle(
            label,
            (self.node, &port.name),
            parent * (self.middle() + arm),
            HandleShape::Round,
            value,
        )
    }

    fn level(&self, label: &str, port: &Port, level: f64) -> Handle {
        let parent = self.parent;
        let step = self.scene.projection.step();
        let at = Point::new(self.middle().x, level);
        let reach = LEVEL_REACH_POINTS * self.scene.projection.point_size();
        self.scene.line([-reach, reach].map(|x| parent * Point::new(at.x + x, level)));
        self.scene.handle(label, (self.node, &port.name), parent * at, HandleShape::Square, move |drag| {
            edits::stepped(level + drag.moved(parent).y, step)
        })
    }

    fn of_grip(&self, Grip { label, at, port, number_at, from, .. }: Grip) -> Handle {
        let parent = self.parent;
        if let Some(from) = from {
            self.scene.line([from, at].map(|end| parent * end.to_point()));
        }
        let Some(number_at) = number_at else { return self.scene.point(label, self.node, port, at, parent) };
        self.scene.handle(label, (self.node, port), parent * at.to_point(), HandleShape::Round, move |drag| {
            edits::tidy(number_at(at + drag.moved(parent)))
        })
    }

    /// A collider that a node places can be moved, whether or not it is drawn.
    fn collider_place(&self, placed: Node<'_>) -> Option<Handle> {
        let registry = self.scene.registry();
        let port = registry.port_that_means(placed, Meaning::Position).filter(|_| registry.places(placed))?;
        let label = format!("Collider {}", placed.id());
        Some(self.scene.point(&label, placed, port, self.scene.stage.value(placed, port)?, self.parent))
    }

    /// If what is placed is a box or an oval, it can be sized too.
    fn collider_size(&self, placed: Node<'_>) -> Option<Handle> {
        let scene = self.scene;
        let registry = scene.registry();
        let picture = registry.spec_of(placed).filter(|spec| spec.places())?.through_port(placed)?;
        let shape = keys::driver(scene.document, registry, placed, &picture.name)?;
        let oval = registry.port_that_means(shape, Meaning::OvalSize);
        let is_round = oval.is_some();
        let port = oval.or(registry.port_that_means(shape, Meaning::BoxSize))?;
        let scale = scene.stage.meant(placed, Meaning::Scale)?;
        let own = self.parent
            * Affine::scale_non_uniform(scale.x, scale.y)
                .then_rotate(scene.stage.meant(placed, Meaning::Angle)?.x.to_radians())
                .then_translate(scene.stage.meant(placed, Meaning::Position)?);
        let frame = Rect::from_center_size(Point::ZERO, scene.stage.value(shape, port)?.to_size());
        scene.trace(
            &(own * if is_round { Ellipse::from_rect(frame).to_path(0.1) } else { frame.to_path(0.1) }),
        );
        let step = scene.projection.step();
        let corner = Point::new(frame.x1, if is_round { 0.0 } else { frame.y1 });
        let label = format!("Size of {}", placed.id());
        Some(scene.handle(&label, (shape, port), own * corner, HandleShape::Square, move |drag| {
            let Vec2 { x, y } = (corner.to_vec2() + drag.moved(own)) * 2.0;
            if is_round {
                edits::stepped(x.abs(), step)
            } else {
                edits::pair(Vec2::new(x.abs(), y.abs()), step)
            }
        }))
    }
}

impl NodeNow for Subject<'_> {
    fn node(&self) -> Node<'_> {
        self.node
    }

    fn port(&self, name: &str) -> Option<Vec2> {
        self.scene.stage.value(self.node, name)
    }

    fn output(&self, name: &str) -> Option<Vec2> {
        self.scene.stage.values.get(&format!("{}.{name}", self.node.id())).copied()
    }
}

/// `swing_angle` becomes "Swing angle".
fn capitalised(port: &str) -> String {
    let mut letters = port.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
