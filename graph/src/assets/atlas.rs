//! Reads the atlas JSON of Aseprite, TexturePacker and their kin.

use kurbo::{Point, Rect, Size};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::art::{Cel, CelImage, Direction, Flipbook, Tag};
use crate::{Bitmap, Cell, Time, limits};

#[derive(Clone)]
pub(crate) struct Atlas {
    /// The image of each page, relative to the JSON file.
    pub(crate) images: Vec<Option<String>>,
    /// In the file's order, which tags and slices count in.
    entries: Vec<Entry>,
    meta: Meta,
    animations: Map<String, Json>,
}

#[derive(Clone, Deserialize)]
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
    duration: Option<f64>,
    pivot: Option<Pair>,
    anchor: Option<Pair>,
    #[serde(skip)]
    page: usize,
}

#[derive(Clone, Copy, Deserialize)]
struct Area {
    x: f64,
    y: f64,
    w: f64,
    h: f64,
}

#[derive(Clone, Copy, Default, Deserialize)]
struct Pair {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Deserialize)]
struct Extent {
    w: f64,
    h: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    app: String,
    image: Option<String>,
    frame_tags: Vec<FrameTag>,
    slices: Vec<Slice>,
    #[serde(rename = "related_multi_packs")]
    related: Vec<String>,
}

#[derive(Clone, Deserialize)]
struct FrameTag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: String,
}

#[derive(Clone, Deserialize)]
struct Slice {
    name: String,
    keys: Vec<SliceKey>,
}

#[derive(Clone, Deserialize)]
struct SliceKey {
    frame: usize,
    bounds: Pair,
    pivot: Option<Pair>,
}

