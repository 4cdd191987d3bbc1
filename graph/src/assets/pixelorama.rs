//! Reads the files of Pixelorama 1.0 and later: a ZIP archive with a list of layers, and raw pixels for each cel.

use std::sync::Arc;

use serde::Deserialize;

use super::{
    ReadError, Tag,
    art::check_size,
    blend::Mode,
    painting::{
        Archive, CelSettings, Census, Clipping, Content, Damage, Format, Layer, LeftOut, Operator, Painting,
    },
    patch::{Area, Patch},
};
use crate::{Time, limits};

const FORMAT: &str = "Pixelorama";
const PIXEL_LAYER: u32 = 0;
const GROUP_LAYER: u32 = 1;
const TILEMAP_LAYER: u32 = 3;
const AUDIO_LAYER: u32 = 4;
const PASS_THROUGH: i32 = -2;
const ERASE: i32 = 1;
/// Older files number their blend modes without [`ERASE`].
const VERSION_WITH_ERASE: u32 = 4;
/// By their numbers in the file. The first two are for normal and [`ERASE`].
const MODES: [Mode; 17] = [
    Mode::Normal,
    Mode::Normal,
    Mode::Darken,
    Mode::Multiply,
    Mode::ColorBurn,
    Mode::LinearBurn,
    Mode::Lighten,
    Mode::Screen,
    Mode::ColorDodge,
    Mode::Add,
    Mode::Overlay,
    Mode::RootSoftLight,
    Mode::HardLight,
    Mode::Difference,
    Mode::Exclusion,
    Mode::Subtract,
    Mode::Divide,
];
/// Those that follow. The first four work on HSL, unlike other programs' modes of those names.
const OTHER_MODES: [&str; 6] = ["hue", "saturation", "color", "luminosity", "intersection", "match colors"];

pub(super) struct Pixelorama;

#[derive(Deserialize)]
struct Project {
    size_x: u32,
    size_y: u32,
    #[serde(default)]
    pxo_version: u32,
    fps: Option<f64>,
    /// Bottom first, with each group after its contents.
    layers: Vec<StoredLayer>,
    frames: Vec<Frame>,
    #[serde(default)]
    tags: Vec<StoredTag>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredLayer {
    name: String,
    r#type: u32,
    visible: Option<bool>,
    opacity: Option<f32>,
    blend_mode: i32,
    clipping_mask: bool,
    /// An index, or -1.
    parent: Option<i64>,
    effects: Vec<Effect>,
    /// The keys of each setting, as Godot prints them.
    animated_params: String,
}

#[derive(Deserialize)]
struct Effect {
    enabled: Option<bool>,
}

#[derive(Deserialize)]
struct Frame {
    cels: Vec<StoredCel>,
    /// In frames of the project's rate.
    duration: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredCel {
    opacity: Option<f32>,
    z_index: i32,
    /// As in `(-3, 0)`.
    offset: String,
}

/// Its frames count from 1.
#[derive(Deserialize)]
struct StoredTag {
    name: String,
    from: usize,
    to: usize,
}

struct Reader<'a> {
    project: &'a Project,
    archive: Arc<Archive>,
    census: Census,
}

impl Format for Pixelorama {
    fn parse(bytes: Vec<u8>) -> Result<Painting, ReadError> {
        let archive = Arc::new(Archive::open(bytes, FORMAT)?);
        let project: Project = serde_json::from_str(&archive.text("data.json")?)
            .map_err(|error| damaged(Damage::undecodable(format!("in `data.json`, {error}"))))?;
        let size = [project.size_x, project.size_y];
        check_size(size, project.frames.len())?;
        limits::ART_LAYERS.check(project.layers.len())?;
        limits::NAMED_FRAMES.check(project.tags.len() * project.frames.len())?;
        if project.frames.iter().any(|frame| frame.cels.len() < project.layers.len()) {
            return Err(damaged(Damage::Senseless("a frame's list of cels")));
        }
        let held_bytes = archive.held_bytes();
        let mut reader = Reader { project: &project, archive, census: Census::default() };
        let layers = reader.layers(-1, 0)?;
        if reader.census.layers() < project.layers.iter().filter(|layer| layer.r#type != AUDIO_LAYER).count()
        {
            return Err(damaged(Damage::Senseless("a layer's parent")));
        }
        let timeline = project.frames.iter().map(|frame| project.delay(frame)).enumerate().collect();
        Ok(Painting { size, layers, timeline, tags: project.tags(), held_bytes, ..Painting::default() })
    }
}

impl Project {
    fn delay(&self, frame: &Frame) -> Option<Time> {
        let length = Time::from_seconds(frame.duration.unwrap_or(1.0)).ok()?;
        length.over(Time::from_seconds(self.fps?).ok()?).ok().filter(|delay| delay.seconds() > 0.0)
    }

