//! Which pin of a card a dropped wire is meant for.

use eframe::egui::Pos2;
use flipwire_graph::Compiled;

use super::{
    adapter::{DETAIL_ZOOM, Drawn},
    card::{Pin, ROW_HEIGHT, Row},
    wire_drag::{WireDrag, ends},
};
use crate::editor::project::{
    edits::{Refusal, wiring::OUTPUT_NODE},
    session::Session,
};

/// How near to a pin, in points on screen, the pointer is on it.
const PIN_RADIUS: f32 = 6.0;

/// The pin that a drop would choose.
pub(super) struct Target {
    pub(super) pin: Pin,
    pub(super) verdict: Result<(), Refusal>,
    /// What to call it, where the card does not show that.
    pub(super) hint: Option<String>,
}

impl WireDrag {
    /// The pin that is aimed at, if the user can see to aim. Otherwise it is the nearest that takes the wire, and a
    /// free one before one whose wire would be lost.
    pub(super) fn target(
        &self,
        card: &str,
        pointer: Pos2,
        zoom: f32,
        drawn: &Drawn<'_>,
        session: &Session,
        compiled: Option<&Compiled>,
    ) -> Option<Target> {
        let document = session.document();
        let verdict = |row: &Row| {
            let (source, socket) = ends(&self.anchor, &row.pin)?;
            Some(socket.admits(source, &document, compiled, !session.scope().is_empty()))
        };
        let is_candidate =
            |(row, _): &(&Row, Pos2)| row.pin.node() == card && ends(&self.anchor, &row.pin).is_some();
        let mut pins: Vec<(&Row, Pos2)> = drawn.pins.iter().copied().filter(is_candidate).collect();
        pins.sort_by(|(_, a), (_, b)| (a.y - pointer.y).abs().total_cmp(&(b.y - pointer.y).abs()));
        let &(nearest, at) = pins.first()?;

        let is_detailed = zoom >= DETAIL_ZOOM;
        let is_on_pin = at.distance(pointer) <= PIN_RADIUS;
        let is_level = (at.y - pointer.y).abs() <= ROW_HEIGHT * zoom / 2.0;
        let fits = |row: &&Row| verdict(row).is_some_and(|verdict| verdict.is_ok());
        let is_aimed = match is_detailed {
            true => is_on_pin || (fits(&nearest) && (is_level || card == OUTPUT_NODE)),
            false => fits(&nearest) && (self.reorders(nearest) || (is_on_pin && !is_list_entry(nearest))),
        };
        let fitting = || pins.iter().map(|(row, _)| *row).filter(fits);
        let free = || fitting().find(|row| row.source.is_none());
        let row = if is_aimed { nearest } else { free().or(fitting().next()).unwrap_or(nearest) };
        let hint = (!is_detailed || !is_aimed).then(|| row.purpose());
        Some(Target { pin: row.pin.clone(), verdict: verdict(row)?, hint })
    }

    /// Whether the wire was pulled out of the list that a row is in.
    fn reorders(&self, row: &Row) -> bool {
        let Pin::Input(socket) = &row.pin else { return false };
        self.unplugged.as_ref().is_some_and(|old| (&old.node, &old.port) == (&socket.node, &socket.port))
    }
}

/// Such pins lie too close together on a small card to be told apart.
fn is_list_entry(row: &Row) -> bool {
    matches!(&row.pin, Pin::Input(socket) if socket.index.is_some() || socket.node == OUTPUT_NODE)
}
