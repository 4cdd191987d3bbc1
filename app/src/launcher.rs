//! Starts the editor on Windows with no console behind it, and makes a double-click on a project do the same.
//!
//! A Windows program either has a console or has none. `flipwire.exe` has one, so that a terminal waits for it and
//! shows what it prints.
#![windows_subsystem = "windows"]

use std::{
    env, io,
    path::Path,
    process::{Command, ExitCode, Stdio},
};

/// Of a long message, the end says what went wrong.
const MAX_SHOWN_LINES: usize = 12;

fn main() -> ExitCode {
    let Err(error) = env::current_exe().and_then(|launcher| run_editor(&launcher)) else {
        return ExitCode::SUCCESS;
    };
    let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title("Flipwire");
    dialog.set_description(error.to_string()).show();
    ExitCode::FAILURE
}

fn run_editor(launcher: &Path) -> io::Result<()> {
    let program = launcher.with_file_name("flipwire").with_extension(env::consts::EXE_EXTENSION);
    if !program.is_file() {
        let advice = "is missing. Unpack the whole zip, and start the editor from that folder.";
        return Err(io::Error::other(format!("{} {advice}", program.display())));
    }
    let mut editor = Command::new(program);
    editor.args(env::args_os().skip(1)).stdin(Stdio::null()).stdout(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut editor, CREATE_NO_WINDOW);
        // The editor works as well where the registry is locked.
        associate_projects(launcher).ok();
    }
    let ended = editor.output()?;
    if ended.status.success() {
        return Ok(());
    }
    let said = String::from_utf8_lossy(&ended.stderr);
    let lines: Vec<&str> = said.lines().collect();
    let last = lines[lines.len().saturating_sub(MAX_SHOWN_LINES)..].join("\n");
    Err(io::Error::other(format!("{last}\n\nThe editor has stopped ({}).", ended.status)))
}

/// For this user alone. It follows the copy that was started last, and leaves another program's claim alone.
#[cfg(windows)]
fn associate_projects(launcher: &Path) -> windows_registry::Result<()> {
    const KIND: &str = "Flipwire.Project";
    let classes = windows_registry::CURRENT_USER.create(r"Software\Classes")?;
    let kind = classes.create(KIND)?;
    kind.set_string("", "Flipwire project")?;
    kind.create("DefaultIcon")?.set_string("", format!("\"{}\",0", launcher.display()))?;
    kind.create(r"shell\open\command")?.set_string("", format!("\"{}\" \"%1\"", launcher.display()))?;
    let extension = classes.create(".flipwire")?;
    if extension.get_string("").unwrap_or_default().is_empty() {
        extension.set_string("", KIND)?;
    }
    Ok(())
}
