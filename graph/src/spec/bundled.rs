//! The text of the script nodes that come with Flipwire.

macro_rules! scripts {
    ($($id:literal),*) => {
        [$(($id, include_str!(concat!("../../scripts/", $id, ".rhai")))),*]
    };
}

/// Each by its id. A build that cannot run them still knows their ids.
pub(crate) const BUNDLED_SCRIPTS: [(&str, &str); 8] =
    scripts!("blink", "flag_wave", "hit_burst", "orbit", "shake", "spring_follow", "squash", "trail");
