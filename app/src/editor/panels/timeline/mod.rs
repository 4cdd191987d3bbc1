//! The dope sheet and the curve editor, which share a ruler, a transport and a selection of keys.

mod band;
mod bar_rows;
mod bar_view;
mod bars;
mod bones;
mod curves;
mod drag;
mod marks;
mod menus;
mod model;
mod names;
mod rows;
mod ruler;
mod take;
mod transport;

use std::sync::Arc;

use eframe::egui::{Rangef, Rect, StrokeKind, Ui, UiBuilder, vec2};
use serde::{Deserialize, Serialize};

use self::{
    curves::Curves,
    drag::Drag,
    model::Model,
    rows::Rows,
    ruler::{Axis, Ruler},
    take::TakeRows,
};
use super::{
    Tab,
    commands::PendingCommand,
    theme::{self, RECORDING},
};
use crate::editor::{
    preview::player::Player,
    project::{rig::Rig, session::Session, sheet::Sheet},
};

/// The transport lies over the names, and sets their width.
const NAMES_WIDTH: f32 = 356.0;
/// For the menu of a character's poses.
const POSE_MENU_WIDTH: f32 = 44.0;
const MAX_NAMES_SHARE: f32 = 0.45;
const MIN_RULER_HEIGHT: f32 = 18.0;
const BAND_HEIGHT: f32 = 12.0;
const SUMMARY_HEIGHT: f32 = 16.0;
/// Rows get thinner in a low panel, so that this many show.
const WANTED_ROWS: f32 = 10.0;
const ROW_HEIGHTS: Rangef = Rangef { min: 14.0, max: 20.0 };

/// What the status bar says while the pointer is over the panel.
pub(crate) const HINTS: &str = "Drag a box or Shift+click to select keys  ·  Double-click adds a key  ·  Alt+drag copies  ·  \
                                Right-click for more  ·  Ctrl+wheel zooms  ·  F fits";

/// The same, while it shows a take.
pub(crate) const TAKE_HINTS: &str = "Drag a box or Shift+click to select keys  ·  Drag to move them  ·  \
                                     Change a control while paused to set a key  ·  Ctrl+wheel zooms  ·  F fits";

/// What is remembered from one run to the next.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct TimelineOptions {
    pub(crate) counts_seconds: bool,
    pub(crate) is_keyed_only: bool,
}

#[derive(Default)]
pub(crate) struct Timeline {
    model: Model,
    ruler: Ruler,
    rows: Rows,
    take: TakeRows,
    curves: Curves,
    drag: Option<Drag>,
}

/// What the parts of the panel work with, for one frame.
struct View<'a> {
    session: &'a mut Session,
    player: &'a mut Player,
    pending: &'a mut PendingCommand,
    sheet: Arc<Sheet>,
    /// The character that is being worked on.
    rig: Option<Arc<Rig>>,
    axis: Axis,
    /// Where the names lie, and where all that has a time does.
    names: Rangef,
    lanes: Rangef,
    row_height: f32,
    drag: &'a mut Option<Drag>,
}

impl Timeline {
    pub(crate) fn fit(&mut self) {
        self.ruler.fit();
    }

    /// The tracks of the document as it now is.
    pub(crate) fn sheet(&mut self, session: &Session, player: &Player) -> Arc<Sheet> {
        self.model.sheet(session, player)
    }

    /// `tab` is the timeline or the curves.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        tab: Tab,
        session: &mut Session,
        player: &mut Player,
        options: &mut TimelineOptions,
        pending: &mut PendingCommand,
    ) {
        let whole = ui.available_rect_before_wrap();
        if whole.size().min_elem() < MIN_RULER_HEIGHT + BAND_HEIGHT + SUMMARY_HEIGHT + ROW_HEIGHTS.max {
            return;
        }
        let rig = player.rig(session);
        let wanted_width = NAMES_WIDTH + if rig.is_some() { POSE_MENU_WIDTH } else { 0.0 };
        let names_width = wanted_width.min(whole.width() * MAX_NAMES_SHARE);
        let (names, lanes) = whole.split_left_right_at_x(whole.left() + names_width);
        let mut corner = child(ui, names.shrink2(vec2(6.0, 2.0)));
        transport::show(&mut corner, tab, session, player, options, pending);
        let least = whole.top() + MIN_RULER_HEIGHT + BAND_HEIGHT + SUMMARY_HEIGHT;
        let (header, body) = whole.split_top_bottom_at_y(
            (corner.min_rect().bottom() + 2.0).min(whole.bottom() - ROW_HEIGHTS.max).max(least),
        );
        let (scale, summary) =
            header.intersect(lanes).split_top_bottom_at_y(header.bottom() - SUMMARY_HEIGHT);
        let (ruler, band) = scale.split_top_bottom_at_y(scale.bottom() - BAND_HEIGHT);

        let sheet = self.model.sheet(session, player);
        let axis = self.ruler.axis(ui, lanes, session, player, &sheet);
        let mut view = View {
            session,
            player,
            pending,
            sheet,
            rig,
            axis,
            names: names.x_range(),
            lanes: lanes.x_range(),
            row_height: ROW_HEIGHTS.clamp((body.height() / WANTED_ROWS).floor()),
            drag: &mut self.drag,
        };
        let mut over_lanes = child(ui, lanes);
        over_lanes.painter().rect_filled(body, 0.0, theme::BACKGROUND);
        view.show_ruler(&over_lanes, ruler, body, options.counts_seconds);
        view.show_band(&over_lanes, band);
        let shows_take = tab == Tab::Timeline && view.shows_take();
        if shows_take {
            view.show_take_strip(&mut over_lanes, summary);
        } else {
            view.session.keys.events.clear();
            view.show_summary(&over_lanes, summary);
        }
        if shows_take {
            self.take.show(&mut child(ui, body), &mut view);
        } else if tab == Tab::Curves {
            self.curves.show(&mut child(ui, body), &mut view);
        } else {
            let bars =
                if options.is_keyed_only { Default::default() } else { self.model.bars(axis.seconds[1]) };
            self.rows.show(&mut child(ui, body), &mut view, &bars);
        }
        view.follow_drag(ui);
        view.paint_playhead(&over_lanes, lanes);
        ui.painter().hline(whole.x_range(), body.top(), (1.0, theme::SEPARATOR));
        ui.painter().vline(lanes.left(), whole.y_range(), (1.0, theme::SEPARATOR));
        if view.player.is_auto_keying {
            ui.painter().rect_stroke(whole, 0.0, (1.5, RECORDING), StrokeKind::Inside);
        }
    }
}

/// A part of `ui` that shows nothing outside `area`.
fn child(ui: &mut Ui, area: Rect) -> Ui {
    let mut child = ui.new_child(UiBuilder::new().max_rect(area));
    child.shrink_clip_rect(area);
    child
}
