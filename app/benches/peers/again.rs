//! Exporting again under `--watch`, after one output of twenty has changed.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use flipwire_graph::Document;
use serde_json::{Value as Json, json};

use crate::{
    FLIPWIRE, Result,
    scenes::{node, wire},
    verdict,
};

const OUTPUTS: usize = 20;
const EDITS: u32 = 8;

pub(crate) fn one_of_twenty(folder: &Path) -> Result {
    let gif = |index| {
        (format!("g{index}"), json!({ "output": format!("out/{index}.gif"), "clip": format!("clip{index}") }))
    };
    let layouts = [
        ("a GIF for each", (0..OUTPUTS).map(gif).collect()),
        ("one sheet", json!({ "sheet": { "output": "out/all.json" } })),
    ];
    for (name, presets) in layouts {
        let [all, one] = seconds(folder, sparks(presets)?)?;
        let share = one / all;
        println!(
            "  {name}: all {all:.2} s, and one {one:.2} s; {share:.2} of the time; target 0.2: {}",
            verdict(share <= 0.2)
        );
    }
    Ok(())
}

/// Twenty glowing bursts of 128 px, each of 24 frames.
fn sparks(presets: Json) -> Result<Document> {
    let mut nodes = json!({ "dot": node("ellipse", json!({ "size": 8, "color": "gold" })) });
    let mut outputs = json!({});
    for index in 0..OUTPUTS {
        let [drift, one, many, lit] = ["drift", "one", "many", "lit"].map(|name| format!("{name}{index}"));
        nodes[&drift] = node("noise", json!({ "amplitude": [40, 40], "period": 1, "seed": index }));
        nodes[&one] = node("transform", json!({ "clip": wire("dot"), "position": wire(&drift) }));
        nodes[&many] = node("repeat", json!({ "clip": wire(&one), "count": 30 }));
        nodes[&lit] = node("glow", json!({ "clip": wire(&many), "radius": 6 }));
        outputs[format!("clip{index}")] = lit.into();
    }
    let canvas = json!({ "size": [128, 128], "fps": 24 });
    let project =
        json!({ "format": 1, "canvas": canvas, "nodes": nodes, "outputs": outputs, "exports": presets });
    Ok(project.to_string().parse()?)
}

/// For the first round, and the mean of those after an edit, each from the save. So they include the wait until the
/// program next looks at the file.
fn seconds(folder: &Path, mut project: Document) -> Result<[f64; 2]> {
    let file = folder.join("scene.flipwire");
    project.save(&file)?;
    let mut start = Instant::now();
    let mut command = Command::new(FLIPWIRE);
    command.arg("export").arg(&file).args(["--watch", "--renderer", "cpu"]);
    let mut watcher = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
    let said = BufReader::new(watcher.stderr.take().ok_or("there is no stderr")?)
        .lines()
        .map_while(std::result::Result::ok);
    let mut rounds = Vec::new();
    for (_, seed) in said.filter(|line| line.contains("watching")).zip(100..) {
        rounds.push(start.elapsed());
        if rounds.len() > EDITS as usize {
            break;
        }
        project.set_input("drift7", "seed", Some(seed.into()))?;
        project.save(&file)?;
        start = Instant::now();
    }
    watcher.kill().and_then(|()| watcher.wait())?;
    let (first, later) = rounds
        .split_first()
        .filter(|(_, later)| later.len() == EDITS as usize)
        .ok_or("the export stopped")?;
    Ok([*first, later.iter().sum::<Duration>() / EDITS].map(|time| time.as_secs_f64()))
}
