//! Encodes what a pen node writes.

use super::Compiled;
use crate::{
    Diagnostic, PenCode, Wire,
    ink::{Ink, Stamps, code},
};

impl Compiled {
    /// What the `handwriting` or `pen_code` node `id` writes, as a byte code.
    ///
    /// Positions are rounded to pixels, and every stamp lands within 1/120 s of its time. A width that is
    /// animated is taken at the end of the writing.
    pub fn pen_code(&self, id: &str, form: PenCode) -> Result<Vec<u8>, Diagnostic> {
        self.value(id)?;
        let encoded = match &self.follow(Wire::new(id))?.0.findings.ink {
            Some(Ink::Stamps(stamps)) => code::encode(stamps, form),
            Some(Ink::Strokes { strokes, width }) => Stamps::of(strokes, width.at(strokes.seconds())?)
                .map_err(|error| format!("the writing is out of range, {error}"))
                .and_then(|stamps| code::encode(&stamps, form)),
            None => Err("only `handwriting` and `pen_code` can be encoded".to_owned()),
        };
        encoded.map_err(|message| Diagnostic::error(message).in_node(id))
    }
}
