//! What a build lacks that has some of the crate's Cargo features turned off.

use crate::Diagnostic;

/// A node or a file needs a Cargo feature that is off. The message reads on from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("needs the `{0}` feature of flipwire-graph, which this program was built without")]
pub struct MissingFeature(pub(crate) &'static str);

impl MissingFeature {
    /// The feature's name, as `Cargo.toml` has it.
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl From<MissingFeature> for Diagnostic {
    fn from(error: MissingFeature) -> Self {
        Self::error(error)
    }
}

/// The value of `$work`, a `Result`, which is compiled only if the feature is on. Otherwise it is the error that
/// names the feature.
macro_rules! with_feature {
    ($name:tt, $work:expr) => {
        cfg_select! {
            feature = $name => { $work }
            _ => { Err($crate::MissingFeature($name).into()) }
        }
    };
}
pub(crate) use with_feature;
