//! Paths as SVG path data, and as the list of numbers that PICO-8's spline editor copies.

use kurbo::{BezPath, PathEl, Point};

use super::{PathError, cubic};
use crate::limits;

/// Start, two handles and end.
const NUMBERS_PER_SEGMENT: usize = 8;

/// Reads either form: SVG path data starts with a letter, and PICO-8's list with a number.
pub(crate) fn from_text(text: &str) -> Result<BezPath, PathError> {
    let text = text.trim_matches(|c: char| c.is_whitespace() || "\"'“”[]{}\u{feff}".contains(c));
    if text.starts_with(char::is_alphabetic) {
        return from_svg(text);
    }
    if has_decimal_commas(text) {
        return Err(PathError::DecimalCommas);
    }
    let words = text.split(|c: char| ",;".contains(c) || c.is_whitespace()).filter(|word| !word.is_empty());
    let number = |word: &str| word.parse().map_err(|_| PathError::NotANumber(word.to_owned()));
    from_numbers(&words.map(number).collect::<Result<Vec<f64>, _>>()?)
}

/// As a spreadsheet writes `1,5;20`: some cells hold two numbers, and the others one.
fn has_decimal_commas(text: &str) -> bool {
    let cells = text.split([';', '\t', '\n']).map(str::trim).filter(|cell| !cell.is_empty());
    let is_plain = |cell: &str| !cell.contains(['.', ' ']) && !cell.starts_with(',') && !cell.ends_with(',');
    let commas: Option<Vec<usize>> =
        cells.map(|cell| is_plain(cell).then(|| cell.matches(',').count())).collect();
    text.contains([';', '\t'])
        && commas.is_some_and(|commas| commas.contains(&0) && commas.iter().max() == Some(&1))
}

pub(crate) fn from_numbers(numbers: &[f64]) -> Result<BezPath, PathError> {
    let (segments, rest) = numbers.as_chunks::<NUMBERS_PER_SEGMENT>();
    if segments.is_empty() || !rest.is_empty() {
        return Err(PathError::NumberCount(numbers.len()));
    }
    let mut path = BezPath::new();
    for numbers in segments {
        let [start, first, second, end] =
            [0, 2, 4, 6].map(|index| Point::new(numbers[index], numbers[index + 1]));
        if path.current_position() != Some(start) {
            path.move_to(start);
        }
        path.curve_to(first, second, end);
    }
    checked(path)
}

fn from_svg(data: &str) -> Result<BezPath, PathError> {
    if !data.starts_with(['M', 'm']) {
        return Err(PathError::NoFirstMove);
    }
    // kurbo takes a plus sign for the end of the data, where it starts a repeat of the last command.
    let data = data.replace("e+", "e").replace("E+", "E").replace('+', " ");
    // An arc becomes more segments the larger it is, so its radius must be checked before it is read.
    if data.contains(['A', 'a']) && has_huge_number(&data) {
        return Err(PathError::TooFar);
    }
    let path = checked(BezPath::from_svg(&data).map_err(|error| PathError::Syntax(error.to_string()))?)?;
    if is_read_to_its_end(&data) { Ok(path) } else { Err(PathError::StrayCharacter) }
}

/// kurbo stops, with no error, at a character that starts no command. Only if there is none does it come to a wrong
/// command that is put at the end.
fn is_read_to_its_end(data: &str) -> bool {
    let data = data.trim_end_matches(|c: char| !c.is_alphanumeric());
    BezPath::from_svg(&format!("{data} X")).is_err()
}

/// Numbers may run together, as in `1.5.5-2`, so this looks only for long whole parts and large exponents.
fn has_huge_number(data: &str) -> bool {
    let is_long = |run: &str| run.split('.').next().is_some_and(|whole| whole.len() > 12);
    let exponent = |rest: &str| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<f64>().ok();
    data.split(|c: char| !c.is_ascii_digit() && c != '.').any(is_long)
        || data.split(['e', 'E']).skip(1).filter_map(exponent).any(|exponent| exponent > 7.0)
}

/// Refuses a path that is too large to work with.
pub(crate) fn checked(path: BezPath) -> Result<BezPath, PathError> {
    limits::PATH_SEGMENTS.check(path.elements().len()).map_err(PathError::TooLong)?;
    if !path.is_finite() || !matches!(path.elements().first(), Some(PathEl::MoveTo(_))) {
        return Err(PathError::EmptyOrNotFinite);
    }
    let bounds = path.control_box();
    let reach = [bounds.x0, bounds.y0, bounds.x1, bounds.y1].into_iter().map(f64::abs).fold(0.0, f64::max);
    limits::COORDINATE.check(reach as u64).map_err(|_| PathError::TooFar)?;
    Ok(path)
}

/// The path as PICO-8's spline editor puts it on the clipboard: eight numbers a segment, in quotes.
///
/// ```
/// use flipwire_graph::{kurbo::BezPath, to_pico8};
///
/// assert_eq!(to_pico8(&BezPath::from_svg("M0 0 L30 1")?), r#""0,0,10,0.3333,20,0.6667,30,1""#);
/// # Ok::<(), flipwire_graph::kurbo::SvgParseError>(())
/// ```
pub fn to_pico8(path: &BezPath) -> String {
    let mut points: Vec<Point> =
        path.segments().map(cubic).flat_map(|curve| [curve.p0, curve.p1, curve.p2, curve.p3]).collect();
    if points.is_empty() {
        points.extend(path.current_position().into_iter().flat_map(|only| [only; 4]));
    }
    // PICO-8's numbers have 16 bits of fraction, which four decimals nearly fill. Adding 0 turns -0 into 0.
    let numbers = points
        .iter()
        .flat_map(|point| [point.x, point.y])
        .map(|number| ((number * 1e4).round() / 1e4 + 0.0).to_string());
    format!("\"{}\"", numbers.collect::<Vec<_>>().join(","))
}

#[test]
fn svg_data_is_read_whole_or_refused() {
    for data in ["M0 0 L1 1 +2+2 L3e+0 3", "M0 0 L1 1 2 2 3 3;"] {
        assert_eq!(from_text(data).ok(), BezPath::from_svg("M0 0 L1 1 L2 2 L3 3").ok(), "{data}");
    }
    for data in ["M0 0 L1 1; L2 2", "M0 0 L1 1\u{a0}L2 2", "M0 0 L1 1 Z, M2 2"] {
        assert!(matches!(from_text(data), Err(PathError::StrayCharacter)), "{data}");
    }
}
