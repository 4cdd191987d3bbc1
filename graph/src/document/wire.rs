//! References from one node to another's output.

use std::fmt;

use serde_json::{Map, Value as Json, json};

/// The far end of a wire: `node`, or `node.output`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Wire<'a> {
    /// The node's id.
    pub node: &'a str,
    /// The output's name, or `None` for the node's first.
    pub output: Option<&'a str>,
}

impl<'a> Wire<'a> {
    /// Reads `node` or `node.output`.
    pub fn new(text: &'a str) -> Self {
        let (node, output) = text.split_once('.').map_or((text, None), |(node, output)| (node, Some(output)));
        Self { node, output }
    }

    /// Reads `{"wire": …}`; anything else is a literal.
    pub fn from_json(json: &'a Json) -> Option<Self> {
        super::field(json, "wire")?.as_str().map(Self::new)
    }

    /// What a port holds when it is wired to this output.
    pub fn to_json(self) -> Json {
        json!({ "wire": self.to_string() })
    }

    /// Reads an entry of `outputs`, which may be a bare string.
    pub(crate) fn of_output(json: &'a Json) -> Option<Self> {
        json.as_str().map(Self::new).or_else(|| Self::from_json(json))
    }
}

impl fmt::Display for Wire<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.node)?;
        self.output.map_or(Ok(()), |output| write!(f, ".{output}"))
    }
}

/// The text of every wire in a node's ports.
pub(super) fn wire_targets(inputs: &mut Map<String, Json>) -> impl Iterator<Item = &mut Json> {
    let items = inputs.values_mut().flat_map(|input| match input {
        Json::Array(items) => items.as_mut_slice(),
        single => std::slice::from_mut(single),
    });
    items.filter_map(|item| item.get_mut("wire"))
}

/// The part of an entry of `outputs` that names the node.
pub(super) fn target_of(output: &mut Json) -> &mut Json {
    match output {
        Json::Object(object) => object.entry("wire").or_insert(Json::Null),
        bare => bare,
    }
}
