//! What scripts print.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

const MAX_LINES: usize = 500;
const MAX_LINE_CHARS: usize = 1000;

/// The latest lines that a [`Compiler`](crate::Compiler)'s scripts have printed, while building or sampling.
#[derive(Clone, Debug, Default)]
pub struct Console(Arc<Mutex<VecDeque<String>>>);

impl Console {
    /// Removes and returns the lines, oldest first.
    pub fn take(&self) -> Vec<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..).collect()
    }

    /// Control characters are escaped, so that a stranger's script cannot drive a terminal.
    pub(crate) fn print(&self, text: &str) {
        let harmless = |c: char| {
            if c.is_control() && c != '\n' { c.escape_default().to_string() } else { c.to_string() }
        };
        let mut lines = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        lines.push_back(text.chars().take(MAX_LINE_CHARS).map(harmless).collect());
        if lines.len() > MAX_LINES {
            lines.pop_front();
        }
    }
}
