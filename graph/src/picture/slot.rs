//! Pictures that a game can replace.

use std::sync::Arc;

use super::{Bitmap, Picture, Texture};
use crate::{Anim, anim::Kind};

/// A node's `slot`, and any image that has been given for it.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) name: Arc<str>,
    pub(crate) replacement: Option<Bitmap>,
}

impl Slot {
    pub(crate) fn fill_each(self, clip: &Anim<Picture>) -> Anim<Picture> {
        let why = "has a slot on a live picture, which a game's player cannot fill; give the slot to a fixed picture \
                   upstream";
        clip.map(move |picture| self.fill(picture)).played_live_as(|| Kind::Obstacle(why).into())
    }

    /// The picture as one quad that fills its frame, with a texture that knows the slot.
    fn fill(&self, picture: Picture) -> Picture {
        let Some(frame) = picture.frame().filter(|frame| frame.area() > 0.0) else { return picture };
        let texture = match &self.replacement {
            Some(bitmap) => Texture::image(bitmap.clone()),
            None => plain_texture(&picture).unwrap_or_else(|| Texture::layer(picture, frame)),
        };
        Picture::sprite(texture.in_slot(self.name.clone()), frame)
    }
}

/// The texture of a picture that is nothing more, and so needs no layer.
fn plain_texture(picture: &Picture) -> Option<Texture> {
    let quad = picture.even_quad()?;
    (quad.is_upright_over(picture.frame()?) && quad.texture.slot().is_none()).then_some(quad.texture)
}
