//! An export's settings, declared once for the command line, the editor and the presets in a project.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use flipwire_export::{DataFormat, ExportError, Format, MeshOptions, NormalMap, Player, SheetOptions};
use flipwire_gpu::Backend;
use flipwire_graph::{PenCode, PenEncoding, PenVariant, suggest};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::{
    SettingsError,
    values::{self, Amount, FrameRange},
};
use crate::project::paths;

/// The flags that every command which evaluates a project shares.
#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Drawing {
    /// Replace the value of a `param` node, or the starting value of a control; may be repeated
    #[arg(long, value_name = "PARAM=VALUE", value_parser = values::assignment)]
    #[serde(with = "values::assignments")]
    pub(crate) set: Vec<(String, Json)>,
    /// Drive the controls with one of the project's takes, and last as long as that
    #[arg(long, value_name = "NAME")]
    pub(crate) take: Option<String>,
    /// The output to draw [default: `main` or the only one; in a sheet or a mesh, all]
    #[arg(long, value_name = "NAME", help_heading = "Drawing")]
    pub(crate) clip: Option<String>,
    /// Frames a second [default: the canvas's]
    #[arg(long, help_heading = "Drawing")]
    pub(crate) fps: Option<Amount>,
    /// How many times larger than the canvas [default: 1]
    #[arg(long, help_heading = "Drawing")]
    pub(crate) scale: Option<Amount>,
    /// Use only this much, from the start
    #[arg(long, value_name = "TIME", help_heading = "Drawing")]
    pub(crate) duration: Option<Amount>,
    /// `auto`, the default, takes any graphics adapter, and else the CPU
    #[arg(long, value_enum, help_heading = "Drawing")]
    pub(crate) renderer: Option<RendererName>,
}

