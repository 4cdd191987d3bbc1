//! A font of outlines: shaping with harfrust, and outlines with skrifa.

use std::sync::Arc;

use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use kurbo::{Affine, BezPath, Shape, Vec2};
use skrifa::{
    DrawMemory,
    font::glyph::outline::{DrawOptions, PathSink},
};

use super::{FontError, font::Glyph};
use crate::{Color, Picture, picture::Style};

/// Distances are in ems, with y down.
pub(crate) struct OutlineFont {
    font: skrifa::Font,
    ems_per_unit: f64,
}

impl OutlineFont {
    /// DejaVu Sans Bold.
    pub(crate) fn built_in() -> Result<Self, FontError> {
        Self::new(skrifa::Font::new(dejavu::sans::bold(), 0).ok_or(FontError::Damaged)?)
    }

    pub(super) fn new(font: skrifa::Font) -> Result<Self, FontError> {
        let font = Self { ems_per_unit: 1.0 / f64::from(font.units_per_em().max(1)), font };
        if (0..font.font.num_glyphs()).all(|id| font.outline(id).is_empty()) {
            return Err(FontError::NoOutlines);
        }
        Ok(font)
    }

    /// How far the baseline lies below the middle of a line.
    pub(super) fn baseline(&self) -> f64 {
        let line = self.font.metrics().h_line().unwrap_or_default();
        f64::from(line.ascender.to_f32() + line.descender.to_f32()) / 2.0 * self.ems_per_unit
    }

    /// The glyphs of a run in one script and direction, from left to right.
    pub(super) fn shape(&self, run: &str, is_right_to_left: bool) -> Vec<Glyph> {
        let mut buffer = Buffer::new();
        buffer.push_str(run);
        buffer.set_direction(if is_right_to_left { Direction::RightToLeft } else { Direction::LeftToRight });
        buffer.guess_segment_properties();
        if harfrust::shape(&ShaperFont::new(&self.font), &mut buffer, ShapeOptions::new()).is_err() {
            return Vec::new();
        }
        let glyphs = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
        glyphs
            .map(|(info, place)| Glyph {
                id: info.glyph_id,
                cluster: info.cluster as usize,
                offset: Vec2::new(place.x_offset.into(), -f64::from(place.y_offset)) * self.ems_per_unit,
                advance: f64::from(place.x_advance) * self.ems_per_unit,
            })
            .collect()
    }

    pub(super) fn draw(&self, id: u32, size: f64) -> Option<Picture> {
        let outline = Affine::scale(size) * self.outline(id);
        let bounds = outline.bounding_box();
        (!outline.is_empty()).then(|| Style::plain(Color::WHITE).draw(Arc::new(outline), bounds))
    }

    /// Empty for a space.
    fn outline(&self, id: u32) -> BezPath {
        let mut pen = Pen(BezPath::new());
        let glyphs = self.font.outline_glyphs();
        let drawn = glyphs
            .get(id.into())
            .map(|glyph| glyph.draw(&DrawOptions::default(), DrawMemory::Scratch, &mut pen));
        match drawn {
            Some(Ok(_)) => Affine::scale_non_uniform(self.ems_per_unit, -self.ems_per_unit) * pen.0,
            _ => BezPath::new(),
        }
    }
}

struct Pen(BezPath);

impl PathSink for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.0.quad_to((x1, y1), (x, y));
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.0.curve_to((x1, y1), (x2, y2), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}
