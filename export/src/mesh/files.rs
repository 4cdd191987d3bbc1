//! Writes a mesh with its players, or as a web page that plays it.

use std::path::Path;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{Mesh, Player};
use crate::{
    Export, ExportError, Format, MeshReport, Report, destination::Destination, engine::godot_import, png,
};

macro_rules! player_file {
    ($name:literal) => {
        ($name, include_str!(concat!("../../players/", $name)))
    };
}

const SCRIPT: (&str, &str) = player_file!("flipwire-mesh.js");
const PAGE: &str = include_str!("../../players/preview.html");
const PAGE_SCRIPT: &str = include_str!("../../players/preview.js");

impl Player {
    fn files(self) -> Vec<(&'static str, &'static str)> {
        let module = [SCRIPT, player_file!("flipwire-mesh.d.ts")];
        match self {
            Self::Phaser => {
                [module, [player_file!("flipwire-phaser.js"), player_file!("flipwire-phaser.d.ts")]].concat()
            }
            Self::Pixi => {
                [module, [player_file!("flipwire-pixi.js"), player_file!("flipwire-pixi.d.ts")]].concat()
            }
            Self::Love => vec![player_file!("flipwire_mesh.lua")],
            Self::Godot => vec![
                player_file!("flipwire_mesh_data.gd"),
                player_file!("flipwire_mesh_canvas.gd"),
                player_file!("flipwire_mesh.gd"),
            ],
        }
    }
}

pub(crate) fn write(
    mesh: &Mesh,
    export: &Export,
    format: Format,
    path: &Path,
    destination: &mut Destination,
) -> Result<Report, ExportError> {
    let data = mesh.data.to_bytes()?;
    let atlas = png::bytes(mesh.atlas.size(), mesh.atlas.pixels())?;
    let image = path.with_extension("png");
    let mut notes = mesh.notes.clone();
    if format != Format::Html && export.mesh.players.contains(&Player::Godot) {
        godot_import::keep_colors(&mesh.atlas, &image, destination, &mut notes)?;
    }
    let mut stage = |path: &Path, bytes: &[u8]| destination.stage(path, |out| Ok(out.write_all(bytes)?));
    if format == Format::Html {
        stage(path, page(&path.file_stem().unwrap_or_default().to_string_lossy(), &data, &atlas).as_bytes())?;
    } else {
        let players = export.mesh.players.iter().flat_map(|player| player.files());
        for (name, text) in players.collect::<std::collections::BTreeMap<_, _>>() {
            stage(&path.with_file_name(name), text.as_bytes())?;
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

fn page(title: &str, data: &[u8], atlas: &[u8]) -> String {
    // The two modules become one, so the page's own has nothing to import.
    let own = PAGE_SCRIPT.lines().filter(|line| !line.starts_with("import "));
    let script = SCRIPT.1.lines().chain(own).collect::<Vec<_>>().join("\n");
    let title = title.replace('&', "&amp;").replace('<', "&lt;");
    // The title goes in last, as it may hold anything.
    PAGE.replace("{{script}}", &script)
        .replace("{{data}}", &BASE64_STANDARD.encode(data))
        .replace("{{atlas}}", &BASE64_STANDARD.encode(atlas))
        .replace("{{title}}", &title)
}
