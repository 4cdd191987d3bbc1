//! A ramp of colours as a bar with a stop to drag for each, over the fields of the one that is selected.

use eframe::egui::{self, Sense, Ui, vec2};
use flipwire_graph::{Color, Mix, Widget};
use serde_json::Value as Json;

use super::{
    Page,
    color_list::{ColorList, STOPS, Selection, color_field},
    fields::Field,
    port::icon_button,
    row::{self, row},
};
use crate::editor::{
    panels::widgets::{
        self,
        stops::{MAX_STOPS, StopEdit, Stops},
    },
    project::edits,
};

const PRESETS: [(&str, &[&str]); 8] = [
    ("Fire", &["#7a102800", "#b81d24", "#f26419", "#ffc233", "#fff8d6"]),
    ("Smoke", &["#20202800", "#45444fc0", "#8b8894", "#d8d5dc"]),
    ("Water", &["#0d2b5e", "#15599c", "#2a9ccc", "#d9fbff"]),
    ("Poison", &["#16301a00", "#2c6e2a", "#8cd633", "#f2ffb0"]),
    ("Magic", &["#2a0f5200", "#5b21b6", "#d946c8", "#8ff0ff", "#ffffff"]),
    ("Ice", &["#1c2f6b", "#4f8fd6", "#b5ecf7", "#ffffff"]),
    ("Gold", &["#3d2008", "#a3620f", "#f2b830", "#fff6c2"]),
    ("Fade", &["transparent", "white"]),
];
const PRESET_BAR: egui::Vec2 = vec2(110.0, 16.0);

#[derive(Clone, PartialEq)]
pub(super) struct Ramp {
    literals: Vec<Json>,
    /// One for each colour and in order, or none while they are spread evenly.
    stops: Vec<f64>,
    /// Whether each colour holds from its stop to the next.
    is_hard: bool,
}

impl ColorList<'_> {
    /// `None` unless a bar can show all that the node has.
    pub(super) fn ramp(&self) -> Option<Ramp> {
        let stops: Vec<f64> = self.node.items(STOPS).iter().map(Json::as_f64).collect::<Option<_>>()?;
        let count = self.literals.len();
        let are_placed =
            stops.len() == count && stops.is_sorted() && stops.iter().all(|at| (0.0..=1.0).contains(at));
        let is_hard = self.node.input("hard").is_some_and(|hard| hard == true);
        (self.port.widget == Widget::Ramp
            && (2..=MAX_STOPS).contains(&count)
            && (stops.is_empty() || are_placed))
            .then(|| Ramp { literals: self.literals.clone(), stops, is_hard })
    }
}

impl Page<'_> {
    pub(super) fn ramp(&mut self, ui: &mut Ui, list: &ColorList<'_>, shown: Ramp) {
        let name = &list.port.name;
        let mut selection = Selection::of(ui, list);
        let mut ramp = shown.clone();
        let is_set = list.is_set() || !shown.stops.is_empty();
        let (_, is_reset) = row(ui, name, &list.port.doc, is_set, |ui| ramp.buttons(ui, name));
        let edit = row::steady(ui, ui.id().with((name, "ramp")), |ui| {
            let values = &list.colors();
            let places = &shown.places();
            let between = &|at| color_at(values, places, shown.is_hard, at);
            let stops = Stops { places, values, between, selected: selection.index, has_free_ends: true };
            let on_bar =
                widgets::ramp::show(ui, name, &stops).map(|edit| edit.map(|color| color.to_string().into()));
            on_bar.or(ui.horizontal(|ui| shown.stop_row(ui, name, selection.index)).inner)
        });
        ui.add_space(4.0);
        if let Some(edit) = edit.filter(|_| ramp == shown) {
            selection.index = ramp.apply(edit);
        }
        selection.keep(ui);
        if is_reset {
            ramp.literals.clear();
            ramp.stops.clear();
        }
        if ramp != shown {
            let stops: Json = ramp.stops.iter().map(|at| edits::stepped(*at, 0.001)).collect();
            self.session.edit(|document| {
                document.set_input(list.node.id(), STOPS, (!ramp.stops.is_empty()).then_some(stops))?;
                list.write(document, ramp.literals)
            });
        }
    }
}

impl Ramp {
    fn places(&self) -> Vec<f64> {
        if self.stops.is_empty() { evenly(self.literals.len(), self.is_hard) } else { self.stops.clone() }
    }

