//! Texture atlases of each format.

use flipwire_graph::{Compiled, Paint, kurbo::Rect};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::{
    art::{cells, frames, pixels, project_with},
    project::{Project, assert_reports, merged, quads},
};

fn atlas(json: Json, ports: Json) -> Compiled {
    let mut project = Project::new().with_image("art/hero.png", 16, 8);
    std::fs::write(project.folder.path().join("art/hero.json"), format!("\u{feff}{json}")).unwrap();
    frames(&mut project, "art\\hero.json", merged(json!({ "fps": 1 }), ports))
}

#[test]
fn an_atlas_plays_in_number_order_and_its_tags_count_in_file_order() {
    let entry = |name: &str, x: u32| json!({ "filename": name, "frame": { "x": x, "y": 0, "w": 2, "h": 2 } });
    let array = json!([entry("run 10.png", 0), entry("run 9.png", 2), entry("idle 1.png", 4)]);
    let hash: Json = array
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| (entry["filename"].as_str().unwrap(), entry.clone()))
        .collect();
    let meta = json!({ "image": "C:\\Users\\me\\hero.png", "frameTags": [{ "name": "back", "from": 1, "to": 2, "direction": "reverse" }] });
    let lefts = |json: Json, ports: Json| {
        cells(&atlas(json, ports)).into_iter().map(|(_, at)| at[0]).collect::<Vec<_>>()
    };
    for frames in [array, hash] {
        assert_eq!(lefts(json!({ "frames": frames }), json!({})), [4, 2, 0]);
        assert_eq!(lefts(json!({ "frames": frames }), json!({ "tag": "run" })), [2, 0]);
        assert_eq!(
            lefts(json!({ "textures": [{ "image": "hero.png", "frames": frames }] }), json!({})),
            [4, 2, 0]
        );
        assert_eq!(lefts(json!({ "frames": frames, "meta": meta }), json!({ "tag": "back" })), [4, 2]);
    }
    assert_reports(
        &atlas(json!({ "frames": [entry("far", 15)] }), json!({})),
        &["hero.json", "`far` outside"],
    );
    let page = |image: &str| json!({ "image": image, "frames": [entry("a", 0)] });
    assert_reports(
        &atlas(json!({ "textures": [page("hero.png"), page("no.png")] }), json!({})),
        &["error", "hero.json", "no.png"],
    );
    let meta = json!({ "image": "no.png", "size": { "w": 64, "h": 64 } });
    assert_reports(
        &atlas(json!({ "frames": [entry("a", 0)], "meta": meta }), json!({})),
        &["warning", "no.png", "another size"],
    );
}

#[test]
fn a_trimmed_and_turned_frame_returns_to_its_place() {
    let entry = json!({ "frame": { "x": 1, "y": 0, "w": 8, "h": 3 }, "rotated": true, "pivot": { "x": 0.5, "y": 1 },
        "spriteSourceSize": { "x": 2, "y": 4, "w": 8, "h": 3 }, "sourceSize": { "w": 20, "h": 10 } });
    let quad = &quads(&atlas(json!({ "frames": { "a": entry } }), json!({})), "clip", 0.0)[0];
    assert_eq!(
        (quad.bounds(), quad.uvs[0], quad.uvs[1]),
        (Rect::new(-8.0, -6.0, 0.0, -3.0), [1.0, 0.0], [1.0, 1.0])
    );
    assert!(matches!(quad.texture.paint(), Paint::Image { cell, .. } if cell.size == [3, 8]));
}

#[test]
fn an_atlas_brings_the_pages_that_it_links_to() {
    let page = |name: &str, other: &str| {
        let frames = json!({ name: { "frame": { "x": 0, "y": 0, "w": 1, "h": 1 } } });
        json!({ "frames": frames, "meta": { "image": format!("{name}.png"), "related_multi_packs": [other] } }).to_string()
    };
    let files = [("a.json", page("Run (2)", "b.json")), ("b.json", page("Run (1)", "a.json"))];
    let project = project_with(&files.each_ref().map(|(name, text)| (*name, text.as_bytes())));
    let mut project = project.with_image("Run (1).png", 1, 1).with_image("Run (2).png", 1, 1);
    let shown = cells(&frames(&mut project, "a.json", json!({ "tag": "Run", "fps": 1 })));
    assert_eq!(shown.into_iter().map(|(file, _)| file).collect::<Vec<_>>(), ["Run (1).png", "Run (2).png"]);
}

