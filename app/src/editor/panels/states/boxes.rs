//! The states.

use eframe::egui::{
    self, Align2, Color32, CursorIcon, PointerButton, Rect, Response, Sense, StrokeKind, Ui, vec2,
};
use flipwire_graph::Severity;

use super::{
    StateDiagram, View,
    chart::{START_MARK, Slot},
    gestures::Drag,
};
use crate::editor::{
    panels::{
        commands::{
            Command, PendingCommand,
            machine::{MachineCommand, state_actions},
        },
        theme,
        widgets::{self, thumbnail, thumbnail::Thumbnails},
    },
    preview::player::Player,
    project::{
        machine::{Part, shown_name},
        session::Session,
    },
};

const TITLE_HEIGHT: f32 = 19.0;
/// How far to either side of a box's edge a drag starts an arrow, in points.
pub(super) const RIM: f32 = 6.0;
const KNOB_RADIUS: f32 = 7.5;
const CURRENT_FILL: Color32 = Color32::from_rgb(0x1f, 0x6e, 0x45);

pub(super) struct Renaming {
    state: usize,
    /// `None` until the field has first shown.
    draft: Option<String>,
}

impl Renaming {
    pub(super) fn new(state: usize) -> Self {
        Self { state, draft: None }
    }
}

impl StateDiagram {
    pub(super) fn show_boxes(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        session: &mut Session,
        player: &Player,
        thumbnails: &Thumbnails,
        pending: &mut PendingCommand,
    ) {
        let machine = &view.chart.machine;
        let mut pictured = machine.pictured_wires(&session.document());
        for (index, slot) in view.chart.slots.iter().enumerate() {
            let area = view.camera.rect_to_screen(slot.area);
            if !ui.is_rect_visible(area.expand(START_MARK)) {
                continue;
            }
            paint_frame(ui, view, slot, area);
            if let Some(wire) = pictured.get_mut(index) {
                let zoom = view.camera.zoom;
                let picture = area.with_min_y(area.top() + TITLE_HEIGHT * zoom).shrink(3.0 * zoom);
                if let Some(wire) = wire.take() {
                    thumbnail::paint(ui.painter(), picture, &wire, thumbnails, player);
                    self.visible.push(wire);
                }
                paint_problem(ui, view, slot, picture);
            }
            if let Some(part) = slot.part {
                let body = self.sense(ui, view, index, area);
                act_on(&body, view, part, session, pending);
            }
        }
        self.name_field(ui, view, pending);
    }

    /// Starts any drag of the box or from its edge, and returns the response of its inside.
    fn sense(&mut self, ui: &Ui, view: &View<'_>, index: usize, area: Rect) -> Response {
        let slot = &view.chart.slots[index];
        let name = shown_name(&slot.name);
        let id = ui.id().with(("state", index));
        let rim = ui.interact(area.expand(RIM), id.with("rim"), Sense::DRAG);
        let body = ui.interact(area.shrink(RIM.min(area.height() / 8.0)), id, Sense::click_and_drag());
        let knob_area = Rect::from_center_size(area.right_bottom(), egui::Vec2::splat(2.0 * KNOB_RADIUS));
        let knob = ui.interact(knob_area, id.with("knob"), Sense::DRAG);
        let problem = view.problem(slot.part);
        let note = match problem {
            Some(problem) => format!(" ({})", problem.message),
            None if view.lights.current == Some(index) => " (current)".to_owned(),
            None => String::new(),
        };
        body.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("State {name}{note}"))
        });
        knob.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Arrow from {name}"))
        });

        let edge = rim.union(knob).on_hover_cursor(CursorIcon::Crosshair);
        if self.drag.is_none() && (edge.hovered() || body.hovered() || view.selected == slot.part) {
            let painter = ui.painter();
            let fill = if edge.hovered() { theme::HANDLE_LINE } else { theme::TEXT };
            painter.circle(knob_area.center(), KNOB_RADIUS, fill, (1.5, theme::BACKGROUND));
            painter.arrow(knob_area.center() - vec2(4.0, 0.0), vec2(8.0, 0.0), (1.5, theme::BACKGROUND));
            if edge.hovered() {
                painter.rect_stroke(area.expand(2.0), 7.0, (2.0, theme::HANDLE_LINE), StrokeKind::Outside);
            }
        }
        let grip = ui.input(|input| input.pointer.press_origin()).map(|at| view.camera.to_content(at));
        if edge.drag_started_by(PointerButton::Primary) {
            self.drag = Some(Drag::Arrow { from: index, has_left: false });
        } else if let Some(grip) = grip.filter(|_| body.drag_started_by(PointerButton::Primary)) {
            let place = slot.area.center();
            self.drag = Some(Drag::Box { slot: index, home: place, grip, place });
            self.camera = Some(view.camera);
        }
        match problem {
            Some(problem) => body.on_hover_text(format!("{name}: {}", problem.message)),
            None if slot.part == Some(Part::Any) => {
                body.on_hover_text("An arrow from here leaves every state.")
            }
            None => body,
        }
    }

    /// Leaving the field takes the name, but for Escape.
    fn name_field(&mut self, ui: &mut Ui, view: &View<'_>, pending: &mut PendingCommand) {
        let machine = &view.chart.machine;
        self.renaming.take_if(|renaming| renaming.state >= machine.states.len());
        let Some(Renaming { state, draft }) = &mut self.renaming else { return };
        let slot = &view.chart.slots[*state];
        let title = view.camera.rect_to_screen(slot.area).center_top() + vec2(0.0, TITLE_HEIGHT / 2.0);
        let place =
            Rect::from_center_size(title, vec2(slot.area.width() * view.camera.zoom.max(0.9), TITLE_HEIGHT));
        let is_new = draft.is_none();
        let draft = draft.get_or_insert_with(|| slot.name.clone());
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(place));
        let field = egui::TextEdit::singleline(draft)
            .id(egui::Id::new("state name"))
            .desired_width(f32::INFINITY)
            .show(ui);
        widgets::name(&field.response, "New name of the state");
        if is_new {
            return widgets::focus_and_select(field, ui);
        }
        if !field.response.has_focus() {
            if !ui.input(|input| input.key_pressed(egui::Key::Escape)) && *draft != slot.name {
                let command = MachineCommand::Name(machine.id.clone(), *state, draft.trim().to_owned());
                pending.request(Command::Machine(command));
            }
            self.renaming = None;
        }
    }
}

