//! The rope as rapier bodies and joints.

use kurbo::Vec2;
use rapier2d::prelude::*;

use super::{Rope, lay};
use crate::{Paint, Quad, path::degrees, picture::direction};

/// rapier scales its tolerances by this many pixels to a metre.
const LENGTH_UNIT: f32 = 100.0;
/// `stretch` is defined under this gravity, so that a weightless rope is as springy as any.
const STANDARD_GRAVITY: f64 = 2000.0;
/// A much lighter bone between heavy ones cannot hold them together.
const LIGHTEST_BONE: f64 = 0.15;
/// How quickly the joint between bones that would tumble stops turning, per second.
const TUMBLE_DAMPING: f32 = 200.0;

/// The rope's animated inputs at one instant.
pub(super) struct Forces<'a> {
    pub(super) ends: [Vec2; 2],
    pub(super) wind: Vec2,
    pub(super) bend_degrees: f64,
    pub(super) colliders: &'a [Quad],
}

pub(super) struct World<'a> {
    rope: &'a Rope,
    physics: PhysicsWorld,
    /// Subtracted from every position, since rapier's floats are coarse far from 0.
    origin: Vec2,
    bones: Vec<RigidBodyHandle>,
    hinges: Vec<ImpulseJointHandle>,
    pins: [Option<(RigidBodyHandle, ImpulseJointHandle)>; 2],
    /// Each with the size that its shape has.
    obstacles: Vec<(RigidBodyHandle, ColliderHandle, Vector)>,
    /// What the motors are set to.
    bend_degrees: Option<f64>,
}

fn solver_settings(rope: &Rope, step_seconds: f64) -> IntegrationParameters {
    // Without stabilizing, a hard impact crumples the rope. But that pass takes springs for rigid joints.
    let is_stabilized = rope.can_collide() && rope.stretch == 0.0;
    IntegrationParameters {
        dt: step_seconds as f32,
        length_unit: LENGTH_UNIT,
        // More bones take more substeps to hold together. Stabilized ones are dearer, and a stiff rope needs fewer.
        num_solver_iterations: rope.thickness.len().clamp(16, 64)
            * (4 - usize::from(is_stabilized) - usize::from(is_stabilized && rope.stiffness > 0.0))
            / 4,
        num_internal_stabilization_iterations: is_stabilized.into(),
        warmstart_joints: true,
        normalized_allowed_linear_error: 0.1 / LENGTH_UNIT,
        // Looking this far ahead stops a fast bone at a thin collider, for less than sweeping costs.
        normalized_prediction_distance: if is_stabilized { 20.0 } else { 2.0 } / LENGTH_UNIT,
        max_ccd_substeps: 0,
        ..Default::default()
    }
}

impl<'a> World<'a> {
    pub(super) fn new(rope: &'a Rope, step_seconds: f64, forces: &Forces<'_>) -> Self {
        let mut physics = PhysicsWorld::new();
        physics.integration_parameters = solver_settings(rope, step_seconds);
        let mut world = Self {
            rope,
            physics,
            origin: forces.ends[0],
            bones: Vec::new(),
            hinges: Vec::new(),
            pins: [None; 2],
            obstacles: Vec::new(),
            bend_degrees: None,
        };
        world.add_bones(forces.ends);
        world.add_joints(forces.ends);
        world.add_floor();
        world.add_obstacles(forces.colliders);
        world
    }

    /// Advances one step, to the instant that `forces` describes.
    pub(super) fn step(&mut self, forces: &Forces<'_>) {
        self.physics.gravity = vector(self.rope.gravity + forces.wind);
        for (pin, target) in self.pins.into_iter().zip(forces.ends) {
            if let Some((body, _)) = pin {
                self.physics.bodies[body].set_next_kinematic_translation(vector(target - self.origin));
            }
        }
        self.move_obstacles(forces.colliders);
        if self.rope.stiffness > 0.0 {
            self.set_motors(forces.bend_degrees);
        }
        self.physics.step();
    }

    pub(super) fn release_end(&mut self) {
        if let Some((_, joint)) = self.pins[1].take() {
            self.physics.remove_impulse_joint(joint);
        }
    }

