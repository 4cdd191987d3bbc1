//! The export dialog's choice of format.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Ui};
use flipwire_export::Format;
use flipwire_graph::{Document, Node};

use super::form;
use crate::{
    job::{FormatName, PlayerName, Settings},
    project::{Project, paths},
};

/// Each with its usual extension.
const FORMATS: [(FormatName, &str, &str); 16] = [
    (FormatName::Json, "json", "Sheet for Phaser or PixiJS"),
    (FormatName::Godot, "tres", "Sheet for Godot 4"),
    (FormatName::Love, "lua", "Sheet for LÖVE"),
    (FormatName::Aseprite, "aseprite", "Aseprite file, for Unity"),
    (FormatName::Mesh, "flipmesh", "Mesh, for any engine"),
    (FormatName::Html, "html", "Web page that plays it"),
    (FormatName::Gif, "gif", "GIF"),
    (FormatName::Apng, "apng", "Animated PNG"),
    (FormatName::Webp, "webp", "Lossless WebP"),
    (FormatName::Png, "png", "PNG sequence"),
    (FormatName::Gamemaker, "png", "Strips for GameMaker"),
    (FormatName::Mp4, "mp4", "MP4 video"),
    (FormatName::Webm, "webm", "WebM video with alpha"),
    (FormatName::Pico8Spline, "txt", "PICO-8 spline"),
    (FormatName::Isidore, "bin", "ISIDORE pen code"),
    (FormatName::Roxana, "bin", "ROXANA pen code"),
];

/// Those that are a single click away, in rows. An engine that has a player gets a mesh of a project with controls,
/// because a sheet cannot answer them.
const COMMON: [[(FormatName, &str, Option<PlayerName>); 3]; 2] = [
    [
        (FormatName::Godot, "Godot", Some(PlayerName::Godot)),
        (FormatName::Aseprite, "Unity", None),
        (FormatName::Gamemaker, "GameMaker", None),
    ],
    [
        (FormatName::Json, "Web game", Some(PlayerName::Phaser)),
        (FormatName::Love, "LÖVE game", Some(PlayerName::Love)),
        (FormatName::Gif, "A GIF", None),
    ],
];

fn has_controls(document: &Document) -> bool {
    document.nodes().any(Node::is_control)
}

/// The file to offer for a project's first export: inside a Godot project a sheet or a mesh for that, inside a Unity
/// project an Aseprite file, and elsewhere a GIF. With controls and no take, a GIF would show nothing of them.
pub(super) fn first_file(project: &Project) -> PathBuf {
    let gif = project.suggested_file(Format::Gif.extension());
    let for_godot = if has_controls(&project.document) { Format::Mesh } else { Format::Godot };
    let engines = [("project.godot", for_godot), ("ProjectSettings/ProjectVersion.txt", Format::Aseprite)];
    let is_inside = |sign: &str| gif.ancestors().skip(1).any(|folder| folder.join(sign).is_file());
    let engine = engines.into_iter().find(|(sign, _)| is_inside(sign));
    let has_takes = project.document.entries("takes").next().is_some();
    let elsewhere = if has_controls(&project.document) && !has_takes { Format::Mesh } else { Format::Gif };
    clear_of_art(gif.with_extension(engine.map_or(elsewhere, |(_, format)| format).extension()), project)
}

/// The format and the file's extension follow each other. Returns whether they have changed.
pub(super) fn rows(ui: &mut Ui, settings: &mut Settings, project: &Project) -> bool {
    let file = settings.output.clone().unwrap_or_default();
    let of_file =
        FORMATS.iter().find(|(_, end, _)| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(end)));
    let current = settings.format.or(of_file.map(|(format, ..)| *format)).unwrap_or(FormatName::Gif);
    let mut chosen = current;
    let is_live = has_controls(&project.document);
    for (label, row) in ["For", ""].into_iter().zip(COMMON) {
        ui.label(label);
        ui.horizontal(|ui| {
            for (format, title, player) in row {
                let player = player.filter(|_| is_live);
                let format = if player.is_some() { FormatName::Mesh } else { format };
                let is_chosen = format == current && (player.is_none() || player == settings.player);
                if ui.add(Button::new(title).selected(is_chosen)).clicked() {
                    chosen = format;
                    settings.player = player;
                }
            }
        });
        ui.end_row();
    }
    form::choice(ui, "Format", &mut chosen, FORMATS.map(|(format, _, title)| (format, title)));
    let Some((_, extension, _)) = FORMATS.iter().find(|(format, ..)| *format == chosen && chosen != current)
    else {
        return false;
    };
    let renamed = clear_of_art(renamed(&file, extension, chosen == FormatName::Png), project);
    let is_told_by_name = Format::of_path(&renamed).is_ok() && chosen != FormatName::Gamemaker;
    settings.format = (!is_told_by_name).then_some(chosen);
    settings.output = Some(renamed);
    true
}

fn renamed(file: &Path, extension: &str, is_numbered: bool) -> PathBuf {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.trim_end_matches('#').trim_end_matches('_');
    let numbering = if is_numbered { "_###" } else { "" };
    file.with_file_name(format!("{stem}{numbering}.{extension}"))
}

/// A sheet or a mesh comes with a PNG of its own name, which must not be that of the project's art.
fn clear_of_art(file: PathBuf, project: &Project) -> PathBuf {
    let has_atlas = Format::of_path(&file).is_ok_and(|format| format.is_sheet() || format == Format::Mesh);
    let atlas = file.with_extension("png");
    let art = paths::named(&project.document, paths::Use::Art);
    if !has_atlas || art.iter().all(|art| project.folder().join(art) != atlas) {
        return file;
    }
    let [stem, extension] =
        [file.file_stem(), file.extension()].map(|part| part.unwrap_or_default().display());
    file.with_file_name(format!("{stem}_clip.{extension}"))
}
