//! Encodes what a pen node writes.

use super::Compiled;
use crate::{
    Diagnostic, PenCode, PenEncoding, PenVariant, Wire,
    ink::{Ink, Stamps, code},
};

impl Compiled {
    /// What the `handwriting` or `pen_code` node `id` writes, as a byte code.
    ///
    /// Positions are rounded to pixels, and every stamp lands within 1/120 s of its time. A width that is
    /// animated is taken at the end of the writing.
    pub fn pen_code(&self, id: &str, form: PenCode) -> Result<Vec<u8>, Diagnostic> {
        self.value(id)?;
        let error = |message: &dyn std::fmt::Display| Diagnostic::error(message).in_node(id);
        let stamps = match &self.follow(Wire::new(id))?.0.findings.ink {
            Some(Ink::Stamps(stamps)) => stamps.clone(),
            Some(Ink::Strokes { strokes, width }) => Stamps::of(strokes, width.at(strokes.seconds())?)
                .map_err(|limit| error(&format!("the writing is out of range, {limit}")))?
                .into(),
            None => return Err(error(&"only `handwriting` and `pen_code` can be encoded")),
        };
        code::encode(&stamps, form).map_err(|cause| error(&cause))
    }
}

impl PenCode {
    /// Whether the bytes could have come from [`Compiled::pen_code`], in any form.
    ///
    /// A pen code has no signature, and plain text reads as one. So what looks like text is ruled out, and so is
    /// padding, which an export would have written as a repeat.
    pub fn is_export(bytes: &[u8]) -> bool {
        const ESCAPE: u8 = 0x1b;
        let is_binary = |byte: &u8| *byte < b' ' && !byte.is_ascii_whitespace() && *byte != ESCAPE;
        let is_text = !bytes.iter().any(is_binary) || matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
        let is_padded = bytes.windows(8).any(|run| run.iter().all(|byte| *byte == run[0]));
        let decodes = |encoding| {
            [PenVariant::Konstantinos, PenVariant::Metavlitos]
                .into_iter()
                .any(|variant| code::decode(bytes, Self { encoding, variant }).is_ok())
        };
        !is_text && !is_padded && (decodes(PenEncoding::Isidore) || decodes(PenEncoding::Roxana))
    }
}
