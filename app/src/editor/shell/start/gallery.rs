//! The examples, each as a moving thumbnail with a line about it.

use std::{sync::Arc, time::Duration};

use eframe::egui::{
    self, Align2, Color32, ColorImage, FontId, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, pos2,
    text::LayoutJob, vec2,
};

use crate::{
    editor::{
        panels::{
            commands::{Command, PendingCommand},
            theme,
            widgets::{self, thumbnail},
        },
        preview::thumbnails::examples::{Film, FilmMaker},
        project::background::Waker,
    },
    project::{Example, Project},
};

pub(super) const TILE: Vec2 = vec2(166.0, 186.0);
pub(super) const TILE_GAP: f32 = 2.0;
const PADDING: f32 = 6.0;
const PICTURE: Vec2 = vec2(TILE.x - 2.0 * PADDING, 108.0);
/// All frames are kept while the screen is open, so they are drawn no finer than this.
const MOST_PIXELS_PER_POINT: f32 = 1.5;
/// The films' frames do not change together, so the screen is painted at a steady rate.
const TICK: Duration = Duration::from_millis(66);

pub(crate) struct Gallery {
    tiles: Vec<Tile>,
    maker: FilmMaker<Arc<ColorImage>>,
}

struct Tile {
    name: &'static str,
    line: String,
    film: Option<Film<Arc<ColorImage>>>,
    /// The frame that shows, and the texture that holds it.
    shown: Option<(Arc<ColorImage>, TextureHandle)>,
}

impl Gallery {
    pub(super) fn new(waker: Waker, pixels_per_point: f32) -> Self {
        let open = |example: Example| {
            let project = Project::example(example.name()).ok()?;
            let line = widgets::first_line(project.document.note().unwrap_or_default()).to_owned();
            Some((Tile { name: example.name(), line, film: None, shown: None }, project))
        };
        let (tiles, projects) = Example::all().filter_map(open).unzip();
        let size = PICTURE * pixels_per_point.min(MOST_PIXELS_PER_POINT);
        Self { tiles, maker: FilmMaker::start(projects, size.into(), waker, thumbnail::image_of) }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, columns: usize, pending: &mut PendingCommand) {
        for (index, film) in self.maker.finished() {
            self.tiles[index].film = Some(film);
        }
        ui.spacing_mut().item_spacing = Vec2::splat(TILE_GAP);
        for row in self.tiles.chunks_mut(columns) {
            ui.horizontal(|ui| row.iter_mut().for_each(|tile| tile.show(ui, pending)));
        }
        ui.ctx().request_repaint_after(TICK);
    }
}

impl Tile {
    fn show(&mut self, ui: &mut Ui, pending: &mut PendingCommand) {
        let (area, response) = ui.allocate_exact_size(TILE, Sense::click());
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Examples: {}", self.name))
        });
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(area, 6.0, theme::OUTLINE);
        }
        let picture = Rect::from_min_size(area.min + Vec2::splat(PADDING), PICTURE);
        ui.painter().rect_filled(picture, 3.0, theme::BACKGROUND);
        self.show_film(ui, picture);

        let title = picture.with_min_y(picture.bottom() + 3.0).with_max_y(picture.bottom() + 21.0);
        widgets::text(ui, title, Align2::LEFT_CENTER, self.name, 14.0, Color32::WHITE);
        let mut line =
            LayoutJob::simple(self.line.clone(), FontId::proportional(12.0), theme::DIM_TEXT, PICTURE.x);
        line.wrap.max_rows = 3;
        ui.painter().galley(title.left_bottom(), ui.painter().layout_job(line), theme::DIM_TEXT);
        if response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
            pending.request(Command::OpenExample(self.name));
        }
    }

    fn show_film(&mut self, ui: &Ui, area: Rect) {
        let Some(film) = &self.film else { return };
        let share = (ui.input(|input| input.time) / film.seconds).fract();
        let Some(frame) = film.frames.get((share * film.frames.len() as f64) as usize) else { return };
        let load =
            || (frame.clone(), ui.ctx().load_texture(self.name, frame.clone(), TextureOptions::LINEAR));
        let (shown, texture) = self.shown.get_or_insert_with(load);
        if !Arc::ptr_eq(shown, frame) {
            shown.clone_from(frame);
            texture.set(frame.clone(), TextureOptions::LINEAR);
        }
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(texture.id(), thumbnail::fitted(texture.size_vec2(), area), whole, Color32::WHITE);

        let kind = if film.frames.len() > 1 { "Film" } else { "Still" };
        let image = ui.interact(area, egui::Id::new(("example", self.name)), Sense::hover());
        image.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Image, true, format!("{kind} of {}", self.name))
        });
    }
}
