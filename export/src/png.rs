//! PNG files.

use std::io::{self, Write};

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

pub(crate) fn bytes(size: [u32; 2], pixels: &[[u8; 4]]) -> Result<Vec<u8>, ExportError> {
    let mut bytes = Vec::new();
    encode(size, pixels, &mut bytes).map(|()| bytes)
}
