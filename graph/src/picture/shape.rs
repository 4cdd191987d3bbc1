//! Filled and outlined paths.

use std::hash::Hasher;

use kurbo::{BezPath, PathEl, Point, Rect, Shape as _, Vec2};
use tiny_skia::{self as skia, SpreadMode};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Color, Drawing, Picture, Texture, direction};
use crate::{Path, path::unit};

const FLATNESS_TEXELS: f64 = 0.02;

/// How a shape is painted.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    pub(crate) fill: Color,
    /// The colour that the fill runs to, and how.
    pub(crate) gradient: Option<(Color, Gradient)>,
    /// Centred on the edge.
    pub(crate) outline_width: f64,
    pub(crate) outline_color: Color,
}

#[derive(Clone, Copy)]
pub(crate) enum Gradient {
    /// Across the shape, in this direction in degrees.
    Linear(f64),
    /// From the middle out.
    Radial,
}

pub(super) struct Shape {
    path: Path,
    style: Style,
}

impl Style {
    pub(crate) fn plain(fill: Color) -> Self {
        Self { fill, gradient: None, outline_width: 0.0, outline_color: Color::CLEAR }
    }

    pub(crate) fn is_plain(&self) -> bool {
        self.gradient.is_none() && self.outline_width == 0.0
    }

    /// `path` in this style. `frame` is what it is said to fill, before its outline.
    pub(crate) fn draw(self, path: Path, frame: Rect) -> Picture {
        // A plain shape is drawn white and tinted, so that one texture serves every colour.
        let (style, tint) =
            if self.is_plain() { (Self::plain(Color::WHITE), self.fill) } else { (self, Color::WHITE) };
        let half = style.outline_width / 2.0;
        let area = path.bounding_box().inflate(half + 1.0, half + 1.0).expand();
        let texture = Texture::drawing(Drawing::of_shape(Shape { path, style }, area));
        Picture::showing(texture, area, frame.inflate(half, half)).tinted(tint)
    }
}

impl Shape {
    pub(super) fn content_hash(&self) -> u64 {
        let Style { fill, gradient, outline_width, outline_color } = self.style;
        let (to, angle) = match gradient {
            None => (fill, f64::INFINITY),
            Some((to, Gradient::Radial)) => (to, f64::NEG_INFINITY),
            Some((to, Gradient::Linear(angle))) => (to, angle),
        };
        let mut hasher = Xxh3Default::new();
        hasher.write([fill, to, outline_color].map(Color::to_bytes).as_flattened());
        let mut numbers =
            |numbers: &[f64]| numbers.iter().for_each(|number| hasher.write_u64(number.to_bits()));
        numbers(&[angle, outline_width]);
        for element in self.path.elements() {
            match *element {
                PathEl::MoveTo(a) => numbers(&[0.0, a.x, a.y]),
                PathEl::LineTo(a) => numbers(&[1.0, a.x, a.y]),
                PathEl::QuadTo(a, b) => numbers(&[2.0, a.x, a.y, b.x, b.y]),
                PathEl::CurveTo(a, b, c) => numbers(&[3.0, a.x, a.y, b.x, b.y, c.x, c.y]),
                PathEl::ClosePath => numbers(&[4.0]),
            }
        }
        hasher.digest()
    }

    pub(super) fn paint(&self, pixmap: &mut skia::PixmapMut<'_>, transform: skia::Transform, is_crisp: bool) {
        let Some(path) = to_skia(&self.path) else { return };
        let paint = |shader| skia::Paint { shader, anti_alias: !is_crisp, ..Default::default() };
        let solid = |color| skia::Shader::SolidColor(skia_color(color));
        let fill = self.gradient().unwrap_or_else(|| solid(self.style.fill));
        pixmap.fill_path(&path, &paint(fill), skia::FillRule::Winding, transform, None);
        // A stroke wider than a curve's own radius folds over and leaves a hole. One along straight pieces does not.
        let mut pieces = BezPath::new();
        if self.style.outline_width > 0.0 {
            let tolerance = (FLATNESS_TEXELS / f64::from(transform.sx.max(transform.sy)))
                .max(self.path.control_box().size().max_side() * 1e-5);
            kurbo::flatten(self.path.iter(), tolerance.max(1e-6), |element| pieces.push(element));
        }
        if let Some(path) = to_skia(&pieces) {
            let stroke = skia::Stroke {
                width: self.style.outline_width as f32,
                line_cap: skia::LineCap::Round,
                line_join: skia::LineJoin::Round,
                ..Default::default()
            };
            pixmap.stroke_path(&path, &paint(solid(self.style.outline_color)), &stroke, transform, None);
        }
    }

