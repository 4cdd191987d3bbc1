//! The rows of the export dialog.

use std::str::FromStr;

use eframe::egui::{self, ComboBox, TextEdit, Ui};
use flipwire_export::{DataFormat, Format};
use flipwire_graph::{Document, Severity};

use super::choices::Choices;
use crate::{
    editor::{panels::theme, project::edits::takes},
    job::{self, Amount, Content, PartName, PlayerName, RendererName, Settings, VariantName},
};

pub(super) const FIELD_WIDTH: f32 = 260.0;

/// Offers only what the project has, and the format can hold.
pub(super) fn clip_row(ui: &mut Ui, choices: &mut Choices, document: &Document) {
    let clips = document.outputs().map(|(name, _)| name);
    if choices.holds_one_clip() {
        return choice(ui, "Clip", &mut choices.single_clip, clips.map(|name| (name.to_owned(), name)));
    }
    let mut names: Vec<&str> = clips.collect();
    let mut unset = "All clips";
    let named = choices.only_clip.clone();
    if let Ok(Content::Data(format)) = choices.settings.content() {
        let nodes = document.nodes().filter(|node| format.node_types().contains(&node.kind()));
        for id in nodes.map(|node| node.id()).chain(named.as_deref()) {
            if !names.contains(&id) {
                names.push(id);
            }
        }
        unset = "Automatic";
    }
    let options = names.into_iter().map(|name| (Some(name.to_owned()), name));
    choice(ui, "Clip", &mut choices.only_clip, [(None, unset)].into_iter().chain(options));
}

/// Only frames can be made from a take.
pub(super) fn take_row(ui: &mut Ui, settings: &mut Settings, document: &Document) {
    let is_refused = settings.is_mesh() || matches!(settings.content(), Ok(Content::Data(_)));
    let unset =
        if settings.is_flipbook() { "None: each state is a clip" } else { "None: no control changes" };
    let take = &mut settings.drawing.take;
    take.take_if(|name| is_refused || takes::find(document, name).is_none());
    if !is_refused && takes::all(document).next().is_some() {
        let options = takes::all(document).map(|(name, _)| (Some(name.to_owned()), name));
        choice(ui, "Take", take, [(None, unset)].into_iter().chain(options));
    }
}

/// Rows of a two-column grid. `has_intro` says whether any of the clips has one.
pub(super) fn show(ui: &mut Ui, settings: &mut Settings, document: &Document, has_intro: bool) {
    let content = settings.content().ok();
    let is_sheet = settings.is_sheet();
    match content {
        Some(Content::Data(DataFormat::Pico8Spline)) => {}
        Some(Content::Data(_)) => {
            choice(
                ui,
                "Variant",
                &mut settings.variant,
                [(None, "Konstantinos"), (Some(VariantName::Metavlitos), "Metavlitos")],
            );
            toggle(ui, "As a Lua string", &mut settings.lua);
        }
        _ => drawing(ui, settings, has_intro),
    }
    if content == Some(Content::Frames(Format::Png)) {
        typed(ui, "Frames", "all, or like 0..100", &mut settings.frames, ToString::to_string);
    } else {
        settings.frames = None;
    }
    if is_sheet {
        sheet(ui, settings);
    } else {
        settings.normal_map = false;
    }
    if settings.is_mesh() {
        typed(ui, "Accuracy", "within 0.25 px", &mut settings.tolerance, |amount| amount.0.to_string());
    }
    if content == Some(Content::Frames(Format::Mesh)) {
        let players = [
            (PlayerName::Phaser, "Phaser"),
            (PlayerName::Pixi, "PixiJS"),
            (PlayerName::Love, "LÖVE"),
            (PlayerName::Godot, "Godot 4"),
            (PlayerName::None, "None"),
        ];
        choice(
            ui,
            "Player",
            &mut settings.player,
            [(None, "All")].into_iter().chain(players.map(|(player, name)| (Some(player), name))),
        );
    }
    params(ui, settings, document);
}

/// A row for each of the project's params, which overrides it for this export.
fn params(ui: &mut Ui, settings: &mut Settings, document: &Document) {
    for param in document.nodes().filter(|node| node.is_param()) {
        let set = &mut settings.drawing.set;
        let own = param.input("value").map(job::text_of).unwrap_or_default();
        let before = set.iter().rfind(|(id, _)| id == param.id()).map(|(_, value)| job::text_of(value));
        let mut text = before.clone();
        // A param may have the name of another row.
        let field = ui.id().with(("param", param.id()));
        typed_with_id(ui, field, param.id(), &own, &mut text, String::clone);
        if text != before {
            set.retain(|(id, _)| id != param.id());
            set.extend(text.map(|text| (param.id().to_owned(), text.into())));
        }
    }
}