impl Atlas {
    /// An error reads on from the file's name.
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let root: Json = serde_json::from_str(text).map_err(|error| format!("is not valid JSON: {error}"))?;
        let meta = root.get("meta").map_or(Ok(Meta::default()), Meta::deserialize);
        let mut meta = meta.map_err(|error| format!("has a damaged `meta`: {error}"))?;
        let pages = root["textures"].as_array().map_or(std::slice::from_ref(&root), Vec::as_slice);
        let mut entries = Vec::new();
        for (page, json) in pages.iter().enumerate() {
            let listed: Vec<(Option<&String>, &Json)> = match &json["frames"] {
                Json::Object(hash) => hash.iter().map(|(name, entry)| (Some(name), entry)).collect(),
                Json::Array(array) => array.iter().map(|entry| (None, entry)).collect(),
                _ => return Err("is JSON, but not an atlas: it has no `frames`".to_owned()),
            };
            for (index, (name, json)) in listed.into_iter().enumerate() {
                let entry = Entry::deserialize(json).map_err(|error| {
                    format!("has a damaged frame `{}`: {error}", name.cloned().unwrap_or(index.to_string()))
                })?;
                entries.push(Entry {
                    page,
                    filename: name.cloned().unwrap_or(entry.filename.clone()),
                    ..entry
                });
            }
        }
        let is_ours = meta.app == "Flipwire";
        // Our own sheets list each frame a second time, under a bare number.
        entries.retain(|entry| !is_ours || entry.filename.contains('/'));
        limits::FRAMES.check(entries.len()).map_err(|error| format!("is {error}"))?;
        if entries.is_empty() {
            return Err("is an atlas with no frames".to_owned());
        }
        let mut animations = root["animations"].as_object().cloned().unwrap_or_default();
        if is_ours {
            // Only Phaser's list has the clips that span pages, and the tags count across pages.
            let frames = |clip: &Json| {
                clip["frames"].as_array().into_iter().flatten().map(|frame| frame["frame"].clone()).collect()
            };
            let clips = root["anims"].as_array().into_iter().flatten();
            animations
                .extend(clips.filter_map(|clip| Some((clip["key"].as_str()?.to_owned(), frames(clip)))));
            meta.frame_tags.clear();
        }
        meta.related.retain(|_| root["textures"].is_null());
        let image = |page: &Json| page["image"].as_str().map(str::to_owned).or(meta.image.clone());
        Ok(Self { images: pages.iter().map(image).collect(), entries, meta, animations })
    }

    /// The JSON files of its other pages, which lie beside it.
    pub(crate) fn related(&self) -> &[String] {
        &self.meta.related
    }

    pub(crate) fn add_pages(&mut self, other: &Self) -> Result<(), limits::LimitError> {
        let first = self.images.len();
        self.entries
            .extend(other.entries.iter().map(|entry| Entry { page: first + entry.page, ..entry.clone() }));
        self.images.extend_from_slice(&other.images);
        for (name, frames) in &other.animations {
            // Some tools list a whole clip on each page, and some only the frames that are there.
            let Json::Array(known) = self.animations.entry(name).or_insert(Json::Array(Vec::new())) else {
                continue;
            };
            let new: Vec<Json> = frames
                .as_array()
                .into_iter()
                .flatten()
                .filter(|frame| !known.contains(frame))
                .cloned()
                .collect();
            let is_split = !known.is_empty() && !new.is_empty();
            known.extend(new);
            if is_split {
                known.sort_by(|a, b| {
                    super::natural_order(a.as_str().unwrap_or_default(), b.as_str().unwrap_or_default())
                });
            }
        }
        limits::FRAMES.check(self.entries.len())
    }

    /// The frames in natural number order, cut from `pages`: each image, with its path.
    pub(crate) fn flipbook(&self, pages: &[(Bitmap, String)]) -> Result<Flipbook, String> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.sort_by(|&a, &b| super::natural_order(&self.entries[a].filename, &self.entries[b].filename));
        if !self.meta.frame_tags.is_empty() {
            // Aseprite may name frames after their tags, which must stay in the order of its timeline.
            let stem_of = |index: usize| stem(&self.entries[index].filename);
            let firsts: FxHashMap<&str, usize> =
                (0..order.len()).rev().map(|index| (stem_of(index), index)).collect();
            order.sort_by_key(|&index| firsts[stem_of(index)]);
        }
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
        let cels = order.iter().map(|&index| self.cel(index, pages)).collect::<Result<_, _>>()?;
        Ok(Flipbook { cels, tags: self.tags(&order, &places), warnings: Vec::new() })
    }

    fn cel(&self, index: usize, pages: &[(Bitmap, String)]) -> Result<Cel, String> {
        let entry @ Entry { frame: Area { x, y, w, h }, filename, .. } = &self.entries[index];
        let (bitmap, file) = pages.get(entry.page).ok_or("lacks a page")?;
        let [across, down] = if entry.rotated { [*h, *w] } else { [*w, *h] };
        let [width, height] = bitmap.size().map(f64::from);
        if x.min(*y).min(*w).min(*h) < 0.0 || x + across > width || y + down > height {
            return Err(format!("puts the frame `{filename}` outside `{file}`, which is {width} × {height}"));
        }
        let cell = Cell { origin: [*x as u32, *y as u32], size: [across as u32, down as u32] };
        let size = entry.source_size.map_or(Size::new(*w, *h), |size| Size::new(size.w, size.h));
        let offset = entry.sprite_source_size.unwrap_or_default();
        let slice = |slice: &Slice| {
            let key = slice.keys.iter().rfind(|key| key.frame <= index)?;
            Some((slice.name.clone(), Point::new(key.bounds.x + key.pivot?.x, key.bounds.y + key.pivot?.y)))
        };
        let seconds = |milliseconds| Time::from_seconds(milliseconds)?.over(1000)?.positive();
        Ok(Cel {
            image: CelImage::Pixels {
                bitmap: bitmap.clone(),
                cell,
                is_turned: entry.rotated,
                file: Some(file.clone()),
            },
            size,
            covered: Rect::from_origin_size((offset.x, offset.y), (*w, *h)),
            delay: entry.duration.and_then(|milliseconds| seconds(milliseconds).ok()),
            pivot: entry.pivot.or(entry.anchor).map(|at| Point::new(at.x * size.width, at.y * size.height)),
            slices: self.meta.slices.iter().filter_map(slice).collect(),
        })
    }

    /// Aseprite's tags, then PixiJS's animations, and then each run of names that differ only in a number.
    fn tags(&self, order: &[usize], places: &[usize]) -> Vec<Tag> {
        let name = |place: usize| self.entries[order[place]].filename.as_str();
        let forward =
            |name: &str, frames| Tag { name: name.to_owned(), frames, direction: Direction::default() };
        let tagged = self.meta.frame_tags.iter().map(|tag| Tag {
            direction: Direction::named(&tag.direction),
            ..forward(
                &tag.name,
                places.iter().copied().take(tag.to.saturating_add(1)).skip(tag.from).collect(),
            )
        });
        let by_name: FxHashMap<&str, usize> = (0..order.len()).map(|place| (name(place), place)).collect();
        let listed = self.animations.iter().map(|(tag, names)| {
            let names = names.as_array().into_iter().flatten().filter_map(Json::as_str);
            forward(tag, names.filter_map(|name| by_name.get(name).copied()).collect())
        });
        let mut tags: Vec<Tag> = tagged.chain(listed).collect();
        if tags.is_empty() {
            let all: Vec<usize> = (0..order.len()).collect();
            let runs = all.chunk_by(|&a, &b| stem(name(a)) == stem(name(b)));
            tags.extend(runs.map(|run| forward(stem(name(run[0])), run.to_vec())));
        }
        tags.retain(|tag| !tag.frames.is_empty() && !tag.name.is_empty());
        tags
    }
}

/// `walk` of `walk_01.png`.
fn stem(name: &str) -> &str {
    let name = name
        .rsplit_once('.')
        .filter(|(_, end)| end.chars().all(char::is_alphabetic))
        .map_or(name, |parts| parts.0);
    name.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == ')')
        .trim_end_matches(['(', '_', '-', ' ', '/', '.'])
}
