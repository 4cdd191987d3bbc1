//! Numbered files, such as `run_###.png`.

use std::cmp::Ordering;

/// Orders runs of digits by their value, however they are padded: `run_09` comes before `run_10` and after
/// `run_8`.
pub(crate) fn natural_order(a: &str, b: &str) -> Ordering {
    fn key(name: &str) -> impl Iterator<Item = (usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            let zeros = run.iter().take_while(|byte| **byte == b'0').count();
            if run[0].is_ascii_digit() { (1 + run.len() - zeros, &run[zeros..]) } else { (0, run) }
        })
    }
    key(a).cmp(key(b))
}

/// The names that fit `pattern`, in order. Case is ignored only if none fits as it is.
pub(crate) fn numbered(pattern: &str, names: &[String]) -> Vec<String> {
    let fitting = |fold: fn(&str) -> String| -> Vec<String> {
        names.iter().filter(|name| fits(&fold(pattern), &fold(name))).cloned().collect()
    };
    let mut found = Some(fitting(str::to_owned))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| fitting(str::to_lowercase));
    found.sort_by(|a, b| natural_order(a, b));
    found
}

/// Each run of `#` stands for one or more digits.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((before, after)) = pattern.split_once('#') else { return pattern == name };
    let Some(rest) = name.strip_prefix(before) else { return false };
    let past_digits = rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    past_digits.len() < rest.len() && fits(after.trim_start_matches('#'), past_digits)
}