/// An Aseprite sheet in which the frame at each place lies that far from the left.
fn aseprite_sheet(names: &[&str], tags: &[(&str, u32, u32)], ports: Json) -> Compiled {
    let entry = |(x, name)| json!({ "filename": name, "frame": { "x": x, "y": 0, "w": 1, "h": 1 } });
    let tags: Json =
        tags.iter().map(|(name, from, to)| json!({ "name": name, "from": from, "to": to })).collect();
    let meta = json!({ "app": "https://www.aseprite.org/", "frameTags": tags });
    atlas(json!({ "frames": names.iter().enumerate().map(entry).collect::<Json>(), "meta": meta }), ports)
}

fn lefts(compiled: &Compiled) -> Vec<u32> {
    cells(compiled).into_iter().map(|(_, at)| at[0]).collect()
}

#[test]
fn an_aseprite_tag_finds_its_frames_in_a_sheet_that_lacks_others() {
    let both = [("idle", 0, 2), ("run", 3, 4)];
    for (names, tags, expected) in [
        (&["a 0.ase", "a 1.ase", "a 2.ase", "a 3.ase", "a 4.ase"][..], &both[..], &[3, 4][..]),
        (&["a 1.ase", "a 2.ase", "a 3.ase", "a 4.ase", "a 5.ase"], &both, &[3, 4]),
        (&["a 0.ase", "a 2.ase", "a 3.ase", "a 4.ase"], &both, &[2, 3]),
        (&["a 1.ase", "a 2.ase", "a 3.ase", "a 4.ase"], &both, &[2, 3]),
        (&["a 1.ase", "a 3.ase", "a 4.ase", "a 5.ase"], &both, &[2, 3]),
        (&["a 3.ase", "a 4.ase"], &both, &[0, 1]),
        (&["a #idle 0", "a #idle 2", "a #run 0", "a #run 1"], &both, &[2, 3]),
        (&["run_0", "run_1"], &both, &[0, 1]),
        (&["elf28", "elf29", "elf210", "elf211", "elf212"], &both, &[3, 4]),
        (&["run20", "run21", "run0"], &[("run2", 0, 1), ("run", 2, 2)], &[2]),
        (&["run_0", "run_1", "run_20"], &[("run", 0, 1), ("run_2", 2, 2)], &[0, 1]),
        (&["first", "second"], &both[1..], &[0, 1]),
        (&["run_0", "hop_0", "run_2"], &[("run", 0, 2), ("hop", 1, 1)], &[0, 1, 2]),
    ] {
        let compiled = aseprite_sheet(names, tags, json!({ "tag": "run" }));
        assert_eq!((&lefts(&compiled)[..], compiled.diagnostics()), (expected, &[][..]), "{names:?}");
    }
    let jabs = aseprite_sheet(&["jab2", "jab1"], &[("jab2", 0, 0), ("jab1", 1, 1)], json!({ "tag": "jab2" }));
    assert_eq!(lefts(&jabs), [0]);
    let gapped =
        aseprite_sheet(&["a 0.ase", "a 2.ase", "a 3.ase", "a 4.ase"], &both, json!({ "tag": "idle" }));
    assert_eq!(lefts(&gapped), [0, 1]);
    assert_reports(&gapped, &["warning", "lacks 1 of the 3 frames"]);
}

#[test]
fn an_aseprite_sheet_keeps_its_order_but_for_frames_that_differ_only_in_a_number() {
    assert_eq!(lefts(&aseprite_sheet(&["wind_0", "wind_1", "hit_0"], &[], json!({}))), [0, 1, 2]);
    assert_eq!(lefts(&aseprite_sheet(&["a 1", "a 10", "a 2"], &[], json!({}))), [0, 2, 1]);
    assert_eq!(lefts(&aseprite_sheet(&["a_0", "a_1", "b_0", "a_0"], &[], json!({}))), [0, 1, 2, 3]);
}

