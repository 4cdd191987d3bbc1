//! Small pieces that several panels paint.

pub(crate) mod camera;
pub(crate) mod color_picker;
pub(crate) mod control;
pub(crate) mod curve_plot;
pub(crate) mod delete_key;
pub(crate) mod easing;
pub(crate) mod file_chooser;
pub(crate) mod modal;
pub(crate) mod name_field;
pub(crate) mod path_prompt;
pub(crate) mod ramp;
pub(crate) mod search;
pub(crate) mod stops;
pub(crate) mod thumbnail;
pub(crate) mod tree;
mod wheel;

use eframe::egui::{self, Color32, Pos2, Rect, Ui, vec2};
use flipwire_graph::{Color, Type};

use super::theme::{self, DIM_TEXT};

/// A panel of text and fields, which scrolls.
pub(crate) fn page(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical()
        .auto_shrink(false)
        .show(ui, |ui| egui::Frame::new().inner_margin(8).show(ui, contents));
}

/// Takes at least `size`, whatever it holds, so that the columns of rows line up.
pub(crate) fn cell<R>(ui: &mut Ui, size: egui::Vec2, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let cell = ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_min_size(size);
        contents(ui)
    });
    cell.inner
}

/// On a Mac, ⌘ does all that Ctrl does elsewhere.
pub(crate) fn with_own_keys(ui: &Ui, text: &str) -> String {
    let is_mac = ui.ctx().os() == egui::os::OperatingSystem::Mac;
    if is_mac { text.replace("Ctrl", "⌘") } else { text.to_owned() }
}

/// Says what to do with an empty area.
pub(crate) fn hint(painter: &egui::Painter, area: egui::Rect, text: &str) {
    let mut job = egui::text::LayoutJob::simple(
        text.to_owned(),
        egui::FontId::proportional(14.0),
        DIM_TEXT,
        area.width() - 40.0,
    );
    job.halign = egui::Align::Center;
    let galley = painter.layout_job(job);
    painter.galley(area.center() - vec2(0.0, galley.size().y / 2.0), galley, DIM_TEXT);
}

/// Paints one line, cut to fit `area`, and returns where it lies.
pub(crate) fn text(ui: &Ui, area: Rect, anchor: egui::Align2, text: &str, size: f32, color: Color32) -> Rect {
    // Whole and half sizes only, or zooming fills the font atlas.
    let font = egui::FontId::proportional((size * 2.0).round() / 2.0);
    let mut job = egui::text::LayoutJob::simple_singleline(text.to_owned(), font, color);
    job.wrap = egui::text::TextWrapping::truncate_at_width(area.width().max(0.0));
    let galley = ui.painter().layout_job(job);
    let place = anchor.align_size_within_rect(galley.size(), area);
    if area.width() > size {
        ui.painter().galley(place.min, galley, color);
    }
    place
}

/// Ends a list that shows only its first items.
pub(crate) fn left_out(ui: &mut Ui, count: usize, shown: usize) {
    if count > shown {
        ui.weak(format!("And {} more.", count - shown));
    }
}

/// Names a widget for screen readers.
pub(crate) fn name(response: &egui::Response, label: &str) {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(label));
}

/// Gives a field the keyboard, so that typing replaces its text.
pub(crate) fn focus_and_select(mut field: egui::text_edit::TextEditOutput, ui: &Ui) {
    field.response.request_focus();
    field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
    field.state.store(ui.ctx(), field.response.id);
}

/// The sign of a key.
pub(crate) fn diamond(painter: &egui::Painter, at: Pos2, radius: f32, fill: Color32, edge: Color32) {
    let corners =
        [vec2(0.0, -1.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(-1.0, 0.0)].map(|way| at + way * radius);
    painter.add(egui::Shape::convex_polygon(corners.into(), fill, (1.0, edge)));
}

/// Says that a node's or an output's clip answers controls.
pub(crate) fn live_mark(ui: &Ui, area: Rect, owner: &str) {
    ui.painter().rect_filled(area, area.height() / 2.0, theme::LIVE);
    text(ui, area, egui::Align2::CENTER_CENTER, "live", area.height() * 0.85, theme::BACKGROUND);
    let response = ui.interact(area, ui.id().with((owner, "live")), egui::Sense::hover());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("{owner} is live")));
}

pub(crate) fn checkerboard(painter: &egui::Painter, area: Rect) {
    const SIDE: f32 = 10.0;
    let context = painter.ctx();
    let id = egui::Id::new("checkerboard");
    let texture = context.data(|data| data.get_temp(id)).unwrap_or_else(|| {
        let image = egui::ColorImage::from_gray([2, 2], &[72, 58, 58, 72]);
        context.load_texture("checkerboard", image, egui::TextureOptions::NEAREST_REPEAT)
    });
    painter.image(
        texture.id(),
        area,
        Rect::from_min_size(Pos2::ZERO, area.size() / (2.0 * SIDE)),
        Color32::WHITE,
    );
    context.data_mut(|data| data.insert_temp::<egui::TextureHandle>(id, texture));
}

/// Fills `area` with the colours of places from 0 to 1 across and down, exact at the corners of `cells`.
pub(crate) fn gradient(
    painter: &egui::Painter,
    area: Rect,
    cells: [u16; 2],
    color_at: impl Fn(egui::Vec2) -> Color,
) {
    let [across, down] = cells;
    let mut mesh = egui::Mesh::default();
    for row in 0..=down {
        for column in 0..=across {
            let share = vec2(f32::from(column) / f32::from(across), f32::from(row) / f32::from(down));
            let corner = mesh.vertices.len() as u32;
            mesh.colored_vertex(area.lerp_inside(share), theme::color32(color_at(share)));
            if row > 0 && column > 0 {
                let above = corner - u32::from(across) - 1;
                mesh.add_triangle(above - 1, above, corner);
                mesh.add_triangle(above - 1, corner, corner - 1);
            }
        }
    }
    painter.add(mesh);
}

/// A patch of colour, through which a checkerboard shows if it is translucent.
pub(crate) fn swatch(painter: &egui::Painter, area: Rect, color: Color, edge: Color32) {
    checkerboard(painter, area);
    painter.rect(area, 0.0, theme::color32(color), (1.0, edge), egui::StrokeKind::Outside);
}

/// A node's or a port's documentation in an animator's words, without its Markdown marks.
pub(crate) fn prose(doc: &str) -> String {
    Type::relabel(doc).replace('`', "")
}

/// A script's error goes on to show the line, which the script pane does better.
pub(crate) fn first_line(message: &str) -> &str {
    message.lines().next().unwrap_or_default()
}
