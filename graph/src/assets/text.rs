//! Reads text as editors save it.

use super::error::XmlError;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, as projects and scripts are read.
pub fn decode_text(bytes: &[u8]) -> Option<String> {
    // JSON and XML start with an ASCII character, so a zero byte gives unmarked UTF-16 away.
    let (encoding, mark_length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or(match bytes {
        [0, ..] => (encoding_rs::UTF_16BE, 0),
        [_, 0, ..] => (encoding_rs::UTF_16LE, 0),
        _ => (encoding_rs::UTF_8, 0),
    });
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark_length..]).map(Into::into)
}

/// For art, in which a stray byte of an old encoding spoils at most a name.
pub(crate) fn decode_leniently(bytes: &[u8]) -> String {
    decode_text(bytes).unwrap_or_else(|| String::from_utf8_lossy(bytes).into_owned())
}

pub(crate) fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, XmlError> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    // Some packers put a comment before the declaration, where XML allows nothing.
    let text = text.trim_start();
    let past_comment = text.strip_prefix("<!--").and_then(|rest| rest.split_once("-->"));
    let declared = past_comment.map(|(_, rest)| rest.trim_start()).filter(|rest| rest.starts_with("<?xml"));
    roxmltree::Document::parse_with_options(declared.unwrap_or(text), options)
        .map_err(|error| XmlError(error.to_string()))
}
