//! Decodes a Photoshop file's pixels, which it stores a channel at a time.

use std::{io::Read, ops::Range, sync::Arc};

use super::{
    cursor::Cursor,
    damaged,
    sections::{Colors, Header},
};
use crate::assets::{
    ReadError,
    painting::{Damage, Light},
    patch::{Area, Patch},
};

const RAW: u16 = 0;
const RUNS: u16 = 1;
const ZIP: u16 = 2;
const ZIP_OF_DIFFERENCES: u16 = 3;

/// A file's bytes, with what it takes to decode them.
pub(super) struct Channels {
    pub(super) bytes: Arc<Vec<u8>>,
    pub(super) header: Header,
    pub(super) palette: Vec<[u8; 4]>,
}

/// Where a layer's colours and alpha lie in the file.
pub(super) struct Places {
    pub(super) colors: Vec<Range<usize>>,
    pub(super) alpha: Option<Range<usize>>,
}

impl Channels {
    pub(super) fn layer(&self, area: Area, places: &Places) -> Result<Patch, ReadError> {
        let mut patch = Patch::filled(area, [u8::MAX; 4]);
        for (channel, place) in places.colors.iter().enumerate() {
            self.set_color(&mut patch, channel, &self.plane(place, area, self.header.light())?.pixels);
        }
        if let Some(place) = &places.alpha {
            patch.combine(&self.plane(place, area, Light::Encoded)?, |pixel, alpha| pixel[3] = alpha);
        }
        Ok(patch)
    }

    /// One channel of a layer.
    pub(super) fn plane(
        &self,
        place: &Range<usize>,
        area: Area,
        light: Light,
    ) -> Result<Patch<u8>, ReadError> {
        if area.is_empty() {
            return Ok(Patch::default());
        }
        let samples = self.samples(&self.bytes[place.clone()], area.width(), area.height(), area.height())?;
        Ok(Patch { area, pixels: self.narrowed(samples, light) })
    }

    /// The picture of a file that has no layers. Its channels are compressed together.
    pub(super) fn merged(&self, place: &Range<usize>, has_alpha: bool) -> Result<Patch, ReadError> {
        let area = Area::of_canvas(self.header.size);
        let colors = self.header.color_channels();
        let rows = area.height() * (colors + usize::from(has_alpha));
        let stored_rows = area.height() * self.header.channels;
        let samples = self.samples(&self.bytes[place.clone()], area.width(), rows, stored_rows)?;
        let mut patch = Patch::filled(area, [u8::MAX; 4]);
        for (channel, plane) in samples.chunks_exact(area.pixel_count() * self.header.bits / 8).enumerate() {
            if channel < colors {
                self.set_color(&mut patch, channel, &self.narrowed(plane.to_vec(), self.header.light()));
            } else {
                let alphas = self.narrowed(plane.to_vec(), Light::Encoded);
                patch
                    .pixels
                    .iter_mut()
                    .zip(alphas)
                    .for_each(|(pixel, alpha)| *pixel = off_white(*pixel, alpha));
            }
        }
        Ok(patch)
    }

    fn set_color(&self, patch: &mut Patch, channel: usize, levels: &[u8]) {
        let pixels = patch.pixels.iter_mut().zip(levels);
        match self.header.colors {
            Colors::Rgb => pixels.for_each(|(pixel, level)| pixel[channel] = *level),
            Colors::Grey => pixels.for_each(|(pixel, level)| pixel[..3].fill(*level)),
            Colors::Indexed => pixels.for_each(|(pixel, index)| *pixel = self.palette[usize::from(*index)]),
        }
    }

