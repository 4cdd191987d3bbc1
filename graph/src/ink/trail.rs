//! Keeps the marks that a pen has finished as a tree of shared pictures, so that an instant costs little however
//! much has been written.

use std::{ops::Range, sync::OnceLock};

use kurbo::Rect;

use super::{frame_of, inked};
use crate::{Color, Picture, Quad};

/// How many of the pen's points a leaf has, and how many parts any other branch.
const LEAF_POINTS: usize = 4;
const BRANCH_PARTS: usize = 8;

type Marks = Box<dyn Fn(Range<usize>) -> Vec<Quad> + Send + Sync>;

pub(crate) struct Trail {
    /// Gives the marks for some of the points.
    marks: Marks,
    frame: Rect,
    /// The finished branches of each height, leaves first. Each is made when it first shows.
    settled: Vec<Vec<OnceLock<Picture>>>,
}

impl Trail {
    pub(super) fn new(
        points: usize,
        bounds: Rect,
        marks: impl Fn(Range<usize>) -> Vec<Quad> + Send + Sync + 'static,
    ) -> Self {
        let counts = (0..).map(|height| points / span(height)).take_while(|count| *count > 0);
        let settled = counts.map(|count| vec![OnceLock::new(); count]).collect();
        Self { marks: Box::new(marks), frame: frame_of(bounds), settled }
    }

    /// The marks of the first `passed` points, and then the `tip`.
    pub(crate) fn picture(&self, passed: usize, tip: Vec<Quad>, color: Color) -> Picture {
        if passed == 0 {
            return Picture::mesh(Vec::new(), self.frame);
        }
        let mut marks = (self.marks)(passed - passed % LEAF_POINTS..passed);
        marks.extend(tip);
        let mut growing = Picture::of_branch(vec![Picture::mesh(marks, self.frame)], false);
        for height in 0..self.settled.len() {
            let finished = passed / span(height);
            let siblings =
                (finished - finished % BRANCH_PARTS..finished).map(|index| self.branch(height, index));
            growing = Picture::of_branch(siblings.chain([growing]).collect(), false);
        }
        inked(growing, self.frame, color)
    }

    fn branch(&self, height: usize, index: usize) -> Picture {
        let parts = || match height.checked_sub(1) {
            None => {
                vec![Picture::mesh((self.marks)(index * LEAF_POINTS..(index + 1) * LEAF_POINTS), self.frame)]
            }
            Some(below) => {
                (0..BRANCH_PARTS).map(|part| self.branch(below, index * BRANCH_PARTS + part)).collect()
            }
        };
        self.settled[height][index].get_or_init(|| Picture::of_branch(parts(), true)).clone()
    }
}

/// How many points a branch of this height has.
fn span(height: usize) -> usize {
    LEAF_POINTS * BRANCH_PARTS.pow(height as u32)
}
