//! Selecting and editing many keys, and their curves.
