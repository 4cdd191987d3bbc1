//! Adds bones as they are drawn: what each hangs from, and what it is called.

use flipwire_graph::{
    Document, Registry,
    kurbo::{Line, ParamCurveNearest, Point},
};

use super::{
    Rig,
    armature::{Armature, JOINED_PX},
    binding::Shapes,
};
use crate::editor::project::edits::EditResult;

/// A chain that begins beside the first so much of another chain is its sibling, as one leg is the other's.
const BESIDE_START: f64 = 0.35;
/// How many times as far a limb counts, so that a tail hangs from the hips and not from a hand that is near.
const LIMB_DISTANCE: f64 = 5.0;

impl Armature {
    /// Whether its chain hangs from another chain, as an arm does from the body.
    fn is_in_limb(&self, bone: usize) -> bool {
        // The root counts as one.
        self.lineage(bone).filter(|above| !self.is_joined(*above)).count() > 2
    }

    /// Whether a chain that begins near its tip is meant to begin there. An elbow may only happen to be near.
    pub(crate) fn offers_tip(&self, bone: usize) -> bool {
        let is_midway = self.is_in_limb(bone) && self.children(Some(bone)).any(|child| self.is_joined(child));
        self.bones[bone].has_length() && !self.is_hidden(bone) && !is_midway
    }

    /// What a chain that begins at a point should hang from.
    pub(crate) fn parent_for(&self, start: Point) -> Option<usize> {
        let shown = || (0..self.bones.len()).filter(|bone| !self.is_hidden(*bone));
        let ends_there =
            |bone: &usize| self.offers_tip(*bone) && self.bones[*bone].line.p1.distance(start) < JOINED_PX;
        let option = |bone: usize| {
            let nearest = self.bones[bone].line.nearest(start, 0.0);
            let distance =
                nearest.distance_sq.sqrt() * if self.is_in_limb(bone) { LIMB_DISTANCE } else { 1.0 };
            let is_beside =
                nearest.t < BESIDE_START && self.bones[bone].has_length() && !self.is_joined(bone);
            (distance, self.bones[bone].parent.filter(|_| is_beside).unwrap_or(bone))
        };
        let nearest = || shown().map(option).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, parent)| parent);
        shown().find(ends_there).or_else(nearest)
    }
}

impl Rig {
    /// Adds a bone to the `chain` that is being drawn, or begins one that hangs from `parent`. Returns the chain, whose
    /// bones are named after the parts that they now move.
    pub(crate) fn draw_bone(
        &self,
        document: &mut Document,
        registry: &Registry,
        (chain, parent): (&[String], Option<&str>),
        line: Line,
        shapes: Option<&Shapes>,
    ) -> EditResult<Vec<String>> {
        let mut armature = Armature::read(document, registry, &self.skeleton)?;
        // The first chain hangs from a root too, so that the body can lean while the legs stay.
        let parent = match chain.last().map(String::as_str).or(parent) {
            Some(name) => armature.named(name)?,
            None => armature.add("root", None, Line::new(line.p0, line.p0)),
        };
        let new = armature.add("bone", Some(parent), line);
        let mut bones: Vec<usize> = chain.iter().filter_map(|name| armature.find(name)).collect();
        bones.push(new);
        let owners = self.write_and_bind(document, armature, shapes)?;
        let mut names = Vec::new();
        for bone in bones {
            let mut armature = Armature::read(document, registry, &self.skeleton)?;
            let old = std::mem::take(&mut armature.bones[bone].name);
            let part = owners[bone].and_then(|part| self.puppet.all_parts(document).into_iter().nth(part));
            let name = armature.free_name(part.map_or("bone", |part| part.label()));
            self.rename_bone(document, registry, &old, &name)?;
            names.push(name);
        }
        Ok(names)
    }
}
