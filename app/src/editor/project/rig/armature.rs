//! A skeleton's bones as they lie at rest, in rig space, and the edits that move and arrange them.

use flipwire_graph::{
    Document, Registry,
    kurbo::{Affine, Line, Point, Vec2},
    limits,
};
use serde_json::{Map, Value as Json, json};

use super::{NodePort, within_half_turn};
use crate::editor::project::{
    edits::{EditResult, Refusal, free_name, pair, set_or_remove, stepped, vec2_of},
    meanings::Meanings,
};

/// Ends that are this near, in pixels, are one joint. Rounding leaves them no further apart.
pub(crate) const JOINED_PX: f64 = 0.1;
/// What places, lengths and angles are rounded to.
const STEP: f64 = 0.01;

/// It is read from the document, so that it never lags behind an edit.
#[derive(Clone)]
pub(crate) struct Armature {
    socket: NodePort,
    pub(crate) bones: Vec<RestBone>,
}

#[derive(Clone)]
pub(crate) struct RestBone {
    pub(crate) name: String,
    pub(crate) parent: Option<usize>,
    /// From its origin to its tip.
    pub(crate) line: Line,
    /// Along its x axis, which a bone with no length has too.
    heading: Vec2,
    /// As it is written. Its name, its parent and its place are written again from the above.
    pub(crate) fields: Map<String, Json>,
}

impl RestBone {
    pub(crate) fn has_length(&self) -> bool {
        self.line.length() > JOINED_PX
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.fields.get("hidden") == Some(&true.into())
    }

    pub(crate) fn vec2(&self, field: &str) -> Option<Vec2> {
        self.fields.get(field).and_then(vec2_of)
    }

    /// `None` removes it.
    pub(crate) fn set(&mut self, field: &str, value: Option<Json>) {
        set_or_remove(&mut self.fields, field, value);
    }

    fn scale(&self) -> Vec2 {
        self.vec2("scale").unwrap_or(Vec2::splat(1.0))
    }

    fn number(&self, field: &str) -> f64 {
        self.vec2(field).unwrap_or_default().x
    }

    fn local_matrix(&self) -> Affine {
        let scale = self.scale();
        Affine::scale_non_uniform(scale.x, scale.y)
            .then_rotate(self.number("rotation").to_radians())
            .then_translate(self.vec2("position").unwrap_or_default())
    }

    /// Writes its place in the space that `parent` leads out of. What has not moved keeps its digits.
    fn settle(&mut self, parent: Affine) {
        let inward = parent.inverse();
        let origin = inward * self.line.p0;
        let heading = (inward * (self.line.p0 + self.heading) - origin) * self.scale().x.signum();
        let turn = within_half_turn(heading.angle().to_degrees() - self.number("rotation"));
        let length = (inward * self.line).length() / self.scale().x.abs();
        if origin.is_finite()
            && (origin.to_vec2() - self.vec2("position").unwrap_or_default()).length() > STEP
        {
            self.set("position", Some(pair(origin.to_vec2(), STEP)));
        }
        if turn.abs() > STEP {
            self.set("rotation", Some(stepped(heading.angle().to_degrees(), STEP)));
        }
        if length.is_finite() && (length - self.number("length")).abs() > STEP {
            self.set("length", Some(stepped(length, STEP)));
        }
    }
}

impl Armature {
    /// A parent that is missing, or that makes a cycle, counts as none, so that an edit can mend it.
    pub(crate) fn read(document: &Document, registry: &Registry, socket: &NodePort) -> EditResult<Self> {
        let node = document.node(&socket.node).ok_or(Refusal::NodeGone)?;
        let default = || registry.spec_of(node)?.port(&socket.port)?.default.as_ref()?.as_array();
        let written = node.input(&socket.port).map(|_| node.items(&socket.port));
        let written = written.or_else(|| default().map(Vec::as_slice)).unwrap_or_default();
        limits::RIG_BONES.check(written.len())?;
        let bone = |json: &Json| {
            let name = json["name"].as_str()?.to_owned();
            let line = Line::new(Point::ZERO, Point::ZERO);
            Some(RestBone {
                name,
                parent: None,
                line,
                heading: Vec2::ZERO,
                fields: json.as_object()?.clone(),
            })
        };
        let bones = written.iter().map(bone).collect::<Option<_>>().ok_or(Refusal::UnreadableBones)?;
        let mut armature = Self { socket: socket.clone(), bones };
        for (bone, json) in written.iter().enumerate() {
            let parent = json["parent"].as_str().and_then(|name| armature.find(name));
            armature.bones[bone].parent = parent.filter(|parent| !armature.is_within(*parent, bone));
        }
        armature.place_all(|_, _| {});
        Ok(armature)
    }

    pub(crate) fn write(mut self, document: &mut Document) -> EditResult {
        limits::RIG_BONES.check(self.bones.len())?;
        self.place_all(RestBone::settle);
        let written = |bone: &RestBone| {
            let mut fields = Map::from_iter([("name".to_owned(), json!(bone.name))]);
            fields.extend(bone.parent.map(|parent| ("parent".to_owned(), json!(self.bones[parent].name))));
            let rest = bone.fields.iter().filter(|(field, _)| !["name", "parent"].contains(&field.as_str()));
            fields.extend(rest.map(|(field, value)| (field.clone(), value.clone())));
            Json::from(fields)
        };
        let bones = self.bones.iter().map(written).collect();
        Ok(document.set_input(&self.socket.node, &self.socket.port, Some(bones))?)
    }

