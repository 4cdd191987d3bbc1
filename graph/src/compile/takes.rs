//! Reads takes, and checks them against the project's controls.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json};

use super::Compiled;
use crate::{
    Control, ControlError, ControlKind, Diagnostic, Take, Time, Type, Value,
    anim::{Change, Event},
    limits::{self, LimitError},
    suggest,
    value::{LiteralError, literal},
};

const EXAMPLE: &str = r#"{"duration": 3, "events": [{"at": 0.5, "set": {"speed": 1}, "fire": ["jump"]}]}"#;

/// Each message reads on from the take's name.
#[derive(Debug, thiserror::Error)]
enum TakeError {
    #[error("it should look like {EXAMPLE}")]
    Shape,
    #[error("there is no field `{field}`{advice}")]
    UnknownField { field: String, advice: String },
    #[error("`{field}` {source}")]
    BadTime { field: &'static str, source: LiteralError },
    #[error("`{0}` cannot be below 0")]
    Negative(&'static str),
    #[error("it is {0}")]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Control(#[from] ControlError),
    #[error("event {number}: {cause}")]
    InEvent { number: usize, cause: Box<Self> },
}

struct Reader<'a> {
    controls: FxHashMap<&'a str, &'a Arc<Control>>,
    events: Vec<Event>,
}

impl Compiled {
    /// One of the project's `takes`.
    pub fn take(&self, name: &str) -> Result<Take, Diagnostic> {
        let takes = || self.document.entries("takes");
        let Some((_, json)) = takes().find(|(own, _)| *own == name) else {
            let advice = match takes().next() {
                Some(_) => suggest(name, takes().map(|(name, _)| name.as_str())),
                None => "; the project has none".to_owned(),
            };
            return Err(format!("there is no take `{name}`{advice}").into());
        };
        self.parse_take(json).map_err(|error| format!("take `{name}`: {error}").into())
    }

    /// A take that is written as in a project file, but is not stored in this one.
    pub fn read_take(&self, json: &Json) -> Result<Take, Diagnostic> {
        self.parse_take(json).map_err(Diagnostic::error)
    }

    fn parse_take(&self, json: &Json) -> Result<Take, TakeError> {
        let fields = fields_of(json, &["duration", "events", "note"])?;
        let duration = time_in(fields, "duration")?;
        limits::TAKE_SECONDS.check(duration.ceil())?;
        let controls = self.controls.iter().map(|control| (&*control.name, control)).collect();
        let mut reader = Reader { controls, events: Vec::new() };
        let written =
            fields.get("events").map_or(Some(&[][..]), |events| events.as_array().map(Vec::as_slice));
        for (number, event) in (1..).zip(written.ok_or(TakeError::Shape)?) {
            reader.read(event).map_err(|cause| TakeError::InEvent { number, cause: cause.into() })?;
            limits::TAKE_EVENTS.check(reader.events.len())?;
        }
        reader.events.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        Ok(Take { duration, events: reader.events.into() })
    }
}

impl<'a> Reader<'a> {
    fn read(&mut self, json: &Json) -> Result<(), TakeError> {
        let fields = fields_of(json, &["at", "set", "fire", "note"])?;
        let seconds = time_in(fields, "at")?.seconds();
        for (name, value) in fields
            .get("set")
            .map(|set| set.as_object().ok_or(TakeError::Shape))
            .transpose()?
            .into_iter()
            .flatten()
        {
            let control = self.control(name)?;
            self.events.push(Event {
                seconds,
                control: control.name.clone(),
                change: Change::Set(control.read(value)?),
            });
        }
        let fired =
            fields.get("fire").map(|fire| fire.as_array().map_or(std::slice::from_ref(fire), Vec::as_slice));
        for name in fired.unwrap_or_default() {
            let control = self.control(name.as_str().ok_or(TakeError::Shape)?)?;
            if control.kind != ControlKind::Trigger {
                return Err(ControlError::IsNoTrigger(control.name.clone()).into());
            }
            self.events.push(Event { seconds, control: control.name.clone(), change: Change::Fire });
        }
        Ok(())
    }

    fn control(&self, name: &str) -> Result<&'a Arc<Control>, ControlError> {
        self.controls.get(name).copied().ok_or_else(|| {
            let mut known: Vec<&str> = self.controls.keys().copied().collect();
            known.sort_unstable();
            ControlError::Unknown { name: name.to_owned(), advice: suggest(name, known) }
        })
    }
}

/// A misspelt field would otherwise be passed over, and its events with it.
fn fields_of<'a>(json: &'a Json, known: &[&str]) -> Result<&'a Map<String, Json>, TakeError> {
    let fields = json.as_object().ok_or(TakeError::Shape)?;
    match fields.keys().find(|field| !known.contains(&field.as_str())) {
        Some(field) => Err(TakeError::UnknownField {
            field: field.clone(),
            advice: suggest(field, known.iter().copied()),
        }),
        None => Ok(fields),
    }
}

fn time_in(fields: &Map<String, Json>, field: &'static str) -> Result<Time, TakeError> {
    let written = fields.get(field).unwrap_or(&Json::Null);
    match literal::parse(written, &[Type::Time]).map_err(|source| TakeError::BadTime { field, source })? {
        Value::Time(time) if time >= Time::ZERO => Ok(time),
        _ => Err(TakeError::Negative(field)),
    }
}
