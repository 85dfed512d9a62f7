//! Places in the budget tree.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A node of the budget tree, as a path such as `root/shop/api`. The default is `root`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scope(String);

impl Scope {
    /// The scope with this key. There is no implicit ancestor: `side/a` is not under `root`.
    pub fn new(key: impl Into<String>) -> Self {
        Self(key.into())
    }

    /// The scope one level down. `%` and `/` in the id are escaped, so distinct ids stay distinct.
    #[must_use]
    pub fn child(&self, id: &str) -> Self {
        let mut child = self.clone();
        child.descend(id);
        child
    }

    /// The key.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The keys of its ancestors, outermost first, and then its own.
    #[inline]
    pub fn chain(&self) -> impl Iterator<Item = &str> {
        let key = self.as_str();
        let mut start = 0;
        std::iter::from_fn(move || {
            let rest = key.as_bytes().get(start..)?;
            let end = start + rest.iter().position(|byte| *byte == b'/').unwrap_or(rest.len());
            start = end + 1;
            key.get(..end)
        })
    }

    pub(crate) fn descend(&mut self, id: &str) {
        self.0.push('/');
        for c in id.chars() {
            match c {
                '%' => self.0.push_str("%25"),
                '/' => self.0.push_str("%2F"),
                c => self.0.push(c),
            }
        }
    }

    /// Undoes [`Scope::descend`].
    pub(crate) fn ascend(&mut self) {
        if let Some(end) = self.0.rfind('/') {
            self.0.truncate(end);
        }
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::new("root")
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
