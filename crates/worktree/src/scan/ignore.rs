//! The rules by which the files of a folder are ignored.

use std::sync::{Arc, OnceLock};

use bstr::{BStr, BString};
use gix_glob::pattern::Case;
use sakshi_text::Digest;

use crate::git::GitFolder;
use crate::place::below;

/// What tools leave in any project, whether or not it ignores them. A tracked file is kept all the same.
const CACHES: &str = "node_modules/\n__pycache__/\n*.pyc\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n\
    .DS_Store\n.hg/\n.svn/\n.jj/\n.sakshi-undo.partial\n";

/// One file of patterns, and those that it goes before.
pub(super) struct Rules {
    outer: Option<Arc<Rules>>,
    folder: BString,
    text: Vec<u8>,
    case: Case,
    /// Most looks list no folder anew, and need no patterns.
    patterns: OnceLock<gix_ignore::Search>,
    digest: Digest,
}

impl Rules {
    /// Those at the top of a repository, or of a tree without one.
    pub(super) fn at_top(folder: &[u8], git: Option<&GitFolder>) -> Arc<Self> {
        let case = if git.is_some_and(|it| it.ignores_case) { Case::Fold } else { Case::Sensitive };
        let (text, patterns, digest) = (CACHES.into(), OnceLock::new(), Digest::of(CACHES));
        let caches =
            Arc::new(Self { outer: None, folder: folder.into(), text, case, patterns, digest });
        git.into_iter()
            .flat_map(GitFolder::excludes)
            .fold(caches, |outer, text| outer.and(folder, text))
    }

    pub(super) fn and(self: Arc<Self>, folder: &[u8], text: Vec<u8>) -> Arc<Self> {
        let (digest, case) = (self.digest.and(folder).and(&text), self.case);
        Arc::new(Self {
            outer: Some(self),
            folder: folder.into(),
            text,
            case,
            patterns: OnceLock::new(),
            digest,
        })
    }

    pub(super) fn digest(&self) -> u64 {
        self.digest.low_bits(63)
    }

    pub(super) fn ignore(&self, path: &BStr, is_folder: bool) -> bool {
        let mut all = std::iter::successors(Some(self), |rules| rules.outer.as_deref());
        all.find_map(|rules| rules.judge(path, is_folder)).unwrap_or(false)
    }

    fn judge(&self, path: &BStr, is_folder: bool) -> Option<bool> {
        let patterns = self.patterns.get_or_init(|| {
            let mut patterns = gix_ignore::Search::default();
            // It fails only if it is given a root.
            patterns.add_patterns_buffer(&self.text, "", None, Default::default()).ok();
            patterns
        });
        let found = patterns.pattern_matching_relative_path(
            below(path, &self.folder)?,
            Some(is_folder),
            self.case,
        )?;
        Some(!found.pattern.is_negative())
    }
}
