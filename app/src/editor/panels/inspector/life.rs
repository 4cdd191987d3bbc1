//! A value over a life, such as a particle's: a curve for a number or a pair, and a ramp for a colour.

use eframe::egui::{Align2, Sense, Ui, vec2};
use flipwire_graph::{Color, Document, Value, kurbo::Vec2};
use serde_json::Value as Json;

use super::{Page, color_list::color_field, curve, fields::Field, port::icon_button, row, target::Target};
use crate::editor::{
    panels::{
        theme,
        widgets::{
            self, curve_plot, ramp,
            stops::{self, MAX_STOPS, StopEdit, Stops},
        },
    },
    project::edits::{self, EditResult, keys, life::Life, wiring},
};

/// What dragged and added values are rounded to.
const VALUE_STEP: f64 = 0.001;

enum Edit {
    Stop(StopEdit<Json>),
    /// Gives a stop another curve.
    Ease(usize, Json),
}

impl Page<'_> {
    /// Goes under the port's row. The first change turns a literal or a tween into keys.
    pub(super) fn life(&mut self, ui: &mut Ui, target: &Target<'_>) {
        let Target { node, port, .. } = target;
        let registry = wiring::registry(self.player.compiled.as_deref());
        let life = Life::of(&self.session.document(), registry, *node, port);
        let Some(life) = life.filter(|life| life.keys.len() <= MAX_STOPS) else { return };

        let id = ui.id().with((&port.name, "life"));
        // How it ends is what most people want to set.
        let mut selected = ui.data(|data| data.get_temp(id)).unwrap_or(usize::MAX).min(life.keys.len() - 1);
        let edit = row::steady(ui, id, |ui| {
            let plotted = plot(ui, &port.name, &life, selected);
            plotted.map(Edit::Stop).or(ui.horizontal(|ui| stop_row(ui, &port.name, &life, selected)).inner)
        });
        ui.add_space(4.0);
        match edit {
            Some(Edit::Stop(StopEdit::Select(index) | StopEdit::Move { index, at: None, value: None })) => {
                selected = index
            }
            Some(edit) => {
                let changed = self.session.edit(|document| {
                    let keys = life.write(document, node.id(), &port.name)?;
                    apply(document, &keys, life.seconds(), edit)
                });
                selected = changed.unwrap_or(selected);
            }
            None => return,
        }
        ui.data_mut(|data| data.insert_temp(id, selected));
    }
}

/// Returns the index of the key that is then selected.
fn apply(document: &mut Document, id: &str, life_seconds: f64, edit: Edit) -> EditResult<usize> {
    match edit {
        Edit::Ease(index, curve) => keys::set(document, id, index, [("curve", curve)]),
        Edit::Stop(StopEdit::Select(index)) => Ok(index),
        Edit::Stop(StopEdit::Move { index, at, value }) => {
            let at = at.map(|at| ("at", edits::tidy(at * life_seconds)));
            keys::set(document, id, index, at.into_iter().chain(value.map(|value| ("value", value))))
        }
        Edit::Stop(StopEdit::Add { at, value }) => keys::split(document, id, at * life_seconds, value),
        Edit::Stop(StopEdit::Remove(index)) => keys::remove(document, id, index).map(|()| index),
    }
}

fn plot(ui: &mut Ui, name: &str, life: &Life, selected: usize) -> Option<StopEdit<Json>> {
    let clip = match life.clip()? {
        Value::Number(clip) => clip.map(Vec2::splat).into(),
        clip => clip,
    };
    let places = &life.places();
    let literals = || life.keys.iter().map(|key| &key["value"]);
    let edit = match clip {
        Value::Color(clip) => {
            let values: Vec<Color> = literals().filter_map(|css| css.as_str()?.parse().ok()).collect();
            let between = &|at: f64| clip.at(at * life.seconds()).unwrap_or_default();
            let edit = ramp::show(
                ui,
                name,
                &Stops { places, values: &values, between, selected, has_free_ends: false },
            );
            edit.map(|edit| edit.map(|color| color.to_string().into()))
        }
        Value::Vec2(clip) => {
            let values: Vec<Vec2> = literals().filter_map(edits::vec2_of).collect();
            let between = &|at: f64| clip.at(at * life.seconds()).unwrap_or_default();
            let has_pairs = literals().any(Json::is_array);
            let edit = curve_plot::show(
                ui,
                name,
                &Stops { places, values: &values, between, selected, has_free_ends: false },
                has_pairs,
            );
            let literal = |pair| {
                if has_pairs { edits::pair(pair, VALUE_STEP) } else { edits::stepped(pair.x, VALUE_STEP) }
            };
            edit.map(|edit| edit.map(literal))
        }
        _ => return None,
    };
    caption(ui);
    edit
}

fn caption(ui: &mut Ui) {
    ui.add_space(-ui.spacing().item_spacing.y);
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
    for (anchor, text) in [
        (Align2::LEFT_TOP, "Birth"),
        (Align2::CENTER_TOP, "Click to add a point"),
        (Align2::RIGHT_TOP, "Death"),
    ] {
        widgets::text(ui, area, anchor, text, 10.5, theme::DIM_TEXT);
    }
}

/// The fields of the selected stop.
fn stop_row(ui: &mut Ui, name: &str, life: &Life, index: usize) -> Option<Edit> {
    let places = life.places();
    let key = life.keys.get(index)?;
    let room = stops::room(&places, index);
    let [place, value, ease] = ["place", "value", "curve"].map(|field| format!("{field} of {name} point"));
    ui.spacing_mut().item_spacing.x = 4.0;

    ui.weak("At");
    let field =
        Field { unit: "%", range: room.map(|ends| ends.map(|end| end * 100.0)), ..Field::plain(&place) };
    let percent = edits::stepped(places.get(index)? * 100.0, 0.1);
    let at = ui.add_enabled_ui(room.is_some(), |ui| field.number(ui, &percent)).inner;
    let at = at.and_then(|percent| Some(percent.as_f64()? / 100.0));
    let has_next = index + 1 < places.len();
    let curve =
        ui.add_enabled_ui(has_next, |ui| curve::picker(ui, &ease, key["curve"].as_str().unwrap_or("linear")));
    let removal =
        ui.add_enabled_ui(room.is_some(), |ui| icon_button(ui, "🗙", &format!("Remove {name} point")));
    let value = match &key["value"] {
        pair @ Json::Array(_) => Field::plain(&value).vec2(ui, pair),
        color @ Json::String(_) => color_field(ui, &value, color),
        number => Field::plain(&value).number(ui, number),
    };

    let moved = (at.is_some() || value.is_some()).then_some(StopEdit::Move { index, at, value });
    let stop_edit = removal.inner.then_some(StopEdit::Remove(index)).or(moved);
    stop_edit.map(Edit::Stop).or(curve.inner.map(|curve| Edit::Ease(index, curve)))
}
