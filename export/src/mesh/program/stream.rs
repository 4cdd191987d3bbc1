//! The bytes of a program: a row of numbers, most of which are small and whole. `docs/mesh-format.md` gives the layout.

use flipwire_graph::players::Code;

/// It stands before a number that is written in full.
const NOT_WHOLE: u64 = 1;
/// Every player can add up the bytes of a whole number below this exactly.
const MAX_WHOLE: f64 = (1_u64 << 48) as f64;

/// What format 2 adds to a mesh.
#[derive(Debug)]
pub(in crate::mesh) struct ProgramData {
    pub(in crate::mesh) bytes: Vec<u8>,
    /// For each clip that a game can play. The clips after those are the program's parts.
    pub(in crate::mesh) has_operations: Vec<bool>,
    /// Of all its curves.
    pub(in crate::mesh) piece_count: usize,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Operation {
    pub(super) code: Code,
    pub(super) inputs: Vec<usize>,
    pub(super) numbers: Writer,
    /// It is not written, and only keeps apart those that are read on different clocks.
    pub(super) clock: usize,
}

impl Operation {
    pub(super) fn new(
        code: Code,
        inputs: impl IntoIterator<Item = usize>,
        own: impl IntoIterator<Item = f64, IntoIter: ExactSizeIterator>,
    ) -> Self {
        let mut numbers = Writer::default();
        numbers.list(own, Writer::number);
        Self { code, inputs: inputs.into_iter().collect(), numbers, clock: 0 }
    }

    pub(super) fn write(&self, place: usize, out: &mut Writer) {
        out.number((self.code as u8).into());
        out.list(&self.inputs, |out, input| out.number((place - input) as f64));
        out.append(self.numbers.clone());
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn number(&mut self, number: f64) {
        let is_whole = number.fract() == 0.0 && number.abs() < MAX_WHOLE;
        let mut rest = if is_whole { 2 * number.abs() as u64 + u64::from(number < 0.0) } else { NOT_WHOLE };
        while rest >= 128 {
            self.0.push(rest as u8 | 128);
            rest >>= 7;
        }
        self.0.push(rest as u8);
        if !is_whole {
            self.0.extend(number.to_le_bytes());
        }
    }

    pub(super) fn numbers(&mut self, numbers: impl IntoIterator<Item = f64>) {
        numbers.into_iter().for_each(|number| self.number(number));
    }

    pub(super) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let items = items.into_iter();
        self.number(items.len() as f64);
        items.for_each(|item| write(self, item));
    }

    pub(super) fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

impl ProgramData {
    /// `None` unless it has the layout of a program for a mesh with so many names and clips.
    pub(in crate::mesh) fn from_bytes(bytes: &[u8], name_count: usize, clip_count: usize) -> Option<Self> {
        let mut reader = Reader(bytes);
        reader.skip(2)?;
        let names = reader.list(|reader, _| reader.index(name_count))?.len();
        reader.list(|reader, _| {
            [names, super::CONTROL_KINDS.len(), names]
                .into_iter()
                .try_for_each(|count| reader.index(count).map(drop))?;
            reader.skip(2)?;
            reader.list(|reader, _| reader.skip(1))
        })?;
        let curves = reader.list(|reader, _| {
            reader.skip(1)?;
            Some(reader.list(|reader, _| reader.skip(5))?.len())
        })?;
        let operations = reader.list(|reader, place| {
            reader.index(Code::Playhead as usize + 1)?;
            reader.list(|reader, _| reader.index(place + 1).filter(|back| *back > 0))?;
            reader.list(|reader, _| reader.skip(1)).map(drop)
        })?;
        let has_operations = reader.list(|reader, _| {
            let [picture, cues] = [reader.number()?, reader.number()?];
            reader.skip(2)?;
            (picture.max(cues) < operations.len() as f64).then_some(picture >= 0.0)
        })?;
        let fits = reader.0.is_empty() && has_operations.len() <= clip_count;
        fits.then(|| Self { bytes: bytes.to_vec(), has_operations, piece_count: curves.into_iter().sum() })
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> Option<f64> {
        let length = self.0.iter().take(8).position(|byte| *byte < 128)? + 1;
        let whole =
            self.0.split_off(..length)?.iter().rfold(0, |whole, byte| whole << 7 | u64::from(byte & 127));
        Some(match whole {
            NOT_WHOLE => f64::from_le_bytes(self.0.split_off(..8)?.try_into().ok()?),
            _ => (whole / 2) as f64 * if whole % 2 == 0 { 1.0 } else { -1.0 },
        })
    }

    fn skip(&mut self, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number().map(drop))
    }

    fn index(&mut self, count: usize) -> Option<usize> {
        let number = self.number()?;
        (number.fract() == 0.0 && (0.0..count as f64).contains(&number)).then_some(number as usize)
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self, usize) -> Option<T>) -> Option<Vec<T>> {
        (0..self.index(self.0.len())?).map(|place| item(self, place)).collect()
    }
}
