//! Nodes that make poses, change them, and hang art on them.

pub(super) mod animate;
pub(super) mod bone;
pub(super) mod ik;
pub(super) mod overlay;
mod parts;
pub(super) mod puppet;
pub(super) mod skeleton;
pub(super) mod sway;

use super::NUMBER;
use crate::{Anim, Diagnostic, Meaning, Port, Pose, Type, diagnostic::OnPort, spec::Build};

const POSE: &[Type] = &[Type::Pose];

fn pose_port(doc: &str) -> Port {
    Port::animated("pose", POSE, doc)
}

fn bone_port(name: &str, doc: &str) -> Port {
    Port::setting(name, &[Type::Text], doc).means(Meaning::Bone)
}

fn amount_port(doc: &str) -> Port {
    Port::animated("amount", NUMBER, doc).default(1).range(0.0, 1.0)
}

/// The clip in a node's `pose` port, and its skeleton at rest.
struct Rigged {
    clip: Anim<Pose>,
    rest: Pose,
}

impl Rigged {
    fn of(node: &Build) -> Result<Self, Diagnostic> {
        let clip: Anim<Pose> = node.get("pose")?;
        let rest = node.context.glance(&clip)?.at_rest();
        if clip.constant().is_some() {
            return Ok(Self { clip, rest });
        }
        // Bones are known by their places from here on, and a script or a switch may give others as it plays.
        let skeleton = rest.skeleton().clone();
        let checked = clip.try_map(move |pose| Ok(skeleton.check_same(pose.skeleton()).map(|()| pose)?));
        Ok(Self { clip: checked.played_like(&clip), rest })
    }

    /// The bone that a port names, if it is set.
    fn optional_bone(&self, node: &mut Build, port: &'static str) -> Result<Option<usize>, Diagnostic> {
        node.offer(port, self.rest.skeleton().names());
        let name = node.optional::<String>(port)?.filter(|name| !name.is_empty());
        name.map(|name| self.rest.skeleton().find(&name)).transpose().on(port)
    }

    fn bone(&self, node: &mut Build, port: &'static str) -> Result<usize, Diagnostic> {
        self.optional_bone(node, port)?.ok_or_else(|| Diagnostic::error("choose a bone").on(port))
    }
}
