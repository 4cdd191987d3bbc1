//! Exports clips, and reads the files back with another decoder.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod gifs;
mod meshes;
mod sheets;

use std::{fs, io::BufReader, path::Path};

use flipwire_export::{Export, ExportError, Format, Part, Report};
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{
    Anim, Bitmap, Canvas, Color, Ended, Output, Picture, Texture, Time,
    kurbo::{Rect, Vec2},
};
use image::{AnimationDecoder, RgbaImage, codecs::gif::GifDecoder};

fn time(text: &str) -> Time {
    text.parse().unwrap()
}

fn dot(x: f64) -> Picture {
    Picture::sprite(Texture::solid(), Rect::new(x, 0.0, x + 1.0, 1.0))
}

/// A dot that moves ten pixels a second.
fn slide(duration: &str) -> Anim<Picture> {
    Anim::from_fn(time(duration), |t| dot(10.0 * t)).unwrap()
}

fn flipbook(count: u32, fps: &str) -> Anim<Picture> {
    Anim::frames((0..count).map(|x| dot(x.into())), time(fps)).unwrap()
}

fn export(clip: Anim<Picture>, fps: &str) -> Export {
    let mut canvas = Canvas::default();
    canvas.size = Some([64, 2]);
    canvas.origin = Vec2::ZERO;
    canvas.fps = time(fps);
    canvas.pixel_art = true;
    Export::new(Output::new(clip, canvas))
}

fn write(export: &Export, path: &Path) -> Result<Report, ExportError> {
    export.write(path, Format::of_path(path)?, &mut Renderer::new(Backend::Cpu)?, |_, _| {})
}

fn pngs(export: &Export) -> Vec<RgbaImage> {
    let folder = tempfile::tempdir().unwrap();
    let report = write(export, &folder.path().join("new/f_##.png")).unwrap();
    assert!(report.files[0].ends_with("new/f_00.png"));
    report.files.iter().map(|path| image::open(path).unwrap().into_rgba8()).collect()
}

/// The frames, and their delays in milliseconds.
fn gif(export: &Export) -> (Vec<RgbaImage>, Vec<u32>) {
    let folder = tempfile::tempdir().unwrap();
    let report = write(export, &folder.path().join("out.gif")).unwrap();
    let decoder = GifDecoder::new(BufReader::new(fs::File::open(&report.files[0]).unwrap())).unwrap();
    let frames = decoder.into_frames().map(Result::unwrap);
    frames.map(|frame| (frame.buffer().clone(), frame.delay().numer_denom_ms().0)).unzip()
}

/// Where the one white pixel of each frame is.
fn dots(frames: &[RgbaImage]) -> Vec<u32> {
    let place = |frame: &RgbaImage| {
        let white: Vec<u32> =
            frame.enumerate_pixels().filter(|(.., pixel)| pixel.0 == [255; 4]).map(|(x, ..)| x).collect();
        assert_eq!(white.len(), 1);
        white[0]
    };
    frames.iter().map(place).collect()
}

#[test]
fn a_one_shot_adds_its_end_pose_only_if_that_differs() {
    assert_eq!(dots(&pngs(&export(slide("0.3"), "10"))), [0, 1, 2, 3]);
    assert_eq!(dots(&pngs(&export(flipbook(3, "10"), "10"))), [0, 1, 2]);
    assert_eq!(dots(&pngs(&export(Anim::still(dot(5.0)), "10"))), [5]);
}

#[test]
fn a_loop_is_one_period_of_evenly_spaced_frames_after_its_intro() {
    assert_eq!(dots(&pngs(&export(slide("1.2").looped(), "3"))), [0, 3, 6, 9]);
    let mut led = export(flipbook(2, "10").reverse().unwrap().then(&slide("0.3").looped()).unwrap(), "10");
    assert_eq!(dots(&pngs(&led)), [1, 0, 0, 1, 2]);
    led.part = Part::Loop;
    assert_eq!(dots(&pngs(&led)), [0, 1, 2]);
    led.part = Part::First(time("0.7"));
    assert_eq!(dots(&pngs(&led)), [1, 0, 0, 1, 2, 0, 1]);
}

#[test]
fn a_gif_keeps_total_time_at_any_rate_and_leaves_no_trail() {
    for (fps, count) in [("30", 30), ("7", 7), ("60", 50)] {
        let (frames, delays) = gif(&export(slide("1").looped(), fps));
        assert_eq!((dots(&frames).len(), delays.iter().sum::<u32>()), (count, 1000));
        assert!(delays.iter().all(|delay| *delay >= 20));
    }
}

