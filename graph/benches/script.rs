//! What a frame costs when a script only joins nodes, and when it runs a function.

use std::{hint::black_box, time::Instant};

use flipwire_graph::{Compiler, Document, Folder, Sampler, Value};

const SAMPLES: u32 = 200_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let document: Document = r#"{"format": 1, "nodes": {"it": {"type": "it.rhai"}}}"#.parse()?;
    for (name, body) in [("joined nodes", "wave(3) + 1"), ("a function", "anim(1, |t| 3 * sin(t * TAU) + 1)")]
    {
        std::fs::write(
            folder.path().join("it.rhai"),
            format!("fn output() {{ \"number\" }} fn build(p) {{ {body} }}"),
        )?;
        let compiled = Compiler::new(Folder::new(folder.path())).compile(&document);
        let Value::Number(clip) = compiled.value("it")? else {
            return Err("the script gives no number".into());
        };
        let (mut sampler, start) = (Sampler::default(), Instant::now());
        for sample in 0..SAMPLES {
            black_box(sampler.sample(clip, f64::from(sample) / f64::from(SAMPLES))?);
        }
        println!("{name}: mean {:.2?} a sample", start.elapsed() / SAMPLES);
    }
    Ok(())
}
