//! Cuts a sprite sheet along a grid.

use kurbo::Vec2;

use crate::{
    Cancel, Cell, Diagnostic,
    assets::{Cel, CelImage, FileError},
    diagnostic::OnPort,
    limits,
    spec::Build,
};

pub(super) const BLANK_END: [(&str, bool); 2] = [("play", false), ("skip", true)];
/// A cell of a drawing is looked at in this many pixels, to tell whether it is blank.
const PROBE_SIZE: [u32; 2] = [64, 64];

/// Cuts sheets of one size into cells, row by row.
pub(super) fn cut(node: &mut Build, file: &str, sheets: &[Cel], size: Vec2) -> Result<Vec<Cel>, Diagnostic> {
    let cells = grid(node, file, sheets, size)?;
    let mut cels: Vec<Cel> =
        sheets.iter().flat_map(|sheet| cells.iter().map(|&cell| sheet.cut(cell))).collect();
    let blanks = blanks_at_end(&cels[cels.len() - cells.len()..], &node.cancel).on("source")?;
    let plays_all = node.list::<u32>("order")?.is_empty();
    let skips = node.opts_in("blank_end", &BLANK_END, || {
        let ending = if blanks == 1 {
            "a blank cell, which plays".to_owned()
        } else {
            format!("{blanks} blank cells, which play")
        };
        (blanks > 0 && plays_all).then(|| format!("`{file}` ends in {ending}; choose `skip` or `play`"))
    })?;
    if skips {
        cels.truncate(cels.len() - blanks);
    }
    Ok(cels)
}

fn grid(node: &mut Build, file: &str, sheets: &[Cel], size: Vec2) -> Result<Vec<Cell>, Diagnostic> {
    let whole = |port: &str, Vec2 { x, y }: Vec2| match x.fract() == 0.0 && y.fract() == 0.0 {
        true => Ok([x, y]),
        false => Err(Diagnostic::error(format!("expects whole pixels, not [{x}, {y}]")).on(port)),
    };
    let gap = |port: &str| {
        whole(port, node.read(&node.vec2_or_number(port)?, 0.0).map_err(Diagnostic::error).on(port)?)
    };
    let size @ [across, down] = whole("cell", size)?;
    let margin = gap("margin")?;
    let spacing = gap("spacing")?;
    let extent @ [width, height] =
        sheets.first().map_or([0.0; 2], |sheet| [sheet.size.width, sheet.size.height]);
    let step = [0, 1].map(|axis| size[axis] + spacing[axis]);
    let counts = [0, 1].map(|axis| ((extent[axis] - margin[axis] + spacing[axis]) / step[axis]).floor());
    let sheet = format!("`{file}`, which is {width} × {height}");
    if counts[0].min(counts[1]) < 1.0 {
        return Err(Diagnostic::error(format!("{across} × {down} does not fit in {sheet}")).on("cell"));
    }
    // Some tools put a margin or a last gap on the far side too, and some do not.
    let leaves_more = |axis: usize| extent[axis] - counts[axis] * step[axis] > 2.0 * margin[axis];
    if leaves_more(0) || leaves_more(1) {
        node.warn("cell", format!("{across} × {down} does not divide {sheet}; the rest is left out"));
    }
    limits::FRAMES.check((counts[0] * counts[1]) as u128 * sheets.len() as u128).on("cell")?;
    let places = (0..counts[1] as u32).flat_map(|row| (0..counts[0] as u32).map(move |column| [column, row]));
    let cell = |place: [u32; 2]| Cell {
        origin: [0, 1].map(|axis| (margin[axis] + f64::from(place[axis]) * step[axis]) as u32),
        size: size.map(|side| side as u32),
    };
    Ok(places.map(cell).collect())
}

/// How many clear cells follow the last that is drawn on. A sheet that is all clear has none to spare.
fn blanks_at_end(cels: &[Cel], cancel: &Cancel) -> Result<usize, FileError> {
    let Some(last) = cels.last() else { return Ok(0) };
    let sheet = last.bitmap(cancel).transpose()?;
    let is_drawn = |pixel: &[u8; 4]| pixel[3] > 0;
    let is_drawn_on = |cel: &Cel| match &cel.image {
        _ if cancel.is_cancelled() => true,
        _ if cel.is_blank() => false,
        CelImage::Pixels { cell, .. } => {
            sheet.iter().flat_map(|sheet| sheet.rows(*cell)).flatten().any(is_drawn)
        }
        CelImage::Drawing(drawing) => drawing.rasterize(PROBE_SIZE).iter().any(is_drawn),
    };
    Ok(cels.iter().rev().position(is_drawn_on).unwrap_or(0))
}
