//! What the name of a frame says about it.

/// `walk` of `walk_01.png`.
pub(super) fn stem(name: &str) -> &str {
    without_extension(name)
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ')')
        .trim_end_matches(['(', '_', '-', ' ', '/', '.'])
}

/// 1 of `walk_01.png`.
pub(super) fn number(name: &str) -> Option<usize> {
    let name = without_extension(name).trim_end_matches(')');
    name[name.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..].parse().ok()
}

fn without_extension(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(_, end)| end.chars().all(char::is_alphabetic))
        .map_or(name, |(start, _)| start)
}