    /// The first `rows` of those that are stored, in the file's own depth.
    fn samples(
        &self,
        data: &[u8],
        width: usize,
        rows: usize,
        stored_rows: usize,
    ) -> Result<Vec<u8>, ReadError> {
        let row_bytes = width * self.header.bits / 8;
        let mut cursor = Cursor::new(data);
        let compression = cursor.word()?;
        let mut samples = Vec::new();
        match compression {
            RAW => samples.extend(cursor.take(rows * row_bytes)?.rest()),
            RUNS => {
                for length in row_lengths(&mut cursor, stored_rows, self.header)?.take(rows) {
                    unpack_row(cursor.take(length)?.rest(), row_bytes, &mut samples)?;
                }
            }
            ZIP | ZIP_OF_DIFFERENCES => {
                let mut unzipped =
                    flate2::bufread::ZlibDecoder::new(cursor.rest()).take((rows * row_bytes) as u64);
                unzipped.read_to_end(&mut samples).map_err(|error| damaged(Damage::undecodable(error)))?;
            }
            _ => return Err(damaged(Damage::Senseless("a channel's compression"))),
        }
        if samples.len() < rows * row_bytes {
            return Err(damaged(Damage::CutShort));
        }
        if compression == ZIP_OF_DIFFERENCES {
            samples.chunks_exact_mut(row_bytes).for_each(|row| sum_differences(row, self.header.bits));
        }
        Ok(samples)
    }

    fn narrowed(&self, samples: Vec<u8>, light: Light) -> Vec<u8> {
        let from_word = |word: &[u8; 2]| ((u32::from(u16::from_be_bytes(*word)) + 128) / 257) as u8;
        match self.header.bits {
            16 => samples.as_chunks().0.iter().map(from_word).collect(),
            32 => samples.as_chunks().0.iter().map(|float| light.byte(f32::from_be_bytes(*float))).collect(),
            _ => samples,
        }
    }
}

/// The merged picture comes last, so a file that is cut short anywhere lacks some of it.
pub(super) fn check_merged(data: &[u8], header: Header) -> Result<(), ReadError> {
    let [width, height] = header.size.map(|side| side as usize);
    let rows = height * header.channels;
    let mut cursor = Cursor::new(data);
    let length = match cursor.word()? {
        RAW => rows.saturating_mul(width * header.bits / 8),
        RUNS => row_lengths(&mut cursor, rows, header)?.fold(0, usize::saturating_add),
        _ => 0,
    };
    cursor.take(length).map(drop)
}

fn row_lengths<'a>(
    cursor: &mut Cursor<'a>,
    rows: usize,
    header: Header,
) -> Result<impl Iterator<Item = usize> + use<'a>, ReadError> {
    let size = if header.is_large { 4 } else { 2 };
    let lengths = cursor.take(rows * size)?.rest().chunks_exact(size);
    Ok(lengths.map(|bytes| bytes.iter().fold(0, |length, byte| length << 8 | usize::from(*byte))))
}

/// Adds a row that is compressed with PackBits.
fn unpack_row(packed: &[u8], row_bytes: usize, samples: &mut Vec<u8>) -> Result<(), ReadError> {
    let end = samples.len() + row_bytes;
    let mut packed = Cursor::new(packed);
    while samples.len() < end {
        match usize::from(packed.byte()?) {
            literals @ ..128 => samples.extend_from_slice(packed.take(literals + 1)?.rest()),
            128 => {}
            run => samples.resize(samples.len() + 257 - run, packed.byte()?),
        }
    }
    samples.truncate(end);
    Ok(())
}

fn sum_differences(row: &mut [u8], bits: usize) {
    if bits == 16 {
        let mut sum = 0_u16;
        for word in row.as_chunks_mut().0 {
            sum = sum.wrapping_add(u16::from_be_bytes(*word));
            *word = sum.to_be_bytes();
        }
        return;
    }
    let mut sum = 0_u8;
    for byte in &mut *row {
        sum = sum.wrapping_add(*byte);
        *byte = sum;
    }
    if bits == 32 {
        // The row holds every float's first byte, then every second byte, and so on.
        let width = row.len() / 4;
        let planes = row.to_vec();
        row.iter_mut().enumerate().for_each(|(index, byte)| *byte = planes[index % 4 * width + index / 4]);
    }
}

/// The merged picture's colours have been laid on white.
fn off_white([red, green, blue, _]: [u8; 4], alpha: u8) -> [u8; 4] {
    let own =
        |level: u8| (u32::from(level.saturating_sub(u8::MAX - alpha)) * 255 / u32::from(alpha.max(1))) as u8;
    [own(red), own(green), own(blue), alpha]
}
