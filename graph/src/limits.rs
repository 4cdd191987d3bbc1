//! Every bound on size and work, in one place.
//!
//! They lie well above real use. Their job is to turn a typo or a hostile file into a prompt error
//! instead of a frozen machine.

/// The most of something that Flipwire accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    unit: &'static str,
    max: u64,
}

/// A [`Limit`] was passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("past the limit of {} {}", .0.max, .0.unit)]
pub struct LimitError(Limit);

impl Limit {
    const fn new(max: u64, unit: &'static str) -> Self {
        Self { unit, max }
    }

    /// The largest amount that passes.
    pub const fn max(self) -> u64 {
        self.max
    }

    /// Fails if `amount` is above the limit.
    pub fn check(self, amount: impl TryInto<u64>) -> Result<(), LimitError> {
        if amount.try_into().is_ok_and(|amount| amount <= self.max) { Ok(()) } else { Err(LimitError(self)) }
    }
}

/// The size of a project file.
pub const PROJECT_BYTES: Limit = Limit::new(64 << 20, "bytes in a project file");
/// The size of any file that a project reads.
pub const FILE_BYTES: Limit = Limit::new(256 << 20, "bytes in a file");
/// The nodes in a project.
pub const NODES: Limit = Limit::new(100_000, "nodes in a project");
/// The longest chain of wired nodes.
pub const DEPTH: Limit = Limit::new(4_096, "nodes in a chain");
/// How deeply groups nest.
pub const GROUP_DEPTH: Limit = Limit::new(32, "groups inside one another");
/// The keywords of one type of node.
pub const KEYWORDS: Limit = Limit::new(32, "keywords");
/// The controls of a project.
pub const CONTROLS: Limit = Limit::new(1_024, "controls");
/// The states of one machine.
pub const STATES: Limit = Limit::new(256, "states in a machine");
/// The states that one output is split into, those of the machines inside it included.
pub(crate) const LISTED_STATES: Limit = Limit::new(4_096, "states in one output");
/// The transitions of one machine.
pub const TRANSITIONS: Limit = Limit::new(4_096, "transitions in a machine");
/// The terms of one condition.
pub const TERMS: Limit = Limit::new(64, "terms in a condition");
/// How often the ends of its clips may make a machine look at its transitions.
pub(crate) const STATE_CHANGES: Limit = Limit::new(1_000, "changes of state in a second");
/// The length of a take.
pub const TAKE_SECONDS: Limit = Limit::new(3_600, "seconds in a take");
/// The values that a take sets and the triggers that it fires.
pub const TAKE_EVENTS: Limit = Limit::new(500_000, "events in a take");
/// The steps, events and changes of state from the start of a live clip to an instant that is sought.
pub(crate) const LIVE_STEPS: Limit = Limit::new(2_000_000, "steps of a live clip");
/// The links of a `chain`.
pub(crate) const LINKS: Limit = Limit::new(64, "links in a chain");
/// The bones of one skeleton.
pub const RIG_BONES: Limit = Limit::new(1_024, "bones in a skeleton");
/// The keys of all the tracks of one `animate`.
pub(crate) const RIG_KEYS: Limit = Limit::new(100_000, "keys in an `animate`");
/// The parts of one puppet.
pub const PARTS: Limit = Limit::new(1_024, "parts in a puppet");
/// The points of one part's mesh.
pub const MESH_POINTS: Limit = Limit::new(20_000, "points in a mesh");
/// The triangles of one part's mesh.
pub(crate) const MESH_TRIANGLES: Limit = Limit::new(40_000, "triangles in a mesh");
/// The points of all the meshes of one puppet.
pub(crate) const PUPPET_POINTS: Limit = Limit::new(200_000, "points in a puppet");
/// The weights that are worked out for one mesh that is written without them.
pub(crate) const AUTOMATIC_WEIGHTS: Limit = Limit::new(2_000_000, "points × bones in a mesh with no weights");
/// The bones that one point of a mesh follows.
pub const POINT_BONES: Limit = Limit::new(4, "bones with a weight");
/// The width or height of a source image.
pub const IMAGE_SIDE: Limit = Limit::new(16_384, "pixels along a side of an image");
/// The area of a source image.
pub const IMAGE_PIXELS: Limit = Limit::new(1 << 26, "pixels in an image");
/// The area of all the frames of one animated file.
pub(crate) const ANIMATION_PIXELS: Limit = Limit::new(1 << 33, "pixels in an animated file");
/// The area of all the art that is decoded at one time.
pub(crate) const ART_PIXELS: Limit = Limit::new(1 << 28, "pixels of art in use at once");
/// The frames of a file, counted once for each tag or slice that could hold them.
pub(crate) const NAMED_FRAMES: Limit = Limit::new(10_000_000, "frames in a file's tags and slices");
/// The layers, groups and masks of one art file.
pub(crate) const ART_LAYERS: Limit = Limit::new(10_000, "layers in an art file");
/// How deeply an art file's groups nest.
pub(crate) const ART_LAYER_DEPTH: Limit = Limit::new(64, "groups inside one another in an art file");
/// The area of all the layers and masks of one frame of an art file.
pub(crate) const ART_LAYER_PIXELS: Limit = Limit::new(1 << 32, "pixels in the layers of an art file");
/// The names of all an art file's layers, each with those of its groups.
pub(crate) const ART_LAYER_NAME_BYTES: Limit =
    Limit::new(4 << 20, "bytes in the names of an art file's layers");
