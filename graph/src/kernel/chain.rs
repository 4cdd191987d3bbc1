//! Finds the neighbouring kernels that can be drawn in one pass.

use std::hash::{Hash, Hasher};

use kurbo::Rect;
use xxhash_rust::xxh3::Xxh3Default;

use super::{Edge, Link};
use crate::{Filter, Picture, limits};

/// Kernels of which each but the first reads only the pixel that the one before it gives.
#[derive(Debug)]
pub struct Chain<'a> {
    /// What the first one reads.
    content: &'a Picture,
    pub(super) links: Vec<Link>,
}

impl<'a> Chain<'a> {
    /// The longest that ends in a layer's filter, if that is a kernel.
    pub fn of(mut content: &'a Picture, frame: Rect, filter: &Filter) -> Option<Self> {
        let mut links = vec![filter.link(frame)?];
        while links[0].kernel.is_pointwise()
            && let Some((inner, link)) = Self::link_inside(content, frame)
            && fits(links.iter().chain([&link]))
        {
            links.insert(0, link);
            content = inner;
        }
        Some(Self { content, links })
    }

    fn link_inside(content: &Picture, frame: Rect) -> Option<(&Picture, Link)> {
        let (inner, own_frame, filter) = content.as_filtered_layer()?;
        Some((inner, filter.link(frame).filter(|_| own_frame == frame)?))
    }

    /// Chains with the same key have the same [`Program`](super::Program).
    pub fn key(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        for link in &self.links {
            (link.kernel.hash, link.inputs.len(), link.pictures.len()).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// All that it may read, each with how far from a pixel. A program's [`Reading`](super::Reading)s index these.
    pub fn pictures(&self) -> impl Iterator<Item = (&Picture, f64)> {
        let others =
            self.links.iter().flat_map(|link| link.pictures.iter().map(|own| (own, link.reads_within)));
        [(self.content, self.links[0].reads_within)].into_iter().chain(others)
    }

    /// If it has these, the first picture is cut to its frame.
    pub fn edges(&self) -> Option<[Edge; 2]> {
        self.links[0].kernel.edges
    }
}

fn fits<'a>(links: impl Iterator<Item = &'a Link> + Clone) -> bool {
    let steps: usize = links.clone().map(|link| link.kernel.steps.list.len()).sum();
    let others: usize = links.map(|link| link.pictures.len()).sum();
    limits::KERNEL_STEPS.check(steps).and(limits::KERNEL_PICTURES.check(1 + others)).is_ok()
}
