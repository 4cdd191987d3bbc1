//! Easing curves.

use std::{
    f64::consts::{FRAC_PI_2, TAU},
    fmt,
    str::FromStr,
};

use super::Instant;
use crate::suggest::near_miss;

/// A way to get from 0 to 1: `linear`, one of Penner's curves, `cubic-bezier(a, b, c, d)` or `steps(n)`.
///
/// ```
/// let curve: flipwire_graph::Curve = "quad_in".parse()?;
/// assert_eq!(curve.at(0.5), 0.25);
/// # Ok::<(), flipwire_graph::CurveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve(Shape);

/// Why a text does not name a [`Curve`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CurveError(String);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Linear,
    Penner(Family, Ends),
    Bezier([f64; 4]),
    Steps(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Family {
    Sine,
    Power(i32),
    Expo,
    Circ,
    Back,
    Elastic,
    Bounce,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ends {
    In,
    Out,
    InOut,
}

const FAMILIES: [(&str, Family); 10] = [
    ("sine", Family::Sine),
    ("quad", Family::Power(2)),
    ("cubic", Family::Power(3)),
    ("quart", Family::Power(4)),
    ("quint", Family::Power(5)),
    ("expo", Family::Expo),
    ("circ", Family::Circ),
    ("back", Family::Back),
    ("elastic", Family::Elastic),
    ("bounce", Family::Bounce),
];
const ENDS: [(&str, Ends); 3] = [("in", Ends::In), ("out", Ends::Out), ("in_out", Ends::InOut)];

impl Curve {
    /// Constant speed.
    pub const LINEAR: Self = Self(Shape::Linear);
    /// No change until the very end.
    pub(crate) const HELD: Self = Self(Shape::Steps(1));

    /// Every curve that has a plain name, with that name.
    pub fn named() -> impl Iterator<Item = (String, Self)> {
        let penner = FAMILIES.into_iter().flat_map(|(prefix, family)| {
            ENDS.map(|(suffix, ends)| (format!("{prefix}_{suffix}"), Self(Shape::Penner(family, ends))))
        });
        std::iter::once(("linear".to_owned(), Self::LINEAR)).chain(penner)
    }

    /// The eased progress. It is exactly 0 at 0 and 1 at 1, and outside them it carries on as `linear` does.
    pub fn at(self, progress: f64) -> f64 {
        self.over(Instant::at(progress), 1.0)
    }

    /// The curve that retraces this one from its end: `quad_in` gives `quad_out`. Steps stay as they are.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self(match self.0 {
            Shape::Penner(family, Ends::In) => Shape::Penner(family, Ends::Out),
            Shape::Penner(family, Ends::Out) => Shape::Penner(family, Ends::In),
            // Rounded, so that it prints as briefly as it was written.
            Shape::Bezier([x1, y1, x2, y2]) => {
                Shape::Bezier([x2, y2, x1, y1].map(|number| ((1.0 - number) * 1e9).round() / 1e9))
            }
            same @ (Shape::Linear | Shape::Penner(_, Ends::InOut) | Shape::Steps(_)) => same,
        })
    }

    /// The eased progress at an instant of a clip, with the instant's overshoot and side.
    pub(crate) fn over(self, at: Instant, duration_seconds: f64) -> f64 {
        let progress = (at.seconds + at.overshoot_seconds) / duration_seconds;
        let is_on_last_step = self.step_count().is_some() && progress == 1.0 && at.before && !at.has_ended;
        if progress <= 0.0 || (progress >= 1.0 && !is_on_last_step) {
            return progress;
        }
        match self.0 {
            Shape::Linear => progress,
            Shape::Penner(family, Ends::In) => family.ease_in(progress, false),
            Shape::Penner(family, Ends::Out) => 1.0 - family.ease_in(1.0 - progress, false),
            Shape::Penner(family, Ends::InOut) if progress < 0.5 => {
                family.ease_in(2.0 * progress, true) / 2.0
            }
            Shape::Penner(family, Ends::InOut) => 1.0 - family.ease_in(2.0 - 2.0 * progress, true) / 2.0,
            Shape::Bezier(handles) => bezier(handles, progress),
            Shape::Steps(count) => {
                let sided = (at.sided_seconds() + at.overshoot_seconds) / duration_seconds;
                (sided * f64::from(count)).floor().max(0.0) / f64::from(count)
            }
        }
    }

    pub(crate) fn step_count(self) -> Option<u32> {
        if let Shape::Steps(count) = self.0 { Some(count) } else { None }
    }
}

