//! Makes the pixels of mipmaps and shapes.

use flipwire_graph::{Bitmap, Cell};

/// A cell at a size no larger than its own, each pixel the average of the area that it covers.
pub(super) fn shrunk(bitmap: &Bitmap, cell: Cell, size: [u32; 2]) -> Vec<[u8; 4]> {
    let row = |y: u32| {
        let start = (cell.origin[1] + y) as usize * bitmap.size()[0] as usize + cell.origin[0] as usize;
        &bitmap.pixels()[start..start + cell.size[0] as usize]
    };
    if size == cell.size {
        return (0..size[1]).flat_map(row).copied().collect();
    }
    let area = u64::from(cell.size[0]) * u64::from(cell.size[1]);
    let average = |x: u32, y: u32| {
        let mut sum = [0_u64; 4];
        for (source_y, height) in covered(y, cell.size[1], size[1]) {
            for (source_x, width) in covered(x, cell.size[0], size[0]) {
                let pixel = row(source_y)[source_x as usize];
                sum =
                    std::array::from_fn(|channel| sum[channel] + u64::from(pixel[channel]) * width * height);
            }
        }
        sum.map(|channel| ((channel + area / 2) / area) as u8)
    };
    (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| average(x, y))).collect()
}

/// The source pixels under one target pixel, with weights that add up to `from`.
fn covered(index: u32, from: u32, to: u32) -> impl Iterator<Item = (u32, u64)> {
    let start = index * from;
    let end = (index + 1) * from;
    (start / to..end.div_ceil(to))
        .map(move |source| (source, (end.min((source + 1) * to) - start.max(source * to)).into()))
}

pub(super) fn ellipse([width, height]: [u32; 2], is_crisp: bool) -> Vec<[u8; 4]> {
    /// Without this a crisp 3 × 3 circle would be a square.
    const CRISP_INSET: f64 = 0.1;
    let radii = [f64::from(width) / 2.0, f64::from(height) / 2.0];
    let coverage = |column: u32, row: u32| {
        let x = (f64::from(column) + 0.5) / radii[0] - 1.0;
        let y = (f64::from(row) + 0.5) / radii[1] - 1.0;
        let reach = (x * x + y * y).sqrt();
        let slope = ((x / radii[0]) * (x / radii[0]) + (y / radii[1]) * (y / radii[1])).sqrt();
        let pixels_inside = if reach == 0.0 { f64::INFINITY } else { (1.0 - reach) * reach / slope };
        if is_crisp { f64::from(pixels_inside > CRISP_INSET) } else { (pixels_inside + 0.5).clamp(0.0, 1.0) }
    };
    (0..height).flat_map(|y| (0..width).map(move |x| [(coverage(x, y) * 255.0).round() as u8; 4])).collect()
}
