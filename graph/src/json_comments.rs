//! What hands add to JSON: comments and trailing commas.
//!
//! jsonc-parser finds the tokens, and serde_json parses what is left, so it alone decides what is valid.

use std::{borrow::Cow, ops::Range};

use jsonc_parser::{Scanner, ScannerOptions, errors::ParseErrorKind, tokens::Token};

/// Nothing that a comment can be about lies deeper.
const DEEPEST: usize = 4;

pub(crate) struct Comment {
    pub(crate) text: String,
    /// The keys that lead to what it is about.
    pub(crate) path: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("a comment that starts with /* is never closed by */")]
pub(crate) struct UnclosedComment;

/// The text with spaces in their place, so that an error in it keeps its line and column.
pub(crate) fn split(text: &str) -> Result<(Vec<u8>, Vec<Comment>), UnclosedComment> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut plain = Vec::from(text);
    let mut comments = Comments::default();
    // A comma that follows a value, and that nothing has followed yet.
    let mut open_comma = None;
    let mut follows_value = false;
    let mut last_end = 0;
    while let Some(token) = next_token(&mut scanner)? {
        let span = scanner.token_start()..scanner.token_end();
        if text[last_end..span.start].contains(['\n', '\r']) {
            comments.end_line();
        }
        last_end = span.end;
        if let Token::CommentLine(inner) | Token::CommentBlock(inner) = token {
            comments.add(inner);
            blank(&mut plain, span);
            continue;
        }
        if let (Token::CloseBrace | Token::CloseBracket, Some(comma)) = (&token, open_comma) {
            blank(&mut plain, comma);
        }
        open_comma = (follows_value && token == Token::Comma).then_some(span);
        follows_value = !matches!(token, Token::OpenBrace | Token::OpenBracket | Token::Comma | Token::Colon);
        comments.pass(token);
    }
    Ok((plain, comments.all))
}

/// Any other fault ends the scan, and is left for serde_json to describe.
fn next_token<'a>(scanner: &mut Scanner<'a>) -> Result<Option<Token<'a>>, UnclosedComment> {
    scanner.scan().or_else(|error| match error.kind() {
        ParseErrorKind::UnterminatedCommentBlock => Err(UnclosedComment),
        _ => Ok(None),
    })
}

fn blank(plain: &mut [u8], span: Range<usize>) {
    plain[span].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// Tells what each comment is about: a value that it follows on its line, or else what comes next.
#[derive(Default)]
struct Comments<'a> {
    all: Vec<Comment>,
    /// How many of them are known to be about something.
    placed: usize,
    /// For each open bracket, the key that is being read inside it.
    path: Vec<Cow<'a, str>>,
    last_string: Cow<'a, str>,
    /// How much of `path` leads to the last value, while its line goes on.
    depth_on_this_line: Option<usize>,
}

impl<'a> Comments<'a> {
    fn add(&mut self, inner: &str) {
        let lines: Vec<&str> = inner.trim().lines().map(str::trim).collect();
        if !lines.is_empty() {
            self.all.push(Comment { text: lines.join("\n"), path: Vec::new() });
        }
        if let Some(depth) = self.depth_on_this_line {
            self.place_at(depth);
        }
    }

    fn end_line(&mut self) {
        self.depth_on_this_line = None;
    }

    fn pass(&mut self, token: Token<'a>) {
        match token {
            Token::String(string) => self.last_string = string,
            Token::OpenBrace | Token::OpenBracket => self.path.push(Cow::default()),
            Token::Colon => {
                self.path.pop();
                self.path.push(std::mem::take(&mut self.last_string));
                self.place_at(self.path.len());
                self.depth_on_this_line = Some(self.path.len());
            }
            Token::CloseBrace | Token::CloseBracket => {
                self.place_at(self.path.len());
                self.path.pop();
                self.depth_on_this_line = Some(self.path.len());
            }
            _ => {}
        }
    }

    fn place_at(&mut self, depth: usize) {
        for comment in &mut self.all[self.placed..] {
            comment.path = self.path.iter().take(depth.min(DEEPEST)).map(|key| key.to_string()).collect();
        }
        self.placed = self.all.len();
    }
}
