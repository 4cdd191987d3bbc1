//! The export dialog's choice of format.

use std::path::{Path, PathBuf};

use eframe::egui::{Button, Ui};
use flipwire_export::Format;

use super::form;
use crate::{
    job::{FormatName, Settings},
    project::Project,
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

/// Those that are a single click away.
const COMMON: [(FormatName, &str); 6] = [
    (FormatName::Godot, "Godot"),
    (FormatName::Aseprite, "Unity"),
    (FormatName::Gamemaker, "GameMaker"),
    (FormatName::Json, "Web game"),
    (FormatName::Love, "LÖVE game"),
    (FormatName::Gif, "A GIF"),
];

/// The file to offer for a project's first export: inside a Godot project a sheet for that, inside a Unity
/// project an Aseprite file, and elsewhere a GIF.
pub(super) fn first_file(project: &Project) -> PathBuf {
    let gif = project.suggested_file(Format::Gif.extension());
    let engines =
        [("project.godot", Format::Godot), ("ProjectSettings/ProjectVersion.txt", Format::Aseprite)];
    let is_inside = |sign: &str| gif.ancestors().skip(1).any(|folder| folder.join(sign).is_file());
    let engine = engines.into_iter().find(|(sign, _)| is_inside(sign));
    gif.with_extension(engine.map_or(Format::Gif, |(_, format)| format).extension())
}

/// The format and the file's extension follow each other. Returns whether they have changed.
pub(super) fn rows(ui: &mut Ui, settings: &mut Settings) -> bool {
    let file = settings.output.clone().unwrap_or_default();
    let of_file =
        FORMATS.iter().find(|(_, end, _)| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(end)));
    let current = settings.format.or(of_file.map(|(format, ..)| *format)).unwrap_or(FormatName::Gif);
    let mut chosen = current;
    ui.label("For");
    ui.horizontal_wrapped(|ui| {
        ui.set_max_width(form::FIELD_WIDTH);
        ui.spacing_mut().item_spacing.x = 3.0;
        for (format, title) in COMMON {
            if ui.add(Button::new(title).selected(format == current)).clicked() {
                chosen = format;
            }
        }
    });
    ui.end_row();
    form::choice(ui, "Format", &mut chosen, FORMATS.map(|(format, _, title)| (format, title)));
    let Some((_, extension, _)) = FORMATS.iter().find(|(format, ..)| *format == chosen && chosen != current)
    else {
        return false;
    };
    let renamed = renamed(&file, extension, chosen == FormatName::Png);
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
