//! One JSON that both Phaser and PixiJS load.

use std::fmt::Display;

use serde_json::{Value as Json, json};

use super::{Files, Names, joined, tidy};
use crate::{
    ExportError, Sheet,
    schedule::Milliseconds,
    sheet::{Clip, ClipFrame},
};

struct Entry {
    /// PixiJS keeps all frames' names in one cache, so they start with the sheet's.
    name: String,
    clip: usize,
    page: usize,
    milliseconds: u64,
    /// Kept as text, which takes far less memory than a tree.
    json: String,
}

struct Writer<'a> {
    sheet: &'a Sheet,
    names: &'a Names<'a>,
    /// Every frame of every clip, in order.
    entries: Vec<Entry>,
}

pub(super) fn files(sheet: &Sheet, names: &Names<'_>, notes: &mut Vec<String>) -> Result<Files, ExportError> {
    let writer = Writer { sheet, names, entries: entries(sheet, names.stem)? };
    for clip in sheet.clips.iter().filter(|clip| home(clip).is_none()) {
        notes.push(format!(
            "`{}` spans pages, so PixiJS finds it only in `anims`, not in `animations`",
            clip.name
        ));
    }
    let companion =
        |page| (names.of_page(page, "json"), writer.page_file(page, writer.meta(page), Vec::new()));
    Ok((writer.main_file(), (1..sheet.pages.len()).map(companion).collect()))
}

fn entries(sheet: &Sheet, stem: &str) -> Result<Vec<Entry>, ExportError> {
    let mut entries = Vec::new();
    for (index, clip) in sheet.clips.iter().enumerate() {
        let mut clock = Milliseconds::default();
        for (number, frame) in clip.frames.iter().enumerate() {
            let name = format!("{stem}/{}/{number}", clip.name);
            let milliseconds = clock.next(frame.duration)?;
            let json = entry(clip, frame, milliseconds).to_string();
            entries.push(Entry { name, clip: index, page: frame.place.page, milliseconds, json });
        }
    }
    Ok(entries)
}

impl Writer<'_> {
    /// The first page's file, which also tells of the whole sheet.
    fn main_file(&self) -> String {
        let page_count = self.sheet.pages.len();
        let mut meta = self.meta(0);
        meta["frameTags"] = self.tags();
        let animations = self.clips().map(|(clip, entries)| phaser_animation(clip, entries, self.names.stem));
        let mut more = vec![member("anims", block("[]", animations))];
        if page_count > 1 {
            meta["related_multi_packs"] =
                (1..page_count).map(|page| self.names.of_page(page, "json")).collect();
            more.push(member("textures", block("[]", (0..page_count).map(|page| self.phaser_texture(page)))));
        }
        self.page_file(0, meta, more)
    }

    fn page_file(&self, page: usize, meta: Json, more: Vec<String>) -> String {
        let listed = |(clip, entries): (&Clip, &[Entry])| {
            member(&clip.name, entries.iter().map(|entry| entry.name.as_str()).collect::<Json>())
        };
        let own_clips = self.clips().filter(|(clip, _)| home(clip) == Some(page));
        let members = [
            member("frames", block("{}", self.frames(page).map(|(name, json)| member(&name, json)))),
            member("animations", block("{}", own_clips.map(listed))),
            member("meta", meta),
        ];
        block("{}", members.into_iter().chain(more)) + "\n"
    }

    fn meta(&self, page: usize) -> Json {
        let size = extent(self.sheet.pages[page].size());
        let mut meta =
            json!({ "app": "Flipwire", "image": self.names.image(page), "size": size, "scale": "1" });
        if let Some(name) = self.normals(page) {
            meta["normalMap"] = name;
        }
        meta
    }

    fn normals(&self, page: usize) -> Option<Json> {
        self.sheet.normal_pages.get(page).map(|_| self.names.normals(page).into())
    }

    fn tags(&self) -> Json {
        let tag = |start: &mut usize, clip: &Clip| {
            let from = std::mem::replace(start, *start + clip.frames.len());
            Some(json!({ "name": clip.name, "from": from, "to": *start - 1, "direction": "forward" }))
        };
        self.sheet.clips.iter().scan(0, tag).collect()
    }

    fn phaser_texture(&self, page: usize) -> String {
        let named =
            |(name, json): (String, &str)| format!("{{{},{}", member("filename", json!(name)), &json[1..]);
        let image = member("image", json!(self.names.image(page)));
        let frames = member("frames", block("[]", self.frames(page).map(named)));
        let normals = self.normals(page).map(|name| member("normalMap", name));
        block("{}", [image].into_iter().chain(normals).chain([frames]))
    }

    fn clips(&self) -> impl Iterator<Item = (&Clip, &[Entry])> {
        self.sheet.clips.iter().zip(self.entries.chunk_by(|a, b| a.clip == b.clip))
    }

    /// Each is listed twice, as Phaser's `createFromAseprite` looks a frame up by its number in the whole sheet.
    fn frames(&self, page: usize) -> impl Iterator<Item = (String, &str)> {
        let own = self.entries.iter().enumerate().filter(move |(_, entry)| entry.page == page);
        let named = own.clone().map(|(_, entry)| (entry.name.clone(), entry.json.as_str()));
        named.chain(own.map(|(number, entry)| (number.to_string(), entry.json.as_str())))
    }
}