fn act_on(body: &Response, view: &View<'_>, part: Part, session: &mut Session, pending: &mut PendingCommand) {
    let machine = &view.chart.machine;
    if body.clicked() || body.secondary_clicked() {
        session.select_part(&machine.id, part);
        pending.request(Command::Machine(MachineCommand::Inspect));
    }
    let Part::State(index) = part else { return };
    if body.double_clicked() {
        pending.request(Command::Machine(MachineCommand::Pose(machine.id.clone(), index)));
    }
    body.context_menu(|ui| state_actions(ui, machine, index, pending));
}

fn paint_frame(ui: &Ui, view: &View<'_>, slot: &Slot, area: Rect) {
    let painter = ui.painter();
    let zoom = view.camera.zoom;
    let state = if let Some(Part::State(index)) = slot.part { Some(index) } else { None };
    let is_current = state.is_some() && view.lights.current == state;
    let is_broken = view.problem(slot.part).is_some_and(|problem| problem.severity == Severity::Error);
    let (fill, edge) = match slot.part {
        None => (theme::BACKGROUND, theme::severity_color(Severity::Error)),
        _ if is_broken => (theme::ERROR_FILL, theme::severity_color(Severity::Error)),
        _ if is_current => (CURRENT_FILL, theme::WIREFRAME),
        _ if state.is_some() && view.posed == state => (theme::OUTPUT_FILL, theme::MARKER),
        Some(Part::Any) => (theme::category_color(flipwire_graph::Category::Time), theme::OUTLINE),
        _ => (theme::OUTLINE, theme::OUTLINE),
    };
    let radius = if state.is_some() { 5.0 * zoom } else { area.height() / 2.0 };
    painter.rect(area, radius, fill, (1.5, edge), StrokeKind::Inside);
    if slot.part.is_some() && view.selected == slot.part {
        painter.rect_stroke(area, radius, (2.0, Color32::WHITE), StrokeKind::Outside);
    }
    let title =
        if state.is_some() { area.with_max_y(area.top() + (TITLE_HEIGHT + 3.0) * zoom) } else { area };
    let name =
        if slot.part.is_some() { shown_name(&slot.name).to_owned() } else { format!("{}?", slot.name) };
    widgets::text(
        ui,
        title.shrink2(vec2(5.0 * zoom, 0.0)),
        Align2::CENTER_CENTER,
        &name,
        13.0 * zoom,
        Color32::WHITE,
    );

    if state.is_some() && view.chart.machine.start() == Some(&slot.name) {
        let tag = Rect::from_min_size(
            area.left_top() - vec2(START_MARK / 2.0, 10.0) * zoom,
            vec2(33.0, 14.0) * zoom,
        );
        painter.rect_filled(tag, 4.0 * zoom, theme::TEXT);
        widgets::text(ui, tag, Align2::CENTER_CENTER, "start", 11.0 * zoom, theme::BACKGROUND);
    }
}

/// A strip along the bottom of the thumbnail.
fn paint_problem(ui: &Ui, view: &View<'_>, slot: &Slot, picture: Rect) {
    let Some(problem) = view.problem(slot.part) else { return };
    let zoom = view.camera.zoom;
    let strip = picture.with_min_y(picture.bottom() - 14.0 * zoom);
    let text = if problem.severity == Severity::Error { "⚠ broken" } else { "⚠ never reached" };
    ui.painter().rect_filled(strip, 2.0, Color32::from_black_alpha(215));
    widgets::text(
        ui,
        strip,
        Align2::CENTER_CENTER,
        text,
        10.5 * zoom,
        theme::severity_color(problem.severity),
    );
}
