//! The list of clips, and loops that play as they export.
