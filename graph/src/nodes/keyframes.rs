//! A value that passes through keys.

use serde_json::json;

use super::{Category, NodeSpec, Port};
use crate::{Key, Type, diagnostic::OnPort, limits};

pub(super) fn keyframes() -> NodeSpec {
    let keys = "Each has a time `at`, a `value`, and a `curve` that leads to the next or a `tangent`, such as \
                `smooth` or `held`. Two at one time make a jump.";
    let keys = Port::setting("keys", &[Type::Key], keys)
        .list()
        .default(json!([{ "at": 0, "value": 0 }, { "at": 1, "value": 1 }]));
    let doc = "Passes through a value at each of several times. It ends at the last.";
    NodeSpec::new("keyframes", Category::Values, doc, [keys], ("value", Type::MIXABLE), |node| {
        let keys: Vec<Key> = node.list("keys")?;
        limits::FRAMES.check(keys.len()).on("keys")?;
        Key::through(keys).on("keys")
    })
    .with_keywords(&["keys", "animate", "track", "walk", "pose"])
}
