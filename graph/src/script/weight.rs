//! How much memory a script's values take, as counted alike on every machine.

use rhai::{Array, Blob, Dynamic, FnPtr, Map};
use rustc_hash::FxHashSet;

use crate::limits::{self, LimitError};

const BYTES_PER_VALUE: u64 = 16;
const BYTES_PER_MAP_KEY: u64 = 32;
/// Copies of a text share it. For one this short, that is not worth finding out.
const SHORT_TEXT_BYTES: usize = 256;

#[derive(Default)]
struct Tally {
    bytes: u64,
    long_texts: FxHashSet<*const u8>,
}

/// The bytes in these values and all inside them. Unlike rhai's own count, it sees what closures have captured.
pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a Dynamic>) -> Result<u64, LimitError> {
    let mut tally = Tally::default();
    tally.add(values, 0).map(|()| tally.bytes)
}

/// The bytes that each further copy of a value takes.
pub(super) fn of_copy(value: &Dynamic) -> Result<u64, LimitError> {
    Ok(of([value, value])? - of([value])?)
}

impl Tally {
    fn add<'a>(
        &mut self,
        values: impl IntoIterator<Item = &'a Dynamic>,
        depth: u32,
    ) -> Result<(), LimitError> {
        limits::SCRIPT_NESTING.check(depth)?;
        for value in values {
            self.bytes += BYTES_PER_VALUE;
            if !(value.is_int() || value.is_float()) {
                self.add_contents(value, depth + 1)?;
            }
        }
        limits::SCRIPT_BYTES.check(self.bytes)
    }

    fn add_contents(&mut self, value: &Dynamic, depth: u32) -> Result<(), LimitError> {
        if let Some(items) = value.read_lock::<Array>() {
            self.add(items.iter(), depth)?;
        } else if let Some(map) = value.read_lock::<Map>() {
            self.bytes += BYTES_PER_MAP_KEY * map.len() as u64;
            self.add(map.values(), depth)?;
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.add(function.iter_curry(), depth)?;
        } else if let Some(blob) = value.read_lock::<Blob>() {
            self.bytes += blob.len() as u64;
        } else if let Ok(text) = value.as_immutable_string_ref()
            && (text.len() <= SHORT_TEXT_BYTES || self.long_texts.insert(text.as_ptr()))
        {
            self.bytes += text.len() as u64;
        }
        Ok(())
    }
}
