//! Turns and scales pixel art with unbroken outlines and no new colours.
//!
//! A sprite is first enlarged, with each staircase cut into a slope. Each pixel of the result then takes the colour at
//! its centre. That alone can step over a thin outline, so a pixel beside a clear one takes the last colour on the way
//! there instead.

use std::sync::{Arc, LazyLock};

use kurbo::{Affine, Point, Rect, Size};

use super::{
    Kernel, Link, Real, Rgba, Source, Word, Xy,
    pixel::{self, FRAME_INPUTS, input},
};
use crate::{Color, DrawList, Filter, Paint, Picture, Quad, Texture, limits::LimitError};

/// Each takes three layers, so any more in one list are drawn plainly.
const MAX_SPRITES: usize = 200;
const MAX_ENLARGEMENT: f64 = 8.0;
const MAX_ENLARGED_SIDE: f64 = 2048.0;
/// The places that are looked at on the way to a neighbour.
const WAY_STEPS: u32 = 8;

/// The list with each sprite that `to_pixels` leaves turned or unevenly scaled drawn cleanly, if there is any.
pub fn cleanly_rotated(list: &DrawList, to_pixels: Affine) -> Result<Option<DrawList>, LimitError> {
    let cleaned =
        list.quads().iter().enumerate().filter_map(|(index, quad)| Some((index, cleaned(quad, to_pixels)?)));
    let cleaned: Vec<(usize, Quad)> = cleaned.take(MAX_SPRITES).collect();
    if cleaned.is_empty() {
        return Ok(None);
    }
    let mut quads = list.quads().to_vec();
    cleaned.into_iter().for_each(|(index, quad)| quads[index] = quad);
    let mut list = DrawList::default();
    list.fill(&Picture::mesh(quads, Rect::ZERO))?;
    Ok(Some(list))
}

fn cleaned(quad: &Quad, to_pixels: Affine) -> Option<Quad> {
    static ENLARGE: LazyLock<Arc<Kernel>> = LazyLock::new(enlarge);
    static PLACE: LazyLock<Arc<Kernel>> = LazyLock::new(place);
    let size = texels_of(quad)?;
    let [a, b, c, d] = quad.snapped(to_pixels);
    let [across, down] = [(b - a) / size.width, (d - a) / size.height];
    let is_whole = |number: f64| (number - number.round()).abs() < 1e-6;
    let is_even =
        [across, down].iter().all(|way| is_whole(way.x) && is_whole(way.y) && (way.x * way.y).abs() < 1e-6);
    let area = Rect::from_points(a, b).union_pt(c).union_pt(d).expand();
    let to_texels = Affine::new([across.x, across.y, down.x, down.y, a.x - area.x0, a.y - area.y0]).inverse();
    let factor = (MAX_ENLARGED_SIDE / size.max_side()).floor().min(MAX_ENLARGEMENT);
    if is_even || factor < 1.0 || !to_texels.is_finite() {
        return None;
    }

    let upright = Quad { uvs: quad.uvs, ..Quad::upright(quad.texture.clone(), size.to_rect()) };
    let sprite = Picture::mesh(vec![upright], size.to_rect());
    let enlarged = sprite.filling(Link::of(&ENLARGE).with_inputs([factor as f32]), (size * factor).to_rect());
    let coefficients = to_texels.then_scale(factor).as_coeffs().map(|number| number as f32);
    let link = Link { is_in_place: false, ..Link::of(&PLACE).with_inputs(coefficients) };
    let texture = Texture::filtered_layer(enlarged, area.size().to_rect(), Some(Filter::Kernel(link)));
    let on_pixels = Quad { colors: quad.colors, blend: quad.blend, ..Quad::upright(texture, area) };
    Some(Quad { corners: on_pixels.corners.map(|corner: Point| to_pixels.inverse() * corner), ..on_pixels })
}

/// How many pixels of art a quad shows, if it is an evenly coloured sprite of such.
fn texels_of(quad: &Quad) -> Option<Size> {
    let whole = match quad.texture.paint() {
        Paint::Image { cell, .. } => cell.extent(),
        Paint::Layer { filter: Some(Filter::Kernel(link)), .. } if link.is_source() => return None,
        Paint::Layer { frame, .. } => frame.size(),
        Paint::Solid | Paint::Ellipse | Paint::Drawing(_) => return None,
    };
    let span = |to: usize| {
        let [u, v] = [0, 1].map(|axis| f64::from(quad.uvs[to][axis] - quad.uvs[0][axis]).abs());
        (u * whole.width + v * whole.height).round()
    };
    let is_sprite = quad.position.is_some()
        && !quad.is_tile
        && quad.colors.iter().all(|own: &Color| *own == quad.colors[0]);
    Some(Size::new(span(1), span(3))).filter(|size| is_sprite && size.min_side() >= 1.0)
}

/// A pixel's corner takes the colour of the two neighbours there, if they match and the other two differ from them.
fn enlarge() -> Arc<Kernel> {
    let at = pixel::position().map(|along| along / input(FRAME_INPUTS));
    let centre = at.map(|along| along.floor() + 0.5);
    let offset = at.minus(&centre);
    let side = offset.map(|along| along.is_below(0.0).select(-1.0, 1.0));
    let beside =
        |across: f64, down: f64| Source::OWN.pixel_at(&centre.plus(&side.times(&Xy::new(across, down))));
    let near = beside(1.0, 0.0);
    let is_step = near.is_same(&beside(0.0, 1.0));
    let is_flat = near.is_same(&beside(-1.0, 0.0)).max(near.is_same(&beside(0.0, -1.0)));
    let is_corner = (offset.x().abs() + offset.y().abs()).is_above(0.501);
    let is_cut = is_corner.min(is_step).min(is_flat.complement());
    Kernel::new(&Rgba::of_pixel(&Word::select(&is_cut, &near, &beside(0.0, 0.0))), None).into()
}

fn place() -> Arc<Kernel> {
    let [a, b, c, d, x, y] = [0, 1, 2, 3, 4, 5].map(|index| input(FRAME_INPUTS + index));
    let read = |across: f64, down: f64| {
        let at = pixel::position().plus(&Xy::new(across, down));
        Source::OWN.pixel_at(&Xy::new(at.x() * &a + (at.y() * &c + &x), at.x() * &b + (at.y() * &d + &y)))
    };
    let shows = |pixel: &Word| -> Real { pixel.byte(3).is_above(0.0) };
    let own = read(0.0, 0.0);
    let mut result = own.clone();
    for (across, down) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
        let shares = (1..WAY_STEPS).map(|step| f64::from(step) / f64::from(WAY_STEPS));
        let way = shares.map(|share| read(share * across, share * down));
        let last = way.fold(own.clone(), |last, next| Word::select(&shows(&next), &next, &last));
        result = Word::select(&shows(&read(across, down)), &result, &last);
    }
    Kernel::new(&Rgba::of_pixel(&Word::select(&shows(&own), &result, &own)), None).into()
}
