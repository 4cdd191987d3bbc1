//! Writes a mesh with its players, or as a web page that plays it.

use std::path::Path;

use super::{Mesh, Player, page::Page};
use crate::{
    Export, ExportError, Format, MeshReport, Report, destination::Destination, engine::godot_import, png,
};

pub(crate) fn write(
    mesh: &Mesh,
    export: &Export,
    format: Format,
    path: &Path,
    destination: &mut Destination,
) -> Result<Report, ExportError> {
    let data = mesh.data.to_bytes()?;
    let atlas = png::bytes(mesh.atlas.size(), mesh.atlas.pixels())?;
    let has_program = mesh.data.program.is_some();
    let image = path.with_extension("png");
    let mut notes = mesh.notes.clone();
    if format != Format::Html {
        let is_for_godot = export.mesh.players.contains(&Player::Godot);
        if is_for_godot {
            godot_import::keep_colors(&mesh.atlas, &image, destination, &mut notes)?;
        }
        godot_import::copy_for_shipping(&data, path, is_for_godot, destination)?;
    }
    let mut stage = |path: &Path, bytes: &[u8]| destination.stage(path, |out| Ok(out.write_all(bytes)?));
    if format == Format::Html {
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        let page = Page { title: &title, has_program, data: &data, atlas: &atlas, takes: &export.mesh.takes };
        stage(path, page.text().as_bytes())?;
    } else {
        let folder = path.parent().unwrap_or(path);
        let players = export.mesh.players.iter().flat_map(|player| player.files(has_program, folder));
        for (name, text) in players.collect::<std::collections::BTreeMap<_, _>>() {
            stage(&path.with_file_name(name), text.as_bytes())?;
        }
        if export.mesh.players.iter().any(|player| matches!(player, Player::Phaser | Player::Pixi)) {
            stage(&path.with_added_extension("d.ts"), mesh.types.as_bytes())?;
        }
        stage(&image, &atlas)?;
        stage(path, &data)?;
    }
    let [.., width, height] = mesh.data.clips.first().map_or([1.0; 4], |clip| clip.area);
    Ok(Report {
        pages: vec![mesh.atlas.size()],
        mesh: Some(MeshReport { error_px: mesh.error_px, data_bytes: data.len() }),
        slots: mesh.data.slots(),
        ..Report::new(mesh.data.key_count(), [width, height].map(|side| side.round() as u32), notes)
    })
}
