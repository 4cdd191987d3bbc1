//! The surface that a project's clips are drawn on.

use kurbo::Vec2;
use serde_json::{Map, Value as Json};

use crate::{
    Color, Diagnostic, Time, TimeError,
    limits::{self, LimitError},
    value::{FromValue, literal},
};

/// The size, rate and look of what is previewed and exported.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Canvas {
    /// The width and height in pixels, or `None` to fit everything that any frame draws.
    pub size: Option<[u32; 2]>,
    /// Where (0, 0) lies, as a fraction of the size.
    pub origin: Vec2,
    /// Frames a second.
    pub fps: Time,
    /// What lies behind everything.
    pub background: Color,
    /// Whether to sample the nearest pixel and snap sprites to the grid.
    pub pixel_art: bool,
    /// Whether to smooth the edges of quads. Most game engines do not, and it can halve the speed.
    pub smooth_edges: bool,
    /// Whether pixel art is turned and scaled with unbroken outlines.
    pub clean_rotation: bool,
}

/// A setting that a canvas cannot have.
#[derive(Debug, thiserror::Error)]
#[error("`{key}`: {cause}")]
pub(crate) struct CanvasError {
    key: String,
    cause: SettingError,
}

#[derive(Debug, thiserror::Error)]
enum SettingError {
    /// In the words of the reader of literals.
    #[error("{0}")]
    Literal(String),
    #[error(transparent)]
    Rate(#[from] TimeError),
    #[error("expects two whole numbers above 0, like [128, 128], or \"auto\", not {0}")]
    NotASize(Box<Json>),
    #[error("{0} is {1}")]
    TooLarge(Box<Json>, LimitError),
}

impl From<CanvasError> for Diagnostic {
    fn from(error: CanvasError) -> Self {
        Self::error(error)
    }
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            size: Some([512, 512]),
            origin: Vec2::new(0.5, 0.5),
            fps: Time::from(30),
            background: Color::CLEAR,
            pixel_art: false,
            smooth_edges: true,
            clean_rotation: false,
        }
    }
}

impl Canvas {
    pub(crate) const KEYS: [&str; 7] =
        ["size", "origin", "fps", "background", "pixel_art", "smooth_edges", "clean_rotation"];

    /// The canvas with the settings that `object` gives.
    pub(crate) fn overridden(mut self, object: &Map<String, Json>) -> Result<Self, CanvasError> {
        for (key, json) in object.iter().filter(|(_, json)| !json.is_null()) {
            self.set(key, json).map_err(|cause| CanvasError { key: key.clone(), cause })?;
        }
        Ok(self)
    }

    fn set(&mut self, key: &str, json: &Json) -> Result<(), SettingError> {
        match key {
            "size" if json == "auto" => self.size = None,
            "size" => self.size = Some(size(json)?),
            "origin" => self.origin = read(json)?,
            "fps" => self.fps = read::<Time>(json)?.positive()?,
            "background" => self.background = read(json)?,
            "pixel_art" => self.pixel_art = read(json)?,
            "smooth_edges" => self.smooth_edges = read(json)?,
            "clean_rotation" => self.clean_rotation = read(json)?,
            _ => {}
        }
        Ok(())
    }
}

fn read<T: FromValue>(json: &Json) -> Result<T, SettingError> {
    literal::read(json).map_err(|error| SettingError::Literal(error.to_string()))
}

fn size(json: &Json) -> Result<[u32; 2], SettingError> {
    let written = || Box::new(json.clone());
    let sides = read::<Vec2>(json).ok().map(|size| [size.x, size.y]);
    let sides = sides.filter(|sides| sides.iter().all(|side| *side >= 1.0 && side.fract() == 0.0));
    let sides = sides.ok_or_else(|| SettingError::NotASize(written()))?;
    let longest = sides[0].max(sides[1]) as u64;
    limits::CANVAS_SIDE.check(longest).map_err(|limit| SettingError::TooLarge(written(), limit))?;
    Ok(sides.map(|side| side as u32))
}
