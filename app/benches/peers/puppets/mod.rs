//! A crowd of puppets, and fitting a mesh to a large part.

mod by_hand;

use std::{hint::black_box, path::Path};

use flipwire_graph::{Compiler, Document, DrawList, Folder, Picture, Sampler, Value};
use serde_json::{Value as Json, json};

use self::by_hand::{BONE_LENGTH, BONES, Snake};
use crate::{Result, mean_milliseconds, verdict};

const CROWD: u32 = 200;

fn document(nodes: Json) -> Result<Document> {
    Ok(json!({ "format": 1, "nodes": nodes }).to_string().parse()?)
}

/// A row of joined bones along x.
fn skeleton(count: usize, length: f64, y: f64) -> Json {
    let bone = |index: usize| match index.checked_sub(1) {
        Some(parent) => {
            json!({ "name": index.to_string(), "parent": parent.to_string(), "position": [length, 0], "length": length })
        }
        None => json!({ "name": "0", "position": [0, y], "length": length }),
    };
    json!({ "type": "skeleton", "in": { "bones": (0..count).map(bone).collect::<Json>() } })
}

fn puppet(part: Json) -> Json {
    json!({ "type": "puppet", "in": { "pose": { "wire": "motion" }, "clips": [{ "wire": "art" }], "parts": [part] } })
}

fn names(count: usize) -> Json {
    (0..count).map(|bone| bone.to_string()).collect()
}

/// The same bones, keys and mesh as the hand-written one has.
fn snake_nodes(snake: &Snake) -> Json {
    let track = |(bone, keys): (usize, &Vec<(f64, f64)>)| {
        let keys: Json = keys.iter().map(|(at, value)| json!({ "at": at, "value": value })).collect();
        (bone.to_string(), json!({ "rotation": keys }))
    };
    let tracks: Json = snake.tracks.iter().enumerate().map(track).collect();
    let row = |point: &by_hand::Vertex| {
        let weight =
            |bone| point.pulls.iter().filter(|(own, _)| *own == bone).map(|(_, weight)| weight).sum::<f64>();
        (0..BONES).map(weight).collect::<Json>()
    };
    let points: Json = snake.points.iter().map(|point| json!([point.at.x, point.at.y])).collect();
    let mesh = json!({ "points": points, "triangles": snake.triangles, "weights": snake.points.iter().map(row).collect::<Json>() });
    json!({
        "rest": skeleton(BONES, BONE_LENGTH, 0.0),
        "motion": { "type": "animate", "in": { "pose": { "wire": "rest" }, "tracks": tracks, "loop": true } },
        "art": { "type": "image", "in": { "source": "art.png", "pivot": [0, 0.5] } },
        "it": puppet(json!({ "bones": names(BONES), "mesh": mesh })),
    })
}

pub(crate) fn crowd(folder: &Path) -> Result {
    const ROUNDS: u32 = 10;
    const FRAMES: u32 = 60;
    image::RgbaImage::from_pixel(300, 40, image::Rgba([255; 4])).save(folder.join("art.png"))?;
    let snake = Snake::new();
    let compiled = Compiler::new(Folder::new(folder)).compile(&document(snake_nodes(&snake))?);
    let Value::Picture(clip) = compiled.value("it")? else {
        return Err("the puppet gives no picture".into());
    };
    let instants =
        |frame: u32| (0..CROWD).map(move |puppet| f64::from(frame) / 60.0 + f64::from(puppet) * 0.013);
    let mut sampler = Sampler::default();
    let mut ours = |frame: u32| -> Result<Picture> {
        Ok(Picture::stack(
            instants(frame)
                .map(|seconds| sampler.sample(clip, seconds))
                .collect::<std::result::Result<_, _>>()?,
        ))
    };
    let mut list = DrawList::default();
    list.fill(&ours(7)?)?;
    let texture = list.quads()[0].texture.clone();
    let mut points = Vec::new();
    let mut quads = Vec::new();
    let theirs = |frame: u32, points: &mut Vec<_>| {
        points.clear();
        instants(frame).for_each(|seconds| snake.skin(seconds, points));
    };
    theirs(7, &mut points);
    snake.fill(&points, &texture, &mut quads);
    let is_alike = quads
        .iter()
        .zip(list.quads())
        .all(|(own, ours)| (0..4).all(|corner| own.corners[corner].distance(ours.corners[corner]) < 1e-6));
    if quads.len() != list.quads().len() || !is_alike {
        return Err("the hand-written loop makes other triangles".into());
    }

    for (work, as_quads) in [("sampled", false), ("and listed as quads", true)] {
        // They take turns, so that a slow spell of the machine falls on both.
        let mut times = [0.0; 2];
        for _ in 0..ROUNDS {
            times[0] += mean_milliseconds(FRAMES, |frame| {
                let picture = black_box(ours(frame)?);
                Ok(if as_quads { list.fill(&picture) } else { Ok(()) }?)
            })?;
            times[1] += mean_milliseconds(FRAMES, |frame| {
                theirs(frame, black_box(&mut points));
                as_quads.then(|| snake.fill(&points, &texture, black_box(&mut quads)));
                Ok(())
            })?;
        }
        let [ours, theirs] = times.map(|total| total / f64::from(ROUNDS));
        let ratio = ours / theirs;
        println!(
            "  {CROWD} puppets {work}: {ours:.2} ms; by hand {theirs:.2} ms; {ratio:.1} ×; target 3: {}",
            verdict(ratio <= 3.0)
        );
    }
    Ok(())
}

/// A wavy tail that fills a square of 1,000 px, on eight bones. Decoding its file is not counted.
pub(crate) fn fitting(folder: &Path) -> Result {
    const RUNS: u32 = 10;
    let pixel = |x: u32, y: u32| {
        let middle = 500.0 + 250.0 * (f64::from(x) / 160.0).sin();
        image::Rgba([200, 90, 40, if (f64::from(y) - middle).abs() < 250.0 { 255 } else { 0 }])
    };
    image::RgbaImage::from_fn(1000, 1000, pixel).save(folder.join("art.png"))?;
    let nodes = |degrees: u32, bones: usize| {
        document(json!({
            "rest": skeleton(8, 125.0, 500.0),
            "motion": { "type": "bone", "in": { "pose": { "wire": "rest" }, "name": "3", "rotation": degrees } },
            "art": { "type": "image", "in": { "source": "art.png", "pivot": [0, 0] } },
            "it": puppet(json!({ "bones": names(bones) })),
        }))
    };
    let mut times = [0.0; 2];
    for _ in 0..RUNS {
        let mut compiler = Compiler::new(Folder::new(folder));
        compiler.compile(&nodes(0, 1)?).value("it")?;
        for (degrees, time) in (0..).zip(&mut times) {
            let bent = nodes(degrees, 8)?;
            *time += mean_milliseconds(1, |_| Ok(compiler.compile(&bent).value("it").map(drop)?))?
                / f64::from(RUNS);
        }
    }
    let [first, again] = times;
    println!(
        "  {first:.1} ms to fit and weigh it, and {again:.2} ms to compile again in another pose; target 100 ms: {}",
        verdict(first < 100.0)
    );
    Ok(())
}
