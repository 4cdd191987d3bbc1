//! Says where the examples lie, and rebuilds the program when one changes, since they are compiled in. Gives a
//! Windows program its icon.

use std::{env, io, path::Path};

fn main() -> io::Result<()> {
    // `projects` is a link, which `cargo package` follows. Git checks it out as a plain file where it may not make
    // links, as on Windows.
    let folder = if Path::new("projects").is_dir() { "projects" } else { "../projects" };
    println!("cargo::rustc-env=FLIPWIRE_EXAMPLES={}", env::current_dir()?.join(folder).display());
    println!("cargo::rerun-if-changed={folder}");
    // A missing resource compiler costs only the icon.
    if env::var_os("CARGO_CFG_WINDOWS").is_some()
        && let Err(error) = add_windows_resources()
    {
        println!("cargo::warning=the program gets no icon: {error}");
    }
    Ok(())
}

fn add_windows_resources() -> io::Result<()> {
    println!("cargo::rerun-if-changed=package");
    winresource::WindowsResource::new()
        .set_icon("package/flipwire.ico")
        .set_manifest_file("package/flipwire.manifest")
        .set("ProductName", "Flipwire")
        .set("FileDescription", "Flipwire")
        .compile()
}
