//! Replaces the functions of rhai's that can loop or allocate without bound inside one operation.

use rhai::{Array, Dynamic, Engine, ImmutableString};

use crate::{
    limits,
    script::{
        error::{RhaiResult, raise},
        guard,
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

/// rhai does not count what a closure holds, so each copy is an operation.
fn pad_array(items: &mut Array, length: i64, item: Dynamic) -> RhaiResult<()> {
    limits::SCRIPT_ITEMS.check(length.max(0)).map_err(raise)?;
    while (items.len() as i64) < length {
        guard::tick().map_or(Ok(()), Err)?;
        items.push(item.clone());
    }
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
