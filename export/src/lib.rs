//! Clips to files.
//!
//! ```
//! use flipwire_export::{Export, Format};
//! use flipwire_gpu::{Backend, Renderer};
//! use flipwire_graph::{Anim, Canvas, Output, Picture, Texture, Time, kurbo::Rect};
//!
//! let bar = |t| Picture::sprite(Texture::solid(), Rect::new(0.0, 0.0, 100.0 * t, 8.0));
//! let output = Output::new(Anim::from_fn(Time::new(1, 5)?, bar)?.looped(), Canvas::default());
//!
//! # let folder = tempfile::tempdir()?;
//! let path = folder.path().join("bar.gif");
//! let report = Export::new(output).write(&path, Format::Gif, &mut Renderer::new(Backend::Cpu)?, |_, _| {})?;
//! assert_eq!(report.frames, 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod anchors;
mod animation;
mod apng;
mod aseprite;
mod data;
mod delays;
mod destination;
mod engine;
mod error;
mod export;
mod format;
mod gamemaker;
mod gif;
mod mesh;
mod pipeline;
mod pixels;
mod png;
mod report;
mod schedule;
mod sequence;
mod sheet;
mod video;
mod webp;

pub use self::{
    data::DataFormat,
    destination::{Overwrite, Unfinished},
    error::ExportError,
    export::Export,
    format::Format,
    mesh::{Mesh, MeshData, MeshError, MeshOptions, Player},
    pipeline::Cost,
    report::{MeshReport, Report},
    schedule::{Part, Schedule, ScheduledFrame, Shot},
    sheet::{FrameCache, NormalMap, Page, Sheet, SheetOptions},
};
