//! Plays real exports in real engines, with the game code that the manual gives.

mod conformance;
mod godot_canvas;
mod meshes;
mod sheets;
mod vectors;

use std::{fs, path::Path, process::Command};

use super::repository;

const ODD_NAME: &str = "say \"hé\" \\ ../日本]]";

/// The first block of code in a section of the manual.
fn game_code(page: &str, section: &str) -> String {
    let manual = fs::read_to_string(repository().join(format!("docs/{page}.md"))).unwrap();
    let block = manual.split_once(&format!("## {section}\n")).unwrap().1.split("```").nth(1).unwrap();
    block.split_once('\n').unwrap().1.to_owned()
}

fn copy_folder(engine: &str, folder: &Path) {
    for file in fs::read_dir(repository().join("engines").join(engine)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
}

#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("ERROR"), "{command:?}\n{said}");
}

fn on_a_display(program: &str, folder: &Path) -> Command {
    let mut command = Command::new("timeout");
    command.args(["300", "xvfb-run", "--auto-servernum", program]).current_dir(folder);
    command.envs(
        ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.join(".home"))),
    );
    command
}

fn play_in_godot(folder: &Path, fps: &str, arguments: &[String]) {
    let godot = std::env::var("GODOT").unwrap();
    run(on_a_display(&godot, folder).args(["--headless", "--import"]));
    let options =
        ["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility", "--fixed-fps", fps, "--"];
    run(on_a_display(&godot, folder).args(options).args(arguments));
}
