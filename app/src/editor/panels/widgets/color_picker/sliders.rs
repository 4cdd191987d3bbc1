//! A colour as hue, saturation, value and alpha, and the square and bars that set them.

use eframe::egui::{self, Color32, Rect, Sense, Ui, Vec2, ecolor, vec2};
use flipwire_graph::Color;

use crate::editor::panels::widgets;

const SQUARE_HEIGHT: f32 = 112.0;
const BAR_HEIGHT: f32 = 14.0;

/// Of sRGB as it is written, as in paint programs. Each runs from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Hsva {
    hue: f32,
    saturation: f32,
    value: f32,
    alpha: f32,
}

impl Hsva {
    pub(super) fn of(Color([red, green, blue, alpha]): Color) -> Self {
        let (hue, saturation, value) = ecolor::hsv_from_rgb([red, green, blue]);
        Self { hue, saturation, value, alpha }
    }

    pub(super) fn color(self) -> Color {
        let [red, green, blue] = ecolor::rgb_from_hsv((self.hue, self.saturation, self.value));
        Color([red, green, blue, self.alpha])
    }

    /// Becomes `color`, and keeps its hue unless that is another.
    pub(super) fn follow(&mut self, color: Color) {
        if (Self { alpha: color.0[3], ..*self }).color().to_bytes() != color.to_bytes() {
            *self = Self::of(color);
        }
        self.alpha = color.0[3];
    }

    /// Returns whether the user is setting it.
    pub(super) fn sliders(&mut self, ui: &mut Ui) -> bool {
        let old = *self;
        let opaque = Self { alpha: 1.0, ..old };
        let shade = |at: Vec2| Self { saturation: at.x, value: 1.0 - at.y, ..opaque };
        let hue = |at: Vec2| Self { hue: at.x, saturation: 1.0, value: 1.0, ..opaque };
        let alpha = |at: Vec2| Self { alpha: at.x, ..old };

        let square =
            pad(ui, "Saturation and brightness", SQUARE_HEIGHT, vec2(old.saturation, 1.0 - old.value), shade);
        let hue_bar = pad(ui, "Hue", BAR_HEIGHT, vec2(old.hue, 0.5), hue);
        let alpha_bar = pad(ui, "Opacity", BAR_HEIGHT, vec2(old.alpha, 0.5), alpha);
        // Choosing a colour that cannot be seen would seem to do nothing.
        let seen = if old.alpha == 0.0 { opaque } else { old };
        let new = (square.map(|at| Self { alpha: seen.alpha, ..shade(at) }))
            .or(hue_bar.map(|at| Self { hue: at.x, ..old }))
            .or(alpha_bar.map(alpha));
        *self = new.unwrap_or(old);
        new.is_some()
    }
}

/// An area of colours with a ring at `mark`. Returns where it is pressed. Places run from 0 to 1 each way.
fn pad(ui: &mut Ui, label: &str, height: f32, mark: Vec2, color_at: impl Fn(Vec2) -> Hsva) -> Option<Vec2> {
    let (area, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, label));
    widgets::checkerboard(ui.painter(), area);
    // A multiple of six across, so that the pure hues fall on corners.
    let cells = [36, (height / BAR_HEIGHT) as u16];
    widgets::gradient(ui.painter(), area, cells, |at| color_at(at).color());
    ui.painter().circle_stroke(area.lerp_inside(mark), 5.0, (3.0, Color32::from_black_alpha(160)));
    ui.painter().circle_stroke(area.lerp_inside(mark), 5.0, (1.5, Color32::WHITE));

    let is_pressed = response.is_pointer_button_down_on() || response.clicked();
    let pointer = response.interact_pointer_pos().filter(|_| is_pressed)?;
    Some(share_of(area, pointer))
}

fn share_of(area: Rect, pointer: egui::Pos2) -> Vec2 {
    (area.clamp(pointer) - area.min) / area.size()
}
