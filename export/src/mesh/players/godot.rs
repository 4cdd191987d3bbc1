//! The scripts of the Godot player.

use super::File;

pub(super) fn files(_has_program: bool) -> Vec<File> {
    vec![plain!("flipwire_mesh_data.gd"), plain!("flipwire_mesh_canvas.gd"), plain!("flipwire_mesh.gd")]
}