/// The page that holds all of the clip, if one does.
fn home(clip: &Clip) -> Option<usize> {
    let page = clip.frames.first()?.place.page;
    clip.frames.iter().all(|frame| frame.place.page == page).then_some(page)
}

fn entry(clip: &Clip, frame: &ClipFrame, milliseconds: u64) -> Json {
    let size @ [w, h] = frame.place.cell.size;
    let area = |[x, y]: [u32; 2]| json!({ "x": x, "y": y, "w": w, "h": h });
    let mut entry = json!({
        "frame": area(frame.place.cell.origin),
        "rotated": false,
        "trimmed": size != clip.size,
        "spriteSourceSize": area(frame.offset),
        "sourceSize": extent(clip.size),
        "anchor": { "x": clip.pivot.x / f64::from(clip.size[0]), "y": clip.pivot.y / f64::from(clip.size[1]) },
        "duration": milliseconds,
    });
    if !frame.markers.is_empty() {
        entry["markers"] = frame.markers.iter().map(|name| &**name).collect();
    }
    for anchor in &frame.anchors {
        let x = tidy(anchor.position.x);
        let y = tidy(anchor.position.y);
        let angle = tidy(anchor.angle);
        entry["anchors"][&*anchor.name] = json!({ "x": x, "y": y, "angle": angle });
    }
    entry
}

fn phaser_animation(clip: &Clip, entries: &[Entry], key: &str) -> String {
    let frame = |entry: &Entry| {
        json!({ "key": key, "frame": entry.name, "duration": entry.milliseconds }).to_string()
    };
    let head = [
        member("key", json!(clip.name)),
        member("type", json!("frame")),
        member("repeat", -i32::from(clip.loops)),
    ];
    let next = clip.next.iter().map(|next| member("next", json!(next)));
    block(
        "{}",
        head.into_iter().chain(next).chain([member("frames", block("[]", entries.iter().map(frame)))]),
    )
}

fn extent([w, h]: [u32; 2]) -> Json {
    json!({ "w": w, "h": h })
}

fn member(key: &str, json: impl Display) -> String {
    format!("{}: {json}", Json::from(key))
}

/// An object or an array with a line for each item, so that a diff shows which frames changed.
fn block(brackets: &str, items: impl IntoIterator<Item = String>) -> String {
    let (open, close) = brackets.split_at(1);
    format!("{open}\n {}\n{close}", joined(items, ",\n").replace('\n', "\n "))
}
