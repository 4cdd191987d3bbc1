//! Names all that a node's result depends on, but for files. It is worked out for every node that a compile
//! visits, so it allocates nothing.

use serde_json::Value as Json;
use xxhash_rust::xxh3::xxh3_128;

use super::Compiled;
use crate::{Node, NodeSpec, Wire, picture::Slot};

#[derive(Default)]
pub(super) struct KeyMaker(Vec<u8>);

impl KeyMaker {
    /// A wire goes by what it carries, and not by its node's id.
    pub(super) fn key(
        &mut self,
        node: Node<'_>,
        param: Option<&Json>,
        slot: Option<&Slot>,
        spec: &NodeSpec,
        compiled: &Compiled,
    ) -> u128 {
        self.0.clear();
        self.text(b'K', &spec.id);
        self.number(b'B', node.is_bypassed().into());
        for stamp in &spec.stamps {
            self.text(b'F', &stamp.path.to_string_lossy());
            stamp.version.into_iter().for_each(|version| self.number(b'V', version));
        }
        if let Some(Slot { name, replacement }) = slot {
            self.text(b'S', name);
            replacement.iter().for_each(|bitmap| self.number(b'R', bitmap.content_hash()));
        }
        for (port, input) in node.inputs().chain(param.map(|value| ("", value))) {
            self.text(b'P', port);
            self.json(input, compiled);
        }
        xxh3_128(&self.0)
    }

    fn json(&mut self, json: &Json, compiled: &Compiled) {
        match json {
            Json::Null => self.0.push(b'0'),
            Json::Bool(is_on) => self.number(b'b', (*is_on).into()),
            Json::Number(number) => {
                self.number(b'f' + u8::from(number.is_f64()), number.as_f64().unwrap_or_default().to_bits())
            }
            Json::String(text) => self.text(b's', text),
            Json::Array(items) => {
                self.number(b'[', items.len() as u64);
                items.iter().for_each(|item| self.json(item, compiled));
            }
            Json::Object(entries) => {
                match Wire::from_json(json).and_then(|wire| Some((wire, compiled.source_of(wire)?))) {
                    Some((wire, source)) => {
                        self.number(b'w', source.label.content_hash());
                        wire.output.into_iter().for_each(|output| self.text(b'o', output));
                    }
                    None => {
                        self.number(b'{', entries.len() as u64);
                        for (key, value) in entries {
                            self.text(b'k', key);
                            self.json(value, compiled);
                        }
                    }
                }
            }
        }
    }

    fn number(&mut self, tag: u8, number: u64) {
        self.0.push(tag);
        self.0.extend(number.to_le_bytes());
    }

    fn text(&mut self, tag: u8, text: &str) {
        self.number(tag, text.len() as u64);
        self.0.extend(text.as_bytes());
    }
}
