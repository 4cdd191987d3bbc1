//! A skeleton at one instant.

use std::sync::{Arc, LazyLock};

use kurbo::{Affine, Point, Vec2};

use super::{Bone, Skeleton};
use crate::{Mix, path::degrees, picture::direction};

/// A skeleton, and how each of its bones lies. Cheap to clone.
///
/// *Rig space* is the space of the roots' parent.
///
/// ```
/// use flipwire_graph::{Compiler, Folder, Value};
///
/// let document = r#"{ "format": 1, "nodes": {
///     "rest": { "type": "skeleton", "in": { "bones": [{ "name": "arm", "length": 30 }] } },
///     "lift": { "type": "bone", "in": { "pose": { "wire": "rest" }, "name": "arm", "rotation": -90 } }
/// } }"#.parse()?;
/// let compiled = Compiler::new(Folder::new(".")).compile(&document);
/// let Value::Pose(lift) = compiled.value("lift")? else { unreachable!() };
/// let pose = lift.at(0.0)?;
/// assert_eq!(pose.find("arm").map(|arm| pose.tip(arm)), Some((0.0, -30.0).into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pose {
    skeleton: Arc<Skeleton>,
    locals: Arc<[BonePose]>,
}

/// How one bone lies in its parent's space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BonePose {
    /// Of its origin.
    pub position: Vec2,
    /// In degrees, clockwise.
    pub rotation: f64,
    /// Along the bone, and across it.
    pub scale: Vec2,
    /// Of the parts that follow it. Its children do not inherit it.
    pub opacity: f64,
    /// Parts with a greater one are drawn in front.
    pub depth: f64,
    /// The frame that its parts' flipbooks show in place of playing.
    pub frame: Option<u32>,
}

/// One thing about a bone that can be keyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Position,
    Rotation,
    Scale,
    Opacity,
    Depth,
    Frame,
}

impl Default for BonePose {
    fn default() -> Self {
        let scale = Vec2::splat(1.0);
        Self { position: Vec2::ZERO, rotation: 0.0, scale, opacity: 1.0, depth: 0.0, frame: None }
    }
}

impl BonePose {
    /// From the bone's space to its parent's.
    #[inline]
    pub fn matrix(&self) -> Affine {
        let Vec2 { x: cos, y: sin } = direction(self.rotation);
        let Self { position, scale, .. } = self;
        Affine::new([cos * scale.x, sin * scale.x, -sin * scale.y, cos * scale.y, position.x, position.y])
    }

    /// Changes a channel as a key does. A number is the `x` of `value`.
    #[inline]
    pub(crate) fn apply(&mut self, channel: Channel, value: Vec2) {
        match channel {
            Channel::Position => self.position += value,
            Channel::Rotation => self.rotation += value.x,
            Channel::Scale => self.scale = Vec2::new(self.scale.x * value.x, self.scale.y * value.y),
            Channel::Opacity => self.opacity *= value.x,
            Channel::Depth => self.depth = value.x,
            Channel::Frame => self.frame = Some(value.x as u32),
        }
    }

    /// Adds a share of how far `over` is from `rest`.
    pub(crate) fn add(&mut self, over: &Self, rest: &Self, amount: f64) {
        let factor = |over: f64, rest: f64| if rest == 0.0 { 1.0 } else { 1.0.mix(over / rest, amount) };
        self.apply(Channel::Position, (over.position - rest.position) * amount);
        self.rotation += (over.rotation - rest.rotation) * amount;
        self.apply(
            Channel::Scale,
            Vec2::new(factor(over.scale.x, rest.scale.x), factor(over.scale.y, rest.scale.y)),
        );
        self.opacity *= factor(over.opacity, rest.opacity);
        if amount > 0.5 {
            self.depth = if over.depth == rest.depth { self.depth } else { over.depth };
            self.frame = over.frame.or(self.frame);
        }
    }

