//! When a transition is taken.

use std::{fmt, str::FromStr};

/// Terms that must all hold, as in `speed > 0.1 and not hurt`. With none, it always holds.
///
/// ```
/// use flipwire_graph::Condition;
///
/// let mut condition: Condition = "speed>0.1 and not hurt".parse()?;
/// condition.terms[1].control = "dazed".to_owned();
/// assert_eq!(condition.to_string(), "speed > 0.1 and not dazed");
/// # Ok::<(), flipwire_graph::ConditionError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    /// In the order that they are written.
    pub terms: Vec<Term>,
}

/// A test of one control.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Its name.
    pub control: String,
    /// What is asked of it.
    pub comparison: Comparison,
    /// What it is compared with, unless it stands alone or after `not`.
    pub number: f64,
}

/// How a [`Term`] tests its control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum Comparison {
    /// The name alone: it is not 0, or as a trigger it has been fired.
    Holds,
    /// `not NAME`.
    DoesNotHold,
    Below,
    AtMost,
    Above,
    AtLeast,
    Equal,
    Unequal,
}

/// A term that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{0}` is not a condition; write NAME, `not NAME` or one like `speed > 0.1`, and join those with `and`"
)]
pub struct ConditionError(String);

impl Comparison {
    /// Those that take a number, each with its sign.
    pub const SIGNS: [(&str, Self); 6] = [
        ("<", Self::Below),
        ("<=", Self::AtMost),
        (">", Self::Above),
        (">=", Self::AtLeast),
        ("==", Self::Equal),
        ("!=", Self::Unequal),
    ];

    pub(super) fn passes(self, value: f64, number: f64) -> bool {
        match self {
            Self::Holds => value != 0.0,
            Self::DoesNotHold => value == 0.0,
            Self::Below => value < number,
            Self::AtMost => value <= number,
            Self::Above => value > number,
            Self::AtLeast => value >= number,
            Self::Equal => value == number,
            Self::Unequal => value != number,
        }
    }
}

impl Term {
    /// Whether a condition could name a control that is called this.
    pub fn can_name(name: &str) -> bool {
        let words = || name.split(' ');
        !name.contains(|letter: char| is_sign(letter) || letter.is_control() || "&|()".contains(letter))
            && words()
                .all(|word| !word.contains(char::is_whitespace) && !["", "and", "or", "not"].contains(&word))
    }

    fn parse(text: &str) -> Option<Self> {
        let (control, comparison, number) = match text.find(is_sign) {
            Some(place) => {
                let (control, rest) = text.split_at(place);
                let (sign, number) = rest.split_at(rest.find(|letter| !is_sign(letter))?);
                let (_, comparison) = Comparison::SIGNS.into_iter().find(|(own, _)| *own == sign)?;
                (
                    control.trim(),
                    comparison,
                    number.trim().parse().ok().filter(|number: &f64| number.is_finite())?,
                )
            }
            None if let Some(control) = text.strip_prefix("not ") => (control, Comparison::DoesNotHold, 0.0),
            None => (text, Comparison::Holds, 0.0),
        };
        Self::can_name(control).then(|| Self { control: control.to_owned(), comparison, number })
    }
}

fn is_sign(letter: char) -> bool {
    "<>=!".contains(letter)
}

impl FromStr for Condition {
    type Err = ConditionError;

    fn from_str(text: &str) -> Result<Self, ConditionError> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let term = |words: &[&str]| {
            let term = words.join(" ");
            Term::parse(&term)
                .ok_or_else(|| ConditionError(if term.is_empty() { text.to_owned() } else { term }))
        };
        let terms = words.split(|word| *word == "and").filter(|_| !words.is_empty());
        Ok(Self { terms: terms.map(term).collect::<Result<_, _>>()? })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match Comparison::SIGNS.iter().find(|(_, own)| *own == self.comparison) {
            Some((sign, _)) => write!(f, "{} {sign} {}", self.control, self.number),
            None if self.comparison == Comparison::DoesNotHold => write!(f, "not {}", self.control),
            None => f.write_str(&self.control),
        }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.terms.iter().map(Term::to_string).collect::<Vec<_>>().join(" and "))
    }
}
