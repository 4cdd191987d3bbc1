//! Finds nodes and commands by name or by intent, for the editor's menus and for `flipwire nodes --search`.

use flipwire_graph::{Document, NodeSpec};

/// What one thing can be found by.
#[derive(Default)]
pub(crate) struct Terms {
    pub(crate) title: String,
    /// The most telling comes first.
    pub(crate) keywords: Vec<String>,
    pub(crate) description: String,
}

/// How well a thing answers a query, best first. A keyword's number is its place in its list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Title,
    FirstWordsOfTitle,
    Keyword(usize),
    StartOfTitle,
    WordsOfTitle,
    FormOfTitle,
    PartOfKeyword(usize),
    InsideTitle,
    Description,
}

impl Terms {
    pub(crate) fn titled(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub(crate) fn of(spec: &NodeSpec) -> Self {
        Self {
            title: spec.id.strip_prefix(Document::GROUP_PREFIX).unwrap_or(&spec.id).to_owned(),
            keywords: spec.keywords.clone(),
            description: spec
                .ports
                .iter()
                .fold(spec.doc.clone(), |text, port| format!("{text} {}", port.name)),
        }
    }

    fn answer(&self, query: &[String]) -> Option<Match> {
        let title = words(&self.title);
        let keywords: Vec<Vec<String>> = self.keywords.iter().map(|keyword| words(keyword)).collect();
        let has_query =
            |text: &[String]| query.iter().all(|typed| text.iter().any(|word| is_meant(typed, word)));
        let starts_a_word = |typed: &String| title.iter().any(|word| word.starts_with(typed));
        let everything = || [title.clone(), keywords.concat(), words(&self.description)].concat();
        let matches = [
            (title == query).then_some(Match::Title),
            title.starts_with(query).then_some(Match::FirstWordsOfTitle),
            keywords.iter().position(|keyword| keyword == query).map(Match::Keyword),
            title.join(" ").starts_with(&query.join(" ")).then_some(Match::StartOfTitle),
            query.iter().all(starts_a_word).then_some(Match::WordsOfTitle),
            has_query(&title).then_some(Match::FormOfTitle),
            keywords.iter().position(|keyword| has_query(keyword)).map(Match::PartOfKeyword),
            title.concat().contains(&query.concat()).then_some(Match::InsideTitle),
        ];
        matches
            .into_iter()
            .flatten()
            .next()
            .or_else(|| has_query(&everything()).then_some(Match::Description))
    }
}

/// The indices of the things that answer a query, best first. Equals keep their order.
pub(crate) fn ranked<'a>(query: &str, things: impl IntoIterator<Item = &'a Terms>) -> Vec<usize> {
    let query = words(query);
    let answer = |terms: &Terms| if query.is_empty() { Some(Match::Title) } else { terms.answer(&query) };
    let mut found: Vec<(Match, usize)> =
        things.into_iter().enumerate().filter_map(|(index, terms)| Some((answer(terms)?, index))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| index).collect()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Whether what was typed is the start of a word, or another form of it, as `hopping` is of `hop`.
fn is_meant(typed: &str, word: &str) -> bool {
    word.starts_with(typed) || stem(typed) == stem(word)
}

fn stem(word: &str) -> &str {
    const SHORTEST: usize = 3;
    let without = |ending: &str| word.strip_suffix(ending).filter(|rest| rest.len() >= SHORTEST);
    let stem = ["ing", "ed", "es", "s", "e", "y"].into_iter().find_map(without).unwrap_or(word);
    let undoubled =
        stem.chars().next_back().and_then(|last| stem.strip_suffix(last).filter(|rest| rest.ends_with(last)));
    undoubled.unwrap_or(stem)
}
