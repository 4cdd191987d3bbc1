//! The text of the script nodes and the groups that come with Flipwire.

macro_rules! files {
    ($folder:literal, $extension:literal: $($id:literal),*) => {
        [$(($id, include_str!(concat!("../../", $folder, "/", $id, ".", $extension)))),*]
    };
}

/// Each by its id. A build that cannot run them still knows their ids.
pub(crate) const BUNDLED_SCRIPTS: [(&str, &str); 13] = files!("scripts", "rhai":
    "blink", "flag_wave", "heat_haze", "hit_burst", "look_at", "orbit", "scanlines", "shake", "shine", "shock_wave",
    "spring_follow", "squash", "trail"
);

/// Each by its name, in the order that menus list them.
pub(super) const READY_MADE_GROUPS: [(&str, &str); 12] = files!("groups", "flipgroup":
    "hop", "pop_in", "pulse", "shake", "wiggle", "spin", "fade_in", "fade_out", "sparks", "smoke", "fire", "explosion"
);
