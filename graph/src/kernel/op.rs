//! The few things that a kernel can do. Everything else is made of these.

/// One operation on 32-bit values. A value is a number, or a *word* where that is said: a pixel's four premultiplied
/// bytes, or a hash. A test gives 1 or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The number with these bits.
    Number(u32),
    /// This word.
    Word(u32),
    /// A number that is the same for every pixel of a frame.
    Input(u32),
    /// Likewise, from 0 to 1. No renderer meets it.
    InputShare(u32),
    /// Likewise, a word.
    InputWord(u32),
    /// How wide a smooth edge is, in the picture's pixels. No renderer meets it.
    Grain,
    /// The centre of the pixel, along an axis of the picture.
    Position(u8),
    /// A straight channel of the first picture's own pixel. No renderer meets it.
    Own(u8),
    /// The word of a picture's own pixel.
    Here(u8),
    /// The word that a picture has at (a, b), between its four nearest pixels.
    Between(u8),
    /// The word of the pixel that a picture has at (a, b).
    Nearest(u8),
    /// One byte of a word, from 0 to 255.
    Byte(u8),
    /// A word that is fixed by the word a and the whole number b.
    Hash,
    /// Whether two words are equal.
    Same,
    /// The word b if a is not 0, and else the word c.
    SelectWord,
    /// b if a is not 0, and else c.
    Select,
    /// a + b
    Add,
    /// a − b
    Subtract,
    /// a × b
    Multiply,
    /// a × b + c, rounded twice.
    MultiplyAdd,
    /// a / b, where b is not 0.
    Divide,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// Held from 0 to 1.
    Saturate,
    /// Without its sign.
    Abs,
    /// Rounded down.
    Floor,
    /// Of a, or of 0 if that is more.
    Sqrt,
    /// 2 to the power of a, which is held within [`MAX_EXPONENT`] of 0.
    Exp2,
    /// Of a, or of the least normal number if that is more.
    Log2,
    /// a < b
    Less,
    /// a ≤ b
    AtMost,
    /// a = b
    Equal,
}

/// Keeps a power of two among the normal numbers.
pub const MAX_EXPONENT: f32 = 126.0;
/// A number is held within this of 0 before it is hashed, so that it fits a word.
pub const MAX_HASHED: f32 = 1e9;
/// A hash is multiplied by each of these in turn, and each time its upper half is folded into its lower.
pub const HASH_FACTORS: [u32; 2] = [0x9e37_79b1, 0x85eb_ca6b];

impl Op {
    /// How many values it takes.
    pub(super) fn arity(self) -> usize {
        use Op::*;
        match self {
            Number(_) | Word(_) | Input(_) | InputShare(_) | InputWord(_) | Grain | Position(_) | Own(_)
            | Here(_) => 0,
            Byte(_) | Saturate | Abs | Floor | Sqrt | Exp2 | Log2 => 1,
            Between(_) | Nearest(_) | Hash | Same | Add | Subtract | Multiply | Divide | Min | Max | Less
            | AtMost | Equal => 2,
            SelectWord | Select | MultiplyAdd => 3,
        }
    }

    /// Whether it differs from pixel to pixel, whatever it is given.
    pub(super) fn reads_the_pixel(self) -> bool {
        matches!(self, Self::Position(_) | Self::Own(_)) || self.picture().is_some()
    }

    /// The picture that it reads.
    pub(super) fn picture(self) -> Option<u8> {
        if let Self::Here(picture) | Self::Between(picture) | Self::Nearest(picture) = self {
            Some(picture)
        } else {
            None
        }
    }

    pub(super) fn with_picture(self, picture: u8) -> Self {
        match self {
            Self::Here(_) => Self::Here(picture),
            Self::Between(_) => Self::Between(picture),
            Self::Nearest(_) => Self::Nearest(picture),
            other => other,
        }
    }

    pub(super) fn gives_word(self) -> bool {
        matches!(self, Self::Word(_) | Self::InputWord(_) | Self::Hash | Self::SelectWord)
            || self.picture().is_some()
    }

    /// The bits of its result, if those of its values are all that it needs.
    pub(super) fn evaluate(self, bits: [u32; 3]) -> Option<u32> {
        let [a, b, c] = bits.map(f32::from_bits);
        let number: f32 = match self {
            Self::Number(own) | Self::Word(own) => return Some(own),
            Self::Hash => {
                let whole = b.clamp(-MAX_HASHED, MAX_HASHED) as i32;
                let stir = |hash: u32, factor: &u32| {
                    let product = hash.wrapping_mul(*factor);
                    product ^ (product >> 16)
                };
                return Some(HASH_FACTORS.iter().fold(bits[0] ^ whole as u32, stir));
            }
            Self::Select | Self::SelectWord => return Some(if a == 0.0 { bits[2] } else { bits[1] }),
            Self::Byte(index) => bits[0].to_le_bytes()[usize::from(index)].into(),
            Self::Same => (bits[0] == bits[1]).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Equal => (a == b).into(),
            _ if bits[..self.arity()].iter().any(|own| f32::from_bits(*own).is_nan()) => f32::NAN,
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::MultiplyAdd => a * b + c,
            Self::Divide => a / b,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Saturate => a.clamp(0.0, 1.0),
            Self::Abs => a.abs(),
            Self::Floor => a.floor(),
            Self::Sqrt => a.max(0.0).sqrt(),
            Self::Exp2 => libm::exp2f(a.clamp(-MAX_EXPONENT, MAX_EXPONENT)),
            Self::Log2 => libm::log2f(a.max(f32::MIN_POSITIVE)),
            Self::Input(_)
            | Self::InputShare(_)
            | Self::InputWord(_)
            | Self::Grain
            | Self::Position(_)
            | Self::Own(_)
            | Self::Here(_)
            | Self::Between(_)
            | Self::Nearest(_) => return None,
        };
        Some(number.to_bits())
    }
}
