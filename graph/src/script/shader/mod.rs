//! `shader`, which makes a kernel by running a script's function once, on placeholders.

mod functions;
mod operators;
mod traced;

use std::sync::Arc;

use rhai::{Dynamic, Engine, FnPtr, Map, NativeCallContext};

pub(super) use self::traced::{CANNOT_STEER, Traced};
use super::{
    convert::{self, Clip},
    error::{RhaiResult, raise},
};
use crate::{
    Anim, Picture, Value,
    kernel::{Extent, Shader, Source, pixel},
    limits, suggest,
};

/// What a pixel has of its own, which no input may hide.
const OWN_NAMES: [&str; 3] = ["color", "position", "uv"];

/// What a shader's function is given, with each input by its name.
#[derive(Clone)]
struct Pixel(Arc<Map>);

pub(super) fn register(engine: &mut Engine) {
    let at = |picture: Source, position: &Dynamic| -> RhaiResult<_> {
        Traced::Color(picture.color_at(&Traced::of(position)?.point()?)).checked()
    };
    engine
        .register_fn("shader", shader)
        .register_fn("shader", |context: NativeCallContext<'_>, clip: Dynamic, function: FnPtr| {
            shader(context, clip, Map::new(), function)
        })
        .register_type_with_name::<Pixel>("pixel")
        .register_indexer_get(Pixel::get)
        .register_fn("at", move |_: Pixel, position: Dynamic| at(Source::OWN, &position))
        .register_type_with_name::<Source>("shader's picture")
        .register_get("color", |picture: &mut Source| Traced::Color(picture.color()))
        .register_fn("at", move |picture: Source, position: Dynamic| at(picture, &position));
    operators::register(engine);
    functions::register(engine);
}

impl Pixel {
    fn get(&mut self, name: &str) -> RhaiResult<Dynamic> {
        self.0.get(name).cloned().ok_or_else(|| {
            let advice = suggest(name, self.0.keys().map(|own| own.as_str()));
            format!("the pixel has no `{name}`{advice}, or pass it among the shader's inputs").into()
        })
    }
}

fn shader(context: NativeCallContext<'_>, clip: Dynamic, inputs: Map, function: FnPtr) -> RhaiResult<Clip> {
    let Ok(Value::Picture(clip)) = convert::to_value(&clip) else {
        return Err(format!("`shader` first needs a picture, not {}", convert::describe(&clip)).into());
    };
    let mut shader = Shader::default();
    let own =
        [Traced::Color(Source::OWN.color()), Traced::Point(pixel::position()), Traced::Point(pixel::uv())];
    let own = OWN_NAMES.into_iter().zip(own).chain([("size", Traced::Point(pixel::size()))]);
    let mut pixel: Map = own.map(|(name, value)| (name.into(), Dynamic::from(value))).collect();
    for (name, given) in &inputs {
        pixel.insert(name.clone(), input(&mut shader, name, given)?);
    }
    let extent =
        reach(inputs.get("reach"))?.map(|draws| Extent { draws: draws.max(0.0), reads: f64::INFINITY });

    let given: Dynamic = function.call_within_context(&context, (Pixel(pixel.into()),))?;
    let color = Traced::of(&given)
        .and_then(Traced::color)
        .map_err(|_| format!("a shader's function must give a colour, not {}", Traced::describe(&given)))?;
    let shaded: Anim<Picture> =
        shader.filter(&clip, &color.cleared_where_undefined(), &extent).map_err(raise)?;
    Ok(Value::from(shaded).into())
}

fn input(shader: &mut Shader, name: &str, given: &Dynamic) -> RhaiResult<Dynamic> {
    if OWN_NAMES.contains(&name) {
        return Err(format!("`px.{name}` is the pixel's own, so give the input another name").into());
    }
    Ok(match convert::to_value(given) {
        Ok(Value::Number(clip)) => Dynamic::from(Traced::Number(shader.number(&clip))),
        Ok(Value::Vec2(clip)) => Dynamic::from(Traced::Point(shader.point(&clip))),
        Ok(Value::Color(clip)) => Dynamic::from(Traced::Color(shader.color(&clip))),
        Ok(Value::Picture(clip)) => Dynamic::from(shader.picture(&clip).map_err(raise)?),
        _ if given.is_bool() => given.clone(),
        _ => {
            let what = convert::describe(given);
            return Err(format!(
                "the input `{name}` must be a finite number, a vec2, a colour or a picture, not {what}"
            )
            .into());
        }
    })
}

fn reach(given: Option<&Dynamic>) -> RhaiResult<Anim<f64>> {
    match given.map(convert::to_value) {
        None => Ok(Anim::still(0.0)),
        Some(Ok(Value::Number(clip))) => {
            let checked = clip.constant().map(|pixels| limits::EFFECT_REACH.check(pixels.ceil() as u64));
            checked.transpose().map_err(|limit| format!("`reach` is {limit}"))?;
            Ok(clip)
        }
        Some(_) => Err("`reach` must be a number".into()),
    }
}
