//! Measures Flipwire beside what users would pick instead. `make bench` runs it; an argument picks rows by name.

mod again;
mod editing;
mod exporting;
mod growth;
mod live;
mod nodes;
mod pixels;
mod players;
mod puppets;
mod scenes;
mod sprites;

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// It gets an empty folder of its own, and prints what it finds.
type Row = fn(&Path) -> Result;

const FLIPWIRE: &str = env!("CARGO_BIN_EXE_flipwire");

const ROWS: [(&str, Row); 26] = [
    ("drawing", sprites::drawing),
    ("sampling", sprites::sampling),
    ("gif", exporting::gif),
    ("again", again::one_of_twenty),
    ("packing", exporting::packing),
    ("edit", editing::one_value),
    ("editor", editing::editor),
    ("menu", editing::menu),
    ("memory", exporting::memory),
    ("control", live::control),
    ("instances", live::instances),
    ("scrubbing", live::scrubbing),
    ("puppets", puppets::crowd),
    ("fitting", puppets::fitting),
    ("size", players::size),
    ("garbage", players::garbage),
    ("skeletons", players::skeletons),
    ("crowds", players::crowds),
    ("filters", pixels::filters),
    ("clouds", pixels::clouds),
    ("grading", pixels::grading),
    ("shaders", pixels::shaders),
    ("rope", nodes::rope),
    ("script", nodes::script),
    ("meshes", growth::meshes),
    ("effects", growth::effects),
];

fn main() -> Result {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let Some(unknown) = wanted.iter().find(|name| ROWS.iter().all(|(own, _)| own != name)) {
        return Err(format!("there is no row `{unknown}`, only {:?}", ROWS.map(|(name, _)| name)).into());
    }
    for (name, row) in
        ROWS.into_iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|own| own == name))
    {
        println!("\n{name}");
        row(tempfile::tempdir()?.path())?;
    }
    Ok(())
}

fn peer(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/tools").join(name)
}

/// What a command prints.
fn run(command: &mut Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn numbers(text: &str) -> Vec<f64> {
    text.split_whitespace().flat_map(str::parse).collect()
}

/// The mean of `runs` runs, each told its number, in milliseconds.
fn mean_milliseconds(runs: u32, mut work: impl FnMut(u32) -> Result) -> Result<f64> {
    let start = Instant::now();
    (0..runs).try_for_each(&mut work)?;
    Ok(start.elapsed().div_duration_f64(Duration::from_millis(runs.into())))
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "MISSED" }
}
