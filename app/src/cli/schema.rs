//! The JSON Schema of a project file, made from the registry and the export flags.

use clap::Args;
use flipwire_graph::{Meaning, NodeSpec, Port, Registry, Type, Widget, limits};
use serde_json::{Value as Json, json};

use crate::job::Settings;

/// Draft 7, as text editors know that one best. Keys that a later version may add are let through.
pub(super) fn schema() -> Json {
    let map_of = |name: &str, doc: &str| json!({ "description": doc, "type": "object", "additionalProperties": refer(name) });
    let nodes = json!({ "propertyNames": { "pattern": "^[^./]+$" }, "allOf": [map_of("node", "Each node by its id.")] });
    let outputs = map_of("output", "The clips that it gives, by name.");
    let layout = map_of("vec2", "Where the editor shows each node.");
    let source = json!({ "description": "NODE or NODE.OUTPUT", "type": "string" });
    let comment =
        json!({ "type": "object", "properties": { "text": { "type": "string" }, "area": numbers(4) } });
    let comments =
        json!({ "description": "The editor's frames.", "type": "object", "additionalProperties": comment });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Flipwire project",
        "type": "object",
        "required": ["format"],
        "properties": {
            "format": { "const": 1 },
            "note": { "type": "string" },
            "canvas": refer("canvas"),
            "nodes": nodes,
            "outputs": outputs,
            "groups": map_of("group", "Graphs that nodes of type groups/NAME use."),
            "exports": map_of("preset", "Export presets, by name."),
            "takes": map_of("take", "Stored histories of the controls, by name."),
            "comments": comments,
            "layout": layout,
            "swatches": { "description": "The colour picker's CSS colours, by name.", "type": "object", "additionalProperties": { "type": "string" } },
        },
        "definitions": {
            "canvas": canvas(),
            "node": node(),
            "preset": preset(),
            "take": take(),
            "transition": transition(),
            "group": {
                "type": "object",
                "properties": {
                    "nodes": nodes, "outputs": outputs, "comments": comments, "layout": layout,
                    "keywords": { "type": "array", "items": { "type": "string" } },
                },
            },
            "output": { "anyOf": [source, { "allOf": [refer("wire"), refer("canvas")] }] },
            "wire": { "type": "object", "required": ["wire"], "properties": { "wire": source } },
            "vec2": numbers(2),
            "time": { "anyOf": [{ "type": "number" }, { "type": "string", "pattern": "^[-+0-9.eE/ ]+$" }] },
            "key": {
                "type": "object",
                "required": ["at", "value"],
                "properties": {
                    "at": refer("time"),
                    "value": { "anyOf": [{ "type": ["number", "string"] }, refer("vec2")] },
                    "curve": { "type": "string" },
                    "tangent": { "anyOf": [{ "enum": ["smooth", "held"] }, { "type": ["number", "object"] }, refer("vec2")] },
                },
                "additionalProperties": false,
            },
        },
    })
}

