//! No node takes a live value for a fixed one.

use flipwire_graph::{Compiled, NodeSpec, Port, Registry, Sampler, Type, Widget};
use serde_json::{Value as Json, json};

use crate::project::{Project, merged};

/// They work ahead of time.
const REFUSING: [&str; 1] = ["rope"];

fn first_values() -> Json {
    json!({ "number": 0.3, "vec2": [10, 20], "color": "red" })
}

fn later_values() -> Json {
    json!({ "number": 0.8, "vec2": [30, 5], "color": "blue" })
}

/// A node `it`, among a live wire of each type, whose controls start at `values`.
fn compile(project: &mut Project, spec: &NodeSpec, ports: &Json, values: &Json) -> Compiled {
    let control = |kind: &str| json!(["control", { "name": kind, "type": kind, "value": values[kind] }]);
    project.compile(json!({
        "number": control("number"),
        "vec2": control("vec2"),
        "color": control("color"),
        "picture": ["rect", { "size": "@vec2" }],
        "rest": ["skeleton", { "bones": [{ "name": "arm", "length": 20 }, { "name": "hand", "parent": "arm", "position": [20, 0], "length": 9 }] }],
        "pose": ["bone", { "pose": "@rest", "name": "hand", "position": "@vec2" }],
        "swing": ["bone", { "pose": "@rest", "name": "arm", "rotation": "@angle" }],
        "box": ["rect", {}],
        "angle": ["tween", { "to": 90 }],
        "turning": ["transform", { "clip": "@box", "rotation": "@angle" }],
        "it": [spec.id, ports],
    }))
}

/// The node's ports, with a live wire in one, and whatever else it needs to compile.
fn ports(spec: &NodeSpec, live: &Port, ty: Type) -> Json {
    let holding =
        |port: &Port, wire: &str| (port.name.clone(), if port.is_list { json!([wire]) } else { json!(wire) });
    let pictures = spec.ports.iter().filter(|port| port.types.contains(&Type::Picture));
    let wire = if ty == Type::Path { "@picture.path".to_owned() } else { format!("@{}", ty.name()) };
    // Ports that blend must hold one type.
    let partners = spec.ports.iter().filter(|port| {
        ty == Type::Color
            && port.types.starts_with(&[Type::Number, Type::Vec2, Type::Color])
            && !port.types.contains(&Type::Picture)
    });
    let needs_pose = |port: &&Port| {
        port.types == [Type::Pose]
            || (ty == Type::Pose && port.types.contains(&ty) && !port.types.contains(&Type::Picture))
    };
    let poses = spec.ports.iter().filter(needs_pose).map(|port| holding(port, "@swing"));
    let needs = match spec.id.as_str() {
        "states" => json!({ "names": ["only"] }),
        "handwriting" => json!({ "text": "hi" }),
        "pen_code" => json!({ "bytes": "1d01e1051011" }),
        "recolor" => json!({ "from": ["white"] }),
        "expr" => json!({ "code": live.name }),
        "bone" | "joint" => json!({ "name": "hand" }),
        "ik" | "sway" | "look_at" => json!({ "bone": "hand" }),
        "puppet" => json!({ "parts": [{ "bones": ["arm", "hand"] }] }),
        _ => json!({}),
    };
    let wired =
        pictures.map(|port| holding(port, "@turning")).chain(partners.map(|port| holding(port, "green")));
    merged(needs, wired.chain(poses).chain([holding(live, &wire)]).collect())
}

/// Some ports count only with one choice in another.
fn variants(spec: &NodeSpec, ports: Json) -> Vec<Json> {
    let mut variants = vec![ports.clone()];
    for port in &spec.ports {
        if let Widget::Choice(words) = &port.widget {
            variants.extend(words.iter().map(|word| merged(ports.clone(), json!({ &port.name: word }))));
        }
    }
    variants
}

fn shown(compiled: &Compiled, changes: &Json) -> Json {
    let take =
        compiled.read_take(&json!({ "duration": 1, "events": [{ "at": 0, "set": changes }] })).unwrap();
    compiled.value("it").unwrap().under(&take).unwrap().printed(&mut Sampler::default(), 0.3).unwrap()
}

/// Whether the node is live. If so, a take that sets the controls must give what starting them there gives.
fn follows(project: &mut Project, spec: &NodeSpec, ports: &Json) -> bool {
    let compiled = compile(project, spec, ports, &first_values());
    let value = compiled.value("it").unwrap_or_else(|error| panic!("{} with {ports}: {error}", spec.id));
    let started_there = compile(project, spec, ports, &later_values());
    assert_eq!(
        shown(&compiled, &later_values()),
        shown(&started_there, &json!({})),
        "{} with {ports}",
        spec.id
    );
    value.is_live()
}

#[test]
fn every_animated_port_follows_a_control_or_refuses_it() {
    let mut project = Project::new();
    let mut checked = 0;
    for spec in Registry::built_in().iter() {
        for port in spec.ports.iter().filter(|port| port.is_animated) {
            for ty in port.types.iter().filter(|ty| Type::CLIPS.contains(ty)) {
                let ports = ports(spec, port, *ty);
                checked += 1;
                if REFUSING.contains(&spec.id.as_str()) {
                    let compiled = compile(&mut project, spec, &ports, &first_values());
                    let refusal = &compiled.diagnostics()[0];
                    assert!(refusal.message.contains("cannot follow a live value"), "{refusal}");
                    assert_eq!(refusal.port.as_ref(), Some(&port.name));
                } else {
                    let is_live =
                        variants(spec, ports).iter().any(|ports| follows(&mut project, spec, ports));
                    assert!(is_live, "`{}` ignores a live {ty} in `{}`", spec.id, port.name);
                }
            }
        }
    }
    assert!(checked > 200);
}

#[test]
fn spring_follow_lags_behind_a_control_as_it_does_behind_keys() {
    let compiled = crate::project::compile(json!({
        "aim": ["control", { "name": "aim", "type": "vec2" }],
        "it": ["spring_follow", { "target": "@aim" }],
        "parts": ["split", { "value": "@it" }],
    }));
    let across = super::played(&compiled, "parts.x", json!([{ "at": 1, "set": { "aim": [100, 0] } }]));
    // With 40% damping, a spring first overshoots by a quarter.
    super::assert_values(&across, 1.0, &[(1.0, 0.0), (1.273, 125.4), (4.0, 100.0)]);
}
