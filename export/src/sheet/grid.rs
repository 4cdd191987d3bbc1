//! Lays frames out in equal cells.

use super::{Clip, Layout, PageLimits, Sprites};

/// Each clip starts a row. One clip alone is folded into a rough square.
pub(super) fn lay(
    clips: &[Clip],
    sprites: &Sprites,
    page_limits: PageLimits,
    columns: Option<u32>,
) -> Layout {
    let cell = page_limits.with_rim(sprites.largest());
    let [most_columns, rows_per_page] = cell.map(|side| page_limits.max_side / side);
    let longest = clips.iter().map(|clip| clip.frames.len() as u32).max().unwrap_or(1);
    let natural = if clips.len() > 1 { longest } else { f64::from(longest).sqrt().ceil() as u32 };
    let columns = columns.unwrap_or(natural).clamp(1, most_columns);
    let mut places = Vec::new();
    let mut rows = 0;
    for clip in clips {
        let place = |(index, frame): (u32, &super::ClipFrame)| {
            let row = rows + index / columns;
            let corner = [index % columns * cell[0], row % rows_per_page * cell[1]];
            page_limits.place((row / rows_per_page) as usize, corner, sprites[frame.sprite].size)
        };
        places.push((0..).zip(&clip.frames).map(place).collect());
        rows += (clip.frames.len() as u32).div_ceil(columns);
    }
    let size = |first_row: u32| {
        [columns * cell[0], (rows - first_row).min(rows_per_page) * cell[1]]
            .map(|side| page_limits.rounded(side))
    };
    Layout { sizes: (0..rows).step_by(rows_per_page as usize).map(size).collect(), places }
}
