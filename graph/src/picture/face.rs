//! A whole picture as one texture, for meshes to bend.

use kurbo::{Point, Rect, Vec2};

use super::{Color, Picture, Quad, Texture};

/// A picture's frame, mapped to the unit square.
#[derive(Clone)]
pub(crate) struct Face {
    texture: Texture,
    /// The UVs at the frame's top left, and how they change across it and down it.
    uvs: [Vec2; 3],
    color: Color,
}

/// One corner of a bent quad.
#[derive(Clone, Copy)]
pub(crate) struct Vertex {
    pub(crate) at: Point,
    /// In the face's unit square.
    pub(crate) uv: Vec2,
    pub(crate) tint: Color,
}

impl Face {
    /// A picture that is one quad filling its frame is used as it is; any other is drawn into a layer,
    /// which also carries its anchors.
    pub(crate) fn of(picture: &Picture) -> Option<Self> {
        let frame = picture.frame().filter(|frame| frame.area() > 0.0)?;
        Some(
            Self::of_lone_quad(picture, frame)
                .unwrap_or_else(|| Self::plain(Texture::layer(picture.clone(), frame))),
        )
    }

    pub(crate) fn plain(texture: Texture) -> Self {
        Self { texture, uvs: [Vec2::ZERO, Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0)], color: Color::WHITE }
    }

    /// The face seen in a mirror, left to right.
    pub(crate) fn mirrored(&self) -> Self {
        let [origin, across, down] = self.uvs;
        Self { uvs: [origin + across, -across, down], ..self.clone() }
    }

    pub(crate) fn quad(&self, vertices: [Vertex; 4]) -> Quad {
        let [origin, across, down] = self.uvs;
        let uvs = vertices.map(|vertex| origin + across * vertex.uv.x + down * vertex.uv.y);
        Quad {
            uvs: uvs.map(|uv| [uv.x as f32, uv.y as f32]),
            colors: vertices.map(|vertex| self.color.tinted(vertex.tint)),
            ..Quad::new(self.texture.clone(), vertices.map(|vertex| vertex.at))
        }
    }

    /// A convex polygon, as a fan of quads.
    pub(crate) fn fan(&self, polygon: &[Vertex]) -> impl Iterator<Item = Quad> {
        let last = polygon.len().saturating_sub(1);
        (1..last).step_by(2).map(move |index| {
            self.quad([0, index, index + 1, last.min(index + 2)].map(|corner| polygon[corner]))
        })
    }

    fn of_lone_quad(picture: &Picture, frame: Rect) -> Option<Self> {
        let quad = picture.even_quad()?;
        let uv_at = |x: f64, y: f64| {
            let corner = quad.corners.iter().position(|corner| corner.distance((x, y).into()) < 1e-6)?;
            Some(Vec2::new(quad.uvs[corner][0].into(), quad.uvs[corner][1].into()))
        };
        let origin = uv_at(frame.x0, frame.y0)?;
        let across = uv_at(frame.x1, frame.y0)? - origin;
        let down = uv_at(frame.x0, frame.y1)? - origin;
        let is_even = (uv_at(frame.x1, frame.y1)? - origin - across - down).length() < 1e-6;
        is_even.then(|| Self {
            texture: quad.texture.clone(),
            uvs: [origin, across, down],
            color: quad.colors[0],
        })
    }
}

impl Picture {
    /// The picture on one quad that runs along the x axis. With no `width`, it keeps its height.
    pub(crate) fn as_straight_strip(&self, length: f64, width: Option<f64>) -> Self {
        self.bent(2, |_| width, |along| (Point::new(along * length, 0.0), Vec2::new(1.0, 0.0)))
    }

    /// A strip through `points` points that shows all of the picture. At a share of the way along, `course` gives
    /// the point and the unit direction, and `width` the width, or `None` for the picture's height.
    pub(crate) fn bent(
        &self,
        points: u32,
        width: impl Fn(f64) -> Option<f64>,
        course: impl Fn(f64) -> (Point, Vec2),
    ) -> Self {
        let Some((face, frame)) = Face::of(self).zip(self.frame()) else { return Self::default() };
        let rib = |index: u32| {
            let u = f64::from(index) / f64::from(points - 1);
            let (middle, direction) = course(u);
            [0.0, 1.0].map(|v| Vertex {
                at: middle + direction.turn_90() * (v - 0.5) * width(u).unwrap_or(frame.height()),
                uv: Vec2::new(u, v),
                tint: Color::WHITE,
            })
        };
        let ribs: Vec<[Vertex; 2]> = (0..points).map(rib).collect();
        let quads: Vec<Quad> =
            ribs.array_windows().map(|[near, far]| face.quad([near[0], far[0], far[1], near[1]])).collect();
        Self::mesh_in(quads, None)
    }
}
