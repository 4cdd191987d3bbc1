//! The ruler, which the timeline and the curve editor share.

use eframe::egui::{
    self, Align2, CursorIcon, FontId, Id, PointerButton, Rangef, Rect, Sense, Shape, Ui, pos2, vec2,
};

use crate::editor::{
    panels::{
        commands::{Command, PendingCommand},
        theme, widgets,
    },
    preview::player::Player,
    project::{edits, session::Session},
};

const RULER_HEIGHT: f32 = 22.0;
const RANGE_HEIGHT: f32 = 9.0;
const MARGIN: f32 = 10.0;
const MIN_SECONDS: f64 = 2.0;

#[derive(Default)]
pub(super) struct Ruler {
    /// The seconds that show, if the user has zoomed or panned.
    chosen: Option<[f64; 2]>,
    /// Those that show now. They stand still during a drag, or the clip's edge would run from the pointer.
    shown: [f64; 2],
}

/// Maps between seconds and the screen.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) seconds: [f64; 2],
    pub(super) screen: Rangef,
}

impl Axis {
    pub(super) fn x(self, seconds: f64) -> f32 {
        let share = (seconds - self.seconds[0]) / (self.seconds[1] - self.seconds[0]);
        self.screen.min + self.screen.span() * share.clamp(-10.0, 10.0) as f32
    }

    pub(super) fn seconds_at(self, x: f32) -> f64 {
        self.seconds[0]
            + (self.seconds[1] - self.seconds[0]) * f64::from((x - self.screen.min) / self.screen.span())
    }
}

/// 1, 2 or 5 times a power of ten, and at least `least`.
pub(super) fn round_step(least: f64) -> f64 {
    let power = 10.0_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

/// The frame in which the button comes up still belongs to the drag.
pub(super) fn is_dragging(ui: &Ui) -> bool {
    ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
}

fn clip_end(player: &Player) -> Option<f64> {
    let clip = player.clip.as_ref().filter(|clip| clip.frames.len() > 1)?;
    Some(clip.anim.length().finite().map_or(clip.end_seconds, |end| end.seconds().min(clip.end_seconds)))
}

impl Ruler {
    pub(super) fn fit(&mut self) {
        self.chosen = None;
    }

    /// Returns the axis, and leaves the rest of `ui` for what lies along it.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        player: &mut Player,
        pending: &mut PendingCommand,
    ) -> Axis {
        egui::Panel::top(ui.id().with("transport"))
            .frame(theme::bar())
            .show(ui, |ui| super::transport::show(ui, session, player, pending));
        ui.spacing_mut().item_spacing.y = 0.0;
        let whole = ui.available_rect_before_wrap();
        ui.painter().rect_filled(whole, 0.0, theme::BACKGROUND);
        let screen =
            Rangef::new(whole.left() + MARGIN, (whole.right() - MARGIN).max(whole.left() + 2.0 * MARGIN));
        if !is_dragging(ui) || self.shown[1] == 0.0 {
            let end = clip_end(player).map_or(MIN_SECONDS, |end| (end * 1.25).max(MIN_SECONDS / 2.0));
            self.shown = self.chosen.unwrap_or([0.0, end.max(player.seconds() * 1.1)]);
        }
        self.pan_and_zoom(ui, whole, screen);
        let axis = Axis { seconds: self.shown, screen };

        let (ruler, scrubber) =
            ui.allocate_exact_size(vec2(whole.width(), RULER_HEIGHT), Sense::click_and_drag());
        scrubber.widget_info(|| egui::WidgetInfo::slider(true, player.frame() as f64, "Playhead"));
        if let Some(at) = scrubber
            .interact_pointer_pos()
            .filter(|_| ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released()))
        {
            player.seek(axis.seconds_at(at.x));
        }
        ticks(&ui.painter_at(whole), axis, ruler, whole);
        loop_range(ui, axis, player);
        markers(ui, &ui.painter_at(whole), axis, ruler, player);
        seams(ui, axis, ruler, session, player, pending);
        axis
    }

    /// Ctrl and scroll, or a pinch, zooms. Scrolling sideways or a middle drag pans.
    fn pan_and_zoom(&mut self, ui: &Ui, whole: Rect, screen: Rangef) {
        let Some(at) = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(whole)) else {
            return;
        };
        let zoom = ui.input(|input| input.zoom_delta());
        let dragged =
            ui.input(|input| if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 });
        let pan = ui.input(|input| input.smooth_scroll_delta().x) + dragged;
        if zoom != 1.0 || pan != 0.0 {
            let axis = Axis { seconds: self.shown, screen };
            let length = ((self.shown[1] - self.shown[0]) / f64::from(zoom)).clamp(0.05, 1e5);
            let start = (axis.seconds_at(at.x)
                - length * f64::from((at.x + pan - screen.min) / screen.span()))
            .max(0.0);
            self.shown = [start, start + length];
            self.chosen = Some(self.shown);
        }
    }
}

