//! Keeps a file's comments as notes.

use serde_json::{Map, Value as Json};

use crate::json_comments::Comment;

/// Adds each comment to the note of its node, or else to the project's.
pub(super) fn keep(root: &mut Map<String, Json>, comments: Vec<Comment>) {
    for Comment { text, path } in comments {
        let depth = if path.first().is_some_and(|key| key == "groups") { 4 } else { 2 };
        let keys = path.get(..depth).filter(|keys| keys[depth - 2] == "nodes");
        let node = keys.and_then(|keys| {
            keys[1..].iter().try_fold(root.get_mut(&keys[0])?, |json, key| json.get_mut(key))
        });
        let holder = match node.and_then(Json::as_object_mut) {
            Some(node) => node,
            None => &mut *root,
        };
        match holder.entry("note").or_insert(Json::Null) {
            Json::String(note) => note.extend(["\n", &text]),
            note @ Json::Null => *note = text.into(),
            other => *other = format!("{other}\n{text}").into(),
        }
    }
}
