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

pub(super) fn files(sheet: &Sheet, names: &Names<'_>, notes: &mut Vec<String>) -> Result<Files, ExportError> {
    let mut entries = Vec::new();
    for (index, clip) in sheet.clips.iter().enumerate() {
        let mut clock = Milliseconds::default();
        for (number, frame) in clip.frames.iter().enumerate() {
            let (name, milliseconds) =
                (format!("{}/{}/{number}", names.stem, clip.name), clock.next(frame.duration)?);
            let json = entry(clip, frame, milliseconds).to_string();
            entries.push(Entry { name, clip: index, page: frame.place.page, milliseconds, json });
        }
        if home(clip).is_none() {
            notes.push(format!(
                "`{}` spans pages, so PixiJS finds it only in `anims`, not in `animations`",
                clip.name
            ));
        }
    }
    let clips = || sheet.clips.iter().zip(entries.chunk_by(|a, b| a.clip == b.clip));
    // Phaser's `createFromAseprite` looks each frame up by its number in the whole sheet.
    let frames = |page: usize| {
        let own = entries.iter().enumerate().filter(move |(_, entry)| entry.page == page);
        let named = own.clone().map(|(_, entry)| (entry.name.clone(), entry.json.as_str()));
        named.chain(own.map(|(number, entry)| (number.to_string(), entry.json.as_str())))
    };
    let meta = |page: usize| json!({ "app": "Flipwire", "image": names.image(page), "size": extent(sheet.pages[page].size()), "scale": "1" });
    let describe = |page: usize, meta: Json, more: Vec<String>| {
        let listed = |(clip, entries): (&Clip, &[Entry])| {
            member(&clip.name, entries.iter().map(|entry| entry.name.as_str()).collect::<Json>())
        };
        let members = [
            member("frames", block("{}", frames(page).map(|(name, json)| member(&name, json)))),
            member(
                "animations",
                block("{}", clips().filter(|(clip, _)| home(clip) == Some(page)).map(listed)),
            ),
            member("meta", meta),
        ];
        block("{}", members.into_iter().chain(more)) + "\n"
    };

    let (mut main_meta, later_pages) = (meta(0), 1..sheet.pages.len());
    let tag = |start: &mut usize, clip: &Clip| {
        let from = std::mem::replace(start, *start + clip.frames.len());
        Some(json!({ "name": clip.name, "from": from, "to": *start - 1, "direction": "forward" }))
    };
    main_meta["frameTags"] = sheet.clips.iter().scan(0, tag).collect();
    let mut more = vec![member(
        "anims",
        block("[]", clips().map(|(clip, entries)| phaser_animation(clip, entries, names.stem))),
    )];
    if !later_pages.is_empty() {
        main_meta["related_multi_packs"] =
            later_pages.clone().map(|page| names.of_page(page, "json")).collect();
        let named =
            |(name, json): (String, &str)| format!("{{{},{}", member("filename", json!(name)), &json[1..]);
        let texture = |page: usize| {
            block(
                "{}",
                [
                    member("image", json!(names.image(page))),
                    member("frames", block("[]", frames(page).map(named))),
                ],
            )
        };
        more.push(member("textures", block("[]", (0..sheet.pages.len()).map(texture))));
    }
    let companion = |page| (names.of_page(page, "json"), describe(page, meta(page), Vec::new()));
    Ok((describe(0, main_meta, more), later_pages.map(companion).collect()))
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
        let (x, y, angle) = (tidy(anchor.position.x), tidy(anchor.position.y), tidy(anchor.angle));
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
