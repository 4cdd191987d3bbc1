//! The names in a mesh as a TypeScript interface, so that a game which misspells one does not compile.

use std::collections::BTreeSet;

use flipwire_graph::{Control, ControlKind, players::Program};
use serde_json::Value as Json;

use super::MeshData;

/// The first `clip_count` clips are those that a game can play.
pub(super) fn declarations(data: &MeshData, clip_count: usize, program: Option<&Program>) -> String {
    let name = |number: u32| &*data.names[number as usize];
    let roles = || data.clips.iter().flat_map(|clip| &clip.tracks).map(|track| &track.role);
    let clips = &data.clips[..clip_count];
    let fixed_markers = clips.iter().flat_map(|clip| &clip.markers).map(|(_, marker)| name(*marker));
    let markers = fixed_markers.chain(program.into_iter().flat_map(Program::marker_names));

    let controls = program.map_or(&[][..], |program| &program.controls);
    let triggers = controls.iter().filter(|control| control.kind == ControlKind::Trigger);
    let values =
        controls.iter().filter_map(|control| Some((&*control.name, value_type(control)?.to_owned())));
    let machines = program.into_iter().flat_map(Program::machines);
    let members = [
        ("clip", union(clips.iter().map(|clip| name(clip.name)))),
        ("marker", union(markers)),
        ("anchor", union(roles().filter_map(|role| role.anchor).map(name))),
        ("slot", union(roles().filter_map(|role| role.slot).map(name))),
        ("trigger", union(triggers.map(|control| &*control.name))),
        ("controls", object(values)),
        ("states", object(machines.map(|(node, states)| (node, union(states))))),
    ];
    let members: String = members.map(|(member, kind)| format!("  {member}: {kind};\n")).concat();
    format!(
        "// The names in the mesh beside this file. Each export rewrites it.\nexport interface Names {{\n{members}}}\n"
    )
}

/// A trigger has none.
fn value_type(control: &Control) -> Option<&'static str> {
    match control.kind {
        ControlKind::Number => Some("number"),
        ControlKind::Toggle => Some("boolean"),
        ControlKind::Vec2 => Some("readonly [number, number]"),
        ControlKind::Color => Some("readonly [number, number, number, number]"),
        _ => None,
    }
}

fn union<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: BTreeSet<&str> = names.into_iter().collect();
    let literals: Vec<String> = names.into_iter().map(literal).collect();
    if literals.is_empty() { "never".to_owned() } else { literals.join(" | ") }
}

fn object<'a>(members: impl Iterator<Item = (&'a str, String)>) -> String {
    let lines: BTreeSet<String> =
        members.map(|(name, kind)| format!("    {}: {kind};\n", literal(name))).collect();
    if lines.is_empty() { "{}".to_owned() } else { format!("{{\n{}  }}", String::from_iter(lines)) }
}

/// A string of JSON is one of TypeScript too.
fn literal(text: &str) -> String {
    Json::from(text).to_string()
}
