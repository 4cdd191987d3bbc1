//! What an animation is: an algebra of clips, and node graphs that compile to it.
//!
//! [`Anim`] works on its own:
//!
//! ```
//! use flipwire_graph::{Anim, Curve, Time};
//!
//! let sway = Anim::tween(-5.0, 5.0, Time::new(3, 10)?, Curve::LINEAR)?.ping_pong()?.looped();
//! let blink = Anim::frames([true, false], Time::from(5))?.looped();
//! assert_eq!(sway.zip(&blink, |x, lit| (x, lit)).length().to_string(), "1.2 s loop");
//! # Ok::<(), flipwire_graph::TimeError>(())
//! ```
//!
//! A [`Document`] is a project file, and a [`Compiler`] turns its nodes into clips:
//!
//! ```
//! use flipwire_graph::{Compiler, Document, Folder, Value};
//!
//! let document: Document = r#"{ "format": 1, "nodes": {
//!     "slide": { "type": "tween", "in": { "from": 0, "to": 10 } },
//!     "back":  { "type": "reverse", "in": { "clip": { "wire": "slide" } } }
//! } }"#.parse()?;
//! let compiled = Compiler::new(Folder::new(".")).compile(&document);
//! let Value::Number(back) = compiled.value("back")? else { unreachable!() };
//! assert_eq!(back.at(0.25)?, 7.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! All are on by default: `scripts`, `physics`, `fitting`, `text`, `svg`, `aseprite`, `psd`, `openraster`, `krita`,
//! `pixelorama`, `atlas`, `png`, `jpeg`, `gif`, `webp`, `raster` (BMP and TGA) and `utf16`. The API and the
//! [`Registry`] are the same without them, but a node or a file that needs one gives an error that names it.

// Helpers are not gated one by one. The full build finds those that nothing uses.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports, unused_variables))]

mod anim;
mod assets;
mod built_in;
mod compile;
mod debug;
mod diagnostic;
mod document;
mod feature;
mod ink;
mod json_comments;
#[doc(hidden)]
pub mod kernel;
mod label;
pub mod limits;
mod location;
mod nodes;
mod page;
mod path;
mod picture;
#[doc(hidden)]
pub mod players;
mod rig;
mod rope;
#[cfg_attr(not(feature = "scripts"), path = "script/absent.rs")]
mod script;
mod shared_map;
mod spec;
mod stack;
mod suggest;
#[cfg(feature = "text")]
mod text;
mod value;

pub use kurbo;
pub use serde_json;

pub use self::{
    anim::{
        Anim, Animatable, Bend, Cancel, Clock, Comparison, Condition, ConditionError, Control, ControlError,
        ControlKind, ControlValue, Curve, CurveError, Cycle, Focus, HeardMarker, Instance, Instant,
        KeptStacks, Length, Marker, MarkerError, Mix, Moment, Playback, SampleError, Sampler, StateChange,
        Take, Term, Time, TimeError, Timing,
    },
    assets::{Files, Folder, decode_text},
    compile::{ArtLayer, ArtLayers, Compiled, Compiler, InputClocks, LoopCheck, Output, Seam, Survey},
    diagnostic::{Diagnostic, Fix, Severity},
    document::{Canvas, Document, DocumentError, EditError, Node, StagedFile, Wire},
    feature::MissingFeature,
    ink::code::{PenCode, PenEncoding, PenVariant},
    location::Location,
    path::{Path, to_pico8},
    picture::{
        Anchor, Bitmap, Blend, Branch, Cell, Color, ColorError, DrawList, Drawing, Ended, Filter, Origin,
        Paint, Picture, Placement, Quad, Texture,
    },
    rig::{Bone, BonePose, Pose, PuppetPart, Reach, Skin},
    spec::{
        Build, Category, Console, Grip, Meaning, NodeNow, NodeSpec, OutputSpec, Port, ReadyMade, Registry,
        Widget,
    },
    stack::with_room_for_scripts,
    suggest::suggest,
    value::{Key, PortValue, Type, Value},
};
