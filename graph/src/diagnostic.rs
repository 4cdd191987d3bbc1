//! What is wrong with a project, and where.

use std::fmt;

use crate::{Location, TimeError};

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The result is probably not what was meant.
    Warning,
    /// The node, and all that read from it, have no result.
    Error,
}

/// An edit that would mend a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fix {
    /// Put a `trim` node on the wire into the port.
    InsertTrim,
    /// Choose the file that the port names again.
    Relink,
    /// Set the port to one of its choices, as leaving it unset is ambiguous.
    Choose,
    /// Switch on the port, which is a toggle.
    SwitchOn,
    /// Take the node out, as it changes nothing.
    Remove,
    /// Give the node `"jump_is_meant": true`, so that the loop check passes over it.
    MarkAsMeant,
}

/// Why work ended without a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    Fault,
    Cancelled,
}

/// A problem, with the node and port at fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// The node's id, or `None` if the fault lies in the canvas or the outputs.
    pub node: Option<String>,
    /// The port, if one is to blame.
    pub port: Option<String>,
    /// What is wrong, and how to mend it.
    pub message: String,
    /// The place in a script, if one is at fault. The message shows it too.
    pub location: Option<Box<Location>>,
    /// An edit that mends it.
    pub fix: Option<Fix>,
    pub(crate) cause: Cause,
}

impl Diagnostic {
    /// An error, for a node's build function to return.
    pub fn error(message: impl fmt::Display) -> Self {
        Self {
            severity: Severity::Error,
            node: None,
            port: None,
            message: message.to_string(),
            location: None,
            fix: None,
            cause: Cause::Fault,
        }
    }

    pub(crate) fn cancelled() -> Self {
        Self { cause: Cause::Cancelled, ..Self::error("cancelled") }
    }

    /// Whether the work was stopped by its [`Cancel`](crate::Cancel) flag, and nothing is wrong with the project.
    pub fn is_cancelled(&self) -> bool {
        self.cause == Cause::Cancelled
    }

    pub(crate) fn warning(message: impl fmt::Display) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// The same problem, laid at a port.
    #[must_use]
    pub fn on(self, port: &str) -> Self {
        Self { port: Some(port.to_owned()), ..self }
    }

    pub(crate) fn with_fix(self, fix: Fix) -> Self {
        Self { fix: Some(fix), ..self }
    }

    pub(crate) fn in_node(self, id: &str) -> Self {
        Self { node: Some(id.to_owned()), ..self }
    }
}

impl From<String> for Diagnostic {
    fn from(message: String) -> Self {
        Self::error(message)
    }
}

impl From<TimeError> for Diagnostic {
    fn from(error: TimeError) -> Self {
        Self { fix: (error == TimeError::Endless).then_some(Fix::InsertTrim), ..Self::error(error) }
    }
}

impl From<crate::limits::LimitError> for Diagnostic {
    fn from(error: crate::limits::LimitError) -> Self {
        Self::error(error)
    }
}

impl From<crate::SampleError> for Diagnostic {
    fn from(error: crate::SampleError) -> Self {
        let cause = if error.is_cancelled() { Cause::Cancelled } else { Cause::Fault };
        Self { location: error.location().cloned().map(Box::new), cause, ..Self::error(error) }
    }
}

/// Lays an error at a port.
pub(crate) trait OnPort<T> {
    fn on(self, port: &str) -> Result<T, Diagnostic>;
}

impl<T, E: Into<Diagnostic>> OnPort<T> for Result<T, E> {
    fn on(self, port: &str) -> Result<T, Diagnostic> {
        self.map_err(|error| error.into().on(port))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Error { "error" } else { "warning" })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.node, &self.port) {
            (Some(node), Some(port)) => write!(f, "node `{node}`, port `{port}`: ")?,
            (Some(node), None) => write!(f, "node `{node}`: ")?,
            (None, _) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Diagnostic {}
