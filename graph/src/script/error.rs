//! Turns rhai's errors into diagnostics that show the line.

use std::{
    fmt,
    sync::{Arc, Mutex, PoisonError},
};

use rhai::{EvalAltResult, Position};
use rustc_hash::FxHashMap;

use super::{
    shader::{CANNOT_STEER, Traced},
    switch,
};
use crate::{Diagnostic, Location, limits};

pub(super) type RhaiResult<T> = Result<T, Box<EvalAltResult>>;

const MAX_MESSAGE_CHARS: usize = 400;
const MAX_EXCERPT_CHARS: usize = 160;

/// The text of a script and of all that it has imported, the script itself first.
#[derive(Clone, Default)]
pub(super) struct Sources(Arc<Mutex<(String, Texts)>>);

type Texts = FxHashMap<String, Arc<str>>;

impl Sources {
    pub(super) fn add(&self, file: &str, text: Arc<str>) {
        let (main, texts) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if texts.is_empty() {
            file.clone_into(main);
        }
        texts.insert(file.to_owned(), text);
    }

    /// Describes the innermost cause, at the innermost place that is known.
    pub(super) fn explain(&self, mut error: &EvalAltResult) -> Diagnostic {
        let (main, texts) = &*self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // rhai forgets where it was when a limit stops it.
        let (line, column) = find_function(texts.get(main).map_or("", AsRef::as_ref), "build");
        let mut file = main.as_str();
        let mut place = (main.as_str(), Position::new(line.min(0xffff) as u16, column.min(0xffff) as u16));
        loop {
            if !error.position().is_none() {
                place = (file, error.position());
            }
            match error {
                EvalAltResult::ErrorInFunctionCall(_, source, inner, _)
                | EvalAltResult::ErrorInModule(source, inner, _) => {
                    file = if texts.contains_key(source) { source } else { file };
                    error = inner;
                }
                EvalAltResult::ErrorSystem(_, inner)
                    if let Some(placed) = inner.downcast_ref::<Diagnostic>() =>
                {
                    return placed.clone();
                }
                _ => break,
            }
        }
        let (file, position) = place;
        let text = texts.get(file).map(AsRef::as_ref);
        let line = position.line().unwrap_or(1);
        let mut column = position.position().unwrap_or(1);
        // A script that does not parse has not been rewritten.
        if let Some(text) = text.filter(|_| !matches!(error, EvalAltResult::ErrorParsing(..))) {
            column = switch::written_column(text, line, column);
        }
        at(Location { file: file.to_owned(), line, column }, text, cause(error))
    }
}

/// The line and column at which a function starts, or else the file's.
pub(super) fn find_function(text: &str, name: &str) -> (usize, usize) {
    let start = format!("fn {name}");
    let column = |line: &str| {
        line.match_indices(&start)
            .map(|(at, _)| at)
            .find(|at| line[at + start.len()..].trim_start().starts_with('('))
    };
    text.lines().enumerate().find_map(|(row, line)| Some((row + 1, column(line)? + 1))).unwrap_or((1, 1))
}

/// `file:line:column: message`, and then the line with a mark under the column.
pub(super) fn at(location: Location, text: Option<&str>, message: impl fmt::Display) -> Diagnostic {
    let Location { file, line, column } = &location;
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    let message: String = message.to_string().chars().take(MAX_MESSAGE_CHARS).map(printable).collect();
    let mut full = format!("{file}:{line}:{column}: {message}");
    if let Some(source) = text.and_then(|text| text.lines().nth(line - 1)) {
        let skipped = column.saturating_sub(MAX_EXCERPT_CHARS / 2);
        let excerpt: String = source.chars().skip(skipped).take(MAX_EXCERPT_CHARS).map(printable).collect();
        full += &format!("\n{line:>5} | {excerpt}\n      | {:>width$}", "^", width = column - skipped);
    }
    Diagnostic { location: Some(Box::new(location)), ..Diagnostic::error(full) }
}

/// Raises a failure of ours inside a script. One that already has a place passes through unchanged.
pub(super) fn raise(error: impl Into<Diagnostic>) -> Box<EvalAltResult> {
    match error.into() {
        placed @ Diagnostic { location: Some(_), .. } => {
            EvalAltResult::ErrorSystem(String::new(), Box::new(placed)).into()
        }
        other => other.message.into(),
    }
}

fn cause(error: &EvalAltResult) -> String {
    use EvalAltResult::*;
    match error {
        ErrorRuntime(said, _) | ErrorTerminated(said, _) => said.to_string(),
        ErrorFunctionNotFound(call, _) if call.starts_with("anon$") => {
            format!(
                "the function should take {} value(s), like `|t| …` or `|a, b| …`",
                call.matches(',').count() + 1
            )
        }
        ErrorFunctionNotFound(call, _) => {
            let call = call
                .replace("f64", "number")
                .replace("i64", "number")
                .replace("&str | ImmutableString | String", "text");
            let is_given_anim = call.split_once('(').is_some_and(|(_, types)| types.contains("anim"));
            format!(
                "there is no function `{call}`{}",
                if is_given_anim { "; to work on an anim's values, use `.map` or `.at(t)`" } else { "" }
            )
        }
        ErrorVariableNotFound(name, _) => format!("there is no variable `{name}`"),
        ErrorPropertyNotFound(name, _) => format!("there is no `{name}` here"),
        ErrorParsing(reason, _) => reason.to_string(),
        ErrorStackOverflow(_) => {
            format!("functions call each other past the limit of {} levels", limits::SCRIPT_DEPTH.max())
        }
        ErrorDataTooLarge(what, _) => format!("{what} is past the limit"),
        ErrorMismatchDataType(wanted, found, _) if wanted == "i64" && found == "f64" => {
            "this needs a whole number; use `floor(x)` or `div(a, b)`".to_owned()
        }
        ErrorMismatchDataType(wanted, found, _)
            if wanted == "bool" && found == std::any::type_name::<Traced>() =>
        {
            CANNOT_STEER.to_owned()
        }
        other => other.to_string().split(" (line ").next().unwrap_or_default().to_owned(),
    }
}
