//! Runs the built program as a user would.
#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod commands;
#[cfg(target_os = "linux")]
mod desktop;
mod effects;
#[cfg(target_os = "linux")]
mod engines;
mod examples;
mod exports;
#[cfg(target_os = "linux")]
mod failures;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod faults;
mod filters;
mod flipbooks;
mod install;
mod limits;
mod live;
mod loops;
mod manual;
mod meshes;
mod pixels;
mod players;
mod presets;
mod random;
mod recording;
mod released;
mod released_api;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod window;
#[cfg(windows)]
mod windows;
#[cfg(target_os = "linux")]
mod wine;

use std::{
    path::{Path, PathBuf},
    process::Command,
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value as Json, json};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn flipwire(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flipwire"));
    command
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env("XDG_DATA_HOME", folder.join(".data"));
    command
}

/// Checks the exit code, and returns stdout on success and stderr on failure.
#[track_caller]
fn expect(command: &mut Command, code: i32) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{stderr}");
    if code == 0 { stdout } else { stderr }
}

/// A project whose output is the node `it`. Nodes are written `"id": ["type", {ports}]`, and wires `"@id"`.
fn project_text(canvas: Json, nodes: &Json) -> String {
    fn wired(input: &Json) -> Json {
        match input {
            Json::String(text) if text.starts_with('@') => json!({ "wire": text[1..] }),
            Json::Array(items) => items.iter().map(wired).collect(),
            Json::Object(ports) => ports.iter().map(|(port, input)| (port, wired(input))).collect(),
            literal => literal.clone(),
        }
    }
    let nodes = nodes.as_object().unwrap().iter();
    let nodes: Json =
        nodes.map(|(id, node)| (id, json!({ "type": node[0], "in": wired(&node[1]) }))).collect();
    json!({ "format": 1, "canvas": canvas, "nodes": nodes, "outputs": { "main": "it" } }).to_string()
}

#[track_caller]
fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < Duration::from_secs(60), "never saw {what}");
        sleep(Duration::from_millis(20));
    }
}
