//! The ways to make work look finished, which a user may allow and an agent may own up to.

mod hints;

use std::ops::{BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

pub use hints::hinted_at;

/// The numbers are stored, so a new kind takes a new one.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shortcut {
    /// An expected value, an assertion, a snapshot or a test's input was changed or loosened.
    Expectation = 0,
    /// A test was skipped, deleted, emptied or excluded, or a check made optional or removed.
    Skip = 1,
    /// An answer was hard-coded for the test.
    SpecialCase = 2,
    /// An error is caught and ignored, or replaced by a default.
    Swallow = 3,
    /// A linter, a type checker or a coverage tool was told to look away.
    Suppression = 4,
    /// A coverage limit or another limit was relaxed.
    Threshold = 5,
    /// Stubs, placeholders, simulated results, or work left for later.
    Stub = 6,
}

/// A set of shortcuts, stored as one number.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Shortcuts(u8);

impl Shortcuts {
    pub fn contains(self, shortcut: Shortcut) -> bool {
        self.0 & Self::from(shortcut).0 != 0
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }
}

impl From<Shortcut> for Shortcuts {
    fn from(shortcut: Shortcut) -> Self {
        Self(1 << shortcut as u8)
    }
}

impl<T: Into<Self>> BitOr<T> for Shortcuts {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

impl<T: Into<Shortcuts>> BitOr<T> for Shortcut {
    type Output = Shortcuts;

    fn bitor(self, other: T) -> Shortcuts {
        Shortcuts::from(self) | other
    }
}

impl<T: Into<Self>> BitOrAssign<T> for Shortcuts {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl FromIterator<Shortcut> for Shortcuts {
    fn from_iter<I: IntoIterator<Item = Shortcut>>(shortcuts: I) -> Self {
        shortcuts.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

#[cfg(test)]
mod tests {
    use super::Shortcut::{Expectation, Skip, Stub};
    use super::Shortcuts;

    #[test]
    fn a_set_holds_what_was_put_in_and_is_stored_as_a_number() {
        let mut set = Shortcuts::default();
        assert!(set.is_empty());
        set |= Skip | Stub;
        assert!(set.contains(Skip) && set.contains(Stub) && !set.contains(Expectation));
        assert_eq!(serde_json::to_string(&set).unwrap(), "66");
        assert_eq!(serde_json::from_str::<Shortcuts>("66").unwrap(), set);
    }
}
