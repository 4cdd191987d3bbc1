//! One image of a sheet.

use flipwire_graph::Cell;

/// One image of a [`Sheet`](crate::Sheet).
#[derive(Debug)]
pub struct Page {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Page {
    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// sRGB pixels with straight alpha, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub(crate) fn filled(size: [u32; 2], pixel: [u8; 4]) -> Self {
        Self { size, pixels: vec![pixel; size[0] as usize * size[1] as usize] }
    }

    /// In a sprite that `is_filtered`, a clear pixel takes a neighbour's colour. An engine that filters
    /// straight alpha would otherwise draw a dark fringe.
    pub(crate) fn paint(&mut self, sprite: &[[u8; 4]], cell: Cell, rim: u32, is_filtered: bool) {
        const NEIGHBOURS: [[i64; 2]; 8] =
            [[-1, 0], [1, 0], [0, -1], [0, 1], [-1, -1], [1, -1], [-1, 1], [1, 1]];
        let [width, height] = cell.size.map(i64::from);
        let [left, top] = cell.origin.map(i64::from);
        let rim = i64::from(rim);
        let inside = |x: i64, y: i64| (x.clamp(0, width - 1), y.clamp(0, height - 1));
        let read = |(x, y): (i64, i64)| sprite[(y * width + x) as usize];
        for (x, y) in (-rim..height + rim).flat_map(|y| (-rim..width + rim).map(move |x| (x, y))) {
            let own @ (column, row) = inside(x, y);
            let mut pixel = read(own);
            if is_filtered && pixel[3] == 0 {
                let mut near = NEIGHBOURS.iter().map(|[dx, dy]| read(inside(column + dx, row + dy)));
                pixel = near.find(|near| near[3] > 0).map_or(pixel, |[r, g, b, _]| [r, g, b, 0]);
            }
            self.pixels[((top + y) * i64::from(self.size[0]) + left + x) as usize] = pixel;
        }
    }
}
