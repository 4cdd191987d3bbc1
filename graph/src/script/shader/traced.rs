//! The placeholders that a shader's function works on.

use std::any::TypeId;

use kurbo::Vec2;
use rhai::{Dynamic, Engine};

use crate::{
    Color,
    kernel::{Real, Rgba, Xy},
    limits,
    script::{
        convert::{self, Clip},
        error::RhaiResult,
        guard,
    },
};

pub(in crate::script) const CANNOT_STEER: &str = "a shader runs only once, so a pixel's value cannot steer `if`, `switch`, \
    `while`, `&&` or `||`; write `select(test, if_true, if_false)`, and join tests with `&`, `|` and `!`";
/// One call may record many steps, and this bounds the memory that they take.
const OPERATIONS_PER_CALL: u64 = 32;

/// A value that differs from pixel to pixel, or from instant to instant.
#[derive(Clone)]
pub(in crate::script) enum Traced {
    Number(Real),
    Test(Real),
    Point(Xy),
    Color(Rgba),
}

impl Traced {
    /// A plain value becomes one that is the same everywhere.
    pub(super) fn of(value: &Dynamic) -> RhaiResult<Self> {
        let traced = (value.read_lock::<Self>().map(|own| own.clone()))
            .or_else(|| convert::as_number(value).map(|number| Self::Number(number.into())))
            .or_else(|| value.as_bool().ok().map(|holds| Self::Test(f64::from(holds).into())))
            .or_else(|| value.read_lock::<Vec2>().map(|point| Self::Point(Xy::new(point.x, point.y))))
            .or_else(|| value.read_lock::<Color>().map(|color| Self::Color((*color).into())));
        traced.ok_or_else(|| match value.is::<Clip>() {
            true => "a shader cannot read an anim; pass it among its inputs, like `#{ depth: p.depth }`, and use `px.depth`".into(),
            false => format!("a shader cannot work with {}", convert::describe(value)).into(),
        })
    }

    pub(super) fn describe(value: &Dynamic) -> String {
        Self::of(value).map_or_else(|_| convert::describe(value), |own| own.kind().to_owned())
    }

    pub(super) fn kind(&self) -> &'static str {
        match self {
            Self::Number(_) => "a number",
            Self::Test(_) => "a test",
            Self::Point(_) => "a vec2",
            Self::Color(_) => "a colour",
        }
    }

    pub(super) fn number(self) -> RhaiResult<Real> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Test(_) => Err("expected a number, not a test; write `select(test, 1, 0)`".into()),
            Self::Color(_) => Err("expected a number, not a colour; blend colours with `mix(a, b, 0.5)`, or take a part, like `c.r`".into()),
            other => other.refuse("a number"),
        }
    }

    pub(super) fn test(self) -> RhaiResult<Real> {
        if let Self::Test(test) = self { Ok(test) } else { self.refuse("a test, like `x > 0`") }
    }

    pub(super) fn point(self) -> RhaiResult<Xy> {
        if let Self::Point(point) = self { Ok(point) } else { self.refuse("a vec2") }
    }

    /// A number stands for both components.
    pub(super) fn point_or_number(self) -> RhaiResult<Xy> {
        if let Self::Number(number) = self { Ok(Xy::new(&number, &number)) } else { self.point() }
    }

    pub(super) fn color(self) -> RhaiResult<Rgba> {
        if let Self::Color(color) = self { Ok(color) } else { self.refuse("a colour") }
    }

    fn refuse<T>(&self, wanted: &str) -> RhaiResult<T> {
        Err(format!("expected {wanted}, not {}", self.kind()).into())
    }

    pub(super) fn parts(&self) -> &[Real] {
        match self {
            Self::Number(own) | Self::Test(own) => std::slice::from_ref(own),
            Self::Point(point) => &point.0,
            Self::Color(color) => &color.0,
        }
    }

    /// A function of numbers, which works on each component if any value is a vec2.
    pub(super) fn each<const N: usize>(
        values: [Self; N],
        apply: impl Fn([Real; N]) -> Real,
    ) -> RhaiResult<Self> {
        let is_point = values.iter().any(|value| matches!(value, Self::Point(_)));
        let mut points = Vec::new();
        for value in values {
            points.push(if is_point {
                value.point_or_number()?
            } else {
                Self::Number(value.number()?).point_or_number()?
            });
        }
        let along = |axis: usize| apply(std::array::from_fn(|index| points[index].0[axis].clone()));
        Ok(if is_point { Self::Point(Xy([along(0), along(1)])) } else { Self::Number(along(0)) })
    }

    /// Stops a runaway loop at its own line.
    pub(super) fn checked(self) -> RhaiResult<Self> {
        guard::charge(OPERATIONS_PER_CALL)?;
        let depth = self.parts().iter().map(Real::depth).max().unwrap_or_default();
        limits::KERNEL_STEPS.check(depth).map_err(|limit| format!("the shader is {limit}"))?;
        Ok(self)
    }
}

/// Gives `name` a meaning for every call in which a value is traced. Calls with plain values keep theirs.
pub(super) fn overload<const N: usize>(
    engine: &mut Engine,
    name: &str,
    function: impl Fn([Traced; N]) -> RhaiResult<Traced> + Copy + Send + Sync + 'static,
) {
    let traced = TypeId::of::<Traced>();
    let any = TypeId::of::<Dynamic>();
    let mut signatures: Vec<Vec<TypeId>> = (1..1 << N)
        .map(|set| (0..N).map(|index| if set >> index & 1 == 1 { traced } else { any }).collect())
        .collect();
    if N == 2 {
        // rhai would otherwise prefer what these types do with any value.
        signatures.extend(
            [TypeId::of::<Color>(), TypeId::of::<Vec2>(), TypeId::of::<Clip>()]
                .map(|first| vec![first, traced]),
        );
    }
    for signature in signatures {
        engine.register_raw_fn(name, signature, move |_, arguments| {
            let values = arguments.iter().map(|value| Traced::of(value)).collect::<RhaiResult<Vec<_>>>()?;
            function(std::array::from_fn(|index| values[index].clone()))?.checked()
        });
    }
}
