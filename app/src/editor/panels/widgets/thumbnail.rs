//! Paints a thumbnail that has been made.

use std::{cell::OnceCell, sync::Arc};

use eframe::egui::{
    self, Color32, ColorImage, Painter, Rect, Stroke, TextureHandle, TextureOptions, Vec2, pos2,
};
use flipwire_gpu::Frame;
use flipwire_graph::Color;

use crate::editor::{
    panels::{theme, widgets},
    preview::{
        player::Player,
        thumbnails::{SIZE, Thumbnail, ThumbnailCache, local_time},
    },
};

pub(crate) type Thumbnails = ThumbnailCache<LazyTexture>;

/// Pixels that become a texture when they are first painted.
pub(crate) struct LazyTexture {
    image: Arc<ColorImage>,
    texture: OnceCell<TextureHandle>,
}

impl LazyTexture {
    pub(crate) fn new(frame: &Frame) -> Self {
        Self { image: image_of(frame), texture: OnceCell::new() }
    }

    fn paint(&self, painter: &Painter, area: Rect) {
        let load = || painter.ctx().load_texture("thumbnail", self.image.clone(), TextureOptions::LINEAR);
        let texture = self.texture.get_or_init(load);
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(texture.id(), fitted(texture.size_vec2(), area.shrink(1.0)), whole, Color32::WHITE);
    }
}

pub(crate) fn image_of(frame: &Frame) -> Arc<ColorImage> {
    let size = frame.size().map(|side| side as usize);
    ColorImage::from_rgba_unmultiplied(size, frame.pixels().as_flattened()).into()
}

/// Paints the thumbnail of the node `id`, and returns what kind of thing that is.
pub(crate) fn paint(
    painter: &Painter,
    area: Rect,
    id: &str,
    thumbnails: &Thumbnails,
    player: &Player,
) -> Option<&'static str> {
    painter.rect_filled(area, 3.0, theme::BACKGROUND);
    let inner = area.shrink(area.height() / 12.0);
    let playhead = |seconds: f64| {
        let x = inner.left() + inner.width() * share_played(player, id, seconds);
        painter.vline(x, area.y_range(), Stroke::new(1.0, theme::DIM_TEXT));
    };
    let thumbnail = thumbnails.get(id)?;
    match thumbnail {
        Thumbnail::Nothing => return None,
        Thumbnail::Picture(texture) => texture.paint(painter, area),
        Thumbnail::Outline(outline) => paint_lines(painter, outline, fitted(SIZE.into(), inner)),
        Thumbnail::Plot(curves, seconds) => {
            paint_lines(painter, curves, inner);
            playhead(*seconds);
        }
        Thumbnail::Colors(colors, seconds) => {
            widgets::checkerboard(painter, inner);
            painter.add(gradient(colors, inner));
            playhead(*seconds);
        }
    }
    Some(if matches!(thumbnail, Thumbnail::Picture(_)) { "Picture" } else { "Plot" })
}

/// The largest box of this shape in the middle of `area`.
pub(crate) fn fitted(size: Vec2, area: Rect) -> Rect {
    Rect::from_center_size(area.center(), size * (area.size() / size).min_elem())
}

/// How far the playhead is through a plot of this many seconds.
fn share_played(player: &Player, id: &str, seconds: f64) -> f32 {
    let value = player.compiled.as_ref().and_then(|compiled| compiled.value(id).ok());
    let is_endless = value.is_some_and(|value| value.length().finite().is_none());
    let share = local_time(player, id) / seconds;
    (if is_endless { share.fract() } else { share.min(1.0) }) as f32
}

fn paint_lines(painter: &Painter, lines: &[Vec<[f32; 2]>], area: Rect) {
    for (line, color) in lines.iter().zip(theme::COMPONENTS.iter().cycle()) {
        let points = line.iter().map(|point| area.lerp_inside(Vec2::from(*point))).collect();
        painter.line(points, Stroke::new(1.3, *color));
    }
}

/// The colours from left to right. One mesh, as translucent strips would darken where they overlap.
fn gradient(colors: &[Color], area: Rect) -> egui::Mesh {
    let mut mesh = egui::Mesh::default();
    let width = area.width() / colors.len() as f32;
    for (index, color) in colors.iter().enumerate() {
        let left = area.left() + width * index as f32;
        mesh.add_colored_rect(area.with_min_x(left).with_max_x(left + width), theme::color32(*color));
    }
    mesh
}
