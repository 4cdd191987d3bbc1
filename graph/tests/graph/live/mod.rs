//! Controls, machines, memories and takes.

mod controls;
mod every_port;
mod frame_rates;
mod instances;
mod machines;
mod memory;

use flipwire_graph::{Anim, Compiled, Document, Time, Value, Wire};
use serde_json::{Value as Json, json};

use crate::project::{Project, assert_reports, compile, document, merged};

fn control(name: &str, kind: &str) -> Json {
    json!(["control", { "name": name, "type": kind }])
}

/// Each of the names, parted by spaces, is also the id of that state's clip.
fn states(names: &str, transitions: Json) -> Json {
    let clips: Vec<String> = names.split(' ').map(|name| format!("@{name}")).collect();
    json!(["states", { "clips": clips, "names": names.split(' ').collect::<Vec<_>>(), "transitions": transitions }])
}

fn still(value: i32) -> Json {
    json!(["param", { "value": value }])
}

fn tween(from: i32, to: i32, duration: f64) -> Json {
    json!(["tween", { "from": from, "to": to, "duration": duration }])
}

fn marked(clip: &str, name: &str, at: f64) -> Json {
    json!(["marker", { "clip": clip, "name": name, "at": at }])
}

fn numbers(compiled: &Compiled, wire: &str) -> Anim<f64> {
    let Value::Number(clip) = compiled.value(wire).unwrap() else { panic!("{wire} is not a number") };
    clip.clone()
}

/// A node's numbers under a take of ten seconds.
fn played(compiled: &Compiled, wire: &str, events: Json) -> Anim<f64> {
    numbers(compiled, wire)
        .under(&compiled.read_take(&json!({ "duration": 10, "events": events })).unwrap())
        .unwrap()
}

#[track_caller]
fn assert_values(clip: &Anim<f64>, tolerance: f64, expected: &[(f64, f64)]) {
    for &(seconds, value) in expected {
        let actual = clip.at(seconds).unwrap();
        assert!((actual - value).abs() <= tolerance, "at {seconds} s it is {actual}, not {value}");
    }
}

/// As `name@seconds`, to a hundredth.
fn heard(clip: &Anim<f64>, seconds: u32) -> Vec<String> {
    let markers = clip.markers(Time::ZERO, seconds.into()).unwrap();
    markers
        .iter()
        .map(|marker| format!("{}@{}", marker.name, (marker.at.seconds() * 100.0).round() / 100.0))
        .collect()
}

/// A project whose output is a box that the node `it` turns.
fn shown(nodes: Json) -> Document {
    let turned =
        json!({ "box": ["rect", {}], "turned": ["transform", { "clip": "@box", "rotation": "@it" }] });
    let mut document = document(merged(nodes, turned));
    document.set_output("main", Some(Wire::new("turned")));
    document
}
