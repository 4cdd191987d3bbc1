//! Blend modes, as the steps that a blend unit can take.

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
    /// sd + d(1 − sα), which leaves alpha as it is.
    Darken,
    /// s(1 − dα) + d
    Under,
    /// d sα
    Keep,
    /// d(1 − sα)
    Erase,
}

impl Operator {
    /// A quad is drawn once with each.
    pub(super) fn of(blend: Blend) -> &'static [Self] {
        match blend {
            Blend::Add => &[Self::Add],
            Blend::Screen => &[Self::Screen],
            // Darkening alone would draw nothing where the background is clear.
            Blend::Multiply => &[Self::Darken, Self::Under],
            Blend::Keep => &[Self::Keep],
            Blend::Erase => &[Self::Erase],
            _ => &[Self::Over],
        }
    }
}
