//! Turns still pictures that arrive together into layers.

use flipwire_graph::{Document, kurbo::Vec2};
use serde_json::json;

use super::{
    art::{self, Art, MAX_PIXEL_ART_SIDE},
    figure::Figure,
};
use crate::{
    editor::project::edits::{self, EditResult, nodes},
    project::Project,
};

/// A limb is smaller than a whole sprite, and a larger one would look ragged as pixel art once it is turned.
const MAX_PIXEL_ART_PART: f64 = 48.0;

pub(super) struct CutOut {
    parts: Vec<Art>,
    figure: Figure,
}

impl CutOut {
    /// Takes the stills out of `art`, if there are several.
    pub(super) fn take_from(art: &mut Vec<Art>) -> Option<Self> {
        if art.iter().filter(|art| art.frames() == 1).count() < 2 {
            return None;
        }
        let parts: Vec<Art> = art.extract_if(.., |art| art.frames() == 1).collect();
        let figure = Figure::of(&parts.iter().map(Art::to_part).collect::<Vec<_>>());
        Some(Self { parts, figure })
    }

    /// Returns the front layer. The first art of a project also sets its canvas.
    pub(super) fn add_to(
        &self,
        document: &mut Document,
        project: &Project,
        is_first: bool,
        output: Option<&str>,
    ) -> EditResult<String> {
        if is_first {
            art::set_canvas(document, self.figure.canvas, None, self.is_pixel_art());
        }
        let mut front = String::new();
        for &(index, place) in &self.figure.layers {
            front = self.parts[index].add_image(document, project);
            if self.is_spread() {
                let ports = json!({ "clip": nodes::wire(&front), "position": edits::pair(place, 1.0) });
                front = nodes::add(document, &format!("{front}_transform"), "transform", ports);
            }
            nodes::add_to_scene(document, &front, output)?;
        }
        Ok(front)
    }

    pub(super) fn summary(&self) -> String {
        format!("Added {} parts, each as a layer.", self.parts.len())
    }

    fn is_spread(&self) -> bool {
        self.figure.layers.iter().any(|(_, place)| *place != Vec2::ZERO)
    }

    fn is_pixel_art(&self) -> bool {
        let max_side = if self.is_spread() { MAX_PIXEL_ART_PART } else { MAX_PIXEL_ART_SIDE };
        self.parts.iter().all(|part| part.is_pixel_art(max_side))
    }
}
