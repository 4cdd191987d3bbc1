//! Exact time.

use std::{fmt, str::FromStr};

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv, CheckedMul, CheckedSub, Signed, Zero};

use crate::limits::{self, LimitError};

/// An exact number of seconds, or an exact ratio of two times.
///
/// Fractions keep frame `k` of any rate at exactly `k / rate`, and let periods combine by least common
/// multiple. Arithmetic is checked.
///
/// ```
/// use flipwire_graph::Time;
///
/// let sum = Time::from_seconds(0.1)?.plus(Time::from_seconds(0.2)?)?;
/// assert_eq!(sum, "3/10".parse()?);
/// # Ok::<(), flipwire_graph::TimeError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(Ratio<i128>);

/// Why a time, or a clip built from times, is not valid.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeError {
    /// The text is neither a decimal nor a fraction.
    #[error("`{0}` is not a time; write seconds, like 0.5, or a fraction, like \"1/30\"")]
    Syntax(String),
    /// The exact result needs more digits than a [`Time`] has.
    #[error("this time overflows the limit of exact arithmetic; use rounder numbers")]
    Overflow,
    /// The result is absurdly long.
    #[error("this time is {0}")]
    Limit(#[from] LimitError),
    /// A length or delay is below 0.
    #[error("must be 0 or more, but is {0}")]
    Negative(Time),
    /// A factor, rate, count or period is 0 or less.
    #[error("must be above 0, but is {0}")]
    NotPositive(Time),
    /// A range runs backwards.
    #[error("the end ({end}) lies before the start ({start})")]
    Backwards {
        /// Where the range starts.
        start: Time,
        /// Where it ends.
        end: Time,
    },
    /// The operation needs a clip that ends.
    #[error("this clip is endless, and only one that ends will do; put a `trim` before it")]
    Endless,
}

impl Time {
    /// No time at all.
    pub const ZERO: Self = Self(Ratio::new_raw(0, 1));
    /// One second.
    pub const ONE: Self = Self(Ratio::new_raw(1, 1));

    /// The fraction `numerator / denominator`.
    pub fn new(numerator: i64, denominator: i64) -> Result<Self, TimeError> {
        if denominator == 0 {
            return Err(TimeError::Syntax(format!("{numerator}/0")));
        }
        Self::bounded(Some(Ratio::new(numerator.into(), denominator.into())))
    }

    /// Reads a float as the decimal that it was written as: 29.97 is 2997/100.
    ///
    /// A float that uses all its digits was computed, not written, so it becomes the simple fraction that
    /// it stands for, if there is one: `1.0 / 3.0` is 1/3.
    pub fn from_seconds(seconds: f64) -> Result<Self, TimeError> {
        const COMPUTED_DIGITS: usize = 15;
        let text = seconds.to_string();
        if !seconds.is_finite() {
            return Err(TimeError::Syntax(text));
        }
        limits::SECONDS.check(seconds.abs() as u64)?;
        let (whole, decimals) = text.split_once('.').unwrap_or((&text, ""));
        let numerator: i128 = format!("{whole}{decimals}").parse().map_err(|_| TimeError::Overflow)?;
        if numerator.unsigned_abs().to_string().len() >= COMPUTED_DIGITS
            && let Some(simple) = simple_fraction(seconds)
        {
            return Self::bounded(Some(simple));
        }
        Self::bounded(10_i128.checked_pow(decimals.len() as u32).map(|power| Ratio::new(numerator, power)))
    }

    /// The nearest nanosecond, for a time that only floats can work out.
    pub(super) fn nearest_nanosecond(seconds: f64) -> Result<Self, TimeError> {
        Self::new((seconds * 1e9).round() as i64, 1_000_000_000)
    }

    fn bounded(ratio: Option<Ratio<i128>>) -> Result<Self, TimeError> {
        let ratio = ratio.ok_or(TimeError::Overflow)?;
        limits::SECONDS.check(ratio.to_integer().unsigned_abs())?;
        Ok(Self(ratio))
    }

    /// The nearest float.
    pub fn seconds(self) -> f64 {
        *self.0.numer() as f64 / *self.0.denom() as f64
    }

    /// `self + other`.
    pub fn plus(self, other: Self) -> Result<Self, TimeError> {
        Self::bounded(self.0.checked_add(&other.0))
    }

