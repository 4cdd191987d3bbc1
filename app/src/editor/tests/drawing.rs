//! The preview is drawn off the interface's thread, and outlives its device.
