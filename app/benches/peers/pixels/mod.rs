//! Pixel effects at 1080p. Each frame differs from the last, and is read back.

mod by_hand;

use std::{fs, path::Path, process::Command, thread::available_parallelism};

use flipwire_export::Export;
use flipwire_gpu::{Backend, Frame, Renderer};
use flipwire_graph::Time;
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::{
    Result, mean_milliseconds, run,
    scenes::{self, node, wire},
    verdict,
};

const SIZE: [u32; 2] = [1920, 1080];
const FPS: u32 = 30;
const PERIOD_SECONDS: u32 = 20;
const RAMP: [[u8; 3]; 4] = [[13, 43, 94], [184, 29, 36], [255, 194, 51], [255, 255, 255]];

/// Nodes in a row after a photo-like image. `share` moves slowly.
struct Scene {
    export: Export,
    renderer: Renderer,
    drawn: u32,
}

impl Scene {
    fn new(folder: &Path, backend: Backend, row: &[(&str, Json)]) -> Result<Self> {
        let mut nodes = json!({
            "step0": node("image", json!({ "source": "photo.png" })),
            "share": node("tween", json!({ "from": 0.1, "to": 0.3, "duration": PERIOD_SECONDS })),
        });
        for (index, (kind, ports)) in row.iter().enumerate() {
            let mut ports = ports.clone();
            if *kind != "clouds" {
                ports["clip"] = wire(&format!("step{index}"));
            }
            nodes[if index + 1 == row.len() { "all".to_owned() } else { format!("step{}", index + 1) }] =
                node(kind, ports);
        }
        let document = scenes::save(folder, json!({ "size": SIZE }), nodes)?;
        let mut scene = Self {
            export: Export::new(scenes::output(folder, &document)?),
            renderer: Renderer::new(backend)?,
            drawn: 0,
        };
        scene.draw()?;
        Ok(scene)
    }

    fn draw(&mut self) -> Result<Frame> {
        self.drawn += 1;
        Ok(self.export.draw(Time::new(self.drawn.into(), FPS.into())?, &mut self.renderer)?)
    }
}

/// The least mean of a few rounds for each, in which they take turns, so that a busy machine slows all alike.
fn race<const N: usize>(mut runners: [&mut dyn FnMut() -> Result; N]) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..6 {
        for (runner, best) in runners.iter_mut().zip(&mut best) {
            *best = best.min(mean_milliseconds(5, |_| runner())?);
        }
    }
    Ok(best)
}

fn save_photo(folder: &Path) -> Result {
    let pixel = |x: u32, y: u32| Rgba([(x / 8) as u8, (y / 5) as u8, ((x ^ y) % 256) as u8, 255]);
    Ok(RgbaImage::from_fn(SIZE[0], SIZE[1], pixel).save(folder.join("photo.png"))?)
}

fn grading_row() -> [(&'static str, Json); 3] {
    [
        ("levels", json!({ "low": wire("share"), "high": 0.9 })),
        ("adjust", json!({ "hue": 30, "saturation": 1.2, "brightness": 1.1, "contrast": 1.1 })),
        ("posterize", json!({ "steps": 8 })),
    ]
}

pub(crate) fn filters(folder: &Path) -> Result {
    save_photo(folder)?;
    let more = [
        ("gradient_map", json!({ "colors": ["navy", "red", "gold"] })),
        ("flash", json!({ "amount": 0.2 })),
        ("threshold", json!({ "level": 0.05 })),
    ];
    let row = [grading_row(), more].concat();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut one = Scene::new(folder, backend, &row[..1])?;
        let mut six = Scene::new(folder, backend, &row)?;
        let [one, six] = race([&mut || one.draw().map(drop), &mut || six.draw().map(drop)])?;
        let ratio = six / one;
        println!(
            "  {backend:?}: one {one:.1} ms, six {six:.1} ms, {ratio:.2} ×; target 1.5: {}",
            verdict(ratio <= 1.5)
        );
    }
    Ok(())
}

