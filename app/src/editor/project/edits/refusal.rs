//! Why an edit is not made.

use flipwire_graph::{Diagnostic, EditError, Type, kurbo::SvgParseError, limits::LimitError};

/// Each message is a sentence for the status bar.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error(transparent)]
    Document(#[from] EditError),
    /// The edit needs the result of a node that has none.
    #[error(transparent)]
    BrokenNode(#[from] Diagnostic),
    #[error(transparent)]
    BadPath(#[from] SvgParseError),
    #[error("That node is gone.")]
    NodeGone,
    #[error("That clip is gone, or nothing is wired to it.")]
    ClipGone,
    #[error("That would make the project {0}.")]
    TooLarge(#[from] LimitError),
    #[error("The take “{0}” is gone, or cannot be read. The problems say why.")]
    BrokenTake(String),
    #[error("That state is gone, or nothing is wired to it.")]
    StateGone,
    #[error(
        "A condition cannot name a control called “{0}”. Leave out signs, and the words and, or and not."
    )]
    BadControlName(String),
    #[error(
        "No node of its own names the control “{0}”; change it in the script or the group that makes it."
    )]
    ControlHasNoNode(String),
    #[error("That key is gone.")]
    KeyGone,
    #[error("That bone is gone.")]
    BoneGone,
    #[error("That part is gone.")]
    PartGone,
    #[error(
        "Not every one of the skeleton's bones is written out with a name, so they cannot be changed here."
    )]
    UnreadableBones,
    #[error("A bone cannot hang from itself, or from one that hangs from it.")]
    BoneInsideItself,
    #[error("That part has no mesh. Give it two or more bones, and it bends.")]
    NoMesh,
    #[error("That part lies where it was drawn. Move it in its file, or switch to Animate to pose it.")]
    ArtIsFixed,
    #[error("A mesh needs at least one triangle.")]
    LastTriangle,
    #[error("This clip mixes several others. Choose one of those in Clips, to set its keys.")]
    MixedPose,
    #[error("This clip shows no character, or its skeleton is broken.")]
    NoCharacter,
    #[error("This clip does not loop. Switch Loop on in Clips first.")]
    NoLoop,
    #[error("A loop needs a length, for the way from its last key back to its first.")]
    LoopNeedsLength,
    #[error("Select a limb that has keys first.")]
    NoBoneKeys,
    #[error("Select the top bone of one limb that has a twin, as `leg_left` has in `leg_right`.")]
    NoTwin,
    #[error("This clip never ends. Put a `trim` after it.")]
    EndlessClip,
    #[error("`{port}` comes from `{node}`; change it there.")]
    ComesFrom { port: String, node: String },
    #[error("That value comes through `{0}`; change it there.")]
    ComesThrough(String),
    #[error("The name “{0}” is empty or taken.")]
    NameTaken(String),
    #[error("Select the nodes to group first.")]
    NothingToGroup,
    #[error("`{0}` lies between the selected nodes, so it must be in the group too.")]
    LiesBetween(String),
    #[error("A layer cannot go inside itself, or inside one that it is made from.")]
    InsideItself,
    #[error("Select a group first.")]
    NotAGroup,
    #[error("A group's name cannot hold `.` or `/`.")]
    BadGroupName,
    #[error("The group `{0}` cannot hold itself.")]
    GroupInItself(String),
    #[error("That would make a cycle. To repeat a clip, use a `loop` node.")]
    Cycle,
    #[error("The output takes a picture, but the wire carries a {}.", .0.label())]
    OutputNeedsPicture(Type),
    #[error("`{port}` {reason}.")]
    WireDoesNotFit { port: String, reason: String },
}