    fn tags(&self) -> Vec<Tag> {
        let tag = |tag: &StoredTag| Tag {
            name: tag.name.clone(),
            frames: (tag.from.saturating_sub(1)..tag.to.min(self.frames.len())).collect(),
            ..Tag::default()
        };
        self.tags.iter().map(tag).filter(|tag| !tag.frames.is_empty()).collect()
    }
}

impl Reader<'_> {
    fn layers(&mut self, parent: i64, depth: usize) -> Result<Vec<Layer>, ReadError> {
        let all = self.project.layers.iter().enumerate();
        let inside =
            all.filter(|(_, layer)| layer.parent.unwrap_or(-1) == parent && layer.r#type != AUDIO_LAYER);
        inside.map(|(index, stored)| self.layer(index, stored, depth)).collect()
    }

    fn layer(&mut self, index: usize, stored: &StoredLayer, depth: usize) -> Result<Layer, ReadError> {
        self.census.add_layer(depth)?;
        let mut layer = Layer::new(&stored.name, Content::Absent);
        match stored.r#type {
            PIXEL_LAYER | TILEMAP_LAYER => layer.content = self.pixels(index, stored)?,
            GROUP_LAYER => {
                let passes_through = stored.blend_mode == PASS_THROUGH;
                layer.content =
                    Content::Group { layers: self.layers(index as i64, depth + 1)?, passes_through };
            }
            _ => layer.left_out.push(LeftOut::Kind("a 3D layer, or one of an unknown kind")),
        }
        let share = |opacity: Option<f32>| opacity.unwrap_or(1.0).clamp(0.0, 1.0);
        let settings = |cel: &StoredCel| CelSettings { opacity: share(cel.opacity), z_index: cel.z_index };
        layer.cels = self.project.frames.iter().map(|frame| settings(&frame.cels[index])).collect();
        layer.is_hidden = stored.visible == Some(false);
        layer.opacity = share(stored.opacity);
        layer.is_clipped = stored.clipping_mask;
        layer.clipping = Clipping::ToShape;
        self.read_blending(stored.blend_mode, &mut layer);
        if stored.effects.iter().any(|effect| effect.enabled != Some(false)) {
            layer.left_out.push(LeftOut::Setting("a layer effect"));
        }
        if stored.animated_params.contains("\"value\"") {
            layer.left_out.push(LeftOut::Setting("an animated opacity"));
        }
        Ok(layer)
    }

    fn read_blending(&self, number: i32, layer: &mut Layer) {
        let is_shifted = number >= ERASE && self.project.pxo_version < VERSION_WITH_ERASE;
        let number = number.max(0) as usize + usize::from(is_shifted);
        match MODES.get(number) {
            Some(_) if number == ERASE as usize => layer.operator = Operator::SubtractAlpha,
            Some(mode) => layer.mode = *mode,
            None => {
                let name = OTHER_MODES.get(number - MODES.len()).map(|name| (*name).to_owned());
                layer.left_out.push(LeftOut::BlendMode(name.unwrap_or_else(|| number.to_string())));
            }
        }
    }

    fn pixels(&mut self, index: usize, stored: &StoredLayer) -> Result<Content, ReadError> {
        let size = [self.project.size_x, self.project.size_y];
        self.census.add_pixels(Area::of_canvas(size).pixel_count())?;
        // A tilemap's pixels are already in place: its offset is that of its grid.
        let origin =
            |frame: &Frame| point(&frame.cels[index].offset).filter(|_| stored.r#type == PIXEL_LAYER);
        let origins: Vec<[i64; 2]> =
            self.project.frames.iter().map(|frame| origin(frame).unwrap_or_default()).collect();
        let archive = self.archive.clone();
        Ok(Content::pixels(move |frame| {
            let area = Area::new(*origins.get(frame).ok_or(ReadError::Changed)?, size);
            let bytes = archive.bytes(&format!("image_data/frames/{}/layer_{}", frame + 1, index + 1))?;
            match bytes.len() == 4 * area.pixel_count() {
                true => Ok(Patch { area, pixels: bytes.as_chunks().0.to_vec() }),
                false => Err(damaged(Damage::Senseless("the size of a cel"))),
            }
        }))
    }
}

fn point(text: &str) -> Option<[i64; 2]> {
    let (x, y) = text.strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    let coordinate = |text: &str| text.trim().parse::<i32>().ok().map(i64::from);
    Some([coordinate(x)?, coordinate(y)?])
}

fn damaged(damage: Damage) -> ReadError {
    damage.in_format(FORMAT)
}
