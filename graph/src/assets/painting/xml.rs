//! Reads the XML that lists a painting's layers.

use std::str::FromStr;

use roxmltree::{Document, Node};

use super::Damage;
use crate::assets::parse_xml;

/// Parses the text of the archive's file `name`.
pub(in crate::assets) fn parse_member<'a>(name: &str, text: &'a str) -> Result<Document<'a>, Damage> {
    parse_xml(text).map_err(|error| Damage::undecodable(format!("`{name}` {error}")))
}

/// The elements of this name that lie directly in another.
pub(in crate::assets) fn children<'a, 'input>(
    parent: Node<'a, 'input>,
    name: &'static str,
) -> impl DoubleEndedIterator<Item = Node<'a, 'input>> {
    parent.children().filter(move |child| child.tag_name().name() == name)
}

/// An attribute's value, if it is there. Some programs write the decimal comma of their language.
pub(in crate::assets) fn number<T: FromStr>(
    element: Node<'_, '_>,
    name: &'static str,
) -> Result<Option<T>, Damage> {
    let text = element.attribute(name).map(str::trim).filter(|text| !text.is_empty());
    text.map(|text| text.replace(',', ".").parse().map_err(|_| Damage::NotANumber(name))).transpose()
}
