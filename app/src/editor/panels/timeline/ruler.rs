//! The ruler: which part of time shows, its frames or seconds, the playhead, and the clip's markers and seams.

use std::sync::{Arc, Weak};

use eframe::egui::{self, Align2, Color32, FontId, Rangef, Rect, Sense, Shape, Ui, pos2, vec2};
use flipwire_graph::{Length, Severity};

use super::{RECORDING, View};
use crate::editor::{
    panels::{commands::Command, theme, widgets},
    preview::{clip::PreviewClip, player::Player},
    project::{
        edits::{self, fixes, wiring},
        session::Session,
        sheet::Sheet,
    },
};

const MARGIN: f32 = 10.0;
/// What shows of a still, and at least of a clip that moves.
const STILL_SECONDS: f64 = 2.0;
const MIN_SECONDS: f64 = 1.0;
/// There is room after the clip's end, for the next key.
const HEADROOM: f64 = 1.25;
/// The least room between two numbers, and between two frames that have a tick each.
const LABEL_SPACING: f32 = 44.0;
const TICK_SPACING: f32 = 5.0;
const MAX_MARKERS: usize = 200;
/// How much shows at once of a live clip that has run on past its keys.
const PAGE_SECONDS: f64 = 10.0;

#[derive(Default)]
pub(super) struct Ruler {
    /// The seconds that show, if the user has zoomed or panned.
    chosen: Option<[f64; 2]>,
    /// Otherwise they run from 0 to this. It is 0 until it is worked out.
    fitted_end: f64,
    seen: Option<Seen>,
    playhead: f64,
    /// The seconds that show instead, while a live clip's playhead lies beyond those.
    page: Option<[f64; 2]>,
    /// The take that it was fitted to.
    take: Option<String>,
}

/// The clip as it was when the ruler last looked.
struct Seen {
    clip: Weak<PreviewClip>,
    /// The output, the node that plays alone, and the scope.
    source: (Option<String>, Option<String>, Vec<String>),
    end: Option<f64>,
    last_key: Option<f64>,
}

/// Maps between seconds and the screen.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub(super) seconds: [f64; 2],
    screen: Rangef,
    pub(super) fps: f64,
}

impl Axis {
    pub(super) fn x(self, seconds: f64) -> f32 {
        let share = (seconds - self.seconds[0]) / (self.seconds[1] - self.seconds[0]);
        self.screen.min + self.screen.span() * share.clamp(-10.0, 10.0) as f32
    }

    pub(super) fn seconds_at(self, x: f32) -> f64 {
        self.seconds[0] + self.seconds_across(x - self.screen.min)
    }

    pub(super) fn seconds_across(self, points: f32) -> f64 {
        (self.seconds[1] - self.seconds[0]) * f64::from(points / self.screen.span())
    }

    pub(super) fn on_a_frame(self, seconds: f64) -> f64 {
        (seconds * self.fps).round().max(0.0) / self.fps
    }

    /// The instant of the frame that is nearest to a place.
    pub(super) fn frame_at(self, x: f32) -> f64 {
        self.on_a_frame(self.seconds_at(x))
    }

