//! Finding nodes, ready-made groups and examples.
