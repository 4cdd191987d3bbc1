//! The LÖVE player, as one file.

pub(super) fn script(_is_live: bool) -> String {
    source!("flipwire_mesh.lua").to_owned()
}
