//! Particles, each a closed-form function of its age.

use std::sync::Arc;

use kurbo::{Affine, Vec2};

use super::{COLOR, Category, Meaning, NUMBER, NUMBER_OR_VEC2, NodeSpec, PICTURE, Port, TOGGLE, VEC2};
use crate::{
    Anim, Animatable, Color, Diagnostic, Instant, Length, Picture, SampleError, Sampler, Time, Timing,
    anim::{CopyId, Depends, Life, MarkerTrack, Part, ParticleMarkers, Parts},
    diagnostic::OnPort,
    limits,
    path::degrees,
    picture::direction,
    spec::Build,
};

pub(super) fn particles() -> NodeSpec {
    let doc = "Throws out copies of a picture, in a burst or a stream: sparkles, smoke, rain. Any frame can be had \
               at once, and particles that outlive a stream's period wrap round to its start.";
    NodeSpec::new("particles", Category::Effects, doc, ports(), ("picture", PICTURE), |node| {
        let lifetime = node.get::<Time>("lifetime")?.positive().on("lifetime")?;
        let period = match node.get::<String>("mode")?.as_str() {
            "stream" => Some(node.get::<Time>("period")?.positive().on("period")?),
            _ => None,
        };
        let generations = period.map_or(1.0, |period| (lifetime.seconds() / period.seconds()).ceil());
        let count: u32 = node.get("count")?;
        limits::COPIES.check((f64::from(count) * generations) as u64).on("count")?;
        warn_if_route_is_cut(node, period)?;
        let inputs = node.for_each_copy(count, &["clip", "position", "size", "color"], LookInputs::read)?;
        let mut parts = Parts::reading(Depends::TIME.and(Depends::COPY));
        let emitter = Arc::new(Emitter {
            looks: inputs.iter().map(|inputs| inputs.look(lifetime, &mut parts)).collect(),
            count,
            generations: generations as u32,
            lifetime_seconds: lifetime.seconds(),
            period_seconds: period.map(Time::seconds),
            area: node.get("area")?,
            direction: node.get("direction")?,
            spread: node.get("spread")?,
            speed: node.get("speed")?,
            gravity: node.get("gravity")?,
            drag: node.get("drag")?,
            spin: node.get("spin")?,
            turns: node.get("turn")?,
            variation: node.get("variation")?,
            seed: node.get("seed")?,
        });
        let timing = emitter.clone();
        let markers = ParticleMarkers {
            tracks: inputs.iter().map(LookInputs::marker_tracks).collect(),
            count,
            lifetime,
            period,
            life_of: Box::new(move |copy| timing.life(copy)),
        };
        let length = period.map_or(Length::Finite(lifetime), Length::repeating);
        Ok(Anim::sampling(length, parts, move |at, sampler| emitter.sample(at, sampler))
            .with_particle_markers(markers))
    })
    .with_keywords(&[
        "emitter",
        "rain",
        "snow",
        "confetti",
        "debris",
        "sparks",
        "smoke",
        "fire",
        "explosion",
    ])
}

fn ports() -> [Port; 18] {
    let variation = "How much lifetime, speed and size fall short at random, and how much spin differs.";
    [
        Port::animated(
            "clip",
            PICTURE,
            "One particle. It plays from its birth, and is a copy, as in `repeat`.",
        ),
        Port::choice("mode", &["burst", "stream"], "All at once, or evenly in a loop that closes."),
        Port::integer("count", "How many are born in the burst, or in each period.").default(24),
        Port::seconds("lifetime", "The longest that one lives; above 0.").default(1).means(Meaning::Duration),
        Port::seconds("period", "Stream: how long the loop is; above 0.").default(1).means(Meaning::Period),
        Port::animated("position", VEC2, "Where they are born, read at each birth.")
            .default([0, 0])
            .unit("px")
            .handle(Meaning::Position, "Emitter"),
        Port::setting("area", VEC2, "The size of the ellipse that they are born in.")
            .default([0, 0])
            .unit("px"),
        Port::setting("direction", NUMBER, "Which way they fly; -90 is up.")
            .default(-90)
            .unit("°")
            .means(Meaning::Angle),
        Port::setting("spread", NUMBER, "The width of the fan.").default(360).range(0.0, 360.0).unit("°"),
        Port::setting("speed", NUMBER, "How fast they set off.").default(150).unit("px/s"),
        Port::setting("gravity", VEC2, "What pulls them.").default([0, 0]).unit("px/s²"),
        Port::setting("drag", NUMBER, "How quickly they slow down.").default(0).at_least(0.0).unit("/s"),
        Port::setting("spin", NUMBER, "How fast they turn.").default(0).unit("°/s"),
        Port::setting("turn", TOGGLE, "Points each the way that it flies.").default(false),
        Port::over_life("size", NUMBER_OR_VEC2, "Its scale. A clip that ends is stretched over each life.")
            .default(1),
        Port::over_life("color", COLOR, "Its tint. A clip that ends is stretched over each life.")
            .default("white"),
        Port::setting("variation", NUMBER, variation).default(0.3).range(0.0, 1.0),
        Port::seed(),
    ]
}

