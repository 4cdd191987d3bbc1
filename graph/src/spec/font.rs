//! Opens the font that a node's `font`, `face` and `weight` ask for.

use super::Build;
use crate::{
    Diagnostic,
    diagnostic::OnPort,
    text::{BitmapFont, BmFont, Faces, Font, FontError, OutlineFont},
};

impl Build {
    /// With no file, it is the built-in font.
    pub(crate) fn font(&mut self, written: Option<&str>) -> Result<Font, Diagnostic> {
        let Some(written) = written else {
            self.warn_of_choices("the built-in font")?;
            return OutlineFont::built_in().map(Font::Outline).map_err(Diagnostic::error).on("font");
        };
        let bytes = self.bytes("font", written)?;
        match BmFont::read(&bytes) {
            Some(file) => self.bitmap_font(written, of_file(file, written, "font")?).map(Font::Bitmap),
            None => {
                self.outline_font(written, &of_file(Faces::read(bytes), written, "font")?).map(Font::Outline)
            }
        }
    }

    fn outline_font(&mut self, written: &str, faces: &Faces) -> Result<OutlineFont, Diagnostic> {
        self.offer("face", faces.names());
        let weight: Option<f64> = self.optional("weight")?;
        let face = match self.face_name()? {
            Some(name) => of_file(faces.named(&name), written, "face")?,
            None => faces.nearest(weight),
        };
        if let Some(wanted) = weight
            && let real = face.nearest_weight(wanted)
            && real != wanted
        {
            self.warn("weight", format!("the nearest that `{written}` has to {wanted} is {real}"));
        }
        of_file(face.font(weight), written, "font")
    }

    fn bitmap_font(&mut self, written: &str, file: BmFont) -> Result<BitmapFont, Diagnostic> {
        self.warn_of_choices("a bitmap font")?;
        let mut images = Vec::new();
        for image in file.pages.values() {
            let (pixels, path) = self.page("font", written, Some(image), file.pages.len() == 1)?;
            let bitmap = pixels.bitmap(&self.cancel).map_err(|error| error.in_file(&path)).on("font")?;
            images.push((bitmap, path));
        }
        of_file(BitmapFont::new(file, images), written, "font")
    }

    fn face_name(&self) -> Result<Option<String>, Diagnostic> {
        Ok(self.optional::<String>("face")?.filter(|name| !name.is_empty()))
    }

    fn warn_of_choices(&mut self, font: &str) -> Result<(), Diagnostic> {
        let given =
            [("face", self.face_name()?.is_some()), ("weight", self.optional::<f64>("weight")?.is_some())];
        for (port, _) in given.into_iter().filter(|(_, is_given)| *is_given) {
            self.warn(
                port,
                format!("is ignored, as {font} has only one; use a variable font or a collection"),
            );
        }
        Ok(())
    }
}

fn of_file<T>(result: Result<T, FontError>, written: &str, port: &str) -> Result<T, Diagnostic> {
    result.map_err(|error| error.in_file(written)).on(port)
}
