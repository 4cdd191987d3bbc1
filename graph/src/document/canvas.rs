//! The surface that a project's clips are drawn on.

use kurbo::Vec2;
use serde_json::{Map, Value as Json};

use crate::{Color, Time, limits, value::literal};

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
        }
    }
}

impl Canvas {
    pub(crate) const KEYS: [&str; 6] = ["size", "origin", "fps", "background", "pixel_art", "smooth_edges"];

    /// The canvas with the settings that `object` gives. An error names the key.
    pub(crate) fn overridden(mut self, object: &Map<String, Json>) -> Result<Self, String> {
        for (key, json) in object.iter().filter(|(_, json)| !json.is_null()) {
            self.set(key, json).map_err(|message| format!("`{key}`: {message}"))?;
        }
        Ok(self)
    }

    fn set(&mut self, key: &str, json: &Json) -> Result<(), String> {
        match key {
            "size" if json == "auto" => self.size = None,
            "size" => self.size = Some(size(json)?),
            "origin" => self.origin = literal::read(json)?,
            "fps" => self.fps = literal::read::<Time>(json)?.positive().map_err(|error| error.to_string())?,
            "background" => self.background = literal::read(json)?,
            "pixel_art" => self.pixel_art = literal::read(json)?,
            "smooth_edges" => self.smooth_edges = literal::read(json)?,
            _ => {}
        }
        Ok(())
    }
}

fn size(json: &Json) -> Result<[u32; 2], String> {
    let sides = literal::read::<Vec2>(json).ok().map(|size| [size.x, size.y]);
    let sides = sides.filter(|sides| sides.iter().all(|side| *side >= 1.0 && side.fract() == 0.0));
    let sides = sides
        .ok_or(format!("expects two whole numbers above 0, like [128, 128], or \"auto\", not {json}"))?;
    limits::CANVAS_SIDE.check(sides[0].max(sides[1]) as u64).map_err(|error| format!("{json} is {error}"))?;
    Ok(sides.map(|side| side as u32))
}
