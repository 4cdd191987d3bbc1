//! How much memory a script's values take, as counted alike on every machine.

use rhai::{Array, Blob, Dynamic, FnPtr, Map};

use crate::limits::{self, LimitError};

const BYTES_PER_VALUE: u64 = 16;
const BYTES_PER_MAP_KEY: u64 = 32;

/// The bytes in these values and all inside them. Unlike rhai's own count, it sees what closures have captured.
pub(super) fn of<'a>(values: impl IntoIterator<Item = &'a Dynamic>) -> Result<u64, LimitError> {
    let mut bytes = 0;
    add(values, 0, &mut bytes).map(|()| bytes)
}

fn add<'a>(
    values: impl IntoIterator<Item = &'a Dynamic>,
    depth: u32,
    bytes: &mut u64,
) -> Result<(), LimitError> {
    limits::SCRIPT_NESTING.check(depth)?;
    for value in values {
        *bytes += BYTES_PER_VALUE;
        if !(value.is_int() || value.is_float()) {
            add_contents(value, depth + 1, bytes)?;
        }
    }
    limits::SCRIPT_BYTES.check(*bytes)
}

fn add_contents(value: &Dynamic, depth: u32, bytes: &mut u64) -> Result<(), LimitError> {
    if let Some(items) = value.read_lock::<Array>() {
        return add(items.iter(), depth, bytes);
    }
    if let Some(map) = value.read_lock::<Map>() {
        *bytes += BYTES_PER_MAP_KEY * map.len() as u64;
        return add(map.values(), depth, bytes);
    }
    if let Some(function) = value.read_lock::<FnPtr>() {
        return add(function.iter_curry(), depth, bytes);
    }
    let text = value.as_immutable_string_ref().ok().map(|text| text.len());
    *bytes += text.or_else(|| value.read_lock::<Blob>().map(|blob| blob.len())).unwrap_or(0) as u64;
    Ok(())
}
