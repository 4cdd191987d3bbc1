//! Art files of each kind, but for Aseprite's own.

use flipwire_graph::{Compiled, Paint, kurbo::Rect};
use image::{Delay, Frame, ImageFormat, Rgba, RgbaImage, codecs::gif::GifEncoder};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, merged, quads, time};

pub(crate) fn project_with(files: &[(&str, &[u8])]) -> Project {
    let project = Project::new();
    files.iter().for_each(|(name, bytes)| std::fs::write(project.folder.path().join(name), bytes).unwrap());
    project
}

/// The premultiplied pixels of the whole image that shows.
pub(crate) fn pixels(compiled: &Compiled, wire: &str, seconds: f64) -> Vec<[u8; 4]> {
    match quads(compiled, wire, seconds)[0].texture.paint() {
        Paint::Image { bitmap, .. } => bitmap.pixels().to_vec(),
        Paint::Drawing(drawing) => drawing.rasterize([2, 1]),
        other => panic!("{other:?}"),
    }
}

/// The file and the corner of the cell that show in each of the clip's first seconds.
fn cells(compiled: &Compiled) -> Vec<(String, [u32; 2])> {
    let count = compiled.value("clip").unwrap().length().finite().unwrap().floor();
    let cell = |second: i64| match quads(compiled, "clip", second as f64)[0].texture.paint() {
        Paint::Image { source, cell, .. } => (source.clone().unwrap(), cell.origin),
        other => panic!("{other:?}"),
    };
    (0..count).map(cell).collect()
}

fn frames(project: &mut Project, source: &str, ports: Json) -> Compiled {
    project.compile(json!({ "clip": ["frames", merged(json!({ "source": source }), ports)] }))
}

#[test]
fn a_file_is_known_by_its_content_and_a_bad_one_says_why() {
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::WebP, ImageFormat::Jpeg, ImageFormat::Gif]
    {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_pixel(1, 1, [255; 3].into()).write_to(&mut bytes, format).unwrap();
        let bytes = bytes.into_inner();
        assert_eq!(
            pixels(&frames(&mut project_with(&[("a.json", &bytes)]), "a.json", json!({})), "clip", 0.0),
            [[255; 4]]
        );
        assert_reports(
            &frames(
                &mut project_with(&[(
                    "a.json",
                    &bytes[..if format == ImageFormat::Jpeg { bytes.len() - 3 } else { 20 }],
                )]),
                "a.json",
                json!({}),
            ),
            &["`a.json`", "damaged"],
        );
    }
    for (bytes, cause) in [
        (&b""[..], "empty"),
        (b"8BPS", "Photoshop"),
        (b"II*\0", "TIFF"),
        (b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        (b"{\"format\": 1}", "not an atlas"),
        (b"<svg", "not a readable SVG"),
    ] {
        assert_reports(
            &frames(&mut project_with(&[("a.png", bytes)]), "a.png", json!({})),
            &["`a.png`", cause],
        );
    }
}

#[test]
fn a_gif_keeps_its_delays_unless_fps_is_set() {
    for (delays, fps, duration) in [
        ([30, 250], None, "0.28"),
        ([30, 0], None, "0.13"),
        ([0, 0], None, "1/6"),
        ([30, 250], Some(4), "0.5"),
    ] {
        let mut bytes = Vec::new();
        let frame = |(delay, red)| {
            Frame::from_parts(
                RgbaImage::from_pixel(1, 1, Rgba([red, 0, 0, 255])),
                0,
                0,
                Delay::from_numer_denom_ms(delay, 1),
            )
        };
        GifEncoder::new(&mut bytes).encode_frames(delays.into_iter().zip([0, 255]).map(frame)).unwrap();
        let compiled = frames(&mut project_with(&[("a.gif", &bytes)]), "a.gif", json!({ "fps": fps }));
        assert_eq!(compiled.value("clip").unwrap().length().finite(), Some(time(duration)));
        assert_eq!(pixels(&compiled, "clip", 9.0), [[255, 0, 0, 255]]);
    }
}

