//! Values that read the same in a flag and in a preset.

use std::{fmt, ops::Range, str::FromStr};

use flipwire_graph::Time;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// An exact number above 0.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Json", into = "Json")]
pub(crate) struct Amount(pub(crate) Time);

/// `A..B`, without B. Either end may be left out.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct FrameRange(pub(crate) Range<usize>);

impl Amount {
    pub(crate) fn to_f64(self) -> f64 {
        self.0.seconds()
    }
}

impl FromStr for Amount {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let value = text.parse().ok().filter(|value| *value > Time::ZERO);
        value.map(Self).ok_or("write a number above 0, like 2 or 0.5, or a fraction, like 1/30")
    }
}

impl TryFrom<Json> for Amount {
    type Error = &'static str;

    fn try_from(json: Json) -> Result<Self, Self::Error> {
        text_of(&json).parse()
    }
}

impl From<Amount> for Json {
    fn from(Amount(amount): Amount) -> Self {
        amount.to_string().parse().unwrap_or_else(|_| amount.to_string().into())
    }
}

impl FromStr for FrameRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let end = |text: &str, unset: usize| {
            if text.trim().is_empty() { Some(unset) } else { text.trim().parse().ok() }
        };
        let range =
            text.split_once("..").and_then(|(first, past)| Some(end(first, 0)?..end(past, usize::MAX)?));
        let advice = "write A..B with A below B, like 0..100, which is frames 0 to 99";
        range.filter(|range| !range.is_empty()).map(Self).ok_or(advice)
    }
}

impl TryFrom<String> for FrameRange {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for FrameRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}..", self.0.start)?;
        if self.0.end == usize::MAX { Ok(()) } else { self.0.end.fmt(f) }
    }
}

impl From<FrameRange> for String {
    fn from(range: FrameRange) -> Self {
        range.to_string()
    }
}

/// A value as it would be typed.
pub(crate) fn text_of(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

pub(super) fn assignment(text: &str) -> Result<(String, Json), &'static str> {
    let (param, value) = text.split_once('=').ok_or("write PARAM=VALUE, like reach=40")?;
    Ok((param.to_owned(), value.into()))
}

/// Reads text as a shell user writes it: `40`, `3,4`, `[3, 4]`, `true` or `tomato`.
pub(super) fn param_value(value: &Json, was_text: bool) -> Json {
    let Some(text) = value.as_str().filter(|_| !was_text) else { return value.clone() };
    let pair = || serde_json::from_str::<[f64; 2]>(&format!("[{text}]")).ok().map(Json::from);
    let number = || text.parse::<f64>().ok().filter(|number| number.is_finite()).map(Json::from);
    let typed = serde_json::from_str(text).ok().filter(|json: &Json| !json.is_object());
    typed.or_else(number).or_else(pair).unwrap_or_else(|| text.into())
}

/// A preset holds its `--set` flags as an object.
pub(super) mod assignments {
    use serde::{Deserialize, Deserializer, Serializer};
    use serde_json::{Map, Value as Json};

    pub(in crate::job) fn serialize<S: Serializer>(
        pairs: &[(String, Json)],
        out: S,
    ) -> Result<S::Ok, S::Error> {
        out.collect_map(pairs.iter().map(|(param, value)| (param, value)))
    }

    pub(in crate::job) fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<Vec<(String, Json)>, D::Error> {
        Ok(Map::deserialize(input)?.into_iter().collect())
    }
}
