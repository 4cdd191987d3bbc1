//! Steps through a Photoshop file, whose numbers are big-endian.

use std::ops::Range;

use super::damaged;
use crate::assets::{ReadError, painting::Damage, patch::Area};

/// What is left of a section.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    file: &'a [u8],
    rest: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(file: &'a [u8]) -> Self {
        Self { file, rest: 0..file.len() }
    }

    /// Where in the file the rest lies.
    pub(super) fn range(&self) -> Range<usize> {
        self.rest.clone()
    }

    pub(super) fn rest(&self) -> &'a [u8] {
        &self.file[self.range()]
    }

    pub(super) fn take(&mut self, count: usize) -> Result<Self, ReadError> {
        if count > self.rest.len() {
            return Err(damaged(Damage::CutShort));
        }
        self.rest.start += count;
        Ok(Self { file: self.file, rest: self.rest.start - count..self.rest.start })
    }

    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        let bytes = self.take(N)?.rest();
        Ok(std::array::from_fn(|index| bytes[index]))
    }

    pub(super) fn byte(&mut self) -> Result<u8, ReadError> {
        self.array().map(u8::from_be_bytes)
    }

    pub(super) fn word(&mut self) -> Result<u16, ReadError> {
        self.array().map(u16::from_be_bytes)
    }

    pub(super) fn long(&mut self) -> Result<u32, ReadError> {
        self.array().map(u32::from_be_bytes)
    }

    /// A length of four bytes, or of eight if it `is_wide`.
    pub(super) fn length(&mut self, is_wide: bool) -> Result<usize, ReadError> {
        let length = if is_wide { u64::from_be_bytes(self.array()?) } else { self.long()?.into() };
        Ok(length.try_into().unwrap_or(usize::MAX))
    }

    /// Takes a [`length`](Self::length), and that many bytes.
    pub(super) fn section(&mut self, is_wide: bool) -> Result<Self, ReadError> {
        let length = self.length(is_wide)?;
        self.take(length)
    }

    pub(super) fn area(&mut self) -> Result<Area, ReadError> {
        let mut edge = || self.long().map(|edge| i64::from(edge.cast_signed()));
        let area = Area { top: edge()?, left: edge()?, bottom: edge()?, right: edge()? };
        Ok(if area.is_empty() { Area::default() } else { area })
    }

    /// Moves on to the next of these signatures, over the padding that programs disagree about.
    pub(super) fn seek(&mut self, signatures: &[&[u8; 4]]) -> bool {
        let found =
            self.rest().windows(4).position(|bytes| signatures.iter().any(|signature| bytes == *signature));
        self.rest.start = found.map_or(self.rest.end, |offset| self.rest.start + offset);
        found.is_some()
    }
}
