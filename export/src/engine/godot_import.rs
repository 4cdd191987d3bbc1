//! What Godot needs beside an export: the settings with which it imports an image, and a mesh as a resource.

use std::{fs, path::Path};

use crate::{ExportError, destination::Destination, sheet::Page};

/// Godot's "Fix Alpha Border" gives a pixel with less alpha than this the colour of a neighbour.
const KEPT_ALPHA: u8 = 20;
const FIX_IS_ON: &str = "process/fix_alpha_border=true";
/// Godot fills in the rest.
const SETTINGS: &str = "; Exported by Flipwire.\n\n\
    [remap]\n\nimporter=\"texture\"\ntype=\"CompressedTexture2D\"\n\n\
    [params]\n\nprocess/fix_alpha_border=false\n";
const RESOURCE_HEAD: &str = "[gd_resource type=\"Resource\" format=3]\n\n\
    ; Exported by Flipwire. A shipped game reads this copy of the mesh.\n\n[resource]\n";

/// Keeps Godot from recolouring the page's faint pixels. Call it before `image` is staged, as an open
/// editor imports an image as soon as it sees one.
pub(crate) fn keep_colors(
    page: &Page,
    image: &Path,
    destination: &mut Destination,
    notes: &mut Vec<String>,
) -> Result<(), ExportError> {
    // Otherwise the fix only colours clear pixels, which helps pixel art that a game filters.
    if !page.pixels().iter().any(|[.., alpha]| (1..KEPT_ALPHA).contains(alpha)) {
        return Ok(());
    }
    let path = image.with_extension("png.import");
    if !path.exists() {
        return destination.stage(&path, |out| Ok(out.write_all(SETTINGS.as_bytes())?));
    }
    // It holds the user's settings, and the id by which scenes know the image, so it stays.
    if path.is_file() && fs::read_to_string(&path).is_ok_and(|old| old.contains(FIX_IS_ON)) {
        notes.push(format!(
            "Godot recolours the faint pixels of `{}`; turn off Fix Alpha Border in its Import dock",
            image.file_name().unwrap_or_default().to_string_lossy()
        ));
    }
    Ok(())
}

/// Godot leaves out of a shipped game every file that is not a resource, so the player then reads this copy of the
/// mesh at `path`. One that an earlier export left is rewritten even if it is not wanted, or the game would ship that.
pub(crate) fn copy_for_shipping(
    bytes: &[u8],
    path: &Path,
    is_wanted: bool,
    destination: &mut Destination,
) -> Result<(), ExportError> {
    let copy = path.with_added_extension("tres");
    if !is_wanted && !copy.is_file() {
        return Ok(());
    }
    // Godot 4.2 reads no shorter form. It ships them as plain bytes.
    let numbers: Vec<String> = bytes.iter().map(u8::to_string).collect();
    let text = format!("{RESOURCE_HEAD}metadata/bytes = PackedByteArray({})\n", numbers.join(","));
    destination.stage(&copy, |out| Ok(out.write_all(text.as_bytes())?))
}
