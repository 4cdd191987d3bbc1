//! The editor in a real window, under Xvfb, driven by xdotool.

use std::{fs, process::Command, thread::sleep, time::Duration};

use crate::{
    desktop::{Desktop, Killed, Rgb, SCREEN},
    expect, flipwire, repository, wait_for,
};

const PICTURE_PIN: Rgb = [0xf2, 0xa5, 0x4a];
const OUTPUT_TITLE: Rgb = [0x7a, 0x5a, 0x1e];
const HIGHLIGHT: Rgb = [0x3d, 0x74, 0xc9];
/// The node view lies left of this, and the preview right of it.
const DIVIDE: usize = 566;

impl Desktop {
    fn in_preview(&self, color: Rgb) -> usize {
        self.find(color, [DIVIDE, 80], [960, 400]).len()
    }
}

#[test]
fn adding_a_node_and_dragging_a_wire_changes_the_preview() {
    let folder = tempfile::tempdir().unwrap();
    let project = r#"{"format": 1, "canvas": {"size": [200, 200], "pixel_art": true},
        "nodes": {"box": {"type": "rect", "in": {"color": "blue"}}}, "outputs": {"main": "box"}}"#;
    fs::write(folder.path().join("p.flipwire"), project).unwrap();
    let desktop = Desktop::start(folder.path());
    let _editor = Killed(flipwire(folder.path()).arg(".").env("DISPLAY", &desktop.display).spawn().unwrap());
    let blue = [0, 0, 255];
    let white = [255; 3];
    wait_for("the blue box", || (desktop.in_preview(blue) > 500).then_some(()));
    assert_eq!(desktop.in_preview(white), 0);

    desktop.xdotool(&["search --name Flipwire windowfocus", "mousemove 240 60", "click 3"]);
    wait_for("the add menu", || desktop.find(HIGHLIGHT, [240, 60], [480, 200]).pop());
    desktop.xdotool(&["type elli", "key Return"]);
    let [x, y] = wait_for("the new node's pin", || desktop.find(PICTURE_PIN, [380, 60], [400, 180]).pop());
    let [to_x, to_y] = wait_for("the output", || desktop.find(OUTPUT_TITLE, [0, 30], [DIVIDE, 690]).pop());
    let path =
        [[x, y - 3], [x + 30, y + 20], [to_x - 60, to_y + 12]].map(|[x, y]| format!("mousemove {x} {y}"));
    desktop.xdotool(&[&path[0], "mousedown 1", &path[1], &path[2], "mouseup 1"]);
    wait_for("the white ellipse", || {
        (desktop.in_preview(white) > 500 && desktop.in_preview(blue) == 0).then_some(())
    });

    desktop.xdotool(&["key ctrl+s"]);
    let saved = || fs::read_to_string(folder.path().join("p.flipwire")).unwrap();
    wait_for("the saved wire", || saved().contains(r#""main": "ellipse""#).then_some(()));
    desktop.xdotool(&["key ctrl+z"]);
    wait_for("the box again", || (desktop.in_preview(blue) > 500).then_some(()));
}

#[test]
fn an_editor_that_is_killed_five_seconds_after_an_edit_offers_it_next_time() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start(folder.path());
    let path = folder.path().join("p.flipwire");
    fs::write(&path, r#"{"format": 1, "canvas": {"size": [200, 200]}}"#).unwrap();
    let start = || Killed(flipwire(folder.path()).arg(".").env("DISPLAY", &desktop.display).spawn().unwrap());
    let editor = start();
    wait_for("the output", || desktop.find(OUTPUT_TITLE, [0, 30], [DIVIDE, 690]).pop());
    desktop.xdotool(&["search --name Flipwire windowfocus", "mousemove 240 60", "click 3"]);
    wait_for("the add menu", || desktop.find(HIGHLIGHT, [240, 60], [480, 200]).pop());
    desktop.xdotool(&["type elli", "key Return"]);
    wait_for("the ellipse", || (desktop.in_preview([255; 3]) > 500).then_some(()));
    sleep(Duration::from_secs(5));
    drop(editor);

    let _editor = start();
    let [x, y] = wait_for("the offer", || desktop.find(HIGHLIGHT, [700, 300], [960, 420]).get(200).copied());
    desktop.xdotool(&["search --name Flipwire windowfocus", &format!("mousemove {x} {y}"), "click 1"]);
    wait_for("the ellipse again", || (desktop.in_preview([255; 3]) > 500).then_some(()));
    desktop.xdotool(&["key ctrl+s"]);
    wait_for("the saved work", || fs::read_to_string(&path).unwrap().contains("ellipse").then_some(()));
}

#[test]
fn a_window_whose_device_is_lost_comes_back_with_its_unsaved_edits_and_their_history() {
    let folder = tempfile::tempdir().unwrap();
    let project = r#"{"format": 1, "canvas": {"size": [200, 200]},
        "nodes": {"box": {"type": "rect", "in": {"color": "blue"}}}, "outputs": {"main": "box"}}"#;
    fs::write(folder.path().join("p.flipwire"), project).unwrap();
    let mut compile = Command::new("cc");
    compile.current_dir(folder.path()).args(["-shared", "-fPIC", "-o", "libvulkan.so.1"]);
    // Once unloaded, it would lose its name to the real loader.
    compile.arg("-Wl,-z,nodelete");
    expect(compile.arg(repository().join("app/tests/program/lost_device.c")).arg("-ldl"), 0);
    let real_loader = expect(Command::new("cc").arg("-print-file-name=libvulkan.so.1"), 0);
    let trigger = folder.path().join("lose");
    let desktop = Desktop::start(folder.path());
    let mut start = flipwire(folder.path());
    start.arg(".").env("DISPLAY", &desktop.display).env("LD_LIBRARY_PATH", folder.path());
    let mut editor =
        Killed(start.env("REAL_VULKAN", real_loader.trim()).env("LOSE_DEVICE_AT", &trigger).spawn().unwrap());
    let blue_pixels = || desktop.find([0, 0, 255], [0, 0], SCREEN).len();
    wait_for("the blue box", || (blue_pixels() > 5000).then_some(()));
    desktop.xdotool(&["search --name Flipwire windowfocus", "mousemove 300 80", "key ctrl+a", "key Delete"]);
    wait_for("the box to go", || (blue_pixels() == 0).then_some(()));

    for place in ["mousemove 20 12", "mousemove 60 12"] {
        let old = wait_for("the window", || desktop.window_named("Flipwire"));
        fs::write(&trigger, "").unwrap();
        desktop.xdotool(&[place]);
        wait_for("a new window", || desktop.window_named("Flipwire").filter(|new| *new != old));
        wait_for("its panels", || desktop.find(OUTPUT_TITLE, [0, 30], SCREEN).pop());
    }
    assert_eq!(blue_pixels(), 0);
    desktop.xdotool(&["search --name Flipwire windowfocus", "key ctrl+z"]);
    wait_for("the box again", || (blue_pixels() > 5000).then_some(()));
    desktop.xdotool(&["key ctrl+q"]);
    assert!(wait_for("the editor to end", || editor.0.try_wait().unwrap()).success());
}
