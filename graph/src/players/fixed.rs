//! The parts of a program that are not live, with all that lay above them done to them.

use std::{slice, sync::Arc};

use kurbo::{Point, Vec2};

use super::{
    Code, Fixed, NumbersKind, Usage,
    lower::{Context, Lowering},
};
use crate::{
    Anim, Animatable, BonePose, Diagnostic, Length, Path, Picture, SampleError, Sampler, Value,
    path::{Pacing, Track},
    rope::Spine,
};

/// A range is found by looking this often, and at most this many times.
const LOOKS_A_SECOND: f64 = 120.0;
const MAX_LOOKS: f64 = 7_200.0;
/// A path becomes one of these numbers of pieces: the least that keeps to it at some of its instants.
const PATH_PIECES: [u32; 6] = [8, 16, 32, 64, 128, 256];
const PATH_LOOKS: f64 = 8.0;
const PATH_TOLERANCE_PX: f64 = 0.01;

impl Lowering<'_> {
    pub(super) fn fixed(&mut self, value: &Value, context: &Context) -> Result<usize, Diagnostic> {
        let (clip, kind) = match value {
            Value::Number(clip) => (clip.map(|number| vec![number]), NumbersKind::Value),
            Value::Vec2(clip) => (clip.map(|point| vec![point.x, point.y]), NumbersKind::Value),
            Value::Color(clip) => (clip.map(|color| color.0.map(f64::from).into()), NumbersKind::Color),
            Value::Path(clip) => (self.points_of(clip).map_err(sampling)?, NumbersKind::Value),
            Value::Pose(clip) => (
                clip.map(|pose| pose.locals().iter().flat_map(BonePose::numbers).collect()),
                NumbersKind::Pose,
            ),
            Value::Picture(clip) => return self.fixed_picture(clip, context),
            _ => return Err(context.blame("gives no clip")),
        };
        self.fixed_numbers(&clip, kind, context)
    }

    pub(super) fn fixed_numbers(
        &mut self,
        clip: &Anim<Vec<f64>>,
        kind: NumbersKind,
        context: &Context,
    ) -> Result<usize, Diagnostic> {
        let clip = retimed(clip, context)?;
        let mut sampler = Sampler::with_cancel(self.cancel.clone());
        let first = sampler.sample(&clip, 0.0).map_err(sampling)?;
        if clip.holds_still() {
            return self.push(Code::Constant, Vec::new(), first, context);
        }
        let mut ranges: Vec<[f64; 2]> = first.iter().map(|number| [*number; 2]).collect();
        for seconds in instants(clip.length(), MAX_LOOKS) {
            for (range, number) in ranges.iter_mut().zip(sampler.sample(&clip, seconds).map_err(sampling)?) {
                *range = [range[0].min(number), range[1].max(number)];
            }
        }
        let place = self.push(Code::Keys, Vec::new(), Vec::new(), context)?;
        let step = &mut self.program.steps[place];
        step.ranges = ranges;
        step.fixed = Some(Fixed::Numbers { clip, kind, clock: context.clock });
        Ok(place)
    }

    fn fixed_picture(&mut self, clip: &Anim<Picture>, context: &Context) -> Result<usize, Diagnostic> {
        let mut clip = clip.clone();
        if let Some(frame) = context.frame {
            clip = Anim::still(())
                .picking_frames_from(slice::from_ref(&clip), move |(), art| art(0, Some(frame)));
        }
        let mut usage = Usage::Drawn;
        if let Some((restyle, own, bender)) = context.restyle.clone() {
            clip = clip
                .try_map(move |picture| restyle(picture).map_err(|error| error.blaming(|| bender.clone())));
            usage = own;
        }
        let clip = retimed(&clip, context)?;
        let clip = if clip.holds_still() { Anim::still(clip.at(0.0).map_err(sampling)?) } else { clip };
        let place = self.push(Code::Baked, Vec::new(), Vec::new(), context)?;
        self.program.steps[place].fixed = Some(Fixed::Picture { clip, usage });
        Ok(place)
    }

    /// Points at even distances, through which a player draws its own curve.
    fn points_of(&self, clip: &Anim<Path>) -> Result<Anim<Vec<f64>>, SampleError> {
        let mut sampler = Sampler::with_cancel(self.cancel.clone());
        let mut pieces = PATH_PIECES[0];
        for seconds in instants(clip.length(), PATH_LOOKS) {
            let track = Track::new(&*sampler.sample(clip, seconds)?, Pacing::Even);
            let fits = |count: &u32| {
                let spine = Spine::new(spaced(&track, *count).map(Point::to_vec2).collect::<Arc<[Vec2]>>());
                let mut middles = (0..*count).map(|piece| (f64::from(piece) + 0.5) / f64::from(*count));
                middles.all(|along| spine.at(along).0.distance(track.at(along).0) <= PATH_TOLERANCE_PX)
            };
            let finest = PATH_PIECES[PATH_PIECES.len() - 1];
            pieces = PATH_PIECES.into_iter().filter(|count| *count >= pieces).find(fits).unwrap_or(finest);
        }
        Ok(clip.map(move |path| {
            spaced(&Track::new(&path, Pacing::Even), pieces).flat_map(|point| [point.x, point.y]).collect()
        }))
    }
}

fn spaced(track: &Track, pieces: u32) -> impl Iterator<Item = Point> {
    (0..=pieces).map(move |point| track.at(f64::from(point) / f64::from(pieces)).0)
}

fn retimed<T: Animatable>(clip: &Anim<T>, context: &Context) -> Result<Anim<T>, Diagnostic> {
    let mut retimings = context.retimings.iter().rev().filter(|_| !clip.holds_still());
    retimings
        .try_fold(clip.clone(), |clip, retiming| retiming.apply(&clip))
        .map_err(|error| context.blame(error))
}

/// Evenly spread over a clip, its intro and one period, or its first minute. Both ends are among them.
pub(crate) fn instants(length: Length, most: f64) -> impl Iterator<Item = f64> {
    let span = length.round_seconds().unwrap_or(60.0);
    let count = (span * LOOKS_A_SECOND).ceil().min(most);
    (0..=count as u32).map(move |look| span * f64::from(look) / count.max(1.0))
}

fn sampling(error: SampleError) -> Diagnostic {
    if error.is_cancelled() { Diagnostic::cancelled() } else { Diagnostic::error(error) }
}
