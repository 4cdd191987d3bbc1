//! The bones that come in pairs, and how one of a pair takes on the other's pose.

use flipwire_graph::{
    Pose,
    kurbo::{Affine, Vec2},
};

use super::{tracks::Channel, within_half_turn};

/// The words that tell twins apart, the surest first, and whether they say that the character is seen from the side.
const SIDES: [([&str; 2], bool); 4] =
    [(["left", "right"], false), (["near", "far"], true), (["l", "r"], false), (["front", "back"], true)];
/// What is put after a name to make a second one.
const SECONDS: [&str; 3] = ["_2", "2", " 2"];
/// Limbs are alike while the shorter is at least this share of the longer.
const MIN_LIKENESS: f64 = 0.75;
/// Bones point the same way while the cosine between them is above this, which is about 45°.
const MIN_COSINE: f64 = 0.7;
/// In a front view, limbs begin at least this share of their length apart.
const MIN_SPREAD: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum View {
    /// Twins lie mirrored about the body.
    Front,
    /// Twins lie alongside each other.
    Side,
}

pub(crate) struct Twins {
    rest: Pose,
    /// Each bone's, at rest.
    matrices: Vec<Affine>,
    /// For each bone, its twin or else itself.
    twins: Vec<usize>,
    pub(crate) view: View,
}

/// How the values of one bone's channel become those of its twin.
#[derive(Clone, Copy)]
pub(crate) struct Mirror {
    linear: Affine,
    offset: Vec2,
}

impl Mirror {
    pub(crate) fn value(self, value: Vec2) -> Vec2 {
        self.slope(value) + self.offset
    }

    pub(crate) fn slope(self, slope: Vec2) -> Vec2 {
        (self.linear * slope.to_point()).to_vec2()
    }
}

impl Twins {
    pub(crate) fn of(rest: &Pose) -> Self {
        let all = 0..rest.bones().len();
        let mut twins = Self {
            rest: rest.clone(),
            matrices: rest.matrices(),
            twins: all.clone().collect(),
            view: View::Side,
        };
        let mut is_named_side = false;
        for (words, is_side) in SIDES {
            for bone in all.clone() {
                let twin = other_names(twins.name(bone), words).find_map(|name| rest.find(&name));
                is_named_side |= twin.is_some_and(|twin| twins.pair(bone, twin)) && is_side;
            }
        }
        let mut parents_first: Vec<usize> = all.collect();
        parents_first.sort_by_cached_key(|bone| line(rest, *bone).count());
        let sizes = limb_sizes(rest);
        for bone in parents_first {
            if let Some(twin) = twins.numbered(bone).or_else(|| twins.look_alike(bone, &sizes)) {
                twins.pair(bone, twin);
            }
        }
        if !is_named_side && twins.lie_mirrored() {
            twins.view = View::Front;
        }
        twins
    }

    /// A bone with no twin is its own.
    pub(crate) fn twin(&self, bone: usize) -> usize {
        self.twins[bone]
    }

    pub(crate) fn name(&self, bone: usize) -> &str {
        &self.rest.bones()[bone].name
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        self.twins.iter().enumerate().filter(|(bone, twin)| bone < *twin).map(|(bone, twin)| [bone, *twin])
    }

    /// How a channel of `bone` goes over to its twin. `None` if the twin keeps its own: seen from the side, the near
    /// limb stays in front.
    pub(crate) fn mirror(&self, bone: usize, channel: Channel) -> Option<Mirror> {
        let twin = self.twin(bone);
        let [from, to] = [bone, twin].map(|bone| {
            let parent = self.parent(bone).map_or(Affine::IDENTITY, |parent| self.matrices[parent]);
            parent.with_translation(Vec2::ZERO)
        });
        let handedness = (from.determinant() * to.determinant()).signum();
        let plain = |linear: Affine| Mirror {
            linear: if linear.is_finite() { linear } else { Affine::IDENTITY },
            offset: Vec2::ZERO,
        };
        match (self.view, channel) {
            (View::Front, Channel::Rotation) => Some(plain(Affine::scale(-handedness))),
            (View::Front, Channel::Position) => Some(plain(to.inverse() * Affine::FLIP_X * from)),
            (View::Side, Channel::Rotation) if handedness > 0.0 && self.hangs_down(bone) => {
                // Arms and legs are often drawn apart, and the twin must come to point where this one did.
                let [own, other] = [bone, twin].map(|bone| self.rest.bones()[bone].rest.rotation);
                Some(Mirror { linear: Affine::IDENTITY, offset: Vec2::splat(within_half_turn(own - other)) })
            }
            (View::Side, Channel::Rotation) => Some(plain(Affine::scale(handedness))),
            (View::Side, Channel::Depth) if twin != bone => None,
            _ => Some(plain(Affine::IDENTITY)),
        }
    }

    /// The first bone of the paired limb that `bone` is part of, or else itself.
    pub(crate) fn top(&self, bone: usize) -> usize {
        line(&self.rest, bone).take_while(|own| self.twin(*own) != *own).last().unwrap_or(bone)
    }

    /// Whether its limb and that one's twin point down at rest, as arms and legs do, and ears do not.
    fn hangs_down(&self, bone: usize) -> bool {
        let top = self.top(bone);
        [top, self.twin(top)].into_iter().all(|own| self.reach(own).y > 0.0)
    }

