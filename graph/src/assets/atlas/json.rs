//! The atlas JSON of Aseprite, TexturePacker and their kin.

use indexmap::IndexMap;
use kurbo::{Point, Size, Vec2};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    Atlas, AtlasError, FrameError, Page,
    region::{Polygon, Region},
    timeline::FrameTag,
};
use crate::{
    Time,
    assets::{
        Direction, ReadError,
        slice::{PatchKey, SliceKey, Slices},
    },
    json_comments,
};

/// Tools write 3 as `3`, `3.0` or `"3"`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Json")]
struct Number(f64);

#[derive(Debug, thiserror::Error)]
#[error("{0} is not a number")]
struct NotANumber(Json);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    #[serde(default, alias = "name")]
    filename: String,
    /// Its size is the one before any turn.
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Pair>,
    source_size: Option<Extent>,
    duration: Option<Number>,
    pivot: Option<Pair>,
    anchor: Option<Pair>,
    #[serde(default, rename = "verticesUV")]
    corners: Vec<[Number; 2]>,
    #[serde(default)]
    triangles: Vec<[Number; 3]>,
}

#[derive(Deserialize)]
struct Area {
    x: Number,
    y: Number,
    w: Number,
    h: Number,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Pair {
    x: Number,
    y: Number,
}

#[derive(Deserialize)]
struct Extent {
    w: Number,
    h: Number,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    app: String,
    image: Option<String>,
    frame_tags: Vec<TagEntry>,
    slices: Vec<SliceEntry>,
    #[serde(rename = "related_multi_packs")]
    related: Vec<String>,
}

#[derive(Deserialize)]
struct TagEntry {
    name: String,
    from: Number,
    to: Number,
    #[serde(default)]
    direction: String,
    repeat: Option<Number>,
}

#[derive(Deserialize)]
struct SliceEntry {
    name: String,
    keys: Vec<KeyEntry>,
}

#[derive(Deserialize)]
struct KeyEntry {
    frame: Number,
    bounds: Bounds,
    center: Option<Bounds>,
    pivot: Option<Pair>,
}

#[derive(Deserialize)]
struct Bounds {
    x: Number,
    y: Number,
    w: Option<Number>,
    h: Option<Number>,
}

pub(super) fn parse(text: &str) -> Result<Atlas, ReadError> {
    let (plain, _) = json_comments::split(text).map_err(|error| ReadError::Json(error.to_string()))?;
    let root: Json = serde_json::from_slice(&plain).map_err(|error| ReadError::Json(error.to_string()))?;
    let meta = root.get("meta").map_or(Ok(Meta::default()), Meta::deserialize);
    let meta = meta.map_err(|error| AtlasError::Meta(error.to_string()))?;
    let mut atlas = Atlas {
        related: if root["textures"].is_null() { meta.related } else { Vec::new() },
        is_from_aseprite: ["aseprite", "libresprite"].iter().any(|app| meta.app.to_lowercase().contains(app)),
        tags: meta.frame_tags.into_iter().map(TagEntry::into_tag).collect(),
        animations: animations(&root),
        ..Atlas::default()
    };
    meta.slices.iter().for_each(|slice| slice.add_to(&mut atlas.slices));
    for page in root["textures"].as_array().map_or(std::slice::from_ref(&root), Vec::as_slice) {
        atlas.regions.extend(regions(page, atlas.pages.len())?);
        let image = page["image"].as_str().map(str::to_owned).or(meta.image.clone());
        let size = Extent::deserialize(&root["meta"]["size"]).ok().map(|Extent { w, h }| [w.0, h.0]);
        atlas.pages.push(Page { image, size, is_premultiplied: false });
    }
    if meta.app == "Flipwire" {
        // Our own sheets list each frame a second time, under a bare number.
        atlas.regions.retain(|region| region.name.contains('/'));
        // Only Phaser's list has the clips that span pages, and the tags count across pages.
        atlas.animations.extend(phaser_animations(&root));
        atlas.tags.clear();
    }
    Ok(atlas)
}

fn regions(json: &Json, page: usize) -> Result<Vec<Region>, ReadError> {
    let listed: Vec<(Option<&String>, &Json)> = match &json["frames"] {
        Json::Object(hash) => hash.iter().map(|(name, entry)| (Some(name), entry)).collect(),
        Json::Array(array) => array.iter().map(|entry| (None, entry)).collect(),
        _ => return Err(AtlasError::OtherJson.into()),
    };
    let region = |(index, (key, json)): (usize, (Option<&String>, &Json))| match Entry::deserialize(json) {
        Ok(entry) => Ok(entry.into_region(key, page)),
        Err(error) => Err(FrameError::Json(error.to_string()).in_frame(key.unwrap_or(&index.to_string()))),
    };
    listed.into_iter().enumerate().map(region).collect()
}

fn animations(root: &Json) -> IndexMap<String, Vec<String>> {
    let clips = root["animations"].as_object().into_iter().flatten();
    clips.map(|(name, frames)| (name.clone(), texts(items(frames)))).collect()
}

fn phaser_animations(root: &Json) -> impl Iterator<Item = (String, Vec<String>)> {
    items(&root["anims"]).filter_map(|clip| {
        Some((clip["key"].as_str()?.to_owned(), texts(items(&clip["frames"]).map(|frame| &frame["frame"]))))
    })
}

fn items(array: &Json) -> impl Iterator<Item = &Json> {
    array.as_array().into_iter().flatten()
}

fn texts<'a>(items: impl Iterator<Item = &'a Json>) -> Vec<String> {
    items.filter_map(Json::as_str).map(str::to_owned).collect()
}

