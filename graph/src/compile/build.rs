//! What a node's build function works with.

use kurbo::{BezPath, Vec2};

use super::{Diagnostic, FromValue, OnPort, Type, Value};
use crate::{
    Anim, Bitmap, Cancel,
    assets::{Assets, Stamp},
    ink::Ink,
};

/// A node's inputs, already checked against its ports, and its way to files and warnings.
pub(crate) struct Build<'a> {
    pub(super) inputs: Vec<(&'a str, Vec<Value>)>,
    pub(super) assets: &'a mut Assets,
    pub(super) stamps: Vec<Stamp>,
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) cancel: &'a Cancel,
    /// A pen node leaves its writing here.
    pub(crate) ink: Option<Ink>,
}

impl Build<'_> {
    /// A port that has a default or must be given.
    pub(crate) fn get<T: FromValue>(&self, port: &str) -> Result<T, Diagnostic> {
        self.optional(port)?.ok_or_else(|| Diagnostic::error("needs a wire or a value").on(port))
    }

    pub(crate) fn optional<T: FromValue>(&self, port: &str) -> Result<Option<T>, Diagnostic> {
        Ok(self.list(port)?.pop())
    }

    pub(crate) fn list<T: FromValue>(&self, port: &str) -> Result<Vec<T>, Diagnostic> {
        let values = self.inputs.iter().filter(|(name, _)| *name == port).flat_map(|(_, values)| values);
        let read = |value: &Value| {
            T::from_value(value).ok_or_else(|| {
                format!(
                    "needs {} here, to match the node's other inputs, not a {}",
                    Type::list(T::TYPES),
                    value.ty()
                )
            })
        };
        values.map(read).collect::<Result<_, _>>().on(port)
    }

    /// A port that takes a vec2, or a number that stands for both components.
    pub(crate) fn vec2_or_number(&self, port: &str) -> Result<Anim<Vec2>, Diagnostic> {
        match self.get(port)? {
            Value::Number(clip) => Ok(clip.map(|number| Vec2::new(number, number))),
            _ => self.get(port),
        }
    }

    pub(crate) fn warn(&mut self, port: &str, message: impl std::fmt::Display) {
        self.warnings.push(Diagnostic::warning(message).on(port));
    }

    /// Long work must stop once this is raised.
    pub(crate) fn cancel(&self) -> &Cancel {
        self.cancel
    }

    pub(crate) fn image(&mut self, port: &str, written: &str) -> Result<Bitmap, Diagnostic> {
        self.load(port, written, Assets::image)
    }

    pub(crate) fn bytes(&mut self, port: &str, written: &str) -> Result<Vec<u8>, Diagnostic> {
        self.load(port, written, |assets, stamp| assets.bytes(stamp))
    }

    pub(crate) fn outlines(&mut self, port: &str, written: &str) -> Result<BezPath, Diagnostic> {
        self.load(port, written, |assets, stamp| assets.outlines(stamp))
    }

    /// Reads the file at a path that `port` holds.
    fn load<T>(
        &mut self,
        port: &str,
        written: &str,
        read: fn(&mut Assets, &Stamp) -> Result<T, String>,
    ) -> Result<T, Diagnostic> {
        let located = self.assets.locate(written, &mut self.stamps).on(port)?;
        if located.case_differs {
            let actual = located.stamp.path.display();
            self.warn(
                port,
                format!("`{written}` is really `{actual}`; match its case, which some systems need"),
            );
        }
        read(self.assets, &located.stamp).map_err(|reason| format!("`{written}` {reason}")).on(port)
    }
}
