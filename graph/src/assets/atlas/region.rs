//! One frame of an atlas.

use kurbo::{Point, Rect, Size, Vec2};

use super::{AtlasError, FrameError, number_list};
use crate::{
    Cell, Time,
    assets::{Cel, CelImage, Pixels, ReadError, cutout::Cutout},
    limits,
};

/// A number that a script has worked out may fall this far short of the whole one that it means.
const SLACK: f64 = 1e-3;

#[derive(Clone, Default)]
pub(super) struct Region {
    pub(super) name: String,
    pub(super) page: usize,
    /// Its top left corner on the page.
    pub(super) origin: Point,
    /// Before any turn.
    pub(super) size: Size,
    /// How far clockwise it is stored.
    pub(super) quarter_turns: u8,
    /// The size before trimming, if it was trimmed.
    pub(super) full_size: Option<Size>,
    /// How much was trimmed off its left and its top.
    pub(super) offset: Vec2,
    pub(super) delay: Option<Time>,
    /// As a fraction of the full size, from the top left.
    pub(super) pivot: Option<Vec2>,
    pub(super) polygon: Polygon,
}

/// The part of its rectangle that belongs to a frame. With no triangles, that is all of it.
#[derive(Clone, Default)]
pub(super) struct Polygon {
    /// On the page.
    pub(super) corners: Vec<[f64; 2]>,
    /// Indices of corners.
    pub(super) triangles: Vec<[f64; 3]>,
}

/// A size on the page as it was before the turn, or the other way round.
pub(super) fn turned(size: Size, quarter_turns: u8) -> Size {
    if quarter_turns % 2 == 1 { Size::new(size.height, size.width) } else { size }
}

impl Region {
    pub(super) fn untrimmed_size(&self) -> Size {
        self.full_size.unwrap_or(self.size)
    }

    pub(super) fn cel(&self, page: Pixels, file: &str) -> Result<Cel, ReadError> {
        let size = self.untrimmed_size();
        let pivot = self.pivot.map(|share| Point::new(share.x * size.width, share.y * size.height));
        let reach = [size.to_vec2(), self.offset, pivot.unwrap_or_default().to_vec2()].map(Vec2::length);
        if !reach.iter().all(|reach| *reach <= limits::COORDINATE.max() as f64) {
            return Err(FrameError::TooFar.in_frame(&self.name));
        }
        let covered = Rect::from_origin_size(self.offset.to_point(), self.size);
        Ok(Cel { covered, delay: self.delay, pivot, ..Cel::new(self.image(page, file)?, size) })
    }

    fn image(&self, page: Pixels, file: &str) -> Result<CelImage, ReadError> {
        let Self { name, origin, quarter_turns, .. } = self;
        let stored = turned(self.size, *quarter_turns);
        let [width, height] = page.size().map(f64::from);
        let fits = |start: f64, length: f64, room: f64| {
            start > -SLACK && length >= 0.0 && start + length < room + SLACK
        };
        if !fits(origin.x, stored.width, width) || !fits(origin.y, stored.height, height) {
            let error =
                AtlasError::OutsidePage { name: name.clone(), file: file.to_owned(), size: page.size() };
            return Err(error.into());
        }
        let whole = |pair: [f64; 2]| pair.map(|pixels| (pixels + SLACK) as u32);
        let cell = Cell { origin: whole([origin.x, origin.y]), size: whole([stored.width, stored.height]) };
        let cell = cell.inside(page.size());
        let quarter_turns = *quarter_turns;
        if self.polygon.triangles.is_empty() {
            return Ok(CelImage::Pixels { pixels: page, cell, quarter_turns, file: file.to_owned() });
        }
        let triangles = self.polygon.triangles().map_err(|error| error.in_frame(name))?;
        let pixels = page.cut_out(Cutout::new(cell, triangles));
        Ok(CelImage::Pixels {
            pixels,
            cell: Cell { origin: [0, 0], ..cell },
            quarter_turns,
            file: String::new(),
        })
    }
}

impl Polygon {
    /// From the lists of numbers that TexturePacker writes in XML. `text_of` finds one by its name.
    pub(super) fn read<'a>(text_of: impl Fn(&'static str) -> Option<&'a str>) -> Result<Self, FrameError> {
        let list = |name: &'static str| {
            number_list(text_of(name).unwrap_or_default()).ok_or(FrameError::NotNumbers(name))
        };
        let corners: Vec<[f64; 2]> = list("verticesUV")?.as_chunks().0.to_vec();
        let triangles: Vec<[f64; 3]> = list("triangles")?.as_chunks().0.to_vec();
        Ok(Self { corners, triangles })
    }

    fn triangles(&self) -> Result<Vec<[Point; 3]>, FrameError> {
        limits::CORNERS.check(self.triangles.len()).map_err(FrameError::PolygonTooLarge)?;
        let corner = |index: f64| match self.corners.get(index as usize) {
            Some(&[x, y]) if x.abs().max(y.abs()) <= 2.0 * limits::IMAGE_SIDE.max() as f64 => {
                Ok(Point::new(x, y))
            }
            _ => Err(FrameError::NoCorner(index)),
        };
        self.triangles.iter().map(|&[a, b, c]| Ok([corner(a)?, corner(b)?, corner(c)?])).collect()
    }
}
