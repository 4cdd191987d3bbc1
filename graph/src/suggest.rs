//! Guesses what a misspelt name was meant to be.

/// Lists longer than this are noise in a message.
const MAX_LISTED: usize = 16;

/// The end of an error message about `wrong`: the nearest of `known`, or else all of them.
///
/// ```
/// assert_eq!(flipwire_graph::suggest("factr", ["clip", "factor"]), "; did you mean `factor`?");
/// ```
pub fn suggest<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let listed =
        || (1..=MAX_LISTED).contains(&known.len()).then(|| format!("; choose from `{}`", known.join("`, `")));
    near_miss(wrong, known.iter().copied()).or_else(listed).unwrap_or_default()
}

/// As [`suggest`], but only if there is a near miss.
pub(crate) fn near_miss<'a>(wrong: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let wrong: String = wrong.to_lowercase().chars().take(64).collect();
    let tolerance = (wrong.chars().count() / 3).max(1);
    let (distance, name) =
        known.into_iter().map(|name| (strsim::osa_distance(&wrong, &name.to_lowercase()), name)).min()?;
    (distance <= tolerance).then(|| format!("; did you mean `{name}`?"))
}
