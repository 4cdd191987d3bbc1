//! Packs rectangles with the maximal rectangles method, and never turns one.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::PageLimits;

/// About how many rectangles may be placed in all, while trying widths.
const EFFORT: usize = 12_000;
const MAX_WIDTHS: usize = 48;

/// Left, top, right and bottom.
type Area = [u32; 4];

/// The smallest page that was found, and the corners on it. There are none if the largest page is too small.
pub(super) fn tightly(sizes: &[[u32; 2]], page_limits: PageLimits) -> ([u32; 2], Vec<[u32; 2]>) {
    let area: f64 = sizes.iter().map(|size| f64::from(size[0]) * f64::from(size[1])).sum();
    let widest = sizes.iter().map(|size| size[0]).max().unwrap_or(1);
    let tries = (EFFORT / sizes.len().max(1)).clamp(2, MAX_WIDTHS);
    let share = |step: usize| 0.7 + 0.9 * (step as f64 + 0.5) / tries as f64;
    let widths = (0..tries).map(|step| page_limits.rounded(((area.sqrt() * share(step)) as u32).max(widest)));
    let mut widths: Vec<u32> =
        widths.chain([page_limits.max_side]).map(|width| width.min(page_limits.max_side)).collect();
    widths.dedup();
    let attempt = |width: u32| {
        let corners: Vec<[u32; 2]> =
            into(sizes, [width, page_limits.max_side]).into_iter().collect::<Option<_>>()?;
        let reach =
            |axis: usize| corners.iter().zip(sizes).map(|(corner, size)| corner[axis] + size[axis]).max();
        Some(([0, 1].map(|axis| page_limits.rounded(reach(axis).unwrap_or(1))), corners))
    };
    // A long strip wastes least, but nears texture limits sooner and is hard to look at.
    let cost = |&[width, height]: &[u32; 2]| {
        let long = u64::from(width.max(height));
        let short = u64::from(width.min(height));
        (long * short.max(long / 3), long)
    };
    widths.into_par_iter().filter_map(attempt).min_by_key(|(size, _)| cost(size)).unwrap_or_default()
}

/// The corner of each rectangle that fits. The tallest go first, each as near the top as it can.
pub(super) fn into(sizes: &[[u32; 2]], [width, height]: [u32; 2]) -> Vec<Option<[u32; 2]>> {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse((sizes[index][1], sizes[index][0])));
    let smallest = [0, 1].map(|axis| sizes.iter().map(|size| size[axis]).min().unwrap_or(1));
    let mut free = vec![[0, 0, width, height]];
    let mut corners = vec![None; sizes.len()];
    for index in order {
        let size = sizes[index];
        let spot = free.iter().filter(|area| holds(**area, size)).min_by_key(|area| (area[1], area[0]));
        if let Some(&[left, top, ..]) = spot {
            corners[index] = Some([left, top]);
            occupy(&mut free, [left, top, left + size[0], top + size[1]], smallest);
        }
    }
    corners
}

/// Replaces each free area that `taken` cuts by the largest ones that are left round it.
fn occupy(free: &mut Vec<Area>, taken @ [left, top, right, bottom]: Area, smallest: [u32; 2]) {
    let overlaps =
        |area: &mut Area| (0..2).all(|axis| area[axis] < taken[axis + 2] && taken[axis] < area[axis + 2]);
    let around = |[l, t, r, b]: Area| [[l, t, left, b], [right, t, r, b], [l, t, r, top], [l, bottom, r, b]];
    let mut pieces: Vec<Area> =
        free.extract_if(.., overlaps).flat_map(around).filter(|piece| holds(*piece, smallest)).collect();
    pieces.sort_by_key(|[l, t, r, b]| Reverse(r - l + b - t));
    for piece in pieces {
        let contains =
            |area: &Area| (0..2).all(|axis| area[axis] <= piece[axis] && piece[axis + 2] <= area[axis + 2]);
        if !free.iter().rev().any(contains) {
            free.push(piece);
        }
    }
}

fn holds([left, top, right, bottom]: Area, [width, height]: [u32; 2]) -> bool {
    left + width <= right && top + height <= bottom
}