    /// Adds the tips and the joints between them. A stretched joint is the middle of its gap.
    pub(super) fn joints(&self, held_at: [Vec2; 2], out: &mut Vec<Vec2>) {
        let half = self.half_bone();
        let end_of = |bone: &RigidBodyHandle, side: Vector| {
            let point = *self.physics.bodies[*bone].position() * side;
            self.origin + Vec2::new(point.x.into(), point.y.into())
        };
        let tip = |end: usize, bone: Option<&RigidBodyHandle>, side| {
            self.pins[end].map(|_| held_at[end]).or(bone.map(|bone| end_of(bone, side)))
        };
        out.extend(tip(0, self.bones.first(), -half));
        out.extend(self.bones.array_windows().map(|[a, b]| end_of(a, half).lerp(end_of(b, -half), 0.5)));
        out.extend(tip(1, self.bones.last(), half));
    }

    fn add_bones(&mut self, ends: [Vec2; 2]) {
        let rope = self.rope;
        let length = self.rope.bone_length();
        // Extra inertia keeps a whipped bone from spinning past its limit. Beside the whole rope's it is slight.
        let steadying = 0.45 * length.min(rope.length / 18.0).powi(2);
        let thickest = rope.thickness.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        for (&[from, to], &thickness) in lay::joints(rope, ends).array_windows().zip(&rope.thickness) {
            let body = RigidBodyBuilder::dynamic()
                .translation(vector(from.lerp(to, 0.5) - self.origin))
                .rotation(degrees(to - from).to_radians() as f32)
                .linear_damping(rope.drag as f32)
                .angular_damping(rope.drag as f32)
                .can_sleep(false);
            let mass = (thickness / thickest).max(LIGHTEST_BONE);
            let inertia = mass * ((length * length + thickness * thickness) / 12.0 + steadying);
            let collider = self
                .surface(ColliderBuilder::capsule_x(self.half_bone().x, (thickness / 2.0).max(0.05) as f32))
                .mass_properties(MassProperties::new(Vector::ZERO, mass as f32, inertia as f32))
                .collision_groups(InteractionGroups::new(
                    Group::GROUP_1,
                    Group::GROUP_2,
                    InteractionTestMode::And,
                ));
            let bone = self.physics.insert_body(body);
            // Even colliders that can meet nothing take most of a step's time.
            if rope.can_collide() {
                self.physics.insert_collider(collider, Some(bone));
            } else {
                self.physics.bodies[bone]
                    .set_additional_mass_properties(collider.build().mass_properties(), true);
            }
            self.bones.push(bone);
        }
    }

