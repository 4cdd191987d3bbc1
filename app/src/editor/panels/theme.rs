//! Colours and spacing.

use eframe::egui::{self, Color32, Margin};
use flipwire_graph::{Category, Color, Severity, Type};

pub(crate) const BACKGROUND: Color32 = Color32::from_rgb(0x19, 0x1a, 0x1e);
pub(crate) const PANEL: Color32 = Color32::from_rgb(0x26, 0x27, 0x2c);
pub(crate) const SEPARATOR: Color32 = Color32::from_rgb(0x13, 0x14, 0x17);
const BUTTON: Color32 = Color32::from_rgb(0x39, 0x3b, 0x43);
pub(crate) const GRID: Color32 = Color32::from_rgb(0x21, 0x22, 0x27);
pub(crate) const OUTLINE: Color32 = Color32::from_rgb(0x45, 0x47, 0x50);
pub(crate) const COMMENT_FILL: Color32 = Color32::from_rgba_premultiplied(14, 15, 20, 24);
pub(crate) const BYPASS_FILL: Color32 = Color32::from_gray(0x48);
pub(crate) const MARKER: Color32 = Color32::from_rgb(0xff, 0xcf, 0x5a);
pub(crate) const HANDLE_LINE: Color32 = Color32::from_rgb(0x7f, 0xb8, 0xff);
/// Of a value that several ports read.
pub(crate) const SHARED: Color32 = Color32::from_rgb(0xc9, 0xb2, 0xff);
pub(crate) const WIREFRAME: Color32 = Color32::from_rgb(0x6b, 0xf2, 0xa0);
/// Of what answers the controls.
pub(crate) const LIVE: Color32 = Color32::from_rgb(0x5f, 0xdd, 0xe0);
pub(crate) const LIVE_FILL: Color32 = Color32::from_rgb(0x1f, 0x74, 0x7c);
pub(crate) const BONE: Color32 = Color32::from_rgb(0xc4, 0xd8, 0xf5);
/// Shows that a rest pose is being changed.
pub(crate) const RESTING: Color32 = Color32::from_rgb(0x2f, 0x86, 0x5a);
/// Shows that keys or a take are being recorded.
pub(crate) const RECORDING: Color32 = Color32::from_rgb(0xd9, 0x30, 0x36);
/// For x and y in a plot.
pub(crate) const COMPONENTS: [Color32; 2] =
    [Color32::from_rgb(0xff, 0x8a, 0x80), Color32::from_rgb(0x74, 0xd6, 0x8f)];
pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x3d, 0x74, 0xc9);
pub(crate) const TEXT: Color32 = Color32::from_gray(0xe2);
pub(crate) const DIM_TEXT: Color32 = Color32::from_gray(0xa8);
pub(crate) const ERROR_FILL: Color32 = Color32::from_rgb(0x9c, 0x2c, 0x34);
pub(crate) const OUTPUT_FILL: Color32 = Color32::from_rgb(0x7a, 0x5a, 0x1e);

pub(crate) fn apply(context: &egui::Context) {
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        // Otherwise dragging a node by its title selects the title's text.
        style.interaction.selectable_labels = false;
        style.spacing.scroll = egui::style::ScrollStyle::thin();
        style.spacing.item_spacing = egui::vec2(6.0, 5.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = BACKGROUND;
        visuals.selection.bg_fill = ACCENT;
        visuals.selection.stroke.color = Color32::WHITE;
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(0xcc);
        visuals.widgets.inactive.fg_stroke.color = TEXT;
        visuals.widgets.noninteractive.bg_stroke.color = OUTLINE.gamma_multiply(0.7);
        visuals.widgets.inactive.bg_fill = BUTTON;
        visuals.widgets.inactive.weak_bg_fill = BUTTON;
        visuals.window_stroke.color = OUTLINE;
        visuals.weak_text_color = Some(Color32::from_gray(0x98));
    });
}

pub(crate) fn bar() -> egui::Frame {
    egui::Frame::new().fill(PANEL).inner_margin(Margin::symmetric(8, 4))
}

pub(crate) fn severity_color(severity: Severity) -> Color32 {
    match severity {
        Severity::Error => Color32::from_rgb(0xff, 0x92, 0x8f),
        _ => Color32::from_rgb(0xf5, 0xcb, 0x5c),
    }
}

/// `None` is a pin that takes several types.
pub(crate) fn type_color(ty: Option<Type>) -> Color32 {
    ty.map(Type::color)
        .map_or(Color32::from_gray(0xb4), |[red, green, blue]| Color32::from_rgb(red, green, blue))
}

pub(crate) fn category_color(category: Category) -> Color32 {
    match category {
        Category::Pictures => Color32::from_rgb(0x2c, 0x66, 0x58),
        Category::Effects => Color32::from_rgb(0x86, 0x58, 0x2a),
        Category::Time => Color32::from_rgb(0x58, 0x46, 0x86),
        Category::Scripts => Color32::from_rgb(0x5c, 0x66, 0x2a),
        Category::Groups => Color32::from_rgb(0x2a, 0x63, 0x78),
        Category::Values => Color32::from_rgb(0x2f, 0x56, 0x86),
        Category::Rigs => Color32::from_rgb(0x8c, 0x3f, 0x45),
        Category::Pixels => Color32::from_rgb(0x98, 0x4a, 0x26),
        Category::Live => LIVE_FILL,
        _ => Color32::from_rgb(0x7d, 0x43, 0x5f),
    }
}

pub(crate) fn color32(color: Color) -> Color32 {
    let [r, g, b, a] = color.to_bytes();
    Color32::from_rgba_unmultiplied(r, g, b, a)
}
