//! Works out the size and origin with which a canvas holds every frame of its clips.

use flipwire_export::{Export, ExportError, Part};
use flipwire_graph::{
    Cancel, Compiled, Diagnostic, Document, Output,
    kurbo::Rect,
    limits::{self, LimitError},
};
use serde_json::{Value as Json, json};

use super::clip::FALLBACK_SECONDS;
use crate::editor::project::{
    edits::{fit::area_of, tidy},
    session::Session,
};

/// The settings that say where a canvas lies.
const KEYS: [&str; 2] = ["size", "origin"];

/// Changes to make to a document.
pub(crate) struct CanvasFit(Vec<Change>);

struct Change {
    /// The output whose own canvas it is, or `None` for the project's.
    owner: Option<String>,
    /// In the picture's coordinates.
    old: Rect,
    new: Rect,
}

/// Each message is a sentence for the status bar.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FitError {
    #[error("Nothing is drawn yet, so there is nothing to fit the canvas to.")]
    NothingDrawn,
    #[error("The canvas cannot hold every frame: it would be {0}.")]
    TooLarge(#[from] LimitError),
    #[error("The canvas cannot be fitted: {0}")]
    Clip(#[from] Diagnostic),
    #[error("The canvas cannot be fitted: {0}")]
    Frames(#[from] ExportError),
}

/// Measures the clips of one project.
pub(crate) struct Fitter<'a> {
    pub(crate) document: &'a Document,
    pub(crate) compiled: &'a Compiled,
    /// An export whose frames must fit too, as it may have a rate or a duration of its own.
    pub(crate) export: Option<&'a Export>,
    /// The take that drives the live clips.
    pub(crate) take: Option<&'a str>,
    pub(crate) cancel: &'a Cancel,
}

impl Fitter<'_> {
    /// Fits the canvas of each of these clips. One that several clips share must hold them all.
    pub(crate) fn fit(&self, clips: &[String]) -> Result<CanvasFit, FitError> {
        if clips.is_empty() {
            return Err(FitError::NothingDrawn);
        }
        let mut changes = Vec::<Change>::new();
        for clip in clips {
            let owner = has_own_canvas(self.document, clip).then(|| clip.clone());
            if changes.iter().any(|change| change.owner == owner) {
                continue;
            }
            let output = self.compiled.output(Some(clip))?;
            // An automatic size fits by itself.
            let Some(old) = area_of(output.canvas) else { continue };
            let others = if owner.is_none() { self.extent_of_others(clip, old) } else { None };
            let new = union(self.extent(output)?, others).ok_or(FitError::NothingDrawn)?;
            limits::CANVAS_SIDE.check(new.size().max_side().round() as u64)?;
            changes.push(Change { owner, old, new });
        }
        changes.retain(|change| change.old.size().round() != change.new.size().round() || change.has_moved());
        Ok(CanvasFit(changes))
    }

    /// Of those on the project's canvas. One that cannot be measured just now keeps all that it had.
    fn extent_of_others(&self, clip: &str, old: Rect) -> Option<Rect> {
        let names = self.document.outputs().map(|(name, _)| name);
        let others = names.filter(|name| *name != clip && !has_own_canvas(self.document, name));
        let extent = |name| Ok::<_, FitError>(self.extent(self.compiled.output(Some(name))?)?);
        others.map(|name| extent(name).unwrap_or(Some(old))).fold(None, union)
    }

    fn extent(&self, output: Output) -> Result<Option<Rect>, ExportError> {
        let mut ways = ways_to_play(output, self.compiled, self.take).into_iter();
        ways.try_fold(None, |all, way| Ok(union(all, self.extent_as_it_plays(way)?)))
    }

    fn extent_as_it_plays(&self, output: Output) -> Result<Option<Rect>, ExportError> {
        let whole = whole_clip(output, self.cancel);
        let differs = |export: &&Export| (export.fps, export.part) != (whole.fps, whole.part);
        let exported = self.export.filter(differs).and_then(|export| {
            let mut alike = whole.clone();
            alike.fps = export.fps;
            alike.part = export.part;
            alike.extent().ok()?
        });
        Ok(union(whole.extent()?, exported))
    }
}

