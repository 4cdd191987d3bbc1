//! A picture of a pose's bones, for where no art hangs on them.

use flipwire_graph::{
    Anim, Color, Picture, Pose, Quad, Texture,
    kurbo::{Point, Rect, Vec2},
};

const BONE: [u8; 4] = [0xd8, 0xdc, 0xe6, 0xff];
const JOINT: [u8; 4] = [0xff, 0xb0, 0x4a, 0xff];
/// The line from a parent's tip to a child that begins elsewhere.
const LINK: [u8; 4] = [0x80, 0x86, 0x94, 0xff];
/// Half of a bone's width, as a share of the size of the figure at rest.
const GIRTH: f64 = 0.022;
/// A figure counts as at least this large, in pixels.
const MIN_SIZE: f64 = 16.0;

pub(super) fn of(poses: &Anim<Pose>) -> Anim<Picture> {
    poses.map(|pose| draw(&pose))
}

fn draw(pose: &Pose) -> Picture {
    let radius = GIRTH * extent(&ends(&pose.at_rest())).size().max_side().max(MIN_SIZE);
    let ends = ends(pose);
    let link = |(bone, [origin, _]): (&flipwire_graph::Bone, &[Point; 2])| {
        Some(stick([ends[bone.parent?][1], *origin], [radius / 4.0; 2], LINK))
    };
    let links = pose.bones().iter().zip(&ends).filter_map(link);
    let bones = ends.iter().map(|ends| stick(*ends, [radius, radius / 2.5], BONE));
    let joints = ends.iter().map(|[origin, _]| {
        let area = Rect::from_points(*origin, *origin).inflate(radius, radius);
        colored(Quad::upright(Texture::ellipse(), area), JOINT)
    });
    Picture::mesh(links.chain(bones).chain(joints).collect(), extent(&ends).inflate(radius, radius))
}

/// The origin and the tip of each bone.
fn ends(pose: &Pose) -> Vec<[Point; 2]> {
    let bones = pose.matrices().into_iter().zip(pose.bones());
    bones.map(|(matrix, bone)| [0.0, bone.length].map(|along| matrix * Point::new(along, 0.0))).collect()
}

fn extent(ends: &[[Point; 2]]) -> Rect {
    ends.iter()
        .map(|[origin, tip]| Rect::from_points(*origin, *tip))
        .reduce(|a, b| a.union(b))
        .unwrap_or_default()
}

/// It has one of the `radii` at each end.
fn stick([from, to]: [Point; 2], radii: [f64; 2], color: [u8; 4]) -> Quad {
    let across = Vec2::from_angle((to - from).angle()).turn_90();
    let [wide, narrow] = radii.map(|radius| across * radius);
    colored(Quad::new(Texture::solid(), [from - wide, to - narrow, to + narrow, from + wide]), color)
}

fn colored(mut quad: Quad, color: [u8; 4]) -> Quad {
    quad.colors = [Color::from_bytes(color); 4];
    quad
}
