//! Adapters that can do little.

use flipwire_gpu::{Backend, GpuRenderer, RenderError, Renderer, View, wgpu};
use flipwire_graph::{Bitmap, DrawList, Picture, Texture, kurbo::Rect};

#[test]
fn art_larger_than_the_adapter_allows_is_shrunk_and_such_a_canvas_is_an_error() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let required_limits = wgpu::Limits { max_texture_dimension_2d: 2048, ..Default::default() };
    let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    let mut renderer = GpuRenderer::new(&device, &queue).unwrap();
    let mut list = DrawList::default();
    let wide = Texture::image(Bitmap::from_fn([5000, 2], |_, _| [255; 4]));
    list.fill(&Picture::sprite(wide, Rect::new(0.0, 0.0, 5000.0, 2.0))).unwrap();
    let error = renderer.draw(&list, &View::new([5000, 2])).unwrap_err();
    assert!(matches!(&error, RenderError::Driver(words) if words.contains("at most 2048 px")), "{error}");
    renderer.draw(&list, &View::new([64, 2])).unwrap();
    assert_eq!(renderer.draw_calls(), 1);
}

#[test]
fn the_automatic_choice_is_a_graphics_card_or_else_the_cpu_renderer() {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let has_card = adapters.iter().any(|adapter| adapter.get_info().device_type != wgpu::DeviceType::Cpu);
    let expected = if has_card { Backend::Gpu } else { Backend::Cpu };
    assert_eq!(Renderer::new(Backend::Auto).unwrap().backend(), expected);
}
