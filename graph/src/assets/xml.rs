//! Reads XML as art tools write it.

use super::error::XmlError;

pub(crate) fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, XmlError> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    // Some packers put a comment before the declaration, where XML allows nothing.
    let text = text.trim_start();
    let past_comment = text.strip_prefix("<!--").and_then(|rest| rest.split_once("-->"));
    let declared = past_comment.map(|(_, rest)| rest.trim_start()).filter(|rest| rest.starts_with("<?xml"));
    roxmltree::Document::parse_with_options(declared.unwrap_or(text), options)
        .map_err(|error| XmlError(error.to_string()))
}
