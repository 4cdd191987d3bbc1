//! A script's tokens, each with its bytes and the brackets round it.

use std::ops::Range;

use rhai::{InputStream, Position, Token, TokenizeState, get_next_token};

pub(super) struct PlacedToken {
    pub(super) token: Token,
    /// From the end of the token before, so with any spaces and comments between them.
    pub(super) bytes: Range<usize>,
    /// The index of the innermost bracket that is open here. A closing bracket has the one that it closes.
    pub(super) bracket: Option<usize>,
}

/// `text` must be a script that parses.
pub(super) fn read(text: &str) -> Vec<PlacedToken> {
    let mut stream = Stream { text, offset: 0 };
    let mut state = TokenizeState::default();
    let mut position = Position::START;
    let mut tokens: Vec<PlacedToken> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    loop {
        let start = stream.offset;
        let (token, _) = get_next_token(&mut stream, &mut state, &mut position);
        let bracket = open.last().copied();
        match token {
            Token::EOF | Token::LexError(_) => return tokens,
            Token::LeftBrace
            | Token::MapStart
            | Token::LeftParen
            | Token::LeftBracket
            | Token::QuestionBracket => {
                open.push(tokens.len());
            }
            Token::RightBrace | Token::RightParen | Token::RightBracket => {
                // Only the parser knows that text goes on after the `}` of a `${…}`.
                let before = open.pop().and_then(|opener| tokens.get(opener.checked_sub(1)?));
                if before.is_some_and(|before| matches!(before.token, Token::InterpolatedString(_))) {
                    state.is_within_text_terminated_by = Some("`".into());
                }
            }
            _ => {}
        }
        tokens.push(PlacedToken { token, bytes: start..stream.offset, bracket });
    }
}

/// rhai's own stream gives only lines and columns, and those only up to 65,535.
struct Stream<'a> {
    text: &'a str,
    offset: usize,
}

impl InputStream for Stream<'_> {
    fn unget(&mut self, letter: char) {
        self.offset = self.offset.saturating_sub(letter.len_utf8());
    }

    fn get_next(&mut self) -> Option<char> {
        self.peek_next().inspect(|letter| self.offset += letter.len_utf8())
    }

    fn peek_next(&mut self) -> Option<char> {
        self.text.get(self.offset..)?.chars().next()
    }
}
