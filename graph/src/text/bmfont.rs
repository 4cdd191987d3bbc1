//! Reads AngelCode's BMFont files: text, XML, binary and JSON. Their many writers leave out fields and add their own,
//! so only what is needed is looked at.

use std::collections::BTreeMap;

use kurbo::Vec2;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::FontError;
use crate::{
    Cell,
    assets::{ReadError, decode_leniently, parse_xml},
    limits,
};

/// Distances are in pixels.
#[derive(Default)]
pub(crate) struct BmFont {
    pub(super) size: f64,
    pub(super) line_height: f64,
    /// From the top of a line to its baseline.
    pub(super) base: f64,
    /// Each page's image, relative to the font's file.
    pub(crate) pages: BTreeMap<u32, String>,
    pub(super) letters: FxHashMap<u32, Letter>,
    pub(super) kerning: FxHashMap<[u32; 2], f64>,
}

pub(super) struct Letter {
    pub(super) page: u32,
    pub(super) cell: Cell,
    /// From the pen, at the top of the line.
    pub(super) offset: Vec2,
    pub(super) advance: f64,
}

/// One line of the text form, or its like in another.
struct Record<'a> {
    kind: &'a str,
    numbers: Vec<(&'a str, f64)>,
    file: Option<&'a str>,
}

/// A field of the binary form: its name, its offset, its size in bytes, and whether it has a sign.
type Field = (&'static str, usize, usize, bool);

const INFO: [Field; 1] = [("size", 0, 2, true)];
const COMMON: [Field; 3] = [("lineHeight", 0, 2, false), ("base", 2, 2, false), ("packed", 10, 1, false)];
const CHAR: [Field; 9] = [
    ("id", 0, 4, true),
    ("x", 4, 2, false),
    ("y", 6, 2, false),
    ("width", 8, 2, false),
    ("height", 10, 2, false),
    ("xoffset", 12, 2, true),
    ("yoffset", 14, 2, true),
    ("xadvance", 16, 2, true),
    ("page", 18, 1, false),
];
const KERNING: [Field; 3] = [("first", 0, 4, false), ("second", 4, 4, false), ("amount", 8, 2, true)];

impl BmFont {
    /// `None` if the file is no BMFont.
    pub(crate) fn read(bytes: &[u8]) -> Option<Result<Self, FontError>> {
        let mut font = Self::default();
        let added = if let Some(blocks) = bytes.strip_prefix(b"BMF") {
            font.add_binary(blocks)
        } else if skrifa::font::Format::new(bytes).is_some() || bytes.starts_with(b"wOF") {
            return None;
        } else {
            let text = Some(decode_leniently(bytes)).filter(|text| text.contains("lineHeight"))?;
            match text.trim_start().chars().next() {
                Some('<') => font.add_xml(&text),
                Some('{') => font.add_json(&text),
                _ => text.split(['\n', '\r']).try_for_each(|line| font.add(&Record::of_line(line))),
            }
        };
        Some(added.and_then(|()| font.finished()))
    }

    fn finished(mut self) -> Result<Self, FontError> {
        if self.size < 1.0 {
            self.size = self.line_height;
        }
        if self.pages.is_empty() {
            self.pages.insert(0, String::new());
        }
        if self.letters.is_empty() || self.size < 1.0 {
            return Err(FontError::NoLetters);
        }
        Ok(self)
    }

    fn add(&mut self, record: &Record<'_>) -> Result<(), FontError> {
        let number = |key| record.number(key).unwrap_or_default();
        let needed = |key| {
            record.number(key).ok_or_else(|| FontError::MissingNumber { record: record.kind.to_owned(), key })
        };
        // The letter that stands in for missing ones is -1, which this makes 0.
        let code = |key| needed(key).map(|id| id as u32);
        match record.kind {
            // A size below 0 is the height of the letters, and not of their cells.
            "info" => self.size = number("size").abs(),
            "common" if number("packed") != 0.0 => return Err(FontError::Packed),
            "common" => {
                self.line_height = needed("lineHeight")?;
                self.base = record.number("base").unwrap_or(self.line_height);
            }
            "distanceField" => return Err(FontError::DistanceField),
            "page" => {
                drop(self.pages.insert(number("id") as u32, record.file.unwrap_or_default().to_owned()))
            }
            "char" => {
                let cell = Cell { origin: [code("x")?, code("y")?], size: [code("width")?, code("height")?] };
                let offset = Vec2::new(number("xoffset"), number("yoffset"));
                let letter =
                    Letter { page: number("page") as u32, cell, offset, advance: needed("xadvance")? };
                self.letters.insert(code("id")?, letter);
            }
            "kerning" => drop(self.kerning.insert([code("first")?, code("second")?], number("amount"))),
            _ => {}
        }
        let count = self.pages.len() + self.letters.len() + self.kerning.len();
        Ok(limits::FONT_RECORDS.check(count)?)
    }

    fn add_xml(&mut self, text: &str) -> Result<(), FontError> {
        parse_xml(text).map_err(ReadError::Xml)?.descendants().try_for_each(|node| {
            let fields = node.attributes().map(|attribute| (attribute.name(), attribute.value()));
            self.add(&Record::of_texts(node.tag_name().name(), fields))
        })
    }

    fn add_json(&mut self, text: &str) -> Result<(), FontError> {
        let root: Json = serde_json::from_str(text).map_err(|error| ReadError::Json(error.to_string()))?;
        let items = |key: &str| root[key].as_array().into_iter().flatten();
        for (id, file) in (0..).zip(items("pages")) {
            self.pages.insert(id, file.as_str().unwrap_or_default().to_owned());
        }
        let lone =
            ["info", "common", "distanceField"].into_iter().filter_map(|kind| Some((kind, root.get(kind)?)));
        let listed =
            items("chars").map(|item| ("char", item)).chain(items("kernings").map(|item| ("kerning", item)));
        lone.chain(listed).try_for_each(|(kind, json)| {
            let fields = json.as_object().into_iter().flatten();
            let numbers = fields.filter_map(|(key, value)| Some((key.as_str(), value.as_f64()?))).collect();
            self.add(&Record { kind, numbers, file: None })
        })
    }

    fn add_binary(&mut self, blocks: &[u8]) -> Result<(), FontError> {
        let mut rest = blocks.strip_prefix(&[3]).ok_or(FontError::OldVersion)?;
        while let Some((&[kind, a, b, c, d], after)) = rest.split_first_chunk() {
            let block;
            (block, rest) = after
                .split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)
                .ok_or(ReadError::CutShort)?;
            let mut add_each = |kind, fields: &[Field], size: usize| {
                block
                    .chunks(size.max(1))
                    .try_for_each(|bytes| self.add(&Record::of_bytes(kind, fields, bytes)))
            };
            match kind {
                1 => add_each("info", &INFO, block.len())?,
                2 => add_each("common", &COMMON, block.len())?,
                3 => {
                    let names = block.split(|byte| *byte == 0).filter(|name| !name.is_empty());
                    self.pages.extend((0..=u8::MAX.into()).zip(names.map(decode_leniently)));
                }
                4 => add_each("char", &CHAR, 20)?,
                5 => add_each("kerning", &KERNING, 10)?,
                _ => {}
            }
        }
        Ok(())
    }
}

