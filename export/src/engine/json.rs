//! One JSON that both Phaser and PixiJS load.

use serde_json::{Map, Value as Json, json};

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
    json: Json,
}

pub(super) fn files(sheet: &Sheet, names: &Names<'_>, notes: &mut Vec<String>) -> Result<Files, ExportError> {
    let mut entries = Vec::new();
    for (index, clip) in sheet.clips.iter().enumerate() {
        let mut clock = Milliseconds::default();
        for (number, frame) in clip.frames.iter().enumerate() {
            let (name, json) = (
                format!("{}/{}/{number}", names.stem, clip.name),
                entry(clip, frame, clock.next(frame.duration)?),
            );
            entries.push(Entry { name, clip: index, page: frame.place.page, json });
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
    let frames = |page: usize| -> Map<String, Json> {
        let own = || entries.iter().enumerate().filter(|(_, entry)| entry.page == page);
        let named = own().map(|(_, entry)| (entry.name.clone(), entry.json.clone()));
        named.chain(own().map(|(number, entry)| (number.to_string(), entry.json.clone()))).collect()
    };
    let describe = |page: usize| {
        let listed = |(clip, entries): (&Clip, &[Entry])| {
            (clip.name.clone(), entries.iter().map(|entry| entry.name.as_str()).collect())
        };
        let animations: Map<_, _> =
            clips().filter(|(clip, _)| home(clip) == Some(page)).map(listed).collect();
        let meta = json!({
            "app": "Flipwire", "image": names.image(page), "size": extent(sheet.pages[page].size()), "scale": "1",
        });
        json!({ "frames": frames(page), "animations": animations, "meta": meta })
    };

    let (mut main, later_pages) = (describe(0), 1..sheet.pages.len());
    main["anims"] = clips().map(|(clip, entries)| phaser_animation(clip, entries, names.stem)).collect();
    let tag = |start: &mut usize, clip: &Clip| {
        let from = std::mem::replace(start, *start + clip.frames.len());
        Some(json!({ "name": clip.name, "from": from, "to": *start - 1, "direction": "forward" }))
    };
    main["meta"]["frameTags"] = sheet.clips.iter().scan(0, tag).collect();
    if !later_pages.is_empty() {
        main["meta"]["related_multi_packs"] =
            later_pages.clone().map(|page| names.of_page(page, "json")).collect();
        let texture = |page: usize| {
            let with_name = |(name, mut entry): (String, Json)| {
                entry["filename"] = name.into();
                entry
            };
            json!({ "image": names.image(page), "frames": frames(page).into_iter().map(with_name).collect::<Json>() })
        };
        main["textures"] = (0..sheet.pages.len()).map(texture).collect();
    }
    let companion = |page| (names.of_page(page, "json"), written(&describe(page), 0) + "\n");
    Ok((written(&main, 0) + "\n", later_pages.map(companion).collect()))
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

fn phaser_animation(clip: &Clip, entries: &[Entry], key: &str) -> Json {
    let frame =
        |entry: &Entry| json!({ "key": key, "frame": entry.name, "duration": entry.json["duration"] });
    let frames: Json = entries.iter().map(frame).collect();
    let mut animation = json!({ "key": clip.name, "type": "frame", "repeat": -i32::from(clip.loops) });
    clip.next.iter().for_each(|next| animation["next"] = next.as_str().into());
    animation["frames"] = frames;
    animation
}

fn extent([w, h]: [u32; 2]) -> Json {
    json!({ "w": w, "h": h })
}

/// A line for each frame, so that a diff shows which ones changed.
fn written(json: &Json, depth: usize) -> String {
    let block = |[open, close]: [char; 2], items: &mut dyn Iterator<Item = String>| {
        let indent = " ".repeat(depth);
        format!("{open}\n{indent} {}\n{indent}{close}", joined(items, &format!(",\n{indent} ")))
    };
    match json {
        Json::Object(object) if (depth < 2 || object.contains_key("frames")) && !object.is_empty() => {
            let entry = |(key, value): (&String, &Json)| {
                format!("{}: {}", Json::from(key.as_str()), written(value, depth + 1))
            };
            block(['{', '}'], &mut object.iter().map(entry))
        }
        Json::Array(items) if items.iter().any(Json::is_object) => {
            block(['[', ']'], &mut items.iter().map(|item| written(item, depth + 1)))
        }
        _ => json.to_string(),
    }
}
