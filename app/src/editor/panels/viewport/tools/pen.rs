//! Turns strokes of the pointer into handwriting that keeps their timing.

use eframe::egui::{CursorIcon, Event, Key, Response, Ui};
use flipwire_graph::{Document, kurbo::Point};
use serde_json::{Value as Json, json};

use super::{PointerUse, Tool, ToolContext};
use crate::editor::{
    panels::{theme, viewport::canvas::Projection},
    project::{
        edits::{self, EditResult, Refusal, nodes},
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

impl Tool for Pen {
    fn use_pointer(&mut self, context: &mut ToolContext<'_>) -> PointerUse {
        let ToolContext { ui, background, projection, .. } = *context;
        background.clone().on_hover_cursor(CursorIcon::Crosshair);
        self.follow_undo(context.session);
        self.record(ui, background, projection);
        for stroke in self.earlier.iter().chain([&self.stroke]) {
            let points = stroke.iter().map(|(at, _)| projection.to_screen(*at)).collect();
            ui.painter().line(points, (1.5, theme::HANDLE_LINE));
        }
        if !ui.input(|input| input.pointer.primary_down()) && !self.stroke.is_empty() {
            self.finish_stroke(context);
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.stroke.clear();
        }
        PointerUse::Used
    }

    fn hint(&self) -> Option<&'static str> {
        Some("Draw in the viewport, at the pace it should play. Escape puts the pen down.")
    }
}

impl Pen {
    /// An undone stroke loses its guide too.
    fn follow_undo(&mut self, session: &Session) {
        let document = session.document();
        if self.node.as_ref().is_some_and(|id| document.node(id).is_none()) {
            *self = Self::default();
        }
        let strokes = |id: &String| Some(document.node(id)?.input("path")?.as_str()?.matches('M').count());
        self.earlier.truncate(self.node.as_ref().and_then(strokes).unwrap_or_default());
    }

    /// Begins a stroke, or adds this frame's moves to it.
    fn record(&mut self, ui: &Ui, background: &Response, projection: Projection) {
        let time = ui.input(|input| input.time);
        let Some(&(_, before)) = self.stroke.last() else {
            let press =
                ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.primary_down()));
            let press = press.filter(|_| background.is_pointer_button_down_on());
            return self.stroke.extend(press.map(|at| (projection.to_scene(at), time)));
        };
        let moved_to = |event: &Event| match event {
            Event::PointerMoved(at) => Some(projection.to_scene(*at)),
            _ => None,
        };
        let moves: Vec<Point> = ui.input(|input| input.events.iter().filter_map(moved_to).collect());
        // Events have no times of their own, so those of one frame share its last moments out evenly.
        let start = before.max(time - 0.05);
        let min_step = MIN_STEP_POINTS * projection.point_size();
        for (count, &at) in (1..).zip(&moves) {
            if self.stroke.last().is_some_and(|(last, _)| last.distance(at) >= min_step) {
                self.stroke.push((at, start + (time - start) * f64::from(count) / moves.len() as f64));
            }
        }
    }

    fn finish_stroke(&mut self, ToolContext { projection, session, player, .. }: &mut ToolContext<'_>) {
        let stroke = std::mem::take(&mut self.stroke);
        self.node =
            session.edit(|document| self.commit(document, &stroke, *projection, player.output.as_deref()));
        self.earlier.push(stroke);
        session.select(self.node.clone());
        player.is_playing = true;
    }

    /// Adds a stroke to the pen's node, or makes that, and returns its id.
    fn commit(
        &self,
        document: &mut Document,
        stroke: &[(Point, f64)],
        projection: Projection,
        output: Option<&str>,
    ) -> EditResult<String> {
        let id = match &self.node {
            Some(id) => id.clone(),
            None => {
                let id = nodes::add(
                    document,
                    "writing",
                    "handwriting",
                    json!({ "width": if projection.is_pixel_art { 1 } else { 4 } }),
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

        let format_point =
            |point: Point| format!("{} {}", edits::stepped(point.x, 0.1), edits::stepped(point.y, 0.1));
        let at = |index: usize| stroke[index.min(stroke.len() - 1)].0;
        path += &format!("{}M{}", if path.is_empty() { "" } else { " " }, format_point(at(0)));
        times.push(edits::stepped(start, 0.001));
        // A Catmull-Rom curve through the samples. A tap makes one segment of no length: a dot.
        for index in 1..stroke.len().max(2) {
            let from = at(index - 1);
            let to = at(index);
            let handles =
                [from + (to - at(index.saturating_sub(2))) / 6.0, to - (at(index + 1) - from) / 6.0];
            path +=
                &format!(" C{} {} {}", format_point(handles[0]), format_point(handles[1]), format_point(to));
            times.push(edits::stepped(start + stroke[index.min(stroke.len() - 1)].1 - began, 0.001));
        }
        document.set_input(&id, "path", Some(path.into()))?;
        document.set_input(&id, "times", Some(times.into()))?;
        Ok(id)
    }
}