impl<'a> Record<'a> {
    /// A number that no font could mean counts as missing.
    fn number(&self, key: &str) -> Option<f64> {
        let found = self.numbers.iter().find(|(own, _)| *own == key).map(|(_, number)| *number);
        // Some writers give the stand-in letter's -1 as an unsigned number.
        let found = found.map(|number| if number == f64::from(u32::MAX) { -1.0 } else { number });
        found.filter(|number| number.abs() <= limits::COORDINATE.max() as f64)
    }

    fn of_texts(kind: &'a str, fields: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut record = Self { kind, numbers: Vec::new(), file: None };
        for (key, value) in fields {
            record.file = record.file.or((key == "file").then_some(value));
            record.numbers.extend(value.trim().parse().map(|number| (key, number)));
        }
        record
    }

    fn of_line(line: &'a str) -> Self {
        let (kind, mut rest) = line.trim().split_once(char::is_whitespace).unwrap_or_default();
        let next_field = || {
            let (before, after) = rest.split_once('=')?;
            let value;
            (value, rest) = match after.trim_start().strip_prefix('"') {
                Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                None => after.split_at(after.find(char::is_whitespace).unwrap_or(after.len())),
            };
            Some((before.split_whitespace().next_back().unwrap_or_default(), value))
        };
        Self::of_texts(kind, std::iter::from_fn(next_field))
    }

    fn of_bytes(kind: &'a str, fields: &[Field], bytes: &[u8]) -> Self {
        let read = |&(key, offset, size, is_signed): &Field| {
            let little_endian = bytes.get(offset..offset + size)?;
            let start = if is_signed && little_endian[size - 1] > 127 { -1.0 } else { 0.0 };
            Some((key, little_endian.iter().rfold(start, |number, byte| number * 256.0 + f64::from(*byte))))
        };
        Self { kind, numbers: fields.iter().filter_map(read).collect(), file: None }
    }
}
