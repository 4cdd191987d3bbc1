//! Palette files: GIMP's `.gpl`, `.hex`, and `.pal` as Paint Shop Pro or Windows writes it.

use super::decode_leniently;
use crate::{
    Color,
    limits::{self, LimitError},
};

/// Why a file is not a palette. It reads on from the file's name.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum PaletteError {
    #[error("has no colours")]
    Empty,
    #[error("has `{text}` on line {line}, which is not {expected}")]
    Line { line: usize, text: String, expected: &'static str },
    #[error("says that it has {stated} colours, but has {found}")]
    Count { stated: usize, found: usize },
    #[error(
        "is not a palette that starts with `GIMP Palette`, `JASC-PAL` or `RIFF`; save it as one of those, or as `.hex`"
    )]
    Unknown,
    #[error("is {0}")]
    Limit(#[from] LimitError),
}

/// Whether a path is that of a palette file, and not of a picture.
pub(crate) fn is_named(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| ["gpl", "hex", "pal"].contains(&&*extension.to_lowercase()))
}

pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Color>, PaletteError> {
    let colors = match bytes.split_first_chunk::<8>() {
        Some(([b'R', b'I', b'F', b'F', ..], rest)) => read_riff(rest)?,
        _ => read_text(&decode_leniently(bytes))?,
    };
    checked(colors.into_iter().map(Color::from_bytes).collect())
}

pub(crate) fn checked(colors: Vec<Color>) -> Result<Vec<Color>, PaletteError> {
    limits::PALETTE.check(colors.len())?;
    if colors.is_empty() { Err(PaletteError::Empty) } else { Ok(colors) }
}

fn read_riff(chunks: &[u8]) -> Result<Vec<[u8; 4]>, PaletteError> {
    // The chunk's size and a version come before the count.
    let data = chunks.strip_prefix(b"PAL data").and_then(<[u8]>::split_first_chunk::<8>);
    let ([.., low, high], entries) = data.ok_or(PaletteError::Unknown)?;
    let stated = usize::from(u16::from_le_bytes([*low, *high]));
    let entries = entries.as_chunks::<4>().0;
    let entries = entries.get(..stated).ok_or(PaletteError::Count { stated, found: entries.len() })?;
    // The fourth byte holds flags.
    Ok(entries.iter().map(|&[red, green, blue, _]| [red, green, blue, u8::MAX]).collect())
}

fn read_text(text: &str) -> Result<Vec<[u8; 4]>, PaletteError> {
    let text = text.replace("\r\n", "\n");
    let mut lines =
        (1..).zip(text.split(['\n', '\r']).map(str::trim)).filter(|(_, line)| !line.is_empty()).peekable();
    match lines.peek().map(|(_, first)| *first) {
        None => Ok(Vec::new()),
        Some("GIMP Palette") => {
            // Aseprite adds alpha, and says so. Otherwise a fourth number is the colour's name.
            let has_alpha = lines.clone().any(|(_, line)| line.split_whitespace().eq(["Channels:", "RGBA"]));
            let is_note = |line: &str| {
                ["#", "Name:", "Columns:", "Channels:"].iter().any(|start| line.starts_with(start))
            };
            let colors = lines.skip(1).filter(|(_, line)| !is_note(line));
            each(colors, "three numbers from 0 to 255", |line| decimal(line, if has_alpha { 4 } else { 3 }))
        }
        Some("JASC-PAL") => {
            let stated = each(lines.clone().skip(2).take(1), "a count of colours", |line| line.parse().ok())?;
            let colors = each(lines.skip(3), "three numbers from 0 to 255", |line| {
                decimal(line, line.split_whitespace().count().clamp(3, 4))
            })?;
            match stated[..] {
                [stated] if stated != colors.len() => {
                    Err(PaletteError::Count { stated, found: colors.len() })
                }
                _ => Ok(colors),
            }
        }
        Some(first) if hexadecimal(first).is_some() => each(lines, "a colour like ff8800", hexadecimal),
        Some(_) => Err(PaletteError::Unknown),
    }
}

fn each<'a, T>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    expected: &'static str,
    read: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, PaletteError> {
    let fault =
        |line, text: &str| PaletteError::Line { line, text: text.chars().take(40).collect(), expected };
    lines.map(|(line, text)| read(text).ok_or_else(|| fault(line, text))).collect()
}

/// The first `count` words of a line.
fn decimal(line: &str, count: usize) -> Option<[u8; 4]> {
    let mut words = line.split_whitespace();
    let mut color = [u8::MAX; 4];
    for channel in &mut color[..count] {
        *channel = words.next()?.parse().ok()?;
    }
    Some(color)
}

fn hexadecimal(line: &str) -> Option<[u8; 4]> {
    let digits = Some(line.trim_start_matches('#'))
        .filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
    let number = u32::from_str_radix(digits, 16).ok()?;
    match digits.len() {
        6 => Some((number << 8 | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}
