//! Many copies of one picture that differ only in where they go. They are kept as one list of places.

use std::{ops::Deref, sync::OnceLock};

use kurbo::{Affine, Rect};

use super::{Color, Content, Part, Picture, pool};
use crate::{
    Anim, Instant, SampleError, Sampler, Time, TimeError,
    anim::{self, Batch, Function, Model, Parts, Placing},
    label::Label,
};

/// The pictures of a stack, back to front.
#[derive(Debug)]
pub(super) enum Layers {
    Listed(Vec<Picture>),
    Copies(Copies),
}

#[derive(Debug)]
pub(super) struct Copies {
    pub(super) model: Picture,
    pub(super) placings: Vec<Placing>,
    made_by: Option<Label>,
    /// Drawing has no need of a picture for each.
    listed: OnceLock<Box<[Picture]>>,
}

impl Deref for Layers {
    type Target = [Picture];

    fn deref(&self) -> &[Picture] {
        match self {
            Self::Listed(pictures) => pictures,
            Self::Copies(Copies { model, placings, made_by, listed }) => listed.get_or_init(|| {
                let copy = |placing: &Placing| {
                    let mut copy = model.clone().placed(placing.transform, placing.tint);
                    copy.made_by.clone_from(made_by);
                    copy
                };
                placings.iter().map(copy).collect()
            }),
        }
    }
}

impl Picture {
    /// The same as a stack of the copies. `None` if one of them is out of range, or there is nothing to copy.
    fn of_copies(Model { value: model, label }: Model<Self>, placings: Vec<Placing>) -> Option<Self> {
        let own = model.part.as_deref()?;
        let of_all =
            |area: Option<Rect>| area.map_or(Some(None), |area| bounds_of_all(area, &placings).map(Some));
        let bounds = of_all(own.bounds)?;
        let count = placings.len() as u64;
        Some(Self::of(Part {
            frame: if own.frame == own.bounds { bounds } else { of_all(own.frame)? },
            bounds,
            weight: own.weight.saturating_add(2).saturating_mul(count),
            quad_count: own.quad_count.saturating_mul(count),
            has_anchors: own.has_anchors,
            content: Content::Stack(Layers::Copies(Copies {
                model,
                placings,
                made_by: label,
                listed: OnceLock::new(),
            })),
        }))
    }
}

/// The union of each placing's [`Affine::transform_rect_bbox`], in a third of the steps. `None` if it is not finite.
fn bounds_of_all(area: Rect, placings: &[Placing]) -> Option<Rect> {
    // Unlike `min` and `max`, these are one instruction each.
    let least = |a: f64, b: f64| if a < b { a } else { b };
    let most = |a: f64, b: f64| if a > b { a } else { b };
    let mut low = [f64::INFINITY; 2];
    let mut high = [f64::NEG_INFINITY; 2];
    let mut is_finite = true;
    for Placing { transform, .. } in placings {
        let matrix = transform.as_coeffs();
        for axis in 0..2 {
            let [left, right] = [area.x0, area.x1].map(|x| matrix[axis] * x);
            let [top, bottom] = [area.y0, area.y1].map(|y| matrix[2 + axis] * y);
            is_finite &= (left + right + top + bottom + matrix[4 + axis]).is_finite();
            low[axis] = least(low[axis], least(left, right) + least(top, bottom) + matrix[4 + axis]);
            high[axis] = most(high[axis], most(left, right) + most(top, bottom) + matrix[4 + axis]);
        }
    }
    Some(Rect::new(low[0], low[1], high[0], high[1])).filter(|bounds| is_finite && bounds.is_finite())
}

impl Anim<Picture> {
    /// Moves and tints each picture. As long as the longest of the three.
    pub(crate) fn placed(&self, transform: &Anim<Affine>, tint: &Anim<Color>) -> Self {
        if self.constant().is_some() && transform.constant().is_some() && tint.constant().is_some() {
            return self.zip3(transform, tint, Picture::placed);
        }
        let mut parts = Parts::default();
        let placer =
            Placer { picture: parts.add(self), transform: parts.add(transform), tint: parts.add(tint) };
        Self::lasting_as_all_of(self, transform, tint, parts, placer)
    }

    /// A stack of [staggered](Anim::staggered) copies.
    pub(crate) fn stacked_copies(clips: &[Self], count: u32, delay: Time) -> Result<Self, TimeError> {
        Self::staggered_into(clips, count, delay, Picture::list, Picture::stack, move |part, at, sampler| {
            let mut placings = pool::take_placings();
            let add = |batch, sampler: &mut Sampler| part.add_placings(at, batch, sampler, &mut placings);
            let Some(model) = sampler.in_batches(part, count, add) else {
                pool::keep_placings(placings);
                return None;
            };
            Picture::of_copies(model, placings)
        })
    }
}

struct Placer {
    picture: anim::Part<Picture>,
    transform: anim::Part<Affine>,
    tint: anim::Part<Color>,
}

impl Placer {
    fn each_placing(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        take: impl FnMut(Placing),
    ) -> Result<(), SampleError> {
        let transforms = self.transform.column(at, batch, sampler)?;
        let tints = self.tint.column(at, batch, sampler)?;
        transforms.iter().zip(&tints).map(|(&transform, &tint)| Placing { transform, tint }).for_each(take);
        sampler.recycle(transforms);
        sampler.recycle(tints);
        Ok(())
    }
}

impl Function<Picture> for Placer {
    fn sample(&self, at: Instant, sampler: &mut Sampler) -> Result<Picture, SampleError> {
        let picture = self.picture.evaluate(at, sampler)?;
        Ok(picture.placed(self.transform.evaluate(at, sampler)?, self.tint.evaluate(at, sampler)?))
    }

    fn add_column(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<Picture>,
    ) -> Option<Result<(), SampleError>> {
        let start = out.len();
        Some(self.picture.add_column(at, batch, sampler, out).and_then(|()| {
            let mut pictures = out[start..].iter_mut();
            self.each_placing(at, batch, sampler, |Placing { transform, tint }| {
                if let Some(picture) = pictures.next() {
                    *picture = std::mem::take(picture).placed(transform, tint);
                }
            })
        }))
    }

    fn add_placings(
        &self,
        at: Instant,
        batch: Batch,
        sampler: &mut Sampler,
        out: &mut Vec<Placing>,
    ) -> Option<Result<Model<Picture>, SampleError>> {
        if self.picture.depends().on_copy {
            return None;
        }
        Some(self.picture.for_all(at, batch, sampler).and_then(|value| {
            self.each_placing(at, batch, sampler, |placing| out.push(placing))?;
            Ok(Model { value, label: None })
        }))
    }
}
