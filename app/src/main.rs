//! Flipwire, a node-graph animation composer for game developers: the command line and the editor.
// Whether an SVG tree is `Send` takes rustdoc more steps than it allows by default.
#![recursion_limit = "256"]

mod cli;
mod editor;
mod job;
mod project;
mod search;

fn main() -> std::process::ExitCode {
    cli::run()
}
