//! Numbers as text.

/// The decimals of a number that is written with as many as it needs.
const MAX_NEEDED_DECIMALS: usize = 6;

/// How a number is written.
#[derive(Default)]
pub(crate) struct NumberFormat {
    /// `None` is as many as it needs.
    pub(crate) decimals: Option<usize>,
    /// Zeros fill up to this many digits before the point.
    pub(crate) digits: usize,
    /// Goes between thousands.
    pub(crate) separator: String,
}

impl NumberFormat {
    pub(crate) fn write(&self, number: f64) -> String {
        let decimals = self.decimals.unwrap_or(MAX_NEEDED_DECIMALS);
        let size = rounded(number.abs(), decimals);
        let plain = format!("{size:.decimals$}");
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let fraction = if self.decimals.is_some() { fraction } else { fraction.trim_end_matches('0') };

        let mut text = String::from(if number < 0.0 && size > 0.0 { "-" } else { "" });
        let whole = format!("{whole:0>digits$}", digits = self.digits);
        for (index, digit) in whole.char_indices() {
            if index > 0 && (whole.len() - index).is_multiple_of(3) {
                text.push_str(&self.separator);
            }
            text.push(digit);
        }
        if !fraction.is_empty() {
            text.extend([".", fraction]);
        }
        text
    }
}

/// A half goes up, as at school. Formatting alone would take it to the even digit.
fn rounded(size: f64, decimals: usize) -> f64 {
    /// From here on an `f64` has no fraction to round.
    const WHOLE: f64 = (1_u64 << 52) as f64;
    let scale = (0..decimals).fold(1.0, |scale, _| scale * 10.0);
    if size * scale < WHOLE { (size * scale).round() / scale } else { size }
}

#[test]
fn numbers_are_rounded_padded_and_grouped() {
    let plain = |number| NumberFormat::default().write(number);
    assert_eq!([0.1 + 0.2, 100.0, -2.5, -1e-9].map(plain), ["0.3", "100", "-2.5", "0"]);
    let fixed = |number| NumberFormat { decimals: Some(0), ..NumberFormat::default() }.write(number);
    assert_eq!([0.5, 2.5, -0.4, 1e15].map(fixed), ["1", "3", "0", "1000000000000000"]);
    let score = |number| NumberFormat { decimals: Some(2), digits: 4, separator: ",".into() }.write(number);
    assert_eq!([7.0, -1_234_567.891, 999.999].map(score), ["0,007.00", "-1,234,567.89", "1,000.00"]);
}
