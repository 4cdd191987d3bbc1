//! The JavaScript player, as one module.

use super::LIVE_HEADING;

/// Each after those whose classes it extends.
const LIVE_MODULES: [&str; 15] = [
    source!("live/operation.js"),
    source!("live/matrix.js"),
    source!("live/painter.js"),
    source!("live/memory.js"),
    source!("live/poses.js"),
    source!("live/values.js"),
    source!("live/machine.js"),
    source!("live/markers.js"),
    source!("live/pictures.js"),
    source!("live/slice.js"),
    source!("live/ribbon.js"),
    source!("live/puppet.js"),
    source!("live/run.js"),
    source!("live/player.js"),
    source!("live/program.js"),
];

pub(in crate::mesh) fn script(is_live: bool) -> String {
    let mut text = source!("flipwire-mesh.js").to_owned();
    if is_live {
        text.push_str(&format!("\n// {LIVE_HEADING}\n"));
        for module in LIVE_MODULES {
            text.push('\n');
            text.push_str(&inlined(module));
        }
    }
    text
}

/// A module, to follow those that it imports in one file.
pub(in crate::mesh) fn inlined(module: &str) -> String {
    let own = module.lines().filter(|line| !line.starts_with("import "));
    own.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}