pub(crate) fn clouds(folder: &Path) -> Result {
    save_photo(folder)?;
    let colors = RAMP.map(|[red, green, blue]| format!("rgb({red} {green} {blue})"));
    let row = [
        ("clouds", json!({ "size": SIZE, "cell": by_hand::CELL, "period": PERIOD_SECONDS })),
        ("gradient_map", json!({ "colors": colors })),
    ];
    let mut scene = Scene::new(folder, Backend::Cpu, &row)?;
    let frame = scene.draw()?;
    let turns = scene.drawn as f32 / (FPS * PERIOD_SECONDS) as f32;
    let is_alike = |(ours, theirs): (&u8, &u8)| ours.abs_diff(*theirs) <= 3;
    if !frame.pixels().as_flattened().iter().zip(by_hand::clouds(turns).as_flattened()).all(is_alike) {
        return Err("the hand-written loop gives other pixels".into());
    }
    let mut by_hand = || {
        std::hint::black_box(by_hand::clouds(turns));
        Ok(())
    };
    let [ours, theirs] = race([&mut || scene.draw().map(drop), &mut by_hand])?;
    let ratio = ours / theirs;
    println!("  {ours:.1} ms; by hand {theirs:.1} ms; {ratio:.2} ×; target 3: {}", verdict(ratio <= 3.0));
    Ok(())
}

pub(crate) fn grading(folder: &Path) -> Result {
    /// The same levels, matrix of hue and saturation, and table of the rest, all in RGB.
    const FILTERS: &str = "colorlevels=rimin=.1:gimin=.1:bimin=.1:rimax=.9:gimax=.9:bimax=.9,\
        colorchannelmixer=.90:-.46:.56:0:.08:1.09:-.17:0:-.48:.40:1.08,lutrgb=r=TABLE:g=TABLE:b=TABLE";
    const TABLE: &str = "'round(clip(min(val*1.1,255)*1.1-12.75,0,255)*7/255)*255/7'";
    save_photo(folder)?;
    let threads = available_parallelism()?.to_string();
    let ffmpeg = |frames: u32| {
        let graph = format!("format=rgba,loop=-1:1,{}", FILTERS.replace("TABLE", TABLE));
        let mut command = Command::new("ffmpeg");
        command.current_dir(folder).args([
            "-v",
            "error",
            "-filter_threads",
            &threads,
            "-i",
            "photo.png",
            "-vf",
            &graph,
        ]);
        command.args(["-frames:v", &frames.to_string(), "-f", "null", "-"]);
        (0..3).try_fold(f64::INFINITY, |best, _| {
            mean_milliseconds(1, |_| run(&mut command).map(drop)).map(|time| best.min(time))
        })
    };
    // The difference leaves out its start, and reading the image.
    let theirs = (ffmpeg(110)? - ffmpeg(10)?) / 100.0;
    let mut scene = Scene::new(folder, Backend::Cpu, &grading_row())?;
    let [ours] = race([&mut || scene.draw().map(drop)])?;
    println!(
        "  {ours:.1} ms; ffmpeg {theirs:.1} ms on {threads} threads; target faster: {}",
        verdict(ours < theirs)
    );
    Ok(())
}

pub(crate) fn shaders(folder: &Path) -> Result {
    const SCRIPT: &str = "fn inputs() { [picture(\"clip\"), number(\"low\")] }
        fn build(p) {
            shader(p.clip, #{ low: p.low }, |px| {
                let rate = 1 / max(0.9 - px.low, 0.001);
                let c = px.color;
                rgba((c.r - px.low) * rate, (c.g - px.low) * rate, (c.b - px.low) * rate, c.a)
            })
        }";
    save_photo(folder)?;
    fs::write(folder.join("levels.rhai"), SCRIPT)?;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut built_in = Scene::new(folder, backend, &grading_row()[..1])?;
        let mut scripted = Scene::new(folder, backend, &[("levels.rhai", json!({ "low": wire("share") }))])?;
        let compiled = |scene: &Scene| scene.renderer.compiled_shaders().unwrap_or_default();
        let before = compiled(&scripted);
        let [rust, script] = race([&mut || built_in.draw().map(drop), &mut || scripted.draw().map(drop)])?;
        let ratio = script / rust;
        println!(
            "  {backend:?}: a script {script:.1} ms, Rust {rust:.1} ms, {ratio:.2} ×; target 1.1: {}",
            verdict(ratio <= 1.1)
        );
        if backend == Backend::Gpu {
            let count = compiled(&scripted) - before;
            println!("  shaders compiled while playing: {count}; target 0: {}", verdict(count == 0));
        }
    }
    Ok(())
}
