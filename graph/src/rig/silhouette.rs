//! Where a part's art is not clear, on a coarse grid.

use kurbo::{Affine, Line, ParamCurve, Point, Rect, Vec2};

use crate::{Picture, limits};

/// The cells along the art's longer side.
const CELLS: f64 = 128.0;
/// Smaller cells would be less than the reach of a texel's filter.
const MIN_CELL_PX: f64 = 0.5;
/// The empty cells round the art, into which it may be grown.
const PADDING: f64 = 5.0;

/// Cells that are on or off, row by row.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub(super) size: [i32; 2],
    cells: Vec<bool>,
}

#[derive(Debug, Default)]
pub(super) struct Silhouette {
    /// It errs towards covered.
    pub(super) grid: Grid,
    /// From cells to rig space.
    pub(super) to_rig: Affine,
    /// In cells, what a mesh must stay inside to be painted with the art's own texture.
    pub(super) limit: Rect,
}

impl Grid {
    pub(super) fn is_on(&self, x: i32, y: i32) -> bool {
        let [width, height] = self.size;
        (0..width).contains(&x) && (0..height).contains(&y) && self.cells[(y * width + x) as usize]
    }

    pub(super) fn is_on_at(&self, point: Point) -> bool {
        point.is_finite() && self.is_on(point.x.floor() as i32, point.y.floor() as i32)
    }

    /// The column and row of each cell that is on.
    pub(super) fn cells_on(&self) -> impl Iterator<Item = [i32; 2]> {
        let width = self.size[0];
        (0..)
            .zip(&self.cells)
            .filter(|(_, is_on)| **is_on)
            .map(move |(index, _)| [index % width, index / width])
    }

    /// With every cell on that is within `reach` cells of one that is.
    pub(super) fn grown(&self, reach: f64) -> Self {
        let span = -(reach as i32)..=reach as i32;
        let offsets = span.clone().flat_map(|y| span.clone().map(move |x| [x, y]));
        let disc: Vec<[i32; 2]> =
            offsets.filter(|[x, y]| f64::from(x * x + y * y) <= reach * reach).collect();
        let [width, height] = self.size;
        let is_near = |index: i32| disc.iter().any(|[x, y]| self.is_on(index % width + x, index / width + y));
        Self { size: self.size, cells: (0..width * height).map(is_near).collect() }
    }

    fn switch_on(&mut self, area: Rect) {
        let [width, height] = self.size;
        let Rect { x0, y0, x1, y1 } = area.expand();
        for y in (y0 as i32).max(0)..(y1 as i32).min(height) {
            for x in (x0 as i32).max(0)..(x1 as i32).min(width) {
                self.cells[(y * width + x) as usize] = true;
            }
        }
    }
}

impl Silhouette {
    pub(super) fn of(art: &Picture) -> Self {
        // The grid of a lone sprite lies along its sides, so that a mesh can end exactly at them.
        let (to_rig, sprite) =
            art.sprite_axes().map_or((Affine::IDENTITY, None), |(axes, own)| (axes, Some(own)));
        let patches = art.painted_patches(to_rig.inverse());
        let bounds = patches.iter().copied().reduce(|a, b| a.union(b));
        let is_in_reach = |bounds: &Rect| bounds.size().max_side() <= limits::COORDINATE.max() as f64;
        let Some(bounds) =
            bounds.filter(|bounds| bounds.is_finite() && bounds.area() > 0.0).filter(is_in_reach)
        else {
            return Self::default();
        };
        let cell = (bounds.size().max_side() / CELLS).max(MIN_CELL_PX);
        let to_cells = Affine::translate(-bounds.origin().to_vec2())
            .then_scale(cell.recip())
            .then_translate(Vec2::splat(PADDING));
        let size =
            [bounds.width(), bounds.height()].map(|side| ((side / cell).ceil() + 2.0 * PADDING) as i32);
        let mut grid = Grid { size, cells: vec![false; (size[0] * size[1]) as usize] };
        patches.into_iter().for_each(|patch| grid.switch_on(to_cells.transform_rect_bbox(patch)));
        let whole = Rect::new(0.0, 0.0, size[0].into(), size[1].into());
        let limit = sprite.map_or(whole, |own| to_cells.transform_rect_bbox(own).intersect(whole));
        Self { grid, to_rig: to_rig * to_cells.inverse(), limit }
    }

    pub(super) fn covers(&self, point: Point) -> bool {
        self.grid.is_on_at(self.to_rig.inverse() * point)
    }

    /// In square pixels.
    pub(super) fn area(&self) -> f64 {
        self.grid.cells_on().count() as f64 * self.to_rig.determinant().abs()
    }

    /// Whether a place, in cells, is in the margin that a fitted mesh leaves round the art.
    fn is_beside_art(&self, place: Point) -> bool {
        let span = || (-PADDING as i32..=PADDING as i32).map(f64::from);
        span().any(|y| span().any(|x| self.grid.is_on_at(place + Vec2::new(x, y))))
    }

    /// How much of a line crosses clear space between one piece of the art, with its margin, and another, in pixels.
    pub(super) fn gap_along(&self, line: Line) -> f64 {
        let in_cells = self.to_rig.inverse() * line;
        let steps = in_cells.length().ceil().clamp(1.0, 2.0 * CELLS);
        let on_art =
            (0..=steps as u32).filter(|step| self.grid.is_on_at(in_cells.eval(f64::from(*step) / steps)));
        let leading =
            |step: u32| if self.is_beside_art(in_cells.p0) { step.saturating_sub(PADDING as u32) } else { 0 };
        let (_, clear) = on_art.fold((None, 0), |(last, clear), step| {
            (Some(step), clear + last.map_or_else(|| leading(step), |last| step - last - 1))
        });
        f64::from(clear) * line.length() / steps
    }
}
