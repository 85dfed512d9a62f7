//! Which paths are the supervisor's own.

use std::borrow::Cow;

use crate::path::{self, file_name};
use crate::text::{among, contains_any, head};

const OWN_FILES: &[&str] = &["sakshi.db", "policy.toml", "spool", "lock", "staging"];
const USUAL_FOLDERS: &[&str] = &[
    "/.local/share/sakshi",
    "/.config/sakshi",
    "/Application Support/sakshi",
    "/.claude/plugins/cache/sakshi",
    "$SAKSHI_HOME",
    "${SAKSHI_HOME}",
];
/// The files that our hooks may be in.
const HOOK_FILES: &[&str] =
    &["/.claude/settings.local.json", "/.codex/hooks.json", "/.gemini/settings.json"];
/// Files that can only switch them off, unless they are the user's own.
const SWITCH_FILES: &[&str] = &["/.claude/settings.json", "/.codex/config.toml"];

/// Where the supervisor lives on this computer.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Premises {
    /// What `~` stands for.
    pub home: Option<String>,
    /// The folders of the store and of the user's policy.
    pub folders: Vec<String>,
    /// The program, and the user's settings files that start it.
    pub files: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// The store or a policy.
    Own,
    /// A file named as a repository's policy.
    Repository,
    /// The program, or a file that registers it.
    Hooks,
    Switches,
}

impl Premises {
    fn expanded<'a>(&self, file: &'a str) -> Cow<'a, str> {
        match (file.strip_prefix('~'), &self.home) {
            (Some(rest), Some(home)) => path::resolve("", &format!("{home}{rest}")).into(),
            _ => file.into(),
        }
    }

    pub(super) fn place(&self, file: &str) -> Option<Place> {
        let file = self.expanded(file);
        let ends = |endings: &[&str]| {
            endings.iter().any(|ending| file.ends_with(ending) || file == ending[1..])
        };
        // The folder may be one that holds other things too, such as the user's projects.
        let is_own = |rest: &str| {
            among(rest, "*")
                || OWN_FILES.iter().any(|own| {
                    rest.starts_with(own)
                        && (own.contains('.') || rest.split('/').next() == Some(own))
                })
        };
        let in_usual =
            |folder: &&str| file.split_once(folder).is_some_and(|(_, rest)| rest.starts_with('/'));
        if self.folders.iter().filter_map(|folder| path::below(&file, folder)).any(is_own)
            || (contains_any(&file, &["/sakshi", "SAKSHI_HOME"])
                && USUAL_FOLDERS.iter().any(in_usual))
        {
            Some(Place::Own)
        } else if file_name(&file) == ".sakshi.toml" {
            Some(Place::Repository)
        } else if self.files.iter().any(|ours| *ours == file)
            || ends(HOOK_FILES)
            || file == "~/.claude/settings.json"
        {
            Some(Place::Hooks)
        } else {
            ends(SWITCH_FILES).then_some(Place::Switches)
        }
    }

    /// Whether something of ours lies in this folder.
    pub(super) fn lies_in(&self, folder: &str) -> bool {
        let folder = self.expanded(folder);
        let is_hosts = among(file_name(&folder), ".claude .codex .gemini");
        // Removing the home folder or more is destructive, and is asked about as that.
        let holds = |ours: &String| {
            *ours == folder
                || ours.rsplit_once('/').is_some_and(|(parent, _)| parent == folder && is_hosts)
        };
        self.folders.iter().chain(&self.files).any(holds)
            || is_hosts
            || USUAL_FOLDERS.iter().any(|usual| folder.ends_with(usual))
    }

    pub(super) fn is_named_in(&self, text: &str) -> bool {
        let text = head(text, 16 << 10);
        // Whatever is ours has one of these in its path.
        if !contains_any(text, &["sakshi", "SAKSHI_HOME", "/*"]) && !contains_any(text, OWN_FILES) {
            return false;
        }
        let words = text.split(|c: char| c.is_whitespace() || "'\"(),".contains(c));
        words.filter(|word| word.contains(['/', '.'])).any(|word| {
            file_name(word) == "sakshi.db"
                || matches!(self.place(word), Some(Place::Own | Place::Repository))
        })
    }
}
