//! Sorting in which whole numbers and decimals mix, and a comparer's faults are not hidden.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, Engine, FnPtr, NativeCallContext};

use crate::script::{
    convert::{as_number, describe, number},
    error::RhaiResult,
};

type Order = fn(&Dynamic, &Dynamic) -> Ordering;

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_fn("sort", |items: &mut Array| sort(items, false))
        .register_fn("sort_desc", |items: &mut Array| sort(items, true))
        .register_fn("order", |mut items: Array| sort(&mut items, false).map(|()| items))
        .register_fn("order_desc", |mut items: Array| sort(&mut items, true).map(|()| items))
        .register_fn("sort", sort_with)
        .register_fn("sort_by", sort_by)
        .register_fn("dedup", dedup_by)
        // rhai also takes the name of a function.
        .register_fn("sort", |context: NativeCallContext<'_>, items: &mut Array, name: &str| {
            sort_by(context, items, FnPtr::new(name)?)
        })
        .register_fn("dedup", |context: NativeCallContext<'_>, items: &mut Array, name: &str| {
            dedup_by(context, items, FnPtr::new(name)?)
        });
    for name in ["order", "order_by"] {
        engine.register_fn(name, |context: NativeCallContext<'_>, mut items: Array, comparer: FnPtr| {
            sort_by(context, &mut items, comparer).map(|()| items)
        });
    }
}

fn sort(items: &mut Array, is_descending: bool) -> RhaiResult<()> {
    let order = natural_order(items)?;
    items.sort_by(|a, b| if is_descending { order(b, a) } else { order(a, b) });
    Ok(())
}

fn natural_order(items: &[Dynamic]) -> RhaiResult<Order> {
    Ok(if items.len() < 2 || items.iter().all(Dynamic::is_unit) {
        |_, _| Ordering::Equal
    } else if items.iter().all(Dynamic::is_string) {
        |a, b| a.as_immutable_string_ref().as_deref().ok().cmp(&b.as_immutable_string_ref().as_deref().ok())
    } else if items.iter().all(Dynamic::is_char) {
        |a, b| a.as_char().cmp(&b.as_char())
    } else if items.iter().all(Dynamic::is_bool) {
        |a, b| a.as_bool().cmp(&b.as_bool())
    } else {
        items.iter().try_for_each(|item| number(item).map(drop))?;
        numeric_order
    })
}

fn numeric_order(a: &Dynamic, b: &Dynamic) -> Ordering {
    // Adding 0 turns -0 into 0.
    let decimal = |item| as_number(item).unwrap_or_default() + 0.0;
    // Large whole numbers can differ, and be the same as decimals.
    let whole = |item| Dynamic::as_int(item).unwrap_or(decimal(item) as i64);
    decimal(a).total_cmp(&decimal(b)).then(whole(a).cmp(&whole(b)))
}

/// `sort` asks the comparer about an earlier item and then a later one.
fn sort_with(context: NativeCallContext<'_>, items: &mut Array, comparer: FnPtr) -> RhaiResult<()> {
    insertion_sort(items, |earlier, later| Ok(ask(&context, &comparer, earlier, later)?.is_gt()))
}

/// The other functions ask the other way round, as rhai's own do, so that `|a, b| a < b` keeps ties in order.
fn sort_by(context: NativeCallContext<'_>, items: &mut Array, comparer: FnPtr) -> RhaiResult<()> {
    insertion_sort(items, |earlier, later| Ok(ask(&context, &comparer, later, earlier)?.is_lt()))
}

/// A comparer says that `a` comes first with `true`, or with a number below 0. An `if` with no `else` gives
/// nothing, which is a tie.
fn ask(context: &NativeCallContext<'_>, comparer: &FnPtr, a: &Dynamic, b: &Dynamic) -> RhaiResult<Ordering> {
    let verdict: Dynamic = comparer.call_within_context(context, (a.clone(), b.clone()))?;
    Ok(match verdict.as_bool() {
        Ok(true) => Ordering::Less,
        Ok(false) => Ordering::Greater,
        Err(_) if verdict.is_unit() => Ordering::Equal,
        Err(_) => number(&verdict)?.partial_cmp(&0.0).unwrap_or(Ordering::Greater),
    })
}

/// A binary insertion sort, since the standard one may panic on an order that contradicts itself.
fn insertion_sort(
    items: &mut Array,
    must_swap: impl Fn(&Dynamic, &Dynamic) -> RhaiResult<bool>,
) -> RhaiResult<()> {
    for next in 1..items.len() {
        let mut place = 0..next;
        while !place.is_empty() {
            let middle = place.start.midpoint(place.end);
            if must_swap(&items[middle], &items[next])? {
                place.end = middle;
            } else {
                place.start = middle + 1;
            }
        }
        items[place.start..=next].rotate_right(1);
    }
    Ok(())
}

fn dedup_by(context: NativeCallContext<'_>, items: &mut Array, is_same: FnPtr) -> RhaiResult<()> {
    let mut kept = Array::new();
    for item in items.iter() {
        let verdict = match kept.last() {
            Some(last) => is_same.call_within_context(&context, (last.clone(), item.clone()))?,
            None => Dynamic::FALSE,
        };
        if !verdict.is_bool() && !verdict.is_unit() {
            return Err(
                format!("`dedup` needs true or false from its function, not {}", describe(&verdict)).into()
            );
        }
        if verdict.as_bool() != Ok(true) {
            kept.push(item.clone());
        }
    }
    *items = kept;
    Ok(())
}
