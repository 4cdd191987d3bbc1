//! The zip for Windows, unpacked in a fresh Wine prefix. `make test-windows` builds it, and runs this.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    desktop::{Desktop, SCREEN},
    expect, flipwire, repository, wait_for,
};

const CONSOLE_PROGRAM: u8 = 3;
const WINDOW_PROGRAM: u8 = 2;

/// Dropping it ends all its programs.
struct Prefix {
    folder: PathBuf,
    display: String,
}

impl Prefix {
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env("WINEPREFIX", &self.folder).env("WINEDEBUG", "-all").env("DISPLAY", &self.display);
        command.env_remove("WGPU_BACKEND").current_dir(self.folder.join("drive_c"));
        command
    }
}

impl Drop for Prefix {
    fn drop(&mut self) {
        self.command("wineserver").arg("--kill").status().ok();
    }
}

fn subsystem(program: &Path) -> u8 {
    let bytes = fs::read(program).unwrap();
    let header = u32::from_le_bytes(bytes[0x3c..0x40].try_into().unwrap());
    bytes[header as usize + 92]
}

#[test]
#[ignore = "`make test-windows` runs it"]
fn the_zip_exports_the_same_bytes_as_linux_and_a_double_click_opens_the_editor() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start(folder.path());
    let prefix = Prefix { folder: folder.path().join("prefix"), display: desktop.display.clone() };
    expect(Command::new(repository().join("tools/wine-prefix")).arg(&prefix.folder), 0);
    let drive = prefix.folder.join("drive_c");
    let zip = PathBuf::from(std::env::var_os("FLIPWIRE_ZIP").unwrap());
    expect(prefix.command("unzip").arg("-q").arg(&zip), 0);
    let unpacked = drive.join("My tools");
    fs::rename(drive.join(zip.file_stem().unwrap()), &unpacked).unwrap();
    let [program, launcher] = ["flipwire.exe", "flipwire-editor.exe"].map(|name| unpacked.join(name));
    assert_eq!([subsystem(&program), subsystem(&launcher)], [CONSOLE_PROGRAM, WINDOW_PROGRAM]);
    let icon = fs::read(repository().join("app/package/flipwire.ico")).unwrap();
    let end_of_icon = &icon[icon.len() - 256..];
    for file in [&program, &launcher] {
        assert!(fs::read(file).unwrap().windows(256).any(|bytes| bytes == end_of_icon), "{file:?}");
    }

    let on_windows = |arguments: &[&str]| expect(prefix.command("wine").arg(&program).args(arguments), 0);
    for (example, file) in
        [("coin", "a.gif"), ("flame", "b.aseprite"), ("ranger", "c.flipmesh"), ("lantern", "d.apng")]
    {
        assert!(on_windows(&["new", example, "--from", example]).contains(example));
        let export = ["export", example, "--renderer", "cpu", "-o"];
        on_windows(&[&export[..], &[&format!("windows/{file}")]].concat());
        expect(flipwire(&drive).args(export).arg(format!("linux/{file}")), 0);
    }
    for name in fs::read_dir(drive.join("linux")).unwrap().map(|entry| entry.unwrap().file_name()) {
        let [linux, windows] =
            ["linux", "windows"].map(|system| fs::read(drive.join(system).join(&name)).unwrap());
        assert!(linux == windows, "{name:?}");
    }

    // The first start shows the examples, and claims the extension.
    let mut first = prefix.command("wine").arg(&launcher).spawn().unwrap();
    wait_for("the first window", || desktop.window_named("butterfly - Flipwire"));
    let status = wait_for("the editor to close", || {
        desktop.xdotool(&["key ctrl+q"]);
        first.try_wait().unwrap()
    });
    assert!(status.success());

    // Windows merges a user's kinds of file with the machine's. Wine reads only the machine's.
    let merge = ["reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f"];
    expect(prefix.command("wine").args(merge), 0);
    let project = drive.join("blue box.flipwire");
    let text = r#"{"format": 1, "canvas": {"size": [200, 200]},
        "nodes": {"box": {"type": "rect", "in": {"color": "blue"}}}, "outputs": {"main": "box"}}"#;
    fs::write(&project, text).unwrap();
    assert!(prefix.command("wine").args(["start", r"C:\blue box.flipwire"]).status().unwrap().success());
    let blue_pixels = || desktop.find([0, 0, 255], [0, 0], SCREEN).len();
    wait_for("the blue box", || (blue_pixels() > 500).then_some(()));
    desktop.xdotool(&["mousemove 300 90", "click 1", "key ctrl+a", "key Delete"]);
    wait_for("the box to go", || (blue_pixels() == 0).then_some(()));
    desktop.xdotool(&["key ctrl+s"]);
    wait_for("the saved project", || (!fs::read_to_string(&project).unwrap().contains("rect")).then_some(()));
}
