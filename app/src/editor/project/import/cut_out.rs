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
            self.fit_canvas(document);
        }
        let mut layers = self.add_pictures(document, project);
        layers.iter().try_for_each(|layer| nodes::add_to_scene(document, layer, output))?;
        Ok(layers.pop().unwrap_or_default())
    }

    /// Adds the nodes that show each part in its place, and returns the last of each, from the back.
    pub(super) fn add_pictures(&self, document: &mut Document, project: &Project) -> Vec<String> {
        let add = |&(index, place): &(usize, Vec2)| {
            let image = self.parts[index].add_image(document, project);
            if !self.is_spread() {
                return image;
            }
            let ports = json!({ "clip": nodes::wire(&image), "position": edits::pair(place, 1.0) });
            nodes::add(document, &format!("{image}_transform"), "transform", ports)
        };
        self.figure.layers.iter().map(add).collect()
    }

    pub(super) fn fit_canvas(&self, document: &mut Document) {
        art::set_canvas(document, self.figure.canvas, None, self.is_pixel_art());
    }

    pub(super) fn part_count(&self) -> usize {
        self.parts.len()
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