#[test]
fn a_flipbook_keeps_its_own_delays_unless_a_rate_is_given() {
    let mut held = export(flipbook(3, "15").hold(time("0.8")).unwrap().looped(), "10");
    assert_eq!(gif(&held).1, [70, 60, 870]);
    held.fps = Some(time("4"));
    assert_eq!(gif(&held).1, [250; 4]);
    let (_, delays) = gif(&export(flipbook(60, "120").looped(), "10"));
    assert!(delays.iter().sum::<u32>() == 500 && delays.iter().all(|delay| *delay >= 20), "{delays:?}");
    let (frames, delays) = gif(&export(flipbook(6, "60"), "10"));
    assert_eq!((dots(&frames).pop(), delays.iter().sum::<u32>()), (Some(5), 100));
    let (frames, delays) = gif(&export(flipbook(4, "4").ease("quad_in".parse().unwrap()).unwrap(), "10"));
    assert_eq!((dots(&frames), delays), (vec![0, 1, 2, 3], vec![500, 210, 160, 130]));
    assert_eq!(gif(&export(flipbook(1, "1/1000"), "10")).1, [500_000; 2]);
}

#[test]
fn a_gif_of_few_colours_is_exact_as_frames_turn_opaque_and_clear() {
    let backdrop =
        Picture::sprite(Texture::solid(), Rect::new(0.0, 0.0, 64.0, 2.0)).tinted(Color([0.2, 0.4, 0.6, 1.0]));
    let backdrops = [true, true, true, false, false, true, true]
        .map(|shows| if shows { backdrop.clone() } else { Picture::default() });
    let clip =
        Anim::stack([Anim::frames(backdrops, time("10")).unwrap(), slide("0.7")], Ended::Hold).unwrap();
    let export = export(clip.looped(), "10");
    let visible = |frames: Vec<RgbaImage>| -> Vec<_> {
        frames.iter().flat_map(RgbaImage::pixels).map(|p| (p[3] > 0).then_some(p.0)).collect()
    };
    assert_eq!(visible(gif(&export).0), visible(pngs(&export)));
}

