//! Images, animated files, sequences and sheets.

use flipwire_graph::{Compiled, Paint};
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
pub(crate) fn cells(compiled: &Compiled) -> Vec<(String, [u32; 2])> {
    let count = compiled.value("clip").unwrap().length().finite().unwrap().floor();
    let cell = |second: i64| match quads(compiled, "clip", second as f64)[0].texture.paint() {
        Paint::Image { source, cell, .. } => (source.clone().unwrap(), cell.origin),
        other => panic!("{other:?}"),
    };
    (0..count).map(cell).collect()
}

pub(crate) fn frames(project: &mut Project, source: &str, ports: Json) -> Compiled {
    project.compile(json!({ "clip": ["frames", merged(json!({ "source": source }), ports)] }))
}

#[test]
fn a_file_is_known_by_its_content_and_a_bad_one_says_why() {
    for format in [
        ImageFormat::Png,
        ImageFormat::Tga,
        ImageFormat::Bmp,
        ImageFormat::WebP,
        ImageFormat::Jpeg,
        ImageFormat::Gif,
    ] {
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
fn a_frame_that_is_cut_short_is_reported_even_if_it_is_not_decoded() {
    for format in [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Tga] {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_fn(16, 16, |x, y| [x as u8, y as u8, (x * y) as u8].into())
            .write_to(&mut bytes, format)
            .unwrap();
        let whole = bytes.into_inner();
        let mut project = project_with(&[("a_1", &whole), ("a_2", &whole[..whole.len() / 2])]);
        assert_reports(&frames(&mut project, "a_#", json!({ "order": [0] })), &["`a_2`", "damaged"]);
    }
}

/// A black pixel, and then a red one.
fn gif(delays: [u32; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let frame = |(delay, red)| {
        let image = RgbaImage::from_pixel(1, 1, Rgba([red, 0, 0, 255]));
        Frame::from_parts(image, 0, 0, Delay::from_numer_denom_ms(delay, 1))
    };
    GifEncoder::new(&mut bytes).encode_frames(delays.into_iter().zip([0, 255]).map(frame)).unwrap();
    bytes
}

#[test]
fn frames_that_browsers_slow_down_get_a_warning_and_a_choice() {
    let open = |ports| frames(&mut project_with(&[("a.gif", &gif([10, 20]))]), "a.gif", ports);
    assert_reports(&open(json!({})), &["warning", "short_delays", "`a.gif`", "100 ms"]);
    assert_eq!(open(json!({})).value("clip").unwrap().length().finite(), Some(time("0.03")));
    for (ports, duration) in [
        (json!({ "short_delays": "exact" }), "0.03"),
        (json!({ "short_delays": "as_browsers" }), "0.12"),
        (json!({ "fps": 2 }), "1"),
    ] {
        let compiled = open(ports);
        assert_eq!(compiled.value("clip").unwrap().length().finite(), Some(time(duration)));
        assert_eq!(compiled.diagnostics(), []);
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
        let bytes = gif(delays);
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
fn the_blank_cells_that_end_a_sheet_get_a_warning_and_a_choice() {
    let mut project = Project::new();
    let sheet =
        RgbaImage::from_fn(3, 2, |x, y| Rgba([9, 9, 9, u8::from([[0, 0], [0, 1]].contains(&[x, y]))]));
    sheet.save(project.folder.path().join("a.png")).unwrap();
    let mut open = |ports| frames(&mut project, "a.png", merged(json!({ "cell": [1, 1], "fps": 1 }), ports));
    assert_reports(&open(json!({})), &["warning", "blank_end", "2 blank cells"]);
    assert_eq!(cells(&open(json!({}))).len(), 6);
    for (ports, count) in [
        (json!({ "blank_end": "skip" }), 4),
        (json!({ "blank_end": "play" }), 6),
        (json!({ "order": [5] }), 1),
    ] {
        let compiled = open(ports);
        assert_eq!((cells(&compiled).len(), compiled.diagnostics()), (count, &[][..]));
    }
}

#[test]
fn a_photo_is_turned_as_its_camera_says() {
    use image::ImageEncoder;
    let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    let mut bytes = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut bytes);
    encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
    encoder.write_image(&[0; 8], 4, 2, image::ExtendedColorType::L8).unwrap();
    let compiled = frames(&mut project_with(&[("a.jpg", &bytes)]), "a.jpg", json!({}));
    assert_eq!(quads(&compiled, "clip", 0.0)[0].bounds().size(), (2.0, 4.0).into());
}
