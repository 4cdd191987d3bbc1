//! How long 10 seconds of an 18-bone rope take to simulate.

use std::time::Instant;

use flipwire_graph::{Compiler, Document, Folder};
use serde_json::json;

const RUNS: usize = 21;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenes = [
        ("swinging free", json!({})),
        ("lying on a floor", json!({ "floor": 60, "pin_start": false })),
        (
            "stiff, on a floor",
            json!({ "floor": 60, "pin_start": false, "stiffness": 0.5, "bend": 90, "angle_limit": 20 }),
        ),
    ];
    for (name, mut ports) in scenes {
        ports["duration"] = json!(10);
        let document: Document = json!({ "format": 1, "nodes": { "rope": { "type": "rope", "in": ports } } })
            .to_string()
            .parse()?;
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let start = Instant::now();
            Compiler::new(Folder::new(".")).compile(&document).value("rope")?;
            times.push(start.elapsed());
        }
        times.sort();
        println!("{name}: median {:.0?}, from {:.0?} to {:.0?}", times[RUNS / 2], times[0], times[RUNS - 1]);
    }
    Ok(())
}
