//! One port's row in the inspector.

use eframe::egui::{self, Ui};
use flipwire_graph::{Color, Node, Port, Type, Widget, Wire};
use serde_json::{Value as Json, json};

use super::fields::Field;
use crate::editor::{
    panels::{theme, widgets},
    project::edits::seeds::next_seed,
};

const BUTTON_ROOM: f32 = 30.0;

pub(super) enum Change {
    /// `None` returns the port to its default.
    Set(Option<Json>),
    /// Choose a file, or for a list several.
    Browse,
    /// Select the node that is wired in.
    GoTo(String),
}

/// `keyed` is the value now of a port that has keys, which is shown in place of its wire. `offers` are the names
/// that the node's file has for this port.
pub(super) fn show(
    ui: &mut Ui,
    port: &Port,
    node: Node<'_>,
    keyed: Option<&Json>,
    offers: &[String],
) -> Option<Change> {
    let is_wired = |item: &Json| Wire::from_json(item).is_some();
    let input = node.input(&port.name);
    let items = node.items(&port.name);
    if port.is_list && port.types == [Type::Color] {
        return colors(ui, port, items);
    }
    if port.is_list
        && (items.len() > 1 || items.iter().any(is_wired))
        && (port.types != [Type::Number] || items.iter().any(is_wired))
    {
        return list(ui, port, items);
    }
    let field = Field {
        label: &port.name,
        unit: &port.unit,
        range: port.range,
        is_whole: matches!(port.widget, Widget::Integer | Widget::Seed),
    };
    let set =
        |literal: Json| Change::Set(Some(literal).filter(|literal| port.default.is_some() || literal != ""));
    if port.is_list && port.types == [Type::Number] {
        return numbers(ui, &field, items).map(Change::Set);
    }
    let literal = keyed.or(if port.is_list { items.first() } else { input }).or(port.default.as_ref());
    if let Some(wire) = literal.and_then(Wire::from_json) {
        let link = egui::Button::new(egui::RichText::new(format!("⬅ {wire}")).color(theme::HANDLE_LINE))
            .frame(false);
        return ui.add(link.truncate()).clicked().then(|| Change::GoTo(wire.node.to_owned()));
    }
    if port.types.contains(&Type::File) && port.types.len() <= 2 {
        let typed = field.text(ui, literal.unwrap_or(&Json::Null), BUTTON_ROOM).map(set);
        return icon_button(ui, "🗁", &format!("Browse for {}", port.name))
            .then_some(Change::Browse)
            .or(typed);
    }
    match literal {
        _ if !offers.is_empty() => field.choice(ui, literal.unwrap_or(&Json::Null), offers).map(set),
        Some(literal) => item(ui, port, &field, literal).map(set),
        None if let Widget::Choice(choices) = &port.widget => field.choice(ui, &Json::Null, choices).map(set),
        None if port.types == [Type::Text] => field.lines(ui, &Json::Null).map(set),
        None if port.types.contains(&Type::Picture) => {
            ui.weak("Wire a clip in.");
            None
        }
        None => {
            let button = ui.button("Set…");
            widgets::name(&button, &format!("Set {}", port.name));
            button
                .clicked()
                .then(|| set(port.types.first().map_or(Json::Null, |ty| starter(*ty, port, &json!(1)))))
        }
    }
}

/// A wire or a literal.
fn item(ui: &mut Ui, port: &Port, field: &Field<'_>, item: &Json) -> Option<Json> {
    if let Some(wire) = Wire::from_json(item) {
        ui.add(egui::Label::new(egui::RichText::new(wire.to_string()).color(theme::DIM_TEXT)).truncate());
        return None;
    }
    let ty = type_of(item, &port.types);
    let retyped = type_menu(ui, port, ty).map(|ty| starter(ty, port, item));
    retyped.or(match (&port.widget, ty) {
        (Widget::Seed, _) => {
            let shuffled = icon_button(ui, "🔀", "Another seed")
                .then(|| next_seed(item.as_u64().unwrap_or_default()).into());
            field.number(ui, item).or(shuffled)
        }
        (Widget::Curve, _) => field.curve(ui, item),
        (Widget::Choice(choices), _) => field.choice(ui, item, choices),
        (_, Type::Number) => field.number(ui, item),
        (_, Type::Vec2) => field.vec2(ui, item),
        (_, Type::Time) => field.time(ui, item),
        (_, Type::Color) => field.color(ui, item),
        (_, Type::Toggle) => field.toggle(ui, item),
        (_, Type::Text | Type::Path) if port.types.len() == 1 => field.lines(ui, item),
        _ => field.text(ui, item, 0.0),
    })
}

