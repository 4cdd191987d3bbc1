//! Stands in for this module in a build without the `scripts` feature.

use crate::{
    Cancel, Category, MissingFeature, NodeSpec, Type, Value,
    spec::{BUNDLED_SCRIPTS, LoadedScript, Resources, Role},
};

const MISSING: MissingFeature = MissingFeature("scripts");

/// Only a script can say what its ports are, so these take any.
pub(crate) fn nodes() -> impl Iterator<Item = NodeSpec> {
    let doc = format!("It {MISSING}.");
    let bundled = BUNDLED_SCRIPTS.map(|(id, _)| (id, Category::Scripts));
    std::iter::once(("expr", Category::Values)).chain(bundled).map(move |(id, category)| {
        NodeSpec::new(id, category, &doc, [], ("value", Type::CLIPS), |_| Err::<Value, _>(MISSING.into()))
            .in_role(Role::Missing(MISSING))
    })
}

pub(crate) fn load(_: &str, _: &Resources, _: &Cancel) -> LoadedScript {
    (Vec::new(), Err(MISSING.into()))
}
