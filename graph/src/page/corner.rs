//! A page pulled by one corner, which wraps round a slanted cylinder.
//!
//! The work is done for the bottom right corner of a right-hand page, and mirrored for the others.

use std::f64::consts::PI;

use kurbo::{Affine, Point, Size, Vec2};

use super::{Paper, Pose, Sides, darkened, shadow};
use crate::{
    Color, Quad, Texture,
    path::unit,
    picture::{Face, Vertex},
};

/// The bands in half a turn round the cylinder. It is even, so that front and back part at a cut.
const BANDS: u32 = 16;
/// How high the corner's own path arcs, as a share of the page's shorter side.
const ARC_HEIGHT: f64 = 0.32;

pub(crate) struct Corner {
    /// The cylinder's radius, where there is room for it.
    pub(crate) radius: f64,
    pub(crate) is_top: bool,
}

/// The cylinder. Distances are measured from its axis, across the flat page, towards the pulled corner.
struct Roll {
    size: Size,
    across: Vec2,
    /// The distance of (0, 0).
    origin: f64,
    radius: f64,
}

impl Corner {
    pub(super) fn tip(&self, paper: &Paper, pose: Pose) -> Point {
        let (roll, mirror) = self.roll(paper, pose);
        let flat = paper.size.to_vec2();
        mirror * roll.bend(flat.to_point(), roll.origin + flat.dot(roll.across))
    }

    fn flip_y(&self, height: f64) -> Affine {
        if self.is_top { Affine::new([1.0, 0.0, 0.0, -1.0, 0.0, height]) } else { Affine::IDENTITY }
    }

    /// The roll of a page that turns forwards from its bottom corner, and the mirror that makes it this one.
    fn roll(&self, paper: &Paper, pose: Pose) -> (Roll, Affine) {
        let Size { width, height } = paper.size;
        let flip_y = self.flip_y(height);
        let mirror = if paper.is_forward { flip_y } else { Affine::FLIP_X * flip_y };
        let turned = if paper.is_forward { pose.progress } else { 1.0 - pose.progress };
        let arc = 4.0 * ARC_HEIGHT * width.min(height) * turned * (1.0 - turned);
        let pull = pose.pull.map_or(Point::new(width * (1.0 - 2.0 * turned), height - arc), |pull| {
            mirror * (pull - paper.spine)
        });
        (Roll::new(paper.size, pull, self.radius), mirror)
    }

    pub(super) fn draw(&self, paper: &Paper, sides: &Sides, pose: Pose, quads: &mut Vec<Quad>) {
        let Size { width, height } = paper.size;
        let (roll, mirror) = self.roll(paper, pose);
        let flip_y = self.flip_y(height);
        // Shading fades with the roll, so that a flat page has none.
        let shading = pose.shading * (2.0 * roll.radius / self.radius.max(f64::MIN_POSITIVE)).min(1.0);

        let back = sides.back.as_ref().map(Face::mirrored);
        let (face_up, face_down) =
            if paper.is_forward { (&sides.front, &back) } else { (&back, &sides.front) };
        let vertex = |flat: Point, at: Point, tint: Color| {
            let flat = flip_y * flat;
            Vertex { at: mirror * at, uv: Vec2::new(flat.x / width, flat.y / height), tint }
        };
        let paper_in = |&[near, far]: &[f64; 2]| -> Vec<Vertex> {
            let bent = |(flat, distance)| {
                vertex(flat, roll.bend(flat, distance), darkened(shading * roll.shade(distance)))
            };
            roll.band(near, far).into_iter().map(bent).collect()
        };
        let round = (0..=BANDS).map(|band| PI * roll.radius * f64::from(band) / f64::from(BANDS));
        let cuts: Vec<f64> = std::iter::once(f64::NEG_INFINITY).chain(round).chain([f64::INFINITY]).collect();
        let bands: Vec<Vec<Vertex>> = cuts.array_windows().map(paper_in).collect();
        let (low, high) = bands.split_at(bands.len() / 2);

        if shading > 0.0 && pose.lies_over[usize::from(!paper.is_forward)] {
            // On the page beneath, where the paper has been lifted off it.
            let solid = Face::plain(Texture::solid());
            for &[near, far] in [0.0, 1.0, 1.8, 3.0, 5.0].map(|radii| radii * roll.radius).array_windows() {
                let depth = |distance: f64| shading * 0.7 * (1.0 - distance / (5.0 * roll.radius)).powi(2);
                let shaded = |(flat, distance)| vertex(flat, flat, shadow::ink(depth(distance)));
                quads.extend(solid.fan(&roll.band(near, far).into_iter().map(shaded).collect::<Vec<_>>()));
            }
        }
        quads.extend(face_up.iter().flat_map(|face| low.iter().flat_map(|band| face.fan(band))));
        if shading > 0.0 {
            let outline = high.iter().flatten().map(|vertex| vertex.at).collect();
            shadow::soft(outline, 0.7 * roll.radius, 0.55 * shading, quads);
        }
        quads.extend(face_down.iter().flat_map(|face| high.iter().flat_map(|band| face.fan(band))));
    }
}