fn list(ui: &mut Ui, port: &Port, items: &[Json]) -> Option<Change> {
    let mut changed = items.to_vec();
    ui.vertical(|ui| {
        for (index, entry) in items.iter().enumerate() {
            let label = format!("{} {}", port.name, index + 1);
            ui.horizontal(|ui| {
                if icon_button(ui, "🗙", &format!("Remove {label}")) {
                    changed.remove(index);
                }
                if ui
                    .add_enabled_ui(index > 0, |ui| icon_button(ui, "⏶", &format!("Move {label} earlier")))
                    .inner
                {
                    changed.swap(index - 1, index);
                }
                if let Some(new) = item(ui, port, &Field { unit: &port.unit, ..Field::plain(&label) }, entry)
                {
                    changed.get_mut(index).into_iter().for_each(|slot| *slot = new.clone());
                }
            });
        }
    });
    (changed != items).then(|| Change::Set(Some(changed.into())))
}

fn colors(ui: &mut Ui, port: &Port, items: &[Json]) -> Option<Change> {
    let rows = ui.vertical(|ui| {
        let changed = list(ui, port, items);
        let added = || [items, &[items.last().cloned().unwrap_or("white".into())]].concat();
        ui.button("Add a colour").clicked().then(|| Change::Set(Some(added().into()))).or(changed)
    });
    rows.inner
}

/// Numbers as one line of text. A word that is not a number is kept, for the node to complain of.
fn numbers(ui: &mut Ui, field: &Field<'_>, items: &[Json]) -> Option<Option<Json>> {
    let written: Vec<String> =
        items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect();
    let typed = field.text(ui, &written.join(" ").into(), 0.0)?;
    let words = typed.as_str()?.split([' ', ',']).filter(|word| !word.is_empty());
    let list: Vec<Json> = words.map(|word| word.parse().map_or_else(|_| word.into(), Json::Number)).collect();
    Some((!list.is_empty()).then_some(list.into()))
}

fn type_of(literal: &Json, types: &[Type]) -> Type {
    let likely: &[Type] = match literal {
        Json::Number(_) => &[Type::Number, Type::Time],
        Json::Array(_) => &[Type::Vec2],
        Json::Bool(_) => &[Type::Toggle],
        Json::String(text) if text.parse::<Color>().is_ok() => &[Type::Color, Type::Text],
        _ => &[Type::Text, Type::Time, Type::Path, Type::Color],
    };
    likely.iter().find(|ty| types.contains(ty)).or(types.first()).copied().unwrap_or(Type::Text)
}

/// Lets a port that takes several types switch among them.
fn type_menu(ui: &mut Ui, port: &Port, current: Type) -> Option<Type> {
    if port.types.len() < 2 {
        return None;
    }
    let mut chosen = current;
    let menu = ui.menu_button(
        egui::RichText::new(if current == Type::Number { "num" } else { current.name() })
            .size(10.5)
            .color(theme::type_color(Some(current))),
        |ui| {
            for &ty in port.types.iter().filter(|ty| **ty != Type::Picture) {
                ui.selectable_value(&mut chosen, ty, ty.name());
            }
        },
    );
    widgets::name(&menu.response.on_hover_text("Change the type"), &format!("Type of {}", port.name));
    (chosen != current).then_some(chosen)
}

/// A literal of this type to start from, as like `old` as it can be.
fn starter(ty: Type, port: &Port, old: &Json) -> Json {
    let number =
        Some(old.get(0).unwrap_or(old)).filter(|number| number.is_number()).cloned().unwrap_or(json!(0));
    match ty {
        _ if let Some(suggestion) = &port.suggestion => suggestion.clone(),
        Type::Number
            if port.default.is_none()
                && port.range.is_none_or(|[_, max]| max > 1.0)
                && old == 1
                && !port.unit.is_empty() =>
        {
            json!(100)
        }
        Type::Vec2 => json!([number, number]),
        Type::Number | Type::Time => number,
        Type::Color => json!("white"),
        Type::Toggle => json!(false),
        Type::Path => json!("M0 0 L100 0"),
        _ => json!(""),
    }
}

pub(super) fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let button = ui.add(egui::Button::new(icon).small().frame_when_inactive(false)).on_hover_text(label);
    widgets::name(&button, label);
    button.clicked()
}
