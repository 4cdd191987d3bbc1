//! Reads a machine's transitions and speeds, and finds the states and the controls that they name.

use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::{
    Comparison, Condition, ConditionError, Control, ControlKind, Curve, CurveError, Diagnostic, Term, Time,
    anim::Rule,
    diagnostic::OnPort,
    limits::{self, LimitError},
    spec::Build,
    suggest,
    value::{FieldError, Fields},
};

const FIELDS: [&str; 8] = ["from", "to", "when", "at_end", "fade", "curve", "restart", "note"];

pub(super) struct Wiring<'a> {
    node: &'a Build,
    names: &'a [String],
    /// Those that have been named so far.
    pub(super) controls: Vec<Arc<Control>>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum WiringError {
    #[error("there is no state `{name}`{advice}")]
    NoState { name: String, advice: String },
    #[error("there is no control `{name}`{advice}")]
    NoControl { name: String, advice: String },
    #[error("it needs `{0}`, the name of a state")]
    Missing(&'static str),
    #[error(transparent)]
    Field(#[from] FieldError),
    #[error("`fade` cannot be below 0")]
    NegativeFade,
    #[error("in `{0}`, a trigger can only stand by itself")]
    ComparedTrigger(Term),
    #[error(
        "in `{term}`, the control is a {kind}, and a condition can test only a number, a toggle or a trigger"
    )]
    Untestable { term: Term, kind: ControlKind },
    #[error("`restart` needs a trigger or `at_end`, or the state would start again at every look")]
    EndlessRestart,
    #[error("the speed of `{0}` should be the name of a number control")]
    BadSpeed(String),
    #[error(transparent)]
    Condition(#[from] ConditionError),
    #[error(transparent)]
    Curve(#[from] CurveError),
    #[error("it is {0}")]
    Limit(#[from] LimitError),
}

impl<'a> Wiring<'a> {
    pub(super) fn new(node: &'a Build, names: &'a [String]) -> Self {
        Self { node, names, controls: Vec::new() }
    }

    pub(super) fn state(&self, name: &str) -> Result<usize, WiringError> {
        self.names.iter().position(|own| own == name).ok_or_else(|| WiringError::NoState {
            name: name.to_owned(),
            advice: suggest(name, self.names.iter().map(String::as_str)),
        })
    }

    pub(super) fn rules(&mut self) -> Result<Vec<Rule>, Diagnostic> {
        let written = self.node.records("transitions")?;
        limits::TRANSITIONS.check(written.len()).on("transitions")?;
        let read =
            |(number, fields)| self.rule(fields).map_err(|error| format!("transition {number}: {error}"));
        (1..).zip(&written).map(read).collect::<Result<_, _>>().on("transitions")
    }

    /// For each state.
    pub(super) fn speeds(&mut self) -> Result<Vec<Option<usize>>, Diagnostic> {
        let mut speeds = vec![None; self.names.len()];
        for (state, control) in self.node.records("speeds")?.iter().flatten() {
            let mut read = || {
                let refusal = || WiringError::BadSpeed(state.clone());
                let control = self.control(control.as_str().ok_or_else(refusal)?)?;
                speeds[self.state(state)?] = Some(control);
                (self.controls[control].kind == ControlKind::Number).then_some(()).ok_or_else(refusal)
            };
            read().map_err(Diagnostic::error).on("speeds")?;
        }
        Ok(speeds)
    }

    fn rule(&mut self, record: &Map<String, Json>) -> Result<Rule, WiringError> {
        let fields = Fields::new(record, &FIELDS)?;
        let text = |field| fields.get::<String>(field);
        let is_on = |field| fields.get::<bool>(field).map(Option::unwrap_or_default);
        let from = text("from")?.ok_or(WiringError::Missing("from"))?;
        let condition: Condition = text("when")?.unwrap_or_default().parse()?;
        limits::TERMS.check(condition.terms.len())?;
        let rule = Rule {
            from: (from != "*").then(|| self.state(&from)).transpose()?,
            to: self.state(&text("to")?.ok_or(WiringError::Missing("to"))?)?,
            terms: condition.terms.into_iter().map(|term| self.term(term)).collect::<Result<_, _>>()?,
            at_end: is_on("at_end")?,
            restart: is_on("restart")?,
            fade_seconds: match fields.get::<Time>("fade")? {
                Some(fade) if fade < Time::ZERO => return Err(WiringError::NegativeFade),
                fade => fade.map_or(0.0, Time::seconds),
            },
            curve: text("curve")?.map_or(Ok(Curve::LINEAR), |curve| curve.parse())?,
        };
        let has_trigger =
            rule.terms.iter().any(|(control, ..)| self.controls[*control].kind == ControlKind::Trigger);
        if rule.restart && !rule.at_end && !has_trigger { Err(WiringError::EndlessRestart) } else { Ok(rule) }
    }

    fn term(&mut self, term: Term) -> Result<(usize, Comparison, f64), WiringError> {
        let control = self.control(&term.control)?;
        match self.controls[control].kind {
            ControlKind::Trigger if term.comparison != Comparison::Holds => {
                Err(WiringError::ComparedTrigger(term))
            }
            kind @ (ControlKind::Vec2 | ControlKind::Color) => Err(WiringError::Untestable { term, kind }),
            _ => Ok((control, term.comparison, term.number)),
        }
    }

    fn control(&mut self, name: &str) -> Result<usize, WiringError> {
        if let Some(place) = self.controls.iter().position(|control| *control.name == *name) {
            return Ok(place);
        }
        let missing =
            || WiringError::NoControl { name: name.to_owned(), advice: self.node.suggest_control(name) };
        self.controls.push(self.node.control(name).ok_or_else(missing)?);
        Ok(self.controls.len() - 1)
    }
}