    /// Returns the stop that is then selected.
    fn apply(&mut self, edit: StopEdit<Json>) -> usize {
        let mut places = self.places();
        let selected = match edit {
            StopEdit::Select(index) => index,
            StopEdit::Move { index, at, value } => {
                let at = at.unwrap_or(places[index]);
                places.remove(index);
                let color = self.literals.remove(index);
                // It passes only those that it has gone beyond.
                let first = places.partition_point(|place| *place < at);
                let index = index.clamp(first, places.partition_point(|place| *place <= at));
                places.insert(index, at);
                self.literals.insert(index, value.unwrap_or(color));
                index
            }
            StopEdit::Add { at, value } => {
                let index = places.partition_point(|place| *place <= at);
                places.insert(index, at);
                self.literals.insert(index, value);
                index
            }
            StopEdit::Remove(index) => {
                places.remove(index);
                self.literals.remove(index);
                index
            }
        };
        self.stops = if places == evenly(places.len(), self.is_hard) { Vec::new() } else { places };
        selected
    }

    fn buttons(&mut self, ui: &mut Ui, name: &str) {
        let menu = ui.button("Presets ⏷");
        widgets::name(&menu, &format!("Presets of {name}"));
        egui::Popup::menu(&menu).show(|ui| {
            for (title, colors) in PRESETS {
                if preset(ui, title, colors) {
                    self.literals = colors.iter().map(|css| (*css).into()).collect();
                    self.stops.clear();
                }
            }
        });
        if icon_button(ui, "⬌", &format!("Reverse {name}")) {
            self.literals.reverse();
            // A band starts at its stop, so its other end is the next one's.
            if self.is_hard && !self.stops.is_empty() {
                self.stops.remove(0);
                self.stops.push(1.0);
            }
            self.stops = self.stops.iter().rev().map(|at| 1.0 - at).collect();
        }
        if !self.stops.is_empty() && icon_button(ui, "☰", &format!("Spread {name} evenly")) {
            self.stops.clear();
        }
    }

    fn stop_row(&self, ui: &mut Ui, name: &str, index: usize) -> Option<StopEdit<Json>> {
        let places = self.places();
        let [place, value] = ["place", "colour"].map(|field| format!("{field} of {name} stop"));
        ui.spacing_mut().item_spacing.x = 4.0;
        ui.weak("At");
        let field = Field { unit: "%", range: Some([0.0, 100.0]), ..Field::plain(&place) };
        let percent = field.number(ui, &edits::stepped(places.get(index)? * 100.0, 0.1));
        let at = percent.and_then(|percent| Some((percent.as_f64()? / 100.0).clamp(0.0, 1.0)));
        let removal =
            ui.add_enabled_ui(places.len() > 2, |ui| icon_button(ui, "🗙", &format!("Remove {name} stop")));
        let value = color_field(ui, &value, self.literals.get(index)?);
        let moved = (at.is_some() || value.is_some()).then_some(StopEdit::Move { index, at, value });
        removal.inner.then_some(StopEdit::Remove(index)).or(moved)
    }
}

/// Returns whether it is chosen.
fn preset(ui: &mut Ui, title: &str, colors: &[&str]) -> bool {
    let colors: Vec<Color> = colors.iter().flat_map(|css| css.parse()).collect();
    let places = evenly(colors.len(), false);
    let line = ui.horizontal(|ui| {
        let (bar, response) = ui.allocate_exact_size(PRESET_BAR, Sense::click());
        widgets::checkerboard(ui.painter(), bar);
        widgets::gradient(ui.painter(), bar, [32, 1], |share| {
            color_at(&colors, &places, false, share.x.into())
        });
        ui.button(title).clicked() || response.clicked()
    });
    line.inner
}

fn evenly(count: usize, is_hard: bool) -> Vec<f64> {
    let parts = if is_hard { count } else { count - 1 };
    (0..count).map(|index| index as f64 / parts as f64).collect()
}

fn color_at(colors: &[Color], places: &[f64], is_hard: bool, at: f64) -> Color {
    let next = places.partition_point(|place| *place <= at);
    match next.checked_sub(1) {
        None => colors[0],
        Some(last) if is_hard || next == places.len() => colors[last],
        Some(last) => colors[last].mix(colors[next], (at - places[last]) / (places[next] - places[last])),
    }
}
