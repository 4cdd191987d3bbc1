//! Paints a thumbnail that has been made.

use eframe::egui::{self, Color32, Pos2, Rect, Stroke, pos2};

use crate::editor::{
    panels::{theme, widgets},
    preview::{
        player::Player,
        thumbnails::{Face, SIZE, Thumbnails, local_time},
    },
};

impl Thumbnails {
    /// Returns what kind of thing it painted.
    pub(crate) fn paint(
        &self,
        painter: &egui::Painter,
        area: Rect,
        id: &str,
        player: &Player,
    ) -> Option<&'static str> {
        painter.rect_filled(area, 3.0, theme::WELL);
        let inner = area.shrink(area.height() / 12.0);
        let face = &self.shown.get(id)?.1;
        let lines = |lines: &[Vec<Pos2>], area: Rect| {
            for (line, color) in lines.iter().zip(theme::COMPONENTS.iter().cycle()) {
                painter.line(
                    line.iter().map(|point| area.lerp_inside(point.to_vec2())).collect(),
                    Stroke::new(1.3, *color),
                );
            }
        };
        let playhead = |seconds: f64| {
            let is_endless = player
                .compiled
                .as_ref()
                .and_then(|compiled| compiled.value(id).ok())
                .is_some_and(|value| value.length().finite().is_none());
            let share = local_time(player, id) / seconds;
            let share = if is_endless { share.fract() } else { share.min(1.0) };
            painter.vline(
                inner.left() + inner.width() * share as f32,
                area.y_range(),
                Stroke::new(1.0, theme::DIM_TEXT),
            );
        };
        match face {
            Face::Nothing => return None,
            Face::Picture(texture) => {
                let size = texture.size_vec2() * (area.shrink(1.0).size() / texture.size_vec2()).min_elem();
                painter.image(
                    texture.id(),
                    Rect::from_center_size(area.center(), size),
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                );
            }
            Face::Outline(outline) => lines(
                outline,
                Rect::from_center_size(
                    inner.center(),
                    egui::Vec2::from(SIZE) * (inner.size() / egui::Vec2::from(SIZE)).min_elem(),
                ),
            ),
            Face::Plot(curves, seconds) => {
                lines(curves, inner);
                playhead(*seconds);
            }
            Face::Colors(colors, seconds) => {
                widgets::checkerboard(painter, inner);
                painter.add(gradient(colors, inner));
                playhead(*seconds);
            }
        }
        Some(if matches!(face, Face::Picture(_)) { "Picture" } else { "Plot" })
    }
}

/// The colours from left to right. One mesh, as translucent strips would darken where they overlap.
fn gradient(colors: &[Color32], area: Rect) -> egui::Mesh {
    let mut mesh = egui::Mesh::default();
    let width = area.width() / colors.len() as f32;
    for (index, color) in colors.iter().enumerate() {
        let left = area.left() + width * index as f32;
        mesh.add_colored_rect(area.with_min_x(left).with_max_x(left + width), *color);
    }
    mesh
}
