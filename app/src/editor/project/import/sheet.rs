//! Guesses how a sprite sheet is cut.

use flipwire_graph::Bitmap;

const MIN_CELL: u32 = 6;
const MAX_CELLS: u32 = 256;

/// How a picture may be cut.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    /// The size of a frame.
    pub(super) cell: [u32; 2],
    /// Whether clear gaps show it, and not only the picture's shape, which a limb may have too.
    pub(super) has_gaps: bool,
}

/// The finest even grid whose lines run through clear gaps, or else the squares of a strip.
pub(super) fn guess_cut(bitmap: &Bitmap) -> Option<Cut> {
    let size @ [width, height] = bitmap.size();
    let mut is_drawn = size.map(|side| vec![false; side as usize]);
    for (index, _) in bitmap.pixels().iter().enumerate().filter(|(_, pixel)| pixel[3] > 0) {
        is_drawn[0][index % width as usize] = true;
        is_drawn[1][index / width as usize] = true;
    }
    let cells = |axis: usize| {
        let fits = |count: &u32| {
            let bands: Vec<&[bool]> = is_drawn[axis].chunks((size[axis] / count) as usize).collect();
            let is_parted =
                |[before, after]: &[&[bool]; 2]| before.last() != Some(&true) || after.first() != Some(&true);
            size[axis].is_multiple_of(*count)
                && bands.iter().all(|band| band.contains(&true))
                && bands.array_windows().all(is_parted)
        };
        (2..=MAX_CELLS.min(size[axis] / MIN_CELL)).rfind(fits).unwrap_or(1)
    };
    let short = width.min(height);
    let long = width.max(height);
    let is_strip = long.is_multiple_of(short) && short >= MIN_CELL;
    let grid = [cells(0), cells(1)];
    let cell = match grid {
        [1, 1] => (is_strip && long / short >= 3).then_some([short; 2]),
        // Frames that touch here and there hide some of the gaps.
        [across, 1] if is_strip && width > height && (long / short).is_multiple_of(across) => {
            Some([short; 2])
        }
        // A face may have a gap across it too, but its halves are unlike.
        [across, down] if across * down == 2 && width == height => {
            Some([width / across, height / down]).filter(|cell| are_halves_alike(bitmap, *cell))
        }
        [across, down] => Some([width / across, height / down]),
    };
    cell.map(|cell| Cut { cell, has_gaps: grid != [1, 1] })
}

/// How many cells there are, up to the last that is drawn on.
pub(super) fn used_cells(bitmap: &Bitmap, cell: [u32; 2]) -> usize {
    let width = bitmap.size()[0] as usize;
    let [across, down] = cell.map(|side| side as usize);
    let drawn = bitmap.pixels().iter().enumerate().filter(|(_, pixel)| pixel[3] > 0);
    let last = drawn.map(|(index, _)| index / width / down * (width / across) + index % width / across).max();
    last.map_or(bitmap.pixels().len() / (across * down), |last| last + 1)
}

/// Whether the two cells, laid one on the other, share half of what either draws.
fn are_halves_alike(bitmap: &Bitmap, [across, down]: [u32; 2]) -> bool {
    let [width, height] = bitmap.size();
    let is_drawn = |x: u32, y: u32| bitmap.pixels()[(y * width + x) as usize][3] > 0;
    let mut both = 0;
    let mut either = 0;
    for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x, y))) {
        let first = is_drawn(x, y);
        let second = is_drawn(x + width - across, y + height - down);
        both += u32::from(first && second);
        either += u32::from(first || second);
    }
    2 * both >= either
}
