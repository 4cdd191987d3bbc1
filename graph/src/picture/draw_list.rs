//! Flattens a picture into the quads that a renderer draws.

use kurbo::{Affine, Rect};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Blend, Color, Content, Layers, Picture, Quad, quad::is_halfway, tag::Tag};
use crate::{label::Label, limits::LimitError, stack};

/// A picture's quads in drawing order, in the picture's coordinates. Keep one and refill it.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    quads: Vec<Quad>,
    origins: Option<Vec<Origin>>,
}

/// Where a quad came from.
#[derive(Clone, Debug)]
pub struct Origin {
    made_by: Option<Label>,
    key: u64,
    particle: Option<Particle>,
}

#[derive(Clone, Copy, Debug)]
struct Particle {
    number: u32,
    /// Of the outermost emitter that it lies in.
    emitter_key: u64,
}

impl Origin {
    /// The node that made the quad, if the picture came from a document.
    pub fn node(&self) -> Option<String> {
        self.made_by.as_ref().map(Label::name)
    }

    /// A number that the quad keeps from instant to instant as it moves, and shares with no other quad.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The number of the particle that the quad is part of, if a [`Focus`](crate::Focus) sampled the picture.
    pub fn particle(&self) -> Option<u32> {
        self.particle.map(|particle| particle.number)
    }

    /// As [`key`](Self::key), but the numbered particles of an emitter all share one.
    pub fn shared_key(&self) -> u64 {
        self.particle.map_or(self.key, |particle| particle.emitter_key)
    }
}

/// What a part inherits from the parts above it.
#[derive(Clone, Copy)]
struct Context<'a> {
    transform: Affine,
    tint: Color,
    blend: Blend,
    leans_back: [bool; 2],
    key: u64,
    particle: Option<Particle>,
    made_by: Option<&'a Label>,
    depth: u32,
}

impl Context<'_> {
    #[inline]
    fn place(&self, quad: &Quad) -> Quad {
        quad.placed(self.transform, self.tint, self.blend, self.leans_back)
    }

    /// What a part inherits that is placed in this one.
    #[inline]
    fn inside(&self, transform: Affine, tint: Color, blend: Option<Blend>) -> Self {
        let mut inner = Self {
            transform: self.transform * transform,
            tint: self.tint.tinted(tint),
            blend: blend.unwrap_or(self.blend),
            ..*self
        };
        if transform.determinant() < 0.0 {
            inner.leans_back = self.lean_in_mirror(inner.transform);
        }
        inner
    }

    /// A part that is mirrored inside a figure which stands halfway between pixels must go where the figure goes.
    fn lean_in_mirror(&self, mirrored: Affine) -> [bool; 2] {
        let [before, after] = [self.transform, mirrored].map(Affine::as_coeffs);
        [0, 1].map(|axis| {
            let runs_back = |coefficients: [f64; 6]| coefficients[axis] + coefficients[axis + 2] < 0.0;
            let turns = runs_back(before) != runs_back(after) && !is_halfway(before[axis + 4]);
            self.leans_back[axis] != turns
        })
    }
}

impl DrawList {
    /// A list that also records each quad's [`Origin`].
    pub fn with_origins() -> Self {
        Self { quads: Vec::new(), origins: Some(Vec::new()) }
    }

    /// Replaces the list's quads with those of `picture`.
    pub fn fill(&mut self, picture: &Picture) -> Result<(), LimitError> {
        self.quads.clear();
        self.origins.iter_mut().for_each(Vec::clear);
        picture.check_limits()?;
        self.append(
            picture,
            Context {
                transform: Affine::IDENTITY,
                tint: Color::WHITE,
                blend: Blend::Normal,
                leans_back: [false; 2],
                key: 0,
                particle: None,
                made_by: None,
                depth: 0,
            },
        );
        Ok(())
    }

    /// The quads, back to front.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// The origin of each quad, or none unless the list was made [with origins](Self::with_origins).
    pub fn origins(&self) -> &[Origin] {
        self.origins.as_deref().unwrap_or_default()
    }

    /// The smallest upright rectangle that holds every quad.
    pub fn bounds(&self) -> Option<Rect> {
        self.quads.iter().map(Quad::bounds).reduce(|a, b| a.union(b))
    }

    fn append<'a>(&mut self, picture: &'a Picture, mut context: Context<'a>) {
        let Some(part) = &picture.part else { return };
        if let Some(label) = picture.made_by.as_ref().filter(|_| self.origins.is_some()) {
            context = Context {
                made_by: Some(label),
                key: self.subkey(context.key, label.content_hash()),
                ..context
            };
        }
        context.depth += 1;
        stack::with_room_at(context.depth, || match &part.content {
            // Transforms may each be in range, and their product not. No renderer could draw the result.
            Content::Quads(_) | Content::Triangles { .. } if !context.transform.is_finite() => {}
            Content::Quads(quads) => {
                self.quads.extend(quads.iter().map(|quad| context.place(quad)));
                self.note_origins(quads.len(), &context);
            }
            Content::Triangles { surface, points } => {
                self.quads.extend(surface.quads(points, context.transform, |model| context.place(model)));
                self.note_origins(surface.len(), &context);
            }
            Content::Anchor { .. } | Content::Placed { tag: Some(Tag::Hidden), .. } => {}
            Content::Stack(Layers::Copies(copies)) if self.origins.is_none() => {
                for placing in &copies.placings {
                    self.append(&copies.model, context.inside(placing.transform, placing.tint, None));
                }
            }
            Content::Stack(pictures) => {
                for (index, picture) in (0..).zip(pictures.iter()) {
                    self.append(picture, self.in_stack(context, picture, index));
                }
            }
            Content::Placed { picture, transform, tint, blend, .. } => {
                self.append(picture, context.inside(*transform, *tint, *blend));
            }
        });
    }

    #[inline]
    fn note_origins(&mut self, count: usize, context: &Context<'_>) {
        if let Some(origins) = &mut self.origins {
            origins.extend((0..count as u64).map(|index| Origin {
                made_by: context.made_by.cloned(),
                key: context.key.wrapping_add(index),
                particle: context.particle,
            }));
        }
    }

    /// A numbered particle is known by its number, as its place in the stack changes when others are left out.
    #[inline]
    fn in_stack<'a>(&self, context: Context<'a>, picture: &Picture, index: u64) -> Context<'a> {
        if self.origins.is_none() {
            return context;
        }
        let Some(number) = picture.particle() else {
            return Context {
                key: self.subkey(context.key, picture.member().map_or(index, u64::from)),
                ..context
            };
        };
        let emitter_key = context.particle.map_or(context.key, |outer| outer.emitter_key);
        let particle = Some(Particle { number, emitter_key });
        Context { key: self.subkey(context.key, number.into()), particle, ..context }
    }

    fn subkey(&self, key: u64, step: u64) -> u64 {
        if self.origins.is_some() { xxh3_64_with_seed(&step.to_le_bytes(), key) } else { 0 }
    }
}
