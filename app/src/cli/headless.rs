//! Keeps the graphics driver quiet on a Linux machine with no desktop.
//!
//! Mesa looks for a Wayland display whenever it lists its adapters. If `XDG_RUNTIME_DIR` is not set, Wayland's
//! library then prints a line that starts with "error:", though nothing is wrong. A running program cannot safely
//! change its own environment, so this one starts afresh, as the same process, with the variable set.

use std::{env, os::unix::process::CommandExt, path::Path, process::Command};

const VARIABLE: &str = "XDG_RUNTIME_DIR";
/// It is no folder, so nothing is found in it, and nothing can be put there.
const NOWHERE: &str = "/dev/null";

/// Call it before anything has been read or printed. It returns only if a restart is needless or impossible.
pub(super) fn restart_if_no_desktop() {
    if env::var_os(VARIABLE).is_some_and(|folder| Path::new(&folder).is_absolute()) {
        return;
    }
    let mut arguments = env::args_os();
    let Ok(program) = env::current_exe() else { return };
    let Some(name) = arguments.next() else { return };
    // Started through the dynamic loader, the process knows only the loader's path.
    if program.file_name().is_some_and(|file| !file.to_string_lossy().starts_with("ld-")) {
        drop(Command::new(program).arg0(name).args(arguments).env(VARIABLE, NOWHERE).exec());
    }
}
