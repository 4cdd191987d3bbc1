//! Picks a colour from the picture. It draws the pixels afresh, as an export would, so that no checkerboard, handle,
//! onion skin or draft gets into them.

use std::sync::Arc;

use eframe::egui::{self, Align2, Color32, CursorIcon, Id, Key, Order, Pos2, Rect, Sense, Ui, vec2};
use flipwire_gpu::{Backend, Frame, RenderError, Renderer};
use flipwire_graph::{
    Color, DrawList,
    kurbo::{Affine, Point, Vec2},
    limits::LimitError,
};

use crate::editor::{
    panels::{theme, widgets},
    preview::{player::Player, sampled_frame::SampledFrame},
};

/// The pixels along a side of the loupe. It is odd, so that one is in the middle.
const LOUPE_PIXELS: u16 = 9;
const PIXEL_POINTS: f32 = 11.0;
const CAPTION_HEIGHT: f32 = 20.0;

/// Where the picture is on screen.
#[derive(Clone, Copy)]
struct Offer {
    area: Rect,
    screen_to_scene: Affine,
    pass: u64,
}

#[derive(Default)]
pub(super) struct Eyedropper {
    /// The pixels round the one that the pointer was last on.
    patch: Option<Patch>,
}

struct Patch {
    sampled: Arc<SampledFrame>,
    middle: Point,
    frame: Frame,
}

pub(super) enum Outcome {
    Picked(Color),
    Cancelled,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum EyedropperError {
    #[error("The viewport shows no picture to pick a colour from.")]
    NoPicture,
    #[error(transparent)]
    Limit(#[from] LimitError),
    #[error(transparent)]
    Render(#[from] RenderError),
}

/// A panel that shows the picture in `area` calls this each frame, so that the eyedropper can work there.
pub(crate) fn offer_picture(ui: &Ui, area: Rect, to_scene: impl Fn(Pos2) -> Point) {
    let origin = to_scene(Pos2::ZERO);
    let [across, down] = [egui::Vec2::X, egui::Vec2::Y].map(|step| to_scene(step.to_pos2()) - origin);
    let screen_to_scene = Affine::new([across.x, across.y, down.x, down.y, origin.x, origin.y]);
    let offer = Offer { area, screen_to_scene, pass: ui.ctx().cumulative_pass_nr() };
    ui.data_mut(|data| data.insert_temp(Id::NULL, offer));
}

impl Eyedropper {
    /// `None` while it is still in hand.
    pub(super) fn show(
        &mut self,
        context: &egui::Context,
        player: &mut Player,
    ) -> Result<Option<Outcome>, EyedropperError> {
        player.is_playing = false;
        let offer = context.data(|data| data.get_temp::<Offer>(Id::NULL));
        let offer = offer.filter(|offer| offer.pass + 1 >= context.cumulative_pass_nr());
        let (offer, sampled) = offer.zip(player.sampled.as_ref()).ok_or(EyedropperError::NoPicture)?;
        let cover = cover(context, offer.area);
        if context.input(|input| input.key_pressed(Key::Escape)) || cover.secondary_clicked() {
            return Ok(Some(Outcome::Cancelled));
        }
        let pointer =
            cover.interact_pointer_pos().or(cover.hover_pos()).filter(|at| offer.area.contains(*at));
        let Some(pointer) = pointer else { return Ok(None) };

        let in_scene = offer.screen_to_scene * Point::new(pointer.x.into(), pointer.y.into());
        let middle = (sampled.request.clip.view.transform * in_scene).floor();
        let patch = match self.patch.take() {
            Some(patch) if Arc::ptr_eq(&patch.sampled, sampled) && patch.middle == middle => patch,
            _ => Patch::draw(sampled, middle)?,
        };
        patch.paint_loupe(context, pointer);
        let picked = patch.color().filter(|_| cover.clicked() || cover.drag_stopped());
        self.patch = Some(patch);
        Ok(picked.map(Outcome::Picked))
    }
}

/// Takes the pointer from the viewport's own tools.
fn cover(context: &egui::Context, area: Rect) -> egui::Response {
    let layer =
        egui::Area::new(Id::new("eyedropper")).order(Order::Middle).fixed_pos(area.min).constrain(false);
    let response = layer.show(context, |ui| ui.allocate_response(area.size(), Sense::click_and_drag())).inner;
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, "Eyedropper"));
    response.on_hover_cursor(CursorIcon::Crosshair)
}

impl Patch {
    /// `middle` is a pixel of the canvas, or one that lies beyond it.
    fn draw(sampled: &Arc<SampledFrame>, middle: Point) -> Result<Self, EyedropperError> {
        let mut view = sampled.request.clip.view;
        view.size = [LOUPE_PIXELS.into(); 2];
        view.transform =
            view.transform.then_translate(Vec2::splat((LOUPE_PIXELS / 2).into()) - middle.to_vec2());
        let mut list = DrawList::default();
        list.fill(&sampled.picture)?;
        let frame = Renderer::new(Backend::Cpu)?.render(&list, &view)?;
        Ok(Self { sampled: sampled.clone(), middle, frame })
    }

    /// The middle pixel's, unless that is clear.
    fn color(&self) -> Option<Color> {
        let pixels = self.frame.pixels();
        pixels.get(pixels.len() / 2).copied().filter(|[.., alpha]| *alpha > 0).map(Color::from_bytes)
    }

    fn paint_loupe(&self, context: &egui::Context, pointer: Pos2) {
        let side = f32::from(LOUPE_PIXELS) * PIXEL_POINTS;
        let size = vec2(side, side + CAPTION_HEIGHT);
        // Above the pointer where there is room, as a hand would hide it below.
        let above = pointer.y - size.y - 16.0;
        let top = if above > context.content_rect().top() { above } else { pointer.y + 16.0 };
        let whole = Rect::from_min_size(egui::pos2(pointer.x - side / 2.0, top).round(), size);
        let (glass, caption) = whole.split_top_bottom_at_y(whole.top() + side);

        let painter = context.layer_painter(egui::LayerId::new(Order::Tooltip, Id::new("loupe")));
        painter.rect(whole.expand(2.0), 3.0, theme::PANEL, (1.0, theme::DIM_TEXT), egui::StrokeKind::Outside);
        widgets::checkerboard(&painter, glass);
        let cell = |index: u16| {
            let place = vec2((index % LOUPE_PIXELS).into(), (index / LOUPE_PIXELS).into());
            Rect::from_min_size(glass.min + place * PIXEL_POINTS, egui::Vec2::splat(PIXEL_POINTS))
        };
        let mut pixels = egui::Mesh::default();
        for (index, pixel) in (0..).zip(self.frame.pixels()) {
            pixels.add_colored_rect(cell(index), theme::color32(Color::from_bytes(*pixel)));
        }
        painter.add(pixels);
        for stroke in [(2.5, Color32::BLACK), (1.0, Color32::WHITE)] {
            painter.rect_stroke(
                cell(LOUPE_PIXELS * LOUPE_PIXELS / 2),
                0.0,
                stroke,
                egui::StrokeKind::Outside,
            );
        }
        let text = self.color().map_or("Nothing here".to_owned(), |color| color.to_string());
        painter.text(
            caption.center(),
            Align2::CENTER_CENTER,
            text,
            egui::FontId::monospace(12.0),
            theme::TEXT,
        );
    }
}
