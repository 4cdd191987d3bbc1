//! Animating a value with keys, and the keys of a `keyframes` node.

use eframe::egui::{self, Color32, Sense, Ui, vec2};
use flipwire_graph::{Node, Port};
use serde_json::Value as Json;

use super::{curve, fields::Field, port::icon_button};
use crate::editor::{
    panels::{theme, widgets},
    preview::player::Player,
    project::{
        edits::{
            keys::{
                self,
                shape::{self, Shape},
            },
            seconds_of, wiring,
        },
        key_selection::KeyId,
        meanings::Meanings,
        session::Session,
    },
};

const MAX_LISTED: usize = 200;

/// A port that a `keyframes` node drives.
pub(super) struct Keyed {
    node: String,
    /// The key that the playhead is on.
    key: Option<usize>,
    pub(super) value: Json,
}

impl Keyed {
    pub(super) fn of(node: Node<'_>, port: &Port, session: &Session, player: &Player) -> Option<Self> {
        let document = session.document();
        let registry = wiring::registry(player.compiled.as_deref());
        let driver = keys::driver(&document, registry, document.node(node.id())?, &port.name)
            .filter(|driver| registry.holds_keys(*driver))?;
        let now = player.now();
        let key = now.key_of(driver);
        let between = || keys::value_at(player.compiled.as_ref()?, driver.id(), now.at(driver.id()));
        let value = key.and_then(|index| keys::of(driver)[index].get("value").cloned()).or_else(between)?;
        Some(Self { node: driver.id().to_owned(), key, value })
    }
}

/// One click animates a value. From then on it adds or removes a key at the playhead.
pub(super) fn diamond(
    ui: &mut Ui,
    node: Node<'_>,
    port: &Port,
    keyed: Option<&Keyed>,
    session: &mut Session,
    player: &mut Player,
) {
    let (area, response) = ui.allocate_exact_size(vec2(13.0, 18.0), Sense::click());
    let literal = keys::unkeyed_value(node, port);
    let (label, fill, edge) = match (keyed.map(|keyed| keyed.key), &literal) {
        (Some(Some(_)), _) => ("Remove the key of", theme::MARKER, theme::MARKER),
        (Some(None), _) => ("Add a key to", Color32::TRANSPARENT, theme::MARKER),
        (None, Some(_)) => {
            ("Animate", Color32::TRANSPARENT, if response.hovered() { theme::TEXT } else { theme::DIM_TEXT })
        }
        (None, None) => return,
    };
    let label = format!("{label} {}", port.name);
    widgets::diamond(ui.painter(), area.center(), 4.5, fill, edge);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &label));
    if response.on_hover_text(&label).clicked() {
        let now = player.now();
        player.seek(now.seconds);
        session.edit(|document| match (keyed, literal) {
            (Some(Keyed { node, key: Some(index), .. }), _) => keys::remove(document, node, *index),
            (Some(Keyed { value, .. }), _) => keys::assign(
                document,
                wiring::registry(player.compiled.as_deref()),
                node.id(),
                &port.name,
                value.clone(),
                &now,
            ),
            (None, value) => keys::animate(document, node.id(), &port.name, value.unwrap_or_default(), &now),
        });
    }
}

pub(super) fn list(ui: &mut Ui, node: Node<'_>, session: &mut Session, player: &Player) {
    let id = node.id();
    let all = keys::of(node);
    for (index, key) in KeyId::all(id, all.iter().take(MAX_LISTED)).into_iter().enumerate() {
        ui.push_id(index, |ui| ui.horizontal(|ui| key_row(ui, key, &all, index, session)));
    }
    widgets::left_out(ui, all.len(), MAX_LISTED);
    let now = player.now();
    if ui.add_enabled(now.key_of(node).is_none(), egui::Button::new("Add a key at the playhead")).clicked()
        && let Some(value) =
            player.compiled.as_ref().and_then(|compiled| keys::value_at(compiled, id, now.at(id)))
    {
        let index = session.edit(|document| keys::split(document, id, now.at(id), value));
        select(session, id, index);
    }
}

fn select(session: &mut Session, track: &str, index: Option<usize>) {
    let key = index.and_then(|index| KeyId::of_track(&session.document(), track).into_iter().nth(index));
    session.keys.set(key);
}

fn key_row(ui: &mut Ui, key_id: KeyId, all: &[Json], index: usize, session: &mut Session) {
    let id = &key_id.track.node.clone();
    let key = &all[index];
    let [time, value, ease] = ["time", "value", "curve"].map(|field| format!("{field} of key {}", index + 1));
    ui.spacing_mut().item_spacing.x = 4.0;
    let (sign, _) = ui.allocate_exact_size(vec2(10.0, 18.0), Sense::hover());
    widgets::diamond(
        ui.painter(),
        sign.center(),
        4.5,
        if session.keys.ids.contains(&key_id) { theme::MARKER } else { theme::DIM_TEXT },
        theme::PANEL,
    );
    let at =
        Field { unit: "s", range: Some([0.0, f64::INFINITY]), ..Field::plain(&time) }.time(ui, &key["at"]);
    let new_shape = curve::key_picker(ui, &ease, &Shape::of(key));
    let is_removed = icon_button(ui, "🗙", &format!("Remove key {}", index + 1));
    let value = match &key["value"] {
        Json::Array(_) => Field::plain(&value).vec2(ui, &key["value"]),
        Json::String(_) => Field::plain(&value).color(ui, &key["value"]),
        number => Field::plain(&value).number(ui, number),
    };
    // A key stays between its neighbours, or its field would change hands in mid-drag.
    let bounds = [index.checked_sub(1), Some(index + 1)].map(|other| all.get(other?).map(keys::time));
    let at = at.filter(|at| {
        seconds_of(at).is_some_and(|at| {
            !ui.input(|input| input.pointer.any_down())
                || (bounds[0].unwrap_or(0.0)..=bounds[1].unwrap_or(f64::INFINITY)).contains(&at)
        })
    });
    let fields: Vec<_> =
        [("at", at), ("value", value)].into_iter().filter_map(|(field, new)| Some((field, new?))).collect();
    if is_removed {
        session.edit(|document| keys::remove(document, id, index));
    } else if let Some(new_shape) = new_shape {
        session.edit(|document| shape::set(document, &[key_id].into(), &new_shape));
    } else if !fields.is_empty() {
        let index = session.edit(|document| keys::set(document, id, index, fields));
        select(session, id, index);
    }
}