/// A stream reads the emitter's position only within one period.
fn warn_if_route_is_cut(node: &mut Build, period: Option<Time>) -> Result<(), Diagnostic> {
    let route = node.get::<Anim<Vec2>>("position")?.length();
    let fits = |period: Time| {
        route
            .finite()
            .map_or(route.beside(Length::repeating(period)) == Length::repeating(period), |end| end <= period)
    };
    if let Some(period) = period.filter(|period| !fits(*period)) {
        node.warn(
            "position",
            format!("only the first {period} s of this ({route}) is used; make `period` match it"),
        );
    }
    Ok(())
}

/// What the ports give one particle.
struct LookInputs {
    clip: Anim<Picture>,
    position: Anim<Vec2>,
    size: Anim<Vec2>,
    color: Anim<Color>,
}

/// The clips that one particle samples.
struct Look {
    clip: Part<Picture>,
    position: Part<Vec2>,
    size: Part<Vec2>,
    color: Part<Color>,
}

impl LookInputs {
    fn read(node: &Build) -> Result<Self, Diagnostic> {
        Ok(Self {
            clip: node.get("clip")?,
            position: node.get("position")?,
            size: node.vec2_or_number("size")?,
            color: node.get("color")?,
        })
    }

    /// The clocks are those of a particle that is born at 0 and lives the longest.
    fn look(&self, lifetime: Time, parts: &mut Parts) -> Look {
        let over_life = |length: Length| {
            let duration = length.finite().filter(|duration| !duration.is_zero());
            duration
                .map(|duration| Timing::Linear { offset: 0.0, rate: duration.seconds() / lifetime.seconds() })
        };
        Look {
            clip: parts.add(&self.clip),
            position: parts.add(&self.position),
            size: parts.add_timed(&self.size, over_life(self.size.length()).as_slice()),
            color: parts.add_timed(&self.color, over_life(self.color.length()).as_slice()),
        }
    }

    fn marker_tracks(&self) -> Vec<MarkerTrack> {
        vec![
            MarkerTrack::played(&self.clip),
            MarkerTrack::stretched(&self.size),
            MarkerTrack::stretched(&self.color),
        ]
    }
}

struct Emitter {
    looks: Vec<Look>,
    count: u32,
    /// How many periods' particles can be alive at once.
    generations: u32,
    lifetime_seconds: f64,
    period_seconds: Option<f64>,
    area: Vec2,
    direction: f64,
    spread: f64,
    speed: f64,
    gravity: Vec2,
    drag: f64,
    spin: f64,
    turns: bool,
    variation: f64,
    seed: u32,
}

/// The chances that a particle draws.
#[derive(Clone, Copy)]
enum Draw {
    Birth,
    Life,
    Angle,
    Speed,
    Size,
    Spin,
    PlaceAngle,
    PlaceRadius,
}