/// Drawn last, over all that lies along the axis.
pub(super) fn playhead(ui: &Ui, whole: Rect, axis: Axis, player: &Player) {
    let painter = ui.painter_at(whole);
    let x = axis.x(player.seconds());
    let top = whole.top() - RANGE_HEIGHT - RULER_HEIGHT;
    ui.painter().with_clip_rect(whole.with_min_y(top)).vline(
        x,
        top..=whole.bottom(),
        (1.5, theme::HANDLE_LINE),
    );
    if let Some(end) = clip_end(player) {
        painter.rect_filled(
            whole.with_min_x(axis.x(end).clamp(whole.left(), whole.right())),
            0.0,
            egui::Color32::from_black_alpha(70),
        );
    }
}

/// The times on the ruler, and their lines down the `whole` panel.
fn ticks(painter: &egui::Painter, axis: Axis, ruler: Rect, whole: Rect) {
    let step = round_step(axis.seconds_at(60.0) - axis.seconds_at(0.0));
    painter.rect_filled(ruler, 0.0, theme::PANEL);
    for tick in (axis.seconds[0] / step).ceil() as i64..=(axis.seconds[1] / step) as i64 {
        let x = axis.x(tick as f64 * step);
        painter.vline(x, whole.y_range(), (1.0, theme::OUTLINE.gamma_multiply(0.5)));
        let label = edits::tidy(tick as f64 * step).to_string();
        let label = painter.layout_no_wrap(label, FontId::proportional(11.0), theme::DIM_TEXT);
        // Cut off, 2.5 would read as 2.
        if x + 3.0 + label.size().x <= whole.right() {
            painter.galley(pos2(x + 3.0, ruler.center().y - label.size().y / 2.0), label, theme::DIM_TEXT);
        }
    }
}

fn markers(ui: &Ui, painter: &egui::Painter, axis: Axis, ruler: Rect, player: &Player) {
    for (index, marker) in player.clip.iter().flat_map(|clip| &clip.markers).take(200).enumerate() {
        let tip = pos2(axis.x(marker.at.seconds()), ruler.bottom());
        painter.add(Shape::convex_polygon(
            vec![tip, tip + vec2(-5.0, -8.0), tip + vec2(5.0, -8.0)],
            theme::MARKER,
            egui::Stroke::NONE,
        ));
        let flag = ui.interact(
            Rect::from_center_size(tip - vec2(0.0, 4.0), vec2(10.0, 10.0)),
            Id::new(("marker", index)),
            Sense::hover(),
        );
        flag.widget_info(|| {
            egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("Marker {}", marker.name))
        });
        flag.on_hover_text(format!("{} at {:.3} s", marker.name, marker.at.seconds()));
    }
}

/// A warning sign wherever a loop jumps. A click leads to the node.
fn seams(
    ui: &Ui,
    axis: Axis,
    ruler: Rect,
    session: &mut Session,
    player: &Player,
    pending: &mut PendingCommand,
) {
    let color = theme::severity_color(flipwire_graph::Severity::Warning);
    for (index, seam) in player.clip.iter().flat_map(|clip| &clip.seams).enumerate() {
        let place =
            Rect::from_center_size(pos2(axis.x(seam.at.seconds()), ruler.center().y), vec2(16.0, 16.0));
        ui.painter_at(ruler).rect_filled(place, 3.0, theme::PANEL);
        ui.painter_at(ruler).text(
            place.center(),
            Align2::CENTER_CENTER,
            "⚠",
            FontId::proportional(14.0),
            color,
        );
        let node = seam.warning.node.as_deref().unwrap_or_default();
        let sign = ui.interact(place.intersect(ruler), Id::new(("seam", index)), Sense::click());
        widgets::name(&sign, &format!("Jump in {node}"));
        if sign.on_hover_text(seam.warning.to_string()).clicked() {
            session.go_to(node);
            pending.request(Command::Reveal);
        }
    }
}

fn loop_range(ui: &mut Ui, axis: Axis, player: &mut Player) {
    let (strip, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), RANGE_HEIGHT), Sense::click_and_drag());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Slider, true, "Loop range"));
    let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
    if let Some((from, to)) = ends.filter(|_| response.dragged_by(PointerButton::Primary)) {
        let [a, b] =
            [from, to].map(|at| (axis.seconds_at(at.x) * player.fps()).round().max(0.0) / player.fps());
        player.range = (a != b).then_some([a.min(b), a.max(b)]);
    }
    player.range.take_if(|_| response.clicked());
    if response.double_clicked() {
        player.range = player.clip.as_ref().map(|clip| [clip.loop_start_seconds, clip.end_seconds]);
    }
    let whole = player.clip.as_ref().map(|clip| [0.0, clip.end_seconds]);
    if let Some([start, end]) = player.range.or(whole) {
        let color = if player.range.is_some() { theme::MARKER } else { theme::OUTLINE };
        ui.painter_at(strip).rect_filled(
            Rect::from_x_y_ranges(axis.x(start)..=axis.x(end), strip.shrink(2.5).y_range()),
            2.0,
            color,
        );
    }
    response
        .on_hover_cursor(CursorIcon::ResizeHorizontal)
        .on_hover_text("Drag to loop a part, double-click to leave out the intro, or click to play it all");
}
