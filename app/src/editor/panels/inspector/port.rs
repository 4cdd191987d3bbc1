//! The field that suits a port.

use eframe::egui::{self, Ui};
use flipwire_graph::{Color, Curve, Port, Time, Type, Widget, Wire};
use serde_json::{Value as Json, json};

use super::{
    fields::Field,
    target::{Action, Target},
};
use crate::editor::{
    panels::{theme, widgets},
    project::edits::seeds::next_seed,
};

const BUTTON_ROOM: f32 = 30.0;

pub(super) enum Change {
    Do(Action),
    /// Choose a file, or for a list several.
    Browse,
    /// Select the node that is wired in.
    GoTo(String),
    MakeControl,
}

impl Change {
    fn set(literal: impl Into<Json>) -> Self {
        Self::Do(Action::Set(literal.into()))
    }
}

/// `mixed` says whether the row's ports differ in x and in y. `offers` are the names that the node's file has for
/// this port.
pub(super) fn show(ui: &mut Ui, target: &Target<'_>, mixed: [bool; 2], offers: &[String]) -> Option<Change> {
    let port = target.port;
    let is_wired = |item: &Json| Wire::from_json(item).is_some();
    let items = target.node.items(&port.name);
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
        mixed,
    };
    let set = |literal: Json| match port.default.is_none() && literal == "" {
        true => Change::Do(Action::Reset),
        false => Change::set(literal),
    };
    if port.is_list && port.types == [Type::Number] {
        return numbers(ui, &field, items).map(Change::Do);
    }
    let literal = if port.is_list { items.first().or(port.default.as_ref()) } else { target.shown() };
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
                .then(|| set(port.types.first().map_or(Json::Null, |ty| starter(*ty, port, None))))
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
    let retyped = type_menu(ui, port, ty).map(|ty| starter(ty, port, Some(item)));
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
        (_, Type::Text | Type::Path) if !port.types.contains(&Type::Color) => field.lines(ui, item),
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
                if earlier_button(ui, index, &label) {
                    changed.swap(index - 1, index);
                }
                if let Some(new) = item(ui, port, &Field { unit: &port.unit, ..Field::plain(&label) }, entry)
                    && let Some(slot) = changed.get_mut(index)
                {
                    *slot = new;
                }
            });
        }
    });
    (changed != items).then(|| Change::set(changed))
}

fn colors(ui: &mut Ui, port: &Port, items: &[Json]) -> Option<Change> {
    let rows = ui.vertical(|ui| {
        let changed = list(ui, port, items);
        let added = || [items, &[items.last().cloned().unwrap_or("white".into())]].concat();
        ui.button("Add a colour").clicked().then(|| Change::set(added())).or(changed)
    });
    rows.inner
}

/// Numbers as one line of text. A word that is not a number is kept, for the node to complain of.
fn numbers(ui: &mut Ui, field: &Field<'_>, items: &[Json]) -> Option<Action> {
    let written: Vec<String> =
        items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect();
    let typed = field.text(ui, &written.join(" ").into(), 0.0)?;
    let words = typed.as_str()?.split([' ', ',']).filter(|word| !word.is_empty());
    let list: Vec<Json> = words.map(|word| word.parse().map_or_else(|_| word.into(), Json::Number)).collect();
    Some(if list.is_empty() { Action::Reset } else { Action::Set(list.into()) })
}

/// A literal from elsewhere as this port would hold it, if it can.
pub(super) fn fitted(literal: &Json, port: &Port) -> Option<Json> {
    let takes = |ty: Type| port.types.contains(&ty);
    let fits = match literal {
        Json::Array(items) if port.is_list => {
            items.iter().all(|item| !item.is_array() && fitted(item, port).as_ref() == Some(item))
        }
        Json::Number(_) if takes(Type::Number) || takes(Type::Time) => true,
        Json::Number(_) if takes(Type::Vec2) => return Some(json!([literal, literal])),
        Json::Number(number) => {
            return fitted(&number.to_string().into(), port).filter(|_| takes(Type::Text));
        }
        Json::Array(items) => takes(Type::Vec2) && items.len() == 2 && items.iter().all(Json::is_number),
        Json::Bool(_) => takes(Type::Toggle),
        Json::String(text) => match &port.widget {
            Widget::Choice(choices) => choices.contains(text),
            Widget::Curve => text.parse::<Curve>().is_ok(),
            _ => {
                [Type::Text, Type::File, Type::Path].into_iter().any(takes)
                    || (takes(Type::Color) && text.parse::<Color>().is_ok())
                    || (takes(Type::Time) && text.parse::<Time>().is_ok())
            }
        },
        Json::Null | Json::Object(_) => false,
    };
    fits.then(|| literal.clone())
}

pub(super) fn type_of(literal: &Json, types: &[Type]) -> Type {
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
    // The row has no room for more beside two numbers.
    let short = if current == Type::Vec2 { "x, y" } else { current.label() };
    let text = egui::RichText::new(short).size(10.5).color(theme::type_color(Some(current)));
    let button = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 3.0;
        ui.button(text).on_hover_text("Change the type")
    });
    widgets::name(&button.inner, &format!("Type of {}", port.name));
    egui::Popup::menu(&button.inner).show(|ui| {
        for &ty in port.types.iter().filter(|ty| **ty != Type::Picture) {
            ui.selectable_value(&mut chosen, ty, ty.label());
        }
    });
    (chosen != current).then_some(chosen)
}

/// A literal of this type to start from, as like `old` as it can be.
fn starter(ty: Type, port: &Port, old: Option<&Json>) -> Json {
    let is_new = old.is_none();
    let one = json!(1);
    let old = old.unwrap_or(&one);
    let number = Some(old.get(0).unwrap_or(old)).filter(|number| number.is_number()).cloned();
    let number = number.or_else(|| old.as_str()?.trim().parse().ok().map(Json::Number)).unwrap_or(json!(0));
    match ty {
        _ if let Some(suggestion) = &port.suggestion => suggestion.clone(),
        Type::Number
            if port.default.is_none()
                && port.range.is_none_or(|[_, max]| max > 1.0)
                && is_new
                && !port.unit.is_empty() =>
        {
            json!(100)
        }
        Type::Vec2 => json!([number, number]),
        Type::Number | Type::Time => number,
        Type::Color => json!("white"),
        Type::Toggle => json!(false),
        Type::Path => json!("M0 0 L100 0"),
        Type::Text if old.is_number() => old.to_string().into(),
        _ => json!(""),
    }
}

/// Moves the entry at `index` up its list.
pub(super) fn earlier_button(ui: &mut Ui, index: usize, name: &str) -> bool {
    ui.add_enabled_ui(index > 0, |ui| icon_button(ui, "⏶", &format!("Move {name} earlier"))).inner
}

pub(super) fn icon_button(ui: &mut Ui, icon: &str, label: &str) -> bool {
    let button = ui.add(egui::Button::new(icon).small().frame_when_inactive(false)).on_hover_text(label);
    widgets::name(&button, label);
    button.clicked()
}
