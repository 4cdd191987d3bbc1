//! Flipwire, a node-graph animation composer for game developers: the command line and the editor.

mod cli;
mod editor;
mod job;
mod project;
mod search;

fn main() -> std::process::ExitCode {
    cli::run()
}
