//! Describes a sheet to game engines, a module for each.

mod godot;
pub(crate) mod godot_import;
mod json;
mod love;

use std::path::Path;

use crate::{ExportError, Format, Report, Sheet, destination::Destination, png, report::leftover_note};

/// The names of one export's files, which all lie in one folder. They come from its path alone.
struct Names<'a> {
    path: &'a Path,
    stem: &'a str,
}

pub(crate) fn write(
    sheet: &Sheet,
    format: Format,
    path: &Path,
    destination: &mut Destination,
) -> Result<Report, ExportError> {
    let stem = path.file_stem().and_then(|stem| stem.to_str());
    let stem = stem.ok_or_else(|| {
        ExportError::Unsuitable(format!("`{}` is not a name that engines can read", path.display()))
    })?;
    let names = Names { path, stem };
    let mut notes = sheet.notes().to_vec();
    // Images go first, so that an engine which watches the folder never finds frames with no page.
    for (index, page) in sheet.pages.iter().enumerate() {
        let image = path.with_file_name(names.image(index));
        if format == Format::Godot {
            godot_import::keep_colors(page, &image, destination, &mut notes)?;
        }
        destination.stage(&image, |out| png::encode(page.size(), page.pixels(), out))?;
    }
    for (index, page) in sheet.normal_pages.iter().enumerate() {
        let image = path.with_file_name(names.normals(index));
        destination.stage(&image, |out| png::encode(page.size(), page.pixels(), out))?;
    }
    notes.extend(leftover_note(&path.with_file_name(names.image(sheet.pages.len()))));
    let (main, companions) = match format {
        Format::Godot => godot::files(sheet, &names, &mut notes),
        Format::Love => love::files(sheet, &names),
        _ => json::files(sheet, &names, &mut notes)?,
    };
    let companions = companions.into_iter().map(|(name, text)| (path.with_file_name(name), text));
    for (path, text) in companions.chain([(path.to_owned(), main)]) {
        destination.stage(&path, |out| Ok(out.write_all(text.as_bytes())?))?;
    }
    let size = sheet.clips.first().map_or([1, 1], |clip| clip.size);
    Ok(Report {
        pages: sheet.pages.iter().map(|page| page.size()).collect(),
        ..Report::new(sheet.frames(), size, notes)
    })
}

/// The text of the file that was asked for, and the name and text of each that goes beside it.
type Files = (String, Vec<(String, String)>);

impl Names<'_> {
    fn image(&self, page: usize) -> String {
        self.of_page(page, "png")
    }

    /// `coin_n.png`, `coin-1_n.png` and so on.
    fn normals(&self, page: usize) -> String {
        self.of_page(page, "").trim_end_matches('.').to_owned() + "_n.png"
    }

    /// `coin.png`, `coin-1.png` and so on.
    fn of_page(&self, page: usize, extension: &str) -> String {
        if page == 0 {
            format!("{}.{extension}", self.stem)
        } else {
            format!("{}-{page}.{extension}", self.stem)
        }
    }

    fn file(&self) -> &str {
        self.path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
    }
}

/// To a thousandth, and never `-0`.
fn tidy(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0 + 0.0
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// Text in double quotes. `escape` spells a control character.
fn quoted(text: &str, escape: fn(u32) -> String) -> String {
    let spell = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => escape(letter.into()),
        _ => letter.to_string(),
    };
    format!("\"{}\"", text.chars().map(spell).collect::<String>())
}
