//! The scripts of the Godot player.

use super::File;

/// They are parts of one script, and share the names that each declares.
const LIVE_MODULES: [&str; 16] = [
    source!("live/head.gd"),
    source!("live/operation.gd"),
    source!("live/matrix.gd"),
    source!("live/painter.gd"),
    source!("live/memory.gd"),
    source!("live/poses.gd"),
    source!("live/values.gd"),
    source!("live/markers.gd"),
    source!("live/machine.gd"),
    source!("live/pictures.gd"),
    source!("live/slice.gd"),
    source!("live/ribbon.gd"),
    source!("live/puppet.gd"),
    source!("live/run.gd"),
    source!("live/player.gd"),
    source!("live/program.gd"),
];

pub(super) fn files(has_program: bool) -> Vec<File> {
    let mut files = vec![
        plain!("flipwire_mesh_data.gd"),
        plain!("flipwire_mesh_surface.gd"),
        plain!("flipwire_mesh_canvas.gd"),
        plain!("flipwire_mesh.gd"),
    ];
    files.extend(has_program.then(|| ("flipwire_mesh_live.gd", LIVE_MODULES.join("\n\n"))));
    files
}
