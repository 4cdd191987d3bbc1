//! The last frame that was drawn. It lies where it belongs in the picture, so it follows a pan or a zoom while
//! the next is late.

use std::sync::Arc;

use eframe::egui::{self, Color32, ColorImage, Painter, Pos2, Rect, TextureHandle, TextureOptions, Ui, pos2};
use flipwire_graph::kurbo;

use super::canvas::Projection;
use crate::editor::{
    panels::theme,
    preview::{
        drawer::{DeviceSource, DrawError, DrawRequest, Drawer, DrawnFrame},
        sampled_frame::SampledFrame,
    },
    project::background::Waker,
};

/// How much of the viewport's background lies over what is outside the canvas.
const DIMMING: f32 = 0.7;

pub(super) struct Picture {
    pub(super) drawer: Drawer<ColorImage>,
    shown: Option<DrawnFrame<TextureHandle>>,
    pub(super) error: Option<DrawError>,
}

impl Picture {
    pub(super) fn new(devices: DeviceSource, waker: Waker) -> Self {
        let to_image = |size: [u32; 2], pixels: &[[u8; 4]]| {
            ColorImage::from_rgba_premultiplied(size.map(|side| side as usize), pixels.as_flattened())
        };
        Self { drawer: Drawer::start(devices, waker, to_image), shown: None, error: None }
    }

    pub(super) fn clear(&mut self) {
        self.drawer.forget();
        self.shown = None;
        self.error = None;
    }

    /// `area` is the viewport's place on the screen, and `canvas` the canvas's.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        sampled: &Arc<SampledFrame>,
        projection: Projection,
        area: Rect,
        canvas: Rect,
    ) {
        self.drawer.request(DrawRequest {
            sampled: sampled.clone(),
            seen: kurbo::Rect::from_points(projection.to_scene(area.min), projection.to_scene(area.max)),
            zoom: f64::from(ui.pixels_per_point()) / projection.point_size(),
            max_side: ui.input(|input| input.max_texture_side),
        });
        self.take_frame(ui.ctx());
        let Some(DrawnFrame { image, area: drawn }) = &self.shown else { return };
        let [min, max] =
            [(drawn.x0, drawn.y0), (drawn.x1, drawn.y1)].map(|at| projection.to_screen(at.into()));
        let place = Rect::from_min_max(min, max);
        ui.painter().image(image.id(), place, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        dim_outside(ui.painter(), canvas, place.intersect(area));
    }

    fn take_frame(&mut self, context: &egui::Context) {
        let Some(drawn) = self.drawer.take() else { return };
        self.error = None;
        let Ok(DrawnFrame { image, area }) = drawn.map_err(|error| self.error = Some(error)) else { return };
        let options = if self.drawer.is_draft() { TextureOptions::LINEAR } else { TextureOptions::NEAREST };
        let texture = match self.shown.take() {
            Some(DrawnFrame { image: mut texture, .. }) => {
                texture.set(image, options);
                texture
            }
            None => context.load_texture("preview", image, options),
        };
        self.shown = Some(DrawnFrame { image: texture, area });
    }
}

/// One mesh, as smoothed edges would leave seams between the strips.
fn dim_outside(painter: &Painter, canvas: Rect, picture: Rect) {
    let level = picture.with_min_y(canvas.top()).with_max_y(canvas.bottom());
    let strips = [
        picture.with_max_y(canvas.top()),
        picture.with_min_y(canvas.bottom()),
        level.with_max_x(canvas.left()),
        level.with_min_x(canvas.right()),
    ];
    let mut mesh = egui::Mesh::default();
    for strip in strips.map(|strip| strip.intersect(picture)).into_iter().filter(Rect::is_positive) {
        mesh.add_colored_rect(strip, theme::BACKGROUND.gamma_multiply(DIMMING));
    }
    painter.add(mesh);
}