#[test]
fn numbers_may_be_decimals_or_text_and_a_renamed_pair_stays_together() {
    let entry = |x: Json| json!({ "frame": { "x": x, "y": 0.0, "w": "2", "h": 2 } });
    let tag = json!({ "name": "end", "from": 1.0, "to": 2.0, "repeat": "2" });
    let file = json!({
        "frames": { "a0": entry(json!(0)), "a1": entry(json!(1.999_999_9)), "a2": entry(json!("4")) },
        "meta": { "image": "spritesheet.png", "frameTags": [tag] },
    });
    let compiled = atlas(file, json!({ "tag": "end", "repeats": "as_tagged" }));
    assert_eq!((lefts(&compiled), &cells(&compiled)[0].0[..]), (vec![2, 4, 2, 4], "art\\hero.png"));
}

/// On a page of 16 × 8 pixels, each of which has its column in red and its row in green.
fn on_page(file: &str, ports: Json) -> Compiled {
    let mut project = project_with(&[("hero.dat", file.as_bytes())]);
    let page = RgbaImage::from_fn(16, 8, |x, y| Rgba([x as u8, y as u8, 0, 255]));
    page.save(project.folder.path().join("page.png")).unwrap();
    frames(&mut project, "hero.dat", merged(json!({ "fps": 1 }), ports))
}

fn plist(frame: &str) -> String {
    let entries: String = frame
        .split(' ')
        .filter_map(|entry| entry.split_once('='))
        .map(|(key, value)| match value {
            "true" => format!("<key>{key}</key><true/>"),
            _ => format!("<key>{key}</key><string>{value}</string>"),
        })
        .collect();
    format!(
        r#"<?xml version="1.0"?><!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "PropertyList-1.0.dtd">
        <plist><dict><key>frames</key><dict><key>a.png</key><dict>{entries}</dict></dict>
        <key>metadata</key><dict><key>textureFileName</key><string>page.png</string></dict></dict></plist>"#
    )
}

fn xml(elements: &str) -> String {
    format!(
        r#"<!-- packed --> <?xml version="1.0"?><TextureAtlas imagePath="page.png">{elements}</TextureAtlas>"#
    )
}

