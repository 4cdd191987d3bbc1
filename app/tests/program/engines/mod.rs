//! Plays real exports in real engines, with the game code that the manual gives.

mod conformance;
mod game;
mod godot_canvas;
mod godot_editor;
mod lights;
mod meshes;
mod sheets;
mod vectors;
mod web;

use std::{collections::BTreeMap, fs, path::Path, process::Command};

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

/// To the tolerance that the manual states. `theirs` may be larger.
#[track_caller]
fn assert_alike(ours: &image::RgbImage, theirs: &image::RgbImage, what: &str) {
    let difference = |(x, y, own): (u32, u32, &image::Rgb<u8>)| {
        (0..3).map(|channel| own[channel].abs_diff(theirs[(x, y)][channel])).max()
    };
    let differences: Vec<u8> = ours.enumerate_pixels().filter_map(difference).collect();
    let mean = differences.iter().map(|level| f64::from(*level)).sum::<f64>() / differences.len() as f64;
    let far_off = differences.iter().filter(|level| **level > 48).count() as f64 / differences.len() as f64;
    assert!(
        mean < 0.5 && far_off <= 0.002,
        "{what} differs by {mean} on average, and much in {far_off} of it"
    );
}

/// Each file in a folder, by its name.
fn files_in(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).filter(|path| path.is_file());
    paths
        .map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap()))
        .collect()
}

/// Gives `work` a folder with these files. `ENGINE_FOLDER` names one to use, and to keep.
fn in_a_folder_with(files: &BTreeMap<String, Vec<u8>>, work: impl FnOnce(&Path)) {
    let temporary = tempfile::tempdir().unwrap();
    let kept = std::env::var_os("ENGINE_FOLDER").inspect(|folder| fs::create_dir_all(folder).unwrap());
    let folder = kept.as_deref().map_or(temporary.path(), Path::new);
    files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    work(folder);
}

fn on_a_display(program: &str, folder: &Path) -> Command {
    let mut command = Command::new("timeout");
    command.args(["300", "xvfb-run", "--auto-servernum", program]).current_dir(folder);
    command.envs(
        ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.join(".home"))),
    );
    command
}

/// Once as LÖVE is on a desktop, and once as it is in a browser, where it has no FFI.
fn play_in_love_both_ways(check: impl Fn(&dyn Fn(&Path))) {
    check(&|folder| run(&mut love(folder)));
    check(&|folder| run(love(folder).env("NO_FFI", "1")));
}

fn love(folder: &Path) -> Command {
    copy_folder("love-settings", folder);
    let mut command = on_a_display("love", folder);
    command.arg(folder);
    command
}

fn play_in_godot(folder: &Path, fps: &str, arguments: &[String]) {
    let godot = std::env::var("GODOT").unwrap();
    run(on_a_display(&godot, folder).args(["--headless", "--import"]));
    let options =
        ["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility", "--fixed-fps", fps, "--"];
    run(on_a_display(&godot, folder).args(options).args(arguments));
}
