//! The LÖVE player, as one file.

use super::LIVE_HEADING;

macro_rules! modules {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../../players/live/", $name, ".lua")))),*]
    };
}

/// Each one's name and text, after those that it requires.
const LIVE_MODULES: [(&str, &str); 15] = modules![
    "operation",
    "matrix",
    "painter",
    "memory",
    "poses",
    "values",
    "machine",
    "markers",
    "pictures",
    "slice",
    "ribbon",
    "puppet",
    "run",
    "player",
    "program"
];
const LAST_LINE: &str = "return Mesh";

pub(super) fn script(is_live: bool) -> String {
    let core = source!("flipwire_mesh.lua");
    if !is_live {
        return core.to_owned();
    }
    let mut text = core.trim_end().trim_end_matches(LAST_LINE).to_owned();
    text.push_str(&format!("-- {LIVE_HEADING}\n\nlocal modules = {{}}\n\n"));
    for (name, module) in LIVE_MODULES {
        // A function has its own locals, of which Lua allows only 200.
        text.push_str(&format!("modules.{name} = (function()\n{}end)()\n\n", inlined(module)));
    }
    text + LAST_LINE + "\n"
}

/// A module, to follow those that it requires in one file.
fn inlined(module: &str) -> String {
    let mut text = module.replace(r#"require("flipwire_mesh")"#, "Mesh");
    for (name, _) in LIVE_MODULES {
        text = text.replace(&format!(r#"require("live.{name}")"#), &format!("modules.{name}"));
    }
    text
}
