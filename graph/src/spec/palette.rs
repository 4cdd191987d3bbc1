//! Reads the palette that a node's port names.

use indexmap::IndexSet;

use super::Build;
use crate::{
    Color, Diagnostic,
    assets::{CelImage, palette},
    diagnostic::OnPort,
    limits,
};

impl Build {
    /// The colours of a palette file, or those of a picture's first frame in the order in which they are met.
    pub(crate) fn palette(&mut self, port: &str, written: &str) -> Result<Vec<Color>, Diagnostic> {
        let colors = match palette::is_named(written) {
            true => palette::read(&self.bytes(port, written)?),
            false => palette::checked(self.colors_of_picture(port, written)?),
        };
        colors.map_err(|error| format!("`{written}` {error}")).on(port)
    }

    /// Tells an editor which colours stand in for those of `port`.
    pub(crate) fn offer_colors(&mut self, port: &'static str, colors: &[Color]) {
        self.findings.offers.push((port, colors.iter().map(Color::to_string).collect()));
    }

    /// It stops one past the limit.
    fn colors_of_picture(&mut self, port: &str, written: &str) -> Result<Vec<Color>, Diagnostic> {
        let (flipbook, _) = self.flipbook(port, written)?;
        let first = flipbook.cels.first().and_then(|cel| Some((&cel.image, cel.bitmap(&self.cancel)?)));
        let Some((CelImage::Pixels { cell, .. }, bitmap)) = first else {
            return Err(format!("`{written}` has no pixels to take a palette from")).on(port);
        };
        let bitmap = bitmap.on(port)?;
        let mut found = IndexSet::new();
        for pixel in bitmap.rows(*cell).flatten().filter(|pixel| pixel[3] > 0) {
            if found.insert(*pixel) && limits::PALETTE.check(found.len()).is_err() {
                break;
            }
        }
        let straight = |[red, green, blue, alpha]: [u8; 4]| {
            let [red, green, blue] = [red, green, blue].map(|level| f32::from(level) / f32::from(alpha));
            Color([red, green, blue, f32::from(alpha) / 255.0])
        };
        Ok(found.into_iter().map(straight).collect())
    }
}
