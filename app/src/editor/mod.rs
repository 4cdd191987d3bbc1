//! The editor, in four floors. Each uses only those before it: `project`, `preview`, `panels`, `shell`.

mod panels;
mod preview;
mod project;
mod shell;
#[cfg(test)]
mod tests;

pub(crate) use self::shell::{EditorError, bench, run};
