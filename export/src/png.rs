//! PNG files, and numbered sequences of them.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use crate::ExportError;

pub(crate) fn encode(
    [width, height]: [u32; 2],
    pixels: &[[u8; 4]],
    out: &mut dyn Write,
) -> Result<(), ExportError> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let write = || -> io::Result<()> {
        let mut writer = encoder.write_header()?;
        writer.write_image_data(pixels.as_flattened())?;
        Ok(writer.finish()?)
    };
    Ok(write()?)
}

/// A file name like `run_###.png`.
pub(crate) struct Numbering<'a> {
    pattern: &'a Path,
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    pub(crate) fn new(pattern: &'a Path) -> Result<Self, ExportError> {
        let name = pattern.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let (numbered, after) = name.rsplit_once('#').ok_or_else(|| {
            let stem = pattern.file_stem().unwrap_or_default().display();
            ExportError::Name(format!(
                "a PNG sequence needs `#` where the frame's number goes, like `{stem}_###.png`"
            ))
        })?;
        let before = numbered.trim_end_matches('#');
        Ok(Self { pattern, before, digits: numbered.len() - before.len() + 1, after })
    }

    /// Whether an existing file would be taken for one of the sequence, however its number is padded.
    pub(crate) fn fits(&self, file: &Path) -> bool {
        let name = file.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let number = name.strip_prefix(self.before).and_then(|rest| rest.strip_suffix(self.after));
        let is_beside = || {
            file.canonicalize()
                .ok()
                .is_some_and(|real| self.pattern.with_file_name(name).canonicalize().ok() == Some(real))
        };
        number.is_some_and(|number| number.parse::<u64>().is_ok()) && is_beside()
    }

    pub(crate) fn path(&self, index: usize) -> PathBuf {
        self.pattern.with_file_name(format!(
            "{}{index:0width$}{}",
            self.before,
            self.after,
            width = self.digits
        ))
    }
}
