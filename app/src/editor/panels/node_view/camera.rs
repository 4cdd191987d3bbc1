//! Which part of the graph shows, and how large.

use eframe::egui::{Rect, Ui, vec2};

use super::{NodeView, adapter, card, frames};
use crate::editor::{
    panels::widgets::camera::Camera,
    preview::player::Player,
    project::{edits::wiring::OUTPUT_NODE, session::Session},
};

const ZOOM_RANGE: [f32; 2] = [0.05, 2.0];
/// Below this a card has no room for a word of nine letters.
pub(super) const MIN_LEGIBLE_ZOOM: f32 = 0.24;

impl NodeView {
    /// Fits the view to these nodes, or with none to all.
    pub(crate) fn fit(&mut self, ids: &[String]) {
        self.is_moved_by_user = !ids.is_empty();
        self.refits = false;
        self.camera =
            Some(Camera::fitting(self.extent(ids), self.area, |zoom| zoom.clamp(ZOOM_RANGE[0], 1.0)));
    }

    pub(crate) fn reveal(&mut self, session: &Session, player: &Player) {
        self.follow(session, player);
        self.reveal_selection(session);
    }

    /// Shows the whole graph if its words can be read so. Else a graph with comments shows from its top, as a page
    /// does, and any other shows the part that leads to Output.
    pub(super) fn fit_legibly(&mut self) {
        self.fit(&[]);
        let least = if self.frames.is_empty() { MIN_LEGIBLE_ZOOM } else { frames::MIN_NOTE_ZOOM };
        if self.camera.is_none_or(|camera| camera.zoom >= least) {
            return;
        }
        let whole = self.extent(&[]);
        let across = Camera::fitting(whole.with_max_y(whole.top()), self.area, |zoom| zoom.min(1.0));
        self.camera = Some(if !self.frames.is_empty() && across.zoom >= MIN_LEGIBLE_ZOOM {
            across.revealing(whole, self.area)
        } else {
            let output = self.extent(&[OUTPUT_NODE.to_owned()]);
            let camera = Camera::fitting(whole, self.area, |_| adapter::DETAIL_ZOOM);
            camera.revealing(whole, self.area).revealing(output, self.area)
        });
    }

    pub(super) fn reveal_selection(&mut self, session: &Session) {
        if !session.selection().is_empty() {
            let extent = self.extent(session.selection());
            self.camera = self.camera.map(|camera| camera.revealing(extent, self.area));
        }
    }

    /// Fits the graph, or follows the user. `before` is the view's area in the last frame.
    pub(super) fn update_camera(&mut self, ui: &Ui, before: Rect, session: &Session, player: &Player) {
        let area = self.area;
        // The ports of scripts and groups, and so the size of their cards, are known only after a compile.
        let wants_fit = (self.refits || before.size() != area.size())
            && !self.is_moved_by_user
            && player.is_current(session);
        if (self.camera.is_none() && player.compiled.is_some()) || wants_fit {
            self.fit_legibly();
            self.reveal_selection(session);
            if let ([_], Some(camera)) = (self.cards.as_slice(), &mut self.camera) {
                // An empty project needs its room to the left of Output.
                camera.origin += vec2(area.width() / 2.0 - card::WIDTH, -area.height() / 5.0);
            }
        } else if let Some(camera) = &mut self.camera {
            camera.origin += area.center() - before.center();
            let still = *camera;
            camera.pan_and_zoom(ui, area, ZOOM_RANGE);
            self.is_moved_by_user |= *camera != still;
        }
        self.refits &= !player.is_current(session);
    }
}
