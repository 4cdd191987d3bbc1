//! The two dearest kinds of node. They have no peer and no target.

use std::{hint::black_box, path::Path};

use flipwire_graph::{Compiler, Document, Folder, Sampler, Value};
use serde_json::json;

use crate::{Result, mean_milliseconds};

const SAMPLES: u32 = 200_000;

pub(crate) fn rope(folder: &Path) -> Result {
    let scenes = [
        ("swinging free", json!({})),
        ("on a floor", json!({ "floor": 60, "pin_start": false })),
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
        let each = mean_milliseconds(10, |_| {
            Compiler::new(Folder::new(folder)).compile(&document).value("rope")?;
            Ok(())
        })?;
        println!("  10 s of 18 bones, {name}: {each:.0} ms");
    }
    Ok(())
}

pub(crate) fn script(folder: &Path) -> Result {
    let document: Document = r#"{"format": 1, "nodes": {"it": {"type": "it.rhai"}}}"#.parse()?;
    for (name, body) in [("joined nodes", "wave(3) + 1"), ("a function", "anim(1, |t| 3 * sin(t * TAU) + 1)")]
    {
        std::fs::write(
            folder.join("it.rhai"),
            format!("fn output() {{ \"number\" }} fn build(p) {{ {body} }}"),
        )?;
        let compiled = Compiler::new(Folder::new(folder)).compile(&document);
        let mut sampler = Sampler::default();
        let Value::Number(clip) = compiled.value("it")? else {
            return Err("the script gives no number".into());
        };
        let each = mean_milliseconds(SAMPLES, |run| {
            black_box(sampler.sample(clip, f64::from(run) / f64::from(SAMPLES))?);
            Ok(())
        })?;
        println!("  {name}: {:.2} µs a sample", 1000.0 * each);
    }
    Ok(())
}
