//! The faces in a font file: a collection's fonts, and a variable font's named styles.

use std::{error::Error, io::Read};

use indexmap::IndexSet;
use skrifa::{
    Font, Tag,
    font::{Blob, Format},
    raw::types::NameId,
};

use super::{FontError, OutlineFont};
use crate::{assets::ReadError, limits, suggest};

const WEIGHT: Tag = Tag::new(b"wght");

/// At least one.
pub(crate) struct Faces(Vec<Face>);

#[derive(Clone)]
pub(crate) struct Face {
    /// Such as `Inter Bold`.
    full_name: String,
    /// Such as `Bold`.
    style_name: String,
    font: Font,
    named_style: Option<u32>,
}

impl Faces {
    pub(crate) fn read(bytes: Vec<u8>) -> Result<Self, FontError> {
        if bytes.is_empty() {
            return Err(ReadError::Empty.into());
        }
        let bytes = unpacked(bytes)?;
        let count = Format::new(&bytes).ok_or(FontError::NotAFont)?.num_fonts();
        let file = Blob::from(bytes);
        let mut faces = Vec::new();
        for index in 0..count {
            let font = Font::new(file.clone(), index)
                .filter(|font| font.num_glyphs() > 0)
                .ok_or(FontError::NotAFont)?;
            limits::FONT_FACES.check(faces.len() + 1 + font.named_instances().len() as usize)?;
            let style_name = name(&font, &[NameId::TYPOGRAPHIC_SUBFAMILY_NAME, NameId::SUBFAMILY_NAME]);
            faces.push(Face::new(&font, style_name, None));
            for style in font.named_instances().iter() {
                faces.push(Face::new(&font, name(&font, &[style.subfamily_name()]), Some(style.index())));
            }
        }
        if faces.is_empty() { Err(FontError::NotAFont) } else { Ok(Self(faces)) }
    }

    /// The names to choose from, if there is a choice.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let names: IndexSet<&str> = self.0.iter().map(|face| face.full_name.as_str()).collect();
        let is_choice = names.len() > 1;
        names.into_iter().filter(move |_| is_choice)
    }

    /// By its full name, or else by its style's.
    pub(crate) fn named(&self, wanted: &str) -> Result<&Face, FontError> {
        let find = |name: fn(&Face) -> &str| {
            self.0.iter().find(|face| name(face).eq_ignore_ascii_case(wanted.trim()))
        };
        find(|face| &face.full_name).or_else(|| find(|face| &face.style_name)).ok_or_else(|| {
            FontError::NoSuchFace { wanted: wanted.to_owned(), suggestion: suggest(wanted, self.names()) }
        })
    }

    /// The first face or, among those that differ from it only in weight, the one nearest to `weight`.
    pub(crate) fn nearest(&self, weight: Option<f64>) -> &Face {
        let first = &self.0[0];
        let Some(weight) = weight else { return first };
        let look = |face: &Face| {
            let attributes = face.font.default_attributes();
            (family(&face.font), attributes.width, attributes.style)
        };
        let distance = |face: &&Face| (face.nearest_weight(weight) - weight).abs();
        let alike = self.0.iter().filter(|face| face.named_style.is_none() && look(face) == look(first));
        alike.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(first)
    }
}

impl Face {
    fn new(font: &Font, style_name: String, named_style: Option<u32>) -> Self {
        let full_name = format!("{} {style_name}", family(font)).trim().to_owned();
        Self { full_name, style_name, font: font.clone(), named_style }
    }

    /// The weight that it really has when asked for this one.
    pub(crate) fn nearest_weight(&self, weight: f64) -> f64 {
        match self.font.axes().get_by_tag(WEIGHT) {
            Some(axis) => weight.max(axis.min_value().into()).min(axis.max_value().into()),
            None => self.font.default_attributes().weight.value().into(),
        }
    }

    pub(crate) fn font(&self, weight: Option<f64>) -> Result<OutlineFont, FontError> {
        let variations = weight.map(|weight| (WEIGHT, weight as f32));
        let builder = self.font.instance_builder();
        OutlineFont::new(match self.named_style {
            Some(index) => builder.named_instance_with_overrides(index, variations).build(),
            None => builder.variations(variations).build(),
        })
    }
}

fn family(font: &Font) -> String {
    name(font, &[NameId::TYPOGRAPHIC_FAMILY_NAME, NameId::FAMILY_NAME])
}

/// The first of these names that the font has.
fn name(font: &Font, ids: &[NameId]) -> String {
    let found = ids.iter().find_map(|id| font.names().get(*id)?.english_or_first());
    found.map(|name| name.name().to_string()).unwrap_or_default()
}

/// The font inside a web font, or else the file itself.
fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>, FontError> {
    // The crate's own inflater would trust the sizes that the file claims.
    let mut room = limits::FILE_BYTES.max();
    let mut inflate = |packed: &[u8], size: usize| -> Result<Vec<u8>, Box<dyn Error>> {
        room = room.checked_sub(size as u64).ok_or("too large")?;
        let mut table = Vec::new();
        flate2::read::ZlibDecoder::new(packed).take(size as u64).read_to_end(&mut table)?;
        Ok(table)
    };
    let font = match bytes.first_chunk() {
        Some(b"wOFF") => wuff::decompress_woff1_with_custom_z(&bytes, &mut inflate),
        Some(b"wOF2") => wuff::decompress_woff2(&bytes),
        _ => return Ok(bytes),
    };
    font.map_err(|_| FontError::DamagedWebFont)
}
