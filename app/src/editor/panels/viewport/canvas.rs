//! Shows the canvas with its picture and overlays, where the camera puts it.

use eframe::egui::{self, Color32, Painter, Pos2, Rect, Shape, Ui, pos2};
use flipwire_gpu::View;
use flipwire_graph::kurbo::{Affine, Point, Vec2};

use super::{Overlays, picture::Picture};
use crate::editor::{
    panels::{
        theme,
        widgets::{self, camera::Camera},
    },
    preview::{clip, player::Player, sampled_frame::SampledFrame},
};

const ZOOM_RANGE: [f32; 2] = [0.02, 64.0];
const MIN_GRID_ZOOM: f32 = 4.0;
const MAX_OUTLINED_QUADS: usize = 5_000;

pub(super) struct Canvas {
    pub(super) picture: Picture,
    /// `None` while the canvas is fitted to the viewport.
    pub(super) camera: Option<Camera>,
    fitted: Option<Camera>,
    pub(super) zoom: f32,
}

/// Maps between the picture's coordinates and the screen.
#[derive(Clone, Copy)]
pub(super) struct Projection {
    scene_to_screen: Affine,
    pub(super) is_pixel_art: bool,
}

impl Projection {
    pub(super) fn to_screen(self, point: Point) -> Pos2 {
        let Point { x, y } = self.scene_to_screen * point;
        pos2(x as f32, y as f32)
    }

    pub(super) fn to_scene(self, at: Pos2) -> Point {
        self.scene_to_screen.inverse() * Point::new(at.x.into(), at.y.into())
    }

    /// The pixels of the picture that one point of the screen covers.
    pub(super) fn point_size(self) -> f64 {
        self.scene_to_screen.as_coeffs()[0].recip()
    }

    /// What dragged positions are rounded to.
    pub(super) fn step(self) -> f64 {
        if self.is_pixel_art || self.point_size() > 0.4 { 1.0 } else { 0.1 }
    }
}

impl Canvas {
    pub(super) fn new(picture: Picture) -> Self {
        Self { picture, camera: None, fitted: None, zoom: 1.0 }
    }

    pub(super) fn show(&mut self, ui: &Ui, area: Rect, player: &Player, overlays: Overlays) -> Projection {
        let view =
            player.sampled.as_ref().map_or_else(|| empty_view(player), |sampled| sampled.request.clip.view);
        let scene = clip::area_of(view);

        let whole =
            Rect::from_x_y_ranges(scene.x0 as f32..=scene.x1 as f32, scene.y0 as f32..=scene.y1 as f32);
        let camera = self.update_camera(ui, area, whole, view.pixel_art);
        self.zoom = camera.zoom;
        let placement = Affine::scale(camera.zoom.into())
            .then_translate(Vec2::new(camera.origin.x.into(), camera.origin.y.into()));
        let projection = Projection { scene_to_screen: placement, is_pixel_art: view.pixel_art };

        let painter = ui.painter();
        let canvas = camera.rect_to_screen(whole);
        painter.rect_filled(area, 0.0, theme::BACKGROUND);
        if overlays.checkerboard {
            widgets::checkerboard(painter, canvas.intersect(area));
        }
        match &player.sampled {
            Some(sampled) => self.picture.show(ui, sampled, projection, area, canvas),
            None => self.picture.clear(),
        }
        painter.rect_stroke(canvas, 0.0, (1.0, theme::OUTLINE), egui::StrokeKind::Outside);
        let Some(sampled) = &player.sampled else { return projection };
        if overlays.pixel_grid {
            paint_pixel_grid(ui, camera, whole, area);
        }
        if overlays.wireframe {
            paint_wireframe(painter, sampled, projection);
        }
        paint_trail(painter, sampled, projection);
        projection
    }

    /// Fits the `whole` canvas or follows the user, and puts its corner on a pixel of the screen.
    fn update_camera(&mut self, ui: &Ui, area: Rect, whole: Rect, is_pixel_art: bool) -> Camera {
        let density = ui.pixels_per_point();
        // Pixel art is enlarged only by whole numbers, so that its pixels stay equal.
        let choose = |zoom: f32| {
            if is_pixel_art && zoom * density >= 1.0 { (zoom * density).floor() / density } else { zoom }
        };
        // A drag may change the size of the canvas, and the picture must not slide from under the pointer then.
        let is_dragging = ui.input(|input| {
            input.pointer.primary_down() && input.pointer.press_origin().is_some_and(|at| area.contains(at))
        });
        self.fitted.take_if(|_| !is_dragging);
        let start = self.camera.unwrap_or(*self.fitted.get_or_insert(Camera::fitting(
            whole,
            area.shrink(14.0),
            choose,
        )));
        let mut camera = start;
        camera.pan_and_zoom(ui, area, ZOOM_RANGE);
        if camera != start {
            self.camera = Some(camera);
        }
        let corner = camera.to_screen(whole.min);
        camera.origin += (corner * density).round() / density - corner;
        camera
    }
}

fn paint_pixel_grid(ui: &Ui, camera: Camera, whole: Rect, area: Rect) {
    let density = ui.pixels_per_point();
    let canvas = camera.rect_to_screen(whole);
    let seen = canvas.intersect(area);
    if camera.zoom * density < MIN_GRID_ZOOM || !seen.is_positive() {
        return;
    }
    let stroke = (1.0 / density, Color32::from_black_alpha(70));
    let first = camera.to_content(seen.min) - whole.min;
    let last = camera.to_content(seen.max) - whole.min;
    let lines = |axis: usize| {
        (first[axis].ceil() as i32..=last[axis] as i32)
            .map(move |line| canvas.min[axis] + line as f32 * camera.zoom)
    };
    ui.painter().extend(lines(0).map(|x| Shape::vline(x, seen.y_range(), stroke)));
    ui.painter().extend(lines(1).map(|y| Shape::hline(seen.x_range(), y, stroke)));
}

fn paint_wireframe(painter: &Painter, sampled: &SampledFrame, projection: Projection) {
    let own = sampled.list.quads().iter().enumerate().filter(|(index, _)| !sampled.skins.contains(index));
    for (_, quad) in own.take(MAX_OUTLINED_QUADS) {
        let corners = quad.corners.map(|corner| projection.to_screen(corner));
        let edge =
            |ends: [usize; 2]| Shape::line_segment(ends.map(|end| corners[end]), (1.0, theme::WIREFRAME));
        painter.extend([[0, 1], [1, 2], [2, 3], [3, 0]].map(edge));
    }
}

fn paint_trail(painter: &Painter, sampled: &SampledFrame, projection: Projection) {
    let trail: Vec<Pos2> = sampled.trail.iter().map(|point| projection.to_screen(*point)).collect();
    painter.extend(trail.array_windows().map(|ends| Shape::line_segment(*ends, (1.0, theme::MARKER))));
    painter.extend(trail.iter().map(|at| Shape::circle_filled(*at, 1.8, theme::MARKER)));
}

/// The canvas, while there is nothing on it.
fn empty_view(player: &Player) -> View {
    let canvas = player.whole.as_ref().and_then(|compiled| compiled.canvas().ok()).unwrap_or_default();
    let mut view = View::new(canvas.size.unwrap_or([512, 512]));
    view.transform = Affine::translate((
        canvas.origin.x * f64::from(view.size[0]),
        canvas.origin.y * f64::from(view.size[1]),
    ));
    view.pixel_art = canvas.pixel_art;
    view.clean_rotation = canvas.clean_rotation;
    view
}
