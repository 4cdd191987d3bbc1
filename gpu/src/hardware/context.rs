//! A device, and the few things that the renderer makes on it.

use super::pipeline::{FORMAT, Pipelines};
use crate::RenderError;

pub(super) struct Context {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    pub(super) pipelines: Pipelines,
}

/// A texture that quads can be drawn into and painted with.
pub(super) struct Image {
    pub(super) view: wgpu::TextureView,
    pub(super) binding: wgpu::BindGroup,
}

impl Context {
    pub(super) fn image(&self, size: [u32; 2]) -> Image {
        use wgpu::TextureUsages as Use;
        let view = self.texture(
            size,
            1,
            Use::TEXTURE_BINDING | Use::RENDER_ATTACHMENT | Use::COPY_DST | Use::COPY_SRC,
        );
        Image { binding: self.pipelines.bind(&self.device, &view), view }
    }

    pub(super) fn texture(
        &self,
        size: [u32; 2],
        sample_count: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::TextureView {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("flipwire"),
            size: extent(size),
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage,
            view_formats: &[],
        };
        self.device.create_texture(&descriptor).create_view(&Default::default())
    }

    pub(super) fn buffer(&self, bytes: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("flipwire"),
            size: bytes,
            usage,
            mapped_at_creation: false,
        })
    }

    pub(super) fn upload(&self, image: &Image, [x, y]: [u32; 2], size: [u32; 2], pixels: &[[u8; 4]]) {
        let place = wgpu::TexelCopyTextureInfo {
            origin: wgpu::Origin3d { x, y, z: 0 },
            ..image.view.texture().as_image_copy()
        };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() };
        self.queue.write_texture(place, pixels.as_flattened(), layout, extent(size));
    }

    /// Waits for all drawing so far, and returns the texture's pixels. The buffer that they pass through is `kept`.
    pub(super) fn download(
        &self,
        texture: &wgpu::Texture,
        kept: &mut Option<wgpu::Buffer>,
    ) -> Result<Vec<[u8; 4]>, RenderError> {
        let row_bytes = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let byte_count = u64::from(row_bytes) * u64::from(texture.height());
        let buffer = kept.take().filter(|buffer| buffer.size() == byte_count);
        let buffer = buffer.unwrap_or_else(|| self.buffer(byte_count, wgpu::BufferUsages::MAP_READ));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);

        // A failed mapping shows up when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(driver_error)?;
        let bytes = buffer.get_mapped_range(..).map_err(driver_error)?;
        let rows = bytes.chunks(row_bytes as usize).map(|row| &row.as_chunks().0[..texture.width() as usize]);
        let pixels = rows.collect::<Vec<_>>().concat();
        drop(bytes);
        buffer.unmap();
        *kept = Some(buffer);
        Ok(pixels)
    }
}

/// Runs `work`, and returns as an error what wgpu would otherwise panic with.
pub(super) fn catching<T>(
    device: &wgpu::Device,
    work: impl FnOnce() -> Result<T, RenderError>,
) -> Result<T, RenderError> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let result = work();
    let errors: Vec<_> =
        scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
    errors.first().map_or(result, |error| Err(driver_error(error)))
}

fn driver_error(error: impl std::fmt::Display) -> RenderError {
    RenderError::Driver(error.to_string())
}

fn extent([width, height]: [u32; 2]) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}
