//! Passes on the markers inside particles.
//!
//! Each particle is born and dies by chance, and chances differ from copy to copy. So these markers are worked
//! out when they are listed, by a walk that knows which copy it is in.

use std::{rc::Rc, sync::Arc};

use rustc_hash::FxHashSet;

use super::{
    Anim, Animatable, CopyId, Length, Marker, MarkerError, Time, TimeError,
    instant::TOLERANCE_SECONDS,
    marker_walk::Walk,
    marks::{MarkerRule, MarkerRules, Marks},
};
use crate::limits;

/// When one particle lives.
pub(crate) struct Life {
    pub(crate) birth_seconds: f64,
    pub(crate) seconds: f64,
}

/// The markers of one clip that a particle plays.
pub(crate) struct MarkerTrack {
    marks: Marks,
    /// The clip's length, if it is stretched over the particle's life.
    stretched_from: Option<Time>,
}

/// All that decides when the markers inside an emitter's particles happen.
pub(crate) struct ParticleMarkers {
    /// The tracks of each particle, or one set for all.
    pub(crate) tracks: Vec<Vec<MarkerTrack>>,
    pub(crate) count: u32,
    /// No life is longer.
    pub(crate) lifetime: Time,
    /// A stream has one, and a burst none.
    pub(crate) period: Option<Time>,
    pub(crate) life_of: Box<dyn Fn(CopyId) -> Life + Send + Sync>,
}

/// Copies of pictures that hold particles, each `delay` after the one before.
pub(super) struct EmitterCopies {
    /// One for each copy, or one for all.
    parts: Vec<MarkerRules>,
    count: u32,
    delay: Time,
}

impl MarkerTrack {
    /// Of a clip that plays from the particle's birth, at its own pace.
    pub(crate) fn played<T: Animatable>(clip: &Anim<T>) -> Self {
        Self { marks: clip.marks().clone(), stretched_from: None }
    }

    /// Of a clip that is stretched over the particle's life, if it has a length.
    pub(crate) fn stretched<T: Animatable>(clip: &Anim<T>) -> Self {
        Self { stretched_from: clip.length().finite().filter(|end| !end.is_zero()), ..Self::played(clip) }
    }

    /// The particle's age at the marker, if it lives that long. As at any cut, a marker that lies right on its
    /// death counts only if it ends a clip.
    fn age_at(&self, marker: &Marker, life: Time) -> Result<Option<Time>, TimeError> {
        if let Some(length) = self.stretched_from {
            return marker.at.over(length)?.times(life).map(Some);
        }
        let slack = if marker.is_closing { TOLERANCE_SECONDS } else { -TOLERANCE_SECONDS };
        Ok((marker.at.seconds() < life.seconds() + slack).then(|| marker.at.min(life)))
    }
}

impl<T: Animatable> Anim<T> {
    /// The clip of an emitter, with the markers of its particles.
    pub(crate) fn with_particle_markers(&self, particles: ParticleMarkers) -> Self {
        if !particles.tracks.iter().flatten().any(|track| track.marks.exist()) {
            return self.clone();
        }
        let period = particles.period;
        let once = Marks { in_particles: MarkerRule::Particles(particles).into(), ..Marks::default() };
        self.with_marks(period.map_or(once.clone(), |period| once.looped(period, Length::repeating(period))))
    }
}

impl ParticleMarkers {
    /// Those of the burst, or of one period of the stream.
    pub(super) fn follow(&self, walk: &mut Walk) -> Result<Vec<Marker>, MarkerError> {
        // A set, as the particles of a burst mostly give the same ones.
        let mut found = FxHashSet::default();
        for index in walk.chosen_copies(self.count) {
            let tracks = &self.tracks[index as usize % self.tracks.len()];
            walk.in_copy(index, self.count, |walk, copy| {
                let life = (self.life_of)(copy);
                tracks.iter().try_for_each(|track| self.add(track, &life, walk, &mut found))
            })?;
            limits::MARKERS.check(found.len())?;
        }
        let marker =
            |(at, name)| Marker { at, name, is_closing: self.period.is_none() && at == self.lifetime };
        Ok(found.into_iter().map(marker).collect())
    }

    fn add(
        &self,
        track: &MarkerTrack,
        life: &Life,
        walk: &mut Walk,
        found: &mut FxHashSet<(Time, Arc<str>)>,
    ) -> Result<(), MarkerError> {
        if !track.marks.exist() {
            return Ok(());
        }
        // The same span for every particle, so that what they share is listed once.
        let end = track.stretched_from.unwrap_or(self.lifetime);
        let lists: [Rc<[Marker]>; 2] = [
            walk.list_own(&track.marks.own, Time::ZERO, end)?,
            walk.list(&track.marks.in_particles, Time::ZERO, end)?,
        ];
        walk.spend(1 + lists[0].len() + lists[1].len())?;
        let birth = Time::nearest_nanosecond(life.birth_seconds)?;
        let is_full = life.seconds >= self.lifetime.seconds();
        let life = if is_full { self.lifetime } else { Time::nearest_nanosecond(life.seconds)? };
        for marker in lists.iter().flat_map(|list| list.iter()) {
            let Some(age) = track.age_at(marker, life)? else { continue };
            let at = self.period.map_or(Ok(age), |period| birth.plus(age)?.wrapped(period))?;
            found.insert((at, marker.name.clone()));
        }
        Ok(())
    }
}

impl EmitterCopies {
    /// `marks` are those of all the copies together. What comes from particles is replaced, as that differs by copy.
    /// With no particles there is nothing to replace, and the result is empty.
    pub(super) fn marks<T: Animatable>(marks: &Marks, parts: &[Anim<T>], count: u32, delay: Time) -> Marks {
        let parts: Vec<MarkerRules> = parts.iter().map(|part| part.marks().in_particles.clone()).collect();
        if !parts.iter().any(MarkerRules::exist) {
            return Marks::default();
        }
        Marks {
            own: marks.own.clone(),
            live: marks.live.clone(),
            in_particles: MarkerRule::Copies(Self { parts, count, delay }).into(),
        }
    }

    pub(super) fn follow(&self, walk: &mut Walk, start: Time, end: Time) -> Result<Vec<Marker>, MarkerError> {
        let mut found = Vec::new();
        for index in walk.chosen_copies(self.count) {
            let part = &self.parts[index as usize % self.parts.len()];
            let begin = self.delay.times(index)?;
            let own = walk.in_copy(index, self.count, |walk, _| {
                walk.list(part, start.minus(begin)?, end.minus(begin)?)
            })?;
            for marker in own.iter() {
                found.push(Marker { at: marker.at.plus(begin)?, ..marker.clone() });
            }
        }
        Ok(found)
    }
}