impl Family {
    /// Penner widens `back` and `elastic` when each is only half of an `_in_out` curve.
    fn ease_in(self, t: f64, is_half: bool) -> f64 {
        match self {
            Self::Sine => 1.0 - libm::cos(t * FRAC_PI_2),
            Self::Power(exponent) => (0..exponent).fold(1.0, |product, _| product * t),
            Self::Expo => libm::exp2(10.0 * (t - 1.0)),
            Self::Circ => 1.0 - (1.0 - t * t).sqrt(),
            Self::Back => {
                let pull = 1.70158 * if is_half { 1.525 } else { 1.0 };
                t * t * ((pull + 1.0) * t - pull)
            }
            Self::Elastic => {
                let period = if is_half { 0.45 } else { 0.3 };
                libm::exp2(10.0 * (t - 1.0)) * libm::cos((t - 1.0) * TAU / period)
            }
            Self::Bounce => {
                // Four parabolas, each peaking a quarter as high as the last, over 2.75 units of time.
                let x = (1.0 - t) * 2.75;
                let (middle, half_width) = match x {
                    ..1.0 => (0.0, 1.0),
                    ..2.0 => (1.5, 0.5),
                    ..2.5 => (2.25, 0.25),
                    _ => (2.625, 0.125),
                };
                half_width * half_width - (x - middle) * (x - middle)
            }
        }
    }
}

/// Bisects, as x never decreases but may have no slope, where Newton's method fails.
fn bezier([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let along = |a: f64, b: f64, s: f64| 3.0 * (1.0 - s) * s * ((1.0 - s) * a + s * b) + s * s * s;
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        *(if along(x1, x2, middle) < x { &mut low } else { &mut high }) = middle;
    }
    along(y1, y2, (low + high) / 2.0)
}

fn arguments<'a>(text: &'a str, function: &str) -> Option<&'a str> {
    text.strip_prefix(function)?.trim_start().strip_prefix('(')?.strip_suffix(')')
}

impl FromStr for Curve {
    type Err = CurveError;

    fn from_str(text: &str) -> Result<Self, CurveError> {
        let text = text.trim();
        let refuse = |advice: &str| CurveError(format!("`{text}` is not a curve{advice}"));
        if let Some(count) = arguments(text, "steps") {
            let count = count.trim().parse().ok().filter(|&count| count > 0);
            return count
                .map(|count| Self(Shape::Steps(count)))
                .ok_or_else(|| refuse("; `steps` takes a whole number above 0"));
        }
        if let Some(list) = arguments(text, "cubic-bezier") {
            let numbers: Option<Vec<f64>> = list
                .split(',')
                .map(|number| number.trim().parse().ok().filter(|n: &f64| n.is_finite()))
                .collect();
            return match numbers.as_deref() {
                Some(&[x1 @ 0.0..=1.0, y1, x2 @ 0.0..=1.0, y2]) => Ok(Self(Shape::Bezier([x1, y1, x2, y2]))),
                _ => Err(refuse("; `cubic-bezier` takes four numbers, the first and third from 0 to 1")),
            };
        }
        Self::named().find(|(name, _)| name == text).map(|(_, curve)| curve).ok_or_else(|| {
            let names: Vec<String> = Self::named().map(|(name, _)| name).collect();
            let advice = near_miss(text, names.iter().map(String::as_str));
            refuse(advice.as_deref().unwrap_or("; try `linear`, `cubic_in_out`, `back_out` or `steps(4)`"))
        })
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Shape::Bezier([a, b, c, d]) => write!(f, "cubic-bezier({a}, {b}, {c}, {d})"),
            Shape::Steps(count) => write!(f, "steps({count})"),
            _ => {
                Self::named().filter(|(_, curve)| curve == self).try_for_each(|(name, _)| f.write_str(&name))
            }
        }
    }
}
