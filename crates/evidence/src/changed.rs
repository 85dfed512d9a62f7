//! The files that were changed in a working tree.

use sakshi_analysis::RecentMap;
use sakshi_text::Digest;
use sakshi_text::files;
use serde::{Deserialize, Serialize};

/// Of one session's older changes, this many are kept by name and the rest are counted.
const MOST_EARLIER: usize = 5000;

/// A file that was changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ChangedFile {
    /// Empty where the command does not name the files.
    pub path: String,
    pub at: u64,
    pub by: Digest,
    /// Its first change replaced no text, so it may be new.
    pub new: bool,
    /// It is a new, throw-away script that has been run by itself, so the rest does not need it.
    pub(crate) standalone: bool,
    /// The command may have left the code as it was, as a formatter or a rebase can.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_doubtful: bool,
    /// When its logic was last changed.
    #[serde(default)]
    pub(crate) logic_at: u64,
    /// What it held before the session's first change, if the tree has shown that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) original: Option<Digest>,
    /// It has been run as a script.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) was_run: bool,
    /// Only its comments were changed, or a program has put it out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_inert: bool,
}

impl ChangedFile {
    pub(crate) fn bears_on_checks(&self) -> bool {
        !self.standalone && !self.is_inert && files::is_code(&self.path)
    }
}

/// Each session's changes that have made room for later ones, oldest first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct EarlierFiles(RecentMap<(Vec<ChangedFile>, u32), 8>);

impl EarlierFiles {
    pub(crate) fn add(&mut self, file: ChangedFile) {
        let session = file.by;
        let (mut files, mut unnamed) = self.0.take(session).unwrap_or_default();
        if files.len() == MOST_EARLIER {
            files.remove(0);
            unnamed = unnamed.saturating_add(1);
        }
        files.push(file);
        self.0.put(session, (files, unnamed));
    }

    pub(crate) fn add_unnamed(&mut self, session: Digest, count: u32) {
        if count > 0 {
            let (files, unnamed) = self.0.take(session).unwrap_or_default();
            self.0.put(session, (files, unnamed.saturating_add(count)));
        }
    }

    pub(crate) fn take(&mut self, session: Digest, path: &str) -> Option<ChangedFile> {
        let (files, _) = self.0.get_mut(session)?;
        files.iter().position(|file| file.path == path).map(|place| files.remove(place))
    }

    pub(crate) fn of(&self, session: Digest) -> &[ChangedFile] {
        self.0.get(session).map_or(&[], |(files, _)| files)
    }

    /// How many are no longer known by name.
    pub(crate) fn unnamed(&self, session: Digest) -> u32 {
        self.0.get(session).map_or(0, |(_, unnamed)| *unnamed)
    }
}
