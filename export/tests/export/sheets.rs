//! Sprite sheets, taken apart again.

use std::{fs, path::Path};

use flipwire_export::{Export, ExportError, Format, Part, Report};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Anim, Bitmap, Compiler, Folder, Output, Picture, Texture, Time, kurbo::Rect};
use image::{GenericImageView, RgbaImage};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use super::{dot, export, flipbook, pngs, slide, time, write};

fn named(name: &str, clip: Anim<Picture>) -> Output {
    let mut output = export(clip, "10").output;
    output.name = name.to_owned();
    output
}

fn sheet(export: &Export, folder: &Path) -> (Json, Report) {
    let report = write(export, &folder.join("s.json")).unwrap();
    (serde_json::from_slice(&fs::read(folder.join("s.json")).unwrap()).unwrap(), report)
}

fn data(export: &Export) -> Json {
    sheet(export, tempfile::tempdir().unwrap().path()).0
}

/// One field of each of a clip's frames.
fn field(data: &Json, clip: &str, key: &str) -> Json {
    let names = data["animations"][clip].as_array().unwrap().iter();
    names.map(|name| data["frames"][name.as_str().unwrap()][key].clone()).collect()
}

fn rect(json: &Json) -> [u32; 4] {
    ["x", "y", "w", "h"].map(|key| json[key].as_u64().unwrap() as u32)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: proptest::test_runner::RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn every_layout_gives_back_every_frame_with_its_rim(
        sizes in prop::collection::vec((0..14_u32, 1..14_u32), 1..24),
        (grid, untrimmed, power_of_two) in any::<(bool, bool, bool)>(),
        (rim, max_size) in (0..3_u32, 32..70_u32),
    ) {
        let patch = |&(width, height): &(u32, u32)| {
            let texture = Texture::image(Bitmap::from_fn([width, height], |x, y| [x as u8 * 9, y as u8 * 9, width as u8, 255]));
            Picture::sprite(texture, Rect::from_origin_size((2.0, 1.0), (f64::from(width), f64::from(height))))
        };
        let mut export = export(Anim::frames(sizes.iter().map(patch), time("10")).unwrap(), "10");
        export.output.canvas.size = Some([16, 16]);
        let options = &mut export.sheet;
        options.grid = grid;
        options.untrimmed = untrimmed;
        options.power_of_two = power_of_two;
        options.extrude = Some(rim);
        options.max_size = Some(max_size);
        let folder = tempfile::tempdir().unwrap();
        let (_, report) = sheet(&export, folder.path());
        let mut rebuilt = vec![RgbaImage::new(16, 16); sizes.len()];
        for file in report.files.iter().filter(|file| file.extension().unwrap() == "json") {
            let data: Json = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
            let page = image::open(folder.path().join(data["meta"]["image"].as_str().unwrap())).unwrap().into_rgba8();
            prop_assert!([page.width(), page.height()].iter().all(|side| *side <= max_size && (!power_of_two || side.is_power_of_two())));
            for (number, entry) in data["frames"].as_object().unwrap().iter().filter(|(name, _)| !name.contains('/')) {
                let [x, y, w, h] = rect(&entry["frame"]);
                let [left, top, ..] = rect(&entry["spriteSourceSize"]);
                image::imageops::replace(&mut rebuilt[number.parse::<usize>().unwrap()], &*page.view(x, y, w, h), left.into(), top.into());
                for (u, v) in (x - rim..x + w + rim).flat_map(|u| (y - rim..y + h + rim).map(move |v| (u, v))) {
                    prop_assert_eq!(page[(u, v)], page[(u.clamp(x, x + w - 1), v.clamp(y, y + h - 1))]);
                }
            }
        }
        prop_assert_eq!(&rebuilt, &pngs(&export));

        let project = json!({ "format": 1, "nodes": { "n": { "type": "frames", "in": { "source": "s.json", "tag": "main" } } }, "outputs": { "main": "n" } });
        let compiled = Compiler::new(Folder::new(folder.path())).compile(&project.to_string().parse().unwrap());
        export.output.clip = compiled.output(None).unwrap().clip;
        prop_assert_eq!(rebuilt, pngs(&export));
    }
}

#[test]
fn equal_images_are_shared_and_a_grid_keeps_them_apart_in_rows() {
    let mut export = export(flipbook(3, "10"), "10");
    export.others.push(named("other", flipbook(2, "10")));
    let packed = data(&export);
    assert_eq!(
        (&packed["meta"]["size"], &field(&packed, "other", "spriteSourceSize")[1]["x"]),
        (&json!({ "w": 3, "h": 3 }), &json!(1))
    );
    export.sheet.columns = Some(2);
    let corners =
        |clip| field(&data(&export), clip, "frame").as_array().unwrap().iter().map(rect).collect::<Vec<_>>();
    assert_eq!(corners("main"), [[0, 0, 64, 2], [64, 0, 64, 2], [0, 2, 64, 2]]);
    assert_eq!(corners("other"), [[0, 4, 64, 2], [64, 4, 64, 2]]);
    export.sheet.max_size = Some(63);
    assert!(matches!(
        export.pack(&mut Renderer::new(Backend::Cpu).unwrap(), |_, _| {}),
        Err(ExportError::FrameTooLarge { .. })
    ));
}