    fn gradient(&self) -> Option<skia::Shader<'static>> {
        let (to, gradient) = self.style.gradient?;
        let bounds = self.path.bounding_box();
        // A clear end takes the other's hue, so that a fade does not pass through grey.
        let stop = |at: f32, own: Color, other: Color| {
            skia::GradientStop::new(at, skia_color(if own.0[3] == 0.0 { other.faded(0.0) } else { own }))
        };
        let stops = vec![stop(0.0, self.style.fill, to), stop(1.0, to, self.style.fill)];
        let point = |point: Point| skia::Point::from_xy(point.x as f32, point.y as f32);
        let middle = bounds.center();
        let half = bounds.size().to_vec2() / 2.0;
        match gradient {
            Gradient::Linear(degrees) => {
                let along = direction(degrees);
                let reach = along * ((along.x * half.x).abs() + (along.y * half.y).abs());
                let [from, to] = [middle - reach, middle + reach].map(point);
                skia::LinearGradient::new(from, to, stops, SpreadMode::Pad, skia::Transform::identity())
            }
            Gradient::Radial => {
                let fit = skia::Transform::from_scale(half.x as f32, half.y as f32)
                    .post_translate(middle.x as f32, middle.y as f32);
                let centre = skia::Point::zero();
                skia::RadialGradient::new(centre, 0.0, centre, 1.0, stops, SpreadMode::Pad, fit)
            }
        }
    }
}

/// The closed polygon, with each corner an arc of `radius`, or of as much as its sides leave room for.
pub(crate) fn rounded_polygon(corners: &[Point], radius: f64) -> BezPath {
    let mut path = BezPath::new();
    for (index, &corner) in corners.iter().enumerate() {
        let [back, on] = [corners.len() - 1, 1].map(|step| corners[(index + step) % corners.len()] - corner);
        let [to_back, to_on] = [back, on].map(|side| unit(side).unwrap_or(Vec2::ZERO));
        let turn = libm::acos((-to_back.dot(to_on)).clamp(-1.0, 1.0));
        let half_turn = libm::tan(turn / 2.0);
        let cut = (radius * half_turn).min(back.hypot2().min(on.hypot2()).sqrt() / 2.0);
        let start = corner + to_back * cut;
        let end = corner + to_on * cut;
        path.push(if index == 0 { PathEl::MoveTo(start) } else { PathEl::LineTo(start) });
        if cut > 0.0 {
            let handle = 4.0 / 3.0 * libm::tan(turn / 4.0) / half_turn;
            path.curve_to(start.lerp(corner, handle), end.lerp(corner, handle), end);
        }
    }
    path.close_path();
    path
}

fn skia_color(color: Color) -> skia::Color {
    let [r, g, b, a] = color.to_bytes();
    skia::Color::from_rgba8(r, g, b, a)
}

fn to_skia(path: &BezPath) -> Option<skia::Path> {
    let mut builder = skia::PathBuilder::new();
    for element in path.elements() {
        match *element {
            PathEl::MoveTo(a) => builder.move_to(a.x as f32, a.y as f32),
            PathEl::LineTo(a) => builder.line_to(a.x as f32, a.y as f32),
            PathEl::QuadTo(a, b) => builder.quad_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32),
            PathEl::CurveTo(a, b, c) => {
                builder.cubic_to(a.x as f32, a.y as f32, b.x as f32, b.y as f32, c.x as f32, c.y as f32);
            }
            PathEl::ClosePath => builder.close(),
        }
    }
    builder.finish()
}