    /// How a place for the tip of a limb's lower bone becomes one for its twin's. From the side, each foot steps about
    /// its own hip, on its own ground.
    pub(crate) fn mirror_of_tip(&self, bone: usize) -> Mirror {
        let pair = [bone, self.twin(bone)];
        let [own, other] = pair.map(|bone| self.rest.tip(bone));
        let [own_hip, other_hip] =
            pair.map(|bone| self.matrices[self.parent(bone).unwrap_or(bone)].translation());
        let (linear, across) = match self.view {
            View::Front => (Affine::FLIP_X, own.x + other.x),
            View::Side => (Affine::IDENTITY, other_hip.x - own_hip.x),
        };
        Mirror { linear, offset: Vec2::new(across, other.y - own.y) }
    }

    /// Returns whether they could be paired: both were single, and neither hangs from the other.
    fn pair(&mut self, a: usize, b: usize) -> bool {
        let hangs = |child, parent| line(&self.rest, child).any(|own| own == parent);
        let can_pair = self.twin(a) == a && self.twin(b) == b && !hangs(a, b) && !hangs(b, a);
        if can_pair {
            self.twins.swap(a, b);
        }
        can_pair
    }

    fn parent(&self, bone: usize) -> Option<usize> {
        self.rest.bones()[bone].parent
    }

    /// Whether `other` is single, and hangs where a twin of `bone` would.
    fn may_pair(&self, bone: usize, other: usize) -> bool {
        other != bone
            && self.twin(other) == other
            && self.parent(other) == self.parent(bone).map(|parent| self.twin(parent))
    }

    /// As `arm_2` is to `arm`, and the other way round. Bones are also numbered as they are drawn, so those must be
    /// of a size.
    fn numbered(&self, bone: usize) -> Option<usize> {
        let name = self.name(bone);
        let names = SECONDS.iter().flat_map(|second| {
            [Some(format!("{name}{second}")), name.strip_suffix(second).map(str::to_owned)]
        });
        let mut found = names.flatten().filter_map(|name| self.rest.find(&name));
        found.find(|other| {
            self.may_pair(bone, *other)
                && likeness(self.reach(bone).length(), self.reach(*other).length()) > 0.5
        })
    }

    /// The sibling whose limb is most like this bone's. Below a pair, one that has as many bones will do.
    fn look_alike(&self, bone: usize, sizes: &[(usize, f64)]) -> Option<usize> {
        let is_below_pair = self.parent(bone).is_some_and(|parent| self.twin(parent) != parent);
        let (count, length) = sizes[bone];
        let way = self.reach(bone).normalize();
        let score = |other: usize| {
            let other_way = self.reach(other).normalize();
            let cosine = way.dot(other_way).max(way.dot(Vec2::new(-other_way.x, other_way.y)));
            let likeness = likeness(length, sizes[other].1);
            let is_alike = is_below_pair || (likeness > MIN_LIKENESS && cosine > MIN_COSINE);
            (sizes[other].0 == count && is_alike).then_some((other, likeness + cosine.max(-1.0)))
        };
        let candidates = (0..self.twins.len()).filter(|other| self.may_pair(bone, *other));
        candidates.filter_map(score).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(other, _)| other)
    }

    /// Feet that point one way tell of a side view. Limbs that point or begin apart tell of a front view.
    fn lie_mirrored(&self) -> bool {
        let sideways = |[a, b]: [usize; 2]| self.reach(a).normalize().x * self.reach(b).normalize().x;
        let begin_apart = |[a, b]: [usize; 2]| {
            let apart = (self.matrices[a].translation() - self.matrices[b].translation()).x.abs();
            self.parent(a) == self.parent(b) && apart > MIN_SPREAD * self.reach(a).length()
        };
        !self.pairs().any(|pair| sideways(pair) > 0.25)
            && self.pairs().any(|pair| sideways(pair) < -0.25 || begin_apart(pair))
    }

    /// From a bone's origin to its tip, in rig space.
    fn reach(&self, bone: usize) -> Vec2 {
        let [x, y, ..] = self.matrices[bone].as_coeffs();
        Vec2::new(x, y) * self.rest.bones()[bone].length
    }
}

/// A bone, and each one above it.
pub(crate) fn line(pose: &Pose, bone: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(bone), |bone| pose.bones()[*bone].parent)
}

/// For each bone, how many it and those below it are, and how long together.
fn limb_sizes(rest: &Pose) -> Vec<(usize, f64)> {
    let mut sizes = vec![(0, 0.0); rest.bones().len()];
    for (index, bone) in rest.bones().iter().enumerate() {
        for above in line(rest, index) {
            sizes[above].0 += 1;
            sizes[above].1 += bone.length;
        }
    }
    sizes
}

fn likeness(a: f64, b: f64) -> f64 {
    if a == b { 1.0 } else { a.min(b) / a.max(b) }
}

/// The name with one of the words in place of the other, wherever it has one and in whichever case.
fn other_names(name: &str, [a, b]: [&'static str; 2]) -> impl Iterator<Item = String> {
    let cases = |word: &str| [word.to_owned(), word[..1].to_uppercase() + &word[1..], word.to_uppercase()];
    let swaps = cases(a).into_iter().zip(cases(b));
    swaps.flat_map(move |(old, new)| {
        let swapped = |(at, _)| format!("{}{new}{}", &name[..at], &name[at + old.len()..]);
        name.match_indices(&old).map(swapped).collect::<Vec<_>>()
    })
}
