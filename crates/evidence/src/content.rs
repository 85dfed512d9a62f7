//! The content that each check ran on, and how the working tree differs from it now.

use sakshi_model::event::tree::FileChange;
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

/// Beyond this many files, a version is only known to differ.
const MOST_DIFFERING: usize = 8;

/// What is known of a tree that hooks have looked at.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Contents {
    /// The journal's position up to which changes have been taken in.
    pub(crate) position: u64,
    pub(crate) code: Digest,
    pub(crate) commit: Option<String>,
    versions: Vec<Version>,
}

/// The code as it was when something ran on it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Version {
    /// By the record's clock.
    moments: Vec<u64>,
    /// `None` if it was seen neither before the call nor after it.
    code: Option<Digest>,
    pub(crate) commit: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differing: Vec<Differing>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    may_differ_elsewhere: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Differing {
    pub(crate) path: String,
    pub(crate) then: Option<Digest>,
    pub(crate) now: Option<Digest>,
    /// It lies among the tests, which read it whatever its kind.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_fixture: bool,
}

/// How a call's checks stand to the tree at its end.
#[derive(Debug, Default)]
pub struct Unsettled<'a> {
    /// These changes came after they had started.
    pub(crate) changes: Vec<(String, &'a FileChange)>,
    /// The call may have changed the code both before and after them.
    pub(crate) is_unclear: bool,
}

impl Version {
    fn note(&mut self, path: &str, change: &FileChange) {
        match self.differing.iter().position(|it| it.path == path) {
            Some(at) if self.differing[at].then == change.after => _ = self.differing.remove(at),
            Some(at) => self.differing[at].now = change.after,
            None => {
                if self.differing.len() == MOST_DIFFERING {
                    // A program says more than a file of settings does.
                    let least = self
                        .differing
                        .iter()
                        .position(|it| !sakshi_text::files::is_program(&it.path));
                    self.differing.remove(least.unwrap_or(0));
                    self.may_differ_elsewhere = true;
                }
                self.differing.push(Differing {
                    path: path.to_owned(),
                    then: change.before,
                    now: change.after,
                    is_fixture: sakshi_text::files::is_fixture(&change.path),
                });
            }
        }
    }

    pub(crate) fn differing(&self) -> impl DoubleEndedIterator<Item = &Differing> {
        self.differing.iter()
    }

    pub(crate) fn may_differ_elsewhere(&self) -> bool {
        self.may_differ_elsewhere
    }
}

impl Contents {
    pub(crate) fn is_unseen(&self) -> bool {
        *self == Self::default()
    }

    /// Takes in a change that bears on checks.
    pub(crate) fn note(&mut self, path: &str, change: &FileChange) {
        self.versions.iter_mut().for_each(|version| version.note(path, change));
    }

    /// For a throw-away file that has come and gone.
    pub(crate) fn disregard(&mut self, path: &str) {
        self.versions.iter_mut().for_each(|version| version.differing.retain(|it| it.path != path));
    }

    /// Ends a look. `has_gap` says that some of its changes were not listed.
    pub(crate) fn settle(&mut self, code: Digest, has_gap: bool) {
        self.code = code;
        for version in &mut self.versions {
            version.may_differ_elsewhere |= has_gap;
            if version.code == Some(code) {
                (version.differing, version.may_differ_elsewhere) = (Vec::new(), false);
            }
        }
    }

    /// Ties the moments after `since` to the present content, and forgets all but `moments`.
    pub(crate) fn mark(&mut self, moments: &[u64], since: u64, unsettled: &Unsettled<'_>) {
        let is_settled = unsettled.changes.is_empty() && !unsettled.is_unclear;
        let mut version = Version {
            moments: moments.iter().copied().filter(|at| *at > since).collect(),
            code: is_settled.then_some(self.code),
            commit: self.commit.clone(),
            differing: Vec::new(),
            may_differ_elsewhere: unsettled.is_unclear,
        };
        version.moments.dedup();
        unsettled.changes.iter().for_each(|(path, change)| version.note(path, change));
        self.versions.push(version);
        self.versions.retain_mut(|version| {
            version.moments.retain(|at| moments.contains(at));
            !version.moments.is_empty()
        });
    }

    pub(crate) fn at(&self, moment: u64) -> Option<&Version> {
        self.versions.iter().rfind(|version| version.moments.contains(&moment))
    }

    /// Drops names. The versions are then only known to differ.
    pub(crate) fn forget(&mut self, is_its_file: impl Fn(&str) -> bool) {
        for version in &mut self.versions {
            version.may_differ_elsewhere |=
                version.differing.extract_if(.., |it| is_its_file(&it.path)).count() > 0;
        }
    }
}
