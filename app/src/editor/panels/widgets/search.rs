//! A menu that is searched by typing: for nodes to add, and for commands.

use eframe::egui::{self, Key, Modifiers, Pos2, RichText, Ui};

use crate::{
    editor::{
        panels::{theme, widgets},
        project::edits::adding::Offer,
    },
    search::{self, Terms},
};

const LIST_HEIGHT: f32 = 260.0;
/// Room for a summary of three lines, and a line about what choosing it does.
const FOOT_HEIGHT: f32 = 64.0;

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
    pub(crate) terms: Terms,
    pub(crate) heading: &'a str,
    pub(crate) shortcut: String,
    pub(crate) summary: &'a str,
}

impl<'a> From<Offer<'a>> for Item<'a> {
    fn from(offer: Offer<'a>) -> Self {
        Self {
            terms: Terms::of(offer.spec),
            heading: offer.heading(),
            summary: offer.spec.summary(),
            ..Self::default()
        }
    }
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

    /// `explain` says what choosing the item at an index would do.
    pub(crate) fn show(
        &mut self,
        context: &egui::Context,
        items: &[Item<'_>],
        explain: &dyn Fn(usize) -> String,
    ) -> Outcome {
        let area = egui::Area::new(self.hint.into()).order(egui::Order::Foreground).fixed_pos(self.at);
        let shown = area.show(context, |ui| {
            egui::Frame::menu(ui.style()).show(ui, |ui| self.contents(ui, items, explain)).inner
        });
        let is_new = std::mem::take(&mut self.is_new);
        match shown.inner {
            Some(index) => Outcome::Chosen(index),
            None if !is_new && is_dismissed(&shown.response) => Outcome::Dismissed,
            None => Outcome::Open,
        }
    }

    fn contents(
        &mut self,
        ui: &mut Ui,
        items: &[Item<'_>],
        explain: &dyn Fn(usize) -> String,
    ) -> Option<usize> {
        ui.set_width(self.width);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let search = ui.add(
            egui::TextEdit::singleline(&mut self.query).hint_text(self.hint).desired_width(f32::INFINITY),
        );
        search.request_focus();
        let found = search::ranked(&self.query, items.iter().map(|item| &item.terms));
        self.highlighted = if search.changed() {
            0
        } else {
            (self.highlighted + usize::from(down)).saturating_sub(up.into())
        };
        self.highlighted = self.highlighted.min(found.len().saturating_sub(1));

        let entered = found.get(self.highlighted).copied().filter(|_| enter);
        let list = egui::ScrollArea::vertical()
            .max_height(LIST_HEIGHT)
            .min_scrolled_height(LIST_HEIGHT)
            .auto_shrink(false);
        let clicked = list.show(ui, |ui| self.rows(ui, items, &found, up || down || search.changed())).inner;
        ui.separator();
        ui.scope(|ui| {
            ui.set_min_height(FOOT_HEIGHT);
            let Some(&index) = found.get(self.highlighted) else { return drop(ui.weak("Nothing matches.")) };
            ui.weak(widgets::prose(items[index].summary));
            ui.colored_label(theme::HANDLE_LINE, explain(index));
        });
        entered.or(clicked)
    }

    /// Lists the items at the indices `found`, and returns the one that was clicked.
    fn rows(&mut self, ui: &mut Ui, items: &[Item<'_>], found: &[usize], scrolls: bool) -> Option<usize> {
        ui.spacing_mut().item_spacing.y = 1.0;
        let is_grouped = self.query.is_empty();
        let mut clicked = None;
        for (place, item) in found.iter().map(|&index| &items[index]).enumerate() {
            if is_grouped && (place == 0 || items[found[place - 1]].heading != item.heading) {
                ui.label(RichText::new(item.heading).size(11.5).color(theme::DIM_TEXT));
            }
            let aside = if is_grouped || !item.shortcut.is_empty() { &item.shortcut } else { item.heading };
            let entry = egui::Button::selectable(place == self.highlighted, &item.terms.title).right_text(
                RichText::new(aside).color(if place == self.highlighted {
                    egui::Color32::WHITE
                } else {
                    theme::DIM_TEXT
                }),
            );
            let entry = ui.add_sized([ui.available_width(), 19.0], entry);
            widgets::name(&entry, &item.terms.title);
            if entry.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                self.highlighted = place;
            }
            if place == self.highlighted && scrolls {
                entry.scroll_to_me(None);
            }
            clicked = clicked.or(entry.clicked().then_some(found[place]));
        }
        clicked
    }
}

/// Whether Escape, or a press elsewhere, closes a floating thing.
pub(crate) fn is_dismissed(floating: &egui::Response) -> bool {
    floating.ctx.input(|input| {
        let is_outside = input.pointer.interact_pos().is_some_and(|at| !floating.rect.contains(at));
        input.key_pressed(Key::Escape) || (input.pointer.any_pressed() && is_outside)
    })
}