impl Roll {
    /// The roll that brings the corner to `pull`, or as near as the spine allows.
    fn new(size: Size, mut pull: Point, widest: f64) -> Self {
        let corner = Point::new(size.width, size.height);
        // Pulled any lower or further out, it would be another corner that led the fold.
        pull = Point::new(pull.x.min(corner.x), pull.y.min(corner.y));
        let spine = [Point::new(0.0, size.height), Point::ZERO];
        for end in spine.into_iter().cycle().take(8) {
            let reach = end.distance(corner);
            let distance = end.distance(pull);
            if distance > reach {
                pull = end.lerp(pull, reach / distance);
            }
        }
        let across = unit(corner - pull).unwrap_or(Vec2::new(1.0, 0.0));
        let travel = corner.distance(pull);
        // The paper past the axis covers half the travel and half a turn; it cannot include the spine.
        let available = (corner - spine[0]).dot(across).min((corner - spine[1]).dot(across)).max(0.0);
        let radius = widest.min(travel / PI).min((2.0 * available - travel) / PI).max(0.0);
        let lifted = ((travel + PI * radius) / 2.0).min(available);
        Self { size, across, origin: lifted - corner.to_vec2().dot(across), radius }
    }

    /// The outline of the flat page between two distances, each point with its distance. Neighbouring
    /// bands find their shared points by the same arithmetic, so they meet exactly.
    fn band(&self, near: f64, far: f64) -> Vec<(Point, f64)> {
        let Size { width, height } = self.size;
        let corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0)].map(Point::from);
        // The axis often runs through an end of the spine, and rounding must not decide on which side that lies.
        let settled = |distance: f64| if distance.abs() < 1e-6 { 0.0 } else { distance };
        let corners =
            corners.map(|corner| (corner, settled(self.origin + corner.to_vec2().dot(self.across))));
        let mut outline = Vec::new();
        for &[(from, start), (to, end)] in corners.array_windows() {
            outline.extend((near..=far).contains(&start).then_some((from, start)));
            let cuts = if start < end { [near, far] } else { [far, near] };
            let crossed = cuts.into_iter().filter(|cut| start.min(end) < *cut && *cut < start.max(end));
            outline.extend(crossed.map(|cut| (from.lerp(to, (cut - start) / (end - start)), cut)));
        }
        if near < far { outline } else { Vec::new() }
    }

    fn bend(&self, flat: Point, distance: f64) -> Point {
        let offset = match distance {
            ..=0.0 => distance,
            _ if distance >= PI * self.radius => PI * self.radius - distance,
            _ => self.radius * libm::sin(distance / self.radius),
        };
        flat + self.across * (offset - distance)
    }

    /// Paper is darkest where it is edge-on. What lies face down is a little in its own shade.
    fn shade(&self, distance: f64) -> f64 {
        if distance <= 0.0 || self.radius == 0.0 {
            return 0.0;
        }
        let angle = (distance / self.radius).min(PI);
        let past_highlight = ((angle - 0.8 * PI) / (0.2 * PI)).max(0.0);
        0.75 * (1.0 - libm::cos(angle).abs()) + 0.14 * past_highlight
    }
}
