//! Packs small textures into shared pages, so that many sprites take one draw call.

use std::sync::Arc;

use etagere::{AllocId, AtlasAllocator, size2};
use rustc_hash::FxHashMap;

use super::context::{Context, Image};
use crate::scene::{Texels, TexelsKey};

const PAGE_SIDE: u32 = 2048;
/// An image with a longer side gets a page of its own.
const MAX_SHARED_SIDE: u32 = 1024;
/// Pages of this many texels are filled before any entry is evicted. One frame may need more.
const BUDGET_TEXELS: u64 = 8 * (PAGE_SIDE as u64).pow(2);

/// A rectangle of texels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Region {
    pub(super) origin: [u32; 2],
    pub(super) size: [u32; 2],
}

/// A texture in the atlas. It is not evicted while anyone else holds this.
pub(super) type Resident = Arc<Entry>;

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) binding: wgpu::BindGroup,
    pub(super) region: Region,
    page: u64,
    allocation: AllocId,
}

#[derive(Default)]
pub(super) struct Atlas {
    pages: FxHashMap<u64, Page>,
    pages_made: u64,
    entries: FxHashMap<TexelsKey, Resident>,
}

struct Page {
    image: Image,
    allocator: AtlasAllocator,
}

impl Atlas {
    /// Makes all of a frame's textures resident.
    pub(super) fn load(&mut self, context: &Context, needed: &[Arc<Texels>]) -> Option<Vec<Resident>> {
        // Held first, so that making room for one does not evict another.
        let held: Vec<_> = needed.iter().map(|texels| self.entries.get(&texels.key).cloned()).collect();
        held.into_iter()
            .zip(needed)
            .map(|(held, texels)| held.or_else(|| self.insert(context, texels)))
            .collect()
    }

    fn insert(&mut self, context: &Context, texels: &Texels) -> Option<Resident> {
        let size = texels.key.size;
        let is_shared = size[0].max(size[1]) <= MAX_SHARED_SIDE;
        let mut entry = is_shared.then(|| self.allocate_anywhere(size)).flatten();
        if entry.is_none() && self.resident_texels() >= BUDGET_TEXELS {
            self.evict_unused();
            entry = is_shared.then(|| self.allocate_anywhere(size)).flatten();
        }
        let entry = entry.or_else(|| {
            let page_size = if is_shared { [PAGE_SIDE; 2] } else { size };
            let allocator = AtlasAllocator::new(size2(page_size[0] as i32, page_size[1] as i32));
            self.pages_made += 1;
            let image = context.image(if is_shared { padded_page(context) } else { size });
            self.pages.insert(self.pages_made, Page { image, allocator });
            self.allocate(self.pages_made, size)
        })?;
        context.upload(&self.pages.get(&entry.page)?.image, entry.region.origin, size, &texels.pixels);
        Some(self.entries.entry(texels.key).or_insert(entry.into()).clone())
    }

    fn allocate_anywhere(&mut self, size: [u32; 2]) -> Option<Entry> {
        let pages: Vec<u64> = self.pages.keys().copied().collect();
        pages.into_iter().find_map(|page| self.allocate(page, size))
    }

    fn allocate(&mut self, page: u64, size: [u32; 2]) -> Option<Entry> {
        let Page { image, allocator } = self.pages.get_mut(&page)?;
        let allocation = allocator.allocate(size2(size[0] as i32, size[1] as i32))?;
        let region = Region { origin: allocation.rectangle.min.to_array().map(i32::unsigned_abs), size };
        Some(Entry { binding: image.binding.clone(), region, page, allocation: allocation.id })
    }

    fn resident_texels(&self) -> u64 {
        self.pages.values().map(|page| u64::from(page.allocator.size().area().unsigned_abs())).sum()
    }

    fn evict_unused(&mut self) {
        for (_, entry) in self.entries.extract_if(|_, entry| Arc::strong_count(entry) == 1) {
            self.pages.entry(entry.page).and_modify(|page| page.allocator.deallocate(entry.allocation));
        }
        self.pages.retain(|_, page| !page.allocator.is_empty());
    }
}

/// Rows that lie a power of two apart compete for one set of a processor's cache, which slows a software adapter.
fn padded_page(context: &Context) -> [u32; 2] {
    const CACHE_LINE_TEXELS: u32 = 16;
    let most = context.device.limits().max_texture_dimension_2d;
    [(PAGE_SIDE + CACHE_LINE_TEXELS).min(most), PAGE_SIDE]
}
