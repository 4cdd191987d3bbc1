//! The projects that are measured.

use std::path::Path;

use flipwire_graph::{Compiler, Document, Folder, Output};
use image::{Rgba, RgbaImage};
use serde_json::{Value as Json, json};

use crate::Result;

pub(crate) fn node(kind: &str, ports: Json) -> Json {
    json!({ "type": kind, "in": ports })
}

pub(crate) fn wire(id: &str) -> Json {
    json!({ "wire": id })
}

pub(crate) fn save(folder: &Path, canvas: Json, nodes: Json) -> Result<Document> {
    let document: Document =
        json!({ "format": 1, "canvas": canvas, "nodes": nodes, "outputs": { "main": "all" } })
            .to_string()
            .parse()?;
    document.save(&folder.join("scene.flipwire"))?;
    Ok(document)
}

pub(crate) fn output(folder: &Path, document: &Document) -> Result<Output> {
    Ok(Compiler::new(Folder::new(folder)).compile(document).output(None)?)
}

/// Half-transparent sprites of 16 px, opaque to their edges, that each glide and turn for four seconds.
pub(crate) fn sprites(folder: &Path, count: u32, smooth_edges: bool) -> Result<Document> {
    RgbaImage::from_fn(16, 16, |x, y| Rgba([16 * x as u8, 16 * y as u8, 200, 255]))
        .save(folder.join("sprite.png"))?;
    let place = |seed: u32| node("random", json!({ "min": [0, 0], "max": [1280, 720], "seed": seed }));
    let angle = |seed: u32| node("random", json!({ "max": 400, "seed": seed }));
    let tween =
        |from: &str, to: &str| node("tween", json!({ "from": wire(from), "to": wire(to), "duration": 4 }));
    let nodes = json!({
        "art": node("image", json!({ "source": "sprite.png" })),
        "here": place(1), "there": place(2), "glide": tween("here", "there"),
        "facing": angle(3), "faced": angle(4), "turn": tween("facing", "faced"),
        "one": node("transform", json!({ "clip": wire("art"), "position": wire("glide"), "rotation": wire("turn"), "opacity": 0.5 })),
        "all": node("repeat", json!({ "clip": wire("one"), "count": count })),
    });
    save(
        folder,
        json!({ "size": [1280, 720], "origin": [0, 0], "background": "black", "smooth_edges": smooth_edges }),
        nodes,
    )
}

/// Sixty shaded discs that drift over a gradient, in a loop of four seconds at 25 frames a second.
pub(crate) fn discs(folder: &Path) -> Result<Document> {
    let width = 480;
    let height = 270;
    let reach = [width / 2, height / 2];
    let nodes = json!({
        "sky": node("rect", json!({ "size": [width, height], "color": "#1d2b53", "gradient": "linear", "to": "#e08a5a" })),
        "share": node("random", json!({})),
        "hue": node("mix", json!({ "a": "gold", "b": "#40c0ffa0", "amount": wire("share") })),
        "disc": node("ellipse", json!({ "size": height / 6, "gradient": "radial", "to": "#804060" })),
        "drift": node("noise", json!({ "amplitude": reach, "frequency": 1, "period": 4 })),
        "one": node("transform", json!({ "clip": wire("disc"), "position": wire("drift"), "tint": wire("hue") })),
        "many": node("repeat", json!({ "clip": wire("one"), "count": 60 })),
        "all": node("stack", json!({ "clips": [wire("sky"), wire("many")] })),
    });
    save(folder, json!({ "size": [width, height], "fps": 25 }), nodes)
}

/// One disc that wanders for ever at 1080p, so that every frame differs and yet thousands are quick to make.
pub(crate) fn wanderer(folder: &Path) -> Result<Document> {
    let nodes = json!({
        "disc": node("ellipse", json!({ "size": 200, "gradient": "radial", "to": "#804060" })),
        "drift": node("noise", json!({ "amplitude": [800, 400] })),
        "all": node("transform", json!({ "clip": wire("disc"), "position": wire("drift") })),
    });
    save(folder, json!({ "size": [1920, 1080], "fps": 25, "background": "black" }), nodes)
}

/// Swaying shapes of five nodes each, in stacks of about fifty and then one. `count` is a multiple of 1,000.
pub(crate) fn large_graph(folder: &Path, count: i32) -> Result<Document> {
    let stacks = count / 250;
    let shapes = (count - stacks - 1) / 5;
    let mut nodes = json!({});
    for index in 0..shapes {
        let [shape, sway, way, moved, ever] =
            ["shape", "sway", "way", "moved", "ever"].map(|name| format!("{name}{index}"));
        nodes[&shape] =
            node("rect", json!({ "size": 8 + index % 9, "color": format!("hsl({index} 70% 60%)") }));
        nodes[&sway] = node("tween", json!({ "from": -index, "to": index, "curve": "sine_in_out" }));
        nodes[&way] = node("tween", json!({ "from": [-200, 2 * index - 200], "to": [200, 200 - 2 * index] }));
        nodes[&moved] = node(
            "transform",
            json!({ "clip": wire(&shape), "position": wire(&way), "rotation": wire(&sway) }),
        );
        nodes[&ever] = node("ping_pong", json!({ "clip": wire(&moved) }));
    }
    for part in 0..stacks {
        let clips: Json =
            (part..shapes).step_by(stacks as usize).map(|index| wire(&format!("ever{index}"))).collect();
        nodes[format!("part{part}")] = node("stack", json!({ "clips": clips }));
    }
    nodes["all"] = node(
        "stack",
        json!({ "clips": (0..stacks).map(|part| wire(&format!("part{part}"))).collect::<Json>() }),
    );
    save(folder, json!({}), nodes)
}
