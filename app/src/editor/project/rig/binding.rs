//! Chooses the bones of each part that is left to the editor.
//!
//! Parts overlap, so that an arm's bones cross the body too. A part takes the run of bones that lies nearest to all of
//! its art, and thin parts choose first. A part that no bone is meant for follows the one that it lies on.

use std::sync::Arc;

use flipwire_graph::{
    Document, PuppetPart,
    kurbo::{Line, ParamCurve, ParamCurveNearest, Point},
};

use super::{
    Rig,
    armature::{Armature, RestBone},
};
use crate::editor::project::edits::EditResult;

/// The points along each side of a part at which its art is looked for.
const SAMPLES_A_SIDE: u8 = 20;
/// The share of a bone that must lie on a part for that to choose it, and for it to be given one that none has chosen.
const CROSSING: f64 = 0.6;
const TOUCHING: f64 = 0.3;
/// How much worse a run counts for each bone, and if another part has any of them.
const BONE_COST: f64 = 0.03;
const TAKEN_COST: f64 = 1.4;
/// A part leaves a run to one that fits it this many times as closely.
const MUCH_CLOSER: f64 = 1.8;
/// A further run must bring a part's distance from its bones down to this share.
const WORTH_ADDING: f64 = 0.75;
/// Art bends with the next bone if it goes this many times its distance from its bones past their joint. A round end
/// goes about 1.7 times as far.
const PAST_JOINT: f64 = 2.0;
/// The longest run that is tried. Any bones beyond it are added as another.
const MAX_RUN: usize = 12;

/// Where the art of each part lies. It is worked out once for a gesture.
pub(crate) struct Shapes {
    parts: Arc<[PuppetPart]>,
    samples: Vec<Vec<Point>>,
}

/// The bones that each part has been given so far.
struct Choice<'a> {
    shapes: &'a Shapes,
    armature: &'a Armature,
    /// The parts that show.
    shown: Vec<usize>,
    bones: Vec<Vec<usize>>,
}

impl Shapes {
    pub(crate) fn of(parts: Arc<[PuppetPart]>) -> Self {
        let samples_of = |part: &PuppetPart| {
            let area = part.bounds();
            let shares =
                || (0..SAMPLES_A_SIDE).map(|step| (f64::from(step) + 0.5) / f64::from(SAMPLES_A_SIDE));
            let row = |y: f64| {
                shares().map(move |x| Point::new(area.x0 + x * area.width(), area.y0 + y * area.height()))
            };
            shares().flat_map(row).filter(|point| part.covers(*point)).collect()
        };
        Self { samples: parts.iter().map(samples_of).collect(), parts }
    }

    /// The share of a line that lies on a part.
    fn share_on(&self, part: usize, line: Line) -> f64 {
        const STEPS: u8 = 10;
        let points = (0..STEPS).map(|step| line.eval((f64::from(step) + 0.5) / f64::from(STEPS)));
        points.filter(|point| self.parts[part].covers(*point)).count() as f64 / f64::from(STEPS)
    }
}

impl Rig {
    /// Writes the bones, and binds the parts that are left to the editor. Returns the part that each bone suits best.
    pub(crate) fn write_and_bind(
        &self,
        document: &mut Document,
        armature: Armature,
        shapes: Option<&Shapes>,
    ) -> EditResult<Vec<Option<usize>>> {
        armature.clone().write(document)?;
        let parts = self.puppet.all_parts(document);
        // The shapes are those of the last compile, which may have had other parts.
        let Some(shapes) = shapes.filter(|shapes| shapes.parts.len() == parts.len()) else {
            return Ok(vec![None; armature.bones.len()]);
        };
        let shown =
            (0..parts.len()).filter(|part| !parts[*part].is_hidden() && !shapes.samples[*part].is_empty());
        let mut choice = Choice {
            shapes,
            armature: &armature,
            shown: shown.collect(),
            bones: vec![Vec::new(); parts.len()],
        };
        choice.take_runs();
        choice.place_spare_bones();
        choice.follow_on();
        let owners = (0..armature.bones.len()).map(|bone| choice.owner_of(bone)).collect();
        choice.hang_spare_parts();
        self.puppet.edit_parts(document, |parts| {
            for (part, mut bones) in
                parts.iter_mut().zip(choice.bones).filter(|(part, _)| part.view().is_automatic())
            {
                // The first bone gives a part its depth and its frame, so that is the one nearest the root.
                bones.sort_by_key(|bone| armature.lineage(*bone).count());
                part.set_bones(
                    &bones.iter().map(|bone| armature.bones[*bone].name.as_str()).collect::<Vec<_>>(),
                );
            }
            Ok(owners)
        })
    }
}

