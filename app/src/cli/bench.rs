//! What a project's frames cost.

use std::time::Duration;

use super::{args::Input, error::CliError, loaded::Loaded, print};
use crate::{editor, job::counted, project::Project};

pub(super) fn frames(input: &Input, count: u32) -> Result<(), CliError> {
    let start = std::time::Instant::now();
    let loaded = Loaded::open(input)?;
    let compiling = start.elapsed();
    let (export, mut renderer) = loaded.drawing(&input.drawing)?;
    let cost = export.rehearse(count as usize, &mut renderer).map_err(|error| loaded.blame(error))?;
    let calls = renderer
        .draw_calls()
        .map(|calls| format!(", in {}", counted(calls, "draw call")))
        .unwrap_or_default();
    let rate = f64::from(count) / cost.wall.as_secs_f64();
    let compiling = milliseconds(compiling);
    let sampling = milliseconds(cost.sampling / count);
    let drawing = milliseconds(cost.drawing / count);
    print(format!(
        "{rate:.1} frames/s over {}, on {}\ncompiling: {compiling}\nsampling: {sampling} a frame, for up to {}\ndrawing: {drawing} a frame{calls}",
        counted(count as usize, "frame"),
        renderer.name(),
        counted(cost.most_quads, "quad"),
    ))
}

pub(super) fn editor(input: &Input, count: u32) -> Result<(), CliError> {
    let times = editor::bench(Project::open(&input.project)?, count)?;
    print(times.map(|(what, time)| format!("{} a frame {what}", milliseconds(time))).join("\n"))
}

fn milliseconds(time: Duration) -> String {
    format!("{:.2} ms", 1000.0 * time.as_secs_f64())
}