/// Each has a frame of 5 × 3 at (1, 2), trimmed by (2, 4) from 20 × 10.
#[test]
fn every_format_puts_a_trimmed_and_turned_frame_back() {
    let upright = ([5, 3], [0.0, 0.0]);
    let clockwise = ([3, 5], [1.0, 0.0]);
    let anticlockwise = ([3, 5], [0.0, 1.0]);
    let trim = r#"frameX="-2" frameY="-4" frameWidth="20" frameHeight="10""#;
    for (file, (size, first_uv)) in [
        (xml(&format!(r#"<SubTexture name="a" x="1" y="2" width="5.0" height="3" {trim}/>"#)), upright),
        (xml(&format!(r#"<SubTexture name="a" x="1" y="2" width="3" height="5" rotated="true" {trim}/>"#)), clockwise),
        (r#"// Packed.
            { "frames": [{ "frame": { "x": 1, "y": 2, "w": 5, "h": 3 }, "spriteSourceSize": { "x": 2, "y": 4 }, }],
              "meta": { "image": "page.png" } }"#.into(), upright),
        (xml(r#"<!-- Created with Free texture packer --><sprite n="a" x="1" y="2" w="5" h="3" oX="2" oY="4" r="y"/>"#), clockwise),
        (xml(r#"<sprite n="a" x="1" y="2" w="3" h="5" oX="2" oY="4" oW="20" oH="10" r="y"/>"#), clockwise),
        ("\r\npage.png\r\nsize: 16,8\r\na\r\n  rotate: true\r\n  xy: 1, 2\r\n  size: 5, 3\r\n  orig: 20, 10\r\n  offset: 2, 3\r\n  index: -1".into(), anticlockwise),
        ("page.png\nsize:16,8\na\nbounds:1,2,5,3\noffsets:2,3,20,10\nrotate:270".into(), clockwise),
        (plist("x=1 y=2 width=5 height=3 offsetX=-5.5 offsetY=-0.5 originalWidth=20 originalHeight=10"), upright),
        (plist("frame={{1,2},{5,3}} offset={-5.5,-0.5} rotated=true sourceSize={20,10}"), clockwise),
        (plist("textureRect={{1,2},{5,3}} spriteOffset={-5.5,-0.5} spriteSize={5,3} textureRotated=true spriteSourceSize={20,10}"), clockwise),
    ] {
        let quad = &quads(&on_page(&file, json!({ "pivot": [0, 0] })), "clip", 0.0)[0];
        let Paint::Image { cell, .. } = quad.texture.paint() else { panic!() };
        let expected = (Rect::new(2.0, 4.0, 7.0, 7.0), [1, 2], size, first_uv);
        assert_eq!((quad.bounds(), cell.origin, cell.size, quad.uvs[0]), expected, "{file}");
    }
}

#[test]
fn each_format_has_its_own_way_to_number_frames_and_give_a_pivot() {
    let sub_texture = |name: &str, x: u32, more: &str| {
        format!(r#"<SubTexture name="{name}" x="{x}" y="0" width="2" height="2" {more}/>"#)
    };
    let animate =
        xml(&[("jab10000", 0, ""), ("jab20000", 1, r#"pivotX="2" pivotY="2""#), ("jab20001", 2, "")]
            .map(|(name, x, more)| sub_texture(name, x, more))
            .concat());
    let jab = on_page(&animate, json!({ "tag": "jab2" }));
    assert_eq!((lefts(&jab), quads(&jab, "clip", 1.0)[0].corners[0]), (vec![1, 2], (-2.0, -2.0).into()));

    let indexed =
        "page.png\nrun\nbounds:0,0,1,1\nindex:10\n\npage.png\nsize:16,8\nrun\nbounds:5,0,1,1\nindex:9";
    assert_eq!(lefts(&on_page(indexed, json!({ "tag": "run" }))), [5, 0]);

    let standing = on_page(&plist("frame={{0,0},{4,4}} anchor={0.25,0}"), json!({}));
    assert_eq!(quads(&standing, "clip", 0.0)[0].corners[0], (-1.0, -4.0).into());
}

#[test]
fn a_polygon_leaves_its_neighbour_out() {
    let entry = json!({ "frame": { "x": 1, "y": 1, "w": 2, "h": 2 },
        "verticesUV": [[1, 1], [3.4, 1], [1, 3.4]], "triangles": [[0, 1, 2]] });
    for file in [
        json!({ "frames": [entry], "meta": { "image": "page.png" } }).to_string(),
        plist("frame={{1,1},{2,2}} verticesUV=1,1,1,3.4,3.4,1 triangles=0,1,2"),
    ] {
        let expected = [[1, 1, 0, 255], [2, 1, 0, 255], [1, 2, 0, 255], [0; 4]];
        assert_eq!(pixels(&on_page(&file, json!({})), "clip", 0.0), expected);
    }
}

#[test]
fn a_premultiplied_page_is_not_darkened_again() {
    for (is_premultiplied, expected) in [(true, [128; 4]), (false, [64, 64, 64, 128])] {
        let file = format!("page.png\npma: {is_premultiplied}\na\nbounds:0,0,1,1");
        let mut project = project_with(&[("a.atlas", file.as_bytes())]);
        RgbaImage::from_pixel(1, 1, Rgba([128; 4])).save(project.folder.path().join("page.png")).unwrap();
        assert_eq!(pixels(&frames(&mut project, "a.atlas", json!({})), "clip", 0.0), [expected]);
    }
}

#[test]
fn a_damaged_atlas_names_the_frame_and_the_cause() {
    for (file, cause) in [
        (xml(r#"<SubTexture name="a" x="one" width="1" height="1"/>"#), "`a`: its `x` is not a number"),
        (xml("<SubTexture>"), "not valid XML"),
        (xml(""), "no frames"),
        ("page.png\na\nbounds: 1, 2".into(), "`a`: its `bounds` cannot be `1, 2`"),
        (plist("frame={{0,0},{2,2}} verticesUV=0,0 triangles=0,1,2"), "no corner 1"),
        ("<plist><dict><key>speed</key><real>1</real></dict></plist>".into(), "not an atlas"),
    ] {
        assert_reports(&on_page(&file, json!({})), &["error", "`hero.dat`", cause]);
    }
}
