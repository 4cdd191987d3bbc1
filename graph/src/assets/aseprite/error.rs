//! What can be wrong with an Aseprite file.

const DAMAGED: &str = "is a damaged Aseprite file";

#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum AsepriteError {
    #[error("{DAMAGED}: it is cut short")]
    CutShort,
    /// In the decompressor's words.
    #[error("{DAMAGED}: {0}")]
    Compression(String),
    #[error("{DAMAGED}: frame {0} has no header")]
    NoFrameHeader(u16),
    #[error("{DAMAGED}: it claims {0} bits a pixel")]
    ColorDepth(u16),
    #[error("{DAMAGED}: it has no palette")]
    NoPalette,
    #[error("{DAMAGED}: there is no blend mode {0}")]
    BlendMode(u16),
    #[error("{DAMAGED}: a cel has no layer")]
    NoLayer,
    #[error("{DAMAGED}: a cel is linked to nothing")]
    BrokenLink,
    #[error("{DAMAGED}: a tilemap has no tileset")]
    NoTileset,
    #[error("{DAMAGED}: a tilemap is too large")]
    TilemapTooLarge,
    #[error("keeps its tileset `{0}` in another file, which is not supported")]
    ExternalTileset(String),
    #[error("has a cel of type {0}, which is not supported")]
    CelType(u16),
}
