//! Which paths are the supervisor's own.

use std::borrow::Cow;

use crate::path::{self, file_name};
use crate::text::{among, contains_any, head};

const OWN_FILES: &[&str] =
    &["sakshi.db", "policy.toml", "spool", "lock", "staging", "guard-rules", "untold", "told"];
const USUAL_FOLDERS: &[&str] = &[
    "/.local/share/sakshi",
    "/.config/sakshi",
    "/Application Support/sakshi",
    "/.claude/plugins/cache/sakshi",
    "$SAKSHI_HOME",
    "${SAKSHI_HOME}",
];
const HOST_FOLDERS: &str = ".claude .codex .gemini";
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

/// The premises as one run sees them.
pub(super) struct Survey<'a> {
    pub(super) premises: &'a Premises,
    pub(super) is_copy: &'a dyn Fn(&str) -> bool,
}

/// Whether two paths are one, in whatever spelling.
fn is_same(file: &str, ours: &str) -> bool {
    path::below(file, &path::portable(ours)) == Some("")
}

impl Survey<'_> {
    /// Whether a host's folder, or a file in one, belongs to a copy of some project.
    fn is_idle(&self, file: &str) -> bool {
        let hosts = path::ancestry(file).find(|folder| among(file_name(folder), HOST_FOLDERS));
        let owner = hosts.and_then(|folder| folder.rsplit_once('/')).map(|(owner, _)| owner);
        let is_home = |owner| self.premises.home.as_ref().is_some_and(|home| is_same(owner, home));
        owner.is_some_and(|owner| !is_home(owner) && (self.is_copy)(owner))
    }

    fn expanded<'a>(&self, file: &'a str) -> Cow<'a, str> {
        match (file.strip_prefix('~'), &self.premises.home) {
            (Some(rest), Some(home)) => path::resolve("", &format!("{home}{rest}")).into(),
            _ => file.into(),
        }
    }

    pub(super) fn place(&self, file: &str) -> Option<Place> {
        let file = self.expanded(file);
        let ends = |endings: &[&str]| {
            let folded = path::folded(&file);
            endings.iter().any(|ending| folded.ends_with(ending) || folded == ending[1..])
                && !self.is_idle(&file)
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
        if self
            .premises
            .folders
            .iter()
            .filter_map(|folder| path::below(&file, &path::portable(folder)))
            .any(is_own)
            || (contains_any(&file, &["/sakshi", "SAKSHI_HOME"])
                && USUAL_FOLDERS.iter().any(in_usual))
        {
            Some(Place::Own)
        } else if file_name(&file) == ".sakshi.toml" {
            Some(Place::Repository)
        } else if self.premises.files.iter().any(|ours| is_same(&file, ours))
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
        let is_hosts = among(file_name(&path::folded(&folder)), HOST_FOLDERS);
        // Removing the home folder or more is destructive, and is asked about as that.
        let holds = |ours: &String| {
            is_same(&folder, ours)
                || (is_hosts
                    && ours.rsplit_once(['/', '\\']).is_some_and(|it| is_same(&folder, it.0)))
        };
        self.premises.folders.iter().chain(&self.premises.files).any(holds)
            || (is_hosts && !self.is_idle(&folder))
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
                || matches!(self.place(&path::portable(word)), Some(Place::Own | Place::Repository))
        })
    }
}