impl Entry {
    fn into_region(self, key: Option<&String>, page: usize) -> Region {
        let Area { x, y, w, h } = self.frame;
        let seconds = |milliseconds: Number| Time::from_seconds(milliseconds.0)?.over(1000)?.positive();
        Region {
            name: key.cloned().unwrap_or(self.filename),
            page,
            origin: Point::new(x.0, y.0),
            size: Size::new(w.0, h.0),
            quarter_turns: self.rotated.into(),
            full_size: self.source_size.map(|Extent { w, h }| Size::new(w.0, h.0)),
            offset: self.sprite_source_size.unwrap_or_default().into(),
            delay: self.duration.and_then(|milliseconds| seconds(milliseconds).ok()),
            pivot: self.pivot.or(self.anchor).map(Vec2::from),
            polygon: Polygon {
                corners: self.corners.iter().map(|corner| corner.map(|number| number.0)).collect(),
                triangles: self.triangles.iter().map(|corners| corners.map(|number| number.0)).collect(),
            },
        }
    }
}

impl TagEntry {
    fn into_tag(self) -> FrameTag {
        FrameTag {
            name: self.name,
            first: self.from.index(),
            last: self.to.index(),
            direction: Direction::named(&self.direction),
            repeats: self.repeat.map(|count| count.0.round() as u16).filter(|count| *count > 0),
        }
    }
}

impl SliceEntry {
    fn add_to(&self, slices: &mut Slices) {
        let key = |KeyEntry { frame, bounds, pivot, .. }: &KeyEntry| {
            let is_shown = [bounds.w, bounds.h].iter().flatten().all(|side| side.0 > 0.0);
            let pivot = pivot.or((!is_shown).then(Pair::default))?;
            Some(SliceKey {
                frame: frame.index(),
                pivot: Point::new(bounds.x.0, bounds.y.0) + Vec2::from(pivot),
                is_shown,
            })
        };
        let patch = |KeyEntry { frame, bounds, center, .. }: &KeyEntry| {
            Some(PatchKey { frame: frame.index(), bounds: bounds.area()?, center: center.as_ref()?.area()? })
        };
        let keys = || self.keys.iter();
        slices.add(&self.name, keys().filter_map(key).collect(), keys().filter_map(patch).collect());
    }
}

impl Bounds {
    fn area(&self) -> Option<kurbo::Rect> {
        Some(kurbo::Rect::from_origin_size((self.x.0, self.y.0), (self.w?.0, self.h?.0)))
    }
}

impl Number {
    fn index(self) -> usize {
        self.0.round() as usize
    }
}

impl TryFrom<Json> for Number {
    type Error = NotANumber;

    fn try_from(json: Json) -> Result<Self, NotANumber> {
        let number = json.as_f64().or_else(|| json.as_str()?.trim().parse().ok());
        number.filter(|number| number.is_finite()).map(Self).ok_or(NotANumber(json))
    }
}

impl From<Pair> for Vec2 {
    fn from(Pair { x, y }: Pair) -> Self {
        Self::new(x.0, y.0)
    }
}