impl CanvasFit {
    /// One undo step.
    pub(crate) fn apply_to(&self, session: &mut Session) {
        session.edit_project(|document| {
            self.apply(document);
            Ok(())
        });
        session.end_gesture();
        session.announce(self.summary());
    }

    fn apply(&self, document: &mut Document) {
        for Change { owner, old, new } in &self.0 {
            if let Some(clip) = owner {
                settings(*new).into_iter().for_each(|(key, value)| set_own(document, clip, key, value));
                continue;
            }
            // A clip with only a size or only an origin of its own would be moved by the other.
            let names: Vec<String> = document.outputs().map(|(name, _)| name.to_owned()).collect();
            for clip in names {
                for (key, value) in settings(*old) {
                    if has_own_canvas(document, &clip) && !has_own(document, &clip, key) {
                        set_own(document, &clip, key, value);
                    }
                }
            }
            settings(*new).into_iter().for_each(|(key, value)| document.set_canvas_setting(key, Some(value)));
        }
    }

    fn summary(&self) -> String {
        let describe = |Change { owner, new, .. }: &Change| {
            let whose = owner.as_ref().map(|clip| format!(" of “{clip}”")).unwrap_or_default();
            format!(
                "The canvas{whose} is now {:.0} × {:.0}, and holds every frame.",
                new.width(),
                new.height()
            )
        };
        if self.0.is_empty() {
            "The canvas already fits every frame.".to_owned()
        } else {
            self.0.iter().map(describe).collect::<Vec<_>>().join(" ")
        }
    }
}

impl Change {
    /// Both lie on the same pixels, so any less is rounding error.
    fn has_moved(&self) -> bool {
        self.old.origin().distance(self.new.origin()) > 0.5
    }
}

/// The clips that an output stands for. A live one is each of its states, and itself under the take.
pub(super) fn ways_to_play(output: Output, compiled: &Compiled, take: Option<&str>) -> Vec<Output> {
    let take = take.filter(|_| output.clip.is_live()).and_then(|name| compiled.take(name).ok());
    let driven = take.and_then(|take| {
        let mut driven = output.clone();
        driven.clip = output.clip.under(&take).ok()?;
        Some(driven)
    });
    driven.into_iter().chain(compiled.each_state(output)).collect()
}

/// An export of all that the preview plays.
pub(crate) fn whole_clip(output: Output, cancel: &Cancel) -> Export {
    let mut export = Export::new(output);
    export.cancel = cancel.clone();
    if export.schedule().is_err() {
        export.part = Part::First(FALLBACK_SECONDS.into());
    }
    export
}

fn union(a: Option<Rect>, b: Option<Rect>) -> Option<Rect> {
    a.into_iter().chain(b).reduce(|a, b| a.union(b))
}

fn settings(area: Rect) -> [(&'static str, Json); 2] {
    let size = area.size().round();
    [
        ("size", json!([tidy(size.width), tidy(size.height)])),
        ("origin", json!([tidy(-area.x0 / size.width), tidy(-area.y0 / size.height)])),
    ]
}

fn output_of<'a>(document: &'a Document, clip: &str) -> Option<&'a Json> {
    document.entries("outputs").find(|(name, _)| *name == clip).map(|(_, output)| output)
}

fn has_own_canvas(document: &Document, clip: &str) -> bool {
    KEYS.iter().any(|key| has_own(document, clip, key))
}

/// An output's settings lie beside its wire, or in a `canvas` there.
fn has_own(document: &Document, clip: &str, key: &str) -> bool {
    output_of(document, clip).is_some_and(|output| !output[key].is_null() || !output["canvas"][key].is_null())
}

fn set_own(document: &mut Document, clip: &str, key: &str, value: Json) {
    let Some(mut output) = output_of(document, clip).filter(|output| output.is_object()).cloned() else {
        return;
    };
    let is_nested = output[key].is_null() && output["canvas"].is_object();
    let settings = if is_nested { &mut output["canvas"] } else { &mut output };
    settings[key] = value;
    document.set_entry("outputs", clip, Some(output));
}
