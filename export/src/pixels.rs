//! Rectangles of pixels with straight alpha.

use flipwire_gpu::Frame;
use flipwire_graph::Cell;

/// The smallest cell that holds every pixel for whose index `counts` is true.
pub(crate) fn bounds([width, height]: [u32; 2], counts: impl Fn(usize) -> bool) -> Option<Cell> {
    let spans = (0..height).filter_map(|y| {
        let counts = |x: &u32| counts(y as usize * width as usize + *x as usize);
        Some([(0..width).find(counts)?, y, (0..width).rfind(counts)?, y])
    });
    let [left, top, right, bottom] = spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;
    Some(Cell { origin: [left, top], size: [right - left + 1, bottom - top + 1] })
}

/// The part of `frame` to store if `before` is still on screen; at least a pixel.
pub(crate) fn changed(frame: &Frame, before: Option<&Frame>) -> Cell {
    let Some(before) = before else { return whole(frame) };
    bounds(frame.size(), |at| frame.pixels()[at] != before.pixels()[at]).unwrap_or(ONE_PIXEL)
}

pub(crate) const ONE_PIXEL: Cell = Cell { origin: [0, 0], size: [1, 1] };

pub(crate) fn whole(frame: &Frame) -> Cell {
    Cell { origin: [0, 0], size: frame.size() }
}

pub(crate) fn cropped(frame: &Frame, cell: Cell) -> Vec<[u8; 4]> {
    part(frame.pixels(), frame.size()[0], cell)
}

/// The pixels of `cell`, from rows of `stride` pixels.
pub(crate) fn part<T: Copy>(pixels: &[T], stride: u32, cell: Cell) -> Vec<T> {
    let [[left, top], [width, height]] =
        [cell.origin, cell.size].map(|pair| pair.map(|pixels| pixels as usize));
    let rows = pixels.chunks(stride as usize).skip(top).take(height);
    rows.map(|row| &row[left..][..width]).collect::<Vec<_>>().concat()
}

/// Gives each clear pixel within `reach` of the picture the colour that is nearest to it, and leaves it clear.
/// Whatever then mixes neighbouring colours with no regard to alpha adds no dark rim.
pub(crate) fn bleed(pixels: &mut [[u8; 4]], width: usize, reach: u32) {
    let count = pixels.len();
    let neighbours = |at: usize| {
        let left = (!at.is_multiple_of(width)).then(|| at - 1);
        let right = (!(at + 1).is_multiple_of(width)).then_some(at + 1);
        let below = (at + width < count).then_some(at + width);
        [left, right, at.checked_sub(width), below].into_iter().flatten()
    };
    let mut has_color: Vec<bool> = pixels.iter().map(|pixel| pixel[3] > 0).collect();
    let mut edge: Vec<usize> = (0..count).filter(|at| has_color[*at]).collect();
    for _ in 0..reach {
        for from in std::mem::take(&mut edge) {
            let [r, g, b, _] = pixels[from];
            for to in neighbours(from) {
                if !has_color[to] {
                    has_color[to] = true;
                    pixels[to] = [r, g, b, 0];
                    edge.push(to);
                }
            }
        }
    }
}
