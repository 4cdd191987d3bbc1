//! Where a track's keys are written.

use std::fmt;

use flipwire_graph::Document;
use serde_json::Value as Json;

use super::{
    edits::{EditResult, keys},
    rig::tracks::{self, Channel},
};

/// A node that holds one list of keys, or one bone's channel in a node that holds many.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TrackId {
    pub(crate) node: String,
    pub(crate) channel: Option<(String, Channel)>,
}

impl TrackId {
    pub(crate) fn of_bone(animate: &str, bone: &str, channel: Channel) -> Self {
        Self { node: animate.to_owned(), channel: Some((bone.to_owned(), channel)) }
    }

    /// In order.
    pub(crate) fn keys(&self, document: &Document) -> Vec<Json> {
        match (document.node(&self.node), &self.channel) {
            (Some(node), Some((bone, channel))) => tracks::keys_of(node, bone, *channel),
            (Some(node), None) => keys::of(node),
            (None, _) => Vec::new(),
        }
    }

    pub(crate) fn write(&self, document: &mut Document, keys: Vec<Json>) -> EditResult {
        match &self.channel {
            Some((bone, channel)) => tracks::write(document, &self.node, bone, *channel, keys),
            None => Ok(document.set_input(&self.node, "keys", Some(keys.into()))?),
        }
    }
}

impl From<&str> for TrackId {
    fn from(node: &str) -> Self {
        Self { node: node.to_owned(), channel: None }
    }
}

impl From<&String> for TrackId {
    fn from(node: &String) -> Self {
        node.as_str().into()
    }
}

impl From<&Self> for TrackId {
    fn from(id: &Self) -> Self {
        id.clone()
    }
}

impl fmt::Display for TrackId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.channel {
            Some((bone, channel)) => write!(formatter, "{bone} › {}", channel.name()),
            None => formatter.write_str(&self.node),
        }
    }
}
