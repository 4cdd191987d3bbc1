//! A menu that is searched by typing: for nodes to add, and for commands.

use eframe::egui::{self, Key, Modifiers, Pos2, RichText, Ui};

use crate::editor::panels::{theme, widgets};

pub(crate) struct Search {
    pub(crate) at: Pos2,
    hint: &'static str,
    width: f32,
    query: String,
    highlighted: usize,
    is_new: bool,
}

#[derive(Default)]
pub(crate) struct Item<'a> {
    pub(crate) title: String,
    pub(crate) heading: &'a str,
    pub(crate) shortcut: String,
    pub(crate) summary: &'a str,
    /// More words that find it.
    pub(crate) keywords: String,
}

pub(crate) enum Outcome {
    Open,
    Dismissed,
    Chosen(usize),
}

impl Search {
    pub(crate) fn new(at: Pos2, width: f32, hint: &'static str) -> Self {
        Self { at, hint, width, query: String::new(), highlighted: 0, is_new: true }
    }

    pub(crate) fn show(&mut self, context: &egui::Context, items: &[Item<'_>]) -> Outcome {
        let area = egui::Area::new(self.hint.into()).order(egui::Order::Foreground).fixed_pos(self.at);
        let shown = area
            .show(context, |ui| egui::Frame::menu(ui.style()).show(ui, |ui| self.contents(ui, items)).inner);
        let is_new = std::mem::take(&mut self.is_new);
        match shown.inner {
            Some(index) => Outcome::Chosen(index),
            None if !is_new && is_dismissed(&shown.response) => Outcome::Dismissed,
            None => Outcome::Open,
        }
    }

    fn contents(&mut self, ui: &mut Ui, items: &[Item<'_>]) -> Option<usize> {
        ui.set_width(self.width);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let search = ui.add(
            egui::TextEdit::singleline(&mut self.query).hint_text(self.hint).desired_width(f32::INFINITY),
        );
        search.request_focus();
        let found = matching(&self.query, items);
        self.highlighted = if search.changed() {
            0
        } else {
            (self.highlighted + usize::from(down)).saturating_sub(up.into())
        };
        self.highlighted = self.highlighted.min(found.len().saturating_sub(1));

        let mut chosen = found.get(self.highlighted).copied().filter(|_| enter);
        egui::ScrollArea::vertical().max_height(280.0).min_scrolled_height(280.0).auto_shrink(false).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 1.0;
                for (place, item) in found.iter().map(|&index| &items[index]).enumerate() {
                    if self.query.is_empty()
                        && (place == 0 || items[found[place - 1]].heading != item.heading)
                    {
                        ui.label(RichText::new(item.heading).size(11.5).color(theme::DIM_TEXT));
                    }
                    let entry = egui::Button::selectable(place == self.highlighted, &item.title)
                        .right_text(RichText::new(&item.shortcut).color(theme::DIM_TEXT));
                    let entry = ui.add_sized([ui.available_width(), 19.0], entry);
                    widgets::name(&entry, &item.title);
                    if entry.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                        self.highlighted = place;
                    }
                    if place == self.highlighted && (up || down || search.changed()) {
                        entry.scroll_to_me(None);
                    }
                    chosen = chosen.or(entry.clicked().then_some(found[place]));
                }
            },
        );
        if items.iter().any(|item| !item.summary.is_empty()) {
            ui.separator();
            ui.scope(|ui| {
                ui.set_min_height(48.0);
                ui.weak(widgets::prose(
                    found.get(self.highlighted).map_or("Nothing matches.", |&index| items[index].summary),
                ));
            });
        }
        chosen
    }
}

/// Whether Escape, or a press elsewhere, closes a floating thing.
pub(crate) fn is_dismissed(floating: &egui::Response) -> bool {
    floating.ctx.input(|input| {
        let is_outside = input.pointer.interact_pos().is_some_and(|at| !floating.rect.contains(at));
        input.key_pressed(Key::Escape) || (input.pointer.any_pressed() && is_outside)
    })
}

/// Best first: by the start of the title, by any part of it, and then by keywords.
fn matching(query: &str, items: &[Item<'_>]) -> Vec<usize> {
    let fold = |text: &str| text.trim().to_lowercase().replace(['_', '-'], " ");
    let query = fold(query);
    let rank = |item: &Item<'_>| {
        let title = fold(&item.title);
        let has_words = |text: &str| query.split(' ').all(|word| text.contains(word));
        let tests = [
            title == query,
            title.starts_with(&query),
            has_words(&title),
            fold(&item.keywords).contains(&query),
        ];
        tests.into_iter().position(|passes| passes)
    };
    let mut found: Vec<(usize, usize)> =
        items.iter().enumerate().filter_map(|(index, item)| Some((rank(item)?, index))).collect();
    found.sort_unstable();
    found.into_iter().map(|(_, index)| index).collect()
}
