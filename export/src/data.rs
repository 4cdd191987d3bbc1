//! A node's own data, for a PICO-8 cart to play.

use std::path::{Path, PathBuf};

use flipwire_graph::{Cancel, Compiled, Diagnostic, PenCode, Value, to_pico8};

use crate::{
    ExportError, Overwrite,
    destination::{Destination, Kind},
};

/// A format that holds one node's data, not frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DataFormat {
    /// A `spline`'s points, as PICO-8's spline editor copies them.
    Pico8Spline,
    /// What a `handwriting` or `pen_code` writes, as raw bytes.
    PenBytes(PenCode),
    /// The same bytes, as a Lua string literal.
    PenLua(PenCode),
}

impl DataFormat {
    /// The types of node that it can hold.
    pub fn node_types(self) -> &'static [&'static str] {
        match self {
            Self::Pico8Spline => &["spline"],
            Self::PenBytes(_) | Self::PenLua(_) => &["handwriting", "pen_code"],
        }
    }

    /// The file's content for the node `id`.
    pub fn encode(self, compiled: &Compiled, id: &str) -> Result<Vec<u8>, ExportError> {
        Ok(match self {
            Self::Pico8Spline => match compiled.value(&format!("{id}.path"))? {
                Value::Path(path) => format!("{}\n", to_pico8(path.at(0.0)?.as_ref())).into_bytes(),
                _ => return Err(ExportError::Unsuitable(format!("`{id}` is not a spline"))),
            },
            Self::PenBytes(form) => compiled.pen_code(id, form)?,
            Self::PenLua(form) => lua_string(&compiled.pen_code(id, form)?).into_bytes(),
        })
    }

    /// Writes the node `id` to a file that is not one of `protected`, and returns its size in bytes.
    pub fn write(
        self,
        compiled: &Compiled,
        id: &str,
        path: &Path,
        protected: &[PathBuf],
    ) -> Result<usize, ExportError> {
        self.write_over(compiled, id, path, protected, &Overwrite::Any)
    }

    /// As [`write`](Self::write), but it replaces only what `overwrite` allows.
    pub fn write_over(
        self,
        compiled: &Compiled,
        id: &str,
        path: &Path,
        protected: &[PathBuf],
        overwrite: &Overwrite,
    ) -> Result<usize, ExportError> {
        let bytes = self.encode(compiled, id)?;
        let mut destination = Destination::new(path, Kind::Data(self), protected, overwrite);
        destination.stage(path, |out| Ok(out.write_all(&bytes)?))?;
        destination.commit(None, &Cancel::default()).map(|_| bytes.len())
    }
}

impl From<Diagnostic> for ExportError {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Node(Box::new(diagnostic))
    }
}

/// Capitals are escaped too, as PICO-8 changes their case on pasting. Escapes always have three digits, so
/// that a digit may follow one.
fn lua_string(bytes: &[u8]) -> String {
    let spell = |&byte: &u8| match byte {
        b'"' | b'\\' | b'A'..=b'Z' | ..b' ' | 0x7f.. => format!("\\{byte:03}"),
        plain => char::from(plain).to_string(),
    };
    format!("\"{}\"\n", bytes.iter().map(spell).collect::<String>())
}

/// The bytes of which [`lua_string`] makes exactly this text, if there are any.
pub(crate) fn lua_bytes(text: &str) -> Option<Vec<u8>> {
    let text = text.trim_end();
    let mut pieces = text.strip_prefix('"')?.strip_suffix('"')?.split('\\');
    let mut bytes = pieces.next()?.as_bytes().to_vec();
    for piece in pieces {
        let (digits, plain) = piece.split_at_checked(3)?;
        bytes.push(digits.parse().ok()?);
        bytes.extend(plain.as_bytes());
    }
    (lua_string(&bytes).trim_end() == text).then_some(bytes)
}
