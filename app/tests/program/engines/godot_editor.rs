//! Holds the Godot player to its place in the editor, and in a shipped game.
