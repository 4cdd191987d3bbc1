//! Writing as discs stamped on whole pixels, which is what the byte codes hold.

use std::sync::Arc;

use kurbo::{Rect, Vec2};

use super::{Strokes, trail::Trail};
use crate::{
    Color, Picture, Quad, Texture,
    limits::{self, LimitError},
};

#[derive(Clone, Copy)]
pub(crate) struct Stamp {
    pub(crate) pixel: [i64; 2],
    pub(crate) diameter: u32,
    pub(crate) seconds: f64,
}

/// In order of time.
pub(crate) struct Stamps {
    pub(crate) list: Vec<Stamp>,
    pub(crate) end_seconds: f64,
}

impl Stamp {
    /// A disc of even diameter has no middle pixel, and reaches further right and down.
    fn area(self) -> Rect {
        let [x, y] = self.pixel.map(|middle| (middle - i64::from((self.diameter - 1) / 2)) as f64);
        Rect::from_origin_size((x, y), (self.diameter.into(), self.diameter.into()))
    }

    fn mark(self) -> Quad {
        Quad::upright(if self.diameter == 1 { Texture::solid() } else { Texture::ellipse() }, self.area())
    }

    fn touches(self, other: Self) -> bool {
        (0..2).all(|axis| self.pixel[axis].abs_diff(other.pixel[axis]) <= 1)
    }
}

impl Stamps {
    /// The pixels that the strokes pass through, as a line one pixel thin, each at the time that it is entered.
    pub(crate) fn of(strokes: &Strokes, width: f64) -> Result<Self, LimitError> {
        const PROBES_PER_PIXEL: f64 = 8.0;
        let mut list: Vec<Stamp> = Vec::new();
        let mut probes = 0;
        for stroke in strokes.samples.chunk_by(|_, next| next.is_joined) {
            let first = list.len();
            for (from, to) in stroke.iter().take(1).chain(stroke).zip(stroke) {
                let count = (from.at.distance(to.at) * PROBES_PER_PIXEL).ceil().max(1.0) as u32;
                probes += u64::from(count);
                limits::PEN_MARKS.check(probes / PROBES_PER_PIXEL as u64)?;
                for share in (1..=count).map(|probe| f64::from(probe) / f64::from(count)) {
                    let at = from.at.lerp(to.at, share);
                    let diameter = ((width * to.weight).round() as u32).max(1);
                    // An even disc is centred on the far corner of its pixel.
                    let lead = if diameter.is_multiple_of(2) && at.x.min(at.y) >= 0.5 { 0.5 } else { 0.0 };
                    let stamp = Stamp {
                        pixel: [at.x, at.y].map(|coordinate| (coordinate - lead + 1e-6).floor() as i64),
                        diameter,
                        seconds: from.seconds + (to.seconds - from.seconds) * share,
                    };
                    match list[first..] {
                        [.., last] if last.pixel == stamp.pixel => continue,
                        // The elbow of a staircase only thickens the line.
                        [.., before, _]
                            if before.touches(stamp)
                                && (0..2).all(|axis| before.pixel[axis] != stamp.pixel[axis]) =>
                        {
                            list.pop();
                        }
                        _ => {}
                    }
                    list.push(stamp);
                }
            }
        }
        Ok(Self { list, end_seconds: strokes.seconds() })
    }

    /// The pixel of the last of the first `count` stamps.
    pub(crate) fn pen(&self, count: usize) -> Vec2 {
        self.list
            .get(count.saturating_sub(1))
            .map_or(Vec2::ZERO, |stamp| Vec2::new(stamp.pixel[0] as f64, stamp.pixel[1] as f64))
    }

    /// Draws so many of the first stamps in a colour, in a frame that holds them all.
    pub(crate) fn painter(self: Arc<Self>) -> impl Fn(usize, Color) -> Picture {
        let total = self.list.len();
        let bounds = self.list.iter().map(|stamp| stamp.area()).reduce(|a, b| a.union(b));
        let trail = bounds.map(|bounds| {
            Trail::new(total, bounds, move |stamps| {
                self.list[stamps].iter().map(|stamp| stamp.mark()).collect()
            })
        });
        move |count, color| {
            trail.as_ref().map(|trail| trail.picture(count.min(total), Vec::new(), color)).unwrap_or_default()
        }
    }
}
