//! A palette as swatches, over the fields of the one that is selected.

use eframe::egui::{self, Sense, Ui, Vec2};
use flipwire_graph::{Color, Value, limits};
use serde_json::Value as Json;

use super::{
    Page,
    color_list::{ColorList, Selection, color_field},
    port::icon_button,
    row::{self, row},
};
use crate::editor::{
    panels::{theme, widgets},
    preview::picture_colors,
};

const SWATCH_SIDE: f32 = 18.0;

/// What was done to a palette.
enum Change {
    Set(usize, Json),
    Swap(usize, usize),
    Add,
    Remove(usize),
}

impl Change {
    fn applied_to(&self, list: &ColorList<'_>) -> Vec<Json> {
        let mut literals = list.literals.clone();
        match self {
            Self::Set(index, color) => literals[*index] = color.clone(),
            Self::Swap(one, other) => literals.swap(*one, *other),
            Self::Add => literals.push(literals.last().cloned().unwrap_or("white".into())),
            Self::Remove(index) => drop(literals.remove(*index)),
        }
        literals
    }
}

impl Page<'_> {
    pub(super) fn palette(&mut self, ui: &mut Ui, list: &ColorList<'_>) {
        let name = &list.port.name;
        let mut selection = Selection::of(ui, list);
        let mut change = None;
        let mut takes_colors = false;
        let (_, is_reset) = row(ui, name, &list.port.doc, list.is_set(), |ui| {
            ui.vertical(|ui| {
                let shown =
                    ui.horizontal_wrapped(|ui| swatches(ui, name, &list.colors(), &mut selection.index));
                change = shown.inner;
                if selection.index < list.literals.len() {
                    let is_deleted = widgets::delete_key::is_pressed_over(ui, shown.response.rect);
                    let fields = |ui: &mut Ui| selected(ui, name, &list.literals, &mut selection.index);
                    let edited = row::steady(ui, ui.id().with("selected"), |ui| ui.vertical(fields).inner);
                    change =
                        change.take().or(edited).or(is_deleted.then_some(Change::Remove(selection.index)));
                }
                if list.picture().is_some() && !list.is_chosen() {
                    takes_colors = ui.small_button("Take the picture's").clicked();
                }
            })
        });
        if let Some(Change::Remove(index)) = change {
            selection.index -= usize::from(index < selection.index);
        }
        selection.keep(ui);
        if is_reset {
            let partner = list.partner(self.player.compiled.as_deref()).filter(|_| list.is_first_of_two());
            self.session.edit(|document| {
                partner.iter().chain([list]).try_for_each(|list| list.write(document, Vec::new()))
            });
        } else if takes_colors {
            self.take_picture_colors(list);
        } else if let Some(change) = change {
            self.change_palette(list, &change);
        }
    }

    /// A colour comes and goes together with its partner, so that the others stay paired.
    fn change_palette(&mut self, list: &ColorList<'_>, change: &Change) {
        let partner = list.partner(self.player.compiled.as_deref());
        // The second of two palettes follows the first by itself until it is chosen.
        let partner = partner.filter(|other| {
            matches!(change, Change::Add | Change::Remove(_))
                && (other.is_chosen() || !list.is_first_of_two())
        });
        let literals = change.applied_to(list);
        if literals != list.literals {
            self.session.edit(|document| {
                partner.iter().try_for_each(|other| other.write(document, change.applied_to(other)))?;
                list.write(document, literals)
            });
        }
    }

    fn take_picture_colors(&mut self, list: &ColorList<'_>) {
        let wire = list.picture().zip(self.player.compiled.as_deref());
        let (colors, count) = match wire.map(|(wire, compiled)| compiled.value(&wire.to_string())) {
            Some(Ok(Value::Picture(clip))) => picture_colors::of(clip),
            _ => Default::default(),
        };
        if colors.is_empty() {
            return self.session.fail("the picture has no opaque colour to take");
        }
        let literals = colors.iter().map(|color| color.to_string().into()).collect();
        self.session.edit(|document| list.write(document, literals));
        if count > colors.len() {
            self.session.announce(format!("Took the commonest {} of {count} colours.", colors.len()));
        }
    }
}

/// A click selects a swatch, and a right click removes it.
fn swatches(ui: &mut Ui, name: &str, colors: &[Color], selected: &mut usize) -> Option<Change> {
    let mut change = None;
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
            change = Some(Change::Remove(index));
        } else if response.on_hover_text(color.to_string()).clicked() {
            *selected = index;
        }
    }
    let has_room = limits::PALETTE.check(colors.len() + 1).is_ok();
    let button = ui.add_enabled(
        has_room,
        egui::Button::new(if colors.is_empty() { "Add a colour" } else { "+" }).small(),
    );
    widgets::name(&button, &format!("Add a colour to {name}"));
    if button.clicked() {
        change = Some(Change::Add);
        *selected = colors.len();
    }
    change
}

fn selected(ui: &mut Ui, name: &str, literals: &[Json], index: &mut usize) -> Option<Change> {
    ui.spacing_mut().item_spacing.x = 2.0;
    let label = format!("colour of {name}");
    let typed = ui.horizontal(|ui| color_field(ui, &label, &literals[*index])).inner;
    let mut change = typed.map(|new| Change::Set(*index, new));
    ui.horizontal(|ui| {
        for (icon, word, to) in [("⏴", "earlier", index.checked_sub(1)), ("⏵", "later", Some(*index + 1))]
        {
            let to = to.filter(|to| *to < literals.len());
            let button =
                ui.add_enabled_ui(to.is_some(), |ui| icon_button(ui, icon, &format!("Move {label} {word}")));
            if let Some(to) = to.filter(|_| button.inner) {
                change = Some(Change::Swap(*index, to));
                *index = to;
            }
        }
        if icon_button(ui, "🗙", &format!("Remove {label}")) {
            change = Some(Change::Remove(*index));
        }
    });
    change
}
