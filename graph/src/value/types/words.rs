//! The types in an animator's words. Files, scripts and the command line keep their own names for them.

use super::Type;

impl Type {
    /// What an editor calls it, such as "pair (x, y)" for `vec2`. It reads on from "a".
    pub fn label(self) -> &'static str {
        self.declaration().label
    }

    /// A message or a doc with each type's [name](Self::name) replaced by its [label](Self::label). What is quoted
    /// stays as it is, since it may have to be typed.
    ///
    /// ```
    /// use flipwire_graph::Type;
    ///
    /// assert_eq!(Type::relabel("`color` takes a color, not a vec2"), "`color` takes a colour, not a pair (x, y)");
    /// ```
    pub fn relabel(text: &str) -> String {
        let is_separator = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let mut open_quote = None;
        let mut relabelled = String::new();
        for piece in text.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator);
            let separator = &piece[word.len()..];
            let is_code = open_quote.is_some() || separator == "(";
            let named = Self::ALL.iter().find(|ty| !is_code && ty.name() == word);
            relabelled.extend([named.map_or(word, |ty| ty.label()), separator]);
            if open_quote == Some(separator) {
                open_quote = None;
            } else if ["`", "\""].contains(&separator) {
                open_quote = open_quote.or(Some(separator));
            }
        }
        relabelled
    }
}
