//! The start screen: ways to begin, the recent files and the examples.

mod gallery;

use std::path::PathBuf;

use eframe::egui::{self, RichText, Ui, vec2};

pub(crate) use self::gallery::Gallery;
use self::gallery::{TILE, TILE_GAP};
use super::Editor;
use crate::editor::panels::{
    commands::{self, Command, PendingCommand},
    theme,
    widgets::{self, search},
};

const COLUMN_WIDTH: f32 = 170.0;
const MARGIN: i8 = 20;
const MOST_COLUMNS: f32 = 6.0;
/// What the window needs beside the examples, and above and below them.
const AROUND_GALLERY: egui::Vec2 = vec2(COLUMN_WIDTH + 100.0, 110.0);

impl Editor {
    pub(super) fn show_start_screen(&mut self, context: &egui::Context) {
        if self.shows_start && self.dialog.is_none() {
            let gallery = self
                .gallery
                .get_or_insert_with(|| Gallery::new(self.waker.clone(), context.pixels_per_point()));
            let is_dismissed = show(context, gallery, &self.preferences.recent, &mut self.pending);
            let command = self.pending.take();
            // It waits behind a file's dialog. Art that is imported from here begins a new project.
            self.shows_start =
                !is_dismissed && matches!(command, None | Some(Command::Import | Command::Open));
            self.pending.request(command);
        }
        self.gallery.take_if(|_| !self.shows_start);
    }
}

/// Returns whether it was dismissed.
fn show(
    context: &egui::Context,
    gallery: &mut Gallery,
    recent: &[PathBuf],
    pending: &mut PendingCommand,
) -> bool {
    let room = context.content_rect().size() - AROUND_GALLERY;
    let columns = (room.x / (TILE.x + TILE_GAP)).clamp(1.0, MOST_COLUMNS) as usize;
    let area = egui::Area::new("start".into())
        .order(egui::Order::Foreground)
        .anchor(egui::Align2::CENTER_CENTER, egui::Vec2::ZERO);
    let shown = area.show(context, |ui| {
        let dim = egui::Color32::from_black_alpha(120);
        ui.painter().with_clip_rect(context.content_rect()).rect_filled(context.content_rect(), 0.0, dim);
        egui::Frame::popup(ui.style()).inner_margin(MARGIN).show(ui, |ui| {
            ui.horizontal_top(|ui| {
                column(ui, |ui| ways_to_begin(ui, recent, pending));
                ui.add_space(12.0);
                ui.vertical(|ui| {
                    ui.label(RichText::new("Examples").color(theme::HANDLE_LINE));
                    let scroll = egui::ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y);
                    scroll.show(ui, |ui| gallery.show(ui, columns, pending));
                });
            });
        });
    });
    search::is_dismissed(&shown.response)
}

fn ways_to_begin(ui: &mut Ui, recent: &[PathBuf], pending: &mut PendingCommand) {
    ui.label(RichText::new("Flipwire").size(30.0).color(egui::Color32::WHITE));
    let invitation =
        "Drop a sprite sheet, an Aseprite file or the parts of a cut-out on this window to begin.";
    ui.with_layout(egui::Layout::top_down(egui::Align::LEFT), |ui| {
        ui.add(egui::Label::new(invitation).wrap())
    });
    ui.add_space(14.0);
    let start = [("New project", Command::New), ("Open…", Command::Open), ("Import art…", Command::Import)];
    list(ui, "Start", start.map(|(label, command)| (label.to_owned(), command)), pending);
    ui.add_space(14.0);
    let named = |path: &PathBuf| {
        (path.file_stem().unwrap_or_default().to_string_lossy().into_owned(), Command::OpenFile(path.clone()))
    };
    list(ui, "Recent", recent.iter().map(named), pending);
    if recent.is_empty() {
        ui.weak("None yet.");
    }
}

fn column(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(COLUMN_WIDTH, 0.0),
        egui::Layout::top_down_justified(egui::Align::LEFT),
        |ui| {
            egui::containers::menu::menu_style(ui.style_mut());
            ui.spacing_mut().item_spacing.y = 3.0;
            contents(ui);
        },
    );
}

fn list(
    ui: &mut Ui,
    heading: &str,
    entries: impl IntoIterator<Item = (String, Command)>,
    pending: &mut PendingCommand,
) {
    ui.label(RichText::new(heading).color(theme::HANDLE_LINE));
    for (label, command) in entries {
        let mut button = ui
            .add(egui::Button::new(&label).shortcut_text(commands::shortcut(ui.ctx(), &command)).truncate());
        widgets::name(&button, &format!("{heading}: {label}"));
        if let Command::OpenFile(path) = &command {
            button = button.on_hover_text(path.display().to_string());
        }
        if button.clicked() {
            pending.request(command);
        }
    }
}