impl Choice<'_> {
    /// The root of the mean square of the distance from a part's art to the nearest of these bones.
    fn distance(&self, part: usize, bones: &[usize]) -> f64 {
        let nearest = |point: &Point| {
            bones
                .iter()
                .map(|bone| self.armature.bones[*bone].line.nearest(*point, 0.0).distance_sq)
                .fold(f64::MAX, f64::min)
        };
        let samples = &self.shapes.samples[part];
        (samples.iter().map(nearest).sum::<f64>() / samples.len() as f64).sqrt()
    }

    /// Every series of joined bones that crosses a part.
    fn runs_across(&self, part: usize) -> Vec<Vec<usize>> {
        let bones = &self.armature.bones;
        let crosses =
            |bone: &RestBone| bone.has_length() && self.shapes.share_on(part, bone.line) >= CROSSING;
        let crosses: Vec<bool> = bones.iter().map(crosses).collect();
        let mut runs = Vec::new();
        for last in (0..bones.len()).filter(|bone| crosses[*bone]) {
            let before = |bone: &usize| {
                bones[*bone].parent.filter(|up| crosses[*up] && self.armature.is_joined(*bone))
            };
            let longest: Vec<usize> = std::iter::successors(Some(last), before).take(MAX_RUN).collect();
            runs.extend((1..=longest.len()).map(|count| longest[..count].to_vec()));
        }
        runs
    }

    /// The part that has a bone and lies nearest to its own.
    fn owner_of(&self, bone: usize) -> Option<usize> {
        let holders = self.shown.iter().copied().filter(|part| self.bones[*part].contains(&bone));
        least(holders, |part| self.distance(*part, &self.bones[*part]))
    }

    fn is_taken(&self, bone: usize) -> bool {
        self.bones.iter().any(|bones| bones.contains(&bone))
    }

    fn take_runs(&mut self) {
        let mut runs: Vec<_> = self.shown.iter().map(|part| (*part, self.runs_across(*part))).collect();
        let closest = |(part, runs): &(usize, Vec<Vec<usize>>)| {
            runs.iter().map(|run| self.distance(*part, run)).fold(f64::MAX, f64::min).to_bits()
        };
        runs.sort_by_cached_key(closest);
        for (part, runs) in &runs {
            let is_another_s = |run: &&Vec<usize>| {
                let owners = run.iter().filter_map(|bone| self.owner_of(*bone));
                let closest =
                    owners.map(|owner| self.distance(owner, &self.bones[owner])).fold(f64::MAX, f64::min);
                closest < self.distance(*part, run) / MUCH_CLOSER
            };
            let cost = |run: &&Vec<usize>| {
                let shared = if run.iter().any(|bone| self.is_taken(*bone)) { TAKEN_COST } else { 1.0 };
                self.distance(*part, run) * (1.0 + BONE_COST * run.len() as f64) * shared
            };
            self.bones[*part] =
                least(runs.iter().filter(|run| !is_another_s(run)), cost).cloned().unwrap_or_default();
        }
        // Both legs may be one part, and so may a whole figure.
        for (part, runs) in &runs {
            while let Some(run) = self.run_worth_adding(*part, runs) {
                self.bones[*part].extend(run);
            }
        }
    }

    fn run_worth_adding(&self, part: usize, runs: &[Vec<usize>]) -> Option<Vec<usize>> {
        let own = &self.bones[part];
        let with = |run: &&Vec<usize>| self.distance(part, &[own.as_slice(), run].concat());
        let free = runs.iter().filter(|run| !own.is_empty() && !run.iter().any(|bone| self.is_taken(*bone)));
        least(free, with).filter(|run| with(run) < WORTH_ADDING * self.distance(part, own)).cloned()
    }

    /// A bone that was drawn on art is meant to move some: that of its parent's part, or else of the smallest there.
    fn place_spare_bones(&mut self) {
        for (bone, _) in self.armature.outline() {
            let RestBone { line, parent, .. } = self.armature.bones[bone];
            if self.is_taken(bone) || !self.armature.bones[bone].has_length() {
                continue;
            }
            let under =
                self.shown.iter().copied().filter(|part| self.shapes.share_on(*part, line) >= TOUCHING);
            let chosen = under.min_by_key(|part| {
                let has_parent = parent.is_some_and(|parent| self.bones[*part].contains(&parent));
                (!has_parent, self.shapes.parts[*part].bounds().area() as u64)
            });
            chosen.into_iter().for_each(|part| self.bones[part].push(bone));
        }
    }

    /// A sleeve that goes past the elbow bends there, though most of the forearm's bone lies in a glove.
    fn follow_on(&mut self) {
        for (bone, _) in self.armature.outline() {
            let RestBone { line, parent, .. } = self.armature.bones[bone];
            let carries_on = |parent: &usize| {
                let before = self.armature.bones[*parent].line;
                let ahead = (before.p1 - before.p0).dot(line.p1 - line.p0);
                self.armature.is_joined(bone) && ahead > before.length() * line.length() / 2.0
            };
            let Some(parent) = parent.filter(carries_on) else { continue };
            for &part in &self.shown {
                let own = &self.bones[part];
                let reaches = || self.shapes.share_on(part, line) * line.length();
                if own.contains(&parent)
                    && !own.contains(&bone)
                    && reaches() > PAST_JOINT * self.distance(part, &[own.as_slice(), &[bone]].concat())
                {
                    self.bones[part].push(bone);
                }
            }
        }
    }

    /// Whether a part is drawn next to its host, and a chain of the host's ends in it, as an arm does in a hand.
    fn ends_limb_of(&self, part: usize, host: usize) -> bool {
        let ends_in_it = |bone: &usize| {
            self.armature.children(Some(*bone)).next().is_none()
                && self.shapes.parts[part].covers(self.armature.bones[*bone].line.p1)
        };
        part.abs_diff(host) == 1 && self.bones[host].iter().any(ends_in_it)
    }

    /// An eye follows the head that it lies on, and a feather the hat that lies on that.
    fn hang_spare_parts(&mut self) {
        loop {
            let (bound, spare): (Vec<usize>, Vec<usize>) =
                self.shown.iter().partition(|part| !self.bones[**part].is_empty());
            let overlap = |part: usize, host: usize| {
                let samples = &self.shapes.samples[part];
                samples.iter().filter(|point| self.shapes.parts[host].covers(**point)).count() as f64
                    / samples.len() as f64
            };
            let pairs = spare
                .iter()
                .flat_map(|part| bound.iter().map(move |host| (*part, *host, overlap(*part, *host))));
            // Of hosts that it lies on alike, it is meant for the one that is drawn next to it.
            let cost = |&(part, host, overlap): &(usize, usize, f64)| {
                part.abs_diff(host) as f64 * 1e-3 - overlap - f64::from(self.ends_limb_of(part, host))
            };
            let Some((part, host, _)) = least(pairs.filter(|(.., overlap)| *overlap > 0.0), cost) else {
                return;
            };
            let nearest = least(self.bones[host].iter().copied(), |bone| self.distance(part, &[*bone]));
            self.bones[part].extend(nearest);
        }
    }
}

/// The first of those that cost least.
fn least<T>(options: impl Iterator<Item = T>, cost: impl Fn(&T) -> f64) -> Option<T> {
    options.map(|option| (cost(&option), option)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, option)| option)
}