/// The XML or JSON that lists the layers in an archive, once it is unpacked.
pub(crate) const ART_LAYER_LIST_BYTES: Limit = Limit::new(64 << 20, "bytes in a list of layers");
/// The XML that lists the keys of all an archive's layers, once it is unpacked.
pub(crate) const ART_KEY_LIST_BYTES: Limit = Limit::new(64 << 20, "bytes in the lists of an art file's keys");
/// The fonts in a collection, with the named styles of each.
pub(crate) const FONT_FACES: Limit = Limit::new(4_096, "faces in a font file");
/// The glyphs of a bitmap font, with its kerning pairs.
pub(crate) const FONT_RECORDS: Limit = Limit::new(1_000_000, "glyphs and kerning pairs in a bitmap font");
/// The width or height of the canvas, after scaling.
pub const CANVAS_SIDE: Limit = Limit::new(8_192, "pixels along a side of the canvas");
/// The quads in one frame, those inside layers included.
pub const QUADS: Limit = Limit::new(1_000_000, "quads in a frame");
/// The layers in one frame.
pub const LAYERS: Limit = Limit::new(1_024, "layers in a frame");
/// How deeply layers nest.
pub const LAYER_DEPTH: Limit = Limit::new(32, "layers inside one another");
/// The area of all the textures and layers that one frame needs.
pub const FRAME_TEXELS: Limit = Limit::new(1 << 28, "texture pixels in a frame");
/// The area of all the quads of one frame, as far as they are in view.
pub const FILLED_PIXELS: Limit = Limit::new(1 << 33, "pixels to fill in a frame");
/// The copies of one `repeat`, or the particles of one emitter that can be alive at once.
pub const COPIES: Limit = Limit::new(100_000, "copies");
/// The copies of one `repeat` or emitter, where a per-copy value reaches a setting.
pub const REBUILT_COPIES: Limit = Limit::new(1_000, "copies that differ in a setting");
/// The nodes that are built again for copies that differ in a setting, nested ones included.
pub const REBUILT_NODES: Limit = Limit::new(20_000, "nodes built again for copies");
/// The characters in one text.
pub const LETTERS: Limit = Limit::new(10_000, "characters in a text");
/// The characters of a counter's separator, or of its point.
pub(crate) const COUNTER_MARK: Limit = Limit::new(8, "characters in a separator or a point");
/// The size of a font.
pub const FONT_SIZE: Limit = Limit::new(8_192, "pixels in a font's size");
/// The corners of a polygon or a star, or the points of a ribbon.
pub const CORNERS: Limit = Limit::new(4_096, "corners");
/// The width or radius of an outline, a shadow, a glow, a blur or a block.
pub const EFFECT_REACH: Limit = Limit::new(1_024, "pixels for an effect");
/// The colours in a palette.
pub const PALETTE: Limit = Limit::new(256, "colours in a palette");
/// Operations that one effect or shader does for a pixel.
pub(crate) const KERNEL_STEPS: Limit = Limit::new(16_000, "steps for a pixel");
/// Pictures that one effect or shader reads, with the one that it changes.
pub(crate) const KERNEL_PICTURES: Limit = Limit::new(9, "pictures in a shader");
/// The frames in a flipbook or an export.
pub const FRAMES: Limit = Limit::new(100_000, "frames");
/// The markers in a clip's intro and period.
pub const MARKERS: Limit = Limit::new(100_000, "markers");
/// The work of listing a clip's markers.
pub const MARKER_STEPS: Limit = Limit::new(2_000_000, "steps to follow markers");
/// The anchors in one frame.
pub const ANCHORS: Limit = Limit::new(10_000, "anchors in a frame");
/// The area of all the pages of a sprite sheet.
pub const SHEET_PIXELS: Limit = Limit::new(1 << 27, "pixels in a sprite sheet");
/// The frames of all the clips in an exported Aseprite file.
pub const ASEPRITE_FRAMES: Limit = Limit::new(65_535, "frames in an Aseprite file");
/// The name of a clip, a marker or an anchor there.
pub const ASEPRITE_NAME_BYTES: Limit = Limit::new(60_000, "bytes in a name in an Aseprite file");
/// The markers in one frame there, each of which takes a layer.
pub const ASEPRITE_EVENTS: Limit = Limit::new(1_000, "markers in one frame of an Aseprite file");
/// The size of a mesh's data, before compression.
pub const MESH_BYTES: Limit = Limit::new(256 << 20, "bytes of mesh data");
/// Operations that a game's player runs, in all the clips of a mesh.
pub(crate) const PLAYER_OPERATIONS: Limit = Limit::new(100_000, "operations");
/// Numbers that are sampled to bake one value or pose for a game's player, at 600 instants a second.
pub const BAKED_NUMBERS: Limit = Limit::new(40_000_000, "numbers sampled for a curve");
/// How long an export waits while another puts its files into the same folder.
pub const EXPORT_WAIT_SECONDS: Limit = Limit::new(600, "seconds");
/// The clips sampled and the things compared by the loop check of one output.
pub const LOOP_CHECK_STEPS: Limit = Limit::new(20_000_000, "steps to check loops");
/// Any duration, period or delay.
pub const SECONDS: Limit = Limit::new(1_000_000_000, "seconds");
/// The clips visited to sample one instant.
pub const SAMPLING_STEPS: Limit = Limit::new(4_000_000, "steps to sample one instant");
/// The segments in a path.
pub const PATH_SEGMENTS: Limit = Limit::new(100_000, "segments in a path");
/// How far from (0, 0) a path, a page, a rope or a mesh reaches.
pub const COORDINATE: Limit = Limit::new(10_000_000, "pixels");
/// The points or stamps that a pen leaves.
pub const PEN_MARKS: Limit = Limit::new(250_000, "pen marks");
/// The duration of a rope, or of writing that is encoded.
pub const SIMULATED_SECONDS: Limit = Limit::new(600, "simulated seconds");
/// The bones in a rope.
pub const BONES: Limit = Limit::new(256, "bones");
/// A rope's bones times its steps, those that settle a loop included.
pub const BONE_STEPS: Limit = Limit::new(2_000_000, "bones × steps in a simulation");
/// The shapes that a rope collides with.
pub const COLLIDERS: Limit = Limit::new(256, "colliders");
/// The size of a script.
pub const SCRIPT_FILE_BYTES: Limit = Limit::new(1 << 20, "bytes in a script");
/// The work of one call into a script, with all that it calls, builds and samples.
pub const SCRIPT_OPERATIONS: Limit = Limit::new(3_000_000, "script operations");
/// What a script's variables hold at once, as counted from their contents.
pub const SCRIPT_BYTES: Limit = Limit::new(256 << 20, "bytes of memory in a script");
/// How deeply a script's arrays, maps and closures lie in one another.
pub(crate) const SCRIPT_NESTING: Limit = Limit::new(4_000, "values inside one another in a script");
/// A backstop for operations that are few but slow: the processor time of one call into a script.
pub const SCRIPT_MILLISECONDS: Limit = Limit::new(4_000, "milliseconds in a script");
/// A backstop for memory that no variable shows: how much the program grows during one call into a script.
pub(crate) const SCRIPT_GROWTH_BYTES: Limit = Limit::new(1 << 30, "bytes of memory in a script");
/// How deeply a script's functions, or scripts that use scripts, nest.
pub const SCRIPT_DEPTH: Limit = Limit::new(48, "levels");
/// The items in one of a script's arrays or maps.
pub const SCRIPT_ITEMS: Limit = Limit::new(100_000, "items in a script's array");
/// The size of one of a script's texts.
pub const SCRIPT_TEXT_BYTES: Limit = Limit::new(1_000_000, "bytes in a script's text");
