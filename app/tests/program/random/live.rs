//! Controls, machines and takes for random graphs. Their ports must agree with one another, which chance alone would
//! hardly ever bring about.

use flipwire_graph::{Document, NodeSpec, Registry, Type};
use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value as Json, json};

use super::Grower;

/// Those that a live graph has more than its share of.
pub(super) const NODES: [&str; 9] =
    ["control", "states", "smooth", "play", "blend_space", "chain", "map_range", "digits", "nine_slice"];

/// Each is named after its type.
const CONTROLS: [(&str, Type); 5] = [
    ("number", Type::Number),
    ("toggle", Type::Number),
    ("trigger", Type::Number),
    ("vec2", Type::Vec2),
    ("color", Type::Color),
];
const STATES: [&str; 4] = ["a", "b", "c", "d"];

impl Grower {
    pub(super) fn add_controls(&mut self, document: &mut Document) {
        for (name, ty) in CONTROLS {
            let id = document.add_node("control");
            for port in ["name", "type"] {
                document.set_input(&id, port, Some(name.into())).unwrap();
            }
            self.wires.push((id, ty));
        }
    }

    pub(super) fn live_spec(&mut self) -> &'static NodeSpec {
        Registry::built_in().get(NODES.choose(&mut self.dice).unwrap()).unwrap()
    }

    /// What replaces the inputs that chance gave a node.
    pub(super) fn matched_inputs(
        &mut self,
        spec: &NodeSpec,
        id: &str,
        has_controls: bool,
    ) -> Vec<(&'static str, Json)> {
        match spec.id.as_str() {
            "control" => vec![("name", id.into())],
            "states" if has_controls => {
                let clips = self.clips_of_one_type();
                let names = &STATES[..clips.len()];
                let transitions = (0..self.dice.random_range(1..8)).map(|_| self.transition(names)).collect();
                let speeds = if self.dice.random() { json!({ "a": "number" }) } else { json!({}) };
                let start = self.one_of(names);
                vec![
                    ("clips", clips.into()),
                    ("names", names.into()),
                    ("start", start),
                    ("transitions", transitions),
                    ("speeds", speeds),
                ]
            }
            "blend_space" => {
                let clips = self.clips_of_one_type();
                let mut places: Vec<f64> = clips.iter().map(|_| self.number()).collect();
                places.sort_by(f64::total_cmp);
                vec![("clips", clips.into()), ("at", places.into())]
            }
            "digits" if self.dice.random() => {
                vec![("source", "butterfly.png".into()), ("cell", json!([8, 8]))]
            }
            "digits" => ["source", "font"].map(|port| (port, Json::Null)).into(),
            "nine_slice" => {
                vec![("border", (0..4).map(|_| self.number().abs()).collect()), ("slice", Json::Null)]
            }
            _ => Vec::new(),
        }
    }

    fn clips_of_one_type(&mut self) -> Vec<Json> {
        let Some((_, wanted)) = self.wires.choose(&mut self.dice) else { return Vec::new() };
        let alike: Vec<_> = self.wires.iter().filter(|(_, ty)| ty == wanted).collect();
        let count = self.dice.random_range(1..=STATES.len());
        (0..count).map(|_| json!({ "wire": alike.choose(&mut self.dice).unwrap().0 })).collect()
    }

    fn transition(&mut self, names: &[&str]) -> Json {
        let when = self.one_of(&[
            "",
            "trigger",
            "toggle",
            "not toggle",
            "number > 0.4",
            "number <= 1 and toggle",
            "number != 0",
        ]);
        let at_end = self.dice.random_ratio(1, 3);
        json!({
            "from": if self.dice.random_ratio(1, 4) { "*".into() } else { self.one_of(names) },
            "to": self.one_of(names),
            "restart": (at_end || when == "trigger") && self.dice.random(),
            "when": when,
            "at_end": at_end,
            "fade": self.one_of(&["0", "1/1000003", "1/7", "2"]),
            "curve": self.one_of(&["linear", "back_in", "steps(2)"]),
        })
    }

    pub(super) fn take(&mut self) -> Json {
        let events: Json = (0..self.dice.random_range(0..12)).map(|_| self.event()).collect();
        json!({ "duration": self.one_of(&["0", "1/3", "1", "2"]), "events": events })
    }

    fn event(&mut self) -> Json {
        let at = self.one_of(&["0", "1/1000003", "1/10", "1/7", "3/10", "31/100", "1", "5"]);
        let set = match self.dice.random_range(0..5) {
            0 => return json!({ "at": at, "fire": ["trigger"] }),
            1 => json!({ "number": self.number() }),
            2 => json!({ "toggle": self.dice.random::<bool>() }),
            3 => json!({ "vec2": [self.number(), self.number()] }),
            _ => json!({ "color": self.one_of(&["red", "transparent", "#00ff0080"]) }),
        };
        json!({ "at": at, "set": set })
    }
}
