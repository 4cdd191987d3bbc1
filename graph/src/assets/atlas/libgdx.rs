//! The `.atlas` files of libGDX and Spine, in their older and newer forms.

use kurbo::{Point, Size, Vec2};

use super::{Atlas, AtlasError, FrameError, Page, numbers, region::Region};
use crate::assets::ReadError;

/// A name on a line of its own, and the `key: value` lines after it.
struct Section<'a> {
    name: &'a str,
    fields: Vec<(&'a str, &'a str)>,
}

pub(super) fn is_one(text: &str) -> bool {
    lines(text).filter_map(|line| line.split_once(':')).any(|(key, _)| ["xy", "bounds"].contains(&key.trim()))
}

pub(super) fn parse(text: &str) -> Result<Atlas, ReadError> {
    let mut atlas = Atlas::default();
    for section in sections(text) {
        if section.get("xy").or(section.get("bounds")).is_none() {
            let is_premultiplied = section.get("pma") == Some("true");
            atlas.pages.push(Page {
                image: Some(section.name.to_owned()),
                size: section.numbers("size").ok().flatten(),
                is_premultiplied,
            });
            continue;
        }
        let page = atlas.pages.len().checked_sub(1).ok_or(AtlasError::NoImage)?;
        let region = section.region().map_err(|error| error.in_frame(section.name))?;
        atlas.regions.push(Region { page, ..region });
    }
    Ok(atlas)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

fn sections(text: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for line in lines(text) {
        match (line.split_once(':'), sections.last_mut()) {
            (Some((key, value)), Some(section)) => section.fields.push((key.trim(), value.trim())),
            (Some(_), None) => {}
            (None, _) => sections.push(Section { name: line, fields: Vec::new() }),
        }
    }
    sections
}

impl Section<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.fields.iter().find(|(own, _)| *own == key).map(|(_, value)| *value)
    }

    fn numbers<const N: usize>(&self, key: &'static str) -> Result<Option<[f64; N]>, FrameError> {
        let read = |text| numbers(text).ok_or_else(|| FrameError::bad_value(key, text));
        self.get(key).map(read).transpose()
    }

    /// Four numbers, which the older form gives as two pairs.
    fn rectangle(
        &self,
        key: &'static str,
        [corner, size]: [&'static str; 2],
    ) -> Result<Option<[f64; 4]>, FrameError> {
        let [x, y] = self.numbers(corner)?.unwrap_or_default();
        Ok(self.numbers(key)?.or(self.numbers(size)?.map(|[width, height]| [x, y, width, height])))
    }

    fn region(&self) -> Result<Region, FrameError> {
        let [x, y, width, height] =
            self.rectangle("bounds", ["xy", "size"])?.ok_or(FrameError::Missing("size"))?;
        let trim =
            self.rectangle("offsets", ["offset", "orig"])?.filter(|[.., across, down]| across * down > 0.0);
        let [left, bottom, full_width, full_height] = trim.unwrap_or([0.0, 0.0, width, height]);
        // These count anticlockwise.
        let quarter_turns = match self.get("rotate") {
            None | Some("false" | "0") => 0,
            Some("true" | "90") => 3,
            Some("180") => 2,
            Some("270") => 1,
            Some(other) => return Err(FrameError::bad_value("rotate", other)),
        };
        let name = match self.numbers("index")? {
            Some([index]) if index >= 0.0 => format!("{}_{index}", self.name),
            _ => self.name.to_owned(),
        };
        let share = |[x, y]: [f64; 2]| Vec2::new(x / full_width, 1.0 - y / full_height);
        Ok(Region {
            name,
            origin: Point::new(x, y),
            size: Size::new(width, height),
            quarter_turns,
            full_size: Some(Size::new(full_width, full_height)),
            offset: Vec2::new(left, full_height - height - bottom),
            pivot: self.numbers("origin")?.map(share).filter(|pivot| pivot.is_finite()),
            ..Region::default()
        })
    }
}
