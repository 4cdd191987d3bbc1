//! Colours to pick with a click: those that the user has kept, and those that the project uses.

use eframe::egui::{self, Response, Sense, Ui, Vec2};
use flipwire_graph::{Color, Document, Registry, Type};
use serde_json::Value as Json;

use crate::editor::{
    panels::{theme, widgets},
    project::{meanings::Meanings, session::Session},
};

/// The section of a project file that holds its swatches, by name.
const SECTION: &str = "swatches";
const MAX_KEPT: usize = 64;
const MAX_USED: usize = 24;
const SIDE: f32 = 18.0;

/// Returns the one that is clicked.
pub(super) fn show(ui: &mut Ui, current: Color, used: &[Color], session: &mut Session) -> Option<Color> {
    ui.spacing_mut().item_spacing = egui::vec2(1.5, 3.0);
    ui.weak("Swatches");
    let mut chosen = ui.horizontal_wrapped(|ui| kept(ui, current, session)).inner;
    if !used.is_empty() {
        ui.weak("In this project");
        ui.horizontal_wrapped(|ui| {
            for &color in used {
                if patch(ui, &format!("Used colour {color}"), color, current).clicked() {
                    chosen = Some(color);
                }
            }
        });
    }
    chosen
}

fn kept(ui: &mut Ui, current: Color, session: &mut Session) -> Option<Color> {
    let project = session.project().document.clone();
    let swatches = project.entries(SECTION).filter_map(|(name, json)| Some((name, color_of(json)?)));
    let swatches: Vec<_> = swatches.take(MAX_KEPT).collect();
    let mut chosen = None;
    for &(name, color) in &swatches {
        let response = patch(ui, &format!("Swatch {color}"), color, current);
        if response.secondary_clicked() {
            store(session, name, None);
        } else if response.on_hover_text("Right-click to remove it").clicked() {
            chosen = Some(color);
        }
    }
    let is_new = swatches.iter().all(|(_, color)| color.to_bytes() != current.to_bytes());
    let button = ui.add_enabled(is_new && swatches.len() < MAX_KEPT, egui::Button::new("+ Keep"));
    widgets::name(&button, "Keep as a swatch");
    let refusal =
        if is_new { format!("The limit is {MAX_KEPT} swatches") } else { "It is kept already".to_owned() };
    if button.on_hover_text("Keep this colour with the project").on_disabled_hover_text(refusal).clicked() {
        store(session, &project.free_key(SECTION, "swatch"), Some(current));
    }
    chosen
}

fn store(session: &mut Session, name: &str, color: Option<Color>) {
    session.edit_project(|project| {
        project.set_entry(SECTION, name, color.map(|color| color.to_string().into()));
        if project.entries(SECTION).next().is_none() {
            project.remove_section(SECTION);
        }
        Ok(())
    });
}

fn patch(ui: &mut Ui, label: &str, color: Color, current: Color) -> Response {
    let (area, response) = ui.allocate_exact_size(Vec2::splat(SIDE), Sense::click());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, label));
    let is_lit = response.hovered() || color.to_bytes() == current.to_bytes();
    widgets::swatch(ui.painter(), area.shrink(1.0), color, if is_lit { theme::TEXT } else { theme::OUTLINE });
    response.on_hover_text(color.to_string())
}

/// The first colours that are written in the project's canvas, ports and keys, and in its groups'.
pub(super) fn used(project: &Document, registry: &Registry) -> Vec<Color> {
    let groups: Vec<Document> =
        project.entries("groups").filter_map(|(name, _)| project.group(name)).collect();
    let nodes = project.nodes().chain(groups.iter().flat_map(Document::nodes));
    let literals = nodes.flat_map(|node| {
        let ports = registry.spec_of(node).into_iter().flat_map(|spec| &spec.ports);
        let of_colors = ports.filter(|port| port.types.contains(&Type::Color) || port.types == [Type::Key]);
        of_colors.flat_map(move |port| node.items(&port.name)).map(|item| item.get("value").unwrap_or(item))
    });
    let mut found = Vec::<Color>::new();
    for color in project.canvas_setting("background").into_iter().chain(literals).filter_map(color_of) {
        if found.len() == MAX_USED {
            break;
        }
        if found.iter().all(|known| known.to_bytes() != color.to_bytes()) {
            found.push(color);
        }
    }
    found
}

fn color_of(literal: &Json) -> Option<Color> {
    literal.as_str()?.parse().ok()
}
