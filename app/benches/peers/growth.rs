//! How a cost grows with the work, where no peer does the same job.

use std::path::Path;

use flipwire_export::Export;
use flipwire_gpu::{Backend, Renderer};
use flipwire_graph::Time;
use serde_json::{Value as Json, json};

use crate::{
    Result, mean_milliseconds,
    scenes::{self, node, wire},
    verdict,
};

pub(crate) fn meshes(folder: &Path) -> Result {
    let stream = |count: u32, lifetime: u32, period: u32| {
        let ports = json!({ "clip": wire("dot"), "mode": "stream", "count": count, "lifetime": lifetime, "period": period });
        node("particles", ports)
    };
    let writing = |words: usize| node("handwriting", json!({ "text": "quick fox ".repeat(words) }));
    let milliseconds = |all: Json| {
        let nodes = json!({ "dot": node("rect", json!({ "size": 6 })), "all": all });
        let export = export(folder, json!({ "size": "auto" }), nodes)?;
        let mut renderer = Renderer::new(Backend::Cpu)?;
        mean_milliseconds(3, |_| Ok(export.record(&mut renderer, |_, _| {}).map(drop)?))
    };
    for (name, little, much) in [
        ("100 and 1,000 particles", stream(100, 1, 1), stream(1000, 1, 1)),
        ("lives of 1 and 10 s", stream(100, 1, 1), stream(100, 10, 1)),
        ("streams of 1 and 10 s", stream(100, 1, 1), stream(1000, 1, 10)),
        ("10 and 100 letters", writing(1), writing(10)),
    ] {
        let little = milliseconds(little)?;
        let much = milliseconds(much)?;
        let ratio = much / little;
        println!(
            "  {name}: {little:.0} and {much:.0} ms, {ratio:.1} ×; target 15: {}",
            verdict(ratio <= 15.0)
        );
    }
    Ok(())
}

pub(crate) fn effects(folder: &Path) -> Result {
    const RADII: [u32; 6] = [2, 7, 16, 32, 128, 1024];
    for backend in [Backend::Cpu, Backend::Gpu] {
        println!("  {backend:?}, in ms at {RADII:?} px");
        let mut renderer = Renderer::new(backend)?;
        for (effect, port) in
            [("blur", "radius"), ("shadow", "radius"), ("glow", "radius"), ("outline", "width")]
        {
            let mut times = Vec::new();
            for radius in RADII {
                // The tiles turn, so that no frame can reuse the last one's layer.
                let nodes = json!({
                    "tile": node("rect", json!({ "size": [260, 220], "color": "#e08040" })),
                    "turn": node("tween", json!({ "from": 20, "to": 22, "duration": 3 })),
                    "turned": node("transform", json!({ "clip": wire("tile"), "rotation": wire("turn") })),
                    "tiles": node("repeat", json!({ "clip": wire("turned"), "count": 60, "layout": "grid", "columns": 10, "spacing": [385, 355] })),
                    "all": node(effect, json!({ "clip": wire("tiles"), port: radius })),
                });
                let export = export(folder, json!({ "size": [3840, 2160] }), nodes)?;
                times.push(mean_milliseconds(2, |run| {
                    Ok(export.draw(Time::from(run), &mut renderer).map(drop)?)
                })?);
            }
            println!("    {effect}: {times:.0?}");
        }
    }
    Ok(())
}

fn export(folder: &Path, canvas: Json, nodes: Json) -> Result<Export> {
    Ok(Export::new(scenes::output(folder, &scenes::save(folder, canvas, nodes)?)?))
}
