//! What the name of a frame says about it.

/// `walk` of `walk_01.png`.
pub(super) fn stem(name: &str) -> &str {
    without_extension(name)
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ')')
        .trim_end_matches(['(', '_', '-', ' ', '/', '.'])
}

/// 1 of `walk_01.png`.
pub(super) fn number(name: &str) -> Option<usize> {
    without_extension(name).trim_end_matches(')')[before_number(name).len()..].parse().ok()
}

/// `walk_` of `walk_01.png`.
pub(super) fn before_number(name: &str) -> &str {
    without_extension(name).trim_end_matches(')').trim_end_matches(|letter: char| letter.is_ascii_digit())
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, end)| end.chars().all(char::is_alphabetic))
        .map_or(name, |(start, _)| start)
}
