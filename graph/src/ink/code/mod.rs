//! ISIDORE and ROXANA, two byte codes for pen strokes on PICO-8. `docs/pen-codes.md` has the format.

mod decode;
mod encode;
mod pace;

pub(crate) use self::{decode::decode, encode::encode};

/// One of the four forms of pen code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PenCode {
    /// How positions are stored.
    pub encoding: PenEncoding,
    /// How the brush's size is stored.
    pub variant: PenVariant,
}

/// How a [`PenCode`] stores positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PenEncoding {
    /// The pen runs along an axis, and each byte is its coordinate across it.
    Isidore,
    /// Each byte is a step from the last position.
    Roxana,
}

/// How a [`PenCode`] stores the brush's size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PenVariant {
    /// Once in the header, and again when it changes.
    Konstantinos,
    /// With every stamp.
    Metavlitos,
}

// A control code is the high four bits of its first byte.
const REPEAT: u8 = 0x80;
const INSTANT: u8 = 0x90;
const PAUSE: u8 = 0xa0;
const BRUSH: u8 = 0xb0;
const SPEED: u8 = 0xc0;
const SKIP: u8 = 0xd0;
const PLACE: u8 = 0xe0;

/// The largest ISIDORE coordinate.
const LAST_PIXEL: i64 = 127;
/// ROXANA adds these to a step and to a position, to store them without a sign.
const STEP_BIAS: i64 = 4;
const PLACE_BIAS: i64 = 64;

/// Where an ISIDORE pen is along its axis, and how it moves.
#[derive(Clone, Copy)]
struct Sweep {
    /// 0 for x, and 1 for y.
    axis: usize,
    along: i64,
    direction: i64,
    moves: bool,
}

impl Sweep {
    /// From the low bits of a `PLACE` code and its skip.
    fn new(flags: u8, skip: i64) -> Self {
        let is_reversed = flags & 2 != 0;
        let (along, direction) = if is_reversed { (LAST_PIXEL - skip, -1) } else { (skip, 1) };
        Self { axis: usize::from(flags & 4 != 0), along, direction, moves: flags & 1 != 0 }
    }

    /// Returns the pixel to stamp, and moves on.
    fn stamp(&mut self, across: i64) -> [i64; 2] {
        let mut pixel = [across; 2];
        pixel[self.axis] = self.along;
        self.along += if self.moves { self.direction } else { 0 };
        pixel
    }
}

impl Default for Sweep {
    fn default() -> Self {
        Self::new(1, 0)
    }
}
