//! A `SpriteFrames` resource, and a scene that plays it, for Godot 4.

use std::{collections::BTreeMap, fs};

use flipwire_graph::{Anchor, kurbo::Rect};

use super::{Files, Names, joined, quoted, tidy};
use crate::{
    Sheet,
    sheet::{Clip, ClipFrame},
};

const SCRIPT_NAME: &str = "flipwire_sprite.gd";
const SCRIPT: &str = include_str!("../../players/flipwire_sprite.gd");
/// Godot drops comments when it saves a scene, so one without this has been worked on.
const SIGNATURE: &str = "; Exported by Flipwire.";

pub(super) fn files(sheet: &Sheet, names: &Names<'_>, notes: &mut Vec<String>) -> Files {
    // The scene has one pivot, so every frame gets the margins of a box that holds all the clips.
    let around_pivot =
        |clip: &Clip| Rect::new(0.0, 0.0, clip.size[0].into(), clip.size[1].into()) - clip.pivot.to_vec2();
    let shared = sheet.clips.iter().map(around_pivot).reduce(|a, b| a.union(b)).unwrap_or_default();
    let offset = format!("Vector2({}, {})", tidy(shared.x0), tidy(shared.y0));
    let mut companions = vec![(SCRIPT_NAME.to_owned(), SCRIPT.to_owned())];
    let scene_name = names.of_page(0, "tscn");
    match fs::read(names.path.with_file_name(&scene_name)) {
        Ok(old) if !String::from_utf8_lossy(&old).contains(SIGNATURE) => notes.push(format!(
            "`{scene_name}` has been saved in Godot, so it is left as it is; its sprite's offset should be {offset}"
        )),
        _ => companions.push((scene_name, scene(sheet, names, &offset))),
    }
    (resource(sheet, names, shared), companions)
}

fn resource(sheet: &Sheet, names: &Names<'_>, shared: Rect) -> String {
    let mut out = format!("[gd_resource type=\"SpriteFrames\" format=3]\n{SIGNATURE}\n\n");
    for page in 0..sheet.pages.len() {
        out +=
            &format!("[ext_resource type=\"Texture2D\" path={} id=\"{page}\"]\n", text(&names.image(page)));
    }
    let lit_pages = 0..sheet.normal_pages.len();
    for page in lit_pages.clone() {
        out += &format!(
            "[ext_resource type=\"Texture2D\" path={} id=\"{page}_n\"]\n",
            text(&names.normals(page))
        );
    }
    for page in lit_pages.clone() {
        out += &format!(
            "\n[sub_resource type=\"CanvasTexture\" id=\"{page}\"]\n\
             diffuse_texture = ExtResource(\"{page}\")\nnormal_texture = ExtResource(\"{page}_n\")\n"
        );
    }
    let source = if lit_pages.is_empty() { "ExtResource" } else { "SubResource" };
    let mut ids = BTreeMap::new();
    let mut animations = Vec::new();
    for clip in &sheet.clips {
        // The median frame lasts 1, so that Godot's editor shows the clip's real rate.
        let mut durations: Vec<f64> = clip.frames.iter().map(|frame| frame.duration.seconds()).collect();
        durations.sort_by(f64::total_cmp);
        let unit = durations[durations.len() / 2];
        let mut frames = Vec::new();
        for frame in &clip.frames {
            let next_id = ids.len();
            let id = *ids.entry(texture(clip, frame, shared, source)).or_insert_with_key(|texture| {
                out += &format!("\n[sub_resource type=\"AtlasTexture\" id=\"frame_{next_id}\"]\n{texture}");
                next_id
            });
            let duration = frame.duration.seconds() / unit;
            frames.push(format!("{{\"duration\": {duration:?}, \"texture\": SubResource(\"frame_{id}\")}}"));
        }
        let name = text(&clip.name);
        let loops = clip.loops;
        let speed = unit.recip();
        let frames = joined(frames, ",\n");
        animations.push(format!("{{\n\"name\": &{name},\n\"loop\": {loops},\n\"speed\": {speed:?},\n\"frames\": [\n{frames}\n]\n}}"));
    }
    out += &format!("\n[resource]\nanimations = [{}]\n", joined(animations, ", "));
    format!("{out}metadata/flipwire = {}\n", metadata(sheet))
}

/// What a `SpriteFrames` has no place for: each clip's markers, its anchors, and the clip that follows it.
fn metadata(sheet: &Sheet) -> String {
    let markers =
        |frame: &ClipFrame| format!("[{}]", joined(frame.markers.iter().map(|name| text(name)), ", "));
    let anchor = |Anchor { name, position, angle, .. }: &Anchor| {
        format!("{}: Vector3({}, {}, {})", text(name), tidy(position.x), tidy(position.y), tidy(*angle))
    };
    let anchors = |frame: &ClipFrame| format!("{{{}}}", joined(frame.anchors.iter().map(anchor), ", "));
    let per_frame =
        |clip: &Clip, describe: &dyn Fn(&ClipFrame) -> String| joined(clip.frames.iter().map(describe), ", ");
    let cues = sheet.clips.iter().map(|clip| {
        let name = text(&clip.name);
        let next = text(clip.next.as_deref().unwrap_or_default());
        let markers = per_frame(clip, &markers);
        let anchors = per_frame(clip, &anchors);
        format!("{name}: {{\n\"next\": {next},\n\"markers\": [{markers}],\n\"anchors\": [{anchors}]\n}}")
    });
    format!("{{\n{}\n}}", joined(cues, ",\n"))
}

/// `source` is the kind of resource that a page is.
fn texture(clip: &Clip, frame: &ClipFrame, shared: Rect, source: &str) -> String {
    let page = frame.place.page;
    let [x, y] = frame.place.cell.origin;
    let [width, height] = frame.place.cell.size;
    let left = f64::from(frame.offset[0]) - clip.pivot.x - shared.x0;
    let top = f64::from(frame.offset[1]) - clip.pivot.y - shared.y0;
    let spare = [shared.width().ceil() - f64::from(width), shared.height().ceil() - f64::from(height)];
    let margin = joined([left, top, spare[0], spare[1]].map(|number| tidy(number).to_string()), ", ");
    format!(
        "atlas = {source}(\"{page}\")\nregion = Rect2({x}, {y}, {width}, {height})\nmargin = Rect2({margin})\n"
    )
}

fn scene(sheet: &Sheet, names: &Names<'_>, offset: &str) -> String {
    let node = text(&names.stem.replace(['.', ':', '@', '/', '"', '%'], "_"));
    let filter = if sheet.clips.iter().all(|clip| clip.pixel_art) { "texture_filter = 1\n" } else { "" };
    let resource = text(names.file());
    let first = text(sheet.clips.first().map_or("", |clip| &clip.name));
    format!(
        "[gd_scene format=3]\n{SIGNATURE}\n\n\
         [ext_resource type=\"SpriteFrames\" path={resource} id=\"frames\"]\n\
         [ext_resource type=\"Script\" path=\"{SCRIPT_NAME}\" id=\"script\"]\n\n\
         [node name={node} type=\"AnimatedSprite2D\"]\n{filter}\
         sprite_frames = ExtResource(\"frames\")\nanimation = &{first}\nautoplay = {first}\n\
         centered = false\noffset = {offset}\nscript = ExtResource(\"script\")\n"
    )
}

fn text(text: &str) -> String {
    quoted(text, |code| format!("\\u{code:04x}"))
}
