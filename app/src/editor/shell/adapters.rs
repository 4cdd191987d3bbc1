//! Which graphics adapter a window draws with, and which to try when that fails.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use eframe::{
    egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew},
    wgpu,
};

#[derive(Default)]
pub(super) struct AdapterChoice {
    /// Among those that can draw in the window, the best first.
    index: usize,
    /// How many those were, when a window last looked.
    count: Arc<AtomicUsize>,
}

impl AdapterChoice {
    pub(super) fn configuration(&self) -> WgpuConfiguration {
        let index = self.index;
        let count = self.count.clone();
        let select = move |adapters: &[wgpu::Adapter], surface: Option<&wgpu::Surface<'_>>| {
            let mut adapters = adapters.to_vec();
            adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
            flipwire_gpu::rank_adapters(&mut adapters);
            count.store(adapters.len(), Ordering::Relaxed);
            let chosen = adapters.get(index).or(adapters.first());
            chosen.cloned().ok_or_else(|| "no graphics adapter was found".to_owned())
        };
        let setup = WgpuSetupCreateNew {
            native_adapter_selector: Some(Arc::new(select)),
            ..WgpuSetupCreateNew::without_display_handle()
        };
        WgpuConfiguration { wgpu_setup: setup.into(), ..eframe::NativeOptions::default().wgpu_options }
    }

    /// Returns false, and goes back to the best, if there is no next.
    pub(super) fn try_next(&mut self) -> bool {
        let has_next = self.index + 1 < self.count.load(Ordering::Relaxed);
        self.index = if has_next { self.index + 1 } else { 0 };
        has_next
    }
}
