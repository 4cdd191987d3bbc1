//! Draws a vector mask, which is also the outline of a shape layer.

use tiny_skia::{FillRule, PathBuilder, Point, Transform};

use super::cursor::Cursor;
use crate::{
    assets::{
        ReadError,
        painting::Mask,
        patch::{Area, Patch},
    },
    limits,
};

const RECORD_BYTES: usize = 26;
const INVERTED: u32 = 1;
const DISABLED: u32 = 4;
const EXCLUDE: i16 = 0;
const SUBTRACT: i16 = 2;
const INTERSECT: i16 = 3;
/// A loop that belongs with the one before it, as the hole of a letter does.
const CONTINUE: i16 = -1;
const WINDS: u16 = 2;

pub(super) struct Outline {
    shapes: Vec<Shape>,
    is_inverted: bool,
    /// Whether it shows everything if it has no shapes.
    starts_full: bool,
    canvas: Area,
}

struct Shape {
    /// How it joins those before it.
    operation: i16,
    rule: FillRule,
    loops: Vec<Loop>,
}

struct Loop {
    /// Each is a handle, a point and another handle, in pixels.
    knots: Vec<[Point; 3]>,
    /// If so, a straight line joins its ends.
    is_open: bool,
}

impl Outline {
    /// `None` if the mask is turned off.
    pub(super) fn read(mut block: Cursor<'_>, size: [u32; 2]) -> Result<Option<Self>, ReadError> {
        block.take(4)?;
        let flags = block.long()?;
        limits::PATH_SEGMENTS.check(block.rest().len() / RECORD_BYTES)?;
        let is_inverted = flags & INVERTED != 0;
        let mut outline =
            Self { shapes: Vec::new(), is_inverted, starts_full: false, canvas: Area::of_canvas(size) };
        while let Ok(mut record) = block.take(RECORD_BYTES) {
            match record.word()? {
                0 => outline.start_loop(record, false)?,
                3 => outline.start_loop(record, true)?,
                1 | 2 | 4 | 5 => {
                    let knot =
                        [point(&mut record, size)?, point(&mut record, size)?, point(&mut record, size)?];
                    if let Some(Loop { knots, .. }) =
                        outline.shapes.last_mut().and_then(|shape| shape.loops.last_mut())
                    {
                        knots.push(knot);
                    }
                }
                8 => outline.starts_full = record.word()? == 1,
                _ => {}
            }
        }
        Ok((flags & DISABLED == 0).then_some(outline))
    }

    fn start_loop(&mut self, mut record: Cursor<'_>, is_open: bool) -> Result<(), ReadError> {
        let started = Loop { knots: Vec::new(), is_open };
        record.take(2)?;
        let operation = record.word()?.cast_signed();
        let rule = if record.word()? == WINDS { FillRule::Winding } else { FillRule::EvenOdd };
        match self.shapes.last_mut().filter(|_| operation == CONTINUE) {
            Some(shape) => shape.loops.push(started),
            None => self.shapes.push(Shape { operation, rule, loops: vec![started] }),
        }
        Ok(())
    }

    /// How many pixels it takes to draw.
    pub(super) fn cost_in_pixels(&self) -> usize {
        self.area().pixel_count() * self.shapes.len()
    }

    /// The part of the canvas that holds all its shapes.
    fn area(&self) -> Area {
        let points = self.shapes.iter().flat_map(|shape| &shape.loops).flat_map(|one| &one.knots).flatten();
        let pixels = points.map(|point| Area::new([point.x, point.y].map(|at| at.floor() as i64), [1, 1]));
        pixels.fold(Area::default(), Area::union).intersect(self.canvas)
    }

    pub(super) fn mask(&self) -> Mask {
        let starts_full = self
            .shapes
            .first()
            .map_or(self.starts_full, |first| [SUBTRACT, INTERSECT].contains(&first.operation));
        let mut outside = if starts_full { u8::MAX } else { 0 };
        let mut levels = Patch::filled(self.area(), outside);
        for shape in &self.shapes {
            levels.combine(&shape.coverage(levels.area), |level, cover| *level = shape.join(*level, cover));
            outside = shape.join(outside, 0);
        }
        if self.is_inverted {
            levels.pixels.iter_mut().chain([&mut outside]).for_each(|level| *level = !*level);
        }
        Mask { levels, outside }
    }
}

impl Shape {
    fn coverage(&self, area: Area) -> Patch<u8> {
        let mut path = PathBuilder::new();
        for Loop { knots, is_open } in &self.loops {
            let Some([_, start, _]) = knots.first() else { continue };
            path.move_to(start.x, start.y);
            let ends = knots.iter().cycle().skip(1).take(knots.len() - usize::from(*is_open));
            for ([.., leaving], [arriving, end, _]) in knots.iter().zip(ends) {
                path.cubic_to(leaving.x, leaving.y, arriving.x, arriving.y, end.x, end.y);
            }
            path.close();
        }
        let Some((mut mask, path)) =
            tiny_skia::Mask::new(area.width() as u32, area.height() as u32).zip(path.finish())
        else {
            return Patch::filled(area, 0);
        };
        mask.fill_path(
            &path,
            self.rule,
            true,
            Transform::from_translate(-area.left as f32, -area.top as f32),
        );
        Patch { area, pixels: mask.take() }
    }

    fn join(&self, level: u8, cover: u8) -> u8 {
        match self.operation {
            EXCLUDE => level.abs_diff(cover),
            SUBTRACT => level.saturating_sub(cover),
            INTERSECT => level.min(cover),
            _ => level.saturating_add(cover),
        }
    }
}

/// Each coordinate is a share of the canvas, with 24 bits after the point.
fn point(record: &mut Cursor<'_>, [width, height]: [u32; 2]) -> Result<Point, ReadError> {
    let mut pixels = |side: u32| {
        record
            .long()
            .map(|share| (f64::from(share.cast_signed()) / f64::from(1 << 24) * f64::from(side)) as f32)
    };
    let y = pixels(height)?;
    Ok(Point::from_xy(pixels(width)?, y))
}
