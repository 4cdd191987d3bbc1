//! Exports that meet one another, a kill, or a file system that lacks something, each at an exact point.

use std::{
    fs,
    path::Path,
    process::{Child, Command, Stdio},
};

use serde_json::json;
use tempfile::TempDir;

use crate::{expect, flipwire, project_text, repository, wait_for};

const EIO: &str = "5";
const EINVAL: &str = "22";
const ENOLCK: &str = "37";
const ENOTSUP: &str = "95";

/// A project, and elsewhere the library of `faults.c`.
struct Bench {
    folder: TempDir,
    library: TempDir,
}

/// Ends the program even if the test fails.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

impl Bench {
    fn new() -> Self {
        let bench = Self { folder: tempfile::tempdir().unwrap(), library: tempfile::tempdir().unwrap() };
        let source = repository().join("app/tests/program/faults.c");
        let mut compile = Command::new("cc");
        compile.current_dir(bench.library.path()).args(["-std=gnu11", "-shared", "-fPIC", "-o", "faults.so"]);
        expect(compile.arg(source).arg("-ldl"), 0);
        let nodes = json!({
            "tint": ["param", { "value": "red", "type": "color" }],
            "grow": ["tween", { "from": 4, "to": 8 }],
            "it": ["rect", { "size": "@grow", "color": "@tint" }],
        });
        fs::write(bench.path().join("p.flipwire"), project_text(json!({ "size": [8, 8], "fps": 3 }), &nodes))
            .unwrap();
        bench
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = flipwire(self.path());
        command.args(line.split(' ')).env("LD_PRELOAD", self.library.path().join("faults.so"));
        command
    }

    fn export(&self, flags: &str) -> Command {
        self.command(&format!("export . --renderer cpu {flags}"))
    }

    fn kill_before(&self, file: &str, flags: &str) {
        assert_eq!(self.export(flags).env("KILL_BEFORE", file).output().unwrap().status.code(), None);
    }

    fn hidden_files(&self) -> Vec<String> {
        let names =
            fs::read_dir(self.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name.starts_with(".flipwire-")).collect()
    }

    fn middle_of(&self, image: &str) -> Option<[u8; 4]> {
        Some(image::open(self.path().join(image)).ok()?.into_rgba8().get_pixel(4, 4).0)
    }
}

/// What a command that works says on stderr.
#[track_caller]
fn said(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{stderr}");
    stderr
}

#[test]
fn a_kill_between_two_files_is_noticed_until_that_export_is_repeated() {
    let bench = Bench::new();
    bench.kill_before("a.json", "-o a.json");
    assert!(expect(&mut bench.command("check . --strict"), 1).contains("a.json` was interrupted"));
    assert!(
        said(&mut bench.export("-o b.gif"))
            .contains("warning: ./p.flipwire: an export of `a.json` was interrupted")
    );
    assert!(said(&mut bench.export("-o a.json")).contains("its files now match again"));
    assert_eq!(said(&mut bench.command("check . --strict")), "");

    bench.kill_before("a_1.png", "-o build/a_#.png --frames 0..2");
    assert!(said(&mut bench.export("-o build/a_#.png --frames 2..4")).contains("was interrupted, so"));
    assert!(said(&mut bench.command("check .")).contains("a_#.png` was interrupted"));
    assert!(said(&mut bench.export("-o build/a_#.png")).contains("now match again"));

    said(&mut bench.export("-o far/away/a.lua --save-preset game"));
    bench.kill_before("a.lua", "--preset game");
    assert!(said(&mut bench.command("check .")).contains("far/away/a.lua` was interrupted"));
}

