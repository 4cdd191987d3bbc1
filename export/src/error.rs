//! Why an export fails.

use std::{
    io,
    path::{Path, PathBuf},
};

use flipwire_gpu::RenderError;
use flipwire_graph::{MarkerError, SampleError, Time, TimeError, limits::LimitError};

/// Why an export failed. Existing files are then as they were, unless the error says otherwise.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The clip never ends and never repeats.
    #[error(
        "the clip is endless and has no known period; say how much to export with `--duration`, or `trim` it. If it is live, export a take of it, or a mesh"
    )]
    NoPeriod,
    /// One round of the loop is too long to be meant.
    #[error(
        "the clip repeats only every {0} s, past the limit of a minute; say how much to export with `--duration`"
    )]
    LongPeriod(Time),
    /// Only a loop was asked for, but the clip has none.
    #[error("the clip has no loop to export; wire it through a `loop` node")]
    NoLoop,
    /// The rate, scale or duration is out of range.
    #[error("the {0} must be above 0")]
    NotPositive(&'static str),
    /// A frame lasts longer than the format can say.
    #[error("one frame lasts {0} s, past the limit of this format")]
    LongFrame(Time),
    /// A frame is larger than a page of the sheet may be.
    #[error(
        "a frame needs {needed} px with its rim, but a page may have only {max_side}; raise the maximum size"
    )]
    #[non_exhaustive]
    FrameTooLarge {
        /// The frame's longer side.
        needed: u32,
        /// The longest side of a page.
        max_side: u32,
    },
    /// ffmpeg could not be started.
    #[error(
        "video needs ffmpeg, but `{}` cannot be run ({source}); install it from ffmpeg.org or your package \
         manager, or name it in FFMPEG. APNG and WebP need nothing", .program.display()
    )]
    #[non_exhaustive]
    NoFfmpeg {
        /// What was tried.
        program: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// ffmpeg gave up.
    #[error("ffmpeg failed: {0}")]
    Ffmpeg(String),
    /// One of a sheet's several clips failed.
    #[error("clip `{0}`: {1}")]
    InClip(String, Box<Self>),
    /// The markers cannot be listed.
    #[error(transparent)]
    Markers(#[from] MarkerError),
    /// A name, a setting or the clip itself does not suit the format.
    #[error("{0}")]
    Unsuitable(String),
    /// The file is one of the project's own.
    #[error("`{}` is read by the project, and would be lost; choose another name", .0.display())]
    Protected(PathBuf),
    /// The export's [`Overwrite`](crate::Overwrite) keeps these files from being replaced.
    #[error("{}", describe_foreign(.0))]
    Foreign(Vec<PathBuf>),
    /// Another export is putting its files into this folder, and does not finish.
    #[error("another export is writing into `{}`, and the wait for it is {}", Path::new(".").join(.0).display(), .1)]
    Busy(PathBuf, LimitError),
    /// The file could not be written.
    #[error("cannot write `{}`: {source}", .path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// Its [`Cancel`](flipwire_graph::Cancel) flag was raised.
    #[error("the export was cancelled")]
    Cancelled,
    /// It would be too large.
    #[error("the export would be {0}")]
    Limit(#[from] LimitError),
    /// The frames' times cannot be worked out.
    #[error(transparent)]
    Time(#[from] TimeError),
    /// The node has no result, or none that the format can hold.
    #[error(transparent)]
    Node(Box<flipwire_graph::Diagnostic>),
    /// A frame could not be sampled.
    #[error(transparent)]
    Sample(#[from] SampleError),
    /// A frame could not be drawn.
    #[error(transparent)]
    Render(#[from] RenderError),
}

fn describe_foreign(files: &[PathBuf]) -> String {
    const MAX_NAMED: usize = 5;
    let mut names: Vec<String> =
        files.iter().take(MAX_NAMED).map(|file| format!("`{}`", file.display())).collect();
    if files.len() > MAX_NAMED {
        names.push(format!("and {} more", files.len() - MAX_NAMED));
    }
    let reason = match files.len() {
        1 => "it lies outside the project's folder, and does not look like an earlier export",
        _ => "they lie outside the project's folder, and do not look like an earlier export",
    };
    format!("{} would be lost: {reason}", names.join(", "))
}

impl From<io::Error> for ExportError {
    /// The destination fills in the path.
    fn from(source: io::Error) -> Self {
        Self::Write { path: PathBuf::new(), source }
    }
}
