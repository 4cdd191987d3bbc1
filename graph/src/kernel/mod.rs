//! Pixel effects, each written once for both renderers. It is for `flipwire-gpu`, and may change in any release.
//!
//! ```text
//! arithmetic on Real --> Kernel --> Link ------> Chain ------> Program
//!                        one per    at one       neighbours    one pass, as WGSL
//!                        node       instant      that fuse     or with SIMD
//! ```

mod chain;
mod clean_rotation;
mod filters;
mod math;
pub(crate) mod noise;
mod op;
pub(crate) mod pixel;
mod program;
mod range;
mod real;
mod shader;
mod steps;
mod undefined;
mod vector;

use std::{
    fmt,
    hash::{Hash, Hasher},
    panic::{RefUnwindSafe, UnwindSafe},
    sync::Arc,
};

use xxhash_rust::xxh3::Xxh3Default;

pub use self::{
    chain::Chain,
    clean_rotation::cleanly_rotated,
    op::{HASH_FACTORS, MAX_EXPONENT, MAX_HASHED, Op},
    program::{Program, Reading},
    steps::{Step, Steps},
};
pub(crate) use self::{
    math::TINY,
    pixel::Source,
    real::{Real, Word},
    shader::{Extent, Shader},
    vector::{Rgba, Xy},
};
use crate::{
    Picture,
    limits::{self, LimitError},
};

/// The arithmetic that gives one pixel's straight colour.
pub(crate) struct Kernel {
    steps: Steps,
    /// If it has these, its first picture is cut to its frame.
    edges: Option<[Edge; 2]>,
    /// Whether it leaves a clear pixel of its first picture clear.
    pub(crate) keeps_clear: bool,
    hash: u64,
}

/// What a picture shows past its frame, along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edge {
    /// Its outermost pixels.
    Clamp,
    /// Its other side.
    Wrap,
}

/// A kernel with its inputs at one instant.
#[derive(Clone)]
pub struct Link {
    pub(crate) kernel: Arc<Kernel>,
    /// The first [`pixel::FRAME_INPUTS`] are its picture's frame.
    pub(crate) inputs: Vec<f32>,
    /// Those after the first, which is the content of its layer.
    pub(crate) pictures: Vec<Picture>,
    /// How far from a pixel it may read, which may be infinite.
    pub(crate) reads_within: f64,
    /// Whether it shows its content where that lies, as a filter does.
    pub(crate) is_in_place: bool,
}

impl Kernel {
    pub(crate) fn new(color: &Rgba, edges: Option<[Edge; 2]>) -> Self {
        let steps = Steps::of(&color.saturated());
        let when_clear =
            |op, inputs: &[Real]| if op == Op::Own(3) { 0.0.into() } else { steps::rebuilt(op, inputs) };
        let keeps_clear = steps.replay(when_clear)[3].constant() == Some(0.0);
        let mut hasher = Xxh3Default::new();
        steps.hash(&mut hasher);
        Self { steps, edges, keeps_clear, hash: hasher.finish() }
    }

    fn check_size(&self) -> Result<(), LimitError> {
        limits::KERNEL_STEPS.check(self.steps.list.len())
    }

    /// Whether it needs nothing of its first picture but the straight colour of its own pixel.
    fn is_pointwise(&self) -> bool {
        self.steps.ops().all(|op| op.picture() != Some(0))
    }
}

impl Link {
    /// Whether it draws from nothing, as a shape does.
    pub fn is_source(&self) -> bool {
        !self.is_in_place && self.kernel.steps.ops().all(|op| op.picture().is_none())
    }
}

// `Filter` was released with these. A link's pictures never change.
impl UnwindSafe for Link {}
impl RefUnwindSafe for Link {}

impl PartialEq for Link {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&Picture, &Picture)| a.is_same(b);
        (self.kernel.hash, &self.inputs, self.pictures.len())
            == (other.kernel.hash, &other.inputs, other.pictures.len())
            && self.pictures.iter().zip(&other.pictures).all(is_same)
    }
}

impl fmt::Debug for Link {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Link({} steps)", self.kernel.steps.list.len())
    }
}
