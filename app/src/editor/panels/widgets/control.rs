//! The slider, switch, button, pair of numbers or colour with which a control is worked.

use eframe::egui::{
    self, Button, Color32, DragValue, Sense, Slider, SliderClamping, Ui, WidgetInfo, WidgetType, vec2,
};
use flipwire_graph::{Control, ControlKind, ControlValue, kurbo::Vec2};

use super::{color_picker, name};
use crate::editor::{panels::theme, preview::player::Player, project::session::Session};

const NUMBER_WIDTH: f32 = 40.0;
const HEIGHT: f32 = 16.0;
/// How long a trigger's button stays lit after it is fired.
const LIT_SECONDS: f64 = 0.2;

/// Fills the rest of a line, and hands what is done with it to the player.
pub(crate) fn field(ui: &mut Ui, label: &str, control: &Control, session: &mut Session, player: &mut Player) {
    ui.spacing_mut().item_spacing.x = 3.0;
    ui.spacing_mut().button_padding = vec2(3.0, 0.0);
    ui.spacing_mut().interact_size = vec2(NUMBER_WIDTH, HEIGHT);
    if control.kind == ControlKind::Trigger {
        if trigger(ui, label, control, player) {
            player.change_control(session, control, None);
        }
        return;
    }
    let changed = match player.control_value(control) {
        ControlValue::Number(number) => slider(ui, label, control, number).map(ControlValue::from),
        ControlValue::Toggle(is_on) => switch(ui, label, is_on).then(|| (!is_on).into()),
        ControlValue::Vec2(point) => pair(ui, label, point).map(ControlValue::from),
        ControlValue::Color(color) => color_picker::button(ui, label, color).map(ControlValue::from),
        _ => None,
    };
    if changed.is_some() {
        player.change_control(session, control, changed);
    }
}

/// The ends of a number's slider. Where it has no limit, one is guessed, and a number can be typed past that.
fn span(control: &Control) -> [f64; 2] {
    let start = if let ControlValue::Number(start) = control.start { start } else { 0.0 };
    let reach = match start {
        0.0 if control.preview.is_empty() => 100.0,
        _ => (2.0 * start.abs()).max(1.0),
    };
    let [min, max] = control.range;
    let low = if min.is_finite() {
        min
    } else if start > 0.0 {
        0.0
    } else {
        -reach
    };
    [low, if max.is_finite() { max } else { reach }]
}

fn slider(ui: &mut Ui, label: &str, control: &Control, before: f64) -> Option<f64> {
    let [low, high] = span(control);
    let mut number = before;
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH - 3.0).max(10.0);
    ui.spacing_mut().slider_rail_height = 4.0;
    let slider = Slider::new(&mut number, low..=high).clamping(SliderClamping::Never).show_value(false);
    let slider = ui.add(slider.trailing_fill(true));
    name(&slider, label);
    let speed = ((high - low) / 200.0).max(1e-4);
    let is_changed =
        slider.changed() | number_field(ui, &format!("{label} value"), &mut number, speed, NUMBER_WIDTH);
    (is_changed && number != before).then_some(number)
}

fn number_field(ui: &mut Ui, label: &str, number: &mut f64, speed: f64, width: f32) -> bool {
    let brief = |number: f64, _| {
        let scale = if number.abs() < 10.0 {
            100.0
        } else if number.abs() < 100.0 {
            10.0
        } else {
            1.0
        };
        ((number * scale).round() / scale + 0.0).to_string()
    };
    let field = DragValue::new(number).speed(speed).update_while_editing(false).custom_formatter(brief);
    let field = ui.add_sized([width, HEIGHT], field);
    name(&field, label);
    field.changed()
}

fn pair(ui: &mut Ui, label: &str, before: Vec2) -> Option<Vec2> {
    let mut point = before;
    let width = ((ui.available_width() - 3.0) / 2.0).clamp(10.0, 64.0);
    number_field(ui, &format!("{label} x"), &mut point.x, 0.5, width);
    number_field(ui, &format!("{label} y"), &mut point.y, 0.5, width);
    (point != before).then_some(point)
}

/// Returns whether it was clicked.
fn switch(ui: &mut Ui, label: &str, is_on: bool) -> bool {
    let (area, response) = ui.allocate_exact_size(vec2(28.0, 14.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(WidgetType::Checkbox, true, is_on, label));
    let radius = area.height() / 2.0;
    let edge = if response.hovered() || response.has_focus() { theme::TEXT } else { Color32::TRANSPARENT };
    let fill = if is_on { theme::ACCENT } else { theme::OUTLINE };
    ui.painter().rect(area, radius, fill, (1.0, edge), egui::StrokeKind::Inside);
    let knob =
        if is_on { area.right_center() - vec2(radius, 0.0) } else { area.left_center() + vec2(radius, 0.0) };
    ui.painter().circle_filled(knob, radius - 2.0, theme::TEXT);
    response.clicked()
}

fn trigger(ui: &mut Ui, label: &str, control: &Control, player: &Player) -> bool {
    let now = player.seconds();
    let recent = player.live.history().between(now - LIT_SECONDS, now);
    let is_lit = player.is_live() && recent.iter().any(|event| event.control == control.name);
    let button = ui.add_sized([ui.available_width().min(64.0), HEIGHT], Button::new("Fire").selected(is_lit));
    name(&button, label);
    button.clicked()
}
