//! Turns strokes of the pointer into handwriting that keeps their timing.

use eframe::egui::{CursorIcon, Event, Key, Response, Ui};
use flipwire_graph::{Document, kurbo::Point};
use serde_json::{Value as Json, json};

use crate::editor::{
    panels::{theme, viewport::canvas::Lens},
    preview::player::Player,
    project::{
        edits::{self, Edited, Refusal, nodes},
        session::Session,
    },
};

/// The pointer moves in whole points, so samples nearer than this would only record its stairs.
const MIN_STEP_POINTS: f64 = 4.0;
/// A longer pause between strokes is thinking, not writing.
const MAX_LIFT_SECONDS: f64 = 0.5;

#[derive(Default)]
pub(crate) struct Pen {
    /// The stroke being drawn: points, each with the time on the window's clock.
    stroke: Vec<(Point, f64)>,
    /// The strokes since the pen was picked up, which stay in view while their node is at its start.
    earlier: Vec<Vec<(Point, f64)>>,
    node: Option<String>,
}

impl Pen {
    pub(in crate::editor::panels::viewport) fn draw(
        &mut self,
        ui: &Ui,
        background: &Response,
        lens: Lens,
        session: &mut Session,
        player: &mut Player,
    ) {
        background.clone().on_hover_cursor(CursorIcon::Crosshair);
        let (time, is_down, moves) = ui.input(|input| {
            let moves = input
                .events
                .iter()
                .filter_map(|event| if let Event::PointerMoved(at) = event { Some(*at) } else { None });
            (input.time, input.pointer.primary_down(), moves.collect::<Vec<_>>())
        });
        if self.node.as_ref().is_some_and(|id| session.document().node(id).is_none()) {
            *self = Self::default();
        }
        // An undone stroke loses its guide too.
        let strokes =
            |id: &String| Some(session.document().node(id)?.input("path")?.as_str()?.matches('M').count());
        self.earlier.truncate(self.node.as_ref().and_then(strokes).unwrap_or_default());
        if let Some(&(_, before)) = self.stroke.last() {
            // Events have no times of their own, so those of one frame share its last moments out evenly.
            let start = before.max(time - 0.05);
            for (count, at) in (1..).zip(&moves) {
                let at = lens.to_scene(*at);
                if self
                    .stroke
                    .last()
                    .is_some_and(|(last, _)| last.distance(at) >= MIN_STEP_POINTS * lens.point_size())
                {
                    self.stroke.push((at, start + (time - start) * f64::from(count) / moves.len() as f64));
                }
            }
        } else if let Some(at) = ui
            .input(|input| input.pointer.press_origin())
            .filter(|_| is_down && background.is_pointer_button_down_on())
        {
            self.stroke.push((lens.to_scene(at), time));
        }
        for stroke in self.earlier.iter().chain([&self.stroke]) {
            ui.painter()
                .line(stroke.iter().map(|(at, _)| lens.to_screen(*at)).collect(), (1.5, theme::HANDLE_LINE));
        }
        if !is_down && !self.stroke.is_empty() {
            let stroke = std::mem::take(&mut self.stroke);
            let output = player.output.clone();
            self.node = session.edit(|document| self.commit(document, &stroke, lens, output.as_deref()));
            self.earlier.push(stroke);
            session.select(self.node.clone());
            player.is_playing = true;
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.stroke.clear();
        }
    }

    /// Adds a stroke to the pen's node, or makes that, and returns its id.
    fn commit(
        &self,
        document: &mut Document,
        stroke: &[(Point, f64)],
        lens: Lens,
        output: Option<&str>,
    ) -> Edited<String> {
        let id = match &self.node {
            Some(id) => id.clone(),
            None => {
                let id = nodes::add(
                    document,
                    "writing",
                    "handwriting",
                    json!({ "width": if lens.is_pixel_art { 1 } else { 4 } }),
                );
                nodes::add_to_scene(document, &id, output)?;
                id
            }
        };
        let node = document.node(&id).ok_or(Refusal::NodeGone)?;
        let mut path = node.input("path").and_then(Json::as_str).unwrap_or_default().to_owned();
        let mut times = node.items("times").to_vec();
        let began = stroke[0].1;
        let lifted = self.earlier.last().and_then(|stroke| stroke.last()).map(|(_, time)| *time);
        let start = times
            .last()
            .and_then(Json::as_f64)
            .zip(lifted)
            .map_or(0.0, |(end, lifted)| end + (began - lifted).min(MAX_LIFT_SECONDS));

        let spell =
            |point: Point| format!("{} {}", edits::stepped(point.x, 0.1), edits::stepped(point.y, 0.1));
        let at = |index: usize| stroke[index.min(stroke.len() - 1)].0;
        path += &format!("{}M{}", if path.is_empty() { "" } else { " " }, spell(at(0)));
        times.push(edits::stepped(start, 0.001));
        // A Catmull-Rom curve through the samples. A tap makes one segment of no length: a dot.
        for index in 1..stroke.len().max(2) {
            let from = at(index - 1);
            let to = at(index);
            let handles =
                [from + (to - at(index.saturating_sub(2))) / 6.0, to - (at(index + 1) - from) / 6.0];
            path += &format!(" C{} {} {}", spell(handles[0]), spell(handles[1]), spell(to));
            times.push(edits::stepped(start + stroke[index.min(stroke.len() - 1)].1 - began, 0.001));
        }
        document.set_input(&id, "path", Some(path.into()))?;
        document.set_input(&id, "times", Some(times.into()))?;
        Ok(id)
    }
}
