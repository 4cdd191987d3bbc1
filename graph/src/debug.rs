//! `Debug` for the types whose insides are closures and caches, so that a game can derive it on its own.

use std::fmt;

use crate::{Compiled, Compiler, NodeSpec, Registry, Sampler};

macro_rules! opaque {
    ($($name:ident),*) => {$(
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}
opaque!(Compiled, Compiler, NodeSpec, Registry, Sampler);
