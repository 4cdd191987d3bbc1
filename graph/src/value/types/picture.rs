//! Pictures on wires.

use serde_json::{Value as Json, json};

use super::{ClipValue, Declaration, Type, widened};
use crate::{Anim, DrawList, Paint, Picture, Quad, SampleError, Value, label::Label};

impl ClipValue for Picture {
    const TYPE: Type = Type::Picture;
    const DECLARATION: Declaration = Declaration {
        name: "picture",
        label: "picture",
        color: [0xf2, 0xa5, 0x4a],
        example: "{\"wire\": \"node\"}",
        parse: |_| None,
        schema: || None,
        stands_in_for: &[],
    };
    const FADE: Option<fn(Self, Self, f64) -> Self> = Some(Picture::dissolved);
    const HAND_OVER: Option<fn(Self, Self, f64) -> Self> = Some(Picture::handed_over);

    fn wrap(clip: Anim<Self>) -> Value {
        Value::Picture(clip)
    }

    fn clip_in(value: &Value) -> Option<&Anim<Self>> {
        if let Value::Picture(clip) = value { Some(clip) } else { None }
    }

    fn is_finite(&self) -> bool {
        Picture::is_finite(self)
    }

    fn printed(&self) -> Result<Json, SampleError> {
        let mut list = DrawList::default();
        list.fill(self)?;
        Ok(list.quads().iter().map(printed_quad).collect())
    }

    fn nothing() -> Anim<Self> {
        Anim::empty()
    }

    fn leaving(self, node: &Label) -> Result<Self, SampleError> {
        self.check_limits()?;
        Ok(self.made_by(node))
    }
}

fn printed_quad(quad: &Quad) -> Json {
    let mut uvs = quad.uvs.map(|uv| uv.map(widened));
    let mut image = None;
    if let Paint::Image { bitmap, cell, source, .. } = quad.texture.paint() {
        let in_image = |uv: [f64; 2], axis: usize| {
            (f64::from(cell.origin[axis]) + uv[axis] * f64::from(cell.size[axis]))
                / f64::from(bitmap.size()[axis])
        };
        uvs = uvs.map(|uv| [in_image(uv, 0), in_image(uv, 1)]);
        image = source.as_deref();
    }
    json!({ "corners": quad.corners.map(|corner| [corner.x, corner.y]), "uvs": uvs, "image": image })
}