    fn add_joints(&mut self, ends: [Vec2; 2]) {
        let rope = self.rope;
        let half = self.half_bone();
        let hinge = |first: Vector, second: Vector| {
            GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES)
                .local_anchor1(first)
                .local_anchor2(second)
                .contacts_enabled(false)
        };
        let mut link = hinge(half, -half);
        if rope.stretch > 0.0 {
            let hertz = self.bones.len() as f64 * (STANDARD_GRAVITY / (rope.stretch * rope.length)).sqrt()
                / std::f64::consts::TAU;
            link = link.softness(SpringCoefficients::new(hertz.min(1e6) as f32, 1.0));
        }
        if let Some(limit) = rope.limit_radians {
            link = link.limits(JointAxis::AngX, [-limit as f32, limit as f32]);
        }
        for (&[a, b], &thickness) in self.bones.array_windows().zip(&rope.thickness) {
            // Stubby or bouncy bones tumble like beads, and would land in a zigzag that friction then holds.
            let tumbles = rope.can_collide() && (thickness > rope.bone_length() || rope.bounce > 0.3);
            let link = if tumbles { link.motor_velocity(JointAxis::AngX, 0.0, TUMBLE_DAMPING) } else { link };
            self.hinges.push(self.physics.insert_impulse_joint(a, b, link));
        }
        let tips = [(self.bones.first(), -half), (self.bones.last(), half)];
        for (end, (bone, side)) in tips.into_iter().enumerate().filter(|(end, _)| rope.is_pinned[*end]) {
            let pin = self.physics.insert_body(
                RigidBodyBuilder::kinematic_position_based().translation(vector(ends[end] - self.origin)),
            );
            self.pins[end] = bone
                .map(|&bone| (pin, self.physics.insert_impulse_joint(pin, bone, hinge(Vector::ZERO, side))));
        }
    }

    fn add_floor(&mut self) {
        if let Some(floor) = self.rope.floor {
            let ground = self.surface(ColliderBuilder::new(SharedShape::halfspace(-Vector::Y)));
            self.physics
                .insert_collider(ground.translation(Vector::Y * (floor - self.origin.y) as f32), None);
        }
    }

    fn add_obstacles(&mut self, quads: &[Quad]) {
        for quad in quads {
            let body = self
                .physics
                .insert_body(RigidBodyBuilder::kinematic_position_based().pose(pose_of(quad, self.origin)));
            let collider = self.physics.insert_collider(self.surface(shape_of(quad)), Some(body));
            self.obstacles.push((body, collider, half_size(quad)));
        }
    }

    fn move_obstacles(&mut self, quads: &[Quad]) {
        if quads.len() != self.obstacles.len() {
            // Which is which is not known, and one that took another's place would sweep across the rope.
            for (body, ..) in std::mem::take(&mut self.obstacles) {
                self.physics.remove_body(body);
            }
            self.add_obstacles(quads);
        }
        for ((body, collider, size), quad) in self.obstacles.iter_mut().zip(quads) {
            self.physics.bodies[*body].set_next_kinematic_position(pose_of(quad, self.origin));
            if size.distance(half_size(quad)) > 0.05 {
                *size = half_size(quad);
                self.physics.colliders[*collider].set_shape(shape_of(quad).shape);
            }
        }
    }

    /// Makes each hinge pull towards its share of the bend.
    fn set_motors(&mut self, bend_degrees: f64) {
        if self.bend_degrees.replace(bend_degrees) == Some(bend_degrees) {
            return;
        }
        // A chain's slowest bending mode gets softer with the fourth power of its bones.
        let frequency = (3.0 * self.rope.stiffness * (self.bones.len() as f64).powi(2)) as f32;
        let target = (bend_degrees.to_radians() / self.hinges.len() as f64) as f32;
        for &hinge in &self.hinges {
            if let Some(joint) = self.physics.impulse_joints.get_mut(hinge, false) {
                joint.data.set_motor_position(
                    JointAxis::AngX,
                    target,
                    frequency * frequency,
                    4.0 * frequency,
                );
            }
        }
    }

    fn surface(&self, collider: ColliderBuilder) -> ColliderBuilder {
        collider.friction(self.rope.friction as f32).restitution(self.rope.bounce as f32)
    }

    fn half_bone(&self) -> Vector {
        Vector::X * (self.rope.bone_length() / 2.0) as f32
    }
}

fn vector(vec2: Vec2) -> Vector {
    Vector::new(vec2.x as f32, vec2.y as f32)
}

fn pose_of(quad: &Quad, origin: Vec2) -> Pose {
    let [a, b, c, _] = quad.corners;
    Pose::new(vector(a.midpoint(c).to_vec2() - origin), degrees(b - a).to_radians() as f32)
}

fn half_size(quad: &Quad) -> Vector {
    let [a, b, c, _] = quad.corners;
    vector(Vec2::new(a.distance(b), b.distance(c)) / 2.0).max(Vector::splat(0.05))
}

/// An ellipse is round, and any other quad is a box.
fn shape_of(quad: &Quad) -> ColliderBuilder {
    let half = half_size(quad);
    if !matches!(quad.texture.paint(), Paint::Ellipse) {
        return ColliderBuilder::cuboid(half.x, half.y);
    }
    let rim: Vec<Vector> = (0..32).map(|step| vector(direction(f64::from(step) * 11.25)) * half).collect();
    let oval = ((half.x - half.y).abs() > 0.01).then(|| ColliderBuilder::convex_hull(&rim)).flatten();
    oval.unwrap_or_else(|| ColliderBuilder::ball(half.min_element()))
}
