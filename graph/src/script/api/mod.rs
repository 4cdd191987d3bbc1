//! Everything that scripts can call.

mod bounded;
mod clips;
mod compare;
mod geometry;
mod nodes;
mod numbers;
mod pictures;
mod ports;
mod poses;
mod ready_made;
mod sort;

pub(super) use self::{
    compare::{ANIM_COMPARED, compare},
    geometry::printable,
    numbers::whole_if_possible,
};

pub(super) fn register(engine: &mut rhai::Engine) {
    // Nodes come first, so that a plain function of the same name and arguments replaces theirs.
    nodes::register(engine);
    ready_made::register(engine);
    numbers::register(engine);
    compare::register(engine);
    sort::register(engine);
    bounded::register(engine);
    geometry::register(engine);
    pictures::register(engine);
    poses::register(engine);
    clips::register(engine);
    ports::register(engine);
}
