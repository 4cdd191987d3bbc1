//! Samples only some of a picture's particles, so that a close look at one does not cost as much as all.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Anim, CopyId, Instant, SampleError, Sampler};
use crate::Picture;

/// Numbers the particles of a clip, and samples only those that are chosen. At first, all are.
///
/// A quad's number is its [`Origin::particle`](crate::Origin::particle). Leaving particles out changes a
/// picture's frame, and with it whatever is placed by that frame.
#[derive(Debug)]
pub struct Focus {
    /// By number, from 1 on: each particle's emitter, and its index there.
    particles: Vec<(Emitter, u32)>,
    numbers: FxHashMap<(Emitter, u32), u32>,
    chosen: FxHashSet<u32>,
    /// The indices of the particles that are chosen or hold one that is, in order.
    leading: FxHashMap<Emitter, Vec<u32>>,
    /// The particle that is being sampled.
    current: u32,
}

/// Emitters that lie in the same copy are not told apart, and so share their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Emitter {
    inside: u32,
    copy_path: u64,
}

impl Default for Focus {
    fn default() -> Self {
        Self {
            particles: Vec::new(),
            numbers: FxHashMap::default(),
            chosen: FxHashSet::from_iter([Self::WHOLE]),
            leading: FxHashMap::default(),
            current: Self::WHOLE,
        }
    }
}

impl Focus {
    /// The number of the picture itself, which holds every particle.
    pub const WHOLE: u32 = 0;

    /// Chooses these particles, with all that they hold.
    pub fn choose(&mut self, numbers: &[u32]) {
        let mut leading = FxHashMap::<Emitter, Vec<u32>>::default();
        for (emitter, index) in numbers.iter().flat_map(|number| self.lineage(*number)) {
            leading.entry(emitter).or_default().push(index);
        }
        for indices in leading.values_mut() {
            indices.sort_unstable();
            indices.dedup();
        }
        self.leading = leading;
        self.chosen = numbers.iter().copied().collect();
    }

    /// Whether a particle is chosen, or lies in one that is.
    pub fn holds(&self, number: u32) -> bool {
        self.chosen.contains(&number)
            || self.lineage(number).any(|(own, _)| self.chosen.contains(&own.inside))
    }

    /// The particles that one lies in, from the innermost.
    pub fn parents(&self, number: u32) -> impl Iterator<Item = u32> {
        self.lineage(number).map(|(emitter, _)| emitter.inside).filter(|parent| *parent != Self::WHOLE)
    }

    /// The picture at an instant, with no particles but the chosen ones and those that they lie in.
    pub fn sample(
        &mut self,
        sampler: &mut Sampler,
        clip: &Anim<Picture>,
        at: Instant,
    ) -> Result<Picture, SampleError> {
        sampler.focus = Some(std::mem::take(self));
        let picture = sampler.sample(clip, at);
        *self = sampler.focus.take().unwrap_or_default();
        picture
    }

    /// A particle, and then each that it lies in.
    fn lineage(&self, number: u32) -> impl Iterator<Item = (Emitter, u32)> {
        let particle = |number: u32| self.particles.get(number.checked_sub(1)? as usize).copied();
        std::iter::successors(particle(number), move |(emitter, _)| particle(emitter.inside))
    }

    fn emitter(&self, copy: CopyId) -> Emitter {
        Emitter { inside: self.current, copy_path: copy.path }
    }

    /// Returns the particle that was current.
    fn enter(&mut self, copy: CopyId, index: u32) -> u32 {
        let particle = (self.emitter(copy), index);
        let number = *self.numbers.entry(particle).or_insert_with(|| {
            self.particles.push(particle);
            self.particles.len() as u32
        });
        std::mem::replace(&mut self.current, number)
    }
}

impl Sampler {
    /// The indices of the particles to sample, in order. In a stream, only those that are `born` between two
    /// times, in periods, can be alive.
    pub(crate) fn particles(&self, count: u32, born: Option<[f64; 2]>) -> impl Iterator<Item = u32> + use<> {
        let (ranges, chosen) = match &self.focus {
            // With no numbers, a particle is known by its place in the stack, so none can be left out.
            None => ([0..count, 0..0], Vec::new()),
            Some(focus) if focus.holds(focus.current) => (born_between(count, born), Vec::new()),
            Some(focus) => (
                [0..0, 0..0],
                focus.leading.get(&focus.emitter(self.context.copy)).cloned().unwrap_or_default(),
            ),
        };
        ranges.into_iter().flatten().chain(chosen.into_iter().filter(move |index| *index < count))
    }

    /// Has `add` add a particle's pictures to its emitter's, as copy `index` of `count`.
    #[inline]
    pub(crate) fn in_particle(
        &mut self,
        index: u32,
        count: u32,
        pictures: &mut Vec<Picture>,
        add: impl FnOnce(&mut Self, &mut Vec<Picture>) -> Result<(), SampleError>,
    ) -> Result<(), SampleError> {
        let first = pictures.len();
        let outer = self.focus.as_mut().map(|focus| focus.enter(self.context.copy, index));
        let added = self.in_copy(index, count, |sampler| add(sampler, pictures));
        if let Some((focus, outer)) = self.focus.as_mut().zip(outer) {
            let number = std::mem::replace(&mut focus.current, outer);
            let mut own = Picture::list(pictures.len() - first);
            own.extend(pictures.drain(first..));
            pictures.push(Picture::stack(own).into_particle(number));
        }
        added
    }
}

/// Particle i is born in the i-th of a period's `count` equal parts.
fn born_between(count: u32, times: Option<[f64; 2]>) -> [Range<u32>; 2] {
    let total = f64::from(count);
    let Some([from, to]) = times.map(|times| times.map(|periods| (periods * total).floor())) else {
        return [0..count, 0..0];
    };
    // One more at each end is room for rounding.
    let length = (to - from + 3.0).min(total) as u32;
    let start = (from - 1.0).rem_euclid(total) as u32;
    let end = start + length;
    [0..end.saturating_sub(count), start..end.min(count)]
}