    /// It turns the shorter way, and takes its depth and its frame from the heavier.
    pub(crate) fn mixed(self, other: Self, amount: f64) -> Self {
        if amount == 1.0 {
            return other;
        }
        Self {
            position: self.position.mix(other.position, amount),
            rotation: self.rotation + shorter_way(other.rotation - self.rotation) * amount,
            scale: self.scale.mix(other.scale, amount),
            opacity: self.opacity.mix(other.opacity, amount),
            ..if amount > 0.5 { other } else { self }
        }
    }

    fn is_finite(&self) -> bool {
        // One test for them all: no sum of numbers that are in range overflows.
        (self.position.x + self.position.y + self.rotation + self.scale.x + self.scale.y + self.opacity)
            .is_finite()
    }
}

/// The same turn, from −180° to 180°.
pub(super) fn shorter_way(degrees: f64) -> f64 {
    if degrees.abs() <= 180.0 { degrees } else { (degrees + 180.0).rem_euclid(360.0) - 180.0 }
}

impl Pose {
    pub(crate) fn new(skeleton: Arc<Skeleton>) -> Self {
        Self { locals: skeleton.bones.iter().map(|bone| bone.rest).collect(), skeleton }
    }

    /// The skeleton's bones, in its own order. The other methods know a bone by its place here, and panic past the
    /// end as an index does.
    pub fn bones(&self) -> &[Bone] {
        &self.skeleton.bones
    }

    /// The place of the bone with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.skeleton.find(name).ok()
    }

    /// How each bone lies in its parent's space.
    pub fn locals(&self) -> &[BonePose] {
        &self.locals
    }

    /// The same, to change.
    pub fn locals_mut(&mut self) -> &mut [BonePose] {
        Arc::make_mut(&mut self.locals)
    }

    /// The same skeleton, at rest.
    pub fn at_rest(&self) -> Self {
        Self::new(self.skeleton.clone())
    }

    /// From a bone's space to rig space.
    pub fn matrix(&self, bone: usize) -> Affine {
        let line = std::iter::successors(Some(bone), |bone| self.bones()[*bone].parent);
        line.fold(Affine::IDENTITY, |inner, bone| self.locals[bone].matrix() * inner)
    }

    /// The [`matrix`](Self::matrix) of every bone, for less work.
    pub fn matrices(&self) -> Vec<Affine> {
        let mut matrices = vec![Affine::IDENTITY; self.locals.len()];
        for &bone in &self.skeleton.parents_first {
            let own = self.locals[bone].matrix();
            matrices[bone] = self.bones()[bone].parent.map_or(own, |parent| matrices[parent] * own);
        }
        matrices
    }

    /// From the space of a bone's parent to rig space.
    pub fn parent_matrix(&self, bone: usize) -> Affine {
        self.bones()[bone].parent.map_or(Affine::IDENTITY, |parent| self.matrix(parent))
    }

    /// Where a bone ends, in rig space.
    pub fn tip(&self, bone: usize) -> Point {
        self.point_along(bone, 1.0)
    }

    pub(crate) fn point_along(&self, bone: usize, share: f64) -> Point {
        self.matrix(bone) * Point::new(self.bones()[bone].length * share, 0.0)
    }

    /// Of a bone's x axis in rig space, from −180° to 180°.
    pub(crate) fn angle(&self, bone: usize) -> f64 {
        let [x, y, ..] = self.matrix(bone).as_coeffs();
        // Adding 0 turns -0 into 0, so that left is always 180°.
        degrees(Vec2::new(x, y + 0.0))
    }

    pub(crate) fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.locals.iter().all(BonePose::is_finite)
    }
}

/// It has no bones.
impl Default for Pose {
    fn default() -> Self {
        static EMPTY: LazyLock<Pose> = LazyLock::new(|| Pose::new(Arc::default()));
        EMPTY.clone()
    }
}

/// Each bone mixes in its parent's space. Of poses whose skeletons differ, the heavier is the result.
impl Mix for Pose {
    fn mix(mut self, other: Self, amount: f64) -> Self {
        if self.skeleton.check_same(&other.skeleton).is_err() {
            return if amount > 0.5 { other } else { self };
        }
        for (own, theirs) in self.locals_mut().iter_mut().zip(other.locals()) {
            *own = own.mixed(*theirs, amount);
        }
        self
    }
}
