//! Finds what keeps one node from being live in a player, without making a program.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{
    Value,
    anim::{Kind, NOT_IN_PLAYERS, Operation},
    value::with_clip,
};

/// `value` is what the node has built, before it is labelled. What other nodes gave it is theirs to answer for.
pub(crate) fn obstacle_in(value: &Value) -> Option<&'static str> {
    let mut pending = vec![Operation::from(Kind::Clip(value.is_live().then_some(value)?.clone()))];
    let mut seen = FxHashSet::default();
    while let Some(operation) = pending.pop() {
        let inner = match &*operation.0 {
            Kind::Obstacle(why) => return Some(why),
            Kind::Clip(value) if value.is_live() => {
                match with_clip!(value, |clip| clip.operation(), |_| None) {
                    Some(own) => std::slice::from_ref(own),
                    None => return Some(NOT_IN_PLAYERS),
                }
            }
            Kind::Run { inputs, .. } => inputs,
            Kind::Retimed(_, inner)
            | Kind::Untimed(inner)
            | Kind::OwnClock(inner)
            | Kind::Restyled { art: inner, .. }
            | Kind::Framed { art: inner, .. } => std::slice::from_ref(inner),
            Kind::Clip(_)
            | Kind::Named(..)
            | Kind::Deferred(_)
            | Kind::Numbers(_)
            | Kind::Control(_)
            | Kind::Machine(_)
            | Kind::Cues(_) => &[],
        };
        pending.extend(inner.iter().filter(|inner| seen.insert(Arc::as_ptr(&inner.0))).cloned());
    }
    None
}