    /// The multiples of `step` that show.
    fn multiples(self, step: f64) -> impl Iterator<Item = f64> {
        ((self.seconds[0] / step).ceil() as i64..=(self.seconds[1] / step) as i64)
            .map(move |tick| tick as f64 * step)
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

/// Where the take or the clip ends, or the clip's first round does. A still has no end, and nor has a machine.
pub(super) fn clip_end(player: &Player) -> Option<f64> {
    if let Some(take) = player.live.take() {
        return Some(take.seconds);
    }
    if player.live.is_recording() || player.clip.as_deref().is_some_and(is_open) {
        return None;
    }
    let clip = player.clip.as_ref().filter(|clip| clip.frames.len() > 1)?;
    Some(clip.anim.length().finite().map_or(clip.end_seconds, |end| end.seconds().min(clip.end_seconds)))
}

/// Whether it is a machine, or is as endless as one.
fn is_open(clip: &PreviewClip) -> bool {
    clip.anim.is_live() && clip.anim.length() == Length::Endless(None)
}

impl Ruler {
    pub(super) fn fit(&mut self) {
        *self = Self::default();
    }

    /// The axis across `lanes`. It stands still during a drag, or what is dragged would run from the pointer.
    pub(super) fn axis(
        &mut self,
        ui: &Ui,
        lanes: Rect,
        session: &Session,
        player: &Player,
        sheet: &Sheet,
    ) -> Axis {
        if self.take.as_deref() != player.live.take_name() {
            *self = Self { take: player.live.take_name().map(str::to_owned), ..Self::default() };
        }
        if self.fitted_end == 0.0 || !is_dragging(ui) {
            self.follow(session, player, sheet);
            self.follow_playhead(player);
        }
        if player.is_playing || !is_dragging(ui) {
            self.turn_page(player);
        }
        let screen =
            Rangef::new(lanes.left() + MARGIN, (lanes.right() - MARGIN).max(lanes.left() + 2.0 * MARGIN));
        let axis = Axis {
            seconds: self.chosen.or(self.page).unwrap_or([0.0, self.fitted_end]),
            screen,
            fps: player.fps(),
        };
        self.chosen = panned_and_zoomed(ui, lanes, axis).or(self.chosen);
        Axis { seconds: self.chosen.unwrap_or(axis.seconds), ..axis }
    }

    /// A clock that has no end would squeeze the keys ever closer together.
    fn turn_page(&mut self, player: &Player) {
        let seconds = player.seconds();
        let start = (seconds / PAGE_SECONDS).floor() * PAGE_SECONDS;
        // It stays while the user scrubs back along it.
        let is_beyond =
            seconds > self.fitted_end || player.live.is_recording() || (self.page.is_some() && seconds > 0.0);
        self.page = (player.runs_on() && is_beyond).then_some([start, start + PAGE_SECONDS]);
    }

    /// Pans a zoomed ruler to a playhead that has been stepped out of sight.
    fn follow_playhead(&mut self, player: &Player) {
        let has_moved = std::mem::replace(&mut self.playhead, player.seconds()) != player.seconds();
        let is_lost = |[start, end]: &[f64; 2]| {
            has_moved && !player.is_playing && !(*start..=*end).contains(&self.playhead)
        };
        if let Some([start, end]) = self.chosen.filter(is_lost) {
            let new_start = (self.playhead - (end - start) / 2.0).max(0.0);
            self.chosen = Some([new_start, new_start + end - start]);
        }
    }

    /// Fits a clip until it has keys. From then on the scale changes only for what would be out of sight.
    fn follow(&mut self, session: &Session, player: &Player, sheet: &Sheet) {
        let mut needed = if player.runs_on() { 0.0 } else { player.seconds() };
        if let Some(take) = player.live.take() {
            needed = needed.max(take.seconds).max(MIN_SECONDS / HEADROOM);
            self.fitted_end = if needed > self.fitted_end { needed * HEADROOM } else { self.fitted_end };
            return;
        }
        match &player.clip {
            Some(clip) if self.seen.as_ref().is_some_and(|seen| seen.clip.ptr_eq(&Arc::downgrade(clip))) => {}
            Some(clip) => {
                let source = (player.output.clone(), session.solo.clone(), session.scope().to_vec());
                let end = clip_end(player);
                let last_key = sheet.last_seconds();
                match (self.seen.take().filter(|seen| seen.source == source), last_key) {
                    (Some(before), Some(last)) if before.last_key != last_key => needed = needed.max(last),
                    (Some(before), _) if before.end == end => {}
                    (Some(_), Some(_)) => needed = needed.max(end.unwrap_or_default()),
                    _ => self.fitted_end = end.map_or(STILL_SECONDS, |end| (end * HEADROOM).max(MIN_SECONDS)),
                }
                self.seen = Some(Seen { clip: Arc::downgrade(clip), source, end, last_key });
            }
            None => self.fitted_end = self.fitted_end.max(STILL_SECONDS),
        }
        if needed > self.fitted_end + 1e-9 {
            self.fitted_end = needed * HEADROOM;
        }
    }
}

/// Ctrl and scroll, or a pinch, zooms. Scrolling sideways or a middle drag pans. Returns the seconds that then show.
fn panned_and_zoomed(ui: &Ui, lanes: Rect, axis: Axis) -> Option<[f64; 2]> {
    let at = ui.ctx().pointer_hover_pos().filter(|_| ui.rect_contains_pointer(lanes))?;
    let zoom = ui.input(|input| input.zoom_delta());
    let dragged = ui.input(|input| if input.pointer.middle_down() { input.pointer.delta().x } else { 0.0 });
    let pan = ui.input(|input| input.smooth_scroll_delta().x) + dragged;
    if (zoom == 1.0 && pan == 0.0) || ui.input(|input| input.pointer.primary_down()) {
        return None;
    }
    let length = ((axis.seconds[1] - axis.seconds[0]) / f64::from(zoom)).clamp(0.05, 1e5);
    let share = f64::from((at.x + pan - axis.screen.min) / axis.screen.span());
    let start = (axis.seconds_at(at.x) - length * share).max(0.0);
    Some([start, start + length])
}

impl View<'_> {
    /// Its lines run on down the `body`, which is darker past the clip's end.
    pub(super) fn show_ruler(&mut self, ui: &Ui, ruler: Rect, body: Rect, counts_seconds: bool) {
        let scrubber = ui.interact(ruler, ui.id().with("playhead"), Sense::click_and_drag());
        scrubber.widget_info(|| egui::WidgetInfo::slider(true, self.player.frame() as f64, "Playhead"));
        let is_held = ui.input(|input| input.pointer.primary_down() || input.pointer.primary_released());
        if let Some(at) = scrubber.interact_pointer_pos().filter(|_| is_held) {
            self.player.seek(self.axis.seconds_at(at.x));
        }
        self.paint_ticks(ui.painter(), ruler, body, counts_seconds);
        if let Some(x) = clip_end(self.player).filter(|_| !self.player.runs_on()).map(|end| self.axis.x(end))
        {
            ui.painter().rect_filled(
                body.with_min_x(x.max(body.left())),
                0.0,
                Color32::from_black_alpha(110),
            );
            ui.painter().vline(x, body.y_range(), (1.0, theme::OUTLINE));
        }
        self.show_markers(ui, ruler);
        self.show_seams(ui, ruler);
    }

    /// Drawn last, over all that lies along the axis.
    pub(super) fn paint_playhead(&self, ui: &Ui, lanes: Rect) {
        let color = if self.player.is_auto_keying { RECORDING } else { theme::HANDLE_LINE };
        let top = pos2(self.axis.x(self.player.seconds()), lanes.top());
        ui.painter().vline(top.x, lanes.y_range(), (1.5, color));
        let head = [vec2(-5.0, 0.0), vec2(5.0, 0.0), vec2(0.0, 6.0)].map(|corner| top + corner);
        ui.painter().add(Shape::convex_polygon(head.into(), color, egui::Stroke::NONE));
    }

    fn paint_ticks(&self, painter: &egui::Painter, ruler: Rect, body: Rect, counts_seconds: bool) {
        let axis = self.axis;
        let frame = axis.fps.recip();
        if frame >= axis.seconds_across(TICK_SPACING) {
            for x in axis.multiples(frame).map(|seconds| axis.x(seconds)) {
                painter.vline(x, ruler.bottom() - 3.0..=ruler.bottom(), (1.0, theme::OUTLINE));
                painter.vline(x, body.y_range(), (1.0, theme::GRID));
            }
        }
        let least = axis.seconds_across(LABEL_SPACING);
        let step =
            if counts_seconds { round_step(least) } else { round_step(least / frame).max(1.0) * frame };
        for seconds in axis.multiples(step) {
            let x = axis.x(seconds);
            painter.vline(x, ruler.y_range(), (1.0, theme::OUTLINE));
            painter.vline(x, body.y_range(), (1.0, theme::OUTLINE.gamma_multiply(0.5)));
            let text = if counts_seconds {
                format!("{} s", edits::tidy(seconds))
            } else {
                format!("{:.0}", seconds / frame)
            };
            let label = painter.layout_no_wrap(text, FontId::proportional(11.0), theme::DIM_TEXT);
            // Cut off, 25 would read as 2.
            if x + 4.0 + label.size().x <= ruler.right() {
                painter.galley(
                    pos2(x + 4.0, ruler.center().y - label.size().y / 2.0),
                    label,
                    theme::DIM_TEXT,
                );
            }
        }
    }

    fn show_markers(&self, ui: &Ui, ruler: Rect) {
        let heard = self.player.live_frame().and_then(|frame| frame.markers.as_deref());
        // What a machine would sound if it were left alone says nothing of what the user does.
        let own = self.player.clip.as_ref().filter(|clip| !is_open(clip));
        let markers = heard.or(own.map(|clip| clip.markers.as_slice())).unwrap_or_default();
        for (index, marker) in markers.iter().take(MAX_MARKERS).enumerate() {
            let tip = pos2(self.axis.x(marker.at.seconds()), ruler.bottom());
            let corners = vec![tip, tip + vec2(-4.0, -7.0), tip + vec2(4.0, -7.0)];
            ui.painter().add(Shape::convex_polygon(corners, theme::MARKER, egui::Stroke::NONE));
            let place = Rect::from_center_size(tip - vec2(0.0, 4.0), vec2(10.0, 10.0));
            let flag = ui.interact(place, ui.id().with(("marker", index)), Sense::hover());
            flag.widget_info(|| {
                egui::WidgetInfo::labeled(egui::WidgetType::Label, true, format!("Marker {}", marker.name))
            });
            flag.on_hover_text(format!("{} at {:.3} s", marker.name, marker.at.seconds()));
        }
    }

    /// A warning sign wherever a loop jumps. A click leads to the node, and its menu marks the jump as meant.
    fn show_seams(&mut self, ui: &Ui, ruler: Rect) {
        let color = theme::severity_color(Severity::Warning);
        for (index, seam) in self.player.findings.seams.iter().enumerate() {
            // It lies beside the seam, where the last key of a loop is set, so that a click there still moves the playhead.
            let side = if seam.at.seconds() > 0.0 { -1.0 } else { 1.0 };
            let middle = pos2(self.axis.x(seam.at.seconds()) + side * 11.0, ruler.center().y);
            let place = Rect::from_center_size(middle, vec2(16.0, 16.0));
            ui.painter().rect_filled(place, 3.0, theme::PANEL);
            ui.painter().text(place.center(), Align2::CENTER_CENTER, "⚠", FontId::proportional(14.0), color);
            let node = seam.warning.node.as_deref().unwrap_or_default();
            let sign = ui.interact(place, ui.id().with(("seam", index)), Sense::click());
            widgets::name(&sign, &format!("Jump in {node}"));
            sign.context_menu(|ui| {
                if fixes::label(&seam.warning).is_some_and(|label| ui.button(label).clicked()) {
                    let registry = wiring::registry(self.player.whole.as_deref());
                    self.session.edit_project(|project| fixes::apply(project, registry, &seam.warning));
                }
            });
            if sign.on_hover_text(seam.warning.to_string()).clicked() {
                self.session.go_to(node);
                self.pending.request(Command::Reveal);
            }
        }
    }
}
