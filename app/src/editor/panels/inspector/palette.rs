//! A palette as swatches, over the fields of the one that is selected.

use eframe::egui::{self, Sense, Ui, Vec2};
use flipwire_graph::{Color, limits};
use serde_json::Value as Json;

use super::{
    Page,
    color_list::{ColorList, Selection, color_field},
    port::icon_button,
    row::{self, row},
};
use crate::editor::panels::{theme, widgets};

const SWATCH_SIDE: f32 = 18.0;

impl Page<'_> {
    pub(super) fn palette(&mut self, ui: &mut Ui, list: &ColorList<'_>) {
        let name = &list.port.name;
        let mut selection = Selection::of(ui, list);
        let mut literals = list.literals.clone();
        let colors = list.colors();
        let (_, is_reset) = row(ui, name, &list.port.doc, list.is_set(), |ui| {
            ui.vertical(|ui| {
                let shown = ui.horizontal_wrapped(|ui| {
                    swatches(ui, name, &colors, &mut literals, &mut selection.index)
                });
                if widgets::delete_key::is_pressed_over(ui, shown.response.rect)
                    && selection.index < literals.len()
                {
                    literals.remove(selection.index);
                }
                if selection.index < literals.len() {
                    let fields = |ui: &mut Ui| selected(ui, name, &mut literals, &mut selection.index);
                    row::steady(ui, ui.id().with("selected"), |ui| ui.vertical(fields));
                }
            })
        });
        selection.keep(ui);
        if is_reset || literals != list.literals {
            self.session.edit(|document| list.write(document, if is_reset { Vec::new() } else { literals }));
        }
    }
}

/// A click selects a swatch, and a right click removes it.
fn swatches(ui: &mut Ui, name: &str, colors: &[Color], literals: &mut Vec<Json>, selected: &mut usize) {
    ui.spacing_mut().item_spacing = Vec2::splat(1.5);
    for (index, &color) in colors.iter().enumerate() {
        let (area, response) = ui.allocate_exact_size(Vec2::splat(SWATCH_SIDE), Sense::click());
        let label = || format!("Colour {} of {name}", index + 1);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label()));
        let edge = match (index == *selected, response.hovered()) {
            (true, _) => theme::MARKER,
            (_, true) => theme::TEXT,
            _ => theme::OUTLINE,
        };
        widgets::swatch(ui.painter(), area.shrink(1.0), color, edge);
        if response.secondary_clicked() {
            literals.remove(index);
        } else if response.on_hover_text(color.to_string()).clicked() {
            *selected = index;
        }
    }
    let has_room = limits::PALETTE.check(literals.len() + 1).is_ok();
    let button = ui.add_enabled(
        has_room,
        egui::Button::new(if colors.is_empty() { "Add a colour" } else { "+" }).small(),
    );
    widgets::name(&button, &format!("Add a colour to {name}"));
    if button.clicked() {
        literals.push(literals.last().cloned().unwrap_or("white".into()));
        *selected = literals.len() - 1;
    }
}

fn selected(ui: &mut Ui, name: &str, literals: &mut Vec<Json>, index: &mut usize) {
    ui.spacing_mut().item_spacing.x = 2.0;
    let label = format!("colour of {name}");
    if let Some(new) = ui.horizontal(|ui| color_field(ui, &label, &literals[*index])).inner {
        literals[*index] = new;
    }
    ui.horizontal(|ui| {
        for (icon, word, to) in [("⏴", "earlier", index.checked_sub(1)), ("⏵", "later", Some(*index + 1))]
        {
            let to = to.filter(|to| *to < literals.len());
            let button =
                ui.add_enabled_ui(to.is_some(), |ui| icon_button(ui, icon, &format!("Move {label} {word}")));
            if let Some(to) = to.filter(|_| button.inner) {
                literals.swap(*index, to);
                *index = to;
            }
        }
        if icon_button(ui, "🗙", &format!("Remove {label}")) {
            literals.remove(*index);
        }
    });
}
