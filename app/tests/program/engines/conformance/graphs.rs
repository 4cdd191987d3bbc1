//! Seeded random graphs of all the nodes that may be live in a player. Their values stay modest, so that what they
//! show lies on a small canvas.

use rand::{RngExt, SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use serde_json::{Value as Json, json};

const BONES: [&str; 4] = ["hip", "thigh", "shin", "tail"];
const STATES: [&str; 3] = ["a", "b", "c"];
const CURVES: [&str; 7] =
    ["linear", "linear", "sine_in_out", "back_out", "expo_in", "steps(3)", "cubic-bezier(0.2,0,0.1,1)"];
const CONDITIONS: [&str; 8] =
    ["", "jump", "jump", "on", "not on", "dial > 0.4", "dial <= 0.7 and on", "dial != 0.5"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// From about 0 to 1.
    Number,
    Vec2,
    Color,
    Pose,
    Picture,
}

pub(super) struct Graph {
    pub(super) dice: SmallRng,
    /// As `project_text` takes them.
    pub(super) nodes: Json,
    pub(super) machines: Vec<String>,
    /// For a later input to share.
    made: Vec<(Kind, Json)>,
}

impl Graph {
    pub(super) fn new(seed: u64) -> Self {
        let nodes = json!({
            "dial": ["control", { "name": "dial", "value": 0.5, "min": 0, "max": 1 }],
            "on": ["control", { "name": "on", "type": "toggle" }],
            "jump": ["control", { "name": "jump", "type": "trigger", "buffer": 0.1 }],
            "aim": ["control", { "name": "aim", "type": "vec2", "value": [10, -10] }],
            "ink": ["control", { "name": "ink", "type": "color" }],
            "art": ["image", { "source": "art.png" }],
            "pages": ["frames", { "source": "art.png", "cell": [12, 12], "fps": 5 }],
            "rest": ["skeleton", { "bones": [
                { "name": "shin", "parent": "thigh", "position": [14, 0], "rotation": 20, "length": 12, "anchor": "tip" },
                { "name": "hip", "position": [-12, 0], "length": 6 },
                { "name": "thigh", "parent": "hip", "position": [4, 0], "length": 14 },
                { "name": "tail", "parent": "shin", "position": [12, 0], "rotation": 60, "length": 8 },
            ] }],
        });
        let mut graph =
            Self { dice: SmallRng::seed_from_u64(seed), nodes, machines: Vec::new(), made: Vec::new() };
        let clips = [graph.any(Kind::Picture, 4), graph.any(Kind::Picture, 3)];
        graph.nodes["it"] = json!(["stack", { "clips": clips }]);
        graph
    }

    pub(super) fn between(&mut self, least: f64, most: f64) -> f64 {
        (self.dice.random_range(least..most) * 1000.0).round() / 1000.0
    }

    fn pick(&mut self, options: &[&str]) -> Json {
        (*options.choose(&mut self.dice).unwrap()).into()
    }

    fn add(&mut self, kind: &str, ports: Json) -> Json {
        let id = format!("{kind}_{}", self.nodes.as_object().unwrap().len());
        self.nodes[&id] = json!([kind, ports]);
        format!("@{id}").into()
    }

    fn output(wire: &Json, name: &str) -> Json {
        format!("{}.{name}", wire.as_str().unwrap()).into()
    }

    fn any(&mut self, kind: Kind, depth: u32) -> Json {
        let shared: Vec<&Json> =
            self.made.iter().filter(|(own, _)| *own == kind).map(|(_, wire)| wire).collect();
        if let Some(wire) = shared.choose(&mut self.dice).filter(|_| self.dice.random_ratio(1, 6)) {
            return (*wire).clone();
        }
        let wire = match (depth.checked_sub(1), self.dice.random_range(0..10)) {
            (None, _) => self.leaf(kind),
            (Some(depth), 0..=2) => self.retimed(kind, depth),
            (Some(depth), 3..=4) => self.chosen(kind, depth),
            (Some(depth), _) if kind == Kind::Picture => self.picture(depth),
            (Some(depth), _) if kind == Kind::Pose => self.pose(depth),
            (Some(depth), _) => self.value(kind, depth),
        };
        self.made.push((kind, wire.clone()));
        wire
    }

    fn literal(&mut self, kind: Kind) -> Json {
        match kind {
            Kind::Vec2 => json!([self.between(-25.0, 25.0), self.between(-25.0, 25.0)]),
            Kind::Color => self.pick(&["white", "tomato", "#40ff8080", "#8080ff"]),
            _ => self.between(0.0, 1.0).into(),
        }
    }

    fn seconds(&mut self) -> Json {
        self.pick(&["0.25", "0.4", "3/7", "0.75", "1"])
    }

    fn leaf(&mut self, kind: Kind) -> Json {
        match (kind, self.dice.random_range(0..3)) {
            (Kind::Number, 0) => self.pick(&["@dial", "@on"]),
            (Kind::Vec2, 0) => "@aim".into(),
            (Kind::Color, 0) => "@ink".into(),
            (Kind::Pose, _) => self.animated("@rest".into()),
            (Kind::Picture, _) => {
                let art = self.pick(&["@art", "@pages"]);
                let position = self.literal(Kind::Vec2);
                let clip = self.add("anchor", json!({ "clip": art, "name": "tip", "position": position }));
                let ports = json!({ "clip": clip, "position": self.tween(Kind::Vec2) });
                self.add("transform", ports)
            }
            (_, 1) => self.tween(kind),
            _ => {
                let clip = self.tween(kind);
                self.add("ping_pong", json!({ "clip": clip }))
            }
        }
    }

    fn tween(&mut self, kind: Kind) -> Json {
        let [from, to] = [(); 2].map(|()| self.literal(kind));
        let ports =
            json!({ "from": from, "to": to, "duration": self.seconds(), "curve": self.pick(&CURVES) });
        self.add("tween", ports)
    }

    /// It ends, and may have a marker.
    fn finite(&mut self, kind: Kind, depth: u32) -> Json {
        let ports = json!({ "clip": self.any(kind, depth), "end": self.seconds() });
        let clip = self.add("trim", ports);
        let ports = json!({ "clip": clip, "name": self.pick(&["step", "thud"]), "at": self.pick(&["0", "0.1", "0.25"]) });
        if self.dice.random() { self.add("marker", ports) } else { clip }
    }

    fn retimed(&mut self, kind: Kind, depth: u32) -> Json {
        let node = self.pick(&[
            "loop",
            "ping_pong",
            "reverse",
            "ease",
            "remap",
            "remap",
            "concat",
            "delay",
            "stretch",
            "offset",
            "stepped",
            "play",
            "play",
            "marker",
            "crossfade",
        ]);
        let node = node.as_str().unwrap();
        let ports = match node {
            "delay" | "offset" => json!({ "clip": self.any(kind, depth), "by": self.seconds() }),
            "stretch" => json!({ "clip": self.any(kind, depth), "factor": self.pick(&["1/2", "3/2"]) }),
            "stepped" => json!({ "clip": self.any(kind, depth), "fps": 7 }),
            "marker" => json!({ "clip": self.any(kind, depth), "name": "cue", "at": 0.2 }),
            "ease" => json!({ "clip": self.finite(kind, depth), "curve": self.pick(&CURVES) }),
            "remap" => {
                json!({ "clip": self.finite(kind, depth), "progress": self.any(Kind::Number, depth.min(1)) })
            }
            "concat" => json!({ "clips": [self.finite(kind, depth), self.any(kind, depth.min(1))] }),
            // A player fades pictures as states do, which the project does not.
            "crossfade" if kind == Kind::Picture => return self.finite(kind, depth),
            "play" => {
                let clip = self.finite(kind, depth);
                let clip = if self.dice.random() { self.add("loop", json!({ "clip": clip })) } else { clip };
                json!({ "clip": clip, "speed": self.spread("@dial".into(), -1.0, 2.0) })
            }
            _ => json!({ "clip": self.finite(kind, depth) }),
        };
        self.add(node, ports)
    }

    fn spread(&mut self, value: Json, low: f64, high: f64) -> Json {
        self.add("map_range", json!({ "value": value, "low": low, "high": high }))
    }

    fn number(&mut self, depth: u32, low: f64, high: f64) -> Json {
        let value = self.any(Kind::Number, depth.min(2));
        self.spread(value, low, high)
    }

    fn chosen(&mut self, kind: Kind, depth: u32) -> Json {
        match self.dice.random_range(0..4) {
            0 => {
                let clips = [self.any(kind, depth), self.any(kind, depth.min(1))];
                let ports = json!({ "clips": clips, "index": self.number(depth, -0.3, 2.1) });
                self.add("switch", ports)
            }
            1 => {
                let clips = [depth, 0, 0].map(|depth| self.finite(kind, depth));
                // Under a fixed amount that loops, it would never repeat, and could not be baked.
                let amount = json!({ "a": "@dial", "b": self.any(Kind::Number, depth.min(1)) });
                let ports =
                    json!({ "clips": clips, "at": [0.1, 0.45, 0.8], "amount": self.add("mix", amount) });
                self.add("blend_space", ports)
            }
            _ => {
                let clips = [self.any(kind, depth), self.finite(kind, depth.min(1)), self.any(kind, 0)];
                self.machine(clips.into())
            }
        }
    }

    fn machine(&mut self, clips: Json) -> Json {
        let transitions: Json = (0..6).map(|_| self.transition()).collect();
        let speeds = if self.dice.random() { json!({ "b": "dial" }) } else { json!({}) };
        let wire = self.add(
            "states",
            json!({ "clips": clips, "names": STATES, "transitions": transitions, "speeds": speeds }),
        );
        self.machines.push(wire.as_str().unwrap()[1..].to_owned());
        wire
    }

    fn transition(&mut self) -> Json {
        let when = self.pick(&CONDITIONS);
        let at_end = when == "" || self.dice.random_ratio(1, 5);
        json!({
            "from": self.pick(&["*", "a", "b", "c", "b"]),
            "to": self.pick(&STATES),
            "restart": (at_end || when == "jump") && self.dice.random(),
            "when": when,
            "at_end": at_end,
            "fade": self.pick(&["0", "1/7", "0.4"]),
            "curve": self.pick(&CURVES),
        })
    }

    fn mixed(&mut self, kind: Kind, depth: u32) -> Json {
        let [a, b] = [self.any(kind, depth), self.any(kind, depth.min(1))];
        let amount = self.any(Kind::Number, depth.min(1));
        let (node, ports) = match self.dice.random_range(0..3) {
            0 => ("mix", json!({ "a": a, "b": b, "amount": amount })),
            1 => ("tween", json!({ "from": a, "to": b, "curve": self.pick(&CURVES) })),
            _ => {
                let from = [[0.21, 0.83], [1.0, 0.0], [0.437, 0.437]].choose(&mut self.dice);
                let curve = self.pick(&CURVES);
                let clamp: bool = self.dice.random();
                (
                    "map_range",
                    json!({ "value": amount, "from": from, "low": a, "high": b, "curve": curve, "clamp": clamp }),
                )
            }
        };
        self.add(node, ports)
    }

    fn value(&mut self, kind: Kind, depth: u32) -> Json {
        let (node, ports) = match (kind, self.dice.random_range(0..7)) {
            (_, 0 | 1) => (
                "smooth",
                json!({ "value": self.any(kind, depth), "time": self.seconds(), "bounce": self.between(-0.3, 0.6) }),
            ),
            (Kind::Color, _) | (_, 2) => return self.mixed(kind, depth),
            (_, 3) => ("multiply", json!({ "a": self.any(kind, depth), "b": self.any(Kind::Number, depth) })),
            (Kind::Number, 4) => {
                let (wire, output, half) = match self.dice.random_range(0..4) {
                    0 => (self.joint(depth), "angle", 180),
                    1 => (self.chain(depth), if self.dice.random() { "angle" } else { "tilt" }, 180),
                    2 => (self.machine(json!([0, 1, 2])), "state", 3),
                    _ => {
                        let value = self.any(Kind::Vec2, depth);
                        (self.add("split", json!({ "value": value })), "y", 25)
                    }
                };
                ("map_range", json!({ "value": Self::output(&wire, output), "from": [-half, half] }))
            }
            (Kind::Number, _) => ("subtract", json!({ "a": 1, "b": self.any(kind, depth) })),
            (_, 4) if self.dice.random() => return Self::output(&self.chain(depth), "point"),
            (_, 4) => return Self::output(&self.joint(depth), "position"),
            (_, 5) => ("vec2", json!({ "x": self.number(depth, -20.0, 20.0), "y": self.between(-9.0, 9.0) })),
            _ => ("add", json!({ "a": self.any(kind, depth), "b": self.number(depth, -9.0, 9.0) })),
        };
        self.add(node, ports)
    }

    fn joint(&mut self, depth: u32) -> Json {
        let ports = json!({ "pose": self.any(Kind::Pose, depth), "name": self.pick(&BONES), "along": self.any(Kind::Number, 0) });
        self.add("joint", ports)
    }

    /// A chain is chaotic, and would make much of a baked input's least error. So only controls pull it.
    fn chain(&mut self, depth: u32) -> Json {
        let floor = if depth.is_multiple_of(2) { json!(22) } else { json!(500) };
        let stretch = if self.dice.random() { 0.0 } else { 0.3 };
        let ports = json!({
            "start": "@aim", "end": self.literal(Kind::Vec2), "pin_end": "@on", "length": 40, "links": 5,
            "stretch": stretch, "wind": [150, 0], "gravity": [0, 400], "drag": 3, "floor": floor,
        });
        self.add("chain", ports)
    }

    fn animated(&mut self, pose: Json) -> Json {
        let mut tracks = json!({ "hip": { "frame": [{ "at": 0, "value": 2 }, { "at": 0.3, "value": 1 }] } });
        for bone in BONES.into_iter().skip(self.dice.random_range(0..2)) {
            let channel = self.pick(&["position", "rotation", "rotation", "scale", "opacity", "depth"]);
            let key = |at: f64| {
                let value = match channel.as_str().unwrap() {
                    "position" => json!([self.between(-6.0, 6.0), self.between(-6.0, 6.0)]),
                    "rotation" => self.between(-50.0, 50.0).into(),
                    "scale" => json!([self.between(0.7, 1.3), self.between(0.7, 1.3)]),
                    _ => self.between(0.3, 1.0).into(),
                };
                json!({ "at": at, "value": value, "tangent": self.pick(&["smooth", "smooth", "held"]) })
            };
            tracks[bone] = json!({ channel.as_str().unwrap(): ([0.0, 0.213, 0.4].map(key)) });
        }
        let ports =
            json!({ "pose": pose, "tracks": tracks, "duration": 0.5, "loop": self.dice.random::<bool>() });
        self.add("animate", ports)
    }

    fn pose(&mut self, depth: u32) -> Json {
        let choice = self.dice.random_range(0..6);
        if choice == 0 {
            return self.mixed(Kind::Pose, depth);
        }
        let pose = self.any(Kind::Pose, depth);
        let bone = self.pick(&BONES[1..]);
        let amount = if self.dice.random() { json!(1) } else { self.any(Kind::Number, 0) };
        let toggle: bool = self.dice.random();
        let (node, ports) = match choice {
            1 => return self.animated(pose),
            2 => (
                "bone",
                json!({
                    "pose": pose, "name": bone, "rotation": self.number(depth, -40.0, 40.0), "scale": self.number(0, 0.8, 1.4),
                }),
            ),
            3 => (
                "ik",
                json!({
                    "pose": pose, "bone": bone, "target": "@aim", "amount": amount, "level": toggle,
                    "bones": self.dice.random_range(1..=2), "bend": self.pick(&["clockwise", "anticlockwise"]),
                }),
            ),
            4 => (
                "overlay",
                json!({
                    "pose": pose, "over": self.any(Kind::Pose, depth), "bone": bone, "amount": amount, "additive": toggle,
                }),
            ),
            _ => {
                let wind = if toggle { json!([90, 0]) } else { json!("@aim") };
                ("sway", json!({ "pose": pose, "bone": bone, "amount": amount, "wind": wind }))
            }
        };
        self.add(node, ports)
    }

    /// A picture that a player can bend: at most a live choice among fixed ones.
    fn bendable(&mut self) -> Json {
        match self.dice.random_range(0..4) {
            0 => self.add("switch", json!({ "clips": ["@art", "@pages"], "index": "@on" })),
            1 => self.add("transform", json!({ "clip": "@art", "tint": "@ink" })),
            _ => self.pick(&["@art", "@pages"]),
        }
    }

    fn picture(&mut self, depth: u32) -> Json {
        let (node, ports) = match self.dice.random_range(0..11) {
            0..=2 => (
                "transform",
                json!({
                    "clip": self.any(Kind::Picture, depth), "position": self.any(Kind::Vec2, depth), "pivot": [3, -2],
                    "rotation": self.number(depth, -40.0, 40.0), "scale": self.number(0, 0.6, 1.5),
                    "tint": self.any(Kind::Color, depth), "opacity": self.number(0, 0.4, 1.2),
                }),
            ),
            3 => {
                let clips = [self.finite(Kind::Picture, depth), self.any(Kind::Picture, depth)];
                ("stack", json!({ "clips": clips, "ended": self.pick(&["hold", "hide", "loop"]) }))
            }
            4 => (
                "blend",
                json!({ "clip": self.any(Kind::Picture, depth), "mode": self.pick(&["add", "screen", "multiply"]) }),
            ),
            5 => (
                "anchor",
                json!({ "clip": self.any(Kind::Picture, depth), "name": "tip", "position": self.any(Kind::Vec2, depth) }),
            ),
            6 => {
                let value = self.spread("@dial".into(), -130.0, 2400.0);
                (
                    "digits",
                    json!({
                        "value": value, "color": self.any(Kind::Color, depth), "size": 20, "separator": ",", "spacing": 1,
                        "decimals": self.dice.random_range(0..3), "width": self.dice.random_range(0..5),
                        "align": self.pick(&["left", "center", "right"]),
                    }),
                )
            }
            7 => {
                let size = json!({ "x": self.number(depth, 4.0, 70.0), "y": self.number(0, 10.0, 40.0) });
                let size = self.add("vec2", size);
                (
                    "nine_slice",
                    json!({ "clip": self.bendable(), "border": [3, 4, 5, 2], "size": size, "pivot": [0.3, 0.5] }),
                )
            }
            8 => {
                let chain = self.chain(depth);
                let path = if self.dice.random() {
                    Self::output(&chain, "path")
                } else {
                    "M-40 0 C-20 -40 20 40 40 0".into()
                };
                let mut ports = json!({ "clip": self.bendable(), "path": path, "points": 9, "end": self.number(depth, 0.5, 1.0) });
                if depth.is_multiple_of(2) {
                    ports["width"] = self.spread("@dial".into(), 6.0, 16.0);
                }
                ("ribbon", ports)
            }
            _ => {
                let clips = [json!("@art"), self.any(Kind::Picture, depth.min(1)), "@pages".into()];
                let parts =
                    json!([{ "bones": ["thigh", "shin"] }, { "bones": ["tail"] }, { "bones": ["hip"] }]);
                ("puppet", json!({ "pose": self.any(Kind::Pose, depth), "clips": clips, "parts": parts }))
            }
        };
        self.add(node, ports)
    }
}