#[test]
fn a_second_export_waits_until_the_first_has_placed_all_its_files() {
    let bench = Bench::new();
    let start = |command: &mut Command| Running(command.stdout(Stdio::null()).spawn().unwrap());
    let state = |running: &Running| fs::read_to_string(format!("/proc/{}/stat", running.0.id())).unwrap();
    let mut first = start(bench.export("-o a_#.png").env("STOP_BEFORE", "a_2.png"));
    wait_for("the first to stop half way", || state(&first).contains(") T ").then_some(()));
    assert_eq!(said(&mut bench.command("check . --strict")), "", "an export that is at work is no fault");

    let before = bench.hidden_files().len();
    let mut second = start(&mut bench.export("-o a_#.png --set tint=blue"));
    wait_for("the second's frames", || (bench.hidden_files().len() == before + 4).then_some(()));
    std::thread::sleep(std::time::Duration::from_millis(200));
    assert_eq!(bench.middle_of("a_0.png"), Some([255, 0, 0, 255]));
    expect(Command::new("sh").args(["-c", &format!("kill -CONT {}", first.0.id())]), 0);
    assert!(first.0.wait().unwrap().success() && second.0.wait().unwrap().success());
    for frame in 0..4 {
        assert_eq!(bench.middle_of(&format!("a_{frame}.png")), Some([0, 0, 255, 255]));
    }
    assert_eq!(bench.hidden_files(), [""; 0]);
}

#[test]
fn a_file_system_without_locks_or_syncs_fails_nothing_but_a_sync_that_fails_does() {
    let bench = Bench::new();
    let project = || fs::read(bench.path().join("p.flipwire")).unwrap();
    let untidy = project();
    assert!(expect(bench.command("fmt .").env("FSYNC_ERRNO", EIO), 1).contains("Input/output error"));
    assert_eq!(project(), untidy);
    for code in [ENOTSUP, EINVAL] {
        fs::write(bench.path().join("p.flipwire"), &untidy).unwrap();
        assert_eq!(said(bench.command("fmt .").env("FSYNC_ERRNO", code)), "");
        assert_ne!(project(), untidy);
    }
    for is_left_by_a_kill in [false, true] {
        if is_left_by_a_kill {
            fs::write(bench.path().join(".flipwire-lock"), "").unwrap();
        }
        assert_eq!(
            said(bench.export("-o a.json").envs([("FSYNC_ERRNO", ENOTSUP), ("FLOCK_ERRNO", ENOLCK)])),
            ""
        );
        assert_eq!(bench.hidden_files(), [""; 0]);
    }
}

#[test]
fn watch_sees_art_that_is_replaced_during_a_build() {
    let bench = Bench::new();
    for (name, color) in
        [("art.png", [255, 0, 0, 255]), ("next.png", [0, 255, 0, 255]), ("later.png", [0; 4])]
    {
        // Each is of another size, as all may be written within one tick of the file system's clock.
        let side = 8 + 8 * name.len() as u32;
        image::RgbaImage::from_pixel(side, side, image::Rgba(color)).save(bench.path().join(name)).unwrap();
    }
    let nodes = json!({
        "art": ["image", { "source": "art.png" }],
        "later": ["image", { "source": "later.png" }],
        "it": ["stack", { "clips": ["@art", "@later"] }],
    });
    fs::write(bench.path().join("p.flipwire"), project_text(json!({ "size": [8, 8] }), &nodes)).unwrap();
    let mut command = bench.export("-o out.apng --watch");
    let _watcher = Running(
        command.env("REPLACE_AT", "later.png").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
    );
    let shown =
        || Some(image::load_from_memory(&fs::read(bench.path().join("out.apng")).ok()?).ok()?.into_rgba8());
    wait_for("the new art", || shown().filter(|image| image.get_pixel(4, 4).0 == [0, 255, 0, 255]));
}

#[test]
fn with_no_desktop_the_driver_prints_no_error() {
    let bench = Bench::new();
    for line in ["export . -o a.gif", "render . -o a.png --renderer gpu", "bench . --frames 1"] {
        assert_eq!(
            said(flipwire(bench.path()).args(line.split(' ')).env_remove("XDG_RUNTIME_DIR")),
            "",
            "{line}"
        );
    }
}
