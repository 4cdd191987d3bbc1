//! Everything that scripts can call.

mod clips;
mod geometry;
mod nodes;
mod numbers;
mod pictures;
mod ports;

pub(super) fn register(engine: &mut rhai::Engine) {
    // Nodes come first, so that a plain function of the same name and arguments replaces theirs.
    nodes::register(engine);
    numbers::register(engine);
    geometry::register(engine);
    pictures::register(engine);
    clips::register(engine);
    ports::register(engine);
}
