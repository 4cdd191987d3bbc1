//! Draw lists to pixels: a wgpu quad renderer, and a CPU fallback that draws the same image.
//!
//! ```
//! use flipwire_gpu::{Backend, Renderer, View};
//! use flipwire_graph::{DrawList, Picture, Texture, kurbo::Rect};
//!
//! let mut list = DrawList::default();
//! list.fill(&Picture::sprite(Texture::solid(), Rect::new(1.0, 0.0, 2.0, 1.0)))?;
//!
//! let frame = Renderer::new(Backend::Auto)?.render(&list, &View::new([2, 1]))?;
//! assert_eq!(frame.pixels(), [[0, 0, 0, 0], [255, 255, 255, 255]]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapters;
mod cpu;
mod frame;
mod hardware;
mod renderer;
mod scene;
mod view;

pub use wgpu;

pub use self::{
    adapters::rank_adapters,
    frame::Frame,
    hardware::{GpuRenderer, Prepared, Target},
    renderer::{Backend, RenderError, Renderer},
    view::View,
};