fn refer(definition: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn numbers(count: usize) -> Json {
    json!({ "type": "array", "items": { "type": "number" }, "minItems": count, "maxItems": count })
}

fn canvas() -> Json {
    json!({
        "type": "object",
        "properties": {
            "size": { "description": "Pixels, or auto to fit all frames.", "anyOf": [refer("vec2"), { "const": "auto" }] },
            "origin": { "description": "Where (0, 0) lies, as a fraction of the size.", "allOf": [refer("vec2")] },
            "fps": refer("time"),
            "background": { "description": "A CSS colour.", "type": "string" },
            "pixel_art": { "type": "boolean" },
            "smooth_edges": { "type": "boolean" },
            "clean_rotation": { "type": "boolean" },
        },
    })
}

/// A time that is not below 0, with a word on what it is.
fn seconds(doc: &str) -> Json {
    json!({ "description": doc, "allOf": [refer("time"), { "not": { "type": "number", "exclusiveMaximum": 0 } }] })
}

fn take() -> Json {
    let name = json!({ "type": "string" });
    let value = json!({ "anyOf": [{ "type": ["number", "boolean", "string"] }, refer("vec2")] });
    let event = json!({
        "type": "object",
        "required": ["at"],
        "properties": {
            "at": seconds("When it happens. Events may be listed in any order."),
            "set": { "description": "New values, by the name of the control.", "type": "object", "additionalProperties": value },
            "fire": { "description": "The triggers that fire.", "anyOf": [name, { "type": "array", "items": name }] },
            "note": { "type": "string" },
        },
        "additionalProperties": false,
    });
    json!({
        "type": "object",
        "required": ["duration"],
        "properties": {
            "duration": seconds(&format!("How long a clip lasts under it, up to {} s.", limits::TAKE_SECONDS.max())),
            "events": { "type": "array", "items": event },
            "note": { "type": "string" },
        },
        "additionalProperties": false,
    })
}

fn transition() -> Json {
    let field = |ty: &str, doc: &str| json!({ "description": doc, "type": [ty, "null"] });
    let when = "Terms joined by `and`: NAME, not NAME, or NAME OP NUMBER with one of < <= > >= == !=. Left out, it holds.";
    json!({
        "type": "object",
        "required": ["from", "to"],
        "properties": {
            "from": { "description": "The state that it leaves, or * for any.", "type": "string" },
            "to": { "description": "The state that it enters.", "type": "string" },
            "when": field("string", when),
            "at_end": field("boolean", "It waits until the state's clip has ended, or comes round."),
            "fade": { "anyOf": [seconds("How long the old state takes to give way."), { "type": "null" }] },
            "curve": field("string", "How the fade speeds up and slows down."),
            "restart": field("boolean", "It may lead to the current state, which then starts again."),
            "note": { "type": "string" },
        },
        "additionalProperties": false,
    })
}

fn node() -> Json {
    let specs = || Registry::built_in().iter();
    let own = json!({ "description": "A script's path, or groups/NAME.", "type": "string", "pattern": "\\.rhai$|^groups/" });
    let types = specs().map(|spec| json!({ "const": spec.id, "description": spec.doc })).chain([own]);
    let ports_of = |spec: &NodeSpec| {
        let ports: Json = spec.ports.iter().map(|own| (&own.name, port(own))).collect();
        json!({
            "if": { "required": ["type"], "properties": { "type": { "const": spec.id } } },
            "then": { "properties": { "in": { "properties": ports, "additionalProperties": false } } },
        })
    };
    json!({
        "type": "object",
        "required": ["type"],
        "properties": {
            "type": { "anyOf": types.collect::<Json>() },
            "in": { "description": "Its ports. Those left out take their defaults.", "type": "object" },
            "note": { "type": "string" },
            "slot": { "description": "A name by which a game replaces this picture in a mesh.", "type": "string" },
            "bypass": { "type": "boolean" },
            "diagram": {
                "description": "Of a state machine: the middle of each state's box in the editor, and of that of `*`.",
                "type": "object",
                "additionalProperties": { "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 },
            },
            "jump_is_meant": { "description": "The loop check passes over its jump at a seam.", "type": "boolean" },
            "locked": { "description": "The editor's viewport does not pick or move its layer.", "type": "boolean" },
            "own_art": { "description": "Of a stack: the layer whose children the other layers are.", "type": "string" },
        },
        "allOf": specs().map(ports_of).collect::<Json>(),
    })
}

fn port(port: &Port) -> Json {
    let literals = port.types.iter().filter_map(|ty| literal(port, *ty));
    let mut forms: Vec<Json> = literals.chain([refer("wire")]).collect();
    if port.is_list {
        forms.push(json!({ "type": "array", "items": { "anyOf": forms } }));
    }
    forms.push(json!({ "type": "null" }));
    json!({ "description": port.doc, "default": port.default, "anyOf": forms })
}

/// `None` for a type that only a wire can bring.
fn literal(port: &Port, ty: Type) -> Option<Json> {
    Some(match (ty, &port.widget) {
        (_, Widget::Choice(choices)) => json!({ "enum": choices }),
        (Type::Record, _) if port.meaning == Meaning::Transitions => refer("transition"),
        (Type::Number, widget) => {
            let is_whole = matches!(widget, Widget::Integer | Widget::Seed);
            let mut number = json!({ "type": if is_whole { "integer" } else { "number" } });
            // An animated port clamps, so any number is valid there.
            let range = port.range.filter(|_| !port.is_animated).into_iter().flatten();
            for (key, bound) in
                ["minimum", "maximum"].into_iter().zip(range).filter(|(_, bound)| bound.is_finite())
            {
                number[key] = bound.into();
            }
            number
        }
        _ => ty.schema()?,
    })
}

fn preset() -> Json {
    let setting = |flag: &clap::Arg| {
        let mut setting =
            json!({ "description": flag.get_help().map(ToString::to_string).unwrap_or_default() });
        let choices = flag.get_possible_values();
        if !flag.get_action().takes_values() {
            setting["type"] = "boolean".into();
        } else if !choices.is_empty() {
            setting["enum"] = choices.iter().map(|choice| choice.get_name()).collect();
        }
        (flag.get_id().to_string(), setting)
    };
    let settings: Json =
        Settings::augment_args(clap::Command::new("")).get_arguments().map(setting).collect();
    json!({ "type": "object", "required": ["output"], "properties": settings, "additionalProperties": false })
}
