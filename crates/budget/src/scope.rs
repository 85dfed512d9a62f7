//! Places in the budget tree.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A node of the budget tree, as a path such as `root/shop/api`. The default is `root`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Scope {
    key: String,
    /// Where each key of the chain ends, so that no ask has to search for it.
    ends: Vec<usize>,
}

impl Scope {
    /// The scope with this key. There is no implicit ancestor: `side/a` is not under `root`.
    pub fn new(key: impl Into<String>) -> Self {
        let key = key.into();
        let ends = key.match_indices('/').map(|(end, _)| end).chain([key.len()]).collect();
        Self { key, ends }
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
        &self.key
    }

    /// The keys of its ancestors, outermost first, and then its own.
    #[inline]
    pub fn chain(&self) -> impl Iterator<Item = &str> {
        self.ends.iter().map(|end| &self.key[..*end])
    }

    pub(crate) fn descend(&mut self, id: &str) {
        self.key.push('/');
        for c in id.chars() {
            match c {
                '%' => self.key.push_str("%25"),
                '/' => self.key.push_str("%2F"),
                c => self.key.push(c),
            }
        }
        self.ends.push(self.key.len());
    }

    /// Undoes [`Scope::descend`].
    pub(crate) fn ascend(&mut self) {
        if let [.., parent, _] = self.ends[..] {
            self.key.truncate(parent);
            self.ends.pop();
        }
    }
}

impl From<String> for Scope {
    fn from(key: String) -> Self {
        Self::new(key)
    }
}

impl From<Scope> for String {
    fn from(scope: Scope) -> Self {
        scope.key
    }
}

impl Default for Scope {
    fn default() -> Self {
        Self::new("root")
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.key.fmt(f)
    }
}
