//! Saves and exports that are killed, interrupted, or refused by the disk.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant, SystemTime},
};

use rand::{RngExt, SeedableRng, rngs::SmallRng};
use serde_json::json;

use crate::{expect, flipwire, project_text};

const SAVE: &str = "fmt p.flipwire";
const EXPORTS: [&str; 4] = ["a.gif", "a.json", "a_#.png", "a.flipmesh"];

type Files = BTreeMap<String, Vec<u8>>;

/// Not in its standard form, and with a long note, so that saving it takes a while.
fn write_project(folder: &Path, color: &str) {
    let nodes = json!({ "grow": ["tween", { "to": 90, "duration": 0.2 }], "it": ["ellipse", { "size": "@grow", "color": color }] });
    let text = project_text(json!({ "size": [96, 96] }), &nodes);
    fs::write(folder.join("p.flipwire"), format!("// {}\n{text}", "words ".repeat(200_000))).unwrap();
}

fn export(file: &str) -> String {
    format!("export p.flipwire --renderer cpu --player none -o {file}")
}

fn files(folder: &Path) -> Files {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap())).collect()
}

fn in_shell(folder: &Path, before: &str, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell
        .current_dir(folder)
        .arg("-c")
        .arg(format!("{before}; exec \"$0\" {line}"))
        .arg(env!("CARGO_BIN_EXE_flipwire"));
    shell
}

#[test]
fn after_each_of_200_kills_every_file_is_the_old_one_or_the_new_one() {
    let mut dice = SmallRng::seed_from_u64(9);
    let mut cut_short = 0;
    for line in [SAVE.to_owned()].into_iter().chain(EXPORTS.map(export)) {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let command = || flipwire(folder);
        write_project(folder, "red");
        expect(command().args(line.split(' ')), 0);
        write_project(folder, "blue");
        let old = files(folder);
        let start = Instant::now();
        expect(command().args(line.split(' ')), 0);
        let whole = start.elapsed();
        let new = files(folder);
        assert_ne!(old, new);
        let mut kills = 0;
        while kills < 40 {
            old.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
            let mut child = command().args(line.split(' ')).stdout(Stdio::null()).spawn().unwrap();
            // Half the kills wait for the writing to begin, which is the part that matters.
            let awaits_writing = dice.random();
            let start = Instant::now();
            while awaits_writing
                && fs::read_dir(folder).unwrap().count() == old.len()
                && start.elapsed() < whole
            {}
            std::thread::sleep(whole.mul_f64(dice.random::<f64>() * if awaits_writing { 0.2 } else { 1.0 }));
            child.kill().unwrap();
            kills += u32::from(!child.wait().unwrap().success());
            let mut found = files(folder);
            let staged: Vec<_> = found.extract_if(.., |name, _| name.starts_with(".flipwire-")).collect();
            cut_short += usize::from(!staged.is_empty());
            staged.iter().for_each(|(name, _)| fs::remove_file(folder.join(name)).unwrap());
            assert!(
                found.keys().eq(old.keys())
                    && found.iter().all(|(name, bytes)| [&old[name], &new[name]].contains(&bytes)),
                "{line}"
            );
        }
    }
    assert!(cut_short >= 10, "only {cut_short} kills came in the middle of a write");
}

#[test]
fn a_disk_that_takes_no_more_or_a_read_only_file_is_named_and_nothing_changes() {
    for line in [SAVE.to_owned()].into_iter().chain(EXPORTS.map(export)) {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        write_project(folder, "red");
        expect(flipwire(folder).args(line.split(' ')), 0);
        write_project(folder, "blue");
        let old = files(folder);
        // A limit on file size fails a write just as a full disk does, and needs no privilege.
        let error = expect(&mut in_shell(folder, "trap '' XFSZ; ulimit -f 0", &line), 1);
        assert!(error.contains("File too large") && files(folder) == old, "{error}");
        let last = old.keys().rfind(|name| line == SAVE || name.starts_with('a')).unwrap();
        fs::set_permissions(folder.join(last), fs::Permissions::from_mode(0o444)).unwrap();
        let error = expect(flipwire(folder).args(line.split(' ')), 1);
        assert!(error.contains(last) && error.contains("read-only") && files(folder) == old, "{error}");
    }
}

#[test]
fn a_link_to_a_missing_file_is_followed_and_only_abandoned_staged_files_are_swept() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder, "red");
    symlink("real.gif", folder.join("link.gif")).unwrap();
    for (name, days) in [(".flipwire-abc123", 2), (".flipwire-def456", 0), (".flipwire-my notes", 2)] {
        let file = fs::File::create(folder.join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 86_400)).unwrap();
    }
    expect(flipwire(folder).args(export("link.gif").split(' ')), 0);
    assert!(folder.join("link.gif").is_symlink());
    let names = [".flipwire-def456", ".flipwire-my notes", "link.gif", "p.flipwire", "real.gif"];
    assert_eq!(files(folder).into_keys().collect::<Vec<_>>(), names);
}

#[test]
fn an_interrupt_or_an_ffmpeg_that_dies_leaves_nothing_half_written() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write_project(folder, "red");
    fs::write(folder.join("ffmpeg"), "#!/bin/sh\nhead -c 100000 >/dev/null\nkill -9 $$\n").unwrap();
    fs::set_permissions(folder.join("ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
    let old = files(folder);
    let error = expect(flipwire(folder).args(export("new/a.mp4").split(' ')).env("FFMPEG", "./ffmpeg"), 1);
    assert!(error.contains("ffmpeg failed") && error.contains("SIGKILL") && files(folder) == old, "{error}");

    let line = export("new/a_####.png --duration 3000");
    let child = flipwire(folder).args(line.split(' ')).stderr(Stdio::piped()).spawn().unwrap();
    crate::wait_for("the first frames", || fs::read_dir(folder.join("new")).ok()?.nth(3).map(drop));
    expect(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]), 0);
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("cancelled") && output.status.code() == Some(1));
    assert!(files(folder) == old);
}

#[test]
fn a_closed_or_full_stdout_is_no_panic() {
    let folder = tempfile::tempdir().unwrap();
    write_project(folder.path(), "red");
    for line in ["nodes --markdown", "--help", "sample . it", "check .", &export("a.gif")] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        expect(flipwire(folder.path()).args(line.split(' ')).stdout(writer), 0);
        expect(&mut in_shell(folder.path(), "exec >&- 2>&-", line), 0);
    }
    let error = expect(&mut in_shell(folder.path(), "exec >/dev/full", "sample . it"), 1);
    assert!(error.contains("No space left on device"), "{error}");
}
