//! A Lua table and its player, for LÖVE.

use flipwire_graph::Anchor;

use super::{Files, Names, joined, quoted, tidy};
use crate::{
    Sheet,
    sheet::{Clip, ClipFrame},
};

const PLAYER_NAME: &str = "flipwire_sheet.lua";
const PLAYER: &str = include_str!("../../players/flipwire_sheet.lua");

pub(super) fn files(sheet: &Sheet, names: &Names<'_>) -> Files {
    let images = joined((0..sheet.pages.len()).map(|page| text(&names.image(page))), ", ");
    let is_crisp = sheet.clips.iter().all(|clip| clip.pixel_art);
    let clips = joined(sheet.clips.iter().map(clip), "");
    let table = format!(
        "-- Exported by Flipwire. Play it with {PLAYER_NAME}.\nreturn {{\n  format = 1,\n  images = {{ {images} }},\n  \
         pixel_art = {is_crisp},\n  clips = {{\n{clips}  }},\n}}\n"
    );
    (table, vec![(PLAYER_NAME.to_owned(), PLAYER.to_owned())])
}

fn clip(clip: &Clip) -> String {
    let next = clip.next.as_ref().map_or(String::new(), |next| format!(" next = {},", text(next)));
    let name = text(&clip.name);
    let loops = clip.loops;
    let [width, height] = clip.size;
    let x = tidy(clip.pivot.x);
    let y = tidy(clip.pivot.y);
    let frames = joined(clip.frames.iter().map(frame), "");
    format!(
        "    [{name}] = {{\n      loop = {loops},{next} size = {{ {width}, {height} }}, pivot = {{ {x}, {y} }},\n      \
         frames = {{\n{frames}      }},\n    }},\n"
    )
}

fn frame(frame: &ClipFrame) -> String {
    let [x, y] = frame.place.cell.origin;
    let [width, height] = frame.place.cell.size;
    let [left, top] = frame.offset;
    let page = frame.place.page + 1;
    let seconds = frame.duration.seconds();
    let mut fields = format!(
        "image = {page}, rect = {{ {x}, {y}, {width}, {height} }}, offset = {{ {left}, {top} }}, duration = {seconds}"
    );
    if !frame.markers.is_empty() {
        fields += &format!(
            ",\n          markers = {{ {} }}",
            joined(frame.markers.iter().map(|name| text(name)), ", ")
        );
    }
    if !frame.anchors.is_empty() {
        let anchor = |Anchor { name, position, angle, .. }: &Anchor| {
            format!("[{}] = {{ {}, {}, {} }}", text(name), tidy(position.x), tidy(position.y), tidy(*angle))
        };
        fields += &format!(",\n          anchors = {{ {} }}", joined(frame.anchors.iter().map(anchor), ", "));
    }
    format!("        {{ {fields} }},\n")
}

fn text(text: &str) -> String {
    quoted(text, |code| format!("\\{code:03}"))
}
