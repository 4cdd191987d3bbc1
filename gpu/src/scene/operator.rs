//! Blend modes, as arithmetic.

use flipwire_graph::Blend;

/// What becomes of a premultiplied source `s` and the colour `d` behind it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// s + d(1 − sα)
    Over,
    /// s + d
    Add,
    /// s + d(1 − s)
    Screen,
    /// sd + d(1 − sα) + s(1 − dα)
    Multiply,
    /// d sα
    Keep,
    /// d(1 − sα)
    Erase,
}

impl From<Blend> for Operator {
    fn from(blend: Blend) -> Self {
        match blend {
            Blend::Add => Self::Add,
            Blend::Screen => Self::Screen,
            Blend::Multiply => Self::Multiply,
            Blend::Keep => Self::Keep,
            Blend::Erase => Self::Erase,
            _ => Self::Over,
        }
    }
}