impl Emitter {
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Result<Picture, SampleError> {
        let mut pictures = Picture::list(self.count as usize * self.generations as usize);
        // The order round the fan is shuffled, or a stream would sweep across it.
        let first_share = sampler.copy().random(self.seed, 0);
        let born = |period| [at.seconds() - self.lifetime_seconds, at.seconds()].map(|end| end / period);
        for index in sampler.particles(self.count, self.period_seconds.map(born)) {
            let look = &self.looks[index as usize % self.looks.len()];
            sampler.count_steps(self.generations.into())?;
            sampler.in_particle(index, self.count, &mut pictures, |sampler, pictures| {
                let copy = sampler.copy();
                let life = self.life(copy);
                for generation in (0..self.generations).rev() {
                    let age = self.period_seconds.map_or(at.seconds(), |period| {
                        (at.seconds() - life.birth_seconds).rem_euclid(period)
                            + f64::from(generation) * period
                    });
                    pictures.push(self.particle(copy, first_share, &life, age, look, sampler)?);
                }
                Ok::<(), SampleError>(())
            })?;
        }
        Ok(Picture::stack(pictures))
    }

    /// In a stream it is born again every period.
    fn life(&self, copy: CopyId) -> Life {
        let birth_seconds = self.period_seconds.map_or(0.0, |period| {
            (f64::from(copy.index) + self.chance(copy, Draw::Birth)) / f64::from(self.count) * period
        });
        Life {
            birth_seconds,
            seconds: self.lifetime_seconds * (1.0 - self.variation * self.chance(copy, Draw::Life)),
        }
    }

    fn particle(
        &self,
        copy: CopyId,
        first_share: f64,
        life: &Life,
        age: f64,
        look: &Look,
        sampler: &mut Sampler,
    ) -> Result<Picture, SampleError> {
        /// Steps of this share of the fan cover it evenly, however many there are.
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let chance = |draw| self.chance(copy, draw);
        let short = |draw| 1.0 - self.variation * chance(draw);
        if age >= life.seconds {
            return Ok(Picture::default());
        }
        let share =
            (first_share + GOLDEN * f64::from(copy.index) + chance(Draw::Angle) / f64::from(self.count))
                .fract();
        let launch =
            direction(self.direction + self.spread * (share - 0.5)) * self.speed * short(Draw::Speed);
        let (travel, velocity) = self.flight(launch, age);
        let inside = direction(360.0 * chance(Draw::PlaceAngle)) * chance(Draw::PlaceRadius).sqrt() / 2.0;
        let at = look.position.evaluate(life.birth_seconds.into(), sampler)?
            + Vec2::new(inside.x * self.area.x, inside.y * self.area.y)
            + travel;
        let spin = self.spin * (1.0 - 2.0 * self.variation * chance(Draw::Spin));
        let way = direction(spin * age + if self.turns { degrees(velocity) } else { 0.0 });
        let size = over_life(&look.size, age, life.seconds, sampler)? * short(Draw::Size);
        let transform =
            Affine::new([way.x * size.x, way.y * size.x, -way.y * size.y, way.x * size.y, at.x, at.y]);
        Ok(look
            .clip
            .evaluate(age.into(), sampler)?
            .placed(transform, over_life(&look.color, age, life.seconds, sampler)?))
    }

    /// The displacement and the velocity that solve v′ = gravity − drag × v.
    fn flight(&self, launch: Vec2, age: f64) -> (Vec2, Vec2) {
        let (coast, fall) = if self.drag * age < 1e-6 {
            (age, age * age / 2.0)
        } else {
            let coast = -libm::expm1(-self.drag * age) / self.drag;
            (coast, (age - coast) / self.drag)
        };
        (launch * coast + self.gravity * fall, launch * libm::exp(-self.drag * age) + self.gravity * coast)
    }

    /// Apart from the draws of any `random` node with the same seed.
    fn chance(&self, copy: CopyId, draw: Draw) -> f64 {
        copy.random(self.seed, u64::MAX - draw as u64)
    }
}

/// An endless clip cannot be stretched, and plays at its own pace.
fn over_life<T: Animatable>(
    clip: &Part<T>,
    age: f64,
    life: f64,
    sampler: &mut Sampler,
) -> Result<T, SampleError> {
    clip.evaluate(
        clip.length().finite().map_or(age, |duration| age / life * duration.seconds()).into(),
        sampler,
    )
}
