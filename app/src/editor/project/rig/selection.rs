//! What is selected in a character, and whether its rest pose is being changed.

#[derive(Clone, Default, PartialEq)]
pub(crate) struct RigSelection {
    /// The node that shows the character which was last worked on. It chooses among several in one clip.
    pub(crate) shown: Option<String>,
    /// By name. The last is the one that the inspector shows.
    pub(crate) bones: Vec<String>,
    /// Its place among the puppet's parts. It is selected in place of any bone.
    pub(crate) part: Option<usize>,
    /// Whether the viewport shows the rest pose and changes that, in place of setting keys.
    pub(crate) is_resting: bool,
    /// Whether a part has been added that has not been given its bones yet.
    pub(crate) has_new_part: bool,
}

impl RigSelection {
    pub(crate) fn is_empty(&self) -> bool {
        self.bones.is_empty() && self.part.is_none()
    }

    pub(crate) fn bone(&self) -> Option<&str> {
        self.bones.last().map(String::as_str)
    }

    pub(crate) fn has_bone(&self, name: &str) -> bool {
        self.bones.iter().any(|own| own == name)
    }

    /// The bones that are selected after a click on one. A click that `adds` puts it among them, or takes it out.
    pub(crate) fn after_click(&self, name: &str, adds: bool) -> Vec<String> {
        let mut bones = if adds { self.bones.clone() } else { Vec::new() };
        if bones.extract_if(.., |own| own == name).count() == 0 {
            bones.push(name.to_owned());
        }
        bones
    }

    /// The mode stays.
    pub(crate) fn clear(&mut self) {
        self.bones.clear();
        self.part = None;
    }
}
