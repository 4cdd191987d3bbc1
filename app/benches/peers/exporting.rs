//! Whole exports.

use std::{fs, io::BufReader, path::Path, process::Command};

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::{Anim, Bitmap, Canvas, Output, Picture, Texture, Time, kurbo::Rect};
use image::{AnimationDecoder, Rgba, RgbaImage, codecs::gif::GifDecoder};
use rand::{RngExt, SeedableRng, rngs::SmallRng};

use crate::{FLIPWIRE, Result, mean_milliseconds, numbers, peer, run, scenes, verdict};

const EXPORT: [&str; 4] = ["export", ".", "--renderer", "cpu"];

pub(crate) fn gif(folder: &Path) -> Result {
    scenes::discs(folder)?;
    let export = |file: &str| {
        run(Command::new(FLIPWIRE).current_dir(folder).args(EXPORT).args(["-o", file])).map(drop)
    };
    export("frames/##.png")?;
    let frames: Vec<RgbaImage> = (0..100)
        .map(|index| Ok(image::open(folder.join(format!("frames/{index:02}.png")))?.into_rgba8()))
        .collect::<Result<_>>()?;
    // Raw frames, so that ffmpeg need not decode them.
    fs::write(
        folder.join("raw"),
        frames.iter().flat_map(|frame| frame.as_raw()).copied().collect::<Vec<_>>(),
    )?;
    let ffmpeg = "-y -f rawvideo -pix_fmt rgba -s 480x270 -r 25 -i raw -lavfi split[a][b];[a]palettegen[p];[b][p]paletteuse theirs.gif";
    let theirs = mean_milliseconds(3, |_| {
        run(Command::new("ffmpeg").current_dir(folder).args(ffmpeg.split(' '))).map(drop)
    })?;
    let ours = mean_milliseconds(3, |_| export("ours.gif"))?;
    let quality = |file: &str| -> Result<(f64, f64)> {
        let shown = GifDecoder::new(BufReader::new(fs::File::open(folder.join(file))?))?
            .into_frames()
            .collect_frames()?;
        let levels =
            shown.iter().zip(&frames).flat_map(|(shown, real)| shown.buffer().iter().zip(real.iter()));
        let squares: f64 = levels.map(|(shown, real)| f64::from(shown.abs_diff(*real)).powi(2)).sum();
        let mean = squares / (3 * 480 * 270 * shown.len()) as f64;
        Ok((10.0 * (255.0 * 255.0 / mean).log10(), fs::metadata(folder.join(file))?.len() as f64 / 1024.0))
    };
    let (our_db, our_size) = quality("ours.gif")?;
    let (their_db, their_size) = quality("theirs.gif")?;
    println!("  ffmpeg: {theirs:.0} ms, {their_db:.1} dB, {their_size:.0} KiB");
    println!(
        "  ours, drawing included: {ours:.0} ms, {our_db:.1} dB, {our_size:.0} KiB; {:.1} × as fast; target 4: {}",
        theirs / ours,
        verdict(theirs >= 4.0 * ours && our_db >= their_db - 0.5 && our_size <= their_size)
    );
    Ok(())
}

pub(crate) fn packing(folder: &Path) -> Result {
    let mut dice = SmallRng::seed_from_u64(1);
    let mut sprites = Vec::new();
    let mut area = 0.0;
    for index in 0..200 {
        let [width, height] = [(); 2].map(|()| dice.random_range(8..=96));
        let color = [index, 99, 0, 255];
        RgbaImage::from_pixel(width, height, Rgba(color)).save(folder.join(format!("{index}.png")))?;
        let frame = Rect::new(0.0, 0.0, width.into(), height.into());
        sprites.push(Picture::sprite(Texture::image(Bitmap::from_fn([width, height], |_, _| color)), frame));
        area += frame.area();
    }
    let [theirs, width, height] = numbers(&run(Command::new("node").arg(peer("pack.js")).arg(folder))?)[..]
    else {
        return Err("free-tex-packer printed something else".into());
    };
    println!("  free-tex-packer: {:.1} % filled, in {theirs:.0} ms", 100.0 * area / (width * height));
    let mut canvas = Canvas::default();
    let mut pixels = 0;
    canvas.size = None;
    let mut export = Export::new(Output::new(Anim::frames(sprites, Time::ONE)?, canvas));
    export.sheet.extrude = Some(0);
    let ours = mean_milliseconds(1, |_| {
        let report = export.write(
            &folder.join("sheet.json"),
            flipwire_export::Format::Json,
            &mut Renderer::new(Backend::Cpu)?,
            |_, _| {},
        )?;
        pixels = report.pages.iter().map(|[width, height]| width * height).sum();
        Ok(())
    })?;
    let filled = 100.0 * area / f64::from(pixels);
    println!(
        "  ours: {filled:.1} % filled, in {ours:.0} ms, {:.1} × as fast; target 90 % and 1: {}",
        theirs / ours,
        verdict(filled >= 90.0 && ours < theirs)
    );
    Ok(())
}

pub(crate) fn memory(folder: &Path) -> Result {
    scenes::wanderer(folder)?;
    for file in ["frames/####.png", "film.mp4"] {
        // A program that takes the frames and drops them stands in for ffmpeg, whose memory is not ours.
        fs::write(folder.join("sink"), "#!/bin/sh\ncat >/dev/null\nfor last; do :; done\n: >\"$last\"\n")?;
        run(Command::new("chmod").arg("+x").arg(folder.join("sink")))?;
        let peak = |frames: u32| -> Result<f64> {
            let mut time = Command::new("time");
            time.current_dir(folder)
                .env("FFMPEG", "./sink")
                .args(["-f", "%M", "-o", "peak"])
                .arg(FLIPWIRE)
                .args(EXPORT);
            run(time.args(["-o", file, "--duration", &format!("{frames}/25")]))?;
            Ok(fs::read_to_string(folder.join("peak"))?.trim().parse::<f64>()? / 1024.0)
        };
        let short = peak(300)?;
        let long = peak(3000)?;
        println!(
            "  {file}: {short:.0} MiB for 300 frames, {long:.0} MiB for 3,000; {:.2} ×; target 1.1: {}",
            long / short,
            verdict(long <= 1.1 * short)
        );
    }
    Ok(())
}