    /// `self - other`.
    pub fn minus(self, other: Self) -> Result<Self, TimeError> {
        Self::bounded(self.0.checked_sub(&other.0))
    }

    /// `self × factor`.
    pub fn times(self, factor: impl Into<Self>) -> Result<Self, TimeError> {
        Self::bounded(self.0.checked_mul(&factor.into().0))
    }

    /// `self ÷ divisor`, for a divisor above 0.
    pub fn over(self, divisor: impl Into<Self>) -> Result<Self, TimeError> {
        Self::bounded(self.0.checked_div(&divisor.into().positive()?.0))
    }

    /// The largest whole number that is not above this time.
    pub fn floor(self) -> i64 {
        self.0.numer().div_euclid(*self.0.denom()) as i64
    }

    /// The smallest whole number that is not below this time.
    pub fn ceil(self) -> i64 {
        -self.negated().floor()
    }

    /// The time itself or, if its denominator is unwieldy, the nearest picosecond.
    pub(crate) fn manageable(self) -> Self {
        const PICOSECONDS: i128 = 1_000_000_000_000;
        if *self.0.denom() <= PICOSECONDS {
            self
        } else {
            Self(Ratio::new((self.seconds() * PICOSECONDS as f64).round() as i128, PICOSECONDS))
        }
    }

    pub(crate) fn negated(self) -> Self {
        Self(-self.0)
    }

    /// The shortest time that is a whole multiple of both, which must be above 0.
    pub(crate) fn least_common_multiple(self, other: Self) -> Result<Self, TimeError> {
        let ratio = self.0.checked_div(&other.0).ok_or(TimeError::Overflow)?;
        Self::bounded(self.0.checked_mul(&Ratio::from_integer(*ratio.denom())))
    }

    /// What is left after taking out whole periods: 0 or more, and below `period`.
    pub(crate) fn wrapped(self, period: Self) -> Result<Self, TimeError> {
        self.minus(period.times(Self::new(self.over(period)?.floor(), 1)?)?)
    }

    pub(crate) fn positive(self) -> Result<Self, TimeError> {
        if self.0.is_positive() { Ok(self) } else { Err(TimeError::NotPositive(self)) }
    }

    pub(crate) fn not_negative(self) -> Result<Self, TimeError> {
        if self.0.is_negative() { Err(TimeError::Negative(self)) } else { Ok(self) }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.0.is_zero()
    }
}

/// The first convergent of `value`'s continued fraction that equals it to within rounding.
fn simple_fraction(value: f64) -> Option<Ratio<i128>> {
    const MAX_DENOMINATOR: f64 = 1e6;
    let mut before = (0.0, 1.0);
    let mut current = (1.0, 0.0);
    let mut rest = value;
    loop {
        let whole = rest.floor();
        (before, current) = (current, (whole * current.0 + before.0, whole * current.1 + before.1));
        if !(1.0..=MAX_DENOMINATOR).contains(&current.1) {
            return None;
        }
        if (current.0 / current.1 - value).abs() <= value.abs() * 4.0 * f64::EPSILON {
            return Some(Ratio::new(current.0 as i128, current.1 as i128));
        }
        rest = 1.0 / (rest - whole);
    }
}

impl From<u32> for Time {
    fn from(seconds: u32) -> Self {
        Self(Ratio::from_integer(seconds.into()))
    }
}

impl FromStr for Time {
    type Err = TimeError;

    /// Reads `0.5`, `1/30` or `1/29.97`.
    fn from_str(text: &str) -> Result<Self, TimeError> {
        let syntax = || TimeError::Syntax(text.to_owned());
        let decimal = |part: &str| Self::from_seconds(part.trim().parse().map_err(|_| syntax())?);
        match text.split_once('/') {
            None => decimal(text),
            Some((above, below)) => decimal(above)?.over(decimal(below)?.positive().map_err(|_| syntax())?),
        }
    }
}

impl fmt::Display for Time {
    /// Writes a decimal where a short one is exact, and else a fraction.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if 1_000_000_000 % self.0.denom() == 0 { self.seconds().fmt(f) } else { self.0.fmt(f) }
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} s")
    }
}
