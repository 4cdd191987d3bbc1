//! Packs images onto one page, for a mesh.

use std::collections::BTreeSet;

use flipwire_graph::{Cell, limits};

use super::{Page, PageLimits, Sprites, pack};
use crate::{Export, ExportError};

/// Nearly every graphics chip takes this, and one page has nowhere to spill to.
const MAX_SIDE: u32 = 8192;

/// The page, and the cell of each of the `wanted` sprites.
pub(crate) fn atlas(
    sprites: &Sprites,
    wanted: &[usize],
    export: &Export,
) -> Result<(Page, Vec<Cell>), ExportError> {
    let mut options = export.sheet.clone();
    options.max_size.get_or_insert(MAX_SIDE);
    let page_limits = PageLimits::new(&options, false, sprites)?;
    let distinct: Vec<usize> = wanted.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
    let sizes: Vec<[u32; 2]> =
        distinct.iter().map(|&index| page_limits.with_rim(sprites[index].size)).collect();
    let (size, corners) = pack::tightly(&sizes, page_limits);
    if corners.len() < sizes.len() {
        return Err(ExportError::Unsuitable(format!(
            "the images do not fit on one atlas of {} px; lower the rate or the scale, raise the maximum size, or \
             export a sheet",
            page_limits.max_side
        )));
    }
    limits::SHEET_PIXELS.check(u64::from(size[0]) * u64::from(size[1]))?;
    let mut page = Page::filled(size, [0; 4]);
    let is_filtered = !export.is_pixel_art();
    let place = |(&index, corner): (&usize, [u32; 2])| {
        let cell = page_limits.place(0, corner, sprites[index].size).cell;
        page.paint(&sprites[index].pixels, cell, page_limits.rim, is_filtered);
        cell
    };
    let cells: Vec<Cell> = distinct.iter().zip(corners).map(place).collect();
    Ok((page, wanted.iter().map(|index| cells[distinct.partition_point(|other| other < index)]).collect()))
}
