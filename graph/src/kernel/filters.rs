//! The kernels of those filters of a layer that need only one pass.

use std::sync::{Arc, LazyLock, OnceLock};

use kurbo::Rect;

use super::{
    Kernel, Link, Real, Rgba, Source,
    pixel::{self, FRAME_INPUTS, input},
};
use crate::{Filter, limits};

const MAX_COLORS: usize = limits::PALETTE.max() as usize;

impl Filter {
    /// `frame` is that of its layer. A blur and a silhouette take several passes, and have none.
    pub(super) fn link(&self, frame: Rect) -> Option<Link> {
        static FLASH: LazyLock<Arc<Kernel>> = LazyLock::new(flash);
        static PIXELATE: LazyLock<Arc<Kernel>> = LazyLock::new(pixelate);
        static PALETTES: [OnceLock<Arc<Kernel>>; MAX_COLORS + 1] = [const { OnceLock::new() }; _];
        let link = match self {
            Self::Kernel(link) => return Some(link.clone()),
            Self::Blur(_) | Self::Silhouette { .. } => return None,
            Self::Flash(color) => {
                Link::of(&FLASH).with_inputs(color.to_bytes().map(|level| f32::from(level) / 255.0))
            }
            Self::Pixelate(side) => Link::of(&PIXELATE).with_inputs([*side as f32]),
            Self::Palette(colors) => {
                let colors = &colors[..colors.len().min(MAX_COLORS)];
                let kernel = PALETTES[colors.len()].get_or_init(|| palette(colors.len() as u32));
                Link::of(kernel).with_inputs(colors.iter().flat_map(|color| color.to_bytes()).map(f32::from))
            }
        };
        Some(Link { reads_within: self.reach(), ..link.in_frame(frame) })
    }
}

fn color_input(index: u32) -> Rgba {
    Rgba([0, 1, 2, 3].map(|channel| input(FRAME_INPUTS + 4 * index + channel)))
}

fn flash() -> Arc<Kernel> {
    let color = color_input(0);
    Kernel::new(&Source::OWN.color().tinged(&color, color.alpha()), None).into()
}

/// It works in whole levels, so that both renderers settle a tie alike.
fn palette(count: u32) -> Arc<Kernel> {
    let own = Source::OWN.color();
    let levels = own.map_rgb(|channel| (channel * 255.0 + 0.001).rounded());
    let nearest = levels.nearest_of(&(0..count).map(color_input).collect::<Vec<_>>());
    Kernel::new(&nearest.map_rgb(|level| level / 255.0).with_alpha(own.alpha()), None).into()
}

fn pixelate() -> Arc<Kernel> {
    let side = input(FRAME_INPUTS);
    // A pixel whose centre lies between two blocks goes with the later one, however the quotient is rounded.
    let centre = |along: &Real| (((along + 1.0 / 1024.0) / &side).floor() + 0.5) * &side;
    let position = pixel::position().minus(&pixel::corner()).map(centre).plus(&pixel::corner());
    Kernel::new(&Rgba::of_pixel(&Source::OWN.pixel_at(&position)), None).into()
}
