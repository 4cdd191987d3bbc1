//! Marks on parts of a picture. They change no pixel, and let a recorder follow each part by itself, or leave it out.

use std::sync::Arc;

use kurbo::Affine;

use super::{Color, Content, Picture};

#[derive(Clone, Copy, Debug)]
pub(super) enum Tag {
    /// With its number in a [`Focus`](crate::Focus).
    Particle(u32),
    /// With a number that it keeps when the order of its stack changes, as a puppet's part does.
    Member(u32),
    Branch {
        is_settled: bool,
    },
    /// It is clear at every instant, so its quads need not be listed.
    Hidden,
}

/// A stretch of what a pen has drawn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Branch<'a> {
    /// Shorter stretches, or plain quads, back to front. Each keeps its place as the drawing grows.
    pub parts: &'a [Picture],
    /// Whether it is finished, and so [the same](Picture::is_same) at every instant that shows it.
    pub is_settled: bool,
}

impl Picture {
    /// What it is made of, if it is a stretch of a pen's drawing.
    pub fn branch(&self) -> Option<Branch<'_>> {
        let (Tag::Branch { is_settled }, inner) = self.tag()? else { return None };
        let Content::Stack(parts) = &inner.part.as_ref()?.content else { return None };
        Some(Branch { parts, is_settled })
    }

    /// Whether the two are clones of one picture.
    pub fn is_same(&self, other: &Self) -> bool {
        self.part.as_ref().map(Arc::as_ptr) == other.part.as_ref().map(Arc::as_ptr)
    }

    pub(crate) fn of_branch(parts: Vec<Self>, is_settled: bool) -> Self {
        Self::stack(parts).tagged(Tag::Branch { is_settled }, Color::WHITE)
    }

    pub(crate) fn into_particle(self, number: u32) -> Self {
        self.tagged(Tag::Particle(number), Color::WHITE)
    }

    /// It is placed too, as that costs nothing more.
    pub(crate) fn into_member(self, number: u32, transform: Affine, tint: Color) -> Self {
        self.placed(transform, tint).with_tag(Tag::Member(number))
    }

    pub(super) fn member(&self) -> Option<u32> {
        let (Tag::Member(number), _) = self.tag()? else { return None };
        Some(number)
    }

    /// The picture with nothing drawn. It keeps its frame and its anchors.
    pub(crate) fn hidden(self) -> Self {
        self.tagged(Tag::Hidden, Color::WHITE.faded(0.0))
    }

    pub(super) fn particle(&self) -> Option<u32> {
        let (Tag::Particle(number), _) = self.tag()? else { return None };
        Some(number)
    }

    fn tagged(self, own: Tag, tint: Color) -> Self {
        self.placed(Affine::IDENTITY, tint).with_tag(own)
    }

    /// For a picture that has just been placed, so that nothing shares it yet.
    fn with_tag(mut self, own: Tag) -> Self {
        if let Some(part) = self.part.as_mut().and_then(Arc::get_mut)
            && let Content::Placed { tag, .. } = &mut part.content
        {
            *tag = Some(own);
        }
        self
    }

    fn tag(&self) -> Option<(Tag, &Self)> {
        let Content::Placed { picture, tag, .. } = &self.part.as_ref()?.content else { return None };
        Some(((*tag)?, picture))
    }
}
