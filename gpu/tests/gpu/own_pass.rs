//! Drawing in a render pass of a game's own.

use flipwire_gpu::{GpuRenderer, Prepared, Target, View, wgpu};
use flipwire_graph::{Color, DrawList, Picture, Texture, kurbo::Rect};

const WIDTH: u32 = 64;
const SIZE: wgpu::Extent3d = wgpu::Extent3d { width: WIDTH, height: 1, depth_or_array_layers: 1 };
const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// One row, after two frames have been prepared by one renderer and drawn over blue, in a pass with depth.
fn row(format: wgpu::TextureFormat) -> Vec<[u8; 4]> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let mut target = Target::new(format);
    target.depth = Some(DEPTH);
    let color = texture(&device, format);
    let depth = texture(&device, DEPTH);
    let mut renderer = GpuRenderer::new(&device, &queue).unwrap();
    let frames = prepare_frames(&mut renderer, target);
    let mut encoder = device.create_command_encoder(&Default::default());
    draw_over_blue(&mut encoder, &frames, &color, &depth);
    read_back(&device, &queue, encoder, &color)
}

fn texture(device: &wgpu::Device, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
    let dimension = wgpu::TextureDimension::D2;
    let view_formats = &[];
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: SIZE,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats,
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

/// A target that fails comes first, and must do the rest no harm.
fn prepare_frames(renderer: &mut GpuRenderer, target: Target) -> [Prepared; 2] {
    let mut dot = DrawList::default();
    let mut unsupported = target;
    dot.fill(&Picture::sprite(Texture::solid(), Rect::new(0.0, 0.0, 1.0, 1.0))).unwrap();
    unsupported.samples = 3;
    assert!((0..2).all(|_| renderer.prepare(&dot, &View::new([1, 1]), unsupported).is_err()));
    [(0.0, [200, 100, 0, 255]), (1.0, [255, 0, 0, 128])].map(|(x, rgba)| {
        let mut list = DrawList::default();
        let area = Rect::new(x, 0.0, x + 1.0, 1.0);
        let dot = Picture::sprite(Texture::solid(), area).tinted(Color::from_bytes(rgba));
        list.fill(&Picture::sprite(Texture::layer(dot, area), area)).unwrap();
        renderer.prepare(&list, &View::new([WIDTH, 1]), target).unwrap()
    })
}

fn draw_over_blue(
    encoder: &mut wgpu::CommandEncoder,
    frames: &[Prepared],
    color: &wgpu::TextureView,
    depth: &wgpu::TextureView,
) {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLUE), store: wgpu::StoreOp::Store };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            resolve_target: None,
            depth_slice: None,
            ops,
        })],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    frames.iter().for_each(|frame| frame.draw(&mut pass));
}

fn read_back(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    mut encoder: wgpu::CommandEncoder,
    color: &wgpu::TextureView,
) -> Vec<[u8; 4]> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (4 * WIDTH).into(),
        usage,
        mapped_at_creation: false,
    });
    let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
    encoder.copy_texture_to_buffer(color.texture().as_image_copy(), into, SIZE);
    queue.submit([encoder.finish()]);
    buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    buffer.get_mapped_range(..).unwrap().as_chunks().0[..3].to_vec()
}

#[test]
fn quads_blend_with_what_the_pass_holds_in_any_format() {
    let cases = [
        (wgpu::TextureFormat::Bgra8Unorm, [[0, 100, 200, 255], [127, 0, 128, 255], [255, 0, 0, 255]]),
        (wgpu::TextureFormat::Rgba8UnormSrgb, [[200, 100, 0, 255], [188, 0, 187, 255], [0, 0, 255, 255]]),
    ];
    for (format, expected) in cases {
        let drawn = row(format);
        assert!(
            drawn.as_flattened().iter().zip(expected.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 1),
            "{drawn:?}"
        );
    }
}