#[test]
fn a_marker_reaches_the_frame_that_shows_and_only_as_often_as_it_happens() {
    let mark = |clip: Anim<Picture>, name: &str, at: &str| clip.marked(name, time(at)).unwrap();
    let round = mark(mark(mark(flipbook(3, "10"), "first", "0"), "middle", "0.15"), "round", "0.3");
    let mut export = export(mark(flipbook(2, "10"), "once", "0.2").then(&round.looped()).unwrap(), "10");
    export.others.push(named("held", mark(Anim::still(dot(0.0)).hold(Time::ONE).unwrap(), "late", "0.7")));
    export.others.push(named("shot", mark(slide("0.2"), "end", "0.2")));
    let data = data(&export);
    assert_eq!(field(&data, "main_intro", "markers"), json!([null, ["once"]]));
    assert_eq!(field(&data, "main", "markers"), json!([["first", "round"], ["middle"], null]));
    assert_eq!(
        [field(&data, "held", "markers"), field(&data, "held", "duration")],
        [json!([null, ["late"]]), json!([700, 300])]
    );
    assert_eq!(field(&data, "shot", "markers"), json!([null, null, ["end"]]));
}

#[test]
fn pivots_and_anchors_follow_the_scale() {
    let anchored = dot(0.0).anchored("tip".into(), (3.0, 1.0).into());
    let mut export = export(Anim::still(Picture::stack(vec![anchored.clone(), anchored])), "10");
    export.scale = 2.0;
    export.output.canvas.origin.x = 0.25;
    let entry = &data(&export)["frames"]["0"];
    let tip = json!({ "x": 6.0, "y": 2.0, "angle": 0.0 });
    assert_eq!(
        [&entry["anchor"]["x"], &entry["anchors"]],
        [&json!(0.25), &json!({ "tip": tip, "tip#2": tip })]
    );
}

#[test]
fn a_sheet_that_fails_or_is_cancelled_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let [image, json] = ["s.png", "s.json"].map(|name| folder.path().join(name));
    fs::write(&image, "old").unwrap();
    let mut export = export(flipbook(2, "10").then(&flipbook(2, "10").looped()).unwrap(), "10");
    let refusal = |export: &Export, path: &Path| write(export, path).unwrap_err().to_string();
    assert!(refusal(&export, &folder.path().join("flipwire_sheet.lua")).contains("another of its files"));
    export.others = vec![named("main_intro", flipbook(1, "10"))];
    assert!(refusal(&export, &json).contains("two clips would be called `main_intro`"));
    export.part = Part::Loop;
    export.protected = vec![image.clone()];
    assert!(refusal(&export, &json).contains("s.png` is read by the project"));
    export.protected.clear();
    let cancelled = export
        .write(&json, Format::Json, &mut Renderer::new(Backend::Cpu).unwrap(), |_, _| export.cancel.cancel());
    assert!(matches!(cancelled, Err(ExportError::Cancelled)));
    assert_eq!(
        (fs::read(image).unwrap(), fs::read_dir(folder.path()).unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

#[test]
fn a_scene_that_was_saved_in_godot_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let export = export(flipbook(2, "10"), "10");
    let resource = folder.path().join("s.tres");
    let scene = folder.path().join("s.tscn");
    assert!([(); 2].iter().all(|()| write(&export, &resource).unwrap().files.contains(&scene)));
    fs::write(&scene, "[gd_scene format=3 uid=\"uid://b\"]").unwrap();
    assert!(write(&export, &resource).unwrap().notes[0].contains("left as it is"));
    assert!(fs::read_to_string(scene).unwrap().contains("uid://b"));
}

#[test]
fn only_a_picture_that_is_really_cut_off_is_said_to_leave_the_canvas() {
    let folder = tempfile::tempdir().unwrap();
    let notes = |clip: Anim<Picture>| sheet(&export(clip, "10"), folder.path()).1.notes.concat();
    assert!(notes(slide("7")).contains("leaves the canvas (right), first at 6.4 s"));
    let margined = Texture::image(Bitmap::from_fn([8, 1], |x, _| [255 * u8::from(x == 7); 4]));
    assert_eq!(notes(Picture::sprite(margined, Rect::new(-2.0, 0.0, 6.0, 1.0)).into()), "");
    assert_eq!(notes(Picture::sprite(Texture::solid(), Rect::new(-9.0, -9.0, 99.0, 9.0)).into()), "");
}

#[test]
fn a_numbered_anchor_never_takes_the_name_of_another() {
    let gun = |picture: Picture, name: &str, x: f64| picture.anchored(name.into(), (x, 0.0).into());
    let two = gun(gun(dot(0.0), "gun", 1.0), "gun", 2.0);
    let four = gun(gun(two.clone(), "gun#2", 3.0), "gun#2", 4.0);
    let data = data(&export(Anim::frames([two, four], time("10")).unwrap(), "10"));
    let places = |frame: &str| -> Json {
        let anchors = data["frames"][frame]["anchors"].as_object().unwrap();
        anchors.iter().map(|(name, anchor)| (name, anchor["x"].clone())).collect()
    };
    assert_eq!(places("0"), json!({ "gun": 1.0, "gun#3": 2.0 }));
    assert_eq!(places("1"), json!({ "gun": 1.0, "gun#3": 2.0, "gun#2": 3.0, "gun#2#2": 4.0 }));
}