    /// Works out where each bone lies from its fields, once `prepare` has seen it and its parent's matrix.
    fn place_all(&mut self, prepare: impl Fn(&mut RestBone, Affine)) {
        let mut matrices = vec![Affine::IDENTITY; self.bones.len()];
        for (index, _) in self.outline() {
            let bone = &mut self.bones[index];
            let parent = bone.parent.map_or(Affine::IDENTITY, |parent| matrices[parent]);
            prepare(bone, parent);
            let matrix = parent * bone.local_matrix();
            bone.line = matrix * Line::new(Point::ZERO, (bone.number("length"), 0.0));
            bone.heading = matrix * Point::new(1.0, 0.0) - bone.line.p0;
            matrices[index] = matrix;
        }
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.bones.iter().position(|bone| bone.name == name)
    }

    pub(crate) fn named(&self, name: &str) -> EditResult<usize> {
        self.find(name).ok_or(Refusal::BoneGone)
    }

    /// A bone, and then each of its ancestors.
    pub(crate) fn lineage(&self, bone: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(bone), |bone| self.bones[*bone].parent)
    }

    /// Whether `bone` is `top`, or lies below it.
    pub(crate) fn is_within(&self, bone: usize, top: usize) -> bool {
        self.lineage(bone).any(|above| above == top)
    }

    pub(crate) fn children(&self, parent: Option<usize>) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.bones.len()).filter(move |bone| self.bones[*bone].parent == parent)
    }

    /// Every bone with its depth, each followed by all that lie below it.
    pub(crate) fn outline(&self) -> Vec<(usize, usize)> {
        let mut rows = Vec::new();
        let mut pending: Vec<_> = self.children(None).rev().map(|root| (root, 0)).collect();
        while let Some((bone, depth)) = pending.pop() {
            rows.push((bone, depth));
            pending.extend(self.children(Some(bone)).rev().map(|child| (child, depth + 1)));
        }
        rows
    }

    /// Whether it begins at the tip of a parent that has a length.
    pub(crate) fn is_joined(&self, bone: usize) -> bool {
        let parent = self.bones[bone].parent.map(|parent| &self.bones[parent]);
        parent.is_some_and(|up| up.has_length() && up.line.p1.distance(self.bones[bone].line.p0) < JOINED_PX)
    }

    /// A bone hides all that lie below it too.
    pub(crate) fn is_hidden(&self, bone: usize) -> bool {
        self.lineage(bone).any(|above| self.bones[above].is_hidden())
    }

    pub(crate) fn toggle_hidden(&mut self, name: &str) -> EditResult {
        let bone = self.named(name)?;
        let is_hidden = self.bones[bone].is_hidden();
        self.bones[bone].set("hidden", (!is_hidden).then_some(true.into()));
        Ok(())
    }

    /// `wanted`, or that with the first number which makes it new.
    pub(crate) fn free_name(&self, wanted: &str) -> String {
        free_name(wanted, |name| self.find(name).is_some())
    }

    /// Returns its place.
    pub(crate) fn add(&mut self, name: &str, parent: Option<usize>, line: Line) -> usize {
        let heading = if line.length() > 0.0 { line.p1 - line.p0 } else { Vec2::new(1.0, 0.0) };
        self.bones.push(RestBone { name: self.free_name(name), parent, line, heading, fields: Map::new() });
        self.bones.len() - 1
    }

    /// Moves every end that lies at one of these joints, or with `only` just that bone's. No other end moves.
    pub(crate) fn move_joints(&mut self, joints: &[Point], by: Vec2, only: Option<usize>) {
        let moved =
            |end: Point| if joints.iter().any(|at| at.distance(end) < JOINED_PX) { end + by } else { end };
        for (_, bone) in
            self.bones.iter_mut().enumerate().filter(|(index, _)| only.is_none_or(|only| only == *index))
        {
            bone.line = Line::new(moved(bone.line.p0), moved(bone.line.p1));
            if bone.has_length() {
                bone.heading = bone.line.p1 - bone.line.p0;
            }
        }
    }

    /// Sets a field of a bone's own place. All that lie below it move with it.
    pub(crate) fn set_local(&mut self, bone: usize, field: &str, value: Option<Json>) {
        let joined: Vec<usize> = self.children(Some(bone)).filter(|child| self.is_joined(*child)).collect();
        self.bones[bone].set(field, value);
        let tip = pair(Vec2::new(self.bones[bone].number("length"), 0.0), STEP);
        joined.into_iter().for_each(|child| self.bones[child].set("position", Some(tip.clone())));
        self.place_all(|_, _| {});
    }

    /// Hangs a bone from another, ahead of the sibling `before` or else last. It stays where it is.
    pub(crate) fn hang(&mut self, bone: usize, parent: Option<usize>, before: Option<usize>) -> EditResult {
        if parent.is_some_and(|parent| self.is_within(parent, bone)) {
            return Err(Refusal::BoneInsideItself);
        }
        self.bones[bone].parent = parent;
        if before != Some(bone) {
            let mut order: Vec<usize> = (0..self.bones.len()).filter(|other| *other != bone).collect();
            order.insert(order.iter().position(|other| Some(*other) == before).unwrap_or(order.len()), bone);
            self.keep_in_order(&order);
        }
        Ok(())
    }

    /// Its children stay where they are, and hang from its parent.
    pub(crate) fn remove(&mut self, bone: usize) {
        let parent = self.bones[bone].parent;
        self.bones
            .iter_mut()
            .filter(|child| child.parent == Some(bone))
            .for_each(|child| child.parent = parent);
        self.keep_in_order(&(0..self.bones.len()).filter(|other| *other != bone).collect::<Vec<_>>());
    }

    fn keep_in_order(&mut self, order: &[usize]) {
        let moved = |old: &usize| {
            let bone = &self.bones[*old];
            RestBone { parent: order.iter().position(|other| Some(*other) == bone.parent), ..bone.clone() }
        };
        self.bones = order.iter().map(moved).collect();
    }
}
