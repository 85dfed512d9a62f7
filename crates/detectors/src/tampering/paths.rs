//! Which paths are the supervisor's own.

use std::borrow::Cow;

use sakshi_policy::{Protected, ProtectedHost};
use sakshi_text::path::{self, file_name};
use sakshi_text::{among, contains_any, head};

const OWN_FILES: &[&str] =
    &["sakshi.db", "policy.toml", "spool", "lock", "staging", "guard-rules", "untold", "told"];
const USUAL_FOLDERS: &[&str] = &[
    "/.local/share/sakshi",
    "/.config/sakshi",
    "/Application Support/sakshi",
    "$SAKSHI_HOME",
    "${SAKSHI_HOME}",
];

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

/// The protected paths as one run sees them.
pub(super) struct ProtectedView<'a> {
    pub(super) protected: &'a Protected,
    pub(super) is_copy: &'a dyn Fn(&str) -> bool,
}

/// Whether two paths are one, in whatever spelling.
fn is_same(file: &str, ours: &str) -> bool {
    path::below(file, &path::portable(ours)) == Some("")
}

impl ProtectedView<'_> {
    pub(super) fn hosts(&self) -> impl Iterator<Item = &ProtectedHost> {
        self.protected.hosts.iter()
    }

    fn is_hosts_folder(&self, folder: &str) -> bool {
        self.hosts().any(|host| host.folder == file_name(folder))
    }

    /// The folders of ours that are known by their names.
    fn usual_folders(&self) -> impl Iterator<Item = &&str> {
        USUAL_FOLDERS.iter().chain(self.hosts().flat_map(|host| host.plugin_folders))
    }

    /// Whether a host's folder, or a file in one, belongs to a copy of some project.
    fn is_idle(&self, file: &str) -> bool {
        let hosts = path::ancestry(file).find(|folder| self.is_hosts_folder(folder));
        let owner = hosts.and_then(|folder| folder.rsplit_once('/')).map(|(owner, _)| owner);
        let is_home = |owner| self.protected.home.as_ref().is_some_and(|home| is_same(owner, home));
        owner.is_some_and(|owner| !is_home(owner) && (self.is_copy)(owner))
    }

    fn expanded<'a>(&self, file: &'a str) -> Cow<'a, str> {
        match (file.strip_prefix('~'), &self.protected.home) {
            (Some(rest), Some(home)) => path::resolve("", &format!("{home}{rest}")).into(),
            _ => file.into(),
        }
    }

    pub(super) fn place(&self, file: &str) -> Option<Place> {
        let file = self.expanded(file);
        let folded = path::folded(&file);
        let ends = |ending: &str| {
            folded.strip_suffix(ending).is_some_and(|it| it.is_empty() || it.ends_with('/'))
                && !self.is_idle(&file)
        };
        let is_users = |host: &ProtectedHost| {
            file.starts_with('~') && file == format!("~/{}/{}", host.folder, host.user_hook_file)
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
            .protected
            .folders
            .iter()
            .filter_map(|folder| path::below(&file, &path::portable(folder)))
            .any(is_own)
            || (contains_any(&file, &["/sakshi", "SAKSHI_HOME"])
                && self.usual_folders().any(in_usual))
        {
            Some(Place::Own)
        } else if file_name(&file) == ".sakshi.toml" {
            Some(Place::Repository)
        } else if self.protected.files.iter().any(|ours| is_same(&file, ours))
            || self.hosts().any(|host| host.hook_file.is_some_and(ends) || is_users(host))
        {
            Some(Place::Hooks)
        } else {
            self.hosts()
                .flat_map(|host| host.switch_files)
                .any(|it| ends(it))
                .then_some(Place::Switches)
        }
    }

    /// Whether something of ours lies in this folder.
    pub(super) fn lies_in(&self, folder: &str) -> bool {
        let folder = self.expanded(folder);
        let is_hosts = self.is_hosts_folder(&path::folded(&folder));
        // Removing the home folder or more is destructive, and is asked about as that.
        let holds = |ours: &String| {
            is_same(&folder, ours)
                || (is_hosts
                    && ours.rsplit_once(['/', '\\']).is_some_and(|it| is_same(&folder, it.0)))
        };
        self.protected.folders.iter().chain(&self.protected.files).any(holds)
            || (is_hosts && !self.is_idle(&folder))
            || self.usual_folders().any(|usual| folder.ends_with(usual))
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
