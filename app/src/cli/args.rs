//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use flipwire_graph::Time;

/// A node-graph animation composer for game developers. With no command, opens the editor.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub(super) struct Cli {
    /// A project file, or a folder that holds one [default: the butterfly example]
    pub(super) project: Option<PathBuf>,
    #[command(subcommand)]
    pub(super) command: Option<Command>,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Write a clip as a GIF or a PNG sequence, or a spline or handwriting for PICO-8
    Export {
        #[command(flatten)]
        input: Input,
        /// The file to write: NAME.gif, or NAME_###.png for a sequence
        #[arg(short, long)]
        output: PathBuf,
        /// [default: by the file's extension]
        #[arg(long, value_enum, ignore_case = true)]
        format: Option<FormatName>,
        /// For a pen code: how the brush's size is stored
        #[arg(long, value_enum, default_value = "konstantinos", requires = "format")]
        variant: VariantName,
        /// For a pen code: write a Lua string literal, as a name that ends in .lua also does
        #[arg(long, requires = "format")]
        lua: bool,
        /// How much of an endless clip: its intro and one period, or the period alone
        #[arg(long, value_enum, default_value = "all", conflicts_with = "duration")]
        part: PartName,
    },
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
    },
}

/// A project, and the flags that every command which evaluates one shares.
#[derive(Args)]
pub(super) struct Input {
    /// A project file, or a folder that holds one
    pub(super) project: PathBuf,
    /// Replace the value of a `param` node; may be repeated
    #[arg(long, value_name = "PARAM=VALUE", value_parser = assignment)]
    pub(super) set: Vec<(String, String)>,
    /// The output to draw [default: `main`, or the only one]
    #[arg(long, value_name = "NAME", help_heading = "Drawing")]
    pub(super) clip: Option<String>,
    /// Frames a second [default: the canvas's]
    #[arg(long, value_parser = positive, help_heading = "Drawing")]
    pub(super) fps: Option<Time>,
    /// How many times larger than the canvas
    #[arg(long, value_parser = positive, default_value = "1", help_heading = "Drawing")]
    pub(super) scale: Time,
    /// Use only this much, from the start
    #[arg(long, value_name = "TIME", value_parser = positive, help_heading = "Drawing")]
    pub(super) duration: Option<Time>,
    /// `auto` takes any graphics adapter, and else the CPU
    #[arg(long, value_enum, default_value = "auto", help_heading = "Drawing")]
    pub(super) renderer: RendererName,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum FormatName {
    Gif,
    Png,
    Pico8Spline,
    Isidore,
    Roxana,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum VariantName {
    Konstantinos,
    Metavlitos,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum PartName {
    All,
    Loop,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum RendererName {
    Auto,
    Gpu,
    Cpu,
}

fn positive(text: &str) -> Result<Time, String> {
    let value = text.parse().ok().filter(|value| *value > Time::ZERO);
    value.ok_or_else(|| "write a number above 0, like 2 or 0.5, or a fraction, like 1/30".to_owned())
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (param, value) = text.split_once('=').ok_or("write PARAM=VALUE, like reach=40")?;
    Ok((param.to_owned(), value.to_owned()))
}
