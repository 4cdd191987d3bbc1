//! Tells by its content whether a file is of a kind that exports write.
//!
//! Released versions wrote the marks that are looked for here, so a mark may be added but never dropped.

use std::{fs::File, io::Read, path::Path};

use flipwire_graph::{PenCode, decode_text, limits};
use serde_json::Value as Json;

use crate::{DataFormat, Format, aseprite, data::lua_bytes};

/// Enough to get past the colour profile and the notes at the start of an image.
const HEAD_BYTES: u64 = 64 << 10;
/// Other brands in the same container are photos, sound or QuickTime.
const MP4_BRANDS: [&[u8]; 4] = [b"iso", b"mp4", b"avc", b"M4V"];

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Frames(Format),
    Data(DataFormat),
    GodotScene,
    /// The copy of a mesh that a Godot game ships.
    GodotCopy,
    Player,
    /// The TypeScript declarations of a player, or of a mesh's names.
    Declarations,
}

impl Kind {
    /// The kind of a file that goes beside a target of this kind, or that is a frame of it.
    pub(super) fn of_companion(self, path: &Path) -> Option<Self> {
        if let Self::Frames(Format::Png) = self {
            return Some(self);
        }
        match path.extension()?.to_str()? {
            "png" => Some(Self::Frames(Format::Png)),
            "json" => Some(Self::Frames(Format::Json)),
            "tscn" => Some(Self::GodotScene),
            "tres" => Some(Self::GodotCopy),
            "js" | "lua" | "gd" => Some(Self::Player),
            "ts" => Some(Self::Declarations),
            _ => None,
        }
    }

    /// A file that cannot be read is of no kind.
    pub(super) fn describes(self, file: &Path) -> bool {
        let is_told_by_head =
            matches!(self, Self::Frames(format) if !format.is_sheet() && format != Format::Html);
        let most = if is_told_by_head { HEAD_BYTES } else { limits::FILE_BYTES.max() };
        let mut bytes = Vec::new();
        File::open(file).and_then(|open| open.take(most).read_to_end(&mut bytes)).is_ok()
            && self.describes_content(file, &bytes)
    }

    fn describes_content(self, file: &Path, bytes: &[u8]) -> bool {
        let has_at =
            |offset: usize, mark: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(mark));
        let text = || decode_text(bytes).unwrap_or_default();
        match self {
            Self::Frames(Format::Gif) => has_at(0, b"GIF87a") || has_at(0, b"GIF89a"),
            Self::Frames(Format::Png | Format::GameMaker) => is_png(bytes) && !is_animated_png(bytes),
            Self::Frames(Format::Apng) => is_png(bytes) && is_animated_png(bytes),
            Self::Frames(Format::Webp) => has_at(0, b"RIFF") && has_at(8, b"WEBP"),
            Self::Frames(Format::Mp4) => {
                has_at(4, b"ftyp") && MP4_BRANDS.iter().any(|brand| has_at(8, brand))
            }
            Self::Frames(Format::Webm) => {
                has_at(0, b"\x1a\x45\xdf\xa3") && (4..64).any(|at| has_at(at, b"webm"))
            }
            Self::Frames(Format::Mesh) => has_at(0, b"FLIPMESH"),
            Self::Frames(Format::Aseprite) => has_at(4, b"\xe0\xa5") && aseprite::is_export(bytes),
            Self::Frames(Format::Json) => {
                text().parse::<Json>().is_ok_and(|json| json["meta"]["app"] == "Flipwire")
            }
            Self::Frames(Format::Love) => text().starts_with("-- Exported by Flipwire."),
            // Godot drops the comment when it saves the resource again, but keeps the metadata.
            Self::Frames(Format::Godot) => {
                has_all(&text(), "[gd_resource type=\"SpriteFrames\"", "\nmetadata/flipwire = ")
            }
            // A game's own page may hold the player, but not the controls.
            Self::Frames(Format::Html) => {
                has_all(&text(), "<!doctype html>", "// The script of a preview page")
            }
            Self::GodotScene => has_all(&text(), "[gd_scene", "; Exported by Flipwire."),
            Self::GodotCopy => has_all(&text(), "[gd_resource type=\"Resource\"", "\nmetadata/bytes = "),
            Self::Declarations if text().starts_with("// The names in the mesh beside this file.") => true,
            Self::Player => {
                text().lines().take(8).any(|line| line.contains("Each export rewrites this file"))
            }
            Self::Declarations => {
                file.file_name().is_some_and(|name| name.to_string_lossy().starts_with("flipwire-"))
                    && text().contains("MeshPlayer")
            }
            Self::Data(DataFormat::Pico8Spline) => is_spline(&text()),
            Self::Data(DataFormat::PenBytes(_)) => PenCode::is_export(bytes),
            Self::Data(DataFormat::PenLua(_)) => {
                lua_bytes(&text()).is_some_and(|code| PenCode::is_export(&code))
            }
        }
    }
}

fn has_all(text: &str, start: &str, mark: &str) -> bool {
    text.starts_with(start) && text.contains(mark)
}

fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n")
}

/// An animation says so before its first pixels.
fn is_animated_png(bytes: &[u8]) -> bool {
    bytes.windows(4).take_while(|name| name != b"IDAT").any(|name| name == b"acTL")
}

/// Eight numbers for each segment, in quotes.
fn is_spline(text: &str) -> bool {
    let Some(list) = text.trim_end().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return false;
    };
    let numbers = || list.split_terminator(',');
    numbers().count().is_multiple_of(8) && numbers().all(|number| number.parse::<f64>().is_ok())
}
