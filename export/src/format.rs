//! The kinds of file that a clip can become.

use std::path::Path;

use crate::ExportError;

/// A file format. In an animated image, an endless clip loops and any other plays once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An animated GIF.
    Gif,
    /// A PNG for each frame. The last run of `#` in the file's name becomes the frame's number, from 0.
    Png,
    /// An animated PNG.
    Apng,
    /// An animated, lossless WebP.
    Webp,
    /// H.264 video, through ffmpeg.
    Mp4,
    /// VP9 video with alpha, through ffmpeg.
    Webm,
    /// A sprite sheet, with JSON for Phaser and PixiJS.
    Json,
    /// A sprite sheet, with a `SpriteFrames` resource and a scene for Godot 4.
    Godot,
    /// A sprite sheet, with a Lua table and a player for LÖVE.
    Love,
    /// Quads over time, with an atlas and the players for game engines.
    Mesh,
    /// One web page that plays and scrubs the clips.
    Html,
    /// An Aseprite file with a tag for each clip, which Unity imports.
    Aseprite,
    /// A strip of frames for each clip, named `NAME_CLIP_stripN.png` after the path's stem, for GameMaker.
    GameMaker,
}

impl Format {
    /// Those that an extension can ask for.
    const ALL: [Self; 12] = [
        Self::Gif,
        Self::Png,
        Self::Apng,
        Self::Webp,
        Self::Mp4,
        Self::Webm,
        Self::Json,
        Self::Godot,
        Self::Love,
        Self::Mesh,
        Self::Html,
        Self::Aseprite,
    ];

    /// The format that a file's extension asks for.
    pub fn of_path(path: &Path) -> Result<Self, ExportError> {
        let extension = path.extension().unwrap_or_default();
        if extension.eq_ignore_ascii_case("ase") {
            return Ok(Self::Aseprite);
        }
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension())).ok_or_else(
            || {
                ExportError::Unsuitable(format!(
                    "cannot tell the format of `{}`; end it in `.gif`, `.apng`, `.webp`, `.mp4`, `.webm`, \
                 `_###.png` for a sequence, `.json`, `.tres` or `.lua` for a sprite sheet, `.flipmesh` for a mesh, \
                 `.aseprite` for Unity or Aseprite, or `.html` for a page that plays it",
                    path.display()
                ))
            },
        )
    }

    /// Its usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Gif => "gif",
            Self::Png | Self::GameMaker => "png",
            Self::Apng => "apng",
            Self::Webp => "webp",
            Self::Mp4 => "mp4",
            Self::Webm => "webm",
            Self::Json => "json",
            Self::Godot => "tres",
            Self::Love => "lua",
            Self::Mesh => "flipmesh",
            Self::Html => "html",
            Self::Aseprite => "aseprite",
        }
    }

    /// Whether it holds a [`Mesh`](crate::Mesh), and so several named clips.
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Mesh | Self::Html)
    }

    /// Whether it is a sprite sheet, which holds several named clips.
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Json | Self::Godot | Self::Love)
    }

    /// Whether it holds the frames of several named clips, as a sprite sheet does.
    pub fn is_flipbook(self) -> bool {
        self.is_sheet() || matches!(self, Self::Aseprite | Self::GameMaker)
    }
}