fn drawing(ui: &mut Ui, settings: &mut Settings, has_intro: bool) {
    let drawing = &mut settings.drawing;
    let to_text = |amount: &Amount| amount.0.to_string();
    typed(ui, "Scale", "1", &mut drawing.scale, to_text);
    typed(ui, "Frame rate", "the clip's own", &mut drawing.fps, to_text);
    typed(ui, "Duration", "all of it, or seconds", &mut drawing.duration, to_text);
    if drawing.duration.is_none() && (has_intro || settings.part == Some(PartName::Loop)) {
        let parts = [(None, "Keep it"), (Some(PartName::Loop), "Leave it out: only the loop")];
        choice(ui, "Intro", &mut settings.part, parts);
    }
    let renderers = [
        (Some(RendererName::Cpu), "Processor: the same on any machine"),
        (Some(RendererName::Gpu), "Graphics card"),
    ];
    choice(ui, "Drawn by", &mut drawing.renderer, renderers);
}

fn sheet(ui: &mut Ui, settings: &mut Settings) {
    let mut layout = (settings.grid || settings.columns.is_some(), settings.no_trim);
    layout.1 &= !layout.0;
    let layouts = [
        ((false, false), "Packed and trimmed"),
        ((false, true), "Packed, whole frames"),
        ((true, false), "Plain grid"),
    ];
    choice(ui, "Layout", &mut layout, layouts);
    settings.grid = layout.0;
    settings.no_trim = layout.1;
    if settings.grid {
        typed(ui, "Columns", "automatic", &mut settings.columns, u32::to_string);
    } else {
        settings.columns = None;
    }
    typed(
        ui,
        "Edge padding",
        if settings.grid { "0 px" } else { "1 px" },
        &mut settings.extrude,
        u32::to_string,
    );
    typed(ui, "Largest page", "4096 px", &mut settings.max_size, u32::to_string);
    toggle(ui, "Power-of-two sizes", &mut settings.power_of_two);
    toggle(ui, "Normal map, for 2D lights", &mut settings.normal_map);
    if settings.normal_map {
        typed(ui, "Depth", "4 px", &mut settings.normal_depth, u32::to_string);
        typed(ui, "Bevel", "4 px", &mut settings.normal_bevel, u32::to_string);
    } else {
        settings.normal_depth = None;
        settings.normal_bevel = None;
    }
}

/// A value that is none of the options shows as the first.
pub(super) fn choice<'a, T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'a str)>,
) {
    let options: Vec<_> = options.into_iter().collect();
    let id = ui.id().with(label);
    let label = ui.label(label);
    let current =
        options.iter().find(|(option, _)| option == value).or(options.first()).map_or("", |(_, text)| text);
    let menu = ComboBox::from_id_salt(id)
        .truncate()
        .width(FIELD_WIDTH)
        .height(400.0)
        .selected_text(current)
        .show_ui(ui, |ui| {
            // The click that opens it also raises the dialog, which would hide it from its second opening on.
            ui.ctx().move_to_top(ui.layer_id());
            options.into_iter().for_each(|(option, text)| drop(ui.selectable_value(value, option, text)));
        });
    menu.response.labelled_by(label.id);
    ui.end_row();
}

pub(super) fn toggle(ui: &mut Ui, label: &str, is_on: &mut bool) {
    ui.label("");
    ui.checkbox(is_on, label);
    ui.end_row();
}

/// A field whose `hint` says what leaving it empty means. Text that cannot be read is red, and changes nothing.
pub(super) fn typed<T: FromStr>(
    ui: &mut Ui,
    label: &str,
    hint: &str,
    value: &mut Option<T>,
    to_text: fn(&T) -> String,
) {
    // By its name, as rows come and go above it while it is being typed in.
    let id = ui.id().with(("typed", label));
    typed_with_id(ui, id, label, hint, value, to_text);
}

fn typed_with_id<T: FromStr>(
    ui: &mut Ui,
    id: egui::Id,
    label: &str,
    hint: &str,
    value: &mut Option<T>,
    to_text: fn(&T) -> String,
) {
    let label = ui.label(label);
    let draft = ui.data(|data| data.get_temp(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text: String = draft.unwrap_or_else(|| value.as_ref().map(to_text).unwrap_or_default());
    let color =
        (!text.is_empty() && text.parse::<T>().is_err()).then_some(theme::severity_color(Severity::Error));
    let field = TextEdit::singleline(&mut text).id(id).hint_text(hint).text_color_opt(color);
    if ui.add_sized(egui::vec2(FIELD_WIDTH, 20.0), field).labelled_by(label.id).changed() {
        *value = if text.is_empty() { None } else { text.parse().ok().or(value.take()) };
    }
    ui.data_mut(|data| data.insert_temp(id, text));
    ui.end_row();
}
