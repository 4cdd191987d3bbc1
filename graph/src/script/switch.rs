//! Makes `switch` match numbers as `==` does.
//!
//! rhai looks a case up by its hash, so to it 3.0 is not 3, and it has no hook for that. A `switch` with numbers
//! among its cases is therefore rewritten before it runs: its value and its cases are all put in one spelling.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use rhai::{Array, Dynamic, Engine, Map, Token};

use super::{
    api::{ANIM_COMPARED, compare},
    convert::Clip,
    error::RhaiResult,
    shader::{CANNOT_STEER, Traced},
    tokens::{self, PlacedToken},
};
use crate::stack;

/// The function that the value of a rewritten `switch` goes through.
const KEY_FUNCTION: &str = "flipwire_switch_key";
/// Likewise, if its cases are `true` and `false`. It only refuses a pixel's value, which would take the default.
const TEST_FUNCTION: &str = "flipwire_switch_test";

/// New text for some of a script's bytes. It never adds or removes a line.
struct Edit {
    bytes: Range<usize>,
    text: String,
}

pub(super) fn register(engine: &mut Engine) {
    engine.register_fn(KEY_FUNCTION, |mut value: Dynamic| -> RhaiResult<Dynamic> {
        if value.is::<Clip>() {
            return Err(ANIM_COMPARED.into());
        }
        respell(&mut value);
        Ok(value)
    });
    engine.register_fn(TEST_FUNCTION, |value: Dynamic| value);
    for name in [KEY_FUNCTION, TEST_FUNCTION] {
        engine.register_fn(name, |_: Traced| -> RhaiResult<()> { Err(CANNOT_STEER.into()) });
    }
}

/// The script as it must be run, if that is not as it was written. It must parse.
pub(super) fn rewritten(text: &str) -> Option<String> {
    let edits = edits(text);
    let mut result = String::new();
    let mut copied = 0;
    for edit in &edits {
        result += text.get(copied..edit.bytes.start)?;
        result += &edit.text;
        copied = edit.bytes.end;
    }
    (!edits.is_empty()).then(|| result + &text[copied..])
}

/// The column in `text` of what lies at this line and column of its rewritten form. All count from 1.
pub(super) fn written_column(text: &str, line: usize, column: usize) -> usize {
    let line_start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let own = text[line_start..].lines().next().unwrap_or_default();
    let on_line = |edit: &Edit| (line_start..=line_start + own.len()).contains(&edit.bytes.start);
    let mut added = 0;
    let mut removed = 0;
    for edit in edits(text).into_iter().filter(on_line) {
        let start = text[line_start..edit.bytes.start].chars().count() + 1;
        if column + removed < start + added {
            break;
        }
        if column + removed < start + added + edit.text.len() {
            return start;
        }
        added += edit.text.len();
        removed += edit.bytes.len();
    }
    column + removed - added
}

/// In the order of the text.
fn edits(text: &str) -> Vec<Edit> {
    if !text.contains("switch") {
        return Vec::new();
    }
    let tokens = tokens::read(text);
    let keywords = keywords_by_body(&tokens);
    let mut edits = Vec::new();
    let mut functions = BTreeMap::new();
    for (index, end) in tokens.iter().enumerate() {
        let is_case_end = matches!(end.token, Token::DoubleArrow | Token::If);
        let Some(body) = end.bracket.filter(|body| is_case_end && keywords.contains_key(body)) else {
            continue;
        };
        for PlacedToken { token, bytes, .. } in &tokens[case_before(&tokens, index)] {
            if let Token::FloatConstant(number) = token {
                edits.push(respelt_literal(text, bytes, *number.0));
            }
            if matches!(token, Token::FloatConstant(_) | Token::IntegerConstant(_)) {
                functions.insert(body, KEY_FUNCTION);
            } else if matches!(token, Token::True | Token::False) {
                functions.entry(body).or_insert(TEST_FUNCTION);
            }
        }
    }
    let insertion = |at: usize, text: String| Edit { bytes: at..at, text };
    for (body, function) in functions {
        edits.push(insertion(tokens[keywords[&body]].bytes.end, format!(" {function}(")));
        edits.push(insertion(tokens[body].bytes.start, ")".to_owned()));
    }
    edits.sort_by_key(|edit| edit.bytes.start);
    edits
}

/// For the `{` that holds the cases of each `switch`, the index of the keyword.
fn keywords_by_body(tokens: &[PlacedToken]) -> BTreeMap<usize, usize> {
    let bodies: BTreeSet<usize> = tokens
        .iter()
        .filter(|arrow| arrow.token == Token::DoubleArrow)
        .filter_map(|arrow| arrow.bracket)
        .collect();
    let mut waiting: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
    let mut keywords = BTreeMap::new();
    for (index, PlacedToken { token, bracket, .. }) in tokens.iter().enumerate() {
        if *token == Token::Switch {
            waiting.entry(*bracket).or_default().push(index);
        } else if bodies.contains(&index) {
            keywords.extend(waiting.entry(*bracket).or_default().pop().map(|keyword| (index, keyword)));
        }
    }
    keywords
}

/// The literals before the `=>` or `if` at `end`. There are none if what ends there is a case's condition.
fn case_before(tokens: &[PlacedToken], end: usize) -> Range<usize> {
    use Token::*;
    let mut start = end;
    while let Some(last) = start.checked_sub(1) {
        let opener = tokens[last].bracket.unwrap_or(last);
        start = match tokens[last].token {
            IntegerConstant(_) | FloatConstant(_) | StringConstant(_) | CharConstant(_) | True | False
            | Unit | Pipe | ExclusiveRange | InclusiveRange | UnaryMinus | UnaryPlus => last,
            RightParen | RightBracket => opener,
            RightBrace if tokens[opener].token == MapStart => opener,
            LeftBrace | RightBrace | Comma | SemiColon => return start..end,
            _ => break,
        };
    }
    end..end
}

fn respelt_literal(text: &str, bytes: &Range<usize>, number: f64) -> Edit {
    let is_of_number = |letter: char| letter.is_ascii_digit() || "._eE+-".contains(letter);
    let start = bytes.start + text[bytes.clone()].trim_end_matches(is_of_number).len();
    let key = key(number);
    let spelling = match key.as_float() {
        Ok(decimal) if decimal.is_finite() => format!("{decimal:?}"),
        Ok(_) => text[start..bytes.end].to_owned(),
        Err(_) => key.to_string(),
    };
    Edit { bytes: start..bytes.end, text: spelling }
}

fn respell(value: &mut Dynamic) {
    if let Ok(number) = value.as_float() {
        *value = key(number);
    } else if let Some(mut items) = value.write_lock::<Array>() {
        stack::with_room(|| items.iter_mut().for_each(respell));
    }
    if let Some(mut entries) = value.write_lock::<Map>() {
        stack::with_room(|| entries.values_mut().for_each(respell));
    }
}

/// The plainest number that equals this one: a whole one if it can be, and else one with few digits.
fn key(number: f64) -> Dynamic {
    let is_equal = |other: &f64| compare(number, *other).is_some_and(|order| order.is_eq());
    match Some(number.round()).filter(|whole| is_equal(whole) && whole.abs() < i64::MAX as f64) {
        Some(whole) => Dynamic::from_int(whole as i64),
        None => format!("{number:.14e}").parse().ok().filter(is_equal).unwrap_or(number).into(),
    }
}
