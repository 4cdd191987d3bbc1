//! What only Windows makes hard.

use std::{fs, os::windows::fs::OpenOptionsExt, path::Path, process::Stdio, thread::sleep, time::Duration};

use crate::{expect, flipwire, wait_for};

const FILE_SHARE_READ: u32 = 1;

/// As an engine or a virus scanner does: others may read it, but not replace it.
fn hold(file: &Path) -> fs::File {
    fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(file).unwrap()
}

#[test]
fn a_project_is_made_saved_and_exported_far_past_260_letters_of_path() {
    let folder = tempfile::tempdir().unwrap();
    let deep = format!("{}coin", "a folder with a long name/".repeat(16));
    let run = |arguments: &[&str]| expect(flipwire(folder.path()).args(arguments), 0);
    run(&["new", &deep, "--from", "coin"]);
    let sheet = format!("{deep}/game/coin.tres");
    run(&["export", &deep, "--renderer", "cpu", "-o", &sheet, "--save-preset", "deep"]);
    fs::remove_file(folder.path().join(&sheet)).unwrap();
    run(&["export", &deep, "--preset", "deep"]);
    assert!(folder.path().join(&sheet).is_file());
}

#[test]
fn a_file_that_is_briefly_held_open_is_replaced_and_one_that_stays_held_is_left_whole() {
    let folder = tempfile::tempdir().unwrap();
    expect(flipwire(folder.path()).args(["new", "coin", "--from", "coin"]), 0);
    let gif = folder.path().join("coin.gif");
    fs::write(&gif, "old").unwrap();
    let mut export = flipwire(folder.path());
    export.args(["export", "coin", "--renderer", "cpu", "-o", "coin.gif"]);

    let held = hold(&gif);
    assert!(expect(&mut export, 1).contains("another program may hold it open"));
    assert_eq!(fs::read(&gif).unwrap(), b"old");

    let mut waiting = export.stdout(Stdio::null()).spawn().unwrap();
    let is_lock = |entry: fs::DirEntry| entry.file_name() == ".flipwire-lock";
    wait_for("the export's lock", || fs::read_dir(&folder).unwrap().flatten().any(is_lock).then_some(()));
    sleep(Duration::from_millis(300));
    drop(held);
    assert!(waiting.wait().unwrap().success() && fs::read(&gif).unwrap().starts_with(b"GIF89a"));
}

#[test]
fn a_name_that_windows_forbids_or_takes_for_another_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    expect(flipwire(folder.path()).args(["new", "coin", "--from", "coin"]), 0);
    let export = |flags: &[&str]| {
        expect(flipwire(folder.path()).args(["export", "coin", "--renderer", "cpu"]).args(flags), 1)
    };
    assert!(export(&["-o", "what?.gif"]).contains("cannot write"));
    assert!(export(&["-o", "COIN.PNG", "--format", "json"]).contains("another of its files"));
}
