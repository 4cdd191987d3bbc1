//! The players that an export brings: their size, their garbage, and how many characters they move.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{FLIPWIRE, Result, numbers, peer, run, verdict};

const FRAME_MILLISECONDS: f64 = 1000.0 / 60.0;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Writes an example as a mesh, with every player.
fn export(example: &str, folder: &Path) -> Result<PathBuf> {
    let file = folder.join(format!("{example}.flipmesh"));
    let project = repository().join("projects").join(example);
    run(Command::new(FLIPWIRE).arg("export").arg(project).args(["--renderer", "cpu", "-o"]).arg(&file))?;
    Ok(file)
}

/// The numbers on the last line that a command prints.
fn figures<const N: usize>(command: &mut Command) -> Result<[f64; N]> {
    let said = run(command)?;
    let last = said.lines().map(numbers).rfind(|line| !line.is_empty()).unwrap_or_default();
    last.try_into().map_err(|_| format!("{command:?} printed something else: {said}").into())
}

pub(crate) fn size(folder: &Path) -> Result {
    let data = fs::metadata(export("ranger", folder)?)?.len() as f64;
    let [player] = figures(Command::new("node").arg(peer("size.js")).arg(folder.join("flipwire-mesh.js")))?;
    let sizes =
        [("the JavaScript player, minified and gzipped", player, 20.0), ("the ranger's data", data, 30.0)];
    for (what, bytes, target) in sizes {
        let size = bytes / 1000.0;
        println!("  {what}: {size:.1} kB; target {target}: {}", verdict(size <= target));
    }
    Ok(())
}

pub(crate) fn garbage(folder: &Path) -> Result {
    for example in ["button", "health", "ranger"] {
        export(example, folder)?;
    }
    // It fails if anything is allocated, which here is a figure to print.
    let script = repository().join("engines/web/garbage.js");
    let output = Command::new("node").arg("--expose-gc").arg(script).arg(folder).output()?;
    let bytes = numbers(&String::from_utf8(output.stdout)?).into_iter().reduce(f64::max);
    let bytes = bytes.ok_or_else(|| String::from_utf8_lossy(&output.stderr).into_owned())?;
    println!("  JavaScript: {bytes} bytes a frame; target 0: {}", verdict(output.status.success()));

    copy_love_crowd(folder)?;
    for (name, has_ffi) in [("Lua", true), ("Lua with no FFI", false)] {
        let [_, _, bytes] = figures(love(folder, has_ffi, 20).env("NO_JIT", "1"))?;
        println!("  {name}: {bytes} bytes a frame; target 0: {}", verdict(bytes == 0.0));
    }
    Ok(())
}

pub(crate) fn skeletons(folder: &Path) -> Result {
    export("ranger", folder)?;
    let [ours, theirs] = figures(Command::new("node").arg(peer("dragonbones/compare.js")).arg(folder))?;
    let ratio = ours / theirs;
    println!(
        "  200 rangers: {ours:.2} ms; DragonBones {theirs:.2} ms; {ratio:.2} ×; target 1: {}",
        verdict(ratio <= 1.0)
    );
    Ok(())
}

pub(crate) fn crowds(folder: &Path) -> Result {
    export("ranger", folder)?;
    for (name, engine) in [("Phaser", "phaser"), ("PixiJS", "pixi")] {
        let script = peer("web-crowd/time.js");
        fill_a_frame(name, |count| {
            figures(Command::new("node").arg(&script).arg(engine).arg(folder).arg(count.to_string()))
        })?;
    }

    copy_love_crowd(folder)?;
    for (name, has_ffi) in [("LÖVE", true), ("LÖVE with no FFI", false)] {
        fill_a_frame(name, |count| {
            figures(&mut love(folder, has_ffi, count)).map(|[update, total, _]| [update, total])
        })?;
    }

    let Ok(godot) = run(&mut Command::new(repository().join("tools/find-godot"))) else {
        println!("  Godot was left out: there is no Godot 4 on the path, and GODOT names none");
        return Ok(());
    };
    copy_folder(&peer("godot-crowd"), folder)?;
    run(on_a_display(godot.trim(), folder).args(["--headless", "--import"]))?;
    let options = "--audio-driver Dummy --rendering-method gl_compatibility --fixed-fps 60 --";
    fill_a_frame("Godot", |count| {
        figures(on_a_display(godot.trim(), folder).args(options.split(' ')).arg(count.to_string()))
    })
}

/// Closes in on the crowd that takes one frame. `time` gives the milliseconds of a crowd's updates, and of all its work.
fn fill_a_frame(engine: &str, time: impl Fn(u32) -> Result<[f64; 2]>) -> Result {
    let mut count = 10;
    for _ in 0..3 {
        let [_, total] = time(count)?;
        count = ((f64::from(count) * FRAME_MILLISECONDS / total) as u32).clamp(1, 20 * count);
    }
    let [update, total] = time(count)?;
    let held = (f64::from(count) * FRAME_MILLISECONDS / total).floor();
    println!(
        "  {engine}: {held} rangers at 60 frames/s; {count} took {total:.1} ms, of which {update:.1} to update"
    );
    Ok(())
}

fn copy_love_crowd(folder: &Path) -> Result {
    copy_folder(&repository().join("engines/love-settings"), folder)?;
    copy_folder(&peer("love-crowd"), folder)
}

fn love(folder: &Path, has_ffi: bool, count: u32) -> Command {
    let mut command = on_a_display("love", folder);
    command.arg(folder).arg(count.to_string()).envs((!has_ffi).then_some(("NO_FFI", "1")));
    command
}

/// The engine keeps its settings in the folder.
fn on_a_display(program: &str, folder: &Path) -> Command {
    let mut command = Command::new("xvfb-run");
    command.args(["--auto-servernum", program]).current_dir(folder);
    command.envs(
        ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"].map(|name| (name, folder.join(".home"))),
    );
    command
}

fn copy_folder(from: &Path, to: &Path) -> Result {
    for file in fs::read_dir(from)? {
        let file = file?;
        fs::copy(file.path(), to.join(file.file_name()))?;
    }
    Ok(())
}