#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// The file to write: .gif, .apng, .webp, .mp4, .webm, NAME_###.png for a sequence, .flipmesh for a mesh,
    /// .html for a preview page, .aseprite for Unity, or for a sprite sheet .json (Phaser, PixiJS), .tres (Godot)
    /// or .lua (LÖVE). With `--format gamemaker`, NAME.png gives a NAME_CLIP_stripN.png for each clip [default: those of the project's presets]
    #[arg(short, long)]
    pub(crate) output: Option<PathBuf>,
    /// [default: by the file's extension]
    #[arg(long, value_enum, ignore_case = true, requires = "output")]
    pub(crate) format: Option<FormatName>,
    /// How much of an endless clip: its intro and one period, or the period alone [default: all]
    #[arg(long, value_enum, conflicts_with = "duration")]
    pub(crate) part: Option<PartName>,
    /// Only frames A up to but not including B of a PNG sequence
    #[arg(long, value_name = "A..B")]
    pub(crate) frames: Option<FrameRange>,
    #[command(flatten)]
    #[serde(flatten)]
    pub(crate) drawing: Drawing,
    /// Whole frames in equal cells, with each clip starting a row
    #[arg(long, help_heading = "Sprite sheets")]
    pub(crate) grid: bool,
    /// A grid of this many columns
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..), help_heading = "Sprite sheets")]
    pub(crate) columns: Option<u32>,
    /// Keep the clear borders of frames
    #[arg(long, help_heading = "Sprite sheets")]
    pub(crate) no_trim: bool,
    /// The width of the rim that repeats each image's edge [default: 1, or 0 in a grid]
    #[arg(long, value_name = "PX", help_heading = "Sprite sheets")]
    pub(crate) extrude: Option<u32>,
    /// Round each side of a page up to a power of two
    #[arg(long, help_heading = "Sprite sheets")]
    pub(crate) power_of_two: bool,
    /// The longest side of a sheet's page, past which frames go on more pages, or of a mesh's one atlas
    /// [default: 4096, or 8192 for a mesh]
    #[arg(long, value_name = "PX", help_heading = "Sprite sheets")]
    pub(crate) max_size: Option<u32>,
    /// Also write NAME_n.png, for a game's 2D lights. An output CLIP_normal gives a clip's normals; otherwise its
    /// brightness is taken for its height
    #[arg(long, help_heading = "Sprite sheets")]
    pub(crate) normal_map: bool,
    /// How high white then stands above black [default: 4]
    #[arg(long, value_name = "PX", requires = "normal_map", help_heading = "Sprite sheets")]
    pub(crate) normal_depth: Option<u32>,
    /// How far in from its edge a picture is then rounded off [default: 4]
    #[arg(long, value_name = "PX", requires = "normal_map", help_heading = "Sprite sheets")]
    pub(crate) normal_bevel: Option<u32>,
    /// How far anything may stray, so that fewer samples need be kept [default: 0.25]
    #[arg(long, value_name = "PX", help_heading = "Meshes")]
    pub(crate) tolerance: Option<Amount>,
    /// The only player to write beside the data [default: all]
    #[arg(long, value_enum, help_heading = "Meshes")]
    pub(crate) player: Option<PlayerName>,
    /// How the brush's size is stored [default: konstantinos]
    #[arg(long, value_enum, requires = "format", help_heading = "Pen codes")]
    pub(crate) variant: Option<VariantName>,
    /// Write a Lua string literal, as a name that ends in .lua also does
    #[arg(long, requires = "format", help_heading = "Pen codes")]
    pub(crate) lua: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FormatName {
    Gif,
    Png,
    Apng,
    Webp,
    Mp4,
    Webm,
    #[value(alias = "sheet")]
    Json,
    #[value(alias = "tres")]
    Godot,
    #[value(alias = "lua")]
    Love,
    Mesh,
    Html,
    Aseprite,
    Gamemaker,
    Pico8Spline,
    Isidore,
    Roxana,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum VariantName {
    Konstantinos,
    Metavlitos,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PlayerName {
    Phaser,
    Pixi,
    Love,
    Godot,
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum PartName {
    All,
    Loop,
}

#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RendererName {
    Auto,
    Gpu,
    Cpu,
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Frames(Format),
    Data(DataFormat),
}

impl Drawing {
    pub(crate) fn backend(&self) -> Backend {
        match self.renderer {
            None | Some(RendererName::Auto) => Backend::Auto,
            Some(RendererName::Gpu) => Backend::Gpu,
            Some(RendererName::Cpu) => Backend::Cpu,
        }
    }
}

impl Settings {
    /// Reads a preset of the project in `folder`.
    pub(crate) fn from_preset(json: &Json, folder: &Path) -> Result<Self, SettingsError> {
        let known = Self::default().fields();
        for (key, value) in json.as_object().ok_or(SettingsError::NoOutput)? {
            if !known.contains_key(key) {
                let suggestion = suggest(key, known.keys().map(String::as_str));
                return Err(SettingsError::UnknownKey { key: key.clone(), suggestion });
            }
            // One at a time, as serde's errors do not name the key.
            Self::deserialize(Json::from_iter([(key, value.clone())]))
                .map_err(|source| SettingsError::BadValue { key: key.clone(), source })?;
        }
        let settings = Self::deserialize(json)?;
        let output =
            paths::as_path(&settings.output.as_ref().ok_or(SettingsError::NoOutput)?.to_string_lossy());
        Ok(Self { output: Some(folder.join(output)), ..settings })
    }

    /// The settings that are given, with the file as the project refers to it.
    pub(crate) fn to_preset(&self, output: String) -> Json {
        Self { output: Some(output.into()), ..self.clone() }.given().into()
    }

    /// These settings, but for those that `flags` gives.
    pub(crate) fn overridden(&self, flags: &Self) -> Result<Self, SettingsError> {
        // JSON cannot hold a path that is not Unicode.
        let own = Self { output: None, ..self.clone() }.given();
        let merged: Json = own.into_iter().chain(flags.given()).collect();
        let mut merged = Self::deserialize(merged)?;
        merged.output = flags.output.as_ref().or(self.output.as_ref()).cloned();
        merged.drawing.set = [self.drawing.set.as_slice(), &flags.drawing.set].concat();
        if flags.part.is_some() {
            merged.drawing.duration = flags.drawing.duration;
        }
        Ok(merged)
    }

    pub(crate) fn content(&self) -> Result<Content, ExportError> {
        let path = self.output.as_deref().unwrap_or(Path::new(""));
        let pen = |encoding| {
            let variant = match self.variant {
                Some(VariantName::Metavlitos) => PenVariant::Metavlitos,
                _ => PenVariant::Konstantinos,
            };
            let is_lua =
                self.lua || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lua"));
            Content::Data((if is_lua { DataFormat::PenLua } else { DataFormat::PenBytes })(PenCode {
                encoding,
                variant,
            }))
        };
        Ok(Content::Frames(match self.format {
            None => Format::of_path(path)?,
            Some(FormatName::Gif) => Format::Gif,
            Some(FormatName::Png) => Format::Png,
            Some(FormatName::Apng) => Format::Apng,
            Some(FormatName::Webp) => Format::Webp,
            Some(FormatName::Mp4) => Format::Mp4,
            Some(FormatName::Webm) => Format::Webm,
            Some(FormatName::Json) => Format::Json,
            Some(FormatName::Godot) => Format::Godot,
            Some(FormatName::Love) => Format::Love,
            Some(FormatName::Mesh) => Format::Mesh,
            Some(FormatName::Html) => Format::Html,
            Some(FormatName::Aseprite) => Format::Aseprite,
            Some(FormatName::Gamemaker) => Format::GameMaker,
            Some(FormatName::Pico8Spline) => return Ok(Content::Data(DataFormat::Pico8Spline)),
            Some(FormatName::Isidore) => return Ok(pen(PenEncoding::Isidore)),
            Some(FormatName::Roxana) => return Ok(pen(PenEncoding::Roxana)),
        }))
    }

    pub(crate) fn is_sheet(&self) -> bool {
        matches!(self.content(), Ok(Content::Frames(format)) if format.is_sheet())
    }

    pub(crate) fn is_flipbook(&self) -> bool {
        matches!(self.content(), Ok(Content::Frames(format)) if format.is_flipbook())
    }

    pub(crate) fn is_mesh(&self) -> bool {
        matches!(self.content(), Ok(Content::Frames(format)) if format.is_mesh())
    }

    /// Whether it holds every output, unless one is named.
    pub(crate) fn has_named_clips(&self) -> bool {
        self.is_flipbook() || self.is_mesh()
    }

    /// Whether both write one file, and differently. Sheets and meshes of one name share their PNG.
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        let is_flipmesh = |settings: &Self| matches!(settings.content(), Ok(Content::Frames(Format::Mesh)));
        let shared = |settings: &Self| {
            let path = settings.output.clone().unwrap_or_default();
            match settings.format {
                Some(FormatName::Gamemaker) => path.with_extension("strips"),
                _ if settings.is_sheet() || is_flipmesh(settings) => path.with_extension("png"),
                _ => path,
            }
        };
        let look = |settings: &Self| Self {
            output: None,
            format: None,
            frames: None,
            player: None,
            ..settings.clone()
        };
        shared(self) == shared(other) && (look(self), is_flipmesh(self)) != (look(other), is_flipmesh(other))
    }

    pub(super) fn mesh_options(&self) -> MeshOptions {
        let mut options = MeshOptions::default();
        options.tolerance_px = self.tolerance.map_or(options.tolerance_px, Amount::to_f64);
        options.players = match self.player {
            None => options.players,
            Some(PlayerName::Phaser) => vec![Player::Phaser],
            Some(PlayerName::Pixi) => vec![Player::Pixi],
            Some(PlayerName::Love) => vec![Player::Love],
            Some(PlayerName::Godot) => vec![Player::Godot],
            Some(PlayerName::None) => Vec::new(),
        };
        options
    }

    pub(super) fn sheet_options(&self) -> SheetOptions {
        let mut options = SheetOptions::default();
        options.grid = self.grid;
        options.columns = self.columns;
        options.untrimmed = self.no_trim;
        options.extrude = self.extrude;
        options.power_of_two = self.power_of_two;
        options.max_size = self.max_size;
        options.normal_map = self.normal_map.then(|| {
            let mut normals = NormalMap::default();
            normals.depth_px = self.normal_depth.unwrap_or(normals.depth_px);
            normals.bevel_px = self.normal_bevel.unwrap_or(normals.bevel_px);
            normals
        });
        options
    }

    fn fields(&self) -> Map<String, Json> {
        if let Ok(Json::Object(fields)) = serde_json::to_value(self) { fields } else { Map::new() }
    }

    fn given(&self) -> Map<String, Json> {
        let unset = Self::default().fields();
        self.fields().into_iter().filter(|(key, value)| unset.get(key) != Some(value)).collect()
    }
}

#[cfg(unix)]
#[test]
fn a_preset_keeps_its_settings_in_a_folder_whose_name_is_not_unicode() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

    let folder = Path::new(OsStr::from_bytes(b"caf\xe9"));
    let json = serde_json::json!({ "output": "coin.json", "grid": true });
    let preset = Settings::from_preset(&json, folder).unwrap();
    let merged = preset.overridden(&Settings::default()).unwrap();
    assert_eq!(merged.output, Some(folder.join("coin.json")));
    assert!(merged.grid);
}
