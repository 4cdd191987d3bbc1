//! Skeletons, tracks and parts for random graphs, whose names must agree with one another.

use flipwire_graph::{Document, NodeSpec, Registry, Type};
use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value as Json, json};

use super::Grower;

/// Those that a rigged graph has more than its share of.
pub(super) const NODES: [&str; 8] =
    ["animate", "bone", "ik", "overlay", "sway", "joint", "puppet", "look_at"];

const BONES: [&str; 4] = ["hip", "thigh", "shin", "tail"];
const CHANNELS: [&str; 6] = ["position", "rotation", "scale", "opacity", "depth", "frame"];

impl Grower {
    /// A skeleton, and a picture to hang on it.
    pub(super) fn add_rig(&mut self, document: &mut Document) {
        let bone = |(index, name): (usize, &str)| {
            let parent = BONES[..index].choose(&mut self.dice);
            let [x, y, length] = [(); 3].map(|()| self.dice.random_range(0..20));
            let scale = [[1, 1], [1, 1], [-1, 1], [2, 1]].choose(&mut self.dice);
            json!({ "name": name, "parent": parent, "position": [x, y - 10], "rotation": 20 * x, "scale": scale, "length": length })
        };
        let bones = BONES.into_iter().enumerate().map(bone).collect();
        for (kind, port, input, ty) in [
            ("skeleton", "bones", bones, Type::Pose),
            ("image", "source", "butterfly.png".into(), Type::Picture),
        ] {
            let id = document.add_node(kind);
            document.set_input(&id, port, Some(input)).unwrap();
            self.wires.push((id, ty));
        }
    }

    pub(super) fn rig_spec(&mut self) -> &'static NodeSpec {
        Registry::built_in().get(NODES.choose(&mut self.dice).unwrap()).unwrap()
    }

    /// What replaces the inputs that chance gave a node.
    pub(super) fn rig_inputs(&mut self, spec: &NodeSpec) -> Vec<(&'static str, Json)> {
        match spec.id.as_str() {
            "bone" | "joint" => vec![("name", self.one_of(&BONES))],
            "ik" | "overlay" | "sway" | "look_at" => vec![("bone", self.one_of(&BONES))],
            "animate" => vec![("tracks", BONES.map(|bone| (bone, self.channels())).into_iter().collect())],
            "puppet" => {
                let pictures: Vec<String> = self
                    .wires
                    .iter()
                    .filter(|(_, ty)| *ty == Type::Picture)
                    .map(|(wire, _)| wire.clone())
                    .collect();
                let clips: Vec<Json> =
                    pictures.sample(&mut self.dice, 3).map(|wire| json!({ "wire": wire })).collect();
                let parts = clips.iter().map(|_| self.part()).collect();
                vec![("clips", clips.into()), ("parts", parts), ("source", Json::Null)]
            }
            _ => Vec::new(),
        }
    }

    fn channels(&mut self) -> Json {
        let channel = *CHANNELS.choose(&mut self.dice).unwrap();
        let key = |_| {
            let value = match channel {
                "position" => json!([self.number(), self.number()]),
                "frame" => json!(self.number().abs().round()),
                _ => json!(self.number()),
            };
            json!({ "at": self.one_of(&["0", "1/3", "0.5", "2"]), "value": value, "tangent": self.one_of(&["smooth", "held"]) })
        };
        json!({ channel: (0..3).map(key).collect::<Json>() })
    }

    fn part(&mut self) -> Json {
        let count = self.dice.random_range(0..=BONES.len());
        let mut part = json!({ "bones": BONES.sample(&mut self.dice, count).collect::<Vec<_>>() });
        if count > 0 && self.dice.random_ratio(1, 3) {
            let points = [(); 4].map(|()| [self.number(), self.number()]);
            part["mesh"] = json!({ "points": points, "triangles": [[0, 1, 2], [1, 2, 3]] });
        }
        part
    }
}
