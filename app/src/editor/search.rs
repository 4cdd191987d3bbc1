//! The searchable menu of nodes to add.

use eframe::egui::{self, Key, Modifiers, Pos2, RichText, Ui};
use flipwire_graph::NodeSpec;

use super::card::Pin;
use crate::editor::theme;

pub(super) struct AddMenu {
    pub(super) at: Pos2,
    /// The pin whose wire was dropped here, for the new node to take up.
    pub(super) loose_wire: Option<Pin>,
    query: String,
    highlighted: usize,
    is_new: bool,
}

pub(super) enum Outcome<'a> {
    Open,
    Dismissed,
    Chosen(&'a NodeSpec),
}

impl AddMenu {
    pub(super) fn new(at: Pos2, loose_wire: Option<Pin>) -> Self {
        Self { at, loose_wire, query: String::new(), highlighted: 0, is_new: true }
    }

    pub(super) fn show<'a>(&mut self, context: &egui::Context, offered: &[&'a NodeSpec]) -> Outcome<'a> {
        let area = egui::Area::new("add menu".into()).order(egui::Order::Foreground).fixed_pos(self.at);
        let shown = area.show(context, |ui| {
            egui::Frame::menu(ui.style()).show(ui, |ui| self.contents(ui, offered)).inner
        });
        let is_new = std::mem::take(&mut self.is_new);
        let pressed_outside = |input: &egui::InputState| {
            input.pointer.any_pressed()
                && input.pointer.interact_pos().is_some_and(|at| !shown.response.rect.contains(at))
        };
        match shown.inner {
            Some(spec) => Outcome::Chosen(spec),
            None if !is_new
                && context.input(|input| input.key_pressed(Key::Escape) || pressed_outside(input)) =>
            {
                Outcome::Dismissed
            }
            None => Outcome::Open,
        }
    }

    fn contents<'a>(&mut self, ui: &mut Ui, offered: &[&'a NodeSpec]) -> Option<&'a NodeSpec> {
        ui.set_width(230.0);
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let search = ui.add(
            egui::TextEdit::singleline(&mut self.query)
                .hint_text("Search nodes")
                .desired_width(f32::INFINITY),
        );
        search.request_focus();
        let found = matching(&self.query, offered);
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
                for (index, &spec) in found.iter().enumerate() {
                    if self.query.is_empty() && (index == 0 || found[index - 1].category != spec.category) {
                        ui.label(RichText::new(spec.category.name()).size(11.5).color(theme::DIM_TEXT));
                    }
                    let entry = egui::Button::selectable(index == self.highlighted, spec.id.as_str());
                    let entry = ui
                        .with_layout(egui::Layout::top_down_justified(egui::Align::LEFT), |ui| ui.add(entry))
                        .inner;
                    if entry.hovered() && ui.input(|input| input.pointer.delta() != egui::Vec2::ZERO) {
                        self.highlighted = index;
                    }
                    if index == self.highlighted && (up || down) {
                        entry.scroll_to_me(None);
                    }
                    chosen = chosen.or(entry.clicked().then_some(spec));
                }
            },
        );
        ui.separator();
        ui.scope(|ui| {
            ui.set_min_height(34.0);
            ui.weak(found.get(self.highlighted).map_or("No node matches.", |spec| spec.summary()));
        });
        chosen
    }
}

/// Best first: by the start of the id, by any part of it, and then by what the node does.
fn matching<'a>(query: &str, offered: &[&'a NodeSpec]) -> Vec<&'a NodeSpec> {
    let query = query.trim().to_lowercase();
    let id = query.replace([' ', '-'], "_");
    let rank = |spec: &NodeSpec| {
        let in_ports = spec.ports.iter().any(|port| port.name.contains(&id));
        let tests = [
            spec.id == id,
            spec.id.starts_with(&id),
            spec.id.contains(&id),
            spec.doc.to_lowercase().contains(&query),
            in_ports,
        ];
        tests.into_iter().position(|passes| passes)
    };
    let mut found: Vec<_> = offered.iter().copied().filter(|spec| rank(spec).is_some()).collect();
    found.sort_by_key(|spec| rank(spec));
    found
}
