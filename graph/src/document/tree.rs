//! JSON whose top two levels are shared, so that an edit copies one node and an undo step keeps no more.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde_json::{Map, Value as Json};

use crate::shared_map::SharedMap;

/// Up to this many keys, looking through them is quicker than hashing one.
const FEW_KEYS: usize = 12;

pub(super) type Section = SharedMap<Arc<Json>>;
pub(super) type Root = IndexMap<String, Part, FxBuildHasher>;

/// What a key at the top of the file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Section(Arc<Section>),
    Other(Json),
}

impl Part {
    pub(super) fn is_shared_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Section(own), Self::Section(other)) => Arc::ptr_eq(own, other),
            _ => self == other,
        }
    }
}

pub(super) fn split(object: Map<String, Json>) -> Root {
    let part = |json| match json {
        Json::Object(entries) => {
            Part::Section(Arc::new(entries.into_iter().map(|(key, json)| (key, Arc::new(json))).collect()))
        }
        other => Part::Other(other),
    };
    object.into_iter().map(|(key, json)| (key, part(json))).collect()
}

pub(super) fn join(root: &Root) -> Map<String, Json> {
    let json = |part: &Part| match part {
        Part::Section(entries) => entries.iter().map(|(key, json)| (key, Json::clone(json))).collect(),
        Part::Other(json) => json.clone(),
    };
    root.iter().map(|(key, part)| (key.clone(), json(part))).collect()
}

/// As `json.get(key)`. Every compile reads several fields of every node.
#[inline]
pub(super) fn field<'a>(json: &'a Json, key: &str) -> Option<&'a Json> {
    match json.as_object()? {
        many if many.len() > FEW_KEYS => many.get(key),
        few => few.iter().find_map(|(own, value)| (own == key).then_some(value)),
    }
}