#[test]
fn a_sequence_plays_in_number_order_and_notices_a_new_file() {
    let names = ["in/run_8.png", "in/run_09.png", "in/run_10.png"];
    let others = ["in/run_.png", "in/run_1b.png", "in/walk_1.png"];
    let mut project =
        names.iter().chain(&others).fold(Project::new(), |project, name| project.with_image(name, 1, 1));
    let files = |project: &mut Project| -> Vec<String> {
        cells(&frames(project, "in/run_###.png", json!({ "fps": 1 })))
            .into_iter()
            .map(|(file, _)| file)
            .collect()
    };
    assert_eq!(files(&mut project), names);
    std::fs::File::open(project.folder.path().join("in"))
        .unwrap()
        .set_modified(std::time::UNIX_EPOCH)
        .unwrap();
    files(&mut project);
    assert_eq!(files(&mut project.with_image("in/run_0.png", 1, 1))[0], "in/run_0.png");
    assert_reports(
        &frames(&mut Project::new(), "run_#.png", json!({})),
        &["cannot find any file like `run_#.png`"],
    );
}

#[test]
fn a_sheet_is_cut_inside_its_margin_and_between_its_gaps() {
    let mut project = Project::new().with_image("sheet.png", 13, 12);
    let compiled = frames(
        &mut project,
        "sheet.png",
        json!({ "cell": [4, 3], "margin": 2, "spacing": [1, 2], "fps": 1 }),
    );
    assert_eq!(
        cells(&compiled).into_iter().map(|(_, at)| at).collect::<Vec<_>>(),
        [[2, 2], [7, 2], [2, 7], [7, 7]]
    );
    assert_eq!(compiled.diagnostics(), []);
}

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
    assert_reports(
        &atlas(json!({ "frames": [entry("a", 0)], "meta": { "image": "no.png" } }), json!({})),
        &["hero.json", "no.png"],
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
fn an_svg_is_drawn_at_any_size_can_be_cut_and_opens_no_other_file() {
    let svg = br#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 8 2">
        <path d="M4 0h2v2H4z" fill="red"/><image href="other.png" width="8" height="2"/></svg>"#;
    let mut project = project_with(&[("a.svg", svg)]).with_image("other.png", 1, 1);
    let compiled = frames(&mut project, "a.svg", json!({ "cell": [4, 2], "fps": 1 }));
    assert_eq!([0.0, 1.0].map(|at| pixels(&compiled, "clip", at)), [[[0; 4]; 2], [[255, 0, 0, 255], [0; 4]]]);
    assert_reports(&compiled, &["warning", "links to an image"]);
}

#[test]
fn an_apng_of_any_depth_blends_and_disposes() {
    use png::{BlendOp::*, DisposeOp};
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder.set_animated(4, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    let steps = [
        (2, [255; 2], Source, DisposeOp::None),
        (1, [9, 255], Source, DisposeOp::Background),
        (2, [0, 255], Over, DisposeOp::Previous),
        (2, [0, 51], Over, DisposeOp::None),
    ];
    for (width, [grey, alpha], blend, dispose) in steps {
        writer
            .set_frame_dimension(width, 1)
            .and(writer.set_frame_delay(1, 1))
            .and(writer.set_blend_op(blend))
            .and(writer.set_dispose_op(dispose))
            .unwrap();
        writer.write_image_data(&[grey, grey, alpha, alpha].repeat(width as usize)).unwrap();
    }
    writer.finish().unwrap();
    let compiled = frames(&mut project_with(&[("a.png", &bytes)]), "a.png", json!({}));
    assert_eq!(
        [1.0, 3.0].map(|at| pixels(&compiled, "clip", at)),
        [[[9, 9, 9, 255], [255; 4]], [[0, 0, 0, 51], [204, 204, 204, 255]]]
    );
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
