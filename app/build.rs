//! Says where the examples lie, and rebuilds the program when one changes, since they are compiled in.

use std::{env, io, path::Path};

fn main() -> io::Result<()> {
    // `projects` is a link, which `cargo package` follows. Git checks it out as a plain file where it may not make
    // links, as on Windows.
    let folder = if Path::new("projects").is_dir() { "projects" } else { "../projects" };
    println!("cargo::rustc-env=FLIPWIRE_EXAMPLES={}", env::current_dir()?.join(folder).display());
    println!("cargo::rerun-if-changed={folder}");
    Ok(())
}
