//! Writes Photoshop files that are one pixel high.

use super::Pixel;
use crate::aseprite::zlib;

pub(super) const RAW: u16 = 0;
pub(super) const RUNS: u16 = 1;
pub(super) const ZIP: u16 = 2;
pub(super) const ZIP_OF_DIFFERENCES: u16 = 3;
pub(super) const GREY_MODE: u16 = 1;
pub(super) const RGB_MODE: u16 = 3;

#[derive(Clone)]
pub(super) struct Layer {
    name: String,
    left: i32,
    pixels: Vec<Pixel>,
    pub(super) mode: [u8; 4],
    pub(super) opacity: u8,
    pub(super) is_clipped: bool,
    pub(super) is_hidden: bool,
    /// Its record, and its levels.
    mask: Option<(Vec<u8>, Vec<u8>)>,
    blocks: Vec<u8>,
}

pub(super) fn layer(name: &str, left: i32, pixels: &[Pixel]) -> Layer {
    Layer {
        name: name.to_owned(),
        left,
        pixels: pixels.to_vec(),
        mode: *b"norm",
        opacity: 255,
        is_clipped: false,
        is_hidden: false,
        mask: None,
        blocks: Vec::new(),
    }
}

/// The records of a group whose own settings are those of `own`.
pub(super) fn group(own: Layer, layers: &[Layer]) -> Vec<Layer> {
    let floor = layer("</Layer group>", 0, &[]).with(b"lsct", &3_u32.to_be_bytes());
    let kind = [&1_u32.to_be_bytes(), b"8BIM", &own.mode].map(|part| *part).concat();
    [&[floor], layers, &[own.with(b"lsct", &kind)]].concat()
}

impl Layer {
    pub(super) fn with(mut self, key: &[u8; 4], data: &[u8]) -> Self {
        self.blocks.extend([b"8BIM", key.as_slice(), &section(data, false)].concat());
        self
    }

    pub(super) fn changed(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// `rest` is the level outside the mask, its flags, and any settings.
    pub(super) fn masked(self, left: i32, levels: &[u8], rest: &[u8]) -> Self {
        Self { mask: Some(([&area(left, levels.len()), rest].concat(), levels.to_vec())), ..self }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Format {
    pub(super) bits: u16,
    pub(super) mode: u16,
    pub(super) compression: u16,
    pub(super) is_large: bool,
}

pub(super) const PLAIN: Format = Format { bits: 8, mode: RGB_MODE, compression: RUNS, is_large: false };

impl Format {
    /// Its merged picture is black.
    pub(super) fn file(self, width: usize, layers: &[Layer]) -> Vec<u8> {
        let (records, pixels): (Vec<_>, Vec<_>) = layers.iter().map(|layer| self.record(layer)).unzip();
        let list = [(layers.len() as u16).to_be_bytes().to_vec(), records.concat(), pixels.concat()].concat();
        let list = section(&list, self.is_large);
        let no_masks = vec![0; 4];
        let layers = match self.bits {
            8 => [list, no_masks].concat(),
            bits => [section(&[], self.is_large), no_masks, format!("8BIMLr{bits}").into(), list].concat(),
        };
        let merged = vec![0; 2 + self.colors() * width * usize::from(self.bits / 8)];
        [self.header(width), vec![0; 8], section(&layers, self.is_large), merged].concat()
    }

    pub(super) fn header(self, width: usize) -> Vec<u8> {
        let words = [
            1 + u16::from(self.is_large),
            0,
            0,
            0,
            self.colors() as u16,
            0,
            1,
            0,
            width as u16,
            self.bits,
            self.mode,
        ];
        [b"8BPS".as_slice(), words.map(u16::to_be_bytes).as_flattened()].concat()
    }

    fn colors(self) -> usize {
        if self.mode == RGB_MODE { 3 } else { 1 }
    }

    fn record(self, layer: &Layer) -> (Vec<u8>, Vec<u8>) {
        let plane = |channel: usize| layer.pixels.iter().map(|pixel| pixel[channel]).collect::<Vec<u8>>();
        let mut channels: Vec<(i16, Vec<u8>)> = (0..self.colors()).map(|id| (id as i16, plane(id))).collect();
        channels.push((-1, plane(3)));
        let (mask, levels) = layer.mask.clone().unzip();
        channels.extend(levels.map(|levels| (-2, levels)));
        let mut record = [area(layer.left, layer.pixels.len()), vec![0, channels.len() as u8]].concat();
        let mut pixels = Vec::new();
        for (id, levels) in channels {
            let data = self.channel(&levels);
            record.extend([id.to_be_bytes().to_vec(), length(data.len(), self.is_large)].concat());
            pixels.extend(data);
        }
        let flags = [layer.opacity, layer.is_clipped.into(), 2 * u8::from(layer.is_hidden), 0];
        let units: Vec<u8> = layer.name.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let blocks = layer.clone().with(b"luni", &[length(units.len() / 2, false), units].concat()).blocks;
        let extra =
            [section(&mask.unwrap_or_default(), false), vec![0; 4], b"\x01?\0\0".to_vec(), blocks].concat();
        record.extend([b"8BIM".as_slice(), &layer.mode, &flags, &section(&extra, false)].concat());
        (record, pixels)
    }

    fn channel(self, levels: &[u8]) -> Vec<u8> {
        let samples: Vec<u8> = match self.bits {
            16 => levels.iter().flat_map(|level| [*level; 2]).collect(),
            32 => levels.iter().flat_map(|level| (f32::from(*level) / 255.0).to_be_bytes()).collect(),
            _ => levels.to_vec(),
        };
        let data = match self.compression {
            RAW => samples,
            RUNS => {
                let run = |run: &[u8]| [(257 - run.len()) as u8, run[0]];
                let packed: Vec<u8> = samples.chunk_by(|a, b| a == b).flat_map(run).collect();
                [&(packed.len() as u32).to_be_bytes()[if self.is_large { 0 } else { 2 }..], &packed].concat()
            }
            ZIP => zlib(&samples),
            _ => zlib(&self.differences(&samples)),
        };
        [self.compression.to_be_bytes().to_vec(), data].concat()
    }

    fn differences(self, samples: &[u8]) -> Vec<u8> {
        if self.bits == 16 {
            let words = || samples.as_chunks().0.iter().copied().map(u16::from_be_bytes);
            let pairs = words().zip([0].into_iter().chain(words()));
            return pairs.flat_map(|(word, last)| word.wrapping_sub(last).to_be_bytes()).collect();
        }
        let size = usize::from(self.bits / 8);
        let planes = || (0..size).flat_map(|offset| samples.iter().skip(offset).step_by(size).copied());
        planes().zip([0].into_iter().chain(planes())).map(|(byte, last)| byte.wrapping_sub(last)).collect()
    }
}

fn area(left: i32, width: usize) -> Vec<u8> {
    [0, left, 1, left + width as i32].map(i32::to_be_bytes).concat()
}

fn length(length: usize, is_wide: bool) -> Vec<u8> {
    (length as u64).to_be_bytes()[if is_wide { 0 } else { 4 }..].to_vec()
}

pub(super) fn section(data: &[u8], is_wide: bool) -> Vec<u8> {
    [&length(data.len(), is_wide), data].concat()
}
