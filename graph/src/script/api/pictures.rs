//! Pictures, and the quads that they are made of.

use kurbo::{Point, Rect, Vec2};
use rhai::{Array, Dynamic, Engine, Map};

use super::geometry::printable;
use crate::{
    Color, DrawList, Picture, Quad, Texture,
    picture::{Face, Vertex},
    script::{
        convert::{self, Clip, plain},
        error::{RhaiResult, raise},
    },
};

/// A picture's frame as one texture. An empty picture's is clear.
#[derive(Clone)]
struct ScriptFace(Option<Face>);

pub(super) fn register(engine: &mut Engine) {
    engine
        .register_type_with_name::<Picture>("picture")
        .register_get("quads", |picture: &mut Picture| quads(picture))
        .register_fn("quads", |picture: Picture| quads(&picture))
        .register_get("frame", |picture: &mut Picture| frame(picture.frame().unwrap_or_default()))
        .register_get("face", |picture: &mut Picture| ScriptFace(Face::of(picture)))
        .register_fn("mesh", |quads: Array| -> RhaiResult<Picture> { plain(&quads.into()) })
        .register_type_with_name::<ScriptFace>("face")
        .register_fn("quad", |face: ScriptFace, corners: Array, uvs: Array| textured(&face, &corners, &uvs));
    engine
        .register_type_with_name::<Quad>("quad")
        .register_fn("quad", |corners: Array| -> RhaiResult<_> {
            Ok(Quad::new(Texture::solid(), points(&corners)?))
        })
        .register_fn("disc", |middle: Vec2, radius: Dynamic| disc(middle, convert::number(&radius)?))
        .register_get("corners", |quad: &mut Quad| list(quad.corners.map(Point::to_vec2)))
        .register_set("corners", |quad: &mut Quad, corners: Array| {
            // A deformed sprite is a mesh, which is not snapped.
            points(&corners).map(|corners| {
                quad.corners = corners;
                quad.position = None;
            })
        })
        .register_get("uvs", |quad: &mut Quad| list(quad.uvs.map(|[u, v]| Vec2::new(u.into(), v.into()))))
        .register_set("uvs", |quad: &mut Quad, uvs: Array| {
            points(&uvs).map(|uvs| quad.uvs = uvs.map(|uv| [uv.x as f32, uv.y as f32]))
        })
        .register_get("colors", |quad: &mut Quad| list(quad.colors))
        .register_set("colors", |quad: &mut Quad, colors: Array| {
            four(&colors).map(|colors| quad.colors = colors)
        })
        .register_fn("tinted", |quad: Quad, tint: Color| Quad {
            colors: quad.colors.map(|color| color.tinted(tint)),
            ..quad
        });
    printable(engine, |quad: &Quad| format!("quad({:?})", quad.corners));
    printable(engine, |picture: &Picture| {
        picture.frame().map_or("picture(empty)".to_owned(), |frame| format!("picture({frame})"))
    });
    printable(engine, |clip: &Clip| format!("anim({}, {})", clip.value.ty(), clip.value.length()));
}

fn quads(picture: &Picture) -> RhaiResult<Array> {
    let mut list = DrawList::default();
    list.fill(picture).and_then(|()| crate::limits::SCRIPT_ITEMS.check(list.quads().len())).map_err(raise)?;
    Ok(list.quads().iter().cloned().map(Dynamic::from).collect())
}

fn frame(frame: Rect) -> Map {
    let origin = frame.origin().to_vec2();
    let size = frame.size().to_vec2();
    [("origin", origin), ("size", size)].map(|(name, value)| (name.into(), Dynamic::from(value))).into()
}

fn textured(ScriptFace(face): &ScriptFace, corners: &Array, uvs: &Array) -> RhaiResult<Quad> {
    let corners = points(corners)?;
    let uvs = points(uvs)?;
    let tint = if face.is_some() { Color::WHITE } else { Color::CLEAR };
    let face = face.clone().unwrap_or_else(|| Face::plain(Texture::solid()));
    Ok(face.quad([0, 1, 2, 3].map(|index| Vertex { at: corners[index], uv: uvs[index].to_vec2(), tint })))
}

fn disc(middle: Vec2, radius: f64) -> RhaiResult<Quad> {
    let area = Rect::from_center_size(middle.to_point(), (2.0 * radius, 2.0 * radius));
    if area.is_finite() {
        Ok(Quad::upright(Texture::ellipse(), area))
    } else {
        Err("a disc cannot hold NaN or infinity".into())
    }
}

fn points(list: &Array) -> RhaiResult<[Point; 4]> {
    let points: [Vec2; 4] = four(list)?;
    if points.iter().all(|point| point.is_finite()) {
        Ok(points.map(Vec2::to_point))
    } else {
        Err("a quad cannot hold NaN or infinity".into())
    }
}

fn four<T: Copy + Send + Sync + crate::value::FromValue + 'static>(list: &Array) -> RhaiResult<[T; 4]> {
    let items = list.iter().map(|item| item.read_lock::<T>().map_or_else(|| plain(item), |item| Ok(*item)));
    items
        .collect::<RhaiResult<Vec<T>>>()?
        .try_into()
        .map_err(|_| format!("a quad has four corners, not {}", list.len()).into())
}

fn list<T: Clone + Send + Sync + 'static>(items: [T; 4]) -> Array {
    items.map(Dynamic::from).into()
}
