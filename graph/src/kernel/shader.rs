//! Builds a clip from a kernel and the clips that feed it.

use std::sync::Arc;

use kurbo::{Rect, Vec2};

use super::{Edge, Kernel, Link, Op, Real, Rgba, Source, Xy, pixel::FRAME_INPUTS};
use crate::{
    Anim, Animatable, Color, Diagnostic, Picture,
    limits::{self, LimitError},
};

/// Gathers the inputs of one kernel. Its result lasts as long as the longest of them.
pub(crate) struct Shader {
    inputs: Anim<Vec<f32>>,
    input_count: u32,
    pictures: Anim<Vec<Picture>>,
    picture_count: u8,
    edges: Option<[Edge; 2]>,
}

/// How far a filter goes, in the picture's pixels.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// Past the picture, as it draws.
    pub(crate) draws: f64,
    /// From a pixel, as it reads. It may be infinite.
    pub(crate) reads: f64,
}

impl Default for Shader {
    fn default() -> Self {
        Self {
            inputs: Anim::still(vec![0.0; FRAME_INPUTS as usize]),
            input_count: FRAME_INPUTS,
            pictures: Anim::still(Vec::new()),
            picture_count: 1,
            edges: None,
        }
    }
}

impl Shader {
    /// Its first picture is then cut to its frame, and shows this beyond it.
    pub(crate) fn with_edges(self, edges: [Edge; 2]) -> Self {
        Self { edges: Some(edges), ..self }
    }

    pub(crate) fn number(&mut self, clip: &Anim<f64>) -> Real {
        let [number] = self.numbers(clip, |number| [number]);
        number
    }

    /// A setting. As an input, it can be edited with no new shader.
    pub(crate) fn setting(&mut self, number: f64) -> Real {
        self.number(&Anim::still(number))
    }

    pub(crate) fn point(&mut self, clip: &Anim<Vec2>) -> Xy {
        Xy(self.numbers(clip, |point| [point.x, point.y]))
    }

    pub(crate) fn color(&mut self, clip: &Anim<Color>) -> Rgba {
        Rgba(self.add(clip, |color| color.0.map(f64::from), Op::InputShare))
    }

    pub(crate) fn numbers<T: Animatable, const N: usize>(
        &mut self,
        clip: &Anim<T>,
        parts: fn(T) -> [f64; N],
    ) -> [Real; N] {
        self.add(clip, parts, Op::Input)
    }

    pub(crate) fn picture(&mut self, clip: &Anim<Picture>) -> Result<Source, LimitError> {
        limits::KERNEL_PICTURES.check(self.picture_count + 1)?;
        self.pictures = self.pictures.zip(clip, |mut pictures, picture| {
            pictures.push(picture);
            pictures
        });
        self.picture_count += 1;
        Ok(Source(self.picture_count - 1))
    }

    fn add<T: Animatable, const N: usize>(
        &mut self,
        clip: &Anim<T>,
        parts: fn(T) -> [f64; N],
        op: fn(u32) -> Op,
    ) -> [Real; N] {
        self.inputs = self.inputs.zip(clip, move |mut inputs, value| {
            inputs.extend(parts(value).map(|number| (number as f32).clamp(f32::MIN, f32::MAX)));
            inputs
        });
        let first = self.input_count;
        self.input_count += N as u32;
        let known = clip.constant().cloned().map(parts);
        // A port that rests at 0 or 1 often switches work off, which the kernel can then leave out.
        std::array::from_fn(|index| match known.map(|known| known[index]) {
            Some(number) if number == 0.0 || number == 1.0 => number.into(),
            _ => Real::new(op(first + index as u32), &[]),
        })
    }

    /// `clip`, with each pixel in `color`. The kernel reads only the pixel itself.
    pub(crate) fn recolor(self, clip: &Anim<Picture>, color: &Rgba) -> Result<Anim<Picture>, Diagnostic> {
        self.filter(clip, color, &Anim::still(Extent { draws: 0.0, reads: 0.0 }))
    }

    pub(crate) fn filter(
        self,
        clip: &Anim<Picture>,
        color: &Rgba,
        extent: &Anim<Extent>,
    ) -> Result<Anim<Picture>, Diagnostic> {
        let placed = self.links(color)?.zip(extent, |link, extent| (link, extent));
        let checked = placed.try_map(|(link, Extent { draws, reads })| {
            limits::EFFECT_REACH.check(draws.ceil() as u64)?;
            Ok((Link { reads_within: reads, ..link }, draws))
        });
        Ok(clip.zip(&checked, |picture, (link, reach)| picture.shaded(link, reach)))
    }

    /// Fills a frame from nothing.
    pub(crate) fn source(self, frame: &Anim<Rect>, color: &Rgba) -> Result<Anim<Picture>, Diagnostic> {
        self.fill(&frame.map(|frame| (Picture::default(), frame)), color)
    }

    /// Fills a frame, and may read a picture anywhere. The kernel knows that picture's frame, if it has one.
    pub(crate) fn fill(
        self,
        placed: &Anim<(Picture, Rect)>,
        color: &Rgba,
    ) -> Result<Anim<Picture>, Diagnostic> {
        Ok(placed.zip(&self.links(color)?, |(picture, frame), link| picture.filling(link, frame)))
    }

    pub(crate) fn links(self, color: &Rgba) -> Result<Anim<Link>, Diagnostic> {
        let kernel = Arc::new(Kernel::new(color, self.edges));
        kernel.check_size().map_err(|limit| Diagnostic::error(format!("the shader is {limit}")))?;
        let is_foreign = |op: Op| match op {
            Op::Input(index) | Op::InputShare(index) => index >= self.input_count,
            _ => op.picture().is_some_and(|picture| picture >= self.picture_count),
        };
        if kernel.steps.ops().any(is_foreign) {
            return Err(Diagnostic::error("the shader uses an input of another shader"));
        }
        Ok(self.inputs.zip(&self.pictures, move |inputs, pictures| Link {
            inputs,
            pictures,
            ..Link::of(&kernel)
        }))
    }
}

impl Link {
    /// With no inputs but a frame.
    pub(crate) fn of(kernel: &Arc<Kernel>) -> Self {
        Self {
            kernel: kernel.clone(),
            inputs: vec![0.0; FRAME_INPUTS as usize],
            pictures: Vec::new(),
            reads_within: f64::INFINITY,
            is_in_place: true,
        }
    }

    pub(crate) fn in_frame(mut self, frame: Rect) -> Self {
        self.inputs[..FRAME_INPUTS as usize].copy_from_slice(&super::pixel::frame_inputs(frame));
        self
    }

    pub(crate) fn with_inputs(mut self, inputs: impl IntoIterator<Item = f32>) -> Self {
        self.inputs.extend(inputs);
        self
    }
}
