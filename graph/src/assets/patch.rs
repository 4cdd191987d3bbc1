//! Pixels that cover a part of a canvas.

use kurbo::Rect;

/// Whole pixels of a canvas, or beyond it. The right and bottom edges lie outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Area {
    pub(super) left: i64,
    pub(super) top: i64,
    pub(super) right: i64,
    pub(super) bottom: i64,
}

impl Area {
    pub(super) fn new([left, top]: [i64; 2], [width, height]: [u32; 2]) -> Self {
        Self { left, top, right: left + i64::from(width), bottom: top + i64::from(height) }
    }

    pub(super) fn of_canvas(size: [u32; 2]) -> Self {
        Self::new([0, 0], size)
    }

    pub(super) fn width(self) -> usize {
        (self.right - self.left).max(0) as usize
    }

    pub(super) fn height(self) -> usize {
        (self.bottom - self.top).max(0) as usize
    }

    pub(super) fn pixel_count(self) -> usize {
        self.width().saturating_mul(self.height())
    }

    pub(super) fn is_empty(self) -> bool {
        self.pixel_count() == 0
    }

    /// The default if they do not meet.
    pub(super) fn intersect(self, other: Self) -> Self {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if shared.is_empty() { Self::default() } else { shared }
    }

    pub(super) fn union(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return if self.is_empty() { other } else { self };
        }
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub(super) fn to_rect(self) -> Rect {
        Rect::new(self.left as f64, self.top as f64, self.right as f64, self.bottom as f64)
    }
}

/// A value for each pixel of an area, row by row. By default that is a colour with straight alpha.
#[derive(Clone, Default)]
pub(super) struct Patch<T = [u8; 4]> {
    pub(super) area: Area,
    pub(super) pixels: Vec<T>,
}

impl<T: Copy> Patch<T> {
    pub(super) fn filled(area: Area, value: T) -> Self {
        Self { area, pixels: vec![value; area.pixel_count()] }
    }

    /// The rows of `part`, which must lie inside or be empty.
    pub(super) fn rows(&self, part: Area) -> impl Iterator<Item = &[T]> {
        let [left, top] = self.offset_of(part);
        let rows = self.pixels.chunks_exact(self.area.width().max(1)).skip(top).take(part.height());
        rows.map(move |row| &row[left..left + part.width()])
    }

    /// As [`rows`](Self::rows).
    pub(super) fn rows_mut(&mut self, part: Area) -> impl Iterator<Item = &mut [T]> {
        let [left, top] = self.offset_of(part);
        let rows = self.pixels.chunks_exact_mut(self.area.width().max(1)).skip(top).take(part.height());
        rows.map(move |row| &mut row[left..left + part.width()])
    }

    fn offset_of(&self, part: Area) -> [usize; 2] {
        let offset = [part.left - self.area.left, part.top - self.area.top];
        if part.is_empty() { [0, 0] } else { offset.map(|side| side as usize) }
    }

    /// Changes each pixel that `other` covers too.
    pub(super) fn combine<U: Copy>(&mut self, other: &Patch<U>, mut change: impl FnMut(&mut T, U)) {
        let shared = self.area.intersect(other.area);
        for (row, others) in self.rows_mut(shared).zip(other.rows(shared)) {
            row.iter_mut().zip(others).for_each(|(own, other)| change(own, *other));
        }
    }

    /// The same pixels, cut down or padded with `outside` to cover another area.
    pub(super) fn covering(self, area: Area, outside: T) -> Self {
        if area == self.area {
            return self;
        }
        let mut moved = Self::filled(area, outside);
        moved.combine(&self, |own, other| *own = other);
        moved
    }

    pub(super) fn cropped(self, to: Area) -> Self
    where
        T: Default,
    {
        let area = self.area.intersect(to);
        self.covering(area, T::default())
    }
}

impl Patch {
    /// Without its clear border.
    pub(super) fn trimmed(self) -> Self {
        let shows = |pixel: &[u8; 4]| pixel[3] > 0;
        let spans = (self.area.top..).zip(self.rows(self.area)).filter_map(|(top, row)| {
            let left = self.area.left + row.iter().position(shows)? as i64;
            let right = self.area.left + row.iter().rposition(shows)? as i64 + 1;
            Some(Area { left, top, right, bottom: top + 1 })
        });
        let shown = spans.fold(Area::default(), Area::union);
        self.covering(shown, [0; 4])
    }
}
