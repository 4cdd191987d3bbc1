//! The transitions.

use eframe::egui::{self, Color32, FontId, Painter, Pos2, Response, Sense, StrokeKind, Ui};
use flipwire_graph::Severity;

use super::{View, chart::LABEL_TEXT_SIZE};
use crate::editor::{
    panels::{
        commands::{Command, PendingCommand, machine::MachineCommand},
        theme, widgets,
    },
    project::{machine::Part, session::Session},
};

/// How near to an arrow a click must be, in points.
const REACH: f32 = 6.0;
const HEAD_LENGTH: f32 = 9.0;
/// Below this zoom a label could not be read.
const LEAST_LABEL_ZOOM: f32 = 0.4;

/// Also acts on a click on the `background`, which may be one on an arrow.
pub(super) fn show(
    ui: &Ui,
    view: &View<'_>,
    background: &Response,
    session: &mut Session,
    pending: &mut PendingCommand,
) {
    let on_screen = |points: &[Pos2]| points.iter().map(|point| view.camera.to_screen(*point)).collect();
    let lines: Vec<Vec<Pos2>> = view.chart.routes.iter().map(|route| on_screen(&route.points)).collect();
    let hovered = background.hover_pos().and_then(|pointer| nearest(&lines, pointer));
    let mut clicked = hovered.filter(|_| background.clicked() || background.secondary_clicked());
    if (background.clicked() || background.secondary_clicked()) && clicked.is_none() {
        session.select([]);
    }
    for (index, line) in lines.into_iter().enumerate() {
        let is_marked = view.selected == Some(Part::Transition(index));
        let width = if is_marked { 2.5 } else { 1.5 } + 2.0 * view.lights.glow(index);
        paint(ui.painter(), line, width, color(view, index, hovered == Some(index)), view.camera.zoom);
    }
    for index in (0..view.chart.routes.len()).filter(|_| view.camera.zoom >= LEAST_LABEL_ZOOM) {
        let Some(label) = label(ui, view, index) else { continue };
        if label.clicked() || label.secondary_clicked() {
            clicked = Some(index);
        }
        label.context_menu(|ui| menu(ui, pending));
    }
    if let Some(index) = clicked {
        session.select_part(&view.chart.machine.id, Part::Transition(index));
        pending.request(Command::Machine(MachineCommand::Inspect));
    }
}

/// A line with a head at its last point.
pub(super) fn paint(painter: &Painter, mut points: Vec<Pos2>, width: f32, color: Color32, zoom: f32) {
    let Some(&tip) = points.last() else { return };
    let length = (HEAD_LENGTH + width) * zoom.clamp(0.5, 1.3);
    let Some(before) = points.iter().rposition(|point| point.distance(tip) >= length) else { return };
    let way = (tip - points[before]).normalized();
    let neck = tip - way * length;
    points.truncate(before + 1);
    points.push(neck + way);
    painter.line(points, (width, color));
    let wing = way.rot90() * length * 0.42;
    painter.add(egui::Shape::convex_polygon(vec![tip, neck - wing, neck + wing], color, egui::Stroke::NONE));
}

fn color(view: &View<'_>, index: usize, is_hovered: bool) -> Color32 {
    let part = Some(Part::Transition(index));
    let resting = match view.problem(part) {
        Some(problem) => theme::severity_color(problem.severity),
        None if view.selected == part => theme::HANDLE_LINE,
        None if is_hovered => Color32::WHITE,
        None => theme::DIM_TEXT,
    };
    resting.lerp_to_gamma(theme::WIREFRAME, view.lights.glow(index).sqrt())
}

/// `None` if it is out of sight.
fn label(ui: &Ui, view: &View<'_>, index: usize) -> Option<Response> {
    let area = Some(view.camera.rect_to_screen(view.chart.routes[index].label))
        .filter(|area| ui.is_rect_visible(*area))?;
    let transition = &view.chart.machine.transitions[index];
    let part = Some(Part::Transition(index));
    let problem = view.problem(part);
    let glow = view.lights.glow(index);
    let response = ui.interact(area, ui.id().with(("transition", index)), Sense::click());
    let note = match problem {
        Some(problem) => format!(" ({})", problem.message),
        None if glow > 0.0 => " (taken)".to_owned(),
        None => String::new(),
    };
    let name = format!("Transition {}{note}", transition.title());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));

    let (fill, text) = match problem {
        _ if view.selected == part => (theme::ACCENT, Color32::WHITE),
        Some(problem) if problem.severity == Severity::Error => (theme::ERROR_FILL, Color32::WHITE),
        _ if response.hovered() => (theme::OUTLINE, theme::TEXT),
        _ => (theme::PANEL, theme::TEXT.lerp_to_gamma(theme::WIREFRAME, glow.sqrt())),
    };
    ui.painter().rect(area, 4.0, fill, (1.0, theme::OUTLINE), StrokeKind::Inside);
    // Whole and half sizes only, or zooming fills the font atlas.
    let font = FontId::proportional((LABEL_TEXT_SIZE * view.camera.zoom * 2.0).floor() / 2.0);
    let galley = ui.painter().layout_no_wrap(view.chart.labels[index].clone(), font, text);
    ui.painter().galley(area.center() - galley.size() / 2.0, galley, text);
    Some(response.on_hover_ui(|ui| {
        ui.label(format!("{}: {}", transition.title(), transition.phrases().join(" and ")));
        if let Some(problem) = problem {
            ui.colored_label(theme::severity_color(problem.severity), widgets::first_line(&problem.message));
        }
    }))
}

pub(super) fn menu(ui: &mut Ui, pending: &mut PendingCommand) {
    pending.request(ui.button("Delete transition").clicked().then_some(Command::Delete));
}

fn nearest(lines: &[Vec<Pos2>], pointer: Pos2) -> Option<usize> {
    let to_piece = |piece: &[Pos2]| {
        let along = piece[1] - piece[0];
        let share = ((pointer - piece[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        pointer.distance(piece[0] + along * share)
    };
    let distances = lines.iter().map(|line| line.windows(2).map(to_piece).fold(f32::INFINITY, f32::min));
    let near = distances.enumerate().filter(|(_, distance)| *distance < REACH);
    near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}