#[test]
fn a_gif_of_many_colours_stays_close() {
    let ramp = Bitmap::from_fn([64, 64], |x, y| [4 * x as u8, 4 * y as u8, 128, 255]);
    let mut export =
        export(Anim::still(Picture::sprite(Texture::image(ramp), Rect::new(0.0, 0.0, 64.0, 64.0))), "10");
    export.output.canvas.size = Some([64, 64]);
    let error: u32 =
        gif(&export).0[0].iter().zip(pngs(&export)[0].iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(error < 64 * 64 * 3 * 5, "{error}");
}

#[test]
fn an_automatic_size_fits_every_frame_and_scale_enlarges_whole_pixels() {
    let mut export = export(Anim::from_fn(time("0.4"), |t| dot(10.0 * t - 2.0)).unwrap(), "10");
    export.output.canvas.size = None;
    let frames = pngs(&export);
    assert_eq!((frames[0].dimensions(), dots(&frames)), ((5, 1), vec![0, 1, 2, 3, 4]));
    let centred = Anim::still(Picture::sprite(Texture::solid(), Rect::new(-2.5, -2.5, 2.5, 2.5)));
    assert_eq!(pngs(&Export::new(Output::new(centred, export.output.canvas)))[0].dimensions(), (5, 5));
    export.scale = 3.0;
    assert_eq!(pngs(&export)[1], image::imageops::resize(&frames[1], 15, 3, image::imageops::Nearest));
}

#[test]
fn what_cannot_be_exported_is_refused_with_advice() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        (Anim::endless(dot), "a.gif", "--duration"),
        (slide("61").looped(), "a.gif", "--duration"),
        (slide("1e7"), "a_#.png", "limit"),
        (flipbook(1, "1e-7"), "a.gif", "limit"),
        (slide("1"), "a.png", "a_###.png"),
        (slide("1"), "a.txt", ".gif"),
    ];
    for (clip, name, word) in cases {
        let message = write(&export(clip, "10"), &folder.path().join(name)).unwrap_err().to_string();
        assert!(message.contains(word), "{message}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn an_export_that_fails_late_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let old = ["f_0.png", "f_2.png", "out.gif"].map(|name| folder.path().join(name));
    old.iter().for_each(|path| fs::write(path, "old").unwrap());
    let mut guarded = export(slide("1"), "10");
    guarded.protected = vec![old[1].clone()];
    assert!(matches!(write(&guarded, &folder.path().join("f_#.png")), Err(ExportError::Protected(_))));

    for name in ["out.gif", "deep/er/f_#.png"] {
        let export = export(slide("1"), "10");
        let path = folder.path().join(name);
        let cancel = |done, _| {
            if done == 5 {
                export.cancel.cancel();
            }
        };
        let result = export.write(
            &path,
            Format::of_path(&path).unwrap(),
            &mut Renderer::new(Backend::Cpu).unwrap(),
            cancel,
        );
        assert!(matches!(result, Err(ExportError::Cancelled)));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
    assert!(old.iter().all(|path| fs::read(path).unwrap() == b"old"));
}

/// The frames of an APNG or a WebP, their delays in milliseconds, and the export's notes.
fn lossless(export: &Export, name: &str) -> (Vec<RgbaImage>, Vec<u32>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let report = write(export, &folder.path().join(name)).unwrap();
    let file = BufReader::new(fs::File::open(&report.files[0]).unwrap());
    let frames = match name {
        "a.apng" => image::codecs::png::PngDecoder::new(file).unwrap().apng().unwrap().into_frames(),
        _ => image::codecs::webp::WebPDecoder::new(file).unwrap().into_frames(),
    };
    let (frames, delays) = frames
        .map(Result::unwrap)
        .map(|frame| (frame.buffer().clone(), frame.delay().numer_denom_ms().0))
        .unzip();
    (frames, delays, report.notes)
}

#[test]
fn apng_and_webp_are_exact_and_keep_the_total_time() {
    let mut smooth = export(slide("1").map(|dot| dot.tinted(Color([1.0, 0.5, 0.0, 0.4]))).looped(), "30");
    smooth.output.canvas.pixel_art = false;
    let steps = export(flipbook(2, "1/100").then(&flipbook(3, "1000/11")).unwrap(), "30");
    for name in ["a.apng", "a.webp"] {
        let (frames, delays, _) = lossless(&smooth, name);
        assert!(frames == pngs(&smooth) && delays.iter().sum::<u32>() == 1000, "{name}");
        let (frames, delays, notes) = lossless(&steps, name);
        assert_eq!((dots(&frames), delays), (vec![0, 1, 0, 1, 2], vec![100_000, 100_000, 11, 11, 11]));
        assert_eq!(notes, [""; 0]);
    }
}

#[test]
fn no_frame_is_so_brief_that_a_browser_would_slow_it() {
    let cases = [
        (export(slide("1").looped(), "120"), 1000),
        (export(slide("0.25").looped(), "100"), 250),
        (export(flipbook(50, "100").looped(), "30"), 500),
        (export(flipbook(60, "1000"), "30"), 60),
        (export(slide("0.105").then(&slide("0.2").looped()).unwrap(), "10"), 305),
    ];
    for name in ["a.apng", "a.webp"] {
        for (export, total) in &cases {
            let (_, delays, notes) = lossless(export, name);
            assert!(delays.iter().all(|delay| *delay > 10), "{name}: {delays:?}");
            assert_eq!(delays.iter().sum::<u32>(), *total);
            assert!(notes.iter().any(|note| note.contains("browsers")), "{notes:?}");
        }
    }
}

#[test]
fn a_brief_step_never_takes_the_place_of_a_long_one() {
    let step =
        |x: f64, duration: &str| Anim::frames([dot(x)], Time::ONE.over(time(duration)).unwrap()).unwrap();
    let clip = step(0.0, "0.001").then(&step(1.0, "1")).unwrap().then(&step(2.0, "0.001")).unwrap();
    let export = export(clip, "30");
    let (frames, delays, _) = lossless(&export, "a.apng");
    assert_eq!((dots(&frames), delays), (vec![1, 2], vec![991, 11]));
    let (frames, delays) = gif(&export);
    assert_eq!((dots(&frames), delays), (vec![1, 2], vec![980, 20]));
}

#[test]
fn a_thin_line_keeps_its_colour_in_a_gif_of_many_colours() {
    let art = Bitmap::from_fn([400, 400], |x, y| {
        if x == 202 { [255, 0, 0, 255] } else { [0, (x / 2) as u8, (y / 2) as u8, 255] }
    });
    let mut still =
        export(Anim::still(Picture::sprite(Texture::image(art), Rect::new(0.0, 0.0, 400.0, 400.0))), "10");
    still.output.canvas.size = Some([400, 400]);
    assert_eq!(gif(&still).0[0][(202, 200)].0, [255, 0, 0, 255]);
}
