//! Rewrites the newer forms of CSS colour, which the renderer would paint black, as `#rrggbbaa`.

use std::{collections::BTreeSet, ops::Range};

use color::Srgb;
use roxmltree::{Document, Node};
use rustc_hash::FxHashMap;

const COLOR_PROPERTIES: [&str; 6] =
    ["fill", "stroke", "color", "stop-color", "flood-color", "lighting-color"];
/// How many variables may lead one to another.
const MAX_INDIRECTIONS: usize = 8;
/// A longer value is no colour.
const MAX_VALUE_BYTES: usize = 256;

pub(super) struct Plain {
    /// The whole file.
    pub(super) text: String,
    /// The colours that could not be rewritten.
    pub(super) unknown: BTreeSet<String>,
}

/// A property or an attribute, and where in the file its value lies.
struct Declaration<'a> {
    name: &'a str,
    value: Range<usize>,
}

/// The value of each CSS variable, or `None` if it has several, as for a light and a dark theme.
type Variables<'a> = FxHashMap<&'a str, Option<&'a str>>;

pub(super) fn in_plain_form(xml: &Document<'_>) -> Plain {
    let source = xml.input_text();
    let mut declarations: Vec<Declaration<'_>> = xml.descendants().flat_map(declarations).collect();
    declarations.sort_by_key(|declaration| declaration.value.start);
    let mut variables = Variables::default();
    for Declaration { name, value } in
        declarations.iter().filter(|declaration| declaration.name.starts_with("--"))
    {
        let value = source[value.clone()].trim();
        variables.entry(name).or_insert(Some(value)).take_if(|known| *known != value);
    }
    let mut plain = Plain { text: String::with_capacity(source.len()), unknown: BTreeSet::new() };
    let mut copied = 0;
    for Declaration { name, value: range } in declarations {
        let value = source[range.clone()].trim();
        let (range, replacement) = if name.starts_with("--") {
            // The renderer would stop reading at a variable, and lose all that follows it.
            (source[..range.start].rfind(name).unwrap_or(range.start)..range.end, Some("x:0".to_owned()))
        } else if COLOR_PROPERTIES.contains(&name) && !is_plain(value) {
            (range, rewritten(value, &variables, MAX_INDIRECTIONS))
        } else {
            continue;
        };
        match replacement {
            Some(replacement) if range.start >= copied => {
                plain.text.extend([&source[copied..range.start], &replacement]);
                copied = range.end;
            }
            // Browsers pass over a word that is no colour, too.
            None if value.contains('(') => {
                plain.unknown.insert(value.chars().take(MAX_VALUE_BYTES).collect());
            }
            _ => {}
        }
    }
    plain.text.push_str(&source[copied..]);
    plain
}

/// Whether it is the text inside a `<style>`.
pub(super) fn is_style_sheet(node: Node<'_, '_>) -> bool {
    node.is_text() && node.parent().is_some_and(|parent| parent.tag_name().name() == "style")
}

fn declarations<'a>(node: Node<'_, 'a>) -> Vec<Declaration<'a>> {
    let source = node.document().input_text();
    if node.tag_name().name() == "style" {
        return css_declarations(source, node.range());
    }
    let of_attribute = |attribute: roxmltree::Attribute<'_, 'a>| {
        // The parser's own range for the value is right only if no spaces stand round the sign.
        let whole = attribute.range();
        let quote = source[whole.clone()].find(['"', '\'']).unwrap_or_default();
        let value = whole.start + quote + 1..whole.end - 1;
        match attribute.name() {
            "style" => css_declarations(source, value),
            name => vec![Declaration { name, value }],
        }
    };
    let matters = |attribute: &roxmltree::Attribute<'_, 'a>| {
        attribute.name() == "style" || COLOR_PROPERTIES.contains(&attribute.name())
    };
    node.attributes().filter(matters).flat_map(of_attribute).collect()
}

fn css_declarations(source: &str, within: Range<usize>) -> Vec<Declaration<'_>> {
    let mut found = Vec::new();
    let mut start = within.start;
    for piece in source[within].split([';', '{', '}', '!']) {
        if let Some((before, value)) = piece.split_once(':') {
            let name =
                before.trim_end().rsplit(|letter: char| letter.is_whitespace() || letter == '/').next();
            let value_start = start + before.len() + 1;
            found.push(Declaration {
                name: name.unwrap_or_default(),
                value: value_start..value_start + value.len(),
            });
        }
        start += piece.len() + 1;
    }
    found
}

/// Whether the renderer reads it. A link may be spelt with entities, and an ICC colour follows a plain one.
fn is_plain(value: &str) -> bool {
    svgtypes::Paint::from_str(value).is_ok() || value.starts_with("url(") || value.contains("icc-color(")
}

fn rewritten(value: &str, variables: &Variables<'_>, indirections: usize) -> Option<String> {
    let value = Some(value.trim()).filter(|value| value.len() <= MAX_VALUE_BYTES)?;
    if is_plain(value) {
        // It moves to another place in the file, where it must still be only text.
        return (!value.contains(['"', '\'', '<', '>', '&', '{', '}'])).then(|| value.to_owned());
    }
    if value.eq_ignore_ascii_case("currentColor") {
        return Some("currentColor".to_owned());
    }
    let inside = |function: &str| value.strip_prefix(function)?.strip_suffix(')');
    let inner = if let Some(arguments) = inside("var(") {
        let (name, fallback) =
            arguments.split_once(',').map_or((arguments, None), |(name, rest)| (name, Some(rest)));
        variables.get(name.trim()).copied().unwrap_or(fallback)?
    } else if let Some(arguments) = inside("light-dark(") {
        first_argument(arguments)
    } else {
        let color = color::parse_color(value).ok()?.to_alpha_color::<Srgb>().to_rgba8();
        return Some(format!("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a));
    };
    rewritten(inner, variables, indirections.checked_sub(1)?)
}

fn first_argument(arguments: &str) -> &str {
    let mut depth = 0;
    let is_last_letter = |letter: char| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        letter == ',' && depth == 0
    };
    arguments.split(is_last_letter).next().unwrap_or(arguments)
}
