//! Script code that runs for every sample.

use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::{
    convert::{self, Clip},
    engine,
    error::{RhaiResult, raise},
    guard,
    host::Host,
};
use crate::{
    Anim, Cancel, Diagnostic, Length, SampleError, Type, Value,
    anim::{Context, Depends},
    value::{ClipValue, FromValue, map_clip},
};

type Code = dyn Fn(Vec<Dynamic>) -> RhaiResult<Dynamic> + Send + Sync;

pub(super) struct Closure {
    code: Box<Code>,
    host: Host,
    /// Where to point when the code runs well but gives the wrong thing.
    file: String,
    position: Position,
    /// Whether it holds variables from outside, which may be clips that it reads at times of its own choosing.
    captures: bool,
}

impl Closure {
    pub(super) fn new(
        file: &str,
        position: Position,
        code: impl Fn(Vec<Dynamic>) -> RhaiResult<Dynamic> + Send + Sync + 'static,
    ) -> RhaiResult<Self> {
        guard::charge(guard::OPERATIONS_PER_BUILD)?;
        let host = Host::with(|host| host.for_sampling(&host.context, &host.cancel))?;
        Ok(Self { code: Box::new(code), host, file: file.to_owned(), position, captures: false })
    }

    /// A function that a script passed in. It keeps the functions, imports and constants in reach there.
    pub(super) fn of(context: &NativeCallContext<'_>, function: FnPtr) -> RhaiResult<Self> {
        let mut state = context.global_runtime_state().clone();
        let position = context.call_position();
        let captures = function.is_curried();
        state.level = 0;
        Self::new(context.call_source().unwrap_or_default(), position, move |arguments| {
            let context = NativeCallContext::new_with_all_fields(
                engine::get(),
                function.fn_name(),
                None,
                &state,
                position,
            );
            function.call_raw(&context, None, arguments)
        })
        .map(|closure| Self { captures, ..closure })
    }

    /// A clip of what the code gives for each instant's arguments. The first instant decides its type.
    pub(super) fn over(self, arguments: &Anim<Vec<Dynamic>>) -> RhaiResult<Clip> {
        let is_fixed = arguments.constant().is_some() && arguments.length() == Length::STILL;
        // A probe that only finds the type does not make the script depend on which copy it is built for.
        let context = if is_fixed { self.host.context.clone() } else { self.host.context.watched() };
        let first =
            self.call(context.read(arguments, 0.0).map_err(raise)?, None, &context, &self.host.cancel).0;
        let first =
            first.map_err(|error| raise(Diagnostic { message: with_instant(&error.message), ..error }))?;
        if is_fixed {
            return Ok(first.into());
        }
        let closure = Arc::new(self);
        Ok(map_clip!(first, |model| closure.clip_like(&model, arguments)).into())
    }

    fn clip_like<T: ClipValue>(self: Arc<Self>, _model: &Anim<T>, arguments: &Anim<Vec<Dynamic>>) -> Anim<T> {
        let build = self.captures.then(|| self.host.context.clone());
        let clip = arguments.map_sampling(Depends::SCRIPT, move |arguments, sampler| {
            let context = sampler.context().for_closure(&self.host.context);
            let (result, operations) = self.call(arguments, Some(T::TYPE), &context, sampler.cancel_flag());
            sampler.count_steps(operations)?;
            T::from_value(&result.map_err(SampleError::from_diagnostic)?, &context)
                .ok_or_else(|| SampleError::new("a still has no value"))
        });
        // What it has captured cannot be seen, so any live clip that the script has met may be among that.
        build.map(|build| clip.traced(&build).drawing_on(&build.known_sources())).unwrap_or(clip)
    }

    /// Also returns the operations that it took.
    fn call(
        &self,
        arguments: Vec<Dynamic>,
        wanted: Option<Type>,
        context: &Context,
        cancel: &Cancel,
    ) -> (Result<Value, Diagnostic>, u64) {
        let mut host = self.host.for_sampling(context, cancel);
        let result = host.run(|| {
            let given = (self.code)(arguments).and_then(|given| {
                let fault = match (convert::to_value(&given), wanted) {
                    (Err(what), _) => what.to_string(),
                    (Ok(value), _) if value.length() != Length::STILL => {
                        "a moving anim; use `.at(t)` to get one value".to_owned()
                    }
                    (Ok(value), Some(wanted)) if value.ty() != wanted => {
                        format!("a {} here, but a {wanted} at its start", value.ty())
                    }
                    (Ok(value), _) => return Ok(value),
                };
                Err(EvalAltResult::ErrorRuntime(format!("this gives {fault}").into(), self.position).into())
            });
            given.map_err(|error| {
                EvalAltResult::ErrorInModule(self.file.clone(), error, Position::NONE).into()
            })
        });
        (result, host.operations)
    }
}

/// A closure's first instant is tried while building, where no sampler is there to name it.
fn with_instant(message: &str) -> String {
    const NOTE: &str = " (at 0 s)";
    let (first, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
    format!("{}{NOTE}{rest}", first.trim_end_matches(NOTE))
}
