//! What hands add to JSON: comments and trailing commas.

pub(crate) struct Comment {
    pub(crate) text: String,
    /// The keys that lead to what it is about.
    pub(crate) path: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("a comment that starts with /* is never closed by */")]
pub(crate) struct UnclosedComment;

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    plain: Vec<u8>,
    comments: Vec<Comment>,
    /// How many of the comments are known to be about something.
    placed: usize,
    /// For each open bracket, the key that is being read inside it.
    path: Vec<String>,
    /// The path of the last value, while its line goes on.
    on_this_line: Option<Vec<String>>,
    last_string: &'a str,
    /// A comma that follows a value, and that nothing has followed yet.
    open_comma: Option<usize>,
    last_sign: u8,
}

/// The text with spaces in their place, so that an error in it keeps its line and column.
pub(crate) fn split(text: &str) -> Result<(Vec<u8>, Vec<Comment>), UnclosedComment> {
    let mut scanner = Scanner { text, plain: text.into(), ..Scanner::default() };
    let mut at = 0;
    while at < text.len() {
        at = scanner.step(at)?;
    }
    Ok((scanner.plain, scanner.comments))
}

impl Scanner<'_> {
    /// Nothing that a comment can be about lies deeper.
    const DEEPEST: usize = 4;

    /// Returns where the next token starts.
    fn step(&mut self, at: usize) -> Result<usize, UnclosedComment> {
        let (text, sign) = (self.text, self.text.as_bytes()[at]);
        let mut end = at + 1;
        match &text.as_bytes()[at..] {
            [b'/', b'/', ..] => {
                return Ok(
                    self.comment(at, text[at..].find(['\n', '\r']).map_or(text.len(), |length| at + length))
                );
            }
            [b'/', b'*', ..] => {
                let length = text[at + 2..].find("*/").ok_or(UnclosedComment)?;
                return Ok(self.comment(at, at + length + 4));
            }
            [b'\n' | b'\r' | b' ' | b'\t', ..] => {
                self.on_this_line.take_if(|_| matches!(sign, b'\n' | b'\r'));
                return Ok(end);
            }
            [b'"', ..] => {
                while let Some(&byte) = text.as_bytes().get(end) {
                    end += if byte == b'\\' { 2 } else { 1 };
                    if byte == b'"' {
                        break;
                    }
                }
                self.last_string = text.get(at..end).unwrap_or_default();
            }
            [b':', ..] => {
                self.path.pop();
                self.path.push(serde_json::from_str(self.last_string).unwrap_or_default());
                self.place_comments();
            }
            [b'{' | b'[', ..] => self.path.push(String::new()),
            [b'}' | b']', ..] => {
                self.open_comma.into_iter().for_each(|comma| self.plain[comma] = b' ');
                self.place_comments();
                self.path.pop();
            }
            _ => {}
        }
        self.open_comma = Some(at).filter(|_| sign == b',' && !b"{[,:".contains(&self.last_sign));
        self.last_sign = sign;
        if matches!(sign, b':' | b'}' | b']') {
            self.on_this_line = Some(self.here());
        }
        Ok(end)
    }

    /// One that follows a value on its line is about that, and any other about what comes next.
    fn comment(&mut self, start: usize, end: usize) -> usize {
        let whole = &self.text[start..end];
        let inner = if whole.starts_with("/*") { &whole[2..whole.len() - 2] } else { &whole[2..] };
        let lines: Vec<&str> = inner.trim().lines().map(str::trim).collect();
        self.comments
            .extend((!lines.is_empty()).then(|| Comment { text: lines.join("\n"), path: Vec::new() }));
        if let Some(path) = &self.on_this_line {
            self.comments[self.placed..].iter_mut().for_each(|comment| comment.path.clone_from(path));
            self.placed = self.comments.len();
        }
        self.plain[start..end].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
        end
    }

    fn place_comments(&mut self) {
        for index in std::mem::replace(&mut self.placed, self.comments.len())..self.comments.len() {
            self.comments[index].path = self.here();
        }
    }

    fn here(&self) -> Vec<String> {
        self.path.iter().take(Self::DEEPEST).cloned().collect()
    }
}
