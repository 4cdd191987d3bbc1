//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use flipwire_graph::{ReadyMade, Time};

use crate::{
    job::{Drawing, Settings},
    project::Example,
};

/// A node-graph animation composer for game developers. With no command, opens the editor.
#[derive(Parser)]
#[command(name = "flipwire", version, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    /// A project file, or a folder that holds one [default: the butterfly example]
    pub(super) project: Option<PathBuf>,
    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Start a project in a folder of its own
    New {
        /// The folder, which is created if need be, and gives the project its name
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        #[arg(long, value_name = "EXAMPLE", help = format!("Start from a copy of an example: {}", example_names()))]
        from: Option<String>,
    },
    /// Write sprite sheets, animated images, video or PICO-8 data; with no file, every preset
    Export(Box<ExportArgs>),
    /// Write one frame as a PNG
    Render {
        #[command(flatten)]
        input: Input,
        /// The instant, in seconds or as a fraction
        #[arg(long, value_name = "TIME", default_value = "0", allow_hyphen_values = true)]
        at: Time,
        /// The PNG file to write
        #[arg(short, long)]
        output: PathBuf,
    },
    /// Print a node's length and values as JSON
    Sample {
        #[command(flatten)]
        input: Input,
        /// NODE or NODE.OUTPUT
        node: String,
        /// The instants, in seconds or as fractions
        #[arg(
            long,
            value_name = "TIME,…",
            default_value = "0",
            value_delimiter = ',',
            allow_hyphen_values = true
        )]
        at: Vec<Time>,
    },
    /// Report every error and warning
    Check {
        #[command(flatten)]
        input: Input,
        /// Fail on warnings too
        #[arg(long)]
        strict: bool,
    },
    /// Sample and draw frames, encode none, and report the cost
    Bench {
        #[command(flatten)]
        input: Input,
        /// How many frames
        #[arg(long, value_name = "N", default_value = "120", value_parser = clap::value_parser!(u32).range(1..))]
        frames: u32,
        /// Time the editor's own work instead, with no window
        #[arg(long)]
        editor: bool,
    },
    /// Save a project again in its standard form
    Fmt {
        /// A project file, or a folder that holds one
        project: PathBuf,
    },
    /// List the types of node, or describe one
    Nodes {
        /// The type to describe
        id: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Print the full reference as Markdown
        #[arg(long, conflicts_with_all = ["json", "id"])]
        markdown: bool,
        /// List those that these words find, best first, as the editor's add menu does
        #[arg(long, value_name = "WORDS", conflicts_with_all = ["markdown", "id"])]
        search: Option<String>,
    },
    /// Copy a ready-made group into a project, and print the type of node that uses it
    ReadyMade {
        #[arg(help = format!("The group: {}", ready_made_names()))]
        name: String,
        /// A project file, or a folder that holds one
        project: PathBuf,
    },
    /// Print the JSON Schema of a project file
    Schema,
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Write the man pages
    Man {
        /// Where to write them
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

#[cfg(target_os = "linux")]
impl Command {
    pub(super) fn may_use_adapter(&self) -> bool {
        let drawing = match self {
            Self::Export(args) => &args.settings.drawing,
            Self::Bench { editor: true, .. } => return true,
            Self::Render { input, .. } | Self::Bench { input, .. } => &input.drawing,
            _ => return false,
        };
        drawing.backend() != flipwire_gpu::Backend::Cpu
    }
}

/// A project, and the flags that every command which evaluates one shares.
#[derive(Args)]
pub(super) struct Input {
    /// A project file, or a folder that holds one
    pub(super) project: PathBuf,
    #[command(flatten)]
    pub(super) drawing: Drawing,
}

#[derive(Args)]
pub(super) struct ExportArgs {
    /// A project file, or a folder that holds one
    pub(super) project: PathBuf,
    /// Only this one of the project's presets; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "output")]
    pub(super) preset: Vec<String>,
    /// Also store this export in the project, for a bare `export` to repeat
    #[arg(long, value_name = "NAME", requires = "output", conflicts_with = "watch")]
    pub(super) save_preset: Option<String>,
    /// Export again whenever the project or a file that it reads changes
    #[arg(long)]
    pub(super) watch: bool,
    /// Let presets replace any file outside the project's folder, not only earlier exports
    #[arg(long)]
    pub(super) force: bool,
    #[command(flatten)]
    pub(super) settings: Settings,
}

fn ready_made_names() -> String {
    ReadyMade::all().map(ReadyMade::name).collect::<Vec<_>>().join(", ")
}

fn example_names() -> String {
    Example::all().map(Example::name).collect::<Vec<_>>().join(", ")
}
