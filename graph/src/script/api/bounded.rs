//! Replaces the functions of rhai's that can loop or allocate without bound inside one operation.

use rhai::{Array, Dynamic, Engine, ImmutableString};

use crate::{
    limits,
    script::{
        error::{RhaiResult, raise},
        guard, weight,
    },
};

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_fn("pad", pad_array)
        .register_fn("pad", pad_text)
        .register_fn("replace", replace)
        .register_fn("replace", |text: &mut ImmutableString, old: char, new: &str| {
            replace(text, &old.to_string(), new)
        });
}

/// rhai does not count what a closure holds, so the copies are weighed before they are made.
fn pad_array(items: &mut Array, length: i64, item: Dynamic) -> RhaiResult<()> {
    limits::SCRIPT_ITEMS.check(length.max(0)).map_err(raise)?;
    let missing = (length.max(0) as usize).saturating_sub(items.len());
    weight::of_copy(&item)
        .and_then(|bytes| limits::SCRIPT_BYTES.check(bytes * missing as u64))
        .map_err(raise)?;
    guard::charge(missing as u64)?;
    items.extend(std::iter::repeat_n(item, missing));
    Ok(())
}

fn pad_text(text: &mut ImmutableString, length: i64, filler: &str) -> RhaiResult<()> {
    limits::SCRIPT_TEXT_BYTES.check(length.max(0)).map_err(raise)?;
    let missing = (length.max(0) as usize).saturating_sub(text.chars().count());
    *text += filler.chars().cycle().take(missing).collect::<String>();
    Ok(())
}

fn replace(text: &mut ImmutableString, old: &str, new: &str) -> RhaiResult<()> {
    limits::SCRIPT_TEXT_BYTES.check(text.matches(old).count().saturating_mul(new.len())).map_err(raise)?;
    *text = text.replace(old, new).into();
    Ok(())
}
