//! Paths on wires.

use serde_json::{Value as Json, json};

use super::{ClipValue, Declaration, Type, still};
use crate::{Anim, Path, SampleError, Value, path};

impl ClipValue for Path {
    const TYPE: Type = Type::Path;
    const DECLARATION: Declaration = Declaration {
        name: "path",
        label: "path",
        color: [0x5f, 0xdb, 0xd6],
        example: "\"M0 0 L50 20\"",
        parse: |json| {
            let read = match json.as_array() {
                Some(numbers) => {
                    path::from_numbers(&numbers.iter().map(Json::as_f64).collect::<Option<Vec<_>>>()?)
                }
                None => path::from_text(json.as_str()?),
            };
            Some(read.map(Path::new).map(still).map_err(Into::into))
        },
        schema: || Some(json!({ "type": ["string", "array"], "items": { "type": "number" } })),
        stands_in_for: &[],
    };
    const FADE: Option<fn(Self, Self, f64) -> Self> = None;

    fn wrap(clip: Anim<Self>) -> Value {
        Value::Path(clip)
    }

    fn clip_in(value: &Value) -> Option<&Anim<Self>> {
        if let Value::Path(clip) = value { Some(clip) } else { None }
    }

    fn is_finite(&self) -> bool {
        kurbo::BezPath::is_finite(self)
    }

    fn printed(&self) -> Result<Json, SampleError> {
        Ok(json!(self.to_svg()))
    }

    fn nothing() -> Anim<Self> {
        Anim::empty()
    }
}
